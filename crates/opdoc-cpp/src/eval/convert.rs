//! Conversions and constructors.

use std::rc::Rc;

use opdoc_source::Span;

use super::containers::insert_sorted;
use super::types::{Container, Ty};
use super::value::{Operand, Value};
use super::{Evaluator, Outcome, strings};
use crate::limits;
use crate::number::{IntType, Number, NumberType};

impl<'p> Evaluator<'p> {
    pub(super) fn convert(&mut self, value: Value<'p>, ty: &Ty<'p>, span: Span) -> Value<'p> {
        self.try_convert(value, ty, span).unwrap_or_else(|reason| Value::unknown(reason, span))
    }

    fn try_convert(&mut self, value: Value<'p>, ty: &Ty<'p>, span: Span) -> Outcome<Value<'p>> {
        Ok(match (value, ty) {
            (_, Ty::Void) => Value::Void,
            (value @ Value::Unknown(_), _) => value,
            (Value::List(list), _) if list.container == Container::Braces => {
                self.convert_braces(Rc::unwrap_or_clone(list).items, ty, span)?
            }
            (value, Ty::Any) => value,
            (Value::Number(number), Ty::Number(ty)) => number.convert(*ty)?.into(),
            (value, Ty::Number(NumberType::Int(IntType::BOOL))) => Value::bool(value.is_true()?),
            (Value::CString(text) | Value::String(text), Ty::String) => Value::String(text),
            (Value::Number(Number::Int(0, _)), Ty::CString | Ty::Pointer) => Value::Null,
            (value @ (Value::Null | Value::CString(_)), Ty::CString)
            | (value @ (Value::Null | Value::Pointer(_) | Value::Iterator(..)), Ty::Pointer)
            | (value @ Value::Null, Ty::Function(_))
            | (
                value @ (Value::Null | Value::Closure(_) | Value::Functions(_) | Value::Adapted(_)),
                Ty::Opaque(_),
            ) => value,
            (
                value @ (Value::Closure(_)
                | Value::Functions(_)
                | Value::Adapted(_)
                | Value::Record(_)
                | Value::Library(_)),
                Ty::Function(signature),
            ) => {
                let converts =
                    signature.iter().any(|ty| matches!(ty, Ty::Number(_) | Ty::String | Ty::List(..)));
                if converts && value.ty() != *ty {
                    self.referrers.keep(Value::Adapted(Rc::new((value, signature.clone()))))
                } else {
                    value
                }
            }
            (Value::List(list), Ty::List(container, element)) if list.container != Container::Array => {
                if list.container == *container && (list.element == **element || **element == Ty::Any) {
                    Value::List(list)
                } else {
                    self.collect_list(list.items.clone(), *container, element, span)?
                }
            }
            (Value::Record(record), Ty::Pair(_)) if matches!(record.ty, Ty::Pair(_)) => {
                self.convert_braces(record.fields.iter().map(|(_, field)| field.clone()).collect(), ty, span)?
            }
            (value, _) if value.ty() == *ty => value,
            (_, Ty::Opaque(name)) => return Err(format!("opdoc does not know the type `{name}`")),
            _ => return Err("this value does not convert to its type".into()),
        })
    }

    fn convert_braces(&mut self, mut items: Vec<Value<'p>>, ty: &Ty<'p>, span: Span) -> Outcome<Value<'p>> {
        let is_range = matches!(*items, [Value::Iterator(..), Value::Iterator(..)]);
        let is_copy = matches!(&*items, [only] if only.ty() == *ty);
        match ty {
            _ if is_copy => Ok(items.swap_remove(0)),
            Ty::Any => {
                let element = items.first().map_or(Ty::Any, Value::ty);
                Ok(Value::list(Container::Vector, element, items))
            }
            Ty::List(container, element) if !is_range => {
                // `std::array` may be filled through a second pair of braces.
                if let (Container::Fixed(2..), [Value::List(inner)]) = (container, &*items) {
                    items = inner.items.clone();
                }
                self.collect_list(items, *container, element, span)
            }
            Ty::Pair(types) if items.len() == 2 => {
                let [first, second] = [0, 1].map(|nth| self.convert(items[nth].clone(), &types[nth], span));
                Ok(Value::pair(first, second))
            }
            Ty::Class(class) => self.new_object(class, items.into_iter().map(Operand::Value).collect(), span),
            Ty::String if !items.is_empty() && items.iter().all(|item| matches!(item, Value::Number(_))) => {
                strings::from_characters(&items).map(Value::string)
            }
            _ => Ok(self.construct(ty, items.into_iter().map(Operand::Value).collect(), span)),
        }
    }

    pub(super) fn collect_list(
        &mut self,
        mut items: Vec<Value<'p>>,
        container: Container,
        element: &Ty<'p>,
        span: Span,
    ) -> Outcome<Value<'p>> {
        let element =
            if *element == Ty::Any { items.first().map_or(Ty::Any, Value::ty) } else { element.clone() };
        if let Container::Fixed(length) = container {
            self.check_budget()?;
            items.resize(length, Value::list(Container::Braces, Ty::Any, Vec::new()));
        }
        self.spend(items.len());
        let mut converted = Vec::with_capacity(items.len());
        for item in items {
            let item = self.convert(item, &element, span);
            match container {
                Container::Sorted { .. } if item.cause().is_some() => return Ok(item),
                Container::Sorted { is_map, .. } => drop(insert_sorted(&mut converted, item, is_map)?),
                _ => converted.push(item),
            }
        }
        Ok(Value::list(container, element, converted))
    }

    /// `T(arguments)`.
    pub(super) fn construct(&mut self, ty: &Ty<'p>, operands: Vec<Operand<'p>>, span: Span) -> Value<'p> {
        let arguments: Vec<_> = operands.iter().map(|operand| self.read(operand, span)).collect();
        let outcome = match arguments.iter().find(|argument| argument.cause().is_some()) {
            _ if let Ty::Class(class) = ty
                && !matches!(&*arguments, [only] if only.ty() == *ty || only.cause().is_some()) =>
            {
                self.new_object(class, operands.clone(), span)
            }
            Some(unknown) if !matches!(ty, Ty::Builder) => Ok(unknown.clone()),
            _ => self.try_construct(ty, &arguments, span),
        };
        let value = outcome.unwrap_or_else(|reason| Value::unknown(reason, span));
        if let (Value::Unknown(cause), Ty::Opaque(_) | Ty::Class(_)) = (&value, ty) {
            self.doubt_operands(&operands, cause);
        }
        self.spend(value.weight());
        value
    }

    fn try_construct(&mut self, ty: &Ty<'p>, arguments: &[Value<'p>], span: Span) -> Outcome<Value<'p>> {
        Ok(match (ty, arguments) {
            (Ty::Builder, [builder @ Value::Builder(_)]) => builder.clone(),
            (Ty::Builder, _) => Value::Builder(Rc::default()),
            (Ty::Number(ty), []) => Number::int(0).convert(*ty)?.into(),
            (Ty::CString | Ty::Pointer | Ty::Function(_), []) => Value::Null,
            (Ty::Stream, []) => Value::Stream(Rc::default()),

            (Ty::Pair(types), []) => {
                let [first, second] = [0, 1].map(|nth| self.construct(&types[nth], Vec::new(), span));
                Value::pair(first, second)
            }
            (Ty::Pair(_), [_, _]) => self.convert_braces(arguments.to_vec(), ty, span)?,
            (Ty::String, [Value::List(_)]) => self.try_convert(arguments[0].clone(), ty, span)?,
            (Ty::String, [first @ Value::Iterator(..), last]) => {
                Value::string(strings::from_characters(&self.between(first, last, span)?)?)
            }
            (Ty::String, [Value::Number(_)]) => return Err("a string cannot be made from a number".into()),
            (Ty::String, _) => Value::String(strings::from_arguments(arguments)?),
            (Ty::List(container, element), []) => self.collect_list(Vec::new(), *container, element, span)?,
            (Ty::List(container, element), [first @ Value::Iterator(..), last]) => {
                let items = self.between(first, last, span)?;
                self.collect_list(items, *container, element, span)?
            }
            (Ty::List(Container::Vector, element), [count @ Value::Number(_), fill @ ..])
                if fill.len() <= 1 =>
            {
                let item = self.construct(element, fill.iter().cloned().map(Operand::Value).collect(), span);
                let count = count.as_position(limits::ITEMS).map_err(|_| super::containers::too_many())?;
                Value::list(Container::Vector, (**element).clone(), vec![item; count])
            }
            (_, [only]) => self.try_convert(only.clone(), ty, span)?,
            (Ty::Opaque(name), _) => return Err(format!("opdoc does not know the type `{name}`")),
            _ => return Err("opdoc does not evaluate this constructor".into()),
        })
    }
}
