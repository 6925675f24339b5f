//! What a workspace in the worker has been told, and so what it has yet to hear.

use std::collections::BTreeMap;

use opdoc_protocol::workspace::SpliceText;

use crate::shared::Shared;
use crate::snapshot::Project;

#[derive(Debug, PartialEq)]
pub struct Update {
    pub path: String,
    /// `None` removes the file.
    pub text: Option<Shared<str>>,
    /// The edit that was sent before this one.
    sent: Option<Shared<str>>,
}

impl Update {
    /// The part that differs from what was sent. A large file takes milliseconds to send whole.
    pub fn splice(&self) -> Option<SpliceText> {
        let (old, new) =
            (self.sent.as_deref().filter(|old| old.len() <= LARGEST_SPLICED)?, self.text.as_deref()?);
        let start = new.floor_char_boundary(shared(old.as_bytes().chunks(STEP), new.as_bytes().chunks(STEP)));
        let [old_rest, new_rest] = [old, new].map(|text| text.as_bytes()[start..].rchunks(STEP));
        let end = new.ceil_char_boundary(new.len() - shared(old_rest, new_rest));
        let text = new[start..end].into();
        Some(SpliceText { path: self.path.clone(), start, end: old.len() - (new.len() - end), text })
    }
}

/// The engine does not keep a text that is over its limit for a file.
const LARGEST_SPLICED: usize = 16 << 20;
/// Bytes that are compared at a time.
const STEP: usize = 256;

fn shared<'a>(a: impl Iterator<Item = &'a [u8]>, b: impl Iterator<Item = &'a [u8]>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(part, _)| part.len()).sum()
}

/// The edits that have been sent since the originals were.
#[derive(Default)]
pub struct Mirror(BTreeMap<String, Option<Shared<str>>>);

impl Mirror {
    /// The updates that bring the workspace level with `project`, which are then taken as sent.
    pub fn catch_up(&mut self, project: &Project) -> Vec<Update> {
        let undone = self.0.keys().filter(|path| !project.edits.contains_key(*path));
        let undone = undone.map(|path| (path.clone(), project.originals.get(path).cloned()));
        let changed = project.edits.iter().filter(|(path, text)| self.0.get(*path) != Some(text));
        let updates = undone.chain(changed.map(|(path, text)| (path.clone(), text.clone())));
        let updates =
            updates.map(|(path, text)| Update { sent: self.0.get(&path).cloned().flatten(), path, text });
        // Removals go first, so that a renamed file never exists twice.
        let (mut updates, later): (Vec<_>, Vec<_>) = updates.partition(|update| update.text.is_none());
        updates.extend(later);
        self.0.clone_from(&project.edits);
        updates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sends_each_change_once_and_undoes_it() {
        let mut project = Project { originals: [("a".into(), "old".into())].into(), ..Project::default() };
        let mut mirror = Mirror::default();
        project.set("a", Some("new".into()));
        project.set("b", Some("added".into()));
        assert_eq!(mirror.catch_up(&project).len(), 2);
        assert_eq!(mirror.catch_up(&project), []);
        project.set("a", Some("old".into()));
        project.set("b", None);
        assert!(project.edits.is_empty());
        let updates: Vec<_> = mirror.catch_up(&project).into_iter().map(|it| (it.path, it.text)).collect();
        assert_eq!(updates, [("b".into(), None), ("a".into(), Some("old".into()))]);
    }

    #[test]
    fn a_splice_is_short_and_gives_the_new_text() {
        let old = "é語".repeat(400);
        for at in (0..=old.len()).filter(|at| old.is_char_boundary(*at)) {
            for (removed, added) in [(0, "é語"), (0, "x"), (5, ""), (5, "è誠"), (0, "")] {
                let new = [&old[..at], added, &old[old.len().min(at + removed)..]].concat();
                let update = Update {
                    path: "a".into(),
                    text: Some(new.as_str().into()),
                    sent: Some(old.as_str().into()),
                };
                let SpliceText { start, end, text, .. } = update.splice().unwrap();
                assert_eq!([&old[..start], &text, &old[end..]].concat(), new);
                assert!(text.len() < 3 * STEP);
            }
        }
    }
}
