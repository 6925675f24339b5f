//! Binary operators.

use std::cmp::Ordering;
use std::sync::Arc;

use opdoc_source::{Span, Unknown};

use super::types::{Container, Ty};
use super::value::{Operand, Value};
use super::{Evaluator, Outcome, strings};
use crate::number::{IntType, Number, Operator};
use crate::syntax::Expr;

impl<'p> Evaluator<'p> {
    pub(super) fn chain(&mut self, first: &'p Expr, rest: &'p [(Operator, Expr)]) -> Operand<'p> {
        let mut start = self.now();
        let mut left = self.evaluate(first);
        for (operator, right) in rest {
            let span = self.span(&(first.tokens.start..right.tokens.end));
            left = match (operator, left) {
                (Operator::Comma, _) => {
                    start = self.now();
                    self.evaluate(right)
                }
                (Operator::And | Operator::Or, left) => self.logical(*operator, &left, right, span),
                (Operator::ShiftLeft, Operand::Place(stream)) if stream.ty() == Ty::Stream => {
                    let operands = [Operand::Place(stream.clone()), self.evaluate(right)];
                    match self.overloaded(right.tokens.start - 1, &operands, span) {
                        Some(Operand::Value(Value::Unknown(cause))) => stream.spoil(&cause),
                        Some(_) => {}
                        None => {
                            let item = self.read(&operands[1], span);
                            self.stream_insert(&stream, &item, span);
                        }
                    }
                    Operand::Place(stream)
                }
                (_, left) => {
                    // Moving a plain value on lets a chain of `+` append in place.
                    let left = if let Operand::Value(value) = left { value } else { self.read(&left, span) };
                    let evaluated =
                        self.unordered(Some(start), std::iter::once(right), |it, _, expr| it.evaluate(expr));
                    let value = self.read(&evaluated[0], span);
                    let own = self.overloaded(
                        right.tokens.start - 1,
                        &[left.clone().into(), value.clone().into()],
                        span,
                    );
                    own.unwrap_or_else(|| self.operate(*operator, left, value, span).into())
                }
            };
        }
        left
    }

    fn logical(
        &mut self,
        operator: Operator,
        left: &Operand<'p>,
        right: &'p Expr,
        span: Span,
    ) -> Operand<'p> {
        let truth = |value: Value<'p>| match value {
            Value::Unknown(cause) => Err((*cause).clone()),
            value => value.is_true().map_err(|reason| Unknown::new(reason, span)),
        };
        let result = match truth(self.read(left, span)) {
            Ok(flag) if flag == (operator == Operator::Or) => Ok(flag),
            Ok(_) => truth(self.value(right)),
            Err(unknown) => return self.give_up(right.tokens.clone(), unknown),
        };
        result.map_or_else(|unknown| Value::Unknown(unknown.into()), Value::bool).into()
    }

    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: Value<'p>,
        right: Value<'p>,
        span: Span,
    ) -> Value<'p> {
        let copied = if left.is_shared() || operator != Operator::Add { left.weight() } else { 0 };
        self.spend(copied + right.weight());
        // What is written through a pointer that has become unknown could land anywhere in its container.
        let is_pointer = |value: &&Value| matches!(value, Value::Iterator(..) | Value::Pointer(_));
        let pointers: Vec<Operand> =
            [&left, &right].into_iter().filter(is_pointer).cloned().map(Operand::Value).collect();
        let result = apply(operator, left, right).unwrap_or_else(|reason| Value::unknown(reason, span));
        if let Some(cause) = result.cause() {
            self.doubt_operands(&pointers, cause);
        }
        result
    }
}

