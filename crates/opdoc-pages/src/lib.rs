//! Sphinx pages as Markdown. A page is first expanded (includes, autodoc), then indexed, then written.

mod expand;
mod index;
mod limits;
mod markdown;
mod needs;
mod objects;
mod site;
mod write;

use opdoc_source::{Diagnostic, Order, Severity, SourceFile, Text};
use opdoc_sphinx::{NameMap, Project};

pub use self::expand::STALE_ENTRY;
pub use self::needs::Needs;

pub struct Rendered {
    /// GitHub-flavoured.
    pub markdown: Text,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn render(project: &mut Project, page: &SourceFile) -> Rendered {
    project.round(|project| rendered(project, page))
}

fn rendered(project: &mut Project, page: &SourceFile) -> Rendered {
    let mut diagnostics = Vec::from_iter(page.fault());
    let (blocks, objects) = expand::page(project, page, &mut diagnostics);
    let site = site::Site::new(project.files(), page, project.source_folder(page.path()).into());
    let objects = objects::Objects::new(objects);
    let index = index::Index::of(&blocks);
    let context = write::Context { config: &project.config, index: &index, objects: &objects, site: &site };
    let markdown = write::page(&blocks, context, &mut diagnostics);
    Rendered { markdown, diagnostics: worth_reading(diagnostics, page) }
}

/// The gravest first, each note once, and no more than a person would read.
fn worth_reading(mut all: Vec<Diagnostic>, page: &SourceFile) -> Vec<Diagnostic> {
    all.order_by_key(|diagnostic| (diagnostic.severity, diagnostic.span.file != page.id(), diagnostic.span));
    all.dedup();
    let mut noted = NameMap::default();
    all.retain(|diagnostic| {
        diagnostic.severity != Severity::Note
            || noted.insert(diagnostic.message.as_str().into(), ()).is_none()
    });
    if let Some(next) = all.get(limits::DIAGNOSTICS) {
        let more = all.len() - limits::DIAGNOSTICS;
        let message = format!("{more} more problems, past the limit of {} for one page", limits::DIAGNOSTICS);
        let last = Diagnostic::note("limit", message, next.span);
        all.splice(limits::DIAGNOSTICS.., [last]);
    }
    all
}
