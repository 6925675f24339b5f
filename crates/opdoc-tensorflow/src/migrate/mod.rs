//! Moves `.Doc` text into ApiDef files.

mod excluded;
mod parts;
mod removal;
mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use opdoc_schema::Part;
use opdoc_source::{Diagnostic, Edit, FileId, Files, Language, Order, Severity, SourceFile, Span, paths};

use crate::{ApiDef, Layer, Library, Op, OpDef, TextFile};

/// The longest op name whose file any file system takes.
const NAME_BYTES: usize = 240;

pub struct Options<'a> {
    /// The folder of ApiDef files.
    pub folder: &'a str,
    pub exclude: &'a [String],
    /// The macros that the library was read with.
    pub defines: &'a [String],
}

/// What a migration changes. It has been checked by reading the changed files back.
#[derive(Debug, Default)]
pub struct Plan {
    /// The text of each new file, by its path.
    pub created: BTreeMap<String, String>,
    /// The bytes of each changed source.
    pub edited: BTreeMap<FileId, Vec<u8>>,
    /// The ops whose `.Doc` goes.
    pub moved: Vec<String>,
    /// An error is a doc that stays, or may. Each comes with the op that it concerns.
    pub problems: Vec<(Option<String>, Diagnostic)>,
}

/// A `.Doc` that can go.
struct Move<'a> {
    op: &'a Op,
    call: Span,
    edits: Vec<Edit>,
}

pub fn plan(files: &Files, library: &Library, options: &Options<'_>) -> Plan {
    let mut plan = Plan::default();
    for file in library.registrations.files() {
        let errors = file.diagnostics.iter().filter(|it| it.severity == Severity::Error).cloned();
        let lost = file.value.lost.iter().map(|it| Diagnostic::error("unresolved", &it.reason, it.span));
        plan.problems.extend(errors.chain(lost).map(|problem| (None, problem)));
        plan.problems.extend(inactive_doc(&files[file.file], &file.value.ops).map(|note| (None, note)));
    }
    let mut excluded: BTreeSet<&str> = excluded::excluded(options.defines).collect();
    excluded.extend(options.exclude.iter().map(String::as_str));
    let listed = library.ops().filter(|op| files[op.extent.file].language() == Language::Pbtxt);
    let mut ops: Vec<&Arc<Op>> = library.registrations.ops().chain(listed).collect();
    ops.retain(|op| !excluded.contains(op.def.name.as_str()));
    // Of two registrations with one name, the one with docs makes the file.
    ops.order_by_key(|op| (op.def.name.as_str(), op.doc.is_none()));

    let mut folder = Folder::read(files, options.folder);
    let mut moves = Vec::new();
    for op in ops {
        match plan.add(files, op, &mut folder) {
            Ok(found) => moves.extend(found),
            Err(why) => plan.refuse(op, &why),
        }
    }
    verify::apply(files, library, options.defines, moves, &mut plan);
    plan.problems.order_by_key(|(_, problem)| problem.span);
    plan
}

impl Plan {
    fn add<'a>(
        &mut self,
        files: &Files,
        op: &'a Op,
        folder: &mut Folder<'_>,
    ) -> Result<Option<Move<'a>>, String> {
        let name = op.def.name.as_str();
        let file_name = ApiDef::file_name(name);
        if name.len() > NAME_BYTES {
            return Err(format!("its name is past the limit of {NAME_BYTES} bytes for a file's name"));
        }
        if file_name.contains('%') {
            return Err("its name cannot be part of a file's name".into());
        }
        let path = paths::join(folder.path, &file_name);
        let is_missing = files.find(&path).is_none() && !folder.entries.contains_key(name);
        if !is_missing && op.doc.is_none() && op.knows_all(Part::Anything) {
            return Ok(None);
        }
        check_readable(files, op)?;
        if is_missing {
            let text = ApiDef::docs_of(&op.def).text().into_string();
            folder.add(&path, &TextFile::of(&SourceFile::alone(&path, &*text)));
            if !folder.holds_docs_of(&op.def) {
                return Err("its docs would not read back the same from an ApiDef file".into());
            }
            self.created.insert(path.clone(), text);
        }
        let Some((_, call)) = op.doc else { return Ok(None) };
        if op.def != op.def.without_docs() && !folder.holds_docs_of(&op.def) {
            let path = folder.entries.get(name).map_or(&path, |entries| &entries[0].0);
            return Err(format!("{path} exists and does not hold the same docs"));
        }
        Ok(Some(Move { op, call, edits: removal::removal(&files[op.extent.file], op.extent, call)? }))
    }

    fn refuse(&mut self, op: &Op, why: &str) {
        let (message, span) = match op.doc {
            Some((_, call)) => (format!("this doc stays: {why}"), call),
            None => (format!("this op was left alone: {why}"), op.span),
        };
        self.problems.push((Some(op.def.name.to_string()), Diagnostic::error("not-migrated", message, span)));
    }
}

