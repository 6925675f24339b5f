//! Protobuf's text format with TensorFlow's heredocs, for the few messages that describe ops.

mod parse;
mod print;
mod scan;
pub mod schema;

use opdoc_source::{Span, Text};
pub use parse::{Entry, entries, spec_value};
pub use scan::{opens_op, unescape};
use schema::{Kind, Label};

use crate::Dtype;

/// A message whose fields have been checked against its kind.
#[derive(Clone, Debug)]
pub struct Message {
    pub kind: &'static Kind,
    /// In the order in which protobuf prints them.
    fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Its position in the kind's list.
    index: usize,
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i64),
    Float(f32),
    Double(f64),
    Bool(bool),
    Dtype(Dtype),
    /// A member of another enum.
    Symbol(&'static str),
    String(Text),
    Bytes(Vec<u8>),
    Message(Message),
}

impl Message {
    pub fn new(kind: &'static Kind) -> Self {
        Self { kind, fields: Vec::new() }
    }

    /// Sets or appends to a field, which must be one of the kind's.
    pub fn with(mut self, name: &str, values: impl IntoIterator<Item = Value>) -> Self {
        let index = self.kind.index_of(name).expect("a field of this kind");
        for value in values {
            self.push(Field { index, value, span: Span::default() });
        }
        self
    }

    /// Like protobuf, keeps no plain field that holds its type's default.
    fn push(&mut self, field: Field) {
        if self.kind.fields[field.index].2 != Label::Plain || !field.value.is_default() {
            let at = self.fields.partition_point(|other| other.index <= field.index);
            self.fields.insert(at, field);
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &Field)> {
        self.fields.iter().map(|field| (self.kind.fields[field.index].0, field))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Field> {
        self.fields().filter(move |(other, _)| *other == name).map(|(_, field)| field)
    }

    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a Value> {
        self.all(name).next().map(|field| &field.value)
    }

    pub fn texts<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Text> {
        self.all(name)
            .filter_map(|it| if let Value::String(text) = &it.value { Some(text.clone()) } else { None })
    }

    pub fn text(&self, name: &str) -> Text {
        self.texts(name).next().unwrap_or_default()
    }

    pub fn int(&self, name: &str) -> i64 {
        if let Some(Value::Int(value)) = self.get(name) { *value } else { 0 }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Bool(true))
    }

    pub fn messages<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a Self, Span)> {
        self.all(name).filter_map(|it| {
            if let Value::Message(inner) = &it.value { Some((inner, it.span)) } else { None }
        })
    }

    pub fn message<'a>(&'a self, name: &'a str) -> Option<&'a Self> {
        self.messages(name).next().map(|(message, _)| message)
    }
}

/// Messages are equal if they print alike, which also makes NaN equal to itself.
impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.on_one_line() == other.on_one_line()
    }
}

impl Value {
    fn is_default(&self) -> bool {
        match self {
            Self::Int(0) | Self::Bool(false) | Self::Dtype(Dtype::INVALID) => true,
            Self::Symbol(symbol) => *symbol == schema::VISIBILITIES[0],
            Self::String(text) => text.is_empty(),
            Self::Bytes(bytes) => bytes.is_empty(),
            _ => false,
        }
    }
}
