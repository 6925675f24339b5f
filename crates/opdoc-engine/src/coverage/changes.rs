//! What edits have changed in coverage.

use std::collections::{BTreeMap, BTreeSet};

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::{Change, Changes, CoverageChanges};
use opdoc_sphinx::coverage::{Diff, Finding};

use super::comparison;
use super::report::totals;
use crate::{Ask, Workspace, locate};

/// Findings are in order of status, so the gravest of each name remains.
fn by_name(diff: &Diff) -> BTreeMap<&str, &Finding> {
    diff.findings.iter().map(|finding| (finding.name.as_str(), finding)).collect()
}

impl Ask for CoverageChanges {
    fn answer(self, workspace: &mut Workspace) -> Result<Changes, Failure> {
        let now = comparison(workspace)?;
        // Files that could not be compared at first give nothing to measure from.
        let then = workspace.original().and_then(|original| comparison(original).ok()).unwrap_or(now.clone());
        let (before, after) = (by_name(&then.diff), by_name(&now.diff));
        let names: BTreeSet<&str> = before.keys().chain(after.keys()).copied().collect();
        let changes = names.into_iter().filter_map(|name| {
            let (before, after) = (before.get(name), after.get(name));
            (before.map(|it| it.status) != after.map(|it| it.status)).then_some(())?;
            Some(Change {
                name: name.into(),
                kind: after.or(before)?.kind,
                before: before.map(|it| it.status),
                after: after.map(|it| it.status),
                place: after.map(|it| locate::place(workspace.files(), it.span)),
            })
        });
        Ok(Changes { before: totals(&then.diff).0, after: totals(&now.diff).0, changes: changes.collect() })
    }
}
