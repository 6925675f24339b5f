//! `opdoc preview`: one page as Markdown. Of the files around it, only those that it may need are listed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opdoc_engine::pages::Needs;
use opdoc_protocol::Severity;
use opdoc_protocol::pages::PreviewPage;
use opdoc_source::{Content, Files, Language, paths};

use super::coverage::{PROJECT_MARKERS, refuse_import_name};
use crate::{Outcome, input, output};

/// How many folders above a page are searched for its `conf.py` and its project.
const FOLDERS_ABOVE: usize = 8;
const DOCS_FOLDERS: [&str; 3] = ["docs", "doc", "source"];

#[derive(clap::Args)]
pub struct Args {
    /// An rst or MyST page, or `-` for standard input
    page: String,
    /// A package, or a folder or wheel that holds packages [default: found around PAGE]
    #[arg(long, value_name = "DIR")]
    package: Vec<String>,
    /// A folder or wheel of other packages, read for base classes and re-exports
    #[arg(long, value_name = "DIR")]
    search_path: Vec<String>,
    /// Exit with status 1 on warnings too, not only on errors
    #[arg(long)]
    strict: bool,
    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    options: input::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut watched = [&args.package[..], std::slice::from_ref(&args.page)].concat();
    if args.watch
        && let Ok(Surroundings { root, is_project: true, .. }) = Surroundings::of(&args.page)
    {
        watched.push(root.to_string_lossy().into());
    }
    crate::watch::run(args.watch, &watched, || preview(args))
}

fn preview(args: &Args) -> Result<Outcome> {
    let path = Path::new(&args.page);
    if path.is_dir() || opdoc_source::archive::is_archive(&args.page) {
        anyhow::bail!("{} is not a page; name one rst or Markdown file", args.page);
    }
    let mut files = Files::default();
    if args.page != "-" && !path.exists() {
        // This fails, and names the nearest path.
        input::mount(&mut files, &args.page)?;
    }
    let around = Surroundings::of(&args.page)?;
    let typed = if args.page == "-" {
        "-".into()
    } else {
        around.spell(&around.folder.join(path.file_name().unwrap_or_default()))
    };
    let page = input::mount(&mut files, &typed)?;
    let mut settings = args.options.settings(&files, &page)?;
    let coverage = &mut settings.coverage;
    coverage.docs = vec![page.clone()];
    if !args.package.is_empty() {
        coverage.package.clone_from(&args.package);
    }
    if let Some(absent) = args.package.iter().find(|path| around.is_project && !Path::new(path).exists()) {
        input::mount(&mut files, &around.spell(&around.root))?;
        refuse_import_name(&files, absent)?;
    }
    coverage.search_path.extend(args.search_path.iter().cloned());
    for given in coverage.package.iter_mut().chain(&mut coverage.search_path) {
        let spelled =
            fs::canonicalize(Path::new(".").join(&given)).map_or(given.clone(), |path| around.spell(&path));
        *given = input::mount(&mut files, &spelled)?;
    }
    around.mount(&mut files, &page, coverage.package.is_empty())?;

    let mut workspace = input::workspace(files, settings);
    let answer = workspace.ask(PreviewPage { path: page, markdown_only: true })?;
    output::print(answer.preview.markdown)?;
    output::report(workspace.files(), &answer.problems);
    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(Outcome::clean_if(answer.problems.iter().all(|problem| problem.severity > failing)))
}

/// The folders around a page, as canonical paths.
struct Surroundings {
    folder: PathBuf,
    /// The folder of its `conf.py`.
    docs: Option<PathBuf>,
    /// Nothing outside it can be included.
    root: PathBuf,
    /// Whether `root` is known to be a project, and not just any folder, which may be huge.
    is_project: bool,
    current: PathBuf,
}

