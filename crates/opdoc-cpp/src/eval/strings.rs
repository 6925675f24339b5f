//! `std::string`. Positions count bytes, as in C++; a result that is not UTF-8 is unknown.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use opdoc_source::{Span, Text};

use super::calls::unsupported;
use super::memory::Place;
use super::value::{Operand, Value};
use super::{Evaluator, Outcome};
use crate::limits;
use crate::number::{IntType, Number};

const NOT_UTF8: &str = "this splits a UTF-8 character";

pub fn check_length(length: u64) -> Outcome<()> {
    if length <= limits::STRING_BYTES as u64 {
        Ok(())
    } else {
        Err(format!("this string grows past the limit of {} MiB", limits::STRING_BYTES >> 20))
    }
}

pub fn append(text: &mut Text, more: &Text) -> Outcome<()> {
    check_length((text.len() + more.len()).max((text.pieces().len() + more.pieces().len()) * 16) as u64)?;
    text.push(more);
    Ok(())
}

pub fn from_characters(characters: &[Value]) -> Outcome<String> {
    let bytes =
        characters.iter().map(|character| Ok(character.as_size()? as u8)).collect::<Outcome<Vec<u8>>>()?;
    String::from_utf8(bytes).map_err(|_| NOT_UTF8.into())
}

/// A string, or a character as one.
pub fn piece(value: &Value) -> Outcome<Arc<Text>> {
    match value {
        Value::Number(_) => Ok(Arc::new(from_characters(std::slice::from_ref(value))?.into())),
        _ => value.as_text().cloned(),
    }
}

/// The bytes from `start`, at most `count` of them.
fn part(text: &Text, start: &Value, count: Option<&Value>) -> Outcome<Range<usize>> {
    let start = start.as_position(text.len())?;
    let count = count.map_or(Ok(u64::MAX), Value::as_size)?.min((text.len() - start) as u64);
    Some(start..start + count as usize)
        .filter(|range| text.get(range.clone()).is_some())
        .ok_or_else(|| NOT_UTF8.into())
}

/// The text that a constructor, `append`, `assign`, `insert` or `replace` is given.
pub fn from_arguments(arguments: &[Value]) -> Outcome<Arc<Text>> {
    Ok(Arc::new(match arguments {
        [] => Text::default(),
        [only] => return piece(only),
        [count @ Value::Number(_), character] => {
            check_length(count.as_size()?)?;
            piece(character)?.repeat(count.as_size()? as usize).into()
        }
        [Value::CString(text), count] => {
            count.as_position(text.len())?;
            text.slice(part(text, &Number::int(0).into(), Some(count))?)
        }
        [Value::String(text) | Value::CString(text), start, count @ ..] => {
            text.slice(part(text, start, count.first())?)
        }
        _ => return Err("opdoc does not evaluate a string made from these arguments".into()),
    }))
}

fn spliced(text: &Text, range: Range<usize>, new: &Text) -> Outcome<Text> {
    text.get(range.clone()).ok_or(NOT_UTF8)?;
    let mut result = text.slice(0..range.start);
    append(&mut result, new)?;
    result.push_slice(text, range.end..text.len());
    Ok(result)
}

pub fn with_byte(text: &Text, index: usize, character: &Value) -> Outcome<Text> {
    if character.as_size()? as u8 == text.as_bytes()[index] {
        Ok(text.clone())
    } else {
        spliced(text, index..index + 1, &*piece(character)?)
    }
}

/// What ONNX's `ReplaceAll` and Abseil's like do, and how many they replace.
pub fn replace_all(text: &Text, from: &str, to: &Text) -> Outcome<(Text, usize)> {
    if from.is_empty() {
        return Err("replacing an empty string never ends".into());
    }
    let count = text.matches(from).count();
    check_length(text.len() as u64 + count as u64 * (to.len().max(to.pieces().len() * 16)) as u64)?;
    Ok((text.replace(from, to), count))
}

fn search(text: &[u8], name: &str, arguments: &[Value]) -> Outcome<Option<usize>> {
    let ([needle] | [needle, _]) = arguments else { return Err(unsupported(name)) };
    let needle = piece(needle)?;
    let is_backwards = name == "rfind" || name.starts_with("find_last");
    let from = arguments.get(1).map_or(Ok(if is_backwards { u64::MAX } else { 0 }), Value::as_size)?;
    let (is_past_end, from) = (from > text.len() as u64, from.min(text.len() as u64) as usize);
    let is_wanted = |byte: &u8| needle.as_bytes().contains(byte) != name.ends_with("not_of");
    Ok(match name {
        "find" => memmem::find(&text[from..], needle.as_bytes()).filter(|_| !is_past_end).map(|at| from + at),
        "rfind" => memmem::rfind(&text[..text.len().min(from + needle.len())], needle.as_bytes()),
        _ if is_backwards => text[..text.len().min(from + 1)].iter().rposition(is_wanted),
        _ => text[from..].iter().position(is_wanted).map(|at| from + at),
    })
}

