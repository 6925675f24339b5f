//! A project's pages, configuration and code.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use opdoc_python::{Program, is_module};
use opdoc_source::{FileId, Files, Language, Order, SourceFile, paths};

use crate::layout::is_within;
use crate::memo::Memo;
use crate::{Config, Given, Layout, Scope};

const MARKDOWN_PARSERS: [&str; 6] =
    ["myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude"];

/// By how much, beyond a quarter, questions may add to [`Program::wear`] before the code is read afresh.
const SPARE_WEAR: usize = 4096;

pub struct Project {
    pub layout: Layout,
    pub config: Config,
    pub program: Program,
    /// What has been worked out from text alone.
    pub texts: Memo,
    /// What the program has answered.
    pub(crate) answers: Memo,
    /// The program's side effects when it had read all that it reads whatever the pages say.
    pub(crate) settled_effects: usize,
    wear_limit: Option<usize>,
    given: Given,
    pages: OnceLock<Vec<FileId>>,
}

impl Project {
    /// Finds the docs and the code, and reads `conf.py`. Other Python is read when it is needed.
    pub fn new(files: &Files, given: &Given) -> Self {
        let layout = Layout::find(files, given);
        let mut project = Self {
            program: Program::new(files.clone(), layout.roots.clone()),
            layout,
            config: Config::default(),
            texts: Memo::default(),
            answers: Memo::default(),
            settled_effects: 0,
            wear_limit: None,
            given: given.clone(),
            pages: OnceLock::new(),
        };
        project.restart();
        project
    }

    /// Goes on with a later version of the files. If only pages were edited, what was read of the code is kept.
    pub fn update(&mut self, files: &Files, given: &Given) {
        let edited = files.edited_since(self.files()).filter(|edited| {
            *given == self.given
                && (!edited.iter().any(|[old, new]| Layout::may_change(old, new))
                    || Layout::find(files, given) == self.layout)
        });
        if edited.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let Some(edited) = edited else {
            return *self = Self { texts: std::mem::take(&mut self.texts), ..Self::new(files, given) };
        };
        let templates = self.template_folders();
        let is_code =
            |file: &SourceFile| is_module(file) || templates.iter().any(|it| is_within(file.path(), it));
        let is_outdated = edited.iter().any(|[_, new]| is_code(new))
            || self.wear_limit.is_some_and(|limit| self.program.wear() > limit);

        self.program.set_files(files);
        if is_outdated {
            self.restart();
        }
    }

    fn restart(&mut self) {
        let earlier = std::mem::take(&mut self.config);
        (self.answers, self.wear_limit) = Default::default();
        self.program.restart();
        if let Some(conf) = self.layout.conf.map(|conf| self.files()[conf].clone()) {
            self.config = Config::read(&mut self.program, &conf);
        }
        if !self.config.has_settings_of(&earlier) {
            self.pages.take();
        }
        self.settled_effects = self.program.side_effects();
    }

    /// Does a job that asks about the code, with the result that it would have on a new project.
    ///
    /// A page can import a module that changes another. What a directive gives then depends on those before it,
    /// so if the job asks anything new, it starts again.
    pub fn round<T>(&mut self, job: impl Fn(&mut Self) -> T) -> T {
        loop {
            let result = job(self);
            if self.answers.end_round() || self.program.side_effects() == self.settled_effects {
                self.texts.end_round();
                self.wear_limit.get_or_insert(self.program.wear() * 5 / 4 + SPARE_WEAR);
                return result;
            }
            self.restart();
        }
    }

    /// What `ask` gives, worked out once for each version of the code.
    pub(crate) fn recall<T: Any + Send + Sync>(
        &mut self,
        key: &str,
        ask: impl FnOnce(&mut Self) -> T,
    ) -> Arc<T> {
        self.answers.get(key).unwrap_or_else(|| {
            let answer = ask(self);
            self.answers.keep(key, answer)
        })
    }

    pub fn files(&self) -> &Files {
        self.program.files()
    }

    /// The scope at the top of a page.
    pub fn first_scope(&self) -> Scope {
        Scope { module: self.layout.implied_module.clone(), class: None }
    }

    /// The folder against which a page's absolute paths resolve.
    pub fn source_folder<'a>(&'a self, page: &'a str) -> &'a str {
        let conf = self.layout.conf.map(|conf| paths::parent(self.files()[conf].path()));
        let mut folders = conf.into_iter().chain(self.layout.docs.iter().map(String::as_str));
        folders.find(|folder| *folder != page && is_within(page, folder)).unwrap_or(paths::parent(page))
    }

    /// Where `autosummary` looks for templates.
    pub(crate) fn template_folders(&self) -> Vec<String> {
        let home = self.layout.conf.map(|conf| paths::parent(self.files()[conf].path()));
        let mut folders = self.config.list("templates_path");
        folders.extend(home.is_none().then_some("_templates"));
        let home = home.or(self.layout.docs.first().map(String::as_str)).unwrap_or_default();
        folders.into_iter().map(|folder| paths::join(home, folder)).collect()
    }

    /// Every page that Sphinx would read, in its order.
    pub fn pages(&self) -> Vec<Arc<SourceFile>> {
        self.pages.get_or_init(|| self.find_pages()).iter().map(|page| self.files()[*page].clone()).collect()
    }

    fn find_pages(&self) -> Vec<FileId> {
        let suffixes = self.config.list("source_suffix");
        let has_markdown = MARKDOWN_PARSERS.iter().any(|name| self.config.may_have_extension(name));
        let is_page = |file: &SourceFile| match file.language() {
            Language::Rst => true,
            Language::Markdown if has_markdown => true,
            Language::Markdown | Language::Other => {
                suffixes.iter().any(|suffix| file.path().ends_with(suffix))
            }
            _ => false,
        };
        let mut excluded = self.config.list("exclude_patterns");
        excluded.extend(self.config.list("templates_path"));
        excluded.extend(self.config.list("html_static_path"));
        excluded.push("**/_templates");
        let is_excluded = |file: &SourceFile| {
            let path = file.path()[self.source_folder(file.path()).len()..].trim_start_matches('/');
            let mut prefixes = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
            prefixes.any(|prefix| excluded.iter().any(|pattern| matches_path(pattern, prefix)))
        };
        let mut pages = Vec::new();
        for docs in &self.layout.docs {
            match self.files().find(docs) {
                Some(page) => pages.push(page),
                None => {
                    let found = self.files().under(docs).filter(|file| is_page(file) && !is_excluded(file));
                    pages.extend(found.filter(|file| !self.layout.is_dependency(file.path())));
                }
            }
        }
        pages.order_by(|a, b| a.path().cmp(b.path()));
        pages.dedup_by_key(|page| page.id());
        pages.iter().map(|page| page.id()).collect()
    }
}

/// Sphinx's `**` also matches within a name, as in `**.inc`.
fn matches_path(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_start_matches("./");
    match pattern.strip_prefix("**").filter(|rest| !rest.starts_with('/')) {
        Some(rest) => fast_glob::glob_match(format!("**/*{rest}"), path),
        None => fast_glob::glob_match(pattern, path),
    }
}
