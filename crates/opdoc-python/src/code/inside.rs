//! Edits that stay inside one docstring or one function's body, which is where most typing goes.

use std::sync::Arc;

use opdoc_source::{SourceFile, Span, Text, paths};

use super::{FunctionCode, ModuleCode, Stmt, StmtKind, each_statement};

/// An edit that leaves every name bound as it was, unless code has read the docstring.
pub struct InnerEdit {
    /// The docstring or the body, in the earlier text.
    pub part: Span,
    /// By how many bytes it has grown, wrapping.
    growth: u32,
    /// The docstring before and after, if that is what was edited.
    pub docs: [Option<Arc<Text>>; 2],
}

impl InnerEdit {
    pub fn between(old: &SourceFile, new: &SourceFile) -> Option<Self> {
        // What a package offers depends on the words in its source.
        (paths::stem(old.path()) != "__init__").then_some(())?;
        let (before, after) = (old.text(), new.text());
        if before == after && old.fault() == new.fault() {
            return Some(Self { part: Span::default(), growth: 0, docs: [None, None] });
        }
        let at = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count() as u32;
        let [(was, old_doc), (is, new_doc)] = [part_at(old, at)?, part_at(new, at)?];
        let is_all = was.start == is.start && before.get(was.end as usize..) == after.get(is.end as usize..);
        is_all.then(|| Self { part: was, growth: is.end.wrapping_sub(was.end), docs: [old_doc, new_doc] })
    }

    /// Where a span of the earlier text is now.
    pub fn moved(&self, span: Span) -> Span {
        let moved = |offset: u32| match span.file == self.part.file && offset >= self.part.end {
            true => offset.wrapping_add(self.growth),
            false => offset,
        };
        Span { start: moved(span.start), end: moved(span.end), ..span }
    }
}

type Part = (Span, Option<Arc<Text>>);

fn part_at(file: &SourceFile, at: u32) -> Option<Part> {
    let code = ModuleCode::of(file);
    code.diagnostics.is_empty().then(|| docstring_at(&code.doc, at).or_else(|| part_in(&code.body, at)))?
}

fn part_in(block: &[Stmt], at: u32) -> Option<Part> {
    let mut found = None;
    each_statement(block, &mut |statement| match &statement.kind {
        _ if !touches(statement.span, at) => {}
        StmtKind::Class(class) => found = docstring_at(&class.doc, at).or_else(|| part_in(&class.body, at)),
        // The source of these two is searched for words.
        StmtKind::Function(function) if !matches!(function.name.as_str(), "__get__" | "__getattr__") => {
            found = docstring_at(&function.doc, at).or_else(|| idle_body_at(function, at));
        }
        _ => {}
    });
    found
}

fn docstring_at(doc: &Option<Arc<Text>>, at: u32) -> Option<Part> {
    let pieces = doc.as_ref()?.pieces();
    let span = pieces.first()?.span.to(pieces.last()?.span);
    touches(span, at).then(|| (span, doc.clone()))
}

/// A body that has never been followed. That of `__init__` declares attributes even so.
fn idle_body_at(function: &FunctionCode, at: u32) -> Option<Part> {
    let span = Span { start: function.body_start, ..function.whole };
    let is_idle = function.body.get().is_none() && function.name != "__init__";
    (is_idle && touches(span, at)).then_some((span, None))
}

fn touches(span: Span, at: u32) -> bool {
    (span.start..=span.end).contains(&at)
}
