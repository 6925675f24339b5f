//! An op's docs and client-facing names, which TensorFlow keeps in files of their own.

use opdoc_source::{Diagnostic, Span, Text, nearest};

use crate::pbtxt::schema::{API_ARG, API_ATTR, API_DEF, ENDPOINT, VISIBILITIES};
use crate::pbtxt::{Message, Value};
use crate::{OpDef, did_you_mean};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ApiDef {
    pub op: Text,
    /// `VISIBLE`, `SKIP` or `HIDDEN`.
    pub visibility: Option<&'static str>,
    pub endpoints: Vec<Endpoint>,
    pub inputs: Vec<Item>,
    pub outputs: Vec<Item>,
    pub attrs: Vec<Item>,
    pub summary: Text,
    pub description: Text,
    pub description_prefix: Text,
    pub description_suffix: Text,
    pub arg_order: Vec<Text>,
    pub deprecation_message: Text,
    pub deprecation_version: i64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Endpoint {
    pub name: Text,
    pub deprecated: bool,
    pub deprecation_version: i64,
}

/// An input, an output or an attr.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Item {
    pub name: Text,
    pub rename_to: Text,
    pub default: Option<Message>,
    pub description: Text,
}

impl Item {
    fn new(name: &Text, description: &Text) -> Self {
        Self { name: name.clone(), rename_to: name.clone(), default: None, description: description.clone() }
    }
}

impl ApiDef {
    pub(crate) fn from_message(message: &Message) -> Self {
        let item = |(it, _): (&Message, Span)| Item {
            name: it.text("name"),
            rename_to: it.text("rename_to"),
            default: it.message("default_value").cloned(),
            description: it.text("description"),
        };
        let endpoint = |(it, _): (&Message, Span)| Endpoint {
            name: it.text("name"),
            deprecated: it.flag("deprecated"),
            deprecation_version: it.int("deprecation_version"),
        };
        Self {
            op: message.text("graph_op_name"),
            visibility: if let Some(Value::Symbol(symbol)) = message.get("visibility") {
                Some(symbol)
            } else {
                None
            },
            endpoints: message.messages("endpoint").map(endpoint).collect(),
            inputs: message.messages("in_arg").map(item).collect(),
            outputs: message.messages("out_arg").map(item).collect(),
            attrs: message.messages("attr").map(item).collect(),
            summary: message.text("summary"),
            description: message.text("description"),
            description_prefix: message.text("description_prefix"),
            description_suffix: message.text("description_suffix"),
            arg_order: message.texts("arg_order").collect(),
            deprecation_message: message.text("deprecation_message"),
            deprecation_version: message.int("deprecation_version"),
        }
    }

    /// The name of an op's file. What could lead out of a folder is percent-encoded.
    pub fn file_name(op: &str) -> String {
        let encoded = op.bytes().map(|byte| match byte.is_ascii_alphanumeric() || b"_>.-".contains(&byte) {
            true => char::from(byte).into(),
            false => format!("%{byte:02X}"),
        });
        format!("api_def_{}.pbtxt", encoded.collect::<String>())
    }

    /// The text of its file.
    pub fn text(&self) -> Text {
        let string = |text: &Text| [Value::String(text.clone())];
        let items = |kind, items: &[Item]| -> Vec<Value> {
            let item = |it: &Item| {
                let message = Message::new(kind)
                    .with("name", string(&it.name))
                    .with("rename_to", string(&it.rename_to))
                    .with("description", string(&it.description));
                Value::Message(match &it.default {
                    Some(default) => message.with("default_value", [Value::Message(default.clone())]),
                    None => message,
                })
            };
            items.iter().map(item).collect()
        };
        let endpoints = self.endpoints.iter().map(|it| {
            Message::new(&ENDPOINT)
                .with("name", string(&it.name))
                .with("deprecated", [Value::Bool(it.deprecated)])
                .with("deprecation_version", [Value::Int(it.deprecation_version)])
        });
        Message::new(&API_DEF)
            .with("graph_op_name", string(&self.op))
            .with("visibility", self.visibility.map(Value::Symbol))
            .with("endpoint", endpoints.map(Value::Message))
            .with("in_arg", items(&API_ARG, &self.inputs))
            .with("out_arg", items(&API_ARG, &self.outputs))
            .with("attr", items(&API_ATTR, &self.attrs))
            .with("summary", string(&self.summary))
            .with("description", string(&self.description))
            .with("description_prefix", string(&self.description_prefix))
            .with("description_suffix", string(&self.description_suffix))
            .with("arg_order", self.arg_order.iter().flat_map(string))
            .with("deprecation_message", string(&self.deprecation_message))
            .with("deprecation_version", [Value::Int(self.deprecation_version)])
            .as_entry()
    }

