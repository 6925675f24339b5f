//! What only the source says about names: doc comments, annotations and order.

use std::sync::Arc;

use opdoc_source::{Span, Text};
use ruff_python_ast::{self as ast, Stmt};

use super::Lowering;
use crate::NameMap;

/// The names that a module or class assigns or defines, those set on `self` in `__init__` included.
pub type Notes = NameMap<Note>;

#[derive(Default)]
pub struct Note {
    /// Where it is last defined, which is its place in source order.
    pub span: Span,
    /// A `#:` comment above or beside it, or a string after it.
    pub comment: Option<Arc<Text>>,
    pub annotation: Option<Span>,
    pub value: Option<Span>,
}

pub fn collect(lowering: &Lowering, body: &[Stmt]) -> Notes {
    let mut collector = Collector { lowering, notes: Notes::default(), receiver: None };
    collector.block(body);
    collector.notes
}

struct Collector<'a> {
    lowering: &'a Lowering<'a>,
    notes: Notes,
    /// The name of `self`, within `__init__`.
    receiver: Option<&'a str>,
}

impl<'a> Collector<'a> {
    fn block(&mut self, body: &'a [Stmt]) {
        for (index, statement) in body.iter().enumerate() {
            let next = body.get(index + 1..).unwrap_or_default();
            match statement {
                Stmt::Assign(it) => self.assignment(statement, &it.targets, None, Some(&it.value), next),
                Stmt::AnnAssign(it) => {
                    let target = std::slice::from_ref(&*it.target);
                    self.assignment(statement, target, Some(&it.annotation), it.value.as_deref(), next);
                }
                Stmt::FunctionDef(it) if self.receiver.is_none() => {
                    self.define(&it.name);
                    if it.name.id == "__init__" {
                        self.receiver = it.parameters.iter().next().map(|first| first.name().as_str());
                        if self.receiver.is_some() {
                            self.block(&it.body);
                        }
                        self.receiver = None;
                    }
                }
                Stmt::ClassDef(it) if self.receiver.is_none() => self.define(&it.name),
                Stmt::ImportFrom(it) if self.receiver.is_none() => {
                    it.names.iter().for_each(|name| self.define(name.asname.as_ref().unwrap_or(&name.name)));
                }
                Stmt::If(it) => {
                    self.block(&it.body);
                    it.elif_else_clauses.iter().for_each(|clause| self.block(&clause.body));
                }
                Stmt::Try(it) => [&it.body, &it.orelse].into_iter().for_each(|body| self.block(body)),
                Stmt::With(it) => self.block(&it.body),
                Stmt::For(it) => self.block(&it.body),
                Stmt::While(it) => self.block(&it.body),
                _ => {}
            }
        }
    }

    fn define(&mut self, name: &ast::Identifier) {
        self.notes.or_default(&name.id).span = self.lowering.span(name);
    }

    fn assignment(
        &mut self,
        statement: &Stmt,
        targets: &[ast::Expr],
        annotation: Option<&ast::Expr>,
        value: Option<&ast::Expr>,
        next: &[Stmt],
    ) {
        let lowering = self.lowering;
        let string = lowering.docstring(next);
        let comment = doc_comment(lowering, lowering.span(statement)).map(Arc::new);
        for (index, whole) in targets.iter().enumerate() {
            let parts = whole.as_tuple_expr().map_or(std::slice::from_ref(whole), |tuple| &tuple.elts);
            for target in parts {
                let name = match (target, self.receiver) {
                    (ast::Expr::Name(name), None) => &name.id,
                    (ast::Expr::Attribute(it), Some(receiver))
                        if it.value.as_name_expr().is_some_and(|name| name.id == receiver) =>
                    {
                        &it.attr.id
                    }
                    _ => continue,
                };
                let note = self.notes.or_default(name);
                note.span = lowering.span(target);
                if let Some(text) = string.as_ref().filter(|_| index == 0).or(comment.as_ref()) {
                    note.comment = Some(text.clone());
                }
                note.annotation = annotation.map(|it| lowering.span(it)).or(note.annotation);
                if self.receiver.is_none() && parts.len() == 1 {
                    note.value = value.map(|it| lowering.span(it));
                }
            }
        }
    }
}

/// The `#:` comment beside a statement, or else the run of them above it.
fn doc_comment(lowering: &Lowering, statement: Span) -> Option<Text> {
    let source = lowering.file.text();
    let words = |line: &str| {
        let words = line.trim_start_matches([' ', '\t']).strip_prefix("#:")?;
        let words = words.strip_prefix(' ').unwrap_or(words);
        let start = words.as_ptr() as usize - source.as_ptr() as usize;
        Some(start..start + words.len())
    };
    let beside = source.get(statement.end as usize..)?.trim_start_matches([' ', '\t']);
    let mut lines = Vec::new();
    if beside.starts_with("#:") {
        lines.extend(beside.lines().next().and_then(words));
    } else {
        let above =
            source.get(..statement.start as usize)?.trim_end_matches([' ', '\t']).strip_suffix('\n')?;
        lines.extend(above.rsplit('\n').map_while(words));
    }
    let mut text = Text::default();
    for range in lines.iter().rev() {
        text.push_written(&source[range.clone()], lowering.file.span(range.clone()));
        text.push_str("\n");
    }
    (!lines.is_empty()).then_some(text)
}