/// The first `.Doc` call that belongs to none of a file's ops, as those in an `#ifdef` that is off do not.
fn inactive_doc(file: &SourceFile, ops: &[Arc<Op>]) -> Option<Diagnostic> {
    let text = file.text();
    let parts = if text.contains("#if") { parts::parts(text, 0..text.len()) } else { Vec::new() };
    let is_doc = |window: &&[(_, Range<usize>)]| {
        window.iter().map(|(_, part)| &text[part.clone()]).eq([".", "Doc", "("])
    };
    let calls = parts.windows(3).filter(is_doc).map(|window| file.span(window[1].1.clone()));
    let read: BTreeSet<Span> = ops.iter().filter_map(|op| Some(op.doc.as_ref()?.1)).collect();
    let mut unread =
        calls.filter(|call| !read.range(..*call).next_back().is_some_and(|it| it.contains(*call)));
    let first = unread.next()?;
    let others = match unread.count() {
        0 => String::new(),
        count => format!(", like {count} more in this file"),
    };
    let message =
        format!("this doc is not part of the build, so it stays{others}; use --define to turn an #if on");
    Some(Diagnostic::note("not-migrated", message, first))
}

/// Docs that were not read in full must not be written: the file would pass for their copy.
fn check_readable(files: &Files, op: &Op) -> Result<(), String> {
    let pieces = op.doc.iter().filter_map(|(text, _)| text.as_ref().ok()).flat_map(|text| text.pieces());
    let sources: BTreeSet<FileId> = pieces.map(|piece| piece.span.file).chain([op.extent.file]).collect();
    if let Some(fault) = sources.into_iter().find_map(|file| files.get(file)?.fault()) {
        return Err(fault.message);
    }
    if let Some(dropped) = op.oddities.iter().find(|it| it.kind == opdoc_schema::OddityKind::DroppedDuplicate)
    {
        return Err(format!("it describes `{}` twice, and the first text would be lost", dropped.subject));
    }
    let gap = op.gaps.iter().find(|gap| gap.part == Part::Anything || op.doc.is_some());
    match (
        op.unknown_doc().or(gap.map(|gap| &gap.unknown)),
        op.diagnostics.iter().find(|it| it.severity == Severity::Error),
    ) {
        (Some(unknown), _) => Err(unknown.reason.clone()),
        (None, Some(error)) => Err(format!("TensorFlow would refuse the op: {}", error.message)),
        (None, None) => Ok(()),
    }
}

/// An ApiDef's file, and the ApiDef unless that file has errors.
type Saved = (String, Option<Arc<Layer>>);

/// The ApiDefs in the target folder, new ones included.
struct Folder<'a> {
    path: &'a str,
    /// By op.
    entries: BTreeMap<String, Vec<Saved>>,
}

impl<'a> Folder<'a> {
    fn read(files: &Files, path: &'a str) -> Self {
        let mut folder = Self { path, entries: BTreeMap::new() };
        for file in files.under(path).filter(|file| paths::parent(file.path()) == path) {
            folder.add(file.path(), &TextFile::of(file));
        }
        folder
    }

    fn add(&mut self, path: &str, text: &TextFile) {
        let is_sound = text.diagnostics.iter().all(|it| it.severity != Severity::Error);
        for layer in &text.layers {
            let entry = (path.to_owned(), is_sound.then(|| layer.clone()));
            self.entries.entry(layer.def.op.to_string()).or_default().push(entry);
        }
    }

    /// Whether merging the folder over the op, less its docs, gives exactly those docs back.
    fn holds_docs_of(&self, op: &OpDef) -> bool {
        let mut merged = ApiDef::initial(&op.without_docs());
        let mut entries = self.entries.get(op.name.as_str()).into_iter().flatten();
        entries.all(|(_, layer)| {
            layer.as_ref().is_some_and(|layer| merged.merge(&layer.def, layer.span).is_empty())
        }) && merged.docs() == ApiDef::docs_of(op)
    }
}
