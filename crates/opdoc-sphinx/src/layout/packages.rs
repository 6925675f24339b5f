//! Which of the Python files are the project's packages, and under what names.

use std::sync::Arc;

use opdoc_python::{NameMap, Package};
use opdoc_source::{Files, Language, Order, SourceFile, archive, paths};

use super::{Given, Layout, Mentions, is_within};

const SOURCE_FOLDERS: [&str; 3] = ["src", "lib", "python"];
const TOOL_FILES: &str =
    "setup conftest noxfile versioneer tasks fabfile manage conf ez_setup runtests __main__";

/// Something that could be imported from `base`.
struct Candidate<'a> {
    base: &'a str,
    name: &'a str,
    path: &'a str,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Package,
    Module,
    Namespace,
}

impl Layout {
    pub(super) fn find_packages(
        &mut self,
        files: &Files,
        own: &[&Arc<SourceFile>],
        given: &Given,
        mentions: &Mentions,
    ) {
        let is_code =
            |file: &&&Arc<SourceFile>| file.language() == Language::Python && Some(file.id()) != self.conf;
        let code: Vec<&str> = own.iter().filter(is_code).map(|file| file.path()).collect();
        let root = [self.root.clone()];
        let mut search = Vec::new();
        for path in if given.packages.is_empty() { &root[..] } else { &given.packages } {
            let is_given = !given.packages.is_empty();
            let inside: Vec<&str> = code.iter().copied().filter(|file| is_within(file, path)).collect();
            let has_init = inside.iter().any(|file| is_init(file) && paths::parent(file) == path);
            let is_named = mentions.has(paths::file_name(path))
                && is_given
                && !self.holds_mentioned(path, &inside, mentions);
            let found = match inside[..] {
                [lone] if !is_init(lone) && (lone == path || paths::parent(lone) == path) => {
                    vec![self.lone_module(lone, mentions)]
                }
                _ if is_named || has_init && (is_given || !self.holds_mentioned(path, &inside, mentions)) => {
                    vec![self.named_package(files, path, mentions)]
                }
                _ => self.choose(path, &inside, mentions),
            };
            for package in &found {
                let depth = package.name.split('.').count();
                let base = (0..depth).fold(package.path.as_str(), |path, _| paths::parent(path));
                search.push(base.to_owned());
            }
            self.roots.packages.extend(found);
        }
        self.roots.packages.order();
        self.roots.packages.dedup();
        for folder in &given.search {
            self.roots.search.extend(import_folders(files, folder));
        }
        search.order();
        search.dedup();
        self.roots.search.extend(search);
        self.roots.search.extend(self.conf.map(|conf| paths::parent(files[conf].path()).to_owned()));
        self.roots.search.push(self.root.clone());
    }

    fn holds_mentioned(&self, folder: &str, code: &[&str], mentions: &Mentions) -> bool {
        let is_regular = |it: &Candidate| it.shape == Shape::Package || it.name == paths::file_name(folder);
        !code.iter().any(|file| {
            is_init(file) && paths::parent(file) == folder && mentions.has(paths::file_name(folder))
        }) && candidates(folder, code).iter().any(|it| mentions.has(it.name) && is_regular(it))
    }

    /// A pasted file can have any name, so it is the module that the pages are about.
    fn lone_module(&mut self, path: &str, mentions: &Mentions) -> Package {
        let stem = paths::stem(path).replace(|c: char| !c.is_alphanumeric(), "_");
        let name = mentions.first_module.clone().filter(|_| !mentions.has(&stem)).unwrap_or(stem);
        if mentions.first_module.is_none() {
            self.implied_module = Some(name.as_str().into());
        }
        Package { name, path: path.into() }
    }

    /// The name of a folder that is itself a package: with the packages around it, if any.
    fn named_package(&self, files: &Files, path: &str, mentions: &Mentions) -> Package {
        let (mut name, mut folder) = (paths::file_name(path).to_owned(), paths::parent(path));
        let mut longer = name.clone();
        while !matches!(folder, "" | "/") {
            longer = format!("{}.{longer}", paths::file_name(folder));
            let is_package = files.find(&paths::join(folder, "__init__.py")).is_some();
            if mentions.has(&longer)
                || is_package
                    && longer.ends_with(&format!("{}.{name}", paths::file_name(folder)))
                    && !mentions.has(&name)
            {
                name = longer.clone();
            }
            folder = paths::parent(folder);
        }
        if !name.chars().next().is_some_and(|c| c.is_alphabetic() || c == '_') || name.contains('-') {
            let first = mentions.first_module.as_deref().and_then(|it| it.split('.').next());
            name = first.unwrap_or("package").into();
        }
        Package { name, path: path.into() }
    }

