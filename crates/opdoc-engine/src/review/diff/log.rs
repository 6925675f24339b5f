//! Collects the changes between two schemas.

use opdoc_protocol::review::{Action, Change, ChangeKind};
use opdoc_schema::{Known, Operator};
use opdoc_source::{Span, Text};

use super::tree::Tree;
use super::words;
use crate::locate;

/// A change that is being described.
#[derive(Clone)]
pub struct Entry {
    change: Change,
    span: Option<Span>,
    is_signature: bool,
}

impl Entry {
    pub fn about(kind: ChangeKind, part: &str) -> Self {
        let change = Change {
            kind,
            action: Action::Changed,
            part: part.into(),
            name: None,
            old_version: None,
            new_version: None,
            old: None,
            new: None,
            message: String::new(),
            words: Vec::new(),
            breaking: false,
            in_place: false,
            place: Default::default(),
        };
        Self { change, span: None, is_signature: !matches!(kind, ChangeKind::Operator | ChangeKind::Version) }
    }

    pub fn named(mut self, name: &str) -> Self {
        self.change.name = Some(name.into());
        self
    }

    /// Its place on the new side.
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    pub fn of_kind(&self, kind: ChangeKind) -> Self {
        Self { change: Change { kind, ..self.change.clone() }, ..*self }
    }

    /// What it is about, as in "input `X`".
    pub fn subject(&self) -> String {
        self.change.name.iter().fold(self.change.part.clone(), |part, name| format!("{part} `{name}`"))
    }

    pub fn added(self, new: impl ToString, message: String) -> Self {
        Self {
            change: Change { action: Action::Added, new: Some(new.to_string()), message, ..self.change },
            ..self
        }
    }

    pub fn removed(self, old: impl ToString, message: String) -> Self {
        Self {
            change: Change { action: Action::Removed, old: Some(old.to_string()), message, ..self.change },
            ..self
        }
    }

    pub fn changed(self, old: impl ToString, new: impl ToString, message: String) -> Self {
        let (old, new) = (Some(old.to_string()), Some(new.to_string()));
        Self { change: Change { old, new, message, ..self.change }, ..self }
    }

    pub fn unknown(self, what: &str, why: &str) -> Self {
        let message = format!("{what} is unknown: {why}");
        Self {
            change: Change { action: Action::Unknown, message, ..self.change },
            is_signature: false,
            ..self
        }
    }

    pub fn breaking(mut self, breaking: bool) -> Self {
        self.change.breaking = breaking;
        self
    }

    /// It leaves alone what a model may pass to the operator.
    pub fn cosmetic(self) -> Self {
        Self { is_signature: false, ..self }
    }
}

pub struct Log<'a> {
    pub old: &'a Operator,
    pub new: &'a Operator,
    pub changes: Vec<Change>,
    new_tree: &'a Tree,
    is_frozen: bool,
}

impl<'a> Log<'a> {
    pub fn new(old_tree: &Tree, old: &'a Operator, new_tree: &'a Tree, new: &'a Operator) -> Self {
        let is_same =
            (&old.name, &old.domain, old.since_version) == (&new.name, &new.domain, new.since_version);
        Self { old, new, changes: Vec::new(), new_tree, is_frozen: is_same && old_tree.has_released(old) }
    }

    pub fn push(&mut self, Entry { change, span, is_signature }: Entry) {
        let files = &self.new_tree.files;
        let span = span.filter(|span| files.get(span.file).is_some()).unwrap_or(self.new.span);
        self.changes.push(Change {
            old_version: self.old.since_version,
            new_version: self.new.since_version,
            in_place: self.is_frozen && is_signature,
            place: locate::place(files, span),
            ..change
        });
    }

    /// Both values, or else none and an entry that says that `what` is unknown.
    pub fn known<'v, T>(
        &mut self,
        entry: &Entry,
        what: impl FnOnce() -> String,
        old: &'v Known<T>,
        new: &'v Known<T>,
    ) -> Option<(&'v T, &'v T)> {
        match (old, new) {
            (Ok(old), Ok(new)) => return Some((old, new)),
            (_, Err(why)) => self.push(entry.clone().at(why.span).unknown(&what(), &why.reason)),
            (Err(why), _) => {
                self.push(entry.clone().unknown(&format!("on the old side, {}", what()), &why.reason))
            }
        }
        None
    }

    /// Compares the doc or a description.
    pub fn wording(&mut self, entry: &Entry, old: &Known<Text>, new: &Known<Text>) {
        if old.is_ok() && old == new {
            return;
        }
        let entry = entry.of_kind(ChangeKind::Wording).cosmetic();
        let what = match entry.change.name {
            Some(_) => format!("the description of {}", entry.subject()),
            None => format!("the {}", entry.subject()),
        };
        let Some((old, new)) = self.known(&entry, || what.clone(), old, new) else { return };
        let (words, first) = words::compare(old, new);
        let span = new.span_of(first..new.len()).or(new.span()).or(entry.span);
        let mut entry = match (old.trim().is_empty(), new.trim().is_empty()) {
            _ if words.is_empty() => entry.changed(old, new, format!("{what} differs only in its spacing")),
            (true, _) => entry.added(new, format!("{what} is new")),
            (_, true) => entry.removed(old, format!("{what} is gone")),
            _ => entry.changed(old, new, format!("{what} is reworded")),
        };
        entry.change.words = words;
        self.push(Entry { span, ..entry });
    }

    /// Compares two lists of short facts. `breaks` says whether losing one breaks users.
    pub fn facts(&mut self, part: &str, old: &[String], new: &[String], breaks: bool) {
        let entry = || Entry::about(ChangeKind::Operator, part);
        for fact in new.iter().filter(|fact| !old.contains(fact)) {
            self.push(entry().added(fact, format!("gains the {part} `{fact}`")));
        }
        for fact in old.iter().filter(|fact| !new.contains(fact)) {
            self.push(entry().removed(fact, format!("loses the {part} `{fact}`")).breaking(breaks));
        }
    }
}