    /// What layers are merged over.
    pub fn initial(op: &OpDef) -> Self {
        let attrs = op.attrs.iter();
        Self {
            op: op.name.clone(),
            visibility: Some(VISIBILITIES[1]),
            endpoints: vec![Endpoint { name: op.name.clone(), ..Endpoint::default() }],
            inputs: op.inputs.iter().map(|it| Item::new(&it.name, &it.description)).collect(),
            outputs: op.outputs.iter().map(|it| Item::new(&it.name, &it.description)).collect(),
            attrs: attrs
                .map(|it| Item { default: it.default.clone(), ..Item::new(&it.name, &it.description) })
                .collect(),
            summary: op.summary.clone(),
            description: op.description.clone(),
            arg_order: op.inputs.iter().map(|it| it.name.clone()).collect(),
            ..Self::default()
        }
    }

    /// An op's docs and nothing else: what the migration writes.
    pub fn docs_of(op: &OpDef) -> Self {
        Self::initial(op).docs()
    }

    pub(crate) fn docs(self) -> Self {
        let Self { op, inputs, outputs, attrs, summary, description, .. } = self;
        let [inputs, outputs, attrs] = [inputs, outputs, attrs].map(|items| {
            let documented = items.into_iter().filter(|it| !it.description.is_empty());
            documented.map(|it| Item { rename_to: Text::default(), default: None, ..it }).collect()
        });
        Self { op, inputs, outputs, attrs, summary, description, ..Self::default() }
    }

    /// Applies a layer. What TensorFlow would refuse is left out and returned, at `fallback` if it has no place.
    pub fn merge(&mut self, layer: &Self, fallback: Span) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut refuse = |message: String, text: &Text| {
            errors.push(Diagnostic::error("invalid-api-def", message, text.span().unwrap_or(fallback)));
        };
        self.visibility = layer.visibility.or(self.visibility);
        if !layer.endpoints.is_empty() {
            self.endpoints.clone_from(&layer.endpoints);
        }
        for (noun, items, changes) in [
            ("Argument", &mut self.inputs, &layer.inputs),
            ("Argument", &mut self.outputs, &layer.outputs),
            ("Attribute", &mut self.attrs, &layer.attrs),
        ] {
            for change in changes {
                let Some(item) = items.iter_mut().find(|item| item.name == change.name) else {
                    let near = did_you_mean(nearest(&change.name, items.iter().map(|item| &*item.name)));
                    refuse(
                        format!("{noun} {} not defined in base api for {}{near}", change.name, self.op),
                        &change.name,
                    );
                    continue;
                };
                replace(&mut item.rename_to, &change.rename_to);
                replace(&mut item.description, &change.description);
                item.default = change.default.clone().or(item.default.take());
            }
        }
        if let Some(first) = layer.arg_order.first() {
            match self.check_order(&layer.arg_order) {
                Ok(()) => self.arg_order.clone_from(&layer.arg_order),
                Err(message) => refuse(message, first),
            }
        }
        replace(&mut self.summary, &layer.summary);
        replace(&mut self.description, &layer.description);
        if !layer.description_prefix.is_empty() {
            let rest = std::mem::replace(&mut self.description, layer.description_prefix.clone());
            self.description.push_str("\n");
            self.description.push(&rest);
        }
        if !layer.description_suffix.is_empty() {
            self.description.push_str("\n");
            self.description.push(&layer.description_suffix);
        }
        errors
    }

    fn check_order(&self, order: &[Text]) -> Result<(), String> {
        let (op, expected) = (&self.op, self.arg_order.len());
        if order.len() != expected {
            return Err(format!(
                "Invalid number of arguments {} for {op}. Expected: {expected}",
                order.len()
            ));
        }
        if self.arg_order.iter().all(|name| order.contains(name)) {
            return Ok(());
        }
        let listed = |names: &[Text]| names.iter().map(Text::as_str).collect::<Vec<_>>().join(", ");
        Err(format!(
            "Invalid arg_order: {} for {op}. All elements in arg_order override must match base arg_order: {}",
            listed(order),
            listed(&self.arg_order)
        ))
    }

    /// Rewrites backticked names to their new ones. As in TensorFlow, each rename sees the result of the last.
    pub fn rename_in_docs(&mut self) {
        let items =
            self.inputs.iter().chain(&self.outputs).chain(&self.attrs).map(|it| (&it.name, &it.rename_to));
        let renames: Vec<(String, Text)> =
            (self.endpoints.first().map(|first| (&self.op, &first.name)).into_iter())
                .chain(items)
                .filter(|(from, to)| from != to)
                .map(|(from, to)| (format!("`{from}`"), format!("`{to}`").into()))
                .collect();
        let items = self.inputs.iter_mut().chain(&mut self.outputs).chain(&mut self.attrs);
        for doc in items.map(|it| &mut it.description).chain([&mut self.summary, &mut self.description]) {
            for (from, to) in &renames {
                *doc = doc.replace(from, to);
            }
        }
    }
}

fn replace(old: &mut Text, new: &Text) {
    if !new.is_empty() {
        old.clone_from(new);
    }
}
