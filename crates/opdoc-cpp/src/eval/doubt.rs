//! What code that cannot be followed might have done.

use std::ops::Range;

use opdoc_source::Unknown;

use super::Evaluator;
use super::memory::Place;
use super::names::Local;
use super::types::Ty;
use super::value::{Cause, Operand, Value};
use crate::syntax::{Expr, ExprKind};

/// The methods of strings and containers that change them.
pub const MUTATING_METHODS: [&str; 12] = [
    "append",
    "assign",
    "clear",
    "emplace",
    "emplace_back",
    "erase",
    "insert",
    "pop_back",
    "push_back",
    "replace",
    "resize",
    "swap",
];

impl<'p> Evaluator<'p> {
    /// These tokens may or may not run, or mean something unknown. Every variable that they could
    /// change becomes unknown, and a registration among them is reported.
    pub(super) fn doubt(&mut self, tokens: Range<usize>, cause: &Cause) {
        let list = &self.context.unit.list;
        self.spend(tokens.len() / 4);
        for (at, name) in list.names(tokens) {
            if matches!(list.text(at.wrapping_sub(1)), "." | "->" | "::") {
                continue;
            } else if let Some(Local::Place(place)) = self.local(name) {
                // Binding to a constant parameter, or reading, leaves it as it is.
                let is_only_read = list.text(at + 1) == "."
                    && matches!(list.text(at + 2), "c_str" | "size" | "empty" | "length");
                if !is_only_read {
                    doubt_place(place, cause, 0);
                }
            } else if self.program.dialect.marker(name).is_some() {
                let reason = format!("this registration cannot be followed: {}", cause.reason);
                self.lost
                    .push(Unknown::new(reason, self.context.unit.site(at..list.after(at + 1).min(at + 3))));
            } else if let Some(Local::Place(this)) = self.local("this") {
                doubt_place(this, cause, 0);
            }
        }
    }

    /// A macro that was never defined can reach any variable in scope.
    pub(super) fn doubt_all_locals(&mut self, cause: &Cause) {
        for (_, local) in &self.locals[self.frame..] {
            if let Local::Place(place) = local {
                doubt_place(place, cause, 0);
            }
        }
    }

    /// A statement that starts like a builder call is the rest of a chain, cut off by a stray `;`.
    pub(super) fn doubt_broken_chain(&mut self, start: usize, cause: &Cause) {
        let first = self.context.unit.list.text(start);
        if first == "." || self.program.dialect.method(first).is_some() {
            let locals = self.locals[self.frame..].iter().filter_map(|(_, local)| match local {
                Local::Place(place) => Some(place),
                Local::Type(_) => None,
            });
            let builders = locals
                .filter(|place| place.ty() == Ty::Builder)
                .chain(self.registered.last().map(|it| &it.builder));
            builders.for_each(|builder| builder.spoil(cause));
        }
    }

    /// An object that could not be made may hold references to the variables in its braces.
    pub(super) fn doubt_braces(&mut self, expr: &Expr, made: Option<&Value<'p>>, ty: &Ty<'p>) {
        if let (ExprKind::Braces(_), Some(Value::Unknown(cause)), Ty::Class(_) | Ty::Opaque(_)) =
            (&expr.kind, made, ty)
        {
            self.doubt(expr.tokens.clone(), cause);
        }
    }

    /// These were handed to something unknown.
    pub(super) fn doubt_operands(&mut self, operands: &[Operand<'p>], cause: &Cause) {
        for operand in operands {
            match operand {
                Operand::Place(place) => doubt_place(place, cause, 0),
                Operand::Value(value) => doubt_reachable(value, cause, 0),
            }
        }
    }
}

fn doubt_place<'p>(place: &Place<'p>, cause: &Cause, depth: usize) {
    let Ok(value) = place.peek() else { return };
    if !place.is_const {
        place.escape(cause);
    }
    doubt_reachable(&value, cause, depth + 1);
}

/// Doubts the variables that can be changed through a value.
fn doubt_reachable<'p>(value: &Value<'p>, cause: &Cause, depth: usize) {
    if depth > 8 {
        return;
    }
    match value {
        Value::Pointer(place) | Value::Iterator(place, _) => doubt_place(place, cause, depth),
        Value::Adapted(adapted) => doubt_reachable(&adapted.0, cause, depth + 1),
        Value::Closure(closure) => {
            let used = closure.context.unit.list.names(closure.function.body.clone());
            for (_, name) in used {
                if let Some((_, Local::Place(place))) =
                    closure.captured.iter().rev().find(|(captured, _)| *captured == name)
                {
                    doubt_place(place, cause, depth + 2);
                }
            }
        }
        Value::List(list) if !matches!(list.element, Ty::Number(_) | Ty::String | Ty::CString) => {
            list.items.iter().for_each(|item| doubt_reachable(item, cause, depth + 2));
        }
        Value::Record(record) => {
            record.fields.iter().for_each(|(_, field)| doubt_reachable(field, cause, depth + 2))
        }
        _ => {}
    }
}
