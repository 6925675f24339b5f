//! Arrays, vectors, sets and maps.

use std::cmp::Ordering;
use std::rc::Rc;

use opdoc_source::{Span, Unknown};

use super::calls::unsupported;
use super::memory::Place;
use super::operators::order;
use super::types::{Container, Ty};
use super::value::{Operand, Value};
use super::{Evaluator, Outcome};
use crate::limits;
use crate::number::Number;

pub const UNORDERED: &str = "the order of an unordered container is up to the standard library";

pub fn too_many() -> String {
    format!("this grows past the limit of {} items", limits::ITEMS)
}

/// Where a key is in a set or a map, or else where it belongs.
fn locate<'p>(items: &[Value<'p>], key: &Value<'p>, is_map: bool) -> Outcome<Result<usize, usize>> {
    let mut failure = None;
    let position = items.binary_search_by(|item| {
        let own = match item {
            Value::Record(entry) if is_map => &entry.fields[0].1,
            _ => item,
        };
        order(own, key).map_err(|reason| failure = Some(reason)).ok().flatten().unwrap_or(Ordering::Equal)
    });
    failure.map_or(Ok(position), Err)
}

/// Adds an item unless its key is there, and returns where the key is.
pub fn insert_sorted<'p>(items: &mut Vec<Value<'p>>, item: Value<'p>, is_map: bool) -> Outcome<usize> {
    let key = match &item {
        Value::Record(entry) if is_map => entry.fields[0].1.clone(),
        _ => item.clone(),
    };
    if let Some(cause) = key.cause() {
        return Err(cause.reason.clone());
    }
    Ok(locate(items, &key, is_map)?.unwrap_or_else(|at| {
        items.insert(at, item);
        at
    }))
}

