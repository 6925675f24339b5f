//! Free functions of the standard library, and the string helpers that every framework carries.

use opdoc_source::{Span, Unknown};

use super::calls::unsupported;
use super::operators::order;
use super::streams::{self, Stream};
use super::types::{Container, Ty};
use super::value::{Operand, Value};
use super::{Evaluator, Outcome, algorithms, strings};
use crate::number::{IntType, Number, NumberType, Operator, Sign};
use crate::syntax::{Segment, is_arithmetic_word};

const FUNCTIONS: [&str; 31] = [
    "abs",
    "back_inserter",
    "begin",
    "ceil",
    "end",
    "floor",
    "forward",
    "isalnum",
    "isalpha",
    "isdigit",
    "islower",
    "isspace",
    "isupper",
    "make_pair",
    "max",
    "min",
    "move",
    "round",
    "setfill",
    "setprecision",
    "setw",
    "size",
    "sqrt",
    "stoi",
    "stol",
    "strcmp",
    "strlen",
    "swap",
    "to_string",
    "tolower",
    "toupper",
];

/// These are variadic templates where they are defined, so the supplied definitions are passed over.
pub fn is_native(name: &str) -> bool {
    matches!(name, "MakeString" | "StrCat" | "StrAppend" | "auto" | "void" | "bool" | "float" | "double")
        || name.ends_with("_t") && is_standard(name)
}

/// Whether a name that no visible file declares is the standard library's, and so not worth a search of every file.
pub fn is_standard(name: &str) -> bool {
    const TYPES: [&str; 14] = [
        "std",
        "string",
        "string_view",
        "vector",
        "function",
        "pair",
        "map",
        "set",
        "array",
        "ostringstream",
        "stringstream",
        "numeric_limits",
        "size_t",
        "initializer_list",
    ];
    let is_integer = name
        .trim_start_matches('u')
        .strip_prefix("int")
        .is_some_and(|rest| rest.starts_with(char::is_numeric));
    is_integer || is_arithmetic_word(name) || TYPES.contains(&name) || FUNCTIONS.contains(&name)
}

pub fn may_qualify(qualifiers: &[Segment], name: &str) -> bool {
    name.starts_with(char::is_uppercase)
        || name == "to_string"
        || qualifiers.iter().all(|it| &*it.name == "std")
}

pub fn value(name: &str) -> Option<Value<'_>> {
    let is_function = FUNCTIONS.contains(&name)
        || algorithms::NAMES.contains(&name)
        || matches!(name, "MakeString" | "StrCat" | "StrAppend" | "ReplaceAll");
    let manipulator =
        streams::MANIPULATORS.into_iter().find(|it| *it == name).map(|name| Value::Manipulator(name, 0));
    manipulator.or(is_function.then_some(Value::Library(name)))
}

/// A member of `std::numeric_limits`.
pub fn limit(ty: NumberType, name: &str) -> Option<Number> {
    let pick = |values: [f64; 5]| {
        ["max", "min", "lowest", "epsilon", "infinity"]
            .iter()
            .position(|it| *it == name)
            .map(|nth| values[nth])
    };
    match (ty, name) {
        (NumberType::Int(ty), "max") => Some(Number::Int(ty.max(), ty)),
        (NumberType::Int(ty), "min" | "lowest") => Some(Number::Int(ty.min(), ty)),
        (NumberType::Int(_), _) => None,
        (NumberType::Float, _) => {
            pick([f32::MAX, f32::MIN_POSITIVE, f32::MIN, f32::EPSILON, f32::INFINITY].map(f64::from))
                .map(|it| Number::Float(it as f32))
        }
        (NumberType::Double, _) => {
            pick([f64::MAX, f64::MIN_POSITIVE, f64::MIN, f64::EPSILON, f64::INFINITY]).map(Number::Double)
        }
    }
}

fn concatenate<'p>(name: &str, parts: &[Value<'p>]) -> Outcome<Value<'p>> {
    let mut stream = Stream::default();
    for part in parts {
        // Abseil and TensorFlow disagree on floats, and take no characters.
        if name != "MakeString"
            && matches!(part, Value::Number(number) if !matches!(number, Number::Int(_, IntType { bits: 16.. | 1, .. })))
        {
            return Err(unsupported(name));
        }
        stream.insert(part)?;
    }
    Ok(Value::string(stream.text))
}

