use std::rc::Rc;
use std::sync::Arc;

use opdoc_source::{Span, Text, Unknown};

use super::Outcome;
use super::memory::Place;
use super::names::{Context, Local};
use super::overloads::Overloads;
use super::streams::Stream;
use super::types::{Container, Ty};
use crate::Step;
use crate::number::{IntType, Number, NumberType};
use crate::syntax::Function;

pub type Cause = Rc<Unknown>;

/// Copies are cheap: strings and containers are shared until one side changes.
#[derive(Clone)]
pub enum Value<'p> {
    Void,
    Null,
    Number(Number),
    CString(Arc<Text>),
    String(Arc<Text>),
    List(Rc<List<'p>>),
    Record(Rc<Record<'p>>),
    Stream(Rc<Stream>),
    /// `std::fixed` and the like, with its argument.
    Manipulator(&'static str, usize),
    Closure(Rc<Closure<'p>>),
    Functions(Rc<Overloads<'p>>),
    /// A function of the standard library.
    Library(&'p str),
    /// A callable in a `std::function`, with the types of its result and parameters.
    Adapted(Rc<(Value<'p>, Rc<[Ty<'p>]>)>),
    Builder(Rc<Vec<Step>>),
    Pointer(Place<'p>),
    /// A container and a position in it.
    Iterator(Place<'p>, usize),
    Unknown(Cause),
}

#[derive(Clone)]
pub struct List<'p> {
    pub container: Container,
    pub element: Ty<'p>,
    pub items: Vec<Value<'p>>,
}

/// A struct or a pair.
#[derive(Clone)]
pub struct Record<'p> {
    pub ty: Ty<'p>,
    pub fields: Vec<(&'p str, Value<'p>)>,
    /// The fields' types, which a field that is yet to be set does not show.
    pub types: Rc<[Ty<'p>]>,
}

pub struct Closure<'p> {
    /// For a mutable lambda, whether it has been called. Its copies share their captures, which is only right until then.
    pub is_spent: Option<std::cell::Cell<bool>>,
    pub function: &'p Function,
    pub context: Rc<Context<'p>>,
    pub captured: Vec<(&'p str, Local<'p>)>,
}

/// What an expression gives: an object that can be referred to, or a plain value.
#[derive(Clone)]
pub enum Operand<'p> {
    Place(Place<'p>),
    Value(Value<'p>),
}

impl<'p> From<Value<'p>> for Operand<'p> {
    fn from(value: Value<'p>) -> Self {
        Self::Value(value)
    }
}

impl From<Number> for Value<'_> {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl<'p> Value<'p> {
    pub fn unknown(reason: impl Into<String>, span: Span) -> Self {
        Self::Unknown(Rc::new(Unknown::new(reason, span)))
    }

    pub fn string(text: impl Into<Text>) -> Self {
        Self::String(Arc::new(text.into()))
    }

    pub fn bool(flag: bool) -> Self {
        Number::bool(flag).into()
    }

    pub fn list(container: Container, element: Ty<'p>, items: Vec<Self>) -> Self {
        Self::List(Rc::new(List { container, element, items }))
    }

    pub fn pair(first: Self, second: Self) -> Self {
        let types = Rc::new([first.ty(), second.ty()]);
        Self::Record(Rc::new(Record {
            ty: Ty::Pair(types.clone()),
            types,
            fields: vec![("first", first), ("second", second)],
        }))
    }

    pub fn cause(&self) -> Option<&Cause> {
        if let Self::Unknown(cause) = self { Some(cause) } else { None }
    }

    pub fn ty(&self) -> Ty<'p> {
        match self {
            Self::Number(number) => Ty::Number(number.ty()),
            Self::CString(_) => Ty::CString,
            Self::String(_) => Ty::String,
            Self::List(list) => Ty::List(list.container, Rc::new(list.element.clone())),
            Self::Record(record) => record.ty.clone(),
            Self::Stream(_) => Ty::Stream,
            Self::Builder(_) => Ty::Builder,
            Self::Adapted(adapted) => Ty::Function(adapted.1.clone()),
            Self::Unknown(_) => Ty::Opaque("an unknown type".into()),
            _ => Ty::Any,
        }
    }

    pub fn as_text(&self) -> Outcome<&Arc<Text>> {
        match self {
            Self::CString(text) | Self::String(text) => Ok(text),
            _ => Err("this needs a string".into()),
        }
    }

    pub fn as_number(&self) -> Outcome<Number> {
        if let Self::Number(number) = self { Ok(*number) } else { Err("this needs a number".into()) }
    }

    /// As a `size_t` parameter takes it.
    pub fn as_size(&self) -> Outcome<u64> {
        match self.as_number()?.convert(NumberType::Int(IntType::SIZE))? {
            Number::Int(size, _) => Ok(size as u64),
            _ => Err("this needs an integer".into()),
        }
    }

    /// A position within `length` items, or just past them.
    pub fn as_position(&self, length: usize) -> Outcome<usize> {
        usize::try_from(self.as_size()?)
            .ok()
            .filter(|at| *at <= length)
            .ok_or_else(|| "this is out of range".into())
    }

    pub fn is_true(&self) -> Outcome<bool> {
        match self {
            Self::Number(number) => Ok(number.is_true()),
            Self::Null => Ok(false),
            Self::CString(_)
            | Self::Pointer(_)
            | Self::Closure(_)
            | Self::Functions(_)
            | Self::Adapted(_) => Ok(true),
            _ => Err("this is not a truth value".into()),
        }
    }

    /// The items of a container, or the characters of a string.
    pub fn items(&self) -> Outcome<Vec<Self>> {
        match self {
            Self::List(list) => Ok(list.items.clone()),
            Self::String(text) => Ok(text.bytes().map(|byte| Number::char(byte).into()).collect()),
            _ => Err("this is not a container".into()),
        }
    }

    pub fn length(&self) -> Outcome<usize> {
        match self {
            Self::List(list) => Ok(list.items.len()),
            Self::String(text) => Ok(text.len()),
            _ => Err("this is not a container".into()),
        }
    }

    /// The steps that copying it takes.
    pub fn weight(&self) -> usize {
        match self {
            Self::CString(text) | Self::String(text) => text.len() / 32 + text.pieces().len(),
            Self::List(list) => list.items.len(),
            Self::Stream(stream) => stream.text.len() / 32 + stream.text.pieces().len(),
            Self::Builder(steps) => steps.len(),
            _ => 0,
        }
    }

    /// Whether changing it would copy it first.
    pub fn is_shared(&self) -> bool {
        match self {
            Self::String(text) => Arc::strong_count(text) > 1,
            Self::List(list) => Rc::strong_count(list) > 1,
            Self::Stream(stream) => Rc::strong_count(stream) > 1,
            Self::Builder(steps) => Rc::strong_count(steps) > 1,
            _ => false,
        }
    }
}
