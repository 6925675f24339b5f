//! The type of an expression that is not evaluated, shown by a value of that type.

use super::Evaluator;
use super::names::Meaning;
use super::types::{Container, Ty};
use super::value::{Operand, Value};
use crate::number::{Number, NumberType, Operator};
use crate::syntax::{Expr, ExprKind, SuffixKind};

fn one<'p>(ty: &Ty<'p>) -> Option<Value<'p>> {
    match ty {
        Ty::Number(ty) => Number::int(1).convert(*ty).ok().map(Value::Number),
        Ty::String => Some(Value::string("")),
        Ty::CString => Some(Value::CString(Default::default())),
        Ty::List(container, element) => Some(Value::list(*container, (**element).clone(), Vec::new())),
        _ => None,
    }
}

fn common<'p>(a: Value<'p>, b: Value<'p>) -> Option<Value<'p>> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => one(&Ty::Number(a.ty().common(b.ty()))),
        (string @ Value::String(_), _) | (_, string @ Value::String(_)) => Some(string),
        _ => None,
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn sample(&mut self, expr: &'p Expr) -> Option<Value<'p>> {
        self.spend(1);
        self.check_depth().ok()?;
        self.depth += 1;
        let sample = self.sample_kind(expr);
        self.depth -= 1;
        sample
    }

    fn sample_kind(&mut self, expr: &'p Expr) -> Option<Value<'p>> {
        match &expr.kind {
            ExprKind::Number(_) | ExprKind::Text(..) | ExprKind::Null => Some(self.value(expr)),
            ExprKind::Name(path) => match self.meaning(path) {
                Meaning::Operand(Operand::Place(place)) => {
                    place.peek().ok().filter(|it| it.cause().is_none()).or_else(|| one(&place.ty()))
                }
                Meaning::Operand(Operand::Value(value)) => Some(value).filter(|it| it.cause().is_none()),
                Meaning::Type(ty) => one(&ty),
                Meaning::Nothing(_) => None,
            },
            ExprKind::Cast(parts) => one(&self.resolve_type(&parts.0)),
            ExprKind::Unary(crate::number::Sign::Not, _) => Some(Value::bool(true)),
            ExprKind::Unary(_, operand) => common(self.sample(operand)?, Number::int(1).into()),
            ExprKind::Step(_, operand) => self.sample(operand),
            ExprKind::Assign(_, parts) => self.sample(&parts[0]),
            ExprKind::SizeOf(_) => Some(Number::size(1).into()),
            ExprKind::Dereference(operand) => element_of(self.sample(operand)?),
            ExprKind::Ternary(parts) => {
                let (yes, no) = (self.sample(&parts[1])?, self.sample(&parts[2])?);
                if yes.ty() == no.ty() { Some(yes) } else { common(yes, no) }
            }
            ExprKind::Binary(first, rest) => {
                rest.iter().fold(self.sample(first), |left, (operator, right)| match operator {
                    Operator::Comma => self.sample(right),
                    Operator::ShiftLeft | Operator::ShiftRight => common(left?, Number::int(1).into()),
                    _ if matches!(operator, Operator::And | Operator::Or)
                        || operator.compare(None).is_some() =>
                    {
                        Some(Value::bool(true))
                    }
                    _ => common(left?, self.sample(right)?),
                })
            }
            ExprKind::Postfix(base, suffixes) => {
                let is_cast = matches!(&base.kind, ExprKind::Name(path) if matches!(self.meaning(path), Meaning::Type(_)));
                suffixes
                    .iter()
                    .skip(usize::from(is_cast))
                    .try_fold(self.sample(base)?, |value, suffix| self.sample_suffix(value, &suffix.kind))
            }
            _ => None,
        }
    }

    fn sample_suffix(&mut self, value: Value<'p>, suffix: &'p SuffixKind) -> Option<Value<'p>> {
        match (suffix, value) {
            (SuffixKind::Step(_), value) => Some(value),
            (SuffixKind::Index(_), value) => element_of(value),
            (SuffixKind::Call(_), Value::Functions(overloads)) => one(&self.common_result(&overloads)?),
            (SuffixKind::Call(_), Value::Adapted(adapted)) => {
                adapted.1.first().map_or(Some(adapted.0.clone()), one)
            }
            (SuffixKind::Call(_), Value::Closure(closure)) => {
                let name = closure.function.result.as_ref()?;
                one(&self.within(closure.context.clone(), |evaluator| evaluator.resolve_type(name)))
            }
            (SuffixKind::Call(_), Value::Library("to_string")) => one(&Ty::String),
            (SuffixKind::Member(name, None, false), Value::Record(record)) => {
                record.fields.iter().find(|(field, _)| **field == **name).map(|(_, value)| value.clone())
            }
            (
                SuffixKind::Member(name, Some(_), false),
                value @ (Value::String(_) | Value::List(_) | Value::Stream(_)),
            ) => match &**name {
                "size" | "length" | "find" | "rfind" | "count" => Some(Number::size(1).into()),
                "empty" => Some(Value::bool(true)),
                "substr" | "str" => one(&Ty::String),
                "c_str" => one(&Ty::CString),
                "at" | "front" | "back" => element_of(value),
                _ => None,
            },
            _ => None,
        }
    }
}

fn element_of(value: Value<'_>) -> Option<Value<'_>> {
    match value {
        Value::String(_) | Value::CString(_) => {
            one(&Ty::Number(NumberType::Int(crate::number::IntType::CHAR)))
        }
        Value::List(list) if matches!(list.container, Container::Sorted { .. }) => match &list.element {
            Ty::Pair(types) => one(&types[1]),
            _ => None,
        },
        Value::List(list) => {
            list.items.first().filter(|it| it.cause().is_none()).cloned().or_else(|| one(&list.element))
        }
        _ => None,
    }
}
