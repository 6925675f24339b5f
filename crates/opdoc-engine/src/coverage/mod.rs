//! Sphinx pages against Python code.

pub(crate) fn each_query(_visitor: &mut impl crate::QueryVisitor) {}

pub(crate) fn diagnostics(
    _workspace: &mut crate::Workspace,
    _open: &opdoc_source::SourceFile,
) -> Vec<opdoc_source::Diagnostic> {
    Vec::new()
}

/// The names that can be documented at a byte offset of a page.
pub(crate) fn completions(
    _workspace: &mut crate::Workspace,
    _page: &opdoc_source::SourceFile,
    _offset: u32,
) -> opdoc_protocol::schemas::Completions {
    Default::default()
}
