//! Lists, tuples, sets and dictionaries with string keys.

use ruff_python_ast::Operator;

use super::{Flow, Stop};
use crate::Program;
use crate::code::Name;
use crate::value::*;

const COMPUTED: &str = "names are bound by code that cannot be followed";

impl Program {
    pub(crate) fn sequence(&mut self, kind: SequenceKind, items: Vec<Value>, is_partial: bool) -> Value {
        self.create(Kind::Sequence { kind, items, is_partial }).into()
    }

    pub(super) fn list_of_names<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        is_partial: bool,
    ) -> Value {
        self.sequence(SequenceKind::List, names.into_iter().map(Value::string).collect(), is_partial)
    }

    pub(crate) fn dict(&mut self) -> Value {
        self.create(Kind::Dict { is_partial: false }).into()
    }

    /// The namespace behind a dictionary or a view, and whether it may hold more.
    fn mapping(&self, value: &Value) -> Option<(Id, bool)> {
        match self.kind(value)? {
            Kind::Dict { is_partial } => Some((value.id()?, *is_partial)),
            Kind::View(owner) => Some((*owner, self[*owner].gap.is_some())),
            _ => None,
        }
    }

    /// What iterating gives, and whether there may be more.
    pub(crate) fn items(&mut self, value: &Value) -> Flow<(Vec<Value>, bool)> {
        let (items, is_partial): (Vec<Value>, bool) = match (self.kind(value), self.mapping(value)) {
            (Some(Kind::Sequence { items, is_partial, .. }), _) => {
                let is_vague = |item: &Value| matches!(item, Value::Draft(_));
                (items.clone(), *is_partial || items.iter().any(is_vague))
            }
            (_, Some((owner, is_partial))) => {
                (self[owner].names.keys().map(|name| Value::string(name.as_str())).collect(), is_partial)
            }
            _ => (Vec::new(), true),
        };
        self.budget.spend(items.len() / 4)?;
        Ok((items, is_partial))
    }

    /// The entries of a mapping or of a sequence of pairs, and whether there may be more.
    pub(crate) fn entries(&mut self, value: &Value) -> Flow<(Vec<(Name, Value)>, bool)> {
        let mut entries = Vec::new();
        if let Some((owner, mut is_partial)) = self.mapping(value) {
            self.budget.spend(self[owner].names.len() / 4)?;
            for key in self[owner].names.keys().cloned().collect::<Vec<_>>() {
                match self.resolve(owner, &key) {
                    Some(value) => entries.push((key, value)),
                    None => is_partial = true,
                }
            }
            return Ok((entries, is_partial));
        }
        let (pairs, mut is_partial) = self.items(value)?;
        for pair in pairs {
            match &self.items(&pair)?.0[..] {
                [Value::Str(key), value] => entries.push((key.as_str().into(), value.clone())),
                _ => is_partial = true,
            }
        }
        Ok((entries, is_partial))
    }

    pub(super) fn push(&mut self, sequence: &Value, more: impl IntoIterator<Item = Value>, has_more: bool) {
        sequence.id().into_iter().for_each(|id| self.note_change(id));
        if let Some(Kind::Sequence { items, is_partial, .. }) = sequence.id().map(|id| &mut self[id].kind) {
            items.extend(more);
            *is_partial |= has_more;
        }
    }

    pub(super) fn extend(&mut self, sequence: &Value, more: &Value) -> Flow<()> {
        let (more, has_more) = self.items(more)?;
        self.push(sequence, more, has_more);
        Ok(())
    }

    pub(super) fn update(&mut self, mapping: &Value, more: &Value) -> Flow<()> {
        let (entries, has_more) = self.entries(more)?;
        entries.into_iter().for_each(|(key, value)| self.set_entry(mapping, key, value));
        if has_more {
            self.set_item(mapping, &Value::Unknown, Value::Unknown);
        }
        Ok(())
    }

    pub(super) fn set_item(&mut self, owner: &Value, key: &Value, value: Value) {
        if let Some(key) = key.as_str() {
            return self.set_entry(owner, key.into(), value);
        }
        match owner.id().map(|id| &mut self[id].kind) {
            Some(&mut Kind::View(viewed)) => self.leave_gap(viewed, COMPUTED),
            Some(Kind::Dict { is_partial } | Kind::Sequence { is_partial, .. }) => *is_partial = true,
            _ => {}
        }
    }

    fn set_entry(&mut self, owner: &Value, key: Name, value: Value) {
        let Some(id) = owner.id() else { return };
        match &mut self[id].kind {
            Kind::Dict { .. } => self.define(id, key, value),
            &mut Kind::View(viewed) => self.set_named(&viewed.into(), key, value),
            Kind::Sequence { is_partial, .. } => *is_partial = true,
            Kind::Opaque(opaque) if opaque.path == "os.environ" => self.define(id, key, value),
            Kind::Opaque(opaque) if opaque.path == "sys.modules" => {
                if let Some(module) = value.id().filter(|id| self.module(*id).is_some()) {
                    self.register_module(&key, module);
                }
            }
            _ => {}
        }
    }

    pub(super) fn set_unknown_attribute(&mut self, owner: &Value) {
        if let Some(id) = owner.id() {
            self.leave_gap(id, COMPUTED);
        }
    }

    pub(super) fn item(&mut self, owner: &Value, key: &Value) -> Flow {
        if let Some((id, is_partial)) = self.mapping(owner) {
            return match key.as_str().map(|key| (key, self.resolve(id, key))) {
                Some((key, Some(value))) => Ok(self.handed_over(key, value)),
                Some((_, None)) if !is_partial => Stop::raise("KeyError"),
                _ => Ok(Value::Unknown),
            };
        }
        let position =
            |index: i64, len: usize| usize::try_from(if index < 0 { index + len as i64 } else { index }).ok();
        Ok(match (owner, self.kind(owner), key) {
            (Value::Str(text), _, Value::Int(index)) => {
                let found = position(*index, text.chars().count()).and_then(|at| text.chars().nth(at));
                found.map_or(Value::Data, |character| Value::string(character.to_string()))
            }
            (_, Some(Kind::Sequence { items, is_partial: false, .. }), Value::Int(index)) => {
                position(*index, items.len()).and_then(|at| items.get(at)).cloned().unwrap_or(Value::Unknown)
            }
            (_, Some(Kind::Opaque(it)), _) => match (it.path.as_str(), key.as_str()) {
                ("sys.modules", Some(name)) => self.module_for_import(name).into(),
                ("os.environ", _) => Value::Data,
                _ => self.create(Kind::Subscripted(owner.clone())).into(),
            },
            (_, Some(Kind::Subscripted(_)), _) | (Value::Data | Value::Draft(_), ..) => owner.clone(),
            _ => Value::Unknown,
        })
    }

    pub(super) fn slice(&mut self, parts: &[Value]) -> Flow {
        let [owner, start, end] = parts else { return Ok(Value::Unknown) };
        let range = |len: usize| {
            let bound = |value: &Value, default| match value {
                Value::None => Some(default),
                Value::Int(at) => {
                    Some((if *at < 0 { at + len as i64 } else { *at }).clamp(0, len as i64) as usize)
                }
                _ => None,
            };
            let (start, end) = (bound(start, 0)?, bound(end, len)?);
            Some(start..end.max(start))
        };
        Ok(match (owner, self.kind(owner)) {
            (Value::Str(text), _)
                if text.is_ascii()
                    && let Some(range) = range(text.len()) =>
            {
                self.charged(text.slice(range), true)?
            }
            (Value::Str(text) | Value::Draft(text), _) => Value::Draft(text.clone()),
            (_, Some(&Kind::Sequence { kind, .. })) => {
                let (items, is_partial) = self.items(owner)?;
                match range(items.len()) {
                    Some(range) => self.sequence(kind, items[range].to_vec(), is_partial),
                    None => self.sequence(kind, Vec::new(), true),
                }
            }
            _ => Value::Data,
        })
    }

    pub(super) fn contains(&mut self, container: &Value, item: &Value) -> Flow<Option<bool>> {
        if let (Value::Str(text), Value::Str(part)) = (container, item) {
            self.budget.spend(text.len() / 256)?;
            return Ok(Some(text.contains(part.as_str())));
        }
        if let (Value::Draft(text), Value::Str(part)) = (container, item) {
            return Ok(text.contains(part.as_str()).then_some(true));
        }
        if let Some((owner, is_partial)) = self.mapping(container) {
            let is_there = item.as_str().map(|key| self[owner].names.contains_key(key));
            return Ok(is_there.filter(|is_there| *is_there || !is_partial));
        }
        let Some(Kind::Sequence { items, is_partial, .. }) = self.kind(container) else { return Ok(None) };
        let (mut verdict, cost) = ((!is_partial).then_some(false), items.len() / 32);
        for other in items {
            match self.equals(other, item) {
                Some(true) => return Ok(Some(true)),
                Some(false) => {}
                None => verdict = None,
            }
        }
        self.budget.spend(cost)?;
        Ok(verdict)
    }

    pub(super) fn operate(&mut self, left: &Value, operator: Operator, right: &Value) -> Flow {
        let sequence = [left, right].into_iter().find_map(|value| match self.kind(value) {
            Some(Kind::Sequence { kind, .. }) => Some(*kind),
            _ => None,
        });
        Ok(match (left, operator, right, sequence) {
            (Value::Int(a), Operator::Add, Value::Int(b), _) => Value::Int(a.wrapping_add(*b)),
            (Value::Int(a), Operator::Sub, Value::Int(b), _) => Value::Int(a.wrapping_sub(*b)),
            (Value::Str(text) | Value::Draft(text), Operator::Mod, ..) => {
                self.interpolate(text, right, matches!(left, Value::Str(_)))?
            }
            (_, Operator::Add | Operator::BitOr, _, Some(kind)) => {
                let joined = self.sequence(kind, Vec::new(), false);
                self.extend(&joined, left)?;
                self.extend(&joined, right)?;
                joined
            }
            (_, Operator::Sub, _, Some(_)) => self.without(left, right)?,
            (_, Operator::Add, ..) if left.text().or(right.text()).is_some() => {
                self.concatenate(&[left.clone(), right.clone()])?
            }
            (_, Operator::BitOr, ..) if self.mapping(left).is_some() => {
                let merged = self.dict();
                self.update(&merged, left)?;
                self.update(&merged, right)?;
                merged
            }
            _ => Value::Data,
        })
    }

    fn without(&mut self, set: &Value, removed: &Value) -> Flow {
        let (items, mut is_partial) = self.items(set)?;
        let mut kept = Vec::new();
        for item in items {
            match self.contains(removed, &item)? {
                Some(false) => kept.push(item),
                Some(true) => {}
                None => is_partial = true,
            }
        }
        Ok(self.sequence(SequenceKind::Set, kept, is_partial))
    }

    pub(super) fn call_method(&mut self, receiver: &Value, name: &str, arguments: Arguments) -> Flow {
        if receiver.text().is_some() {
            return self.string_method(receiver, name, &arguments);
        }
        if let Some((owner, is_partial)) = self.mapping(receiver) {
            return self.mapping_method(receiver, owner, is_partial, name, arguments);
        }
        let first = arguments.at(0);
        if let (Some(Kind::Function(_)), Some(function)) = (self.kind(receiver), receiver.id()) {
            // Its only method is `__get__`.
            return Ok(match first {
                Value::None => receiver.clone(),
                receiver => self.create(Kind::Bound { function, receiver }).into(),
            });
        }
        match name {
            "append" | "add" => self.push(receiver, [first], false),
            "insert" => self.push(receiver, [arguments.at(1)], false),
            "extend" | "update" => self.extend(receiver, &first)?,
            "union" => return self.operate(receiver, Operator::BitOr, &first),
            "difference" => return self.without(receiver, &first),
            "copy" => return self.slice(&[receiver.clone(), Value::None, Value::None]),
            "sort" | "reverse" | "index" | "count" => {}
            _ => {
                if let Some(Kind::Sequence { items, is_partial, .. }) =
                    receiver.id().map(|id| &mut self[id].kind)
                {
                    let found = items.iter().position(|item| *item == first && item.as_str().is_some());
                    match found.filter(|_| matches!(name, "remove" | "discard")) {
                        Some(at) => drop(items.remove(at)),
                        None => *is_partial = true,
                    }
                }
                return Ok(Value::Unknown);
            }
        }
        Ok(Value::Data)
    }

    fn mapping_method(
        &mut self,
        receiver: &Value,
        owner: Id,
        is_partial: bool,
        name: &str,
        arguments: Arguments,
    ) -> Flow {
        let key = arguments.at(0);
        let default = arguments.positional.get(1).cloned();
        Ok(match name {
            "get" | "pop" | "setdefault" => match (self.item(receiver, &key), name) {
                (Ok(value), "pop") => {
                    key.as_str().into_iter().for_each(|key| self.unset(owner, key));
                    value
                }
                (Err(Stop::Raise(_)), "setdefault") => {
                    let default = default.unwrap_or(Value::None);
                    self.set_item(receiver, &key, default.clone());
                    default
                }
                (Err(Stop::Raise(_)), _) if name == "get" || default.is_some() => {
                    default.unwrap_or(Value::None)
                }
                (found, _) => found?,
            },
            "keys" => {
                let (keys, _) = self.items(receiver)?;
                self.sequence(SequenceKind::Set, keys, is_partial)
            }
            "values" | "items" => {
                let (entries, _) = self.entries(receiver)?;
                let items = entries.into_iter().map(|(key, value)| match name {
                    "values" => value,
                    _ => self.sequence(SequenceKind::Tuple, vec![Value::string(key.as_str()), value], false),
                });
                let items = items.collect();
                self.sequence(SequenceKind::List, items, is_partial)
            }
            "update" => {
                arguments.positional.iter().try_for_each(|more| self.update(receiver, more))?;
                for (key, value) in arguments.keywords {
                    self.set_entry(receiver, key, value);
                }
                Value::None
            }
            "copy" => {
                let copy = self.dict();
                self.update(&copy, receiver)?;
                copy
            }
            _ => Value::Unknown,
        })
    }
}
