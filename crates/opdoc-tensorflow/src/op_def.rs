//! An op as TensorFlow's registry holds it.

use std::collections::BTreeSet;

use opdoc_schema::Deprecation;
use opdoc_source::{Span, Text};

use crate::Dtype;
use crate::pbtxt::{Message, Value};

/// Equality ignores where things were written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpDef {
    pub name: Text,
    pub inputs: Vec<ArgDef>,
    pub outputs: Vec<ArgDef>,
    pub attrs: Vec<AttrDef>,
    pub summary: Text,
    pub description: Text,
    pub deprecation: Option<Deprecation>,
    /// The names of the flags that are set, such as `is_stateful`.
    pub flags: BTreeSet<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArgDef {
    pub name: Text,
    pub description: Text,
    pub dtype: Dtype,
    pub type_attr: Text,
    pub number_attr: Text,
    pub type_list_attr: Text,
    pub is_ref: bool,
    pub at: At,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AttrDef {
    pub name: Text,
    /// `int`, `list(type)`.
    pub type_name: String,
    /// An `AttrValue`.
    pub default: Option<Message>,
    pub description: Text,
    pub minimum: Option<i64>,
    /// Empty if any value is allowed.
    pub allowed: Vec<Value>,
    pub at: At,
}

/// Where the parts of a declaration stand. It takes no part in comparisons.
#[derive(Clone, Copy, Debug, Default)]
pub struct At {
    pub whole: Span,
    pub type_name: Span,
    pub minimum: Span,
    pub default: Span,
}

impl At {
    pub fn new(whole: Span) -> Self {
        Self { whole, type_name: whole, minimum: whole, default: whole }
    }
}

impl PartialEq for At {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl OpDef {
    pub(crate) fn from_message(message: &Message) -> Self {
        let args = |name| message.messages(name).map(|(arg, span)| ArgDef::from_message(arg, span)).collect();
        let flags = message.fields().filter(|(_, field)| matches!(field.value, Value::Bool(true)));
        Self {
            name: message.text("name"),
            inputs: args("input_arg"),
            outputs: args("output_arg"),
            attrs: message.messages("attr").map(|(attr, span)| AttrDef::from_message(attr, span)).collect(),
            summary: message.text("summary"),
            description: message.text("description"),
            deprecation: message.message("deprecation").map(|it| Deprecation {
                version: Some(it.int("version")),
                explanation: it.text("explanation").into_string(),
            }),
            flags: flags.map(|(name, _)| name).collect(),
        }
    }

    pub fn attr(&self, name: &str) -> Option<&AttrDef> {
        self.attrs.iter().find(|attr| *attr.name == *name)
    }

    /// The name and description of each input, output and attr, in that order.
    pub(crate) fn descriptions_mut(&mut self) -> impl Iterator<Item = (&Text, &mut Text)> {
        let args = self.inputs.iter_mut().chain(&mut self.outputs).map(|it| (&it.name, &mut it.description));
        args.chain(self.attrs.iter_mut().map(|it| (&it.name, &mut it.description)))
    }

    pub fn without_docs(&self) -> Self {
        let mut bare = Self { summary: Text::default(), description: Text::default(), ..self.clone() };
        bare.descriptions_mut().for_each(|(_, description)| *description = Text::default());
        bare
    }
}

impl ArgDef {
    fn from_message(message: &Message, span: Span) -> Self {
        Self {
            name: message.text("name"),
            description: message.text("description"),
            dtype: if let Some(Value::Dtype(dtype)) = message.get("type") { *dtype } else { Dtype::INVALID },
            type_attr: message.text("type_attr"),
            number_attr: message.text("number_attr"),
            type_list_attr: message.text("type_list_attr"),
            is_ref: message.flag("is_ref"),
            at: At::new(span),
        }
    }
}

impl AttrDef {
    fn from_message(message: &Message, span: Span) -> Self {
        let allowed = message.message("allowed_values").and_then(|value| value.message("list"));
        let default = message.messages("default_value").next();
        Self {
            name: message.text("name"),
            type_name: message.text("type").into_string(),
            default: default.map(|(value, _)| value.clone()),
            description: message.text("description"),
            minimum: message.flag("has_minimum").then(|| message.int("minimum")),
            allowed: allowed.iter().flat_map(|list| list.fields()).map(|(_, it)| it.value.clone()).collect(),
            at: At { default: default.map_or(span, |(_, span)| span), ..At::new(span) },
        }
    }

    /// What a list holds, or nothing if it is not a list.
    pub fn element_type(&self) -> Option<&str> {
        self.type_name.strip_prefix("list(")?.strip_suffix(')')
    }
}
