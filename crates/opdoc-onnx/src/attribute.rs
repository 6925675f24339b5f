//! `OpSchema::Attr`, whose overloads decide between required, optional and a default.

use opdoc_cpp::{Argument, Call, Constant};
use opdoc_schema::{Attribute, DefaultValue, Known, Oddity, OddityKind, Operator, Presence};
use opdoc_source::Unknown;

/// `AttributeProto::AttributeType`, by value.
pub const TYPES: [&str; 15] = [
    "undefined",
    "float",
    "int",
    "string",
    "tensor",
    "graph",
    "floats",
    "ints",
    "strings",
    "tensors",
    "graphs",
    "sparse_tensor",
    "sparse_tensors",
    "type_proto",
    "type_protos",
];

pub fn add(operator: &mut Operator, call: &Call, takes_c_string_defaults: bool) -> Known<()> {
    let name = call.text(0)?;
    let oddity = |kind, span| Oddity { kind, subject: name.to_string(), span };
    if operator.attributes.iter().any(|known| known.name == name) {
        operator.oddities.push(oddity(OddityKind::DroppedDuplicate, call.span));
        return Ok(());
    }
    let explanation = call.text(2).ok();
    let type_name = call.argument(if explanation.is_some() { 3 } else { 2 }).and_then(|argument| {
        argument.read("an attribute type, such as `AttributeProto::INT`,", |value| match value {
            Constant::Int(nth) => TYPES.get(usize::try_from(*nth).ok()?).map(|name| name.to_string()),
            _ => None,
        })
    });
    let is_c_string = |nth: usize| {
        matches!(call.arguments.get(nth), Some(Argument { value: Ok(Constant::CString(_)), .. }))
    };
    let presence = match call.arguments.get(3) {
        _ if let Some(explanation) = explanation => {
            type_name.clone().map(|name| explained_default(&name, &explanation))
        }
        None => type_name.clone().map(|_| Presence::Required),
        Some(Argument { value: Ok(Constant::Bool(true)), .. }) => Ok(Presence::Required),
        Some(Argument { value: Ok(Constant::Bool(false)), .. }) => Ok(Presence::Optional),
        // Which overload takes a bare literal depends on the description's type.
        Some(_)
            if is_c_string(3)
                && takes_c_string_defaults
                && let Err(unknown) = call.text(1) =>
        {
            Err(unknown)
        }
        Some(literal) if is_c_string(3) && !(takes_c_string_defaults && is_c_string(0) && is_c_string(1)) => {
            operator.oddities.push(oddity(OddityKind::StringBoundToRequired, literal.span));
            Ok(Presence::Required)
        }
        Some(argument) => {
            type_name.clone().and_then(|type_name| default(argument, &type_name)).map(Presence::Default)
        }
    };
    operator.attributes.push(Attribute {
        name,
        description: call.text(1),
        type_name,
        presence,
        constraint: None,
        span: call.span,
    });
    call.takes_at_most(4)
}

/// One overload takes words in place of a default. The generator prints them after the type's empty value.
fn explained_default(type_name: &str, explanation: &str) -> Presence {
    let empty = match type_name {
        "int" => "0",
        "float" => "0.0",
        _ if type_name.ends_with('s') => "[]",
        _ => "",
    };
    Presence::Default(DefaultValue::Symbol(format!("{empty}{explanation}")))
}

fn default(argument: &Argument, type_name: &str) -> Known<DefaultValue> {
    fn read(value: &Constant, type_name: &str) -> Option<DefaultValue> {
        Some(match (value, type_name) {
            (Constant::Int(int), "int") => DefaultValue::Int(*int),
            (Constant::Float(float), "float") => DefaultValue::Float(*float as f32),
            (_, "string") => DefaultValue::String(value.as_text()?.to_string()),
            (Constant::List(items), "ints" | "floats" | "strings") => DefaultValue::List(
                items
                    .iter()
                    .map(|item| read(item, type_name.trim_end_matches('s')))
                    .collect::<Option<_>>()?,
            ),
            _ => return None,
        })
    }
    let mismatch =
        || Unknown::new(format!("this is no default for an attribute of type `{type_name}`"), argument.span);
    read(argument.value.as_ref().map_err(Clone::clone)?, type_name).ok_or_else(mismatch)
}