impl Surroundings {
    fn of(page: &str) -> Result<Self> {
        let folder = fs::canonicalize(Path::new(".").join(page).parent().unwrap_or(Path::new(".")))?;
        let above = || folder.ancestors().take(FOLDERS_ABOVE);
        let project = above().find(|folder| PROJECT_MARKERS.iter().any(|name| folder.join(name).exists()));
        let mut within =
            above().take_while(|folder| project.is_none_or(|project| folder.starts_with(project)));
        let docs = within.find(|folder| folder.join("conf.py").is_file());
        let is_docs = |folder: &&Path| DOCS_FOLDERS.iter().any(|name| folder.ends_with(name));
        let root = project
            .or(docs.unwrap_or(&folder).ancestors().find(|folder| !is_docs(folder)))
            .unwrap_or(&folder);
        Ok(Self {
            is_project: project.or(docs).is_some(),
            docs: docs.map(Into::into),
            root: root.into(),
            current: fs::canonicalize(".")?,
            folder,
        })
    }

    /// A path for the workspace. Within the project each file must have one spelling, with no `..`.
    fn spell(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.current).ok().filter(|_| self.root.starts_with(&self.current));
        input::workspace_path(relative.unwrap_or(path))
    }

    fn mount(&self, files: &mut Files, page: &str, finds_code: bool) -> Result<()> {
        // The engine takes the project to be the folder that holds all of its files.
        for marker in PROJECT_MARKERS {
            self.mount_file(files, &self.spell(&self.root.join(marker)));
        }
        if let Some(docs) = &self.docs {
            input::mount(files, &self.spell(docs))?;
        }
        let (mut named, mut modules, mut has_autodoc) = (Vec::new(), BTreeSet::new(), false);
        let (mut waiting, mut seen) = (vec![page.to_owned()], BTreeSet::new());
        while let Some(path) = waiting.pop() {
            let Some(file) = files.find(&path).filter(|_| seen.insert(path.clone())) else { continue };
            let needs = Needs::of(file);
            let includes: Vec<String> =
                needs.includes.iter().map(|name| self.mount_named(files, name)).collect();
            waiting.extend(includes.iter().filter(|path| self.file_within(path).is_some()).cloned());
            named.extend(
                includes.into_iter().chain(needs.files.iter().map(|name| self.mount_named(files, name))),
            );
            modules.extend(needs.modules);
            has_autodoc |= needs.has_autodoc;
        }
        if has_autodoc && finds_code {
            self.mount_code(files, &modules)?;
        }
        // A listed folder may hold links that lead out of the project.
        named
            .iter()
            .filter(|path| *path != page && self.file_within(path).is_none())
            .for_each(|path| drop(files.remove(path)));
        Ok(())
    }

    fn mount_code(&self, files: &mut Files, modules: &BTreeSet<String>) -> Result<()> {
        if self.is_project {
            return input::mount(files, &self.spell(&self.root)).map(drop);
        }
        let bases = [self.folder.clone(), self.root.clone(), self.root.join("src")];
        let names =
            modules.iter().flat_map(|name| [name.clone(), format!("{name}.py"), format!("{name}.pyi")]);
        for path in names.flat_map(|name| bases.clone().map(|base| base.join(&name))) {
            if path.is_dir() || path.is_file() && Language::of_path(&self.spell(&path)) == Language::Python {
                input::mount(files, &self.spell(&path))?;
            }
        }
        Ok(())
    }

    /// Lists a file that the page names, if the project has it, and returns its path in any case.
    fn mount_named(&self, files: &mut Files, name: &str) -> String {
        let base = self.docs.as_ref().filter(|_| name.starts_with('/')).unwrap_or(&self.folder);
        let path = paths::join(&self.spell(base), name);
        self.mount_file(files, &path);
        path
    }

    fn mount_file(&self, files: &mut Files, path: &str) {
        if let Some(real) = self.file_within(path).filter(|_| files.find(path).is_none()) {
            files.set(path, Content::Lazy(Box::new(move || input::read(&real))));
        }
    }

    /// The file that a path leads to through any links, if that lies within the project.
    fn file_within(&self, path: &str) -> Option<PathBuf> {
        fs::canonicalize(path).ok().filter(|real| real.is_file() && real.starts_with(&self.root))
    }
}
