//! Variables as shared cells, so that references, pointers and captures see each other's writes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use opdoc_source::{Span, Unknown};

use super::names::Local;
use super::strings::with_byte;
use super::types::{Container, Ty};
use super::value::{Cause, Operand, Value};
use super::{Evaluator, Outcome};
use crate::number::Number;
use crate::syntax::Expr;

const ORDER_UNSPECIFIED: &str = "the result depends on the order of evaluation, which C++ leaves open";

pub struct Slot<'p> {
    value: RefCell<Value<'p>>,
    ty: Ty<'p>,
    /// A global or static, which code that is never evaluated can reach as well.
    is_shared: Cell<bool>,
    has_escaped: Cell<bool>,
    read_at: Cell<u64>,
    written_at: Cell<u64>,
}

/// A variable, or an element or field within one.
#[derive(Clone)]
pub struct Place<'p> {
    slot: Rc<Slot<'p>>,
    path: Vec<usize>,
    pub is_const: bool,
}

impl<'p> Place<'p> {
    pub fn new(value: Value<'p>, ty: Ty<'p>, is_const: bool) -> Self {
        let ty = if matches!(ty, Ty::Any) { value.ty() } else { ty };
        let (read_at, written_at, is_shared, has_escaped) = Default::default();
        Self {
            slot: Rc::new(Slot { value: value.into(), ty, is_shared, has_escaped, read_at, written_at }),
            path: Vec::new(),
            is_const,
        }
    }

    pub fn take(&self) -> Value<'p> {
        self.slot.value.replace(Value::Void)
    }

    pub fn with_const(&self, is_const: bool) -> Self {
        Self { is_const: is_const || self.is_const, ..self.clone() }
    }

    pub fn share(&self) {
        self.slot.is_shared.set(true);
    }

    pub fn child(&self, index: usize) -> Self {
        let mut child = self.clone();
        child.path.push(index);
        child
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.slot, &other.slot) && self.path == other.path
    }

    /// The value, without counting as a read.
    pub fn peek(&self) -> Outcome<Value<'p>> {
        self.path.iter().try_fold(self.slot.value.borrow().clone(), |value, index| {
            let part = match &value {
                Value::List(list) => list.items.get(*index).cloned(),
                Value::Record(record) => record.fields.get(*index).map(|(_, field)| field.clone()),
                Value::String(text) | Value::CString(text) => {
                    let byte = if *index == text.len() { Some(&0) } else { text.as_bytes().get(*index) };
                    byte.map(|byte| Number::char(*byte).into())
                }
                Value::Unknown(_) => Some(value.clone()),
                _ => None,
            };
            part.ok_or_else(|| "this index is out of range".into())
        })
    }

    /// What a value must be converted to in order to be stored here.
    pub fn ty(&self) -> Ty<'p> {
        let Some((last, outer)) = self.path.split_last() else { return self.slot.ty.clone() };
        match (Self { path: outer.to_vec(), ..self.clone() }).peek() {
            Ok(Value::Record(record)) if *last < record.types.len() => record.types[*last].clone(),
            _ => self.peek().map_or(Ty::Void, |value| value.ty()),
        }
    }

    pub fn is_bit(&self) -> bool {
        let bits = Ty::List(Container::Vector, Rc::new(Value::bool(true).ty()));
        self.path
            .split_last()
            .is_some_and(|(_, outer)| Self { path: outer.to_vec(), ..self.clone() }.ty() == bits)
    }

    pub fn was_written(&self) -> bool {
        self.slot.written_at.get() > 0
    }

    /// Code that cannot be followed has had this variable, and may have kept a reference to it.
    pub fn escape(&self, cause: &Cause) {
        self.spoil(cause);
        if !matches!(self.slot.ty, Ty::Builder) {
            self.slot.has_escaped.set(true);
        }
    }

    /// Makes the whole variable unknown. A builder instead records a gap, and keeps what it has.
    pub fn spoil(&self, cause: &Cause) {
        match &mut *self.slot.value.borrow_mut() {
            Value::Builder(steps) => Rc::make_mut(steps).push(crate::Step::Gap((**cause).clone())),
            Value::Unknown(_) => {}
            value => *value = Value::Unknown(cause.clone()),
        }
    }
}

/// Every value that refers to others. They are freed from here, newest first and with their
/// variables emptied, so that a long chain costs no stack and a cycle no memory.
#[derive(Default)]
pub struct Referrers<'p>(Vec<Value<'p>>);

