use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use crate::{Content, FileId, Language, SourceFile, Span, paths};

/// A set of files. A clone is a snapshot that shares their texts and parses.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// Removed paths stay, so that a path keeps its id.
    ids: Arc<BTreeMap<Arc<str>, FileId>>,
    slots: Vec<Option<Arc<SourceFile>>>,
}

impl Files {
    /// Adds or replaces a file, whose language follows from its name.
    pub fn set(&mut self, path: &str, content: impl Into<Content>) -> FileId {
        self.set_as(path, Language::of_path(path), content.into())
    }

    /// Adds or replaces a file that was pasted or named directly: its text outweighs its name.
    pub fn set_detected(&mut self, path: &str, bytes: Vec<u8>) -> FileId {
        let id = self.set(path, Content::Bytes(bytes));
        let file = &self[id];
        match Language::detect(file.text(), file.language()) {
            same if same == file.language() => id,
            other => self.set_as(path, other, Content::Bytes(file.bytes().to_vec())),
        }
    }

    /// Adds or replaces a file of the tree that is mounted at `folder`.
    pub fn set_in_tree(&mut self, folder: &str, within: &str, content: Content) -> FileId {
        self.insert(&paths::join(folder, within), Language::of_path(within), paths::is_test(within), content)
    }

    pub fn set_as(&mut self, path: &str, language: Language, content: Content) -> FileId {
        self.insert(path, language, false, content)
    }

    fn insert(&mut self, path: &str, language: Language, is_test: bool, content: Content) -> FileId {
        let path: Arc<str> = path.into();
        let id = self.ids.get(&path).copied().unwrap_or_else(|| {
            let id = FileId(self.slots.len() as u32);
            self.slots.push(None);
            Arc::make_mut(&mut self.ids).insert(path.clone(), id);
            id
        });
        self.slots[id.0 as usize] = Some(Arc::new(SourceFile::new(id, path, language, is_test, content)));
        id
    }

    pub fn remove(&mut self, path: &str) -> Option<Arc<SourceFile>> {
        self.slots[self.ids.get(path)?.0 as usize].take()
    }

    pub fn get(&self, id: FileId) -> Option<&Arc<SourceFile>> {
        self.slots.get(id.0 as usize)?.as_ref()
    }

    pub fn find(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.get(*self.ids.get(path)?)
    }

    /// Every file, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.ids.values().filter_map(|id| self.get(*id))
    }

    /// The files at any depth below a folder, in order of path. The empty folder holds them all.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &Arc<SourceFile>> + use<'_> {
        let prefix =
            if folder.is_empty() { String::new() } else { format!("{}/", folder.trim_end_matches('/')) };
        self.ids
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded))
            .take_while(move |(path, _)| path.starts_with(&prefix))
            .filter_map(|(_, id)| self.get(*id))
    }

    /// The files that were edited since a snapshot, old and new. `None` if any was added, removed or changed its kind.
    pub fn edited_since<'a>(&'a self, earlier: &'a Self) -> Option<Vec<[&'a Arc<SourceFile>; 2]>> {
        let mut edited = Vec::new();
        for pair in earlier.slots.iter().zip(&self.slots) {
            match pair {
                (None, None) => {}
                (Some(old), Some(new)) if Arc::ptr_eq(old, new) => {}
                (Some(old), Some(new))
                    if (old.language(), old.is_test()) == (new.language(), new.is_test()) =>
                {
                    edited.push([old, new])
                }
                _ => return None,
            }
        }
        Arc::ptr_eq(&self.ids, &earlier.ids).then_some(edited)
    }

    /// How many paths have been added, removed ones included.
    pub fn path_count(&self) -> usize {
        self.slots.len()
    }

    /// The text that a span covers.
    pub fn slice(&self, span: Span) -> &str {
        self.get(span.file).and_then(|file| file.text().get(span.range())).unwrap_or_default()
    }
}

impl std::ops::Index<FileId> for Files {
    type Output = Arc<SourceFile>;

    fn index(&self, id: FileId) -> &Self::Output {
        self.get(id).expect("a span outlived its file")
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Files {
    fn from_iter<T: IntoIterator<Item = (&'a str, &'a str)>>(entries: T) -> Self {
        let mut files = Self::default();
        for (path, text) in entries {
            files.set(path, text);
        }
        files
    }
}
