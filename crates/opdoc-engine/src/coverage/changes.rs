//! What edits have changed in coverage.

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::{Change, Changes, CoverageChanges};
use opdoc_source::Order;
use opdoc_sphinx::NameMap;
use opdoc_sphinx::coverage::Finding;

use super::Comparison;
use crate::{Ask, Workspace, locate};

impl Ask for CoverageChanges {
    fn answer(self, workspace: &mut Workspace) -> Result<Changes, Failure> {
        let now = Comparison::of(workspace)?;
        // Files that could not be compared at first give nothing to measure from.
        let then =
            workspace.original().and_then(|original| Comparison::of(original).ok()).unwrap_or(now.clone());
        let documented = [then.diff.documented(), now.diff.documented()];
        let mut by_name = NameMap::<[Option<&Finding>; 2]>::default();
        for (side, diff) in [&then.diff, &now.diff].into_iter().enumerate() {
            // Findings are in order of status, so the gravest of each name remains.
            for finding in documented[side].iter().chain(&diff.findings) {
                by_name.or_default(&finding.name)[side] = Some(finding);
            }
        }
        let changes = by_name.iter().filter_map(|(name, [before, after])| {
            (before.map(|it| it.status) != after.map(|it| it.status)).then_some(())?;
            Some(Change {
                name: name.to_string(),
                kind: after.or(*before)?.kind,
                before: before.map(|it| it.status),
                after: after.map(|it| it.status),
                place: after.map(|it| locate::place(workspace.files(), now.moved(it.span))),
            })
        });
        let mut changes: Vec<Change> = changes.collect();
        changes.order_by(|a, b| a.name.cmp(&b.name));
        Ok(Changes { before: then.diff.totals, after: now.diff.totals, changes })
    }
}
