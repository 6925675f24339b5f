//! Expressions, truth and comparison.

use std::cmp::Ordering;

use ruff_python_ast::CmpOp;

use super::{Flow, Frame, Stop};
use crate::Program;
use crate::code::{Call, Comprehension, Expr, Name};
use crate::value::*;

impl Program {
    pub(super) fn eval(&mut self, frame: &mut Frame, expression: &Expr) -> Flow {
        match expression {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Unreadable => Ok(Value::Unknown),
            Expr::Yield => Err(Stop::GiveUp),
            _ => self.deeper(|program| program.compound(frame, expression)),
        }
    }

    fn compound(&mut self, frame: &mut Frame, expression: &Expr) -> Flow {
        self.budget.spend(1)?;
        match expression {
            Expr::Name(name) => {
                let value = self.name(frame, name);
                Ok(self.handed_over(name, value))
            }
            Expr::Attribute(parts) => {
                let owner = self.eval(frame, &parts.0)?;
                self.read(&owner, &parts.1)
            }
            Expr::Index(parts) => {
                let owner = self.eval(frame, &parts.0)?;
                if matches!(self.kind(&owner), Some(Kind::Class(_))) {
                    return Ok(self.create(Kind::Subscripted(owner)).into());
                }
                let key = self.eval(frame, &parts.1)?;
                self.item(&owner, &key)
            }
            Expr::Slice(parts) => {
                let (values, _) = self.eval_all(frame, &parts[..])?;
                self.slice(&values)
            }
            Expr::Call(call) => self.eval_call(frame, call),
            Expr::Sequence(kind, items) => {
                let (items, is_partial) = self.eval_all(frame, items)?;
                Ok(self.sequence(*kind, items, is_partial))
            }
            Expr::Dict(entries) => self.eval_dict(frame, entries),
            Expr::Chain(links) => {
                let mut value = self.eval(frame, &links[0].1)?;
                for (operator, right) in &links[1..] {
                    let right = self.eval(frame, right)?;
                    value = self.operate(&value, *operator, &right)?;
                }
                Ok(value)
            }
            Expr::Not(inner) => Ok(self.test(frame, inner)?.map(|truth| !truth).into()),
            Expr::Logic { stops_at, operands } => self.logic(frame, *stops_at, operands),
            Expr::Compare(parts) => {
                let (left, right) = (self.eval(frame, &parts.0)?, self.eval(frame, &parts.2)?);
                Ok(self.compare(&left, parts.1, &right)?.into())
            }
            Expr::Choice(parts) => self.choice(frame, parts),
            Expr::Lambda(code) => Ok(self.create_function(frame, code).into()),
            Expr::Format(parts) => {
                let (parts, _) = self.eval_all(frame, parts)?;
                self.concatenate(&parts)
            }
            Expr::Comprehension(it) => self.comprehension(frame, it),
            Expr::Walrus(parts) => {
                let value = self.eval(frame, &parts.1)?;
                self.bind_name(frame, &parts.0, value.clone());
                Ok(value)
            }
            Expr::Starred(_) | Expr::Constant(_) | Expr::Unreadable | Expr::Yield => Ok(Value::Unknown),
        }
    }

    /// The namespace in which a frame finds a name.
    pub(super) fn scope_of(&self, frame: &Frame, name: &Name) -> Option<Id> {
        let (mut scope, mut next) = (frame.scope, frame.locals.filter(|locals| *locals != frame.scope));
        while !self[scope].names.contains_key(name) {
            if scope == frame.module {
                return None;
            }
            let outer = if let Kind::Locals { outer } = self[scope].kind { outer } else { None };
            scope = next.take().or(outer).unwrap_or(frame.module);
        }
        Some(scope)
    }

    fn name(&mut self, frame: &Frame, name: &Name) -> Value {
        if let Some(local) = self[frame.scope].names.get(name).filter(|it| it.how != How::Deferred) {
            return local.value.clone();
        }
        if let Some(scope) = self.scope_of(frame, name) {
            return self.resolve(scope, name).unwrap_or(Value::Unknown);
        }
        if let Some(builtin) = self.builtin(name) {
            return builtin;
        }
        match self[frame.module].gap {
            Some(_) => self.get(&frame.module.into(), name).unwrap_or(Value::Unknown),
            None => Value::Unknown,
        }
    }

    /// The values of `expressions` with stars spread, and whether there may be more.
    fn eval_all(&mut self, frame: &mut Frame, expressions: &[Expr]) -> Flow<(Vec<Value>, bool)> {
        let (mut values, mut is_partial) = (Vec::with_capacity(expressions.len()), false);
        for expression in expressions {
            if let Expr::Starred(inner) = expression {
                let inner = self.eval(frame, inner)?;
                let (items, has_more) = self.items(&inner)?;
                values.extend(items);
                is_partial |= has_more;
            } else {
                values.push(self.eval(frame, expression)?);
            }
        }
        Ok((values, is_partial))
    }