fn apply<'p>(operator: Operator, left: Value<'p>, right: Value<'p>) -> Outcome<Value<'p>> {
    let is_string = |value: &Value| matches!(value, Value::String(_));
    Ok(match (operator, left, right) {
        (_, unknown @ Value::Unknown(_), _) | (_, _, unknown @ Value::Unknown(_)) => unknown,
        (_, Value::Number(left), Value::Number(right)) => left.binary(operator, right)?.into(),
        (Operator::Add, left, right) if is_string(&left) || is_string(&right) => {
            let mut text = if let Value::String(text) = left { text } else { strings::piece(&left)? };
            strings::append(Arc::make_mut(&mut text), &*strings::piece(&right)?)?;
            Value::String(text)
        }
        (
            Operator::Add | Operator::Subtract,
            Value::Iterator(place, at),
            Value::Number(Number::Int(by, _)),
        ) => {
            let moved = if operator == Operator::Add { at as i128 + by } else { at as i128 - by };
            Value::Iterator(place, usize::try_from(moved).map_err(|_| "this moves out of range")?)
        }
        (Operator::Add, Value::List(list), Value::Number(Number::Int(by @ 0.., _)))
            if list.container == Container::Array =>
        {
            let copy = super::Place::new(Value::List(list), Ty::Any, true);
            Value::Iterator(copy, usize::try_from(by).map_err(|_| "this moves out of range")?)
        }
        (Operator::Add, Value::CString(text), Value::Number(Number::Int(by, IntType { bits: 32.., .. }))) => {
            let rest =
                usize::try_from(by).ok().and_then(|by| text.get(by..)).ok_or("this moves out of range")?;
            Value::CString(Arc::new(text.slice(text.range_of(rest))))
        }
        (Operator::Equal | Operator::NotEqual, Value::Pointer(a), Value::Pointer(b)) if a.ty() == b.ty() => {
            Value::bool(a.is_same(&b) == (operator == Operator::Equal))
        }
        (Operator::Subtract, Value::Iterator(a, from), Value::Iterator(b, to)) if a.is_same(&b) => {
            Number::Int(from as i128 - to as i128, IntType::LONG).into()
        }
        (Operator::Equal | Operator::NotEqual, Value::Null, other)
        | (Operator::Equal | Operator::NotEqual, other, Value::Null) => {
            Value::bool(other.is_true()? == (operator == Operator::NotEqual))
        }
        (_, left, right) => {
            operator.compare(None).ok_or("opdoc does not evaluate this operator on these types")?;
            Value::bool(operator.compare(order(&left, &right)?).unwrap_or_default())
        }
    })
}

/// How two values compare. `None` is for NaN.
pub fn order<'p>(left: &Value<'p>, right: &Value<'p>) -> Outcome<Option<Ordering>> {
    fn in_turn<'a, 'p: 'a>(
        pairs: impl Iterator<Item = (&'a Value<'p>, &'a Value<'p>)>,
        last: Ordering,
    ) -> Outcome<Option<Ordering>> {
        pairs.map(|(a, b)| order(a, b)).find(|it| *it != Ok(Some(Ordering::Equal))).unwrap_or(Ok(Some(last)))
    }
    match (left, right) {
        (Value::Unknown(cause), _) | (_, Value::Unknown(cause)) => Err(cause.reason.clone()),
        (Value::Number(a), Value::Number(b)) => {
            let ty = a.ty().common(b.ty());
            Ok(match (a.convert(ty)?, b.convert(ty)?) {
                (Number::Int(a, _), Number::Int(b, _)) => Some(a.cmp(&b)),
                (a, b) => a.to_f64().partial_cmp(&b.to_f64()),
            })
        }
        (Value::CString(_), Value::CString(_)) => {
            Err("this compares the addresses of two C strings, which only a linker knows".into())
        }
        (Value::String(a) | Value::CString(a), Value::String(b) | Value::CString(b)) => {
            Ok(Some(a.as_str().cmp(b.as_str())))
        }
        (Value::Iterator(a, from), Value::Iterator(b, to)) if a.is_same(b) => Ok(Some(from.cmp(to))),
        (Value::List(a), Value::List(b)) if a.container != Container::Array => {
            in_turn(a.items.iter().zip(&b.items), a.items.len().cmp(&b.items.len()))
        }
        (Value::Record(a), Value::Record(b)) if matches!(a.ty, Ty::Pair(_)) => {
            in_turn(a.fields.iter().zip(&b.fields).map(|(a, b)| (&a.1, &b.1)), Ordering::Equal)
        }
        _ => Err("opdoc does not compare these types".into()),
    }
}
