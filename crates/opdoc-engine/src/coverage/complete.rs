//! Completes the argument of an auto directive.

use opdoc_protocol::schemas::{Completion, Completions};
use opdoc_source::{Order, SourceFile};
use opdoc_sphinx::NameMap;

use super::{Comparison, Purpose, with_project};
use crate::Workspace;

/// The names that can be documented at a byte offset of a page.
pub(crate) fn completions(workspace: &mut Workspace, page: &SourceFile, offset: u32) -> Completions {
    let found = with_project(workspace, Purpose::Coverage, |project| project.complete(page, offset as usize));
    let Ok(Some((from, names))) = found else { return Completions::default() };
    let comparison = Comparison::of(workspace).ok();
    let findings = comparison.iter().flat_map(|it| &it.diff.findings);
    let mut missing = NameMap::<()>::default();
    findings
        .filter(|it| it.status == super::Status::Missing)
        .for_each(|it| *missing.or_default(&it.name) = ());
    let mut options: Vec<_> =
        names.into_iter().map(|it| (!missing.contains_key(&it.full_name), it)).collect();
    options.order_by_key(|(has_entry, _)| *has_entry);
    let options = options.into_iter().map(|(has_entry, it)| Completion {
        detail: format!("{}{}", it.kind.name(), if has_entry { "" } else { ", no entry yet" }),
        template: it.name.clone(),
        label: it.name,
    });
    Completions { from: page.position(from as u32).utf16, options: options.collect() }
}
