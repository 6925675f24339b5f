//! What TensorFlow checks once an op's specs have parsed. Errors start with its own words.

use std::collections::BTreeSet;

use opdoc_schema::Part;
use opdoc_source::{Diagnostic, Span, Text};

use super::spec::{ATTR_TYPES, is_name_part};
use crate::pbtxt::Value;
use crate::{ArgDef, AttrDef, Dtype, Op};

type Mistake = (String, Span);

pub fn validate(op: &Op) -> Vec<Diagnostic> {
    let def = &op.def;
    let mut mistakes = Vec::new();
    if !is_valid_name(&def.name) {
        mistakes.push((format!("Invalid name: {} (Did you use CamelCase?)", def.name), op.span));
    }
    let mut names = BTreeSet::new();
    let mut unique = |name: &Text, whole: Span| match names.insert(name.to_string()) {
        true => Ok(()),
        false => Err((format!("Duplicate name: {name}"), name.span().unwrap_or(whole))),
    };
    let is_whole = |at: Span| op.malformed.iter().all(|(span, _)| *span != at);
    for attr in def.attrs.iter().filter(|attr| is_whole(attr.at.whole)) {
        mistakes.extend(unique(&attr.name, attr.at.whole).and_then(|()| check_attr(attr)).err());
    }
    for (noun, args) in [("input", &def.inputs), ("output", &def.outputs)] {
        for arg in args.iter().filter(|arg| is_whole(arg.at.whole)) {
            let checked =
                || check_arg(arg, op).map_err(|(why, at)| (format!("{why} for {noun} '{}'", arg.name), at));
            mistakes.extend(unique(&arg.name, arg.at.whole).and_then(|()| checked()).err());
        }
    }
    mistakes.into_iter().map(|(message, span)| Diagnostic::error("invalid-op", message, span)).collect()
}

fn is_valid_name(name: &str) -> bool {
    let is_segment =
        |it: &str| it.starts_with(|first: char| first.is_ascii_uppercase()) && it.chars().all(is_name_part);
    name.starts_with('_') || name.split('>').all(is_segment)
}

fn check_attr(attr: &AttrDef) -> Result<(), Mistake> {
    let AttrDef { name, type_name, at, .. } = attr;
    if Dtype::from_spec(name).is_some() {
        let message = format!("Attr can't have name {name} that matches a data type");
        return Err((message, name.span().unwrap_or(at.whole)));
    }
    let is_list = attr.element_type().is_some();
    let base = attr.element_type().unwrap_or(type_name);
    let Some((_, field)) = ATTR_TYPES.iter().find(|(keyword, _)| *keyword == base) else {
        return Err((format!("Unrecognized type '{type_name}' in attr '{name}'"), at.type_name));
    };
    match attr.minimum {
        Some(_) if !is_list && base != "int" => {
            return Err((
                format!("Attr '{name}' has minimum for unsupported type {type_name}"),
                at.type_name,
            ));
        }
        Some(minimum @ ..0) if is_list => {
            let message =
                format!("Attr '{name}' with list type must have a non-negative minimum, not {minimum}");
            return Err((message, at.minimum));
        }
        _ => {}
    }
    let Some(default) = &attr.default else { return Ok(()) };
    let list = default.message("list");
    let values: Vec<_> = list.unwrap_or(default).fields().collect();
    if values.iter().any(|(held, _)| held != field)
        || default.fields().next().is_some() && list.is_some() != is_list
    {
        return Err((format!("The default of attr '{name}' is not of type {type_name}"), at.default));
    }
    let values: Vec<&Value> = values.into_iter().map(|(_, field)| &field.value).collect();
    check_default(attr, &values).map_err(|message| (message, at.default))
}

fn check_default(attr: &AttrDef, values: &[&Value]) -> Result<(), String> {
    let name = &attr.name;
    for value in values {
        match value {
            Value::Dtype(dtype) if dtype.known_name().is_none() => {
                return Err(format!("AttrValue has invalid DataType enum: {}", dtype.0));
            }
            Value::Dtype(Dtype::INVALID) => return Err("AttrValue has invalid DataType".into()),
            Value::Dtype(dtype) if dtype.is_reference() => {
                return Err(format!("AttrValue must not have reference type value of {}", dtype.name()));
            }
            _ => {}
        }
    }
    let (noun, size) = match values {
        [Value::Int(value)] if attr.element_type().is_none() => ("Value", *value),
        _ => ("Length", values.len() as i64),
    };
    if let Some(minimum) = attr.minimum.filter(|minimum| size < *minimum) {
        return Err(format!("{noun} for attr '{name}' of {size} must be at least minimum {minimum}"));
    }
    match values.iter().find(|value| !attr.allowed.is_empty() && !attr.allowed.contains(value)) {
        Some(value) => Err(format!(
            "Value for attr '{name}' of {} is not in the list of allowed values: {}",
            choice(value),
            attr.allowed.iter().map(choice).collect::<Vec<_>>().join(", ")
        )),
        None => Ok(()),
    }
}

/// An allowed value as a spec writes it.
pub fn choice(value: &Value) -> String {
    if let Value::Dtype(dtype) = value { dtype.name() } else { value.spelled() }
}

fn check_arg(arg: &ArgDef, op: &Op) -> Result<(), Mistake> {
    let refuse = |message: &str| Err((message.into(), arg.at.type_name));
    for (name, role, expected) in [
        (&arg.number_attr, "length", "int"),
        (&arg.type_attr, "type_attr", "type"),
        (&arg.type_list_attr, "type_list_attr", "list(type)"),
    ] {
        let at = name.span().unwrap_or(arg.at.whole);
        match op.def.attr(name) {
            _ if name.is_empty() => {}
            None if op.knows_all(Part::Attributes) => {
                return Err((format!("No attr with name '{name}'"), at));
            }
            Some(attr) if !attr.type_name.is_empty() && attr.type_name != expected => {
                return Err((
                    format!(
                        "Attr '{name}' has type {}, not {expected}, but is used as {role}",
                        attr.type_name
                    ),
                    at,
                ));
            }
            Some(attr) if role == "length" && attr.minimum.is_none_or(|minimum| minimum < 0) => {
                return Err((format!("Attr '{name}' must have a minimum >= 0 to be used as length"), at));
            }
            _ => {}
        }
    }
    let types = [arg.dtype != Dtype::INVALID, !arg.type_attr.is_empty(), !arg.type_list_attr.is_empty()];
    if !arg.number_attr.is_empty() && !arg.type_list_attr.is_empty() {
        refuse("Can't have both number_attr and type_list_attr")
    } else if types.into_iter().filter(|is_set| *is_set).count() != 1 {
        refuse("Exactly one of type, type_attr, type_list_attr must be set")
    } else if arg.dtype.is_reference() {
        refuse(&format!("Illegal use of ref type '{}'. Use 'Ref(type)' instead", arg.dtype.name()))
    } else {
        Ok(())
    }
}
