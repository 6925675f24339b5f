//! From an op and its merged ApiDef to the model that every layout reads.

use std::sync::Arc;

use opdoc_schema::{
    Arity, Attribute, DefaultValue, Deprecation, Endpoint, Framework, Gap, Known, Operator, Parameter, Part,
    Presence,
};
use opdoc_source::{Order, Span, Text, Unknown};

use crate::api_def::Item;
use crate::builder::choice;
use crate::pbtxt::{Message, Value};
use crate::{ApiDef, ArgDef, AttrDef, Layer, Op};

/// Parameters have the names and the order that `api` gives them, as in a client's docs.
pub fn operator(op: &Op, api: &ApiDef, layers: &[Arc<Layer>]) -> Operator {
    let view = View { op, api };
    let mut inputs: Vec<_> = op.def.inputs.iter().zip(&api.inputs).collect();
    inputs.order_by_key(|(arg, _)| api.arg_order.iter().position(|name| *name == arg.name));
    let outputs = op.def.outputs.iter().zip(&api.outputs);
    let has_description = layers.iter().any(|layer| !layer.def.description.is_empty());
    let cuts = layers.iter().filter_map(|layer| layer.cut.clone());
    let visibility = api
        .visibility
        .filter(|it| *it != "VISIBLE")
        .map(|it| if it == "SKIP" { "skipped" } else { "hidden" });
    let flags = op.def.flags.iter().map(|flag| flag.trim_start_matches("is_").replace('_', " "));
    let has_own_endpoints = layers.iter().any(|layer| !layer.def.endpoints.is_empty());
    let mut operator = Operator {
        extent: op.extent,
        sources: op.sources.iter().copied().chain(layers.iter().map(|layer| layer.extent)).collect(),
        summary: view.doc(&api.summary),
        doc: op.unknown_doc().filter(|_| !has_description).cloned().map_or(Ok(api.description.clone()), Err),
        inputs: inputs.into_iter().enumerate().map(|(index, it)| view.parameter(index, it)).collect(),
        outputs: outputs.enumerate().map(|(index, it)| view.parameter(index, it)).collect(),
        attributes: op.def.attrs.iter().zip(&api.attrs).map(|it| view.attribute(it)).collect(),
        deprecation: op.def.deprecation.clone().or_else(|| announced_deprecation(layers)),
        endpoints: (api.endpoints.iter().filter(|_| has_own_endpoints))
            .map(|it| Endpoint {
                name: it.name.to_string(),
                deprecated: it.deprecated || it.deprecation_version > 0,
            })
            .collect(),
        traits: visibility.map(String::from).into_iter().chain(flags).collect(),
        gaps: (op.gaps.iter().chain(&op.unnamed).cloned())
            .chain(cuts.map(|unknown| Gap { part: Part::Anything, unknown }))
            .collect(),
        oddities: op.oddities.clone(),
        ..Operator::new(Framework::TensorFlow, op.def.name.as_str(), op.span)
    };
    if api.summary.is_empty() {
        operator.doubt_missing_doc();
    }
    operator
}

/// The docs of an operator of any framework, as far as they are known.
pub fn api_def(operator: &Operator) -> ApiDef {
    let known = |text: &Known<Text>| text.clone().unwrap_or_default();
    let item = |name: &Text, description: &Known<Text>| Item {
        name: name.clone(),
        description: known(description),
        ..Item::default()
    };
    let items =
        |parameters: &[Parameter]| parameters.iter().map(|it| item(&it.name, &it.description)).collect();
    let doc = known(&operator.doc);
    ApiDef {
        op: Text::written(&operator.full_name(), operator.span),
        inputs: items(&operator.inputs),
        outputs: items(&operator.outputs),
        attrs: operator.attributes.iter().map(|it| item(&it.name, &it.description)).collect(),
        summary: known(&operator.summary),
        description: doc.slice(doc.range_of(doc.trim_matches('\n').trim_end())),
        ..ApiDef::default()
    }
    .docs()
}

/// As much of an op as its ApiDefs tell: the names, and no types.
pub fn outline(layers: &[Arc<Layer>]) -> Op {
    let mut op = Op::default();
    for layer in layers.iter().rev() {
        (op.def.name, op.span, op.extent) = (layer.def.op.clone(), layer.span, layer.extent);
    }
    let at = |name: &Text| crate::op_def::At::new(name.span().unwrap_or(op.span));
    for Layer { def, .. } in layers.iter().map(|layer| &**layer) {
        let inputs = def.inputs.iter().map(|it| &it.name).chain(&def.arg_order).collect();
        let outputs: Vec<&Text> = def.outputs.iter().map(|it| &it.name).collect();
        for (args, names) in [(&mut op.def.inputs, inputs), (&mut op.def.outputs, outputs)] {
            for name in names {
                if args.iter().all(|arg| arg.name != *name) {
                    args.push(ArgDef { name: name.clone(), at: at(name), ..ArgDef::default() });
                }
            }
        }
        for Item { name, .. } in &def.attrs {
            if op.def.attr(name).is_none() {
                op.def.attrs.push(AttrDef { name: name.clone(), at: at(name), ..AttrDef::default() });
            }
        }
    }
    op
}

