//! Sphinx pages as Markdown. A page is first expanded (includes, autodoc), then indexed, then written.

mod expand;
mod index;
mod limits;
mod markdown;
mod needs;
mod site;
mod write;

use opdoc_source::{Diagnostic, SourceFile, Text};
use opdoc_sphinx::Project;

pub use self::expand::STALE_ENTRY;
pub use self::needs::Needs;

pub struct Rendered {
    /// GitHub-flavoured.
    pub markdown: Text,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn render(project: &mut Project, page: &SourceFile) -> Rendered {
    let mut diagnostics = Vec::from_iter(page.fault());
    let (blocks, objects) = expand::page(project, page, &mut diagnostics);
    let site = site::Site::new(project.files(), page, project.source_folder(page.path()).into());
    let index = index::Index::of(&blocks);
    let context = write::Context { config: &project.config, index: &index, objects: &objects, site: &site };
    let markdown = write::page(&blocks, context, &mut diagnostics);
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file != page.id(), diagnostic.span));
    diagnostics.dedup();
    Rendered { markdown, diagnostics }
}
