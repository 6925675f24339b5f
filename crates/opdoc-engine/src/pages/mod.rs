//! Sphinx pages as Markdown.

pub(crate) fn each_query(_visitor: &mut impl crate::QueryVisitor) {}

pub(crate) fn diagnostics(
    _workspace: &mut crate::Workspace,
    _open: &opdoc_source::SourceFile,
) -> Vec<opdoc_source::Diagnostic> {
    Vec::new()
}
