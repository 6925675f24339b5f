//! Applies removals in memory, and keeps those after which every op is what it was.

use std::collections::{BTreeMap, BTreeSet};

use opdoc_source::{Content, Diagnostic, Edit, FileId, Files, Language, Span, apply_edits};

use super::{Move, Plan};
use crate::builder::is_name_part;
use crate::registrations::Registrations;
use crate::{Library, Op, OpDef};

pub fn apply(
    files: &Files,
    library: &Library,
    defines: &[String],
    mut moves: Vec<Move<'_>>,
    plan: &mut Plan,
) {
    let before = &library.registrations;
    let moving: BTreeSet<*const Op> = moves.iter().map(|it| std::ptr::from_ref(it.op)).collect();
    let staying = before.ops().filter(|op| !moving.contains(&std::sync::Arc::as_ptr(op)));
    let needed: BTreeSet<Span> = staying.filter_map(|op| Some(op.doc.as_ref()?.1)).collect();
    for shared in moves.extract_if(.., |it| needed.contains(&it.call)) {
        plan.refuse(shared.op, "another op, whose doc stays, makes the same call");
    }

    while !moves.is_empty() {
        let (edited, after) = edited(files, &moves);
        let mut spoilt = changed_files(before, &Registrations::read(&after, defines, Some(before)), &moves);
        if spoilt.is_empty() {
            plan.edited = edited;
            plan.moved = moves.iter().map(|it| it.op.def.name.to_string()).collect();
            plan.problems.extend(moves.iter().filter_map(|it| orphaned_constant(files, &after, it)));
            return;
        }
        // A change in a file that was not edited could come from any that was.
        if !spoilt.iter().all(|file| edited.contains_key(file)) {
            spoilt.extend(edited.keys());
        }
        for failed in moves.extract_if(.., |it| spoilt.contains(&it.call.file)) {
            plan.refuse(failed.op, "without this file's docs, its ops would not read back the same");
        }
    }
}

/// The bytes of each edited file, and the files with those in place.
fn edited(files: &Files, moves: &[Move<'_>]) -> (BTreeMap<FileId, Vec<u8>>, Files) {
    let mut edits: BTreeMap<FileId, Vec<Edit>> = BTreeMap::new();
    for it in moves {
        edits.entry(it.call.file).or_default().extend(it.edits.iter().cloned());
    }
    let mut after = files.clone();
    let edited = edits.into_iter().map(|(id, edits)| {
        // A file that cannot be edited keeps its docs, which reading it back reveals.
        let bytes = apply_edits(&files[id], &edits).unwrap_or_else(|_| files[id].bytes().to_vec());
        after.set_as(files[id].path(), Language::Cpp, Content::Bytes(bytes.clone()));
        (id, bytes)
    });
    (edited.collect(), after)
}

/// The files whose ops differ in more than the docs that moved, or which are harder to read than before.
fn changed_files(before: &Registrations, after: &Registrations, moves: &[Move<'_>]) -> BTreeSet<FileId> {
    type Readings = BTreeMap<FileId, (usize, Vec<(OpDef, usize)>)>;
    let readings = |registrations: &Registrations, moved: &BTreeSet<Span>| -> Readings {
        let outcome = |op: &Op| {
            let is_moved = op.doc.as_ref().is_some_and(|(_, call)| moved.contains(call));
            (
                if is_moved { op.def.without_docs() } else { op.def.clone() },
                op.diagnostics.len() + op.gaps.len(),
            )
        };
        let files = registrations.files().iter().map(|it| {
            (
                it.file,
                (
                    it.diagnostics.len() + it.value.lost.len(),
                    it.value.ops.iter().map(|op| outcome(op)).collect(),
                ),
            )
        });
        files.collect()
    };
    let expected = readings(before, &moves.iter().map(|it| it.call).collect());
    let found = readings(after, &BTreeSet::new());
    expected
        .keys()
        .chain(found.keys())
        .filter(|file| expected.get(file) != found.get(file))
        .copied()
        .collect()
}

/// A constant is left in place, since a file that was not supplied may use it. Its author should know.
fn orphaned_constant(files: &Files, after: &Files, moved: &Move<'_>) -> Option<(Option<String>, Diagnostic)> {
    struct WordCounts(BTreeMap<String, usize>);
    let name = files.slice(moved.call).split_once('(')?.1.strip_suffix(')')?.trim();
    if name.is_empty() || !name.chars().all(is_name_part) {
        return None;
    }
    let counts = after[moved.call.file].derived(|file| {
        let mut counts = BTreeMap::new();
        file.text()
            .split(|it| !is_name_part(it))
            .for_each(|word| *counts.entry(word.into()).or_default() += 1);
        WordCounts(counts)
    });
    let message = format!("its doc has moved, and this file no longer uses `{name}`, which can be deleted");
    let note = Diagnostic::note("unused-constant", message, moved.call);
    (counts.0.get(name) == Some(&1)).then(|| (Some(moved.op.def.name.to_string()), note))
}
