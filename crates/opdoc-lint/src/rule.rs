//! What a rule is, and what it sees.

use std::ops::Range;

use opdoc_schema::{Dialect, Oddity, OddityKind, Operator, Registry};
use opdoc_source::{Edit, Files, Fix, Language, Span, Text};

use crate::field::Field;
use crate::literals::literals;

pub struct Rule {
    pub name: &'static str,
    /// One sentence of Markdown.
    pub summary: &'static str,
    /// Why it matters, where it applies and what its fix does, in Markdown.
    pub explanation: &'static str,
    pub is_default: bool,
    pub example: Example,
    pub(crate) check: Check,
}

/// One file with the defect and without it.
pub struct Example {
    pub path: &'static str,
    pub bad: &'static str,
    /// What the fix makes of `bad`, if the rule has one.
    pub good: &'static str,
    /// Other files that both need, by path.
    pub beside: &'static [(&'static str, &'static str)],
}

impl Example {
    pub(crate) const fn cpp(bad: &'static str, good: &'static str) -> Self {
        Self { path: "defs.cc", bad, good, beside: &[] }
    }
}

pub enum Check {
    /// Looks at one operator alone, so that its result can be kept until that operator changes.
    Operator(fn(&Subject, &mut Vec<Defect>)),
    /// Looks at the operators that are linted and at the files around them. Each defect names its operator.
    Tree(fn(&Tree, &mut Vec<(String, Defect)>)),
}

pub struct Subject<'a> {
    pub operator: &'a Operator,
    /// Its texts that readers see and that are known.
    pub fields: &'a [Field<'a>],
    pub files: &'a Files,
    /// That of the tree's own ONNX generator, if it has one.
    pub generator: Option<Dialect>,
}

pub struct Tree<'a> {
    pub registry: &'a Registry,
    pub linted: &'a [&'a Operator],
    pub files: &'a Files,
}

#[derive(Clone, Debug)]
pub struct Defect {
    pub span: Span,
    pub message: String,
    pub fix: Option<Fix>,
}

impl Defect {
    pub fn new(span: Span, message: String) -> Self {
        Self { span, message, fix: None }
    }

    /// Offers `edits`, if there are any and they all lie within the defect's span.
    pub fn with_fix(self, title: &str, edits: Option<Vec<Edit>>) -> Self {
        let edits = edits.filter(|edits| edits.iter().all(|edit| self.span.contains(edit.span)));
        Self { fix: edits.map(|edits| Fix { title: title.into(), edits }), ..self }
    }
}

impl Subject<'_> {
    pub fn oddities(&self, kind: OddityKind) -> impl Iterator<Item = &Oddity> {
        self.operator.oddities.iter().filter(move |oddity| oddity.kind == kind)
    }

    /// Where a part of a text is spelled byte for byte, and not by an escape or by a macro's `#`.
    pub fn spelling(&self, text: &Text, range: Range<usize>) -> Option<Span> {
        let span =
            text.exact_span_of(range.clone()).filter(|span| self.files.slice(*span) == &text[range])?;
        let file = self.files.get(span.file)?;
        (file.language() != Language::Cpp || file.derived(literals).0.contains(span.start as usize))
            .then_some(span)
    }

    /// Replaces a part of a text. What a rule puts in must need no escape in any kind of literal.
    pub fn edit(&self, text: &Text, range: Range<usize>, with: impl Into<String>) -> Option<Edit> {
        Some(Edit { span: self.spelling(text, range)?, text: with.into() })
    }
}