    /// What the pages mention and the packages beside those; or else the likeliest packages.
    fn choose(&self, folder: &str, code: &[&str], mentions: &Mentions) -> Vec<Package> {
        let within = Self { root: folder.into(), ..Self::default() };
        let is_aside = |it: &Candidate| {
            within.is_aside(it.base)
                || within.is_in_docs_folder(it.path)
                || TOOL_FILES.split(' ').any(|name| name == it.name)
        };
        let mut all = candidates(folder, code);
        all.retain(|it| !is_aside(it));
        all.order_by_key(|it| {
            (it.shape, within.steps(it.base).filter(|it| !SOURCE_FOLDERS.contains(it)).count())
        });
        let mut chosen: Vec<&Candidate> = Vec::new();
        for candidate in all.iter().filter(|it| mentions.has(it.name)) {
            // A script or a subfolder may happen to share the name of a module of the standard library.
            let is_near = candidate.shape == Shape::Package || within.steps(candidate.base).count() <= 2;
            if is_near
                && (!within.is_aside(candidate.path)
                    || all.iter().all(|it| within.is_aside(it.path) || !mentions.has(it.name)))
            {
                chosen.push(candidate);
            }
        }
        let likely = || all.iter().filter(|it| !within.is_aside(it.path) && !it.name.starts_with("test_"));
        keep_first_of_each_name(&mut chosen);
        let mut bases: Vec<&str> = chosen.iter().map(|it| it.base).collect();
        let first = likely().next().filter(|_| bases.is_empty());
        bases.extend(first.map(|it| it.base));
        let has_anchor = first.is_none_or(|it| it.shape != Shape::Module);
        for candidate in likely().filter(|it| bases.contains(&it.base)) {
            let is_installed =
                paths::file_name(candidate.base) == "src" || archive::is_archive(candidate.base);
            let is_wanted = match candidate.shape {
                Shape::Package => !is_mostly_tests(candidate.path, code),
                Shape::Module => is_installed || !has_anchor,
                Shape::Namespace => {
                    first.is_some_and(|it| it.shape == Shape::Namespace)
                        && !SOURCE_FOLDERS.contains(&candidate.name)
                }
            };
            if is_wanted {
                chosen.push(candidate);
            }
        }
        keep_first_of_each_name(&mut chosen);
        chosen.iter().map(|it| Package { name: it.name.into(), path: it.path.into() }).collect()
    }
}

fn keep_first_of_each_name(candidates: &mut Vec<&Candidate>) {
    candidates.order_by(|a, b| a.name.cmp(b.name));
    candidates.dedup_by_key(|it| it.name);
}

fn is_mostly_tests(package: &str, code: &[&str]) -> bool {
    let modules = code.iter().filter(|file| is_within(file, package) && !is_init(file));
    let (tests, others): (Vec<&&str>, Vec<&&str>) =
        modules.partition(|file| paths::file_name(file).starts_with("test"));
    tests.len() > 2 * others.len()
}

fn is_init(path: &str) -> bool {
    paths::stem(path) == "__init__"
}

/// Everything below `folder` that is not inside a regular package.
fn candidates<'a>(folder: &str, code: &[&'a str]) -> Vec<Candidate<'a>> {
    let (mut packages, mut seen, mut found) = (NameMap::<()>::default(), NameMap::default(), Vec::new());
    code.iter().filter(|it| is_init(it)).for_each(|it| *packages.or_default(paths::parent(it)) = ());
    for file in code {
        let ends = file.match_indices('/').map(|(at, _)| at).filter(|at| *at > folder.len());
        for path in ends.map(|end| &file[..end]).chain([*file]) {
            let (name, shape) = match packages.contains_key(path) {
                true => (paths::file_name(path), Shape::Package),
                false if path == *file => (paths::stem(path), Shape::Module),
                false => (paths::file_name(path), Shape::Namespace),
            };
            let is_importable = name.chars().all(|c| c.is_alphanumeric() || c == '_') && name != "__init__";
            if is_importable && seen.insert(path.into(), ()).is_none() {
                found.push(Candidate { base: paths::parent(path), name, path, shape });
            }
            if is_importable && shape == Shape::Package && name != "src" {
                break;
            }
        }
    }
    found.order_by_key(|it| (it.base, it.name, it.shape));
    found.dedup_by_key(|it| (it.base, it.name, it.shape));
    found
}

/// The folders to import from, given a search path that may be a checkout, an sdist or a package itself.
fn import_folders(files: &Files, folder: &str) -> Vec<String> {
    if files.find(&paths::join(folder, "__init__.py")).is_some() || files.find(folder).is_some() {
        return vec![paths::parent(folder).into()];
    }
    let first =
        files.under(folder).next().map_or("", |file| file.path()[folder.len()..].trim_start_matches('/'));
    let top = first
        .split_once('/')
        .map(|(top, _)| paths::join(folder, top))
        .filter(|top| files.find(&format!("{top}/PKG-INFO")).is_some());
    let tops = [folder.to_owned()].into_iter().chain(top);
    tops.flat_map(|top| [paths::join(&top, "src"), top])
        .filter(|it| files.under(it).next().is_some())
        .collect()
}
