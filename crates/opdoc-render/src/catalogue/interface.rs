//! The table of an operator's arguments, inputs and outputs.

use opdoc_schema::{
    Arity, Attribute, DefaultValue, Framework, Known, Operator, Parameter, Presence, TypeConstraint,
};
use opdoc_source::Text;

use super::{blocks, inline};
use crate::unknown;

struct Row<'a> {
    name: &'a Text,
    /// Its type and what else restricts it, as Markdown.
    facts: Vec<String>,
    description: &'a Known<Text>,
}

pub fn push(out: &mut Text, operator: &Operator) {
    let is_caffe2 = operator.framework == Framework::Caffe2;
    let mut groups: [(&str, Vec<Row<'_>>); 4] = [
        ("Arguments", operator.attributes.iter().map(attribute).collect()),
        ("Inputs", operator.inputs.iter().map(parameter).collect()),
        ("Outputs", operator.outputs.iter().map(parameter).collect()),
        ("Type constraints", operator.type_constraints.iter().map(constraint).collect()),
    ];
    if groups.iter().all(|(_, rows)| rows.is_empty()) {
        return;
    }
    if matches!(operator.framework, Framework::Onnx | Framework::TensorFlow) {
        groups[0].0 = "Attributes";
    }
    let has_types = !is_caffe2 && groups.iter().flat_map(|(_, rows)| rows).any(|row| !row.facts.is_empty());
    out.push_str("### Interface\n\n");
    out.push_str(if has_types {
        "| Name | Type | Description |\n| --- | --- | --- |\n"
    } else {
        "| Name | Description |\n| --- | --- |\n"
    });
    for (title, rows) in groups.iter().filter(|(_, rows)| !rows.is_empty()) {
        out.push_str(&format!("| *{title}* | |{}\n", if has_types { " |" } else { "" }));
        for row in rows {
            out.push_str("| ");
            match row.name.span() {
                Some(span) => out.push_written(&inline::code(row.name), span),
                None => out.push_str(&inline::code(row.name)),
            }
            if has_types {
                out.push_str(" | ");
                out.push_str(&row.facts.join(", "));
            }
            out.push_str(" | ");
            match row.description {
                Ok(description) => blocks::push_cell(out, description),
                Err(why) => out.push(&unknown(why)),
            }
            out.push_str(" |\n");
        }
    }
    out.push_str("\n");
}

fn type_name<T: std::ops::Deref<Target = str>>(name: &Known<T>) -> Vec<String> {
    match name {
        Ok(name) if name.is_empty() => Vec::new(),
        Ok(name) => vec![inline::code(name)],
        Err(why) => vec![unknown(why).into_string()],
    }
}

fn parameter(parameter: &Parameter) -> Row<'_> {
    let mut facts = type_name(&parameter.type_name);
    facts.extend(match parameter.arity {
        Arity::Single => None,
        Arity::Optional => Some("optional".into()),
        Arity::Variadic { homogeneous: true, .. } => Some("variadic".into()),
        Arity::Variadic { homogeneous: false, .. } => Some("variadic, heterogeneous".into()),
    });
    Row { name: &parameter.name, facts, description: &parameter.description }
}

fn attribute(attribute: &Attribute) -> Row<'_> {
    let mut facts = type_name(&attribute.type_name);
    facts.extend(attribute.constraint.as_deref().map(inline::code));
    facts.extend(match &attribute.presence {
        Ok(Presence::Required) => Some("required".into()),
        Ok(Presence::Optional) => None,
        Ok(Presence::Default(value)) => Some(format!("default {}", inline::code(&spelled(value)))),
        Err(why) => Some(unknown(why).into_string()),
    });
    facts.dedup();
    Row { name: &attribute.name, facts, description: &attribute.description }
}

fn constraint(constraint: &TypeConstraint) -> Row<'_> {
    let facts = match &constraint.types {
        Ok(types) => types.iter().map(|name| inline::code(name)).collect(),
        Err(why) => vec![unknown(why).into_string()],
    };
    Row { name: &constraint.name, facts, description: &constraint.description }
}

fn spelled(value: &DefaultValue) -> String {
    match value {
        DefaultValue::Int(value) => value.to_string(),
        DefaultValue::Float(value) => format!("{value:?}"),
        DefaultValue::String(value) => format!("{value:?}"),
        DefaultValue::List(values) => {
            format!("[{}]", values.iter().map(spelled).collect::<Vec<_>>().join(", "))
        }
        DefaultValue::Symbol(symbol) => symbol.clone(),
    }
}
