//! What changed between two sets of operators.

mod log;
mod operator;
mod parameters;
mod print;
mod side;
mod tree;
mod types;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_protocol::review::{Action, ChangeKind, Comparison, OperatorDiff};
use opdoc_protocol::{FORMAT_VERSION, Failure};
use opdoc_schema::Operator;
use opdoc_source::parallel;

use self::log::{Entry, Log};
use self::tree::Tree;
use super::counted;
use crate::{Workspace, locate};

type History<'a> = &'a [Arc<Operator>];

/// Compares two whole workspaces, each as it stood at an opset. They are read at the same time.
pub fn compare(
    old: (&mut Workspace, Option<i64>),
    new: (&mut Workspace, Option<i64>),
) -> Result<Comparison, Failure> {
    let (old, new) = parallel::join(|| Tree::read(old.0, old.1), || Tree::read(new.0, new.1));
    Ok(trees(&old.map_err(side::blame("old"))?, &new.map_err(side::blame("new"))?))
}

fn trees(old: &Tree, new: &Tree) -> Comparison {
    if let ([a], [b]) = (&*old.registry.operators, &*new.registry.operators)
        && (&a.name, &a.domain) == (&b.name, &b.domain)
    {
        return versions(old, a, new, b);
    }
    let mut pairs: BTreeMap<(&str, &str), [History; 2]> = BTreeMap::new();
    for (side, tree) in [old, new].into_iter().enumerate() {
        for history in tree.registry.histories() {
            pairs.entry((&history[0].domain, &history[0].name)).or_default()[side] = history;
        }
    }
    let pairs: Vec<[History; 2]> = pairs.into_values().collect();
    let batches: Vec<_> = pairs.chunks(16).collect();
    let diffs = parallel::map(&batches, |batch| {
        batch.iter().map(|[a, b]| histories(old, a, new, b)).collect::<Vec<_>>()
    });
    gathered(diffs.into_iter().flatten())
}

/// Compares two schemas, whatever their names and versions.
fn versions(old: &Tree, a: &Arc<Operator>, new: &Tree, b: &Arc<Operator>) -> Comparison {
    let mut log = Log::new(old, a, new, b);
    operator::compare_identity(&mut log);
    operator::compare(&mut log);
    let [a, b] = [a, b].map(std::slice::from_ref);
    gathered([(Action::Changed, outline(old, a, new, b, log.changes))])
}

fn outline(
    old: &Tree,
    a: History,
    new: &Tree,
    b: History,
    changes: Vec<opdoc_protocol::review::Change>,
) -> OperatorDiff {
    let (tree, operator) = b.last().map_or_else(|| (old, &a[a.len() - 1]), |operator| (new, operator));
    let [old_versions, new_versions] = [a, b].map(|it| it.iter().filter_map(|it| it.since_version).collect());
    OperatorDiff {
        name: operator.name.clone(),
        domain: operator.domain.clone(),
        old_versions,
        new_versions,
        breaking: changes.iter().any(|change| change.breaking),
        place: locate::place(&tree.files, operator.span),
        changes,
    }
}

