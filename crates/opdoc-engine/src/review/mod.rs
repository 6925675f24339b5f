//! Lint, operator coverage and diffs.

pub(crate) fn each_query(_visitor: &mut impl crate::QueryVisitor) {}

pub(crate) fn findings(
    _workspace: &mut crate::Workspace,
) -> Result<Vec<crate::Finding>, opdoc_protocol::Failure> {
    Ok(Vec::new())
}
