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
    /// `fixed`, `scientific` or `defaultfloat`.
    notation: &'static str,
    is_hex: bool,
    spells_bools: bool,
    /// The least width of the next item.
    width: usize,
    fill: u8,
    pads_right: bool,
}

impl Default for Stream {
    fn default() -> Self {
        Self {
            text: Text::default(),
            precision: 6,
            notation: "defaultfloat",
            is_hex: false,
            spells_bools: false,
            width: 0,
            fill: b' ',
            pads_right: false,
        }
    }
}

pub const MANIPULATORS: [&str; 11] = [
    "endl",
    "flush",
    "fixed",
    "scientific",
    "defaultfloat",
    "boolalpha",
    "noboolalpha",
    "hex",
    "dec",
    "left",
    "right",
];

impl Stream {
    pub fn insert(&mut self, item: &Value) -> Outcome<()> {
        let printed = match item {
            Value::Manipulator(name, argument) => return self.manipulate(name, *argument),
            Value::CString(text) | Value::String(text) => text.clone(),
            Value::Number(number) => Text::from(self.print(*number)?).into(),
            _ => return Err("opdoc does not print this type".into()),
        };
        let padding = char::from(self.fill)
            .to_string()
            .repeat(std::mem::take(&mut self.width).saturating_sub(printed.len()));
        self.text.push_str(if self.pads_right { "" } else { &padding });
        strings::append(&mut self.text, &printed)?;
        self.text.push_str(if self.pads_right { &padding } else { "" });
        Ok(())
    }

    fn print(&self, number: Number) -> Outcome<String> {
        Ok(match (number, self.notation) {
            (Number::Int(flag, IntType::BOOL), _) if self.spells_bools => (flag != 0).to_string(),
            (Number::Int(_, IntType { bits: 8, .. }), _) => strings::from_characters(&[number.into()])?,
            (Number::Int(int, ty), _) if self.is_hex => format!("{:x}", int & ((1 << ty.bits) - 1)),
            (Number::Int(int, _), _) => int.to_string(),
            (_, "fixed") => fixed(number.to_f64(), self.precision)?,
            (_, "scientific") => match scientific(number.to_f64(), self.precision) {
                Some((mantissa, exponent)) => format!("{mantissa}e{exponent:+03}"),
                None => fixed(number.to_f64(), 0)?,
            },
            _ => general(number.to_f64(), self.precision)?,
        })
    }

    fn manipulate(&mut self, name: &'static str, argument: usize) -> Outcome<()> {
        match name {
            "endl" => return strings::append(&mut self.text, &"\n".into()),
            "setprecision" => self.precision = argument,
            "setw" => self.width = argument,
            "setfill" => self.fill = argument as u8,
            "fixed" | "scientific" | "defaultfloat" => self.notation = name,
            "boolalpha" | "noboolalpha" => self.spells_bools = name == "boolalpha",
            "hex" | "dec" => self.is_hex = name == "hex",
            "left" | "right" => self.pads_right = name == "left",
            _ => {}
        }
        Ok(())
    }
}

/// The mantissa and the exponent of a finite number.
fn scientific(value: f64, digits: usize) -> Option<(String, i32)> {
    let text = format!("{value:.digits$e}");
    let (mantissa, exponent) = text.split_once('e')?;
    Some((mantissa.into(), exponent.parse().ok()?))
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
    let Some((mantissa, exponent)) = scientific(value, digits) else { return fixed(value, 0) };
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    Ok(match usize::try_from(digits as i32 - exponent) {
        Ok(decimals) if exponent >= -4 => trimmed(&fixed(value, decimals)?),
        _ => format!("{}e{exponent:+03}", trimmed(&mantissa)),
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