impl<'p> Referrers<'p> {
    pub fn keep(&mut self, value: Value<'p>) -> Value<'p> {
        self.0.push(value.clone());
        value
    }
}

impl Drop for Referrers<'_> {
    fn drop(&mut self) {
        while let Some(value) = self.0.pop() {
            match &value {
                Value::Pointer(place) => drop(place.take()),
                Value::Closure(closure) => {
                    for (_, local) in &closure.captured {
                        if let Local::Place(place) = local {
                            place.take();
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

/// Orders reads and writes, to catch operands whose result depends on an order that C++ leaves open.
#[derive(Default)]
pub struct Clock {
    now: u64,
    lists: Vec<OperandList>,
}

/// Operands under way.
struct OperandList {
    start: u64,
    current_start: u64,
    has_clash: bool,
}

impl Clock {
    fn earlier_operand(&mut self, time: u64) -> Option<&mut OperandList> {
        let within = self.lists.partition_point(|list| list.start <= time).checked_sub(1)?;
        Some(&mut self.lists[within]).filter(|list| time < list.current_start)
    }

    /// Whether `time` lies in an operand that might as well come after the current one. If so, that is noted.
    fn clashes(&mut self, time: u64) -> bool {
        self.earlier_operand(time).map(|list| list.has_clash = true).is_some()
    }

    fn tick(&mut self) -> u64 {
        self.now += 1;
        self.now
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn read(&mut self, operand: &Operand<'p>, span: Span) -> Value<'p> {
        let place = match operand {
            Operand::Value(value) => return value.clone(),
            Operand::Place(place) => place,
        };
        let slot = &place.slot;
        if self.clock.clashes(slot.written_at.get()) {
            return Value::unknown(ORDER_UNSPECIFIED, span);
        }
        if self.clock.earlier_operand(slot.read_at.get()).is_none() {
            slot.read_at.set(self.clock.now);
        }
        place.peek().unwrap_or_else(|reason| Value::unknown(reason, span))
    }

    /// Changes a value in place. If that fails, the variable becomes unknown.
    pub(super) fn modify<T>(
        &mut self,
        place: &Place<'p>,
        span: Span,
        change: impl FnOnce(&mut Value<'p>) -> Outcome<T>,
    ) -> Result<T, Cause> {
        let slot = &place.slot;
        let clashes = [&slot.read_at, &slot.written_at].iter().any(|time| self.clock.clashes(time.get()));
        slot.written_at.set(self.clock.now);
        let mut copied = 0;
        let outcome = if clashes {
            Err(ORDER_UNSPECIFIED.into())
        } else if place.is_const {
            return Err(Rc::new(Unknown::new("this changes a constant", span)));
        } else if slot.is_shared.get() {
            Err("this changes a global, whose value then depends on the order in which registrations run"
                .into())
        } else {
            let mut root = slot.value.borrow_mut();
            if let Some(cause) = root.cause().filter(|_| !place.path.is_empty() || slot.has_escaped.get()) {
                return Err(cause.clone());
            }
            descend(&mut root, &place.path, &mut copied, change)
        };
        self.spend(copied);
        outcome.map_err(|reason| {
            let cause = Rc::new(Unknown::new(reason, span));
            place.spoil(&cause);
            cause
        })
    }

    pub(super) fn write(&mut self, place: &Place<'p>, value: Value<'p>, span: Span) {
        let value = self.convert(value, &place.ty(), span);
        let is_whole = place.path.is_empty();
        match value {
            // An unknown element has no type left to convert later values to.
            Value::Unknown(cause)
                if !place.is_const && (!is_whole || matches!(place.slot.ty, Ty::Builder)) =>
            {
                place.spoil(&cause)
            }
            value => drop(self.modify(place, span, |old| Ok(std::mem::replace(old, value)))),
        }
    }

    /// Gives a plain value a place, as binding it to a reference does.
    pub(super) fn materialise(operand: Operand<'p>) -> Place<'p> {
        match operand {
            Operand::Place(place) => place,
            Operand::Value(value) => Place::new(value, Ty::Any, false),
        }
    }

    pub(super) fn operands(&mut self, exprs: &'p [Expr]) -> Vec<Operand<'p>> {
        self.unordered(None, exprs.iter(), |evaluator, _, expr| evaluator.evaluate(expr))
    }

    /// Evaluates operands that a compiler may take in any order. `since` is when one that was
    /// evaluated already began.
    pub(super) fn unordered(
        &mut self,
        since: Option<u64>,
        exprs: impl Iterator<Item = &'p Expr>,
        mut evaluate: impl FnMut(&mut Self, usize, &'p Expr) -> Operand<'p>,
    ) -> Vec<Operand<'p>> {
        let (start, own) = (since.unwrap_or_else(|| self.clock.tick()), self.clock.lists.len());
        self.clock.lists.push(OperandList { start, current_start: start, has_clash: false });
        let (mut operands, mut last) = (Vec::with_capacity(exprs.size_hint().0), 0..0);
        for (nth, expr) in exprs.enumerate() {
            self.clock.lists[own].current_start = self.clock.tick();
            let operand = evaluate(self, nth, expr);
            if let Operand::Place(_) = operand {
                self.read(&operand, self.span(&expr.tokens));
            }
            operands.push(operand);
            last = expr.tokens.clone();
        }
        if self.clock.lists.pop().is_some_and(|list| list.has_clash) {
            let cause = Rc::new(Unknown::new(ORDER_UNSPECIFIED, self.span(&last)));
            self.doubt_operands(&operands, &cause);
            operands.fill(Value::Unknown(cause).into());
        }
        operands
    }

    pub(super) fn now(&mut self) -> u64 {
        self.clock.tick()
    }
}

fn descend<'p, T>(
    value: &mut Value<'p>,
    path: &[usize],
    copied: &mut usize,
    change: impl FnOnce(&mut Value<'p>) -> Outcome<T>,
) -> Outcome<T> {
    if value.is_shared() {
        *copied += value.weight();
    }
    let Some((index, rest)) = path.split_first() else { return change(value) };
    let part = match value {
        Value::List(list) => Rc::make_mut(list).items.get_mut(*index),
        Value::Record(record) => Rc::make_mut(record).fields.get_mut(*index).map(|(_, field)| field),
        Value::String(text) if *index < text.len() => {
            let mut character = Number::char(text.as_bytes()[*index]).into();
            let result = change(&mut character)?;
            *copied += text.len() / 32;
            *value = Value::string(with_byte(text, *index, &character)?);
            return Ok(result);
        }
        _ => None,
    };
    descend(part.ok_or("this index is out of range")?, rest, copied, change)
}