    fn eval_dict(&mut self, frame: &mut Frame, entries: &[(Option<Expr>, Expr)]) -> Flow {
        let dict = self.dict();
        for (key, value) in entries {
            let key = key.as_ref().map(|key| self.eval(frame, key)).transpose()?;
            let value = self.eval(frame, value)?;
            match key {
                Some(key) => self.set_item(&dict, &key, value),
                None => self.update(&dict, &value)?,
            }
        }
        Ok(dict)
    }

    fn eval_call(&mut self, frame: &mut Frame, call: &Call) -> Flow {
        let callee = self.eval(frame, &call.callee)?;
        let (positional, is_partial) = self.eval_all(frame, &call.positional)?;
        let mut arguments = Arguments { positional, keywords: Vec::new(), is_partial };
        for (name, value) in &call.keywords {
            let value = self.eval(frame, value)?;
            if let Some(name) = name {
                arguments.keywords.push((name.clone(), value));
            } else {
                let (entries, has_more) = self.entries(&value)?;
                arguments.keywords.extend(entries);
                arguments.is_partial |= has_more;
            }
        }
        if let Expr::Name(name) = &call.callee
            && matches!(name.as_str(), "globals" | "locals" | "vars" | "dir" | "super" | "exec")
            && self.scope_of(frame, name).is_none()
            && let Some(value) = self.call_in_scope(frame, name, &arguments)
        {
            return Ok(value);
        }
        self.current = Some(frame.module);
        self.call(&callee, arguments)
    }

    fn logic(&mut self, frame: &mut Frame, stops_at: bool, operands: &[Expr]) -> Flow {
        let (mut doubtful, mut last) = (None, Value::Unknown);
        for operand in operands {
            last = match self.eval(frame, operand) {
                Err(Stop::Raise(_)) if doubtful.is_some() => Value::Unknown,
                flow => flow?,
            };
            match self.truth(&last) {
                Some(truth) if truth == stops_at => break,
                Some(_) => {}
                None => doubtful = doubtful.or(Some(last.clone())),
            }
        }
        Ok(match doubtful {
            // Whichever operand it is, its truth is known.
            Some(_) if last == Value::Bool(stops_at) => last,
            Some(first) if stops_at => first,
            Some(_) => Value::Unknown,
            None => last,
        })
    }

    fn choice(&mut self, frame: &mut Frame, [test, then, otherwise]: &[Expr; 3]) -> Flow {
        if let Some(truth) = self.test(frame, test)? {
            return self.eval(frame, if truth { then } else { otherwise });
        }
        let mut either = |branch| match self.eval(frame, branch) {
            Err(Stop::Raise(_)) => Ok(Value::Unknown),
            flow => flow,
        };
        let both = [either(then)?, either(otherwise)?];
        Ok(self.merge(&both))
    }

    /// One value that stands for any of several.
    pub(super) fn merge(&self, values: &[Value]) -> Value {
        let Some(first) = values.first() else { return Value::None };
        let is_plain = |value: &Value| {
            !self.is_unreadable(value)
                && matches!(self.kind(value), None | Some(Kind::Sequence { .. } | Kind::Dict { .. }))
        };
        if values.iter().all(|value| value == first) {
            first.clone()
        } else if let Some(text) = values.iter().filter_map(Value::text).max_by_key(|text| text.len()) {
            Value::Draft(text.clone())
        } else if values.iter().all(is_plain) {
            Value::Data
        } else {
            Value::Unknown
        }
    }

    fn comprehension(&mut self, frame: &mut Frame, parts: &Comprehension) -> Flow {
        let result = match parts.key {
            Some(_) => self.dict(),
            None => self.sequence(SequenceKind::List, Vec::new(), false),
        };
        let over = parts.loops.first().map(|first| self.eval(frame, &first.1)).transpose()?;
        let scope = self.create(Kind::Locals { outer: frame.locals });
        let mut inner = Frame { scope, locals: Some(scope), ..Frame::of_module(frame.module) };
        self.gather(&mut inner, parts, 0, over, &result)?;
        Ok(result)
    }