fn pure<'p>(name: &str, arguments: &[Value<'p>]) -> Outcome<Value<'p>> {
    let byte = |number: &Number| match number {
        Number::Int(int @ 0..=127, _) => Ok(*int as u8),
        _ => Err("the result for this character depends on the locale"),
    };
    Ok(match (name, arguments) {
        ("MakeString" | "StrCat", parts) => concatenate(name, parts)?,
        ("to_string", [Value::Number(Number::Int(int, _))]) => Value::string(int.to_string()),
        ("to_string", [Value::Number(number)]) => Value::string(streams::fixed(number.to_f64(), 6)?),
        ("make_pair", [first, second]) => Value::pair(first.clone(), second.clone()),
        ("setprecision", [digits]) => Value::Manipulator("setprecision", digits.as_position(100)?),
        ("setw", [width]) => Value::Manipulator("setw", width.as_position(1000)?),
        ("setfill", [character]) => Value::Manipulator("setfill", character.as_position(127)?),
        ("stoi" | "stol", [text]) => {
            let (text, ty) = (
                text.as_text()?.trim_ascii_start(),
                if name == "stoi" { IntType::INT } else { IntType::LONG },
            );
            let end = text
                .char_indices()
                .find(|(at, it)| !it.is_ascii_digit() && (*at > 0 || !"+-".contains(*it)))
                .map_or(text.len(), |(at, _)| at);
            Number::Int(
                text[..end].parse().ok().filter(|int| ty.holds(*int)).ok_or("this throws an exception")?,
                ty,
            )
            .into()
        }
        ("round", [Value::Number(Number::Double(value))]) => Number::Double(value.round()).into(),
        ("isalpha", [Value::Number(number)]) => Value::bool(byte(number)?.is_ascii_alphabetic()),
        ("isalnum", [Value::Number(number)]) => Value::bool(byte(number)?.is_ascii_alphanumeric()),
        ("isspace", [Value::Number(number)]) => Value::bool(matches!(byte(number)?, b' ' | 9..=13)),
        ("size", [container]) => Number::size(container.length()?).into(),
        ("strlen", [Value::CString(text)]) => Number::size(text.len()).into(),
        ("strcmp", [Value::CString(a), Value::CString(b)]) => {
            Number::int(a.as_str().cmp(b.as_str()) as i32).into()
        }
        ("min" | "max", [a, b]) if a.ty() == b.ty() => {
            let takes_second =
                if name == "min" { Operator::Greater } else { Operator::Less }.compare(order(a, b)?);
            if takes_second == Some(true) { b.clone() } else { a.clone() }
        }
        ("abs", [Value::Number(number)]) => {
            number.unary(if number.to_f64().is_sign_negative() { Sign::Minus } else { Sign::Plus })?.into()
        }
        ("sqrt" | "floor" | "ceil", [Value::Number(number @ (Number::Double(_) | Number::Int(..)))]) => {
            let function = if name == "sqrt" {
                f64::sqrt
            } else if name == "floor" {
                f64::floor
            } else {
                f64::ceil
            };
            Number::Double(function(number.to_f64())).into()
        }
        ("toupper", [Value::Number(number)]) => Number::int(byte(number)?.to_ascii_uppercase().into()).into(),
        ("tolower", [Value::Number(number)]) => Number::int(byte(number)?.to_ascii_lowercase().into()).into(),
        ("isupper", [Value::Number(number)]) => Value::bool(byte(number)?.is_ascii_uppercase()),
        ("islower", [Value::Number(number)]) => Value::bool(byte(number)?.is_ascii_lowercase()),
        ("isdigit", [Value::Number(number)]) => Value::bool(byte(number)?.is_ascii_digit()),
        _ => return Err(unsupported(name)),
    })
}

impl<'p> Evaluator<'p> {
    pub(super) fn call_library(&mut self, name: &str, operands: Vec<Operand<'p>>, span: Span) -> Operand<'p> {
        let values: Vec<_> = operands.iter().map(|operand| self.read(operand, span)).collect();
        self.spend(values.iter().map(Value::weight).sum());
        let changed = match name {
            "ReplaceAll" | "StrAppend" => operands.len().min(1),
            _ if name == "swap" || algorithms::NAMES.contains(&name) && operands.len() > 1 => operands.len(),
            _ => 0,
        };
        let outcome = match (name, operands.as_slice(), values.iter().find_map(Value::cause)) {
            ("forward", [only], _) => return only.clone(),
            ("move", [only], _) => return self.move_from(only, span),
            (_, _, Some(cause)) => return self.fail_call((**cause).clone(), &operands[..changed]),
            ("begin" | "end", [Operand::Place(place)], _)
                if !matches!(place.ty(), Ty::List(Container::Sorted { .. }, _)) =>
            {
                values[0]
                    .length()
                    .map(|length| Value::Iterator(place.clone(), if name == "end" { length } else { 0 }))
            }
            ("back_inserter", [Operand::Place(place)], _) => {
                Ok(Value::Iterator(place.clone(), algorithms::APPENDS))
            }
            ("swap", [Operand::Place(a), Operand::Place(b)], _) => {
                self.write(a, values[1].clone(), span);
                self.write(b, values[0].clone(), span);
                Ok(Value::Void)
            }
            ("ReplaceAll", [Operand::Place(place), _, _], _) => self.replace_all(place, &values, span),
            ("StrAppend", [_, ..], _) if let Value::Pointer(place) = &values[0] => {
                concatenate(name, &values[1..])
                    .map(|more| self.string_method(place.clone(), "+=", &[more], span))
                    .map(|_| Value::Void)
            }
            _ if algorithms::NAMES.contains(&name) => self.algorithm(name, &values, span),
            _ => pure(name, &values),
        };
        outcome.map_or_else(
            |reason| self.fail_call(Unknown::new(reason, span), &operands[..changed]),
            Operand::Value,
        )
    }

    /// Whether a moved string or container is left empty is up to what takes it.
    fn move_from(&mut self, operand: &Operand<'p>, span: Span) -> Operand<'p> {
        let value = self.read(operand, span);
        if let (Operand::Place(place), Value::String(_) | Value::List(_)) = (operand, &value) {
            self.doubt_operands(
                &[Operand::Place(place.clone())],
                &Unknown::new("this was moved from", span).into(),
            );
        }
        value.into()
    }

    fn replace_all(
        &mut self,
        place: &super::Place<'p>,
        values: &[Value<'p>],
        span: Span,
    ) -> Outcome<Value<'p>> {
        let (text, count) =
            strings::replace_all(values[0].as_text()?, values[1].as_text()?, values[2].as_text()?)?;
        self.spend(text.len() / 32 + text.pieces().len());
        self.write(place, Value::string(text), span);
        Ok(Number::size(count).into())
    }
}