/// TensorFlow's merge drops these fields, but they are written for readers. Their version counts
/// releases of TensorFlow, unlike that of an op's own deprecation.
fn announced_deprecation(layers: &[Arc<Layer>]) -> Option<Deprecation> {
    let mut defs = layers.iter().rev().map(|layer| &layer.def);
    let def = defs.find(|def| !def.deprecation_message.is_empty() || def.deprecation_version > 0)?;
    let since =
        (def.deprecation_version > 0).then(|| format!(" (From TensorFlow {}.)", def.deprecation_version));
    let explanation = format!("{}{}", def.deprecation_message, since.unwrap_or_default());
    Some(Deprecation { version: None, explanation: explanation.trim_start().into() })
}

struct View<'a> {
    op: &'a Op,
    api: &'a ApiDef,
}

impl View<'_> {
    /// A doc that no ApiDef supplies is unknown if the `.Doc` is.
    fn doc(&self, text: &Text) -> Known<Text> {
        self.op.unknown_doc().filter(|_| text.is_empty()).cloned().map_or_else(|| Ok(text.clone()), Err)
    }

    fn well_formed(&self, whole: Span) -> Result<(), Unknown> {
        self.op.malformed.iter().find(|(at, _)| *at == whole).map_or(Ok(()), |(_, why)| Err(why.clone()))
    }

    fn renamed<'a>(&'a self, attr: &'a Text) -> &'a Text {
        self.api.attrs.iter().find(|item| item.name == *attr).map_or(attr, |item| &item.rename_to)
    }

    fn parameter(&self, index: usize, (arg, item): (&ArgDef, &Item)) -> Parameter {
        let (length, list) = (&arg.number_attr, &arg.type_list_attr);
        let mut type_name = match [&arg.type_attr, list].into_iter().find(|attr| !attr.is_empty()) {
            Some(attr) => self.renamed(attr).to_string(),
            None if arg.dtype == crate::Dtype::INVALID => String::new(),
            None => arg.dtype.name(),
        };
        if !length.is_empty() {
            type_name = format!("{} * {type_name}", self.renamed(length));
        }
        if arg.is_ref {
            type_name = format!("Ref({type_name})");
        }
        let arity = [length, list].into_iter().find(|attr| !attr.is_empty()).map_or(Arity::Single, |attr| {
            let min = self.op.def.attr(attr).and_then(|attr| attr.minimum).unwrap_or(0);
            Arity::Variadic { min, homogeneous: list.is_empty() }
        });
        Parameter {
            index,
            name: item.rename_to.clone(),
            description: self.doc(&item.description),
            type_name: self.well_formed(arg.at.whole).map(|()| Text::written(&type_name, arg.at.type_name)),
            arity,
            differentiable: None,
            span: arg.at.whole,
        }
    }

    fn attribute(&self, (attr, item): (&AttrDef, &Item)) -> Attribute {
        let choices: Vec<String> = attr.allowed.iter().map(choice).collect();
        let choices = (!choices.is_empty()).then(|| format!("{{{}}}", choices.join(", ")));
        let limits: Vec<String> =
            choices.into_iter().chain(attr.minimum.map(|it| format!(">= {it}"))).collect();
        let well_formed = self.well_formed(attr.at.whole);
        Attribute {
            name: item.rename_to.clone(),
            description: self.doc(&item.description),
            type_name: well_formed.clone().map(|()| attr.type_name.clone()),
            constraint: (!limits.is_empty() && well_formed.is_ok()).then(|| limits.join(" ")),
            presence: well_formed.map(|()| match &item.default {
                Some(value) => Presence::Default(attr_value(value)),
                None if attr.type_name.is_empty() => Presence::Optional,
                None => Presence::Required,
            }),
            span: attr.at.whole,
        }
    }
}

fn attr_value(value: &Message) -> DefaultValue {
    let scalar = |value: &Value| match value {
        Value::Int(value) => DefaultValue::Int(*value),
        Value::Float(value) => DefaultValue::Float(*value),
        Value::Bytes(bytes) if let Ok(text) = std::str::from_utf8(bytes) => DefaultValue::String(text.into()),
        other => DefaultValue::Symbol(other.spelled()),
    };
    match (value.message("list"), value.fields().next()) {
        (None, Some((_, field))) => scalar(&field.value),
        (list, _) => DefaultValue::List(
            list.iter().flat_map(|it| it.fields()).map(|(_, it)| scalar(&it.value)).collect(),
        ),
    }
}