    fn gather(
        &mut self,
        frame: &mut Frame,
        parts: &Comprehension,
        level: usize,
        over: Option<Value>,
        into: &Value,
    ) -> Flow<()> {
        let Some((target, iterable, conditions)) = parts.loops.get(level) else {
            let key = parts.key.as_ref().map(|key| self.eval(frame, key)).transpose()?;
            let item = self.eval(frame, &parts.item)?;
            match key {
                Some(key) => self.set_item(into, &key, item),
                None => self.push(into, [item], false),
            }
            return Ok(());
        };
        let over = over.map_or_else(|| self.eval(frame, iterable), Ok)?;
        let (items, mut is_partial) = self.items(&over)?;
        'items: for item in items {
            self.assign(frame, target, item)?;
            for condition in conditions {
                let truth = self.test(frame, condition)?;
                is_partial |= truth.is_none();
                if truth != Some(true) {
                    continue 'items;
                }
            }
            self.deeper(|program| program.gather(frame, parts, level + 1, None, into))?;
        }
        if is_partial {
            self.set_item(into, &Value::Unknown, Value::Unknown);
        }
        Ok(())
    }

    pub(super) fn test(&mut self, frame: &mut Frame, expression: &Expr) -> Flow<Option<bool>> {
        let value = self.eval(frame, expression)?;
        Ok(self.truth(&value))
    }

    pub fn truth(&self, value: &Value) -> Option<bool> {
        match value {
            Value::None => Some(false),
            Value::Bool(truth) => Some(*truth),
            Value::Int(number) => Some(*number != 0),
            Value::Str(text) => Some(!text.is_empty()),
            Value::Draft(text) => (!text.is_empty()).then_some(true),
            Value::Data | Value::Unknown => None,
            Value::Object(id) => match &self[*id].kind {
                Kind::Sequence { items, is_partial, .. } => {
                    (!items.is_empty() || !is_partial).then_some(!items.is_empty())
                }
                Kind::Dict { is_partial } => {
                    let has_entries = !self[*id].names.is_empty();
                    (has_entries || !is_partial).then_some(has_entries)
                }
                Kind::Instance(class) => ["__bool__", "__len__"]
                    .iter()
                    .all(|name| self.holder(*class, name).is_none())
                    .then_some(true),
                Kind::Opaque(opaque) => (opaque.parent.is_none() && !opaque.is_result).then_some(true),
                Kind::Stock { .. } => None,
                _ => Some(true),
            },
        }
    }

    fn compare(&mut self, left: &Value, operator: CmpOp, right: &Value) -> Flow<Option<bool>> {
        let order = |wanted: fn(Ordering) -> bool| self.order(left, right, 0).map(wanted);
        Ok(match operator {
            CmpOp::Eq | CmpOp::Is => self.equals(left, right),
            CmpOp::NotEq | CmpOp::IsNot => self.equals(left, right).map(|truth| !truth),
            CmpOp::Lt => order(Ordering::is_lt),
            CmpOp::LtE => order(Ordering::is_le),
            CmpOp::Gt => order(Ordering::is_gt),
            CmpOp::GtE => order(Ordering::is_ge),
            CmpOp::In => self.contains(right, left)?,
            CmpOp::NotIn => self.contains(right, left)?.map(|truth| !truth),
        })
    }

    pub(super) fn equals(&self, left: &Value, right: &Value) -> Option<bool> {
        let is_vague =
            |value: &Value| matches!(value, Value::Data | Value::Draft(_)) || self.is_unreadable(value);
        match (left, right) {
            (Value::Object(a), Value::Object(b)) if a == b => Some(true),
            (Value::None, Value::Draft(_)) | (Value::Draft(_), Value::None) => Some(false),
            (Value::None, Value::Object(id)) | (Value::Object(id), Value::None) => {
                self.as_opaque(*id).is_none_or(|it| it.parent.is_none()).then_some(false)
            }
            _ if is_vague(left) || is_vague(right) => None,
            _ => match (self.kind(left), self.kind(right)) {
                (Some(Kind::Sequence { .. }), Some(Kind::Sequence { .. })) => {
                    self.order(left, right, 0).map(Ordering::is_eq)
                }
                (Some(Kind::Dict { .. }), Some(Kind::Dict { .. })) => None,
                _ => Some(left == right),
            },
        }
    }

    fn order(&self, left: &Value, right: &Value, depth: usize) -> Option<Ordering> {
        match (left, right, self.kind(left), self.kind(right)) {
            (Value::Int(a), Value::Int(b), ..) => Some(a.cmp(b)),
            (Value::Str(a), Value::Str(b), ..) => Some(a.as_str().cmp(b)),
            (
                _,
                _,
                Some(Kind::Sequence { items: a, is_partial: false, .. }),
                Some(Kind::Sequence { items: b, is_partial: false, .. }),
            ) if depth == 0 && a.len().min(b.len()) <= 16 => {
                let mut orders = a.iter().zip(b).map(|(a, b)| self.order(a, b, 1));
                orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
            }
            _ => None,
        }
    }
}