impl<'p> Evaluator<'p> {
    /// `owner[index]`.
    pub(super) fn element(&mut self, owner: Place<'p>, index: Value<'p>, span: Span) -> Operand<'p> {
        let (owner, offset) = match (self.read(&Operand::Place(owner.clone()), span), &index) {
            (unknown @ Value::Unknown(_), _) => return unknown.into(),
            // The caller may go on to write to it, and which element that is is unknown.
            (_, Value::Unknown(cause)) => return self.fail_call((**cause).clone(), &[Operand::Place(owner)]),
            (Value::List(list), _) if matches!(list.container, Container::Sorted { .. }) => {
                let (container, element) = (list.container, list.element.clone());
                drop(list);
                return self.container_method(owner, (container, &element), "[]", vec![index], span);
            }
            (Value::Iterator(place, at), _) => (place, at),
            _ => (owner, 0),
        };
        match index.as_position(u32::MAX as usize / 2) {
            Ok(index) => Operand::Place(owner.child(offset.saturating_add(index))),
            Err(reason) => Value::unknown(reason, span).into(),
        }
    }

    /// The methods that strings and vectors share, which name a position.
    pub(super) fn position_method(
        &self,
        place: &Place<'p>,
        length: usize,
        name: &str,
        arguments: &[Value<'p>],
        span: Span,
    ) -> Option<Operand<'p>> {
        let index = match (name, arguments) {
            ("begin" | "cbegin", []) => return Some(Value::Iterator(place.clone(), 0).into()),
            ("end" | "cend", []) => return Some(Value::Iterator(place.clone(), length).into()),
            ("front", []) => Some(0),
            ("back", []) => length.checked_sub(1),
            ("at", [index]) => index.as_position(length).ok(),
            _ => return None,
        };
        let out_of_range = || Value::unknown("this is out of range", span).into();
        Some(
            index
                .filter(|index| *index < length)
                .map_or_else(out_of_range, |index| Operand::Place(place.child(index))),
        )
    }

    /// The items from one iterator to another.
    pub(super) fn between(
        &mut self,
        first: &Value<'p>,
        last: &Value<'p>,
        span: Span,
    ) -> Outcome<Vec<Value<'p>>> {
        let (Value::Iterator(place, from), Value::Iterator(other, to)) = (first, last) else {
            return Err("this needs two iterators".into());
        };
        let whole = self.read(&Operand::Place(place.clone()), span);
        let items = whole.cause().map_or_else(|| whole.items(), |cause| Err(cause.reason.clone()))?;
        self.spend(items.len());
        let items = items.get(*from..*to).filter(|_| place.is_same(other));
        items.map(<[_]>::to_vec).ok_or_else(|| "these iterators do not span a range".into())
    }

    pub(super) fn container_method(
        &mut self,
        place: Place<'p>,
        kind: (Container, &Ty<'p>),
        name: &str,
        arguments: Vec<Value<'p>>,
        span: Span,
    ) -> Operand<'p> {
        let length = place.peek().and_then(|list| list.length()).unwrap_or_default();
        let is_element = matches!(name, "push_back" | "emplace_back");
        let outcome = match (name, kind.0, arguments.iter().find_map(Value::cause).filter(|_| !is_element)) {
            ("reserve" | "shrink_to_fit", ..) => Ok(Value::Void.into()),
            (_, _, Some(cause)) => return self.fail_call((**cause).clone(), &[Operand::Place(place)]),
            ("size", ..) => Ok(Value::from(Number::size(length)).into()),
            ("empty", ..) => Ok(Value::bool(length == 0).into()),
            ("begin" | "cbegin", Container::Sorted { is_ordered: false, .. }, _) => Err(UNORDERED.into()),
            (_, Container::Sorted { is_map, .. }, _)
                if !matches!(name, "begin" | "end" | "cbegin" | "cend" | "clear") =>
            {
                self.sorted_method(&place, (is_map, kind.1), name, arguments, span)
            }
            _ => match self.position_method(&place, length, name, &arguments, span) {
                Some(position) => Ok(position),
                None => self.vector_method(&place, (length, kind.1), name, arguments, span),
            },
        };
        outcome.unwrap_or_else(|reason| self.fail_call(Unknown::new(reason, span), &[Operand::Place(place)]))
    }

    fn vector_method(
        &mut self,
        place: &Place<'p>,
        (length, element): (usize, &Ty<'p>),
        name: &str,
        arguments: Vec<Value<'p>>,
        span: Span,
    ) -> Outcome<Operand<'p>> {
        let position = |value: &Value<'p>| match value {
            Value::Iterator(owner, at) if owner.is_same(place) && *at <= length => Ok(*at),
            _ => Err("this iterator is not in this container".to_owned()),
        };
        let vector = Ty::List(Container::Vector, Rc::new(element.clone()));
        let operands = |values: &[Value<'p>]| values.iter().cloned().map(Operand::Value).collect::<Vec<_>>();
        let one = |item| Value::list(Container::Vector, Ty::Any, vec![item]);
        let (range, new) = match (name, arguments.as_slice()) {
            ("push_back", [item]) => (length..length, one(self.convert(item.clone(), element, span))),
            ("emplace_back", parts) => (length..length, one(self.construct(element, operands(parts), span))),
            ("insert", [at, item]) if !matches!(item, Value::List(list) if list.container == Container::Braces) => {
                (position(at)?..position(at)?, one(self.convert(item.clone(), element, span)))
            }
            ("insert", [at, rest @ ..]) => {
                (position(at)?..position(at)?, self.construct(&vector, operands(rest), span))
            }
            ("assign", parts) | ("clear", parts @ []) => {
                (0..length, self.construct(&vector, operands(parts), span))
            }
            ("pop_back", []) if length > 0 => (length - 1..length, self.construct(&vector, Vec::new(), span)),
            ("erase", [first, last @ ..]) => {
                let end = last.first().map_or(Ok(position(first)? + 1), position)?;
                (position(first)?..end, self.construct(&vector, Vec::new(), span))
            }
            ("resize", [size, fill @ ..]) => {
                let size = size.as_position(limits::ITEMS).map_err(|_| too_many())?;
                let parts = [&[Number::size(size.saturating_sub(length)).into()], fill].concat();
                (size.min(length)..length, self.construct(&vector, operands(&parts), span))
            }
            _ => return Err(unsupported(name)),
        };
        if let Some(cause) = new.cause() {
            return Ok(self.fail_call((**cause).clone(), &[Operand::Place(place.clone())]));
        }
        let (new, start) = (new.items()?, range.start);
        self.spend(new.len() + (length - start) / 8);
        let done = self.modify(place, span, |value| match value {
            Value::List(list) if list.items.len() + new.len() > limits::ITEMS => Err(too_many()),
            Value::List(list) if list.items.get(range.clone()).is_some() => {
                Rc::make_mut(list).items.splice(range, new);
                Ok(())
            }
            _ => Err("this is out of range".into()),
        });
        Ok(match done {
            Err(cause) => Value::Unknown(cause).into(),
            Ok(()) if name == "emplace_back" => Operand::Place(place.child(start)),
            Ok(()) => Value::Iterator(place.clone(), start).into(),
        })
    }

    fn sorted_method(
        &mut self,
        place: &Place<'p>,
        (is_map, element): (bool, &Ty<'p>),
        name: &str,
        arguments: Vec<Value<'p>>,
        span: Span,
    ) -> Outcome<Operand<'p>> {
        let (key_type, value_type) = match element {
            Ty::Pair(types) if is_map => (&types[0], &types[1]),
            _ => (element, element),
        };
        let item = match (name, arguments.as_slice()) {
            ("insert", [item]) => self.convert(item.clone(), element, span),
            ("emplace", parts) => {
                self.construct(element, parts.iter().cloned().map(Operand::Value).collect(), span)
            }
            ("count" | "contains" | "find" | "at" | "[]", [key]) => {
                let key = self.convert(key.clone(), key_type, span);
                let Value::List(list) = place.peek()? else { return Err(unsupported(name)) };
                match (name, locate(&list.items, &key, is_map)?.ok()) {
                    ("count", found) => return Ok(Value::from(Number::size(found.iter().len())).into()),
                    ("contains", found) => return Ok(Value::bool(found.is_some()).into()),
                    ("find", found) => {
                        return Ok(Value::Iterator(place.clone(), found.unwrap_or(list.items.len())).into());
                    }
                    (_, Some(at)) => return Ok(Operand::Place(place.child(at).child(1))),
                    ("at", None) => return Err("this key is not in the map".into()),
                    _ => Value::pair(key, self.construct(value_type, Vec::new(), span)),
                }
            }
            _ => return Err(unsupported(name)),
        };
        self.spend(place.peek()?.weight() / 8);
        let inserted = self.modify(place, span, |value| match value {
            Value::List(list) if list.items.len() < limits::ITEMS => {
                insert_sorted(&mut Rc::make_mut(list).items, item, is_map)
            }
            _ => Err(too_many()),
        });
        Ok(match inserted {
            Ok(at) if name == "[]" => Operand::Place(place.child(at).child(1)),
            Ok(_) => Value::Void.into(),
            Err(cause) => Value::Unknown(cause).into(),
        })
    }
}
