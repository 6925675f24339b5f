//! What a workspace in the worker has been told, and so what it has yet to hear.

use std::collections::BTreeMap;

use crate::shared::Shared;
use crate::snapshot::Project;

/// A file's new text, or `None` to remove it.
pub type Update = (String, Option<Shared<str>>);

/// The edits that have been sent since the originals were.
#[derive(Default)]
pub struct Mirror(BTreeMap<String, Option<Shared<str>>>);

impl Mirror {
    /// The updates that bring the workspace level with `project`, which are then taken as sent.
    pub fn catch_up(&mut self, project: &Project) -> Vec<Update> {
        let undone = self.0.keys().filter(|path| !project.edits.contains_key(*path));
        let undone = undone.map(|path| (path.clone(), project.originals.get(path).cloned()));
        let changed = project.edits.iter().filter(|(path, text)| self.0.get(*path) != Some(text));
        let mut updates: Vec<_> =
            undone.chain(changed.map(|(path, text)| (path.clone(), text.clone()))).collect();
        // Removals go first, so that a renamed file never exists twice.
        updates.sort_by_key(|(_, text)| text.is_some());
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
        assert_eq!(mirror.catch_up(&project), [("b".into(), None), ("a".into(), Some("old".into()))]);
    }
}
