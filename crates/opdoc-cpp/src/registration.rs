//! What evaluation yields.

use std::sync::Arc;

use opdoc_source::{Diagnostic, Span, Text, Unknown};

/// The registrations of one file.
#[derive(Debug, Default)]
pub struct Evaluation {
    pub registrations: Vec<Registration>,
    /// Registrations that may happen but could not be followed.
    pub lost: Vec<Unknown>,
}

impl Evaluation {
    /// A syntax error in what a registration read, such as a dropped quote, may have swallowed any call after it.
    pub(crate) fn doubt_broken(&mut self, diagnostics: &[Diagnostic]) {
        for Registration { steps, extent, sources, .. } in &mut self.registrations {
            let is_read = |span| sources.iter().chain([&*extent]).any(|read| read.contains(span));
            let fault = diagnostics.iter().find(|it| it.code == "syntax" && is_read(it.span));
            steps.extend(fault.map(|it| Step::Gap(Unknown::new(&it.message, it.span))));
        }
    }
}

/// One use of a registration macro, and what was then done to its builder.
#[derive(Clone, Debug)]
pub struct Registration {
    /// The macro and its leading arguments, less the builder.
    pub marker: Call,
    pub steps: Vec<Step>,
    /// The statement as written: where a macro wraps the registration, that macro's use.
    pub extent: Span,
    /// The constants and functions that evaluating it read.
    pub sources: Vec<Span>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Call(Call),
    /// Code that could not be followed had the builder, and may have done anything with it.
    Gap(Unknown),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: &'static str,
    pub arguments: Vec<Argument>,
    /// From the `.` to the `)`.
    pub span: Span,
    /// Every token of the call is written there, none by a macro, so that `span` can be edited.
    pub is_literal: bool,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub value: Result<Constant, Unknown>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A `const char*`.
    CString(Arc<Text>),
    String(Arc<Text>),
    List(Vec<Constant>),
    Null,
    /// A function, an object, or an argument that was not evaluated.
    Other,
}

impl Constant {
    pub fn as_text(&self) -> Option<&Text> {
        match self {
            Self::CString(text) | Self::String(text) => Some(text),
            _ => None,
        }
    }
}

impl Argument {
    /// The value as `read` takes it, or else an unknown that says what was `expected`.
    pub fn read<T>(&self, expected: &str, read: impl FnOnce(&Constant) -> Option<T>) -> Result<T, Unknown> {
        let value = self.value.as_ref().map_err(Clone::clone)?;
        read(value).ok_or_else(|| Unknown::new(format!("expected {expected} here"), self.span))
    }
}

impl Call {
    pub fn argument(&self, index: usize) -> Result<&Argument, Unknown> {
        let missing = || Unknown::new(format!("`{}` lacks its argument {}", self.name, index + 1), self.span);
        self.arguments.get(index).ok_or_else(missing)
    }

    pub fn takes_at_most(&self, count: usize) -> Result<(), Unknown> {
        let Some(extra) = self.arguments.get(count) else { return Ok(()) };
        Err(Unknown::new(format!("`{}` takes no argument {}", self.name, count + 1), extra.span))
    }

    pub fn text(&self, index: usize) -> Result<Text, Unknown> {
        self.argument(index)?.read("a string", |value| value.as_text().cloned())
    }

    pub fn int(&self, index: usize) -> Result<i64, Unknown> {
        self.argument(index)?.read("an integer", |value| match value {
            Constant::Int(int) => Some(*int),
            Constant::Bool(flag) => Some(i64::from(*flag)),
            _ => None,
        })
    }

    /// An integer argument that has a default.
    pub fn int_or(&self, index: usize, default: i64) -> Result<i64, Unknown> {
        if index < self.arguments.len() { self.int(index) } else { Ok(default) }
    }
}
