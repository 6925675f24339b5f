//! Edits on their way out: as files, a patch or a zip.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use opdoc_protocol::workspace::{Edits, ExportAll, ExportEdits, FixedFiles, Zip};
use opdoc_protocol::{Failure, SavedFile};
use opdoc_source::{Edit, FileId, SourceFile, apply_edits, archive, paths};
use similar::TextDiff;

use crate::{Ask, Workspace, locate};

/// One file's part of a patch that `git apply` takes. `None` is a file that does not exist.
pub fn patch(path: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> String {
    let path = path.trim_start_matches('/');
    let name = |side, bytes: Option<_>| bytes.map_or("/dev/null".into(), |_| format!("{side}/{path}"));
    let (old_text, new_text) =
        (String::from_utf8_lossy(old.unwrap_or_default()), String::from_utf8_lossy(new.unwrap_or_default()));
    TextDiff::from_lines(&*old_text, &*new_text)
        .unified_diff()
        .header(&name("a", old), &name("b", new))
        .to_string()
}

impl Ask for FixedFiles {
    fn answer(self, workspace: &mut Workspace) -> Result<Vec<SavedFile>, Failure> {
        let files = workspace.files();
        let mut by_file: BTreeMap<FileId, Vec<Edit>> = BTreeMap::new();
        for edit in self.fixes.into_iter().flat_map(|fix| fix.edits) {
            let missing = || Failure::new(format!("there is no file `{}`", edit.place.file));
            let span = locate::span(files, &edit.place).ok_or_else(missing)?;
            by_file.entry(span.file).or_default().push(Edit { span, text: edit.text });
        }
        let fixed = by_file.into_iter().map(|(id, edits)| {
            let path = files[id].path();
            let bytes = apply_edits(&files[id], &edits)
                .map_err(|why| Failure::new(format!("cannot fix {path}: {why}")))?;
            Ok(SavedFile { path: path.into(), bytes })
        });
        fixed.collect()
    }
}

impl Ask for ExportEdits {
    fn answer(self, workspace: &mut Workspace) -> Result<Edits, Failure> {
        let before = workspace.original().map(|original| original.files().clone()).unwrap_or_default();
        let after = workspace.files();
        let mut edits = Edits::default();
        for path in before.iter().chain(after.iter()).map(|file| file.path()).collect::<BTreeSet<_>>() {
            let (old, new) = (before.find(path), after.find(path));
            let bytes = match (old, new) {
                (Some(old), Some(new)) if Arc::ptr_eq(old, new) || old.text() == new.text() => continue,
                (Some(old), Some(new)) => Some(saved_like(old, new)),
                _ => new.map(|new| new.bytes().to_vec()),
            };
            edits.patch += &patch(path, old.map(|old| old.bytes()), bytes.as_deref());
            edits.files.extend(bytes.map(|bytes| SavedFile { path: path.into(), bytes }));
        }
        Ok(edits)
    }
}

impl Ask for ExportAll {
    fn answer(self, workspace: &mut Workspace) -> Result<SavedFile, Failure> {
        let before = workspace.original().map(|original| original.files().clone()).unwrap_or_default();
        let saved = |file: &Arc<SourceFile>| {
            let bytes = match before.find(file.path()) {
                Some(old) if !Arc::ptr_eq(old, file) => saved_like(old, file),
                _ => file.bytes().to_vec(),
            };
            SavedFile { path: file.path().into(), bytes }
        };
        let files =
            workspace.files().iter().filter(|file| !paths::is_binary(file.path())).map(saved).collect();
        workspace.ask(Zip { name: "workspace.zip".into(), files })
    }
}

/// An editor hands back plain text: this gives it the encoding and line ends of the original.
fn saved_like(old: &SourceFile, new: &SourceFile) -> Vec<u8> {
    let diff = TextDiff::from_lines(old.text(), new.text());
    let starts = |text: &str| -> Vec<usize> {
        std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).chain([text.len()]).collect()
    };
    let (old_starts, new_starts) = (starts(old.text()), starts(new.text()));
    let changed = diff.ops().iter().filter(|change| change.tag() != similar::DiffTag::Equal);
    let edits = changed.map(|change| {
        let (from, to) = (change.old_range(), change.new_range());
        let text = new.text()[new_starts[to.start]..new_starts[to.end]].into();
        Edit { span: old.span(old_starts[from.start]..old_starts[from.end]), text }
    });
    apply_edits(old, &edits.collect::<Vec<_>>()).unwrap_or_else(|_| new.bytes().to_vec())
}

impl Ask for Zip {
    fn answer(self, _: &mut Workspace) -> Result<SavedFile, Failure> {
        if self.files.len() <= 1 {
            return self.files.into_iter().next().ok_or_else(|| Failure::new("there is nothing to download"));
        }
        let entries = self.files.iter().map(|file| (file.path.as_str(), file.bytes.as_slice()));
        Ok(SavedFile { path: self.name, bytes: archive::pack(entries).map_err(Failure::new)? })
    }
}
