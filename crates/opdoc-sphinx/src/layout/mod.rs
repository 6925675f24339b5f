//! Where a project keeps its docs and its code.

mod mentions;
mod packages;

use std::sync::Arc;

use opdoc_python::{Name, Roots};
use opdoc_source::{FileId, Files, Language, Order, SourceFile, paths};

use self::mentions::Mentions;

const DOCS_FOLDERS: [&str; 5] = ["docs", "doc", "documentation", "Doc", "sphinx"];
/// Folders that hold neither the project's docs nor its public code.
const ASIDE: &str = "test tests testing example examples sample samples demo demos benchmark benchmarks bench \
                     script scripts tools utils build dist ci vendor third_party thirdparty site-packages";

/// What the user said. What is empty is looked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Given {
    pub docs: Vec<String>,
    pub packages: Vec<String>,
    pub search: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The folder that holds all of the project.
    pub root: String,
    /// Folders of pages, or single pages.
    pub docs: Vec<String>,
    pub conf: Option<FileId>,
    pub roots: Roots,
    /// The module of a lone Python file, for pages that name none.
    pub implied_module: Option<Name>,
    /// The search paths that were given.
    dependencies: Vec<String>,
}

impl Layout {
    pub fn find(files: &Files, given: &Given) -> Self {
        let is_wanted =
            |folder: &String| given.docs.iter().chain(&given.packages).any(|it| is_within(it, folder));
        let dependencies =
            given.search.iter().filter(|it| !it.is_empty() && !is_wanted(it)).cloned().collect();
        let mut layout = Self { dependencies, ..Self::default() };
        let mut own: Vec<&Arc<SourceFile>> =
            files.iter().filter(|it| !layout.is_dependency(it.path())).collect();
        if own.is_empty() {
            layout.dependencies.clear();
            own = files.iter().collect();
        }
        // A baseline can be kept anywhere.
        own.retain(|file| file.language() != Language::Json);
        layout.root = common_folder(&own);
        layout.find_docs(files, &own, &given.docs);
        let mentions = Mentions::of(files, &layout);
        layout.find_packages(files, &own, given, &mentions);
        layout
    }

    /// Whether an edit to one file can change what [`Self::find`] gives.
    pub(crate) fn may_change(old: &SourceFile, new: &SourceFile) -> bool {
        paths::file_name(new.path()) == "conf.py" || mentions::differ(old, new)
    }

    pub(crate) fn is_dependency(&self, path: &str) -> bool {
        self.dependencies.iter().any(|folder| is_within(path, folder))
    }

    /// The folders between the root and `path`.
    fn steps<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        path.strip_prefix(&self.root).unwrap_or(path).split('/').filter(|step| !step.is_empty())
    }

    fn is_aside(&self, folder: &str) -> bool {
        self.steps(folder).any(|step| ASIDE.split_whitespace().any(|name| name == step))
    }

    fn is_in_docs_folder(&self, folder: &str) -> bool {
        self.steps(folder).any(|step| DOCS_FOLDERS[..4].contains(&step))
    }

    fn find_docs(&mut self, files: &Files, own: &[&Arc<SourceFile>], given: &[String]) {
        let pages: Vec<&str> = own.iter().filter(|file| is_page(file)).map(|file| file.path()).collect();
        let mut confs: Vec<(&str, FileId)> = (own.iter())
            .filter(|file| paths::file_name(file.path()) == "conf.py")
            .filter(|file| {
                files.find(&paths::join(file.path(), "../__init__.py")).is_none() || is_sphinx_conf(file)
            })
            .map(|file| (paths::parent(file.path()), file.id()))
            .collect();
        confs.order_by_key(|(folder, _)| {
            (
                self.is_aside(folder),
                !self.is_in_docs_folder(folder),
                self.steps(folder).count(),
                !folder.ends_with("en"),
            )
        });
        if let Some(first) = given.first() {
            let above = confs
                .iter()
                .filter(|(folder, _)| is_within(first, folder))
                .max_by_key(|(folder, _)| folder.len());
            let below = confs.iter().find(|(folder, _)| is_within(folder, first));
            self.conf = above.or(below).map(|(_, conf)| *conf);
            self.docs = given.to_vec();
            return;
        }
        let has_pages = |folder: &str| pages.iter().any(|page| is_within(page, folder));
        if let Some((folder, conf)) =
            confs.first().filter(|(folder, _)| !self.is_aside(folder) || confs.len() == 1)
        {
            let has_text =
                own.iter().any(|file| is_within(file.path(), folder) && file.path().ends_with("index.txt"));
            self.conf = Some(*conf);
            self.docs =
                vec![if has_pages(folder) || has_text { folder } else { paths::parent(folder) }.into()];
            return;
        }
        let named = pages.iter().flat_map(|page| page.match_indices('/').map(|(at, _)| &page[..at]));
        let named = named.filter(|it| {
            it.len() > self.root.len() && DOCS_FOLDERS.contains(&paths::file_name(it)) && !self.is_aside(it)
        });
        self.docs = vec![named.min_by_key(|folder| self.steps(folder).count()).unwrap_or(&self.root).into()];
    }
}

fn is_page(file: &SourceFile) -> bool {
    matches!(file.language(), Language::Rst | Language::Markdown)
}

fn is_sphinx_conf(file: &SourceFile) -> bool {
    file.text()
        .lines()
        .any(|line| ["extensions", "master_doc", "html_theme"].iter().any(|it| line.starts_with(it)))
}

/// Whether `path` is `folder` or lies below it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    let Some(rest) = path.strip_prefix(folder) else { return false };
    let climbs =
        matches!(rest.as_bytes(), b".." | b"/.." | [b'.', b'.', b'/', ..] | [b'/', b'.', b'.', b'/', ..]);
    !climbs && (folder.is_empty() || folder == "/" || rest.is_empty() || rest.starts_with('/'))
}

fn common_folder(files: &[&Arc<SourceFile>]) -> String {
    let mut folder = files.first().map_or("", |file| paths::parent(file.path()));
    for file in files {
        while !folder.is_empty() && !is_within(file.path(), folder) {
            folder = if folder == "/" { "" } else { paths::parent(folder) };
        }
    }
    folder.into()
}