/// A method that leaves the string as it is, or `None` for any other.
fn inspect<'p>(text: &Arc<Text>, name: &str, arguments: &[Value<'p>]) -> Outcome<Option<Value<'p>>> {
    Ok(Some(match (name, arguments) {
        ("size" | "length", []) => Number::size(text.len()).into(),
        ("empty", []) => Value::bool(text.is_empty()),
        ("c_str" | "data", []) if !text.contains('\0') => Value::CString(text.clone()),
        ("substr", []) => Value::String(text.clone()),
        ("substr", [start, count @ ..]) => Value::string(text.slice(part(text, start, count.first())?)),
        (
            "find" | "rfind" | "find_first_of" | "find_last_of" | "find_first_not_of" | "find_last_not_of",
            _,
        ) => {
            let found = search(text.as_bytes(), name, arguments)?;
            found.map_or(Number::NO_POSITION, Number::size).into()
        }
        ("starts_with", [part]) => Value::bool(text.starts_with(piece(part)?.as_str())),
        ("ends_with", [part]) => Value::bool(text.ends_with(piece(part)?.as_str())),
        ("contains", [part]) => Value::bool(text.contains(piece(part)?.as_str())),
        ("compare", [other]) => difference(text, other.as_text()?).into(),
        ("compare", [start, count, other]) => {
            difference(&text[part(text, start, Some(count))?], other.as_text()?).into()
        }
        ("reserve" | "shrink_to_fit", _) => Value::Void,
        _ => return Ok(None),
    }))
}

/// What glibc's `memcmp` and libstdc++'s `compare` give. Only its sign is promised.
pub fn difference(a: &str, b: &str) -> Number {
    let unequal = a.bytes().zip(b.bytes()).find(|(a, b)| a != b);
    Number::int(unequal.map_or(a.len() as i32 - b.len() as i32, |(a, b)| i32::from(a) - i32::from(b)))
}

/// The range that a changing method replaces, and what with.
fn change(text: &Text, name: &str, arguments: &[Value]) -> Outcome<(Range<usize>, Arc<Text>)> {
    let end = text.len();
    Ok(match (name, arguments) {
        ("+=" | "push_back" | "append", _) => (end..end, from_arguments(arguments)?),
        ("assign", _) | ("clear" | "erase", []) => (0..end, from_arguments(arguments)?),
        ("pop_back", []) if end > 0 => (end - 1..end, Arc::default()),
        ("insert", [Value::Iterator(_, at), rest @ ..]) if *at <= end => (*at..*at, from_arguments(rest)?),
        ("insert", [at, rest @ ..]) => (part(text, at, Some(&Number::int(0).into()))?, from_arguments(rest)?),
        ("replace", [at, count, rest @ ..]) => (part(text, at, Some(count))?, from_arguments(rest)?),
        ("erase", [Value::Iterator(_, from), Value::Iterator(_, to)]) => (*from..*to, Arc::default()),
        ("erase", [Value::Iterator(_, at)]) => (*at..at + 1, Arc::default()),
        ("erase", [at, count @ ..]) => (part(text, at, count.first())?, Arc::default()),
        ("resize", [length, ..]) if length.as_size()? <= end as u64 => {
            (length.as_position(end)?..end, Arc::default())
        }
        ("resize", [length, fill]) => (
            end..end,
            from_arguments(&[
                Number::Int((length.as_size()? - end as u64).into(), IntType::SIZE).into(),
                fill.clone(),
            ])?,
        ),
        _ => return Err(unsupported(name)),
    })
}

impl<'p> Evaluator<'p> {
    pub(super) fn string_method(
        &mut self,
        place: Place<'p>,
        name: &str,
        arguments: &[Value<'p>],
        span: Span,
    ) -> Operand<'p> {
        let is_change = name == "+=" || super::MUTATING_METHODS.contains(&name);
        let text = match (place.peek().unwrap_or(Value::Void), arguments.iter().find_map(Value::cause)) {
            (Value::String(text), None) => text,
            (Value::String(_), Some(cause)) => {
                let target = Operand::Place(place);
                return self.fail_call(
                    (**cause).clone(),
                    if is_change { std::slice::from_ref(&target) } else { &[] },
                );
            }
            (unknown, _) => return unknown.into(),
        };
        if let Some(position) = self.position_method(&place, text.len(), name, arguments, span) {
            return position;
        } else if !is_change {
            // A view is held as a string, and only a shortened one's `data()` would show the difference.
            let unit = self.context.unit;
            if name == "data"
                && unit.list.file.text().contains("string_view")
                && unit.list.file.text().contains("substr")
            {
                return Value::unknown("opdoc does not follow where a shortened view's `data()` ends", span)
                    .into();
            }
            self.spend(if matches!(name, "size" | "length" | "empty") { 0 } else { text.len() / 256 });
            let result =
                inspect(&text, name, arguments).and_then(|result| result.ok_or_else(|| unsupported(name)));
            return match result {
                Ok(value) => value.into(),
                Err(reason) => {
                    self.fail_call(opdoc_source::Unknown::new(reason, span), &[Operand::Place(place)])
                }
            };
        }
        let planned = change(&text, name, arguments);
        let is_append = planned.as_ref().is_ok_and(|(range, _)| range.start == text.len());
        self.spend(planned.as_ref().map_or(0, |(_, new)| new.len() / 32 + new.pieces().len()));
        self.spend(if is_append { 0 } else { text.len() / 32 + text.pieces().len() });
        drop(text);
        let done = self.modify(&place, span, |value| {
            let (Value::String(text), (range, new)) = (value, planned?) else { return Ok(()) };
            if range.start == text.len() && range.is_empty() {
                return append(Arc::make_mut(text), &new);
            }
            *text = Arc::new(spliced(text, range, &new)?);
            Ok(())
        });
        match (done, arguments.first()) {
            (Err(cause), _) => Value::Unknown(cause).into(),
            (Ok(()), Some(iterator @ Value::Iterator(..))) => iterator.clone().into(),
            (Ok(()), _) => Operand::Place(place),
        }
    }
}
