//! What the Compare view compares.

use opdoc_protocol::review::{Compare, Side, Source};
use opdoc_protocol::schemas::{OperatorEntry, OperatorId};

use super::State;
use crate::snapshot::Basis;

impl State {
    /// The operator on show, as the list has it.
    pub fn operator_entry(&self) -> Option<&OperatorEntry> {
        let id = self.work.operator.as_ref()?;
        self.answers.operators.iter().find(|it| (&it.name, &it.domain) == (&id.name, &id.domain))
    }

    /// The chosen basis. Until there is one: the user's edits, or else the versions of the operator on show.
    pub fn basis(&self) -> Basis {
        let has_versions = self.operator_entry().is_some_and(|entry| entry.versions.len() > 1);
        let is_unedited = self.work.project.edits.is_empty();
        self.work.basis.clone().unwrap_or(if has_versions && is_unedited {
            Basis::Version(None)
        } else {
            Basis::Edits
        })
    }

    /// The version that the one on show is compared with: `wanted` if it has that, or else the one before.
    pub fn old_version(&self, wanted: Option<i64>) -> Option<i64> {
        let (versions, new) = (&self.operator_entry()?.versions, self.work.operator.as_ref()?.version?);
        let previous = versions.iter().rfind(|version| **version < new).or(versions.first());
        wanted.filter(|version| versions.contains(version)).or(previous.copied())
    }

    pub(super) fn compare(&self) -> Compare {
        let from = |source| Side { source, ..Side::default() };
        let current = Side::default();
        let (old, new) = match self.basis() {
            Basis::Edits => (from(Source::Original), current),
            Basis::Version(wanted) => {
                let new = self.work.operator.clone();
                let old = new.clone().map(|id| OperatorId { version: self.old_version(wanted), ..id });
                (Side { operator: old, ..Side::default() }, Side { operator: new, ..current })
            }
            Basis::Opset(old) => {
                (Side { opset: Some(old), ..Side::default() }, Side { opset: self.work.opset, ..current })
            }
            Basis::File(old) => {
                (from(Source::Path(old)), from(Source::Path(self.work.open.clone().unwrap_or_default())))
            }
            Basis::Text(old) => (from(Source::Text(old)), current),
            Basis::Tree(None) => (Side::default(), current),
            Basis::Tree(Some(_)) => (from(Source::Other), current),
        };
        Compare { old, new }
    }
}
