//! A project's pages, configuration and code.

use std::sync::Arc;

use opdoc_python::Program;
use opdoc_source::{Files, Language, Order, SourceFile, paths};

use crate::inventory::Expansions;
use crate::layout::is_within;
use crate::{Config, Given, Layout, Scope};

const MARKDOWN_PARSERS: [&str; 6] =
    ["myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude"];

pub struct Project {
    pub layout: Layout,
    pub config: Config,
    pub program: Program,
    /// What each auto directive gave last time, which holds until the code changes.
    pub(crate) expansions: Expansions,
}

impl Project {
    /// Finds the docs and the code, and reads `conf.py`. Other Python is read when it is needed.
    pub fn new(files: &Files, given: &Given) -> Self {
        Self::with_layout(files, Layout::find(files, given))
    }

    fn with_layout(files: &Files, layout: Layout) -> Self {
        let mut program = Program::new(files.clone(), layout.roots.clone());
        let config = layout.conf.map(|conf| Config::read(&mut program, &files[conf])).unwrap_or_default();
        Self { layout, config, program, expansions: Expansions::default() }
    }

    /// The project after an edit. If that touched only pages, what was read of the code is kept.
    pub fn updated(mut self, files: &Files, given: &Given) -> Self {
        let layout = Layout::find(files, given);
        if layout == self.layout && self.program.carry_over(files) {
            self
        } else {
            Self::with_layout(files, layout)
        }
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

    /// Every page that Sphinx would read, in its order.
    pub fn pages(&self) -> Vec<Arc<SourceFile>> {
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
                Some(page) => pages.push(page.clone()),
                None => {
                    let found = self.files().under(docs).filter(|file| is_page(file) && !is_excluded(file));
                    pages.extend(found.filter(|file| !self.layout.is_dependency(file.path())).cloned());
                }
            }
        }
        pages.order_by(|a, b| a.path().cmp(b.path()));
        pages.dedup_by_key(|page| page.id());
        pages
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
