//! The everyday parts of `<algorithm>`.

use std::cmp::Ordering;

use opdoc_source::{Order, Span};

use super::calls::unsupported;
use super::operators::order;
use super::types::Ty;
use super::value::{Operand, Value};
use super::{Evaluator, Outcome};
use crate::number::{IntType, Number, Operator};

pub const NAMES: [&str; 17] = [
    "accumulate",
    "all_of",
    "any_of",
    "copy",
    "copy_if",
    "count",
    "count_if",
    "find",
    "find_if",
    "for_each",
    "none_of",
    "remove",
    "remove_if",
    "replace",
    "reverse",
    "sort",
    "transform",
];

/// The position of the iterator that `std::back_inserter` gives.
pub const APPENDS: usize = usize::MAX;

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
            (
                "count" | "count_if" | "any_of" | "all_of" | "none_of" | "remove" | "remove_if" | "copy_if",
                [.., wanted],
            ) => {
                let mut matches = Vec::new();
                for item in &items {
                    matches.push(match name {
                        "count" | "remove" => equals(item, wanted)?,
                        _ => self.apply(wanted, vec![item.clone().into()], span)?.is_true()?,
                    });
                    if name.ends_with("_of") && matches.last() == Some(&(name != "all_of")) {
                        return Ok(Value::bool(name == "any_of"));
                    }
                }
                let mut kept = matches.iter().map(|is_match| *is_match == (name == "copy_if"));
                match (name, rest) {
                    ("count" | "count_if", _) => {
                        return Ok(Number::Int(kept.filter(|it| !it).count() as i128, IntType::LONG).into());
                    }
                    ("remove" | "remove_if", _) => {}
                    ("copy_if", [Value::Iterator(output, at), _]) => target = (output, *at),
                    ("copy_if", _) => return Err(unsupported(name)),
                    _ => return Ok(Value::bool(name != "any_of")),
                }
                items.retain(|_| kept.next() == Some(true));
            }
            ("accumulate", [start, function @ ..]) => {
                return items.into_iter().try_fold(start.clone(), |total, item| {
                    let total = match function {
                        [function] => self.apply(function, vec![total.into(), item.into()], span)?,
                        _ => self.operate(Operator::Add, total, item, span),
                    };
                    Ok(self.convert(total, &start.ty(), span))
                });
            }
            ("copy", [Value::Iterator(output, at)]) => target = (output, *at),
            ("find" | "find_if" | "for_each", [wanted]) => {
                for (nth, item) in items.iter().enumerate() {
                    let is_found = match name {
                        "find" => equals(item, wanted)?,
                        _ => {
                            let result =
                                self.apply(wanted, vec![Operand::Place(place.child(start + nth))], span)?;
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
                items.order_by(|a, b| order(a, b).ok().flatten().unwrap_or(Ordering::Equal));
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
                    .map(|item| self.apply(function, vec![item.into()], span))
                    .collect::<Outcome<_>>()?;
                target = (output, *at);
            }
            _ => return Err(unsupported(name)),
        }
        if target.1 == APPENDS {
            for item in items {
                match target.0.ty() {
                    Ty::List(container, element) => self.container_method(
                        target.0.clone(),
                        (container, &element),
                        "push_back",
                        vec![item],
                        span,
                    ),
                    _ => self.string_method(target.0.clone(), "push_back", &[item], span),
                };
            }
            return Ok(Value::Void);
        }
        let end = target.1 + items.len();
        for (index, item) in (target.1..).zip(items) {
            self.check_budget()?;
            self.write(&target.0.child(index), item, span);
        }
        Ok(Value::Iterator(target.0.clone(), end))
    }

    fn apply(&mut self, function: &Value<'p>, arguments: Vec<Operand<'p>>, span: Span) -> Outcome<Value<'p>> {
        let result = self.call(function, arguments, span);
        match self.read(&result, span) {
            Value::Unknown(cause) => Err(cause.reason.clone()),
            value => Ok(value),
        }
    }
}