fn histories(old: &Tree, a: History, new: &Tree, b: History) -> (Action, OperatorDiff) {
    let (Some(old_latest), Some(new_latest)) = (a.last(), b.last()) else {
        let (has, lacks, action) =
            if a.is_empty() { (new, old, Action::Added) } else { (old, new, Action::Removed) };
        let operator = a.last().or(b.last()).expect("one side has it");
        let Some(why) = lacks.may_hide(operator, &has.files) else {
            let breaking = action == Action::Removed && !operator.private;
            return (action, OperatorDiff { breaking, ..outline(old, a, new, b, Vec::new()) });
        };
        let mut log = Log::new(has, operator, has, operator);
        let whether = if action == Action::Added { "is new" } else { "was removed" };
        log.push(
            Entry::about(ChangeKind::Operator, "operator").unknown(&format!("whether it {whether}"), &why),
        );
        return (Action::Changed, outline(old, a, new, b, log.changes));
    };
    let in_history =
        |history: History<'_>, version| history.iter().position(|it| it.since_version == version);
    let mut changes = Vec::new();
    for (history, has, other, lacks, action) in
        [(b, new, a, old, Action::Added), (a, old, b, new, Action::Removed)]
    {
        for operator in history.iter().filter(|it| in_history(other, it.since_version).is_none()) {
            let Some(version) = operator.since_version else { continue };
            let mut log =
                Log::new(has, operator, new, if action == Action::Added { operator } else { new_latest });
            let entry = Entry::about(ChangeKind::Version, "version");
            log.push(match lacks.may_hide(operator, &has.files) {
                Some(why) => entry.unknown(&format!("whether both sides have version {version}"), &why),
                None if action == Action::Added => entry.added(version, format!("version {version} is new")),
                None => entry.removed(version, format!("version {version} is gone")).breaking(true),
            });
            let (old_version, new_version) =
                if action == Action::Added { (None, Some(version)) } else { (Some(version), None) };
            for change in &mut log.changes {
                (change.old_version, change.new_version, change.in_place) = (old_version, new_version, false);
            }
            changes.append(&mut log.changes);
        }
    }
    let is_latest_unknown = changes.iter().any(|change| {
        change.action == Action::Unknown
            && change.old_version.or(change.new_version)
                == old_latest.since_version.max(new_latest.since_version)
    });
    let mut compare = |from_tree, from, to| {
        let mut log = Log::new(from_tree, from, new, to);
        operator::compare(&mut log);
        changes.append(&mut log.changes);
    };
    if old_latest.since_version != new_latest.since_version && !is_latest_unknown {
        // Edits to the old version itself are listed below, and so not here as well.
        let (tree, from) =
            in_history(b, old_latest.since_version).map_or((old, old_latest), |nth| (new, &b[nth]));
        compare(tree, from, new_latest);
    }
    for operator in b.iter().rev() {
        if let Some(nth) = in_history(a, operator.since_version) {
            compare(old, &a[nth], operator);
        }
    }
    (Action::Changed, outline(old, a, new, b, changes))
}

fn gathered(diffs: impl IntoIterator<Item = (Action, OperatorDiff)>) -> Comparison {
    let mut comparison = Comparison { version: FORMAT_VERSION, ..Comparison::default() };
    for (action, mut diff) in diffs {
        comparison.breaking += usize::from(diff.breaking);
        let unknown: Vec<_> =
            diff.changes.extract_if(.., |change| change.action == Action::Unknown).collect();
        if !unknown.is_empty() {
            comparison.unknown.push(OperatorDiff { changes: unknown, breaking: false, ..diff.clone() });
        }
        match action {
            Action::Added => comparison.added.push(diff),
            Action::Removed => comparison.removed.push(diff),
            _ if diff.changes.is_empty() => {}
            _ => comparison.changed.push(diff),
        }
    }
    comparison.summary = summary(&comparison);
    comparison
}

/// The counts in a sentence.
pub fn summary(comparison: &Comparison) -> String {
    let Comparison { added, removed, changed, unknown, breaking, .. } = comparison;
    let lists = [(added, "added"), (removed, "removed"), (changed, "changed")];
    let counts = lists.iter().filter(|(list, _)| !list.is_empty()).enumerate().map(|(nth, (list, verb))| {
        format!("{} {verb}", if nth == 0 { counted(list.len(), "operator") } else { list.len().to_string() })
    });
    let mut parts = vec![counts.reduce(|a, b| format!("{a}, {b}")).unwrap_or("No changes".into())];
    let in_place = changed.iter().filter(|it| it.changes.iter().any(|change| change.in_place)).count();
    for (count, state) in
        [(*breaking, "breaking"), (in_place, "edited in place"), (unknown.len(), "partly unknown")]
    {
        parts.extend((count > 0).then(|| format!("{count} {state}")));
    }
    parts.join("; ")
}
