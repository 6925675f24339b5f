//! `std::ostringstream`, and how C++ prints numbers.

use std::rc::Rc;

use opdoc_source::{Span, Text};

use super::calls::unsupported;
use super::memory::Place;
use super::value::Value;
use super::{Evaluator, Outcome, strings};
use crate::number::{IntType, Number};

#[derive(Clone)]
pub struct Stream {
    pub text: Text,
    precision: usize,
    is_fixed: bool,
    spells_bools: bool,
}

impl Default for Stream {
    fn default() -> Self {
        Self { text: Text::default(), precision: 6, is_fixed: false, spells_bools: false }
    }
}

impl Stream {
    pub fn insert(&mut self, item: &Value) -> Outcome<()> {
        let printed = match item {
            Value::CString(text) | Value::String(text) => return strings::append(&mut self.text, text),
            Value::Number(Number::Int(flag, IntType::BOOL)) if self.spells_bools => (*flag != 0).to_string(),
            Value::Number(Number::Int(_, IntType { bits: 8, .. })) => {
                strings::from_characters(std::slice::from_ref(item))?
            }
            Value::Number(Number::Int(int, _)) => int.to_string(),
            Value::Number(number) if self.is_fixed => fixed(number.to_f64(), self.precision)?,
            Value::Number(number) => general(number.to_f64(), self.precision)?,
            Value::Manipulator("endl", _) => "\n".into(),
            Value::Manipulator(name, argument) => {
                match *name {
                    "setprecision" => self.precision = *argument,
                    "fixed" => self.is_fixed = true,
                    _ => self.spells_bools = *name == "boolalpha",
                }
                return Ok(());
            }
            _ => return Err("opdoc does not print this type".into()),
        };
        strings::append(&mut self.text, &printed.into())
    }
}

/// `%.Nf`.
pub fn fixed(value: f64, precision: usize) -> Outcome<String> {
    if value.is_nan() {
        Err("the sign of a NaN depends on the processor".into())
    } else {
        Ok(format!("{value:.precision$}"))
    }
}

/// `%.Ng`.
fn general(value: f64, precision: usize) -> Outcome<String> {
    let digits = precision.max(1) - 1;
    let scientific = format!("{value:.digits$e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return fixed(value, 0) };
    let exponent: i32 = exponent.parse().unwrap_or_default();
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    Ok(match usize::try_from(digits as i32 - exponent) {
        Ok(decimals) if exponent >= -4 => trimmed(&fixed(value, decimals)?),
        _ => format!("{}e{exponent:+03}", trimmed(mantissa)),
    })
}

impl<'p> Evaluator<'p> {
    pub(super) fn stream_insert(&mut self, place: &Place<'p>, item: &Value<'p>, span: Span) {
        self.spend(item.weight());
        match item {
            Value::Unknown(cause) => place.spoil(cause),
            _ => drop(self.modify(place, span, |stream| match stream {
                Value::Stream(stream) => Rc::make_mut(stream).insert(item),
                _ => Ok(()),
            })),
        }
    }

    pub(super) fn stream_method(
        &mut self,
        place: &Place<'p>,
        name: &str,
        arguments: &[Value<'p>],
        span: Span,
    ) -> Value<'p> {
        if let ("str", [], Ok(Value::Stream(stream))) = (name, arguments, place.peek()) {
            self.spend(stream.text.len() / 32 + stream.text.pieces().len());
            return Value::string(stream.text.clone());
        }
        let done = self.modify(place, span, |stream| {
            match (name, arguments, stream) {
                ("clear" | "flush", [], _) => {}
                ("str", [text], Value::Stream(stream)) if text.as_text()?.is_empty() => {
                    Rc::make_mut(stream).text = Text::default()
                }
                ("precision", [digits], Value::Stream(stream)) => {
                    Rc::make_mut(stream).precision = digits.as_position(100)?
                }
                _ => return Err(unsupported(name)),
            }
            Ok(())
        });
        done.map_or_else(Value::Unknown, |()| Value::Void)
    }
}
