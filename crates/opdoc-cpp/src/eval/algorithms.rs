//! The everyday parts of `<algorithm>`.

use std::cmp::Ordering;

use opdoc_source::Span;

use super::calls::unsupported;
use super::operators::order;
use super::value::{Operand, Value};
use super::{Evaluator, Outcome};
use crate::number::{IntType, Number};

pub const NAMES: [&str; 8] =
    ["count", "find", "find_if", "for_each", "replace", "reverse", "sort", "transform"];

impl<'p> Evaluator<'p> {
    pub(super) fn algorithm(
        &mut self,
        name: &str,
        arguments: &[Value<'p>],
        span: Span,
    ) -> Outcome<Value<'p>> {
        let [first @ Value::Iterator(place, start), last, rest @ ..] = arguments else {
            return Err(unsupported(name));
        };
        let mut items = self.between(first, last, span)?;
        let equals = |a: &Value<'p>, b: &Value<'p>| Ok::<_, String>(order(a, b)? == Some(Ordering::Equal));
        let mut target = (place, *start);
        match (name, rest) {
            ("count", [wanted]) => {
                let count =
                    items.iter().map(|item| equals(item, wanted).map(i128::from)).sum::<Outcome<i128>>()?;
                return Ok(Number::Int(count, IntType::LONG).into());
            }
            ("find" | "find_if" | "for_each", [wanted]) => {
                for (nth, item) in items.iter().enumerate() {
                    let is_found = match name {
                        "find" => equals(item, wanted)?,
                        _ => {
                            let result =
                                self.apply(wanted, Operand::Place(place.child(start + nth)), span)?;
                            name == "find_if" && result.is_true()?
                        }
                    };
                    if is_found {
                        return Ok(Value::Iterator(place.clone(), start + nth));
                    }
                }
                return Ok(last.clone());
            }
            ("reverse", []) => items.reverse(),
            ("sort", []) => {
                for item in &items {
                    order(item, item)?.ok_or("NaN has no order")?;
                }
                self.spend(items.len() * 8);
                items.sort_by(|a, b| order(a, b).ok().flatten().unwrap_or(Ordering::Equal));
            }
            ("replace", [old, new]) => {
                for item in &mut items {
                    if equals(item, old)? {
                        *item = new.clone();
                    }
                }
            }
            ("transform", [Value::Iterator(output, at), function]) => {
                items = items
                    .into_iter()
                    .map(|item| self.apply(function, item.into(), span))
                    .collect::<Outcome<_>>()?;
                target = (output, *at);
            }
            _ => return Err(unsupported(name)),
        }
        let end = target.1 + items.len();
        for (index, item) in (target.1..).zip(items) {
            self.check_budget()?;
            self.write(&target.0.child(index), item, span);
        }
        Ok(Value::Iterator(target.0.clone(), end))
    }

    fn apply(&mut self, function: &Value<'p>, argument: Operand<'p>, span: Span) -> Outcome<Value<'p>> {
        let result = self.call(function, vec![argument], span);
        match self.read(&result, span) {
            Value::Unknown(cause) => Err(cause.reason.clone()),
            value => Ok(value),
        }
    }
}
