//! Sphinx pages as Markdown.

use std::sync::{Arc, Mutex, PoisonError};

pub use opdoc_pages::Needs;
use opdoc_pages::{Rendered, STALE_ENTRY};
use opdoc_protocol::pages::{PagePreview, PreviewPage};
use opdoc_protocol::{Failure, Preview};
use opdoc_source::{Diagnostic, FileId, Language, SourceFile};

use crate::coverage::{Purpose, with_project};
use crate::{Ask, QueryVisitor, Workspace, locate};

pub(crate) fn each_query(visitor: &mut impl QueryVisitor) {
    visitor.visit::<PreviewPage>();
}

/// The preview and the list of problems both ask for the open page after each edit.
#[derive(Default)]
struct LastRendered(Mutex<Option<(FileId, Arc<Rendered>)>>);

fn rendered(workspace: &mut Workspace, page: &SourceFile) -> Result<Arc<Rendered>, Failure> {
    let memo = workspace.memo(|_, _| LastRendered::default());
    let mut last = memo.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, rendered)) = last.as_ref().filter(|(id, _)| *id == page.id()) {
        return Ok(rendered.clone());
    }
    let rendered =
        Arc::new(with_project(workspace, Purpose::Preview, |project| opdoc_pages::render(project, page))?);
    *last = Some((page.id(), rendered.clone()));
    Ok(rendered)
}

impl Ask for PreviewPage {
    fn answer(self, workspace: &mut Workspace) -> Result<PagePreview, Failure> {
        let page = workspace.file(&self.path)?;
        // Plain prose in a `.txt` file is valid reStructuredText.
        if !matches!(page.language(), Language::Rst | Language::Markdown | Language::Other) {
            return Err(Failure::new(format!("`{}` is not a reStructuredText or Markdown page", self.path)));
        }
        let rendered = rendered(workspace, &page)?;
        let files = workspace.files();
        let preview = match self.markdown_only {
            true => Preview { markdown: rendered.markdown.to_string(), ..Preview::default() },
            false => locate::preview(files, rendered.markdown.clone()),
        };
        Ok(PagePreview {
            preview,
            problems: rendered.diagnostics.iter().map(|it| locate::problem(files, it)).collect(),
        })
    }
}

pub(crate) fn diagnostics(workspace: &mut Workspace, open: &SourceFile) -> Vec<Diagnostic> {
    if !matches!(open.language(), Language::Rst | Language::Markdown) {
        return Vec::new();
    }
    let Ok(rendered) = rendered(workspace, open) else { return Vec::new() };
    // Coverage reports stale entries, with their likely renames.
    rendered.diagnostics.iter().filter(|diagnostic| diagnostic.code != STALE_ENTRY).cloned().collect()
}
