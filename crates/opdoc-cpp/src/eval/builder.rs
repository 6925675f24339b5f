//! Registrations, and the calls on their builders.

use std::ops::Range;
use std::rc::Rc;

use opdoc_source::{Order, Span, Unknown, did_you_mean, nearest};

use super::Evaluator;
use super::memory::Place;
use super::names::Local;
use super::overloads::Overloads;
use super::types::{Container, Ty};
use super::value::{Operand, Value};
use crate::linker::{Found, Reach};
use crate::number::{IntType, Number};
use crate::syntax::Expr;
use crate::token::Token;
use crate::unit::DeclarationKind;
use crate::{Argument, Call, Constant, Evaluation, Marker, Registration, Role, Step, limits};

/// A registration whose builder may still be in use.
pub struct Registered<'p> {
    marker: Call,
    pub builder: Place<'p>,
    extent: Span,
    /// How many sources had been read by then.
    read: usize,
}

fn constant(value: &Value, span: Span, depth: usize) -> Result<Constant, Unknown> {
    Ok(match value {
        Value::Unknown(cause) => return Err((**cause).clone()),
        Value::Number(Number::Int(int, IntType::BOOL)) => Constant::Bool(*int != 0),
        Value::Number(Number::Int(int, _)) => Constant::Int(*int as i64),
        Value::Number(number) => Constant::Float(number.to_f64()),
        Value::CString(text) => Constant::CString(text.clone()),
        Value::String(text) => Constant::String(text.clone()),
        Value::List(list) if matches!(list.container, Container::Sorted { is_ordered: false, .. }) => {
            return Err(Unknown::new(super::containers::UNORDERED, span));
        }
        Value::List(list) if depth < 2 => Constant::List(
            list.items.iter().map(|item| constant(item, span, depth + 1)).collect::<Result<_, _>>()?,
        ),
        Value::Null => Constant::Null,
        _ => Constant::Other,
    })
}

/// The steps that a framework's copy of a value takes.
fn weight(value: &Value) -> usize {
    match value {
        Value::List(list) => list.items.iter().map(|item| 1 + item.weight()).sum(),
        _ => value.weight(),
    }
}

impl<'p> Evaluator<'p> {
    /// Evaluates the arguments that their roles ask for, and records the call.
    fn record(
        &mut self,
        name: &'static str,
        exprs: &'p [Expr],
        role: impl Fn(usize) -> Role,
        tokens: &Range<usize>,
    ) -> (Call, Vec<Value<'p>>) {
        let operands = self.unordered(None, exprs.iter(), |evaluator, nth, expr| match role(nth) {
            Role::Ignored => Value::Void.into(),
            _ => evaluator.evaluate(expr),
        });
        let (mut arguments, mut values) = (Vec::with_capacity(exprs.len()), Vec::new());
        for (nth, (operand, expr)) in operands.iter().zip(exprs).enumerate() {
            let span = self.span(&expr.tokens);
            let value = self.read(operand, span);
            if matches!(role(nth), Role::Builder | Role::Filler) {
                values.push(value);
                continue;
            }
            self.spend(weight(&value));
            let is_affordable = self.steps_left > 0 || weight(&value) < 1000;
            let too_much = || Unknown::new(format!("this passes the limit of {} steps", limits::STEPS), span);
            arguments.push(Argument {
                value: if is_affordable { constant(&value, span, 0) } else { Err(too_much()) },
                span,
            });
        }
        let list = &self.context.unit.list;
        let is_written = |at: usize| list.tokens.get(at).is_some_and(|token| !token.has(Token::FROM_MACRO));
        let is_literal = is_written(tokens.start) && is_written(tokens.end - 1);
        (Call { name, arguments, span: self.span(tokens), is_literal }, values)
    }

    pub(super) fn register(
        &mut self,
        marker: &'static Marker,
        arguments: &'p [Expr],
        tokens: &Range<usize>,
    ) -> Operand<'p> {
        let (call, given) = self.record(marker.name, arguments, |nth| marker.arguments[nth], tokens);
        let steps = match given.into_iter().next() {
            Some(Value::Builder(steps)) => steps,
            Some(Value::Unknown(cause)) => Rc::new(vec![Step::Gap((*cause).clone())]),
            Some(_) => Rc::new(vec![Step::Gap(Unknown::new("this is not a schema", call.span))]),
            None => Rc::default(),
        };
        self.spend(20 + steps.len());
        let builder = Place::new(Value::Builder(steps), Ty::Builder, false);
        // The calls chained to the macro are part of the registration.
        let list = &self.context.unit.list;
        let mut end = tokens.end;
        while list.text(end) == "." && list.text(end + 2) == "(" {
            end = list.after(end + 2);
        }
        self.registered.push(Registered {
            marker: call,
            builder: builder.clone(),
            read: self.sources.len(),
            extent: self.context.unit.site(tokens.start..end),
        });
        Operand::Place(builder)
    }

    /// Hands over the registrations of a finished job. `whole` is its statement, unless it is a function.
    pub(super) fn collect(&mut self, whole: Option<Span>, evaluation: &mut Evaluation) {
        // Where one job registers several operators, each gets what was read between its neighbours.
        let read = std::mem::take(&mut self.sources);
        let marks: Vec<usize> =
            [0].into_iter().chain(self.registered.iter().map(|it| it.read)).chain([read.len()]).collect();
        let overrun = self.overrun.take();
        for (Registered { marker, builder, extent, .. }, marks) in
            self.registered.drain(..).zip(marks.windows(3))
        {
            let mut sources = read[marks[0]..marks[2]].to_vec();
            sources.order();
            sources.dedup();
            let mut steps = match builder.take() {
                Value::Builder(steps) => Rc::unwrap_or_clone(steps),
                Value::Unknown(cause) => vec![Step::Gap((*cause).clone())],
                _ => Vec::new(),
            };
            // A loop that never ends is reported even if nothing hangs on it.
            let is_told = |cause: &Unknown| {
                steps.iter().any(|step| match step {
                    Step::Gap(gap) => gap == cause,
                    Step::Call(call) => {
                        call.arguments.iter().any(|it| it.value.as_ref().err() == Some(cause))
                    }
                })
            };
            steps.extend(overrun.as_deref().filter(|cause| !is_told(cause)).cloned().map(Step::Gap));
            let extent = whole.filter(|whole| whole.contains(extent)).unwrap_or(extent);
            evaluation.registrations.push(Registration { marker, steps, extent, sources });
        }
    }

    pub(super) fn builder_method(
        &mut self,
        builder: Place<'p>,
        name: &'p str,
        arguments: &'p [Expr],
        tokens: &Range<usize>,
    ) -> Operand<'p> {
        let span = self.span(tokens);
        let Some(method) = self.program.dialect.method(name) else {
            return self.added_method(builder, name, arguments, span);
        };
        let (call, fillers) = self.record(
            method.name,
            arguments,
            |nth| if nth == 0 { method.first } else { method.rest },
            tokens,
        );
        if let Some(filler) = fillers.first() {
            if !matches!(filler, Value::Null) {
                self.call(filler, vec![Operand::Place(builder.clone())], span);
            }
        } else {
            let _ = self.modify(&builder, span, |value| match value {
                Value::Builder(steps) if steps.len() < limits::ITEMS => {
                    Rc::make_mut(steps).push(Step::Call(call));
                    Ok(())
                }
                _ => Err(super::containers::too_many()),
            });
        }
        Operand::Place(builder)
    }

    /// A method that the dialect does not list, but that the supplied files may define.
    fn added_method(
        &mut self,
        builder: Place<'p>,
        name: &'p str,
        arguments: &'p [Expr],
        span: Span,
    ) -> Operand<'p> {
        let dialect = self.program.dialect;
        let is_method = |it: &Found| {
            let owner = it.declaration.scope.last().map_or("", |owner| owner);
            it.declaration.kind == DeclarationKind::Function && dialect.builder_types.contains(&owner)
        };
        let candidates: Vec<_> =
            self.linker.find(Reach::Anywhere, name).into_iter().filter(is_method).collect();
        let body = |it: &Found<'p>| it.unit.list.names(it.declaration.name + 1..it.declaration.tokens.end);
        let mut words = candidates.iter().flat_map(body).map(|(_, word)| word).collect::<Vec<_>>();
        words.retain(|word| dialect.documented_fields.contains(word) || dialect.method(word).is_some());
        let reason = if candidates.iter().all(|it| !it.declaration.is_definition) {
            let near = nearest(name, dialect.methods.iter().map(|method| method.name));
            format!("the builder has no method `{name}`{}", did_you_mean(near))
        } else if words.iter().any(|word| dialect.documented_fields.contains(word)) {
            format!("`{name}` reaches into the builder, which opdoc does not model")
        } else {
            if !words.is_empty() {
                let this = Local::Place(Place::new(Value::Pointer(builder.clone()), Ty::Pointer, true));
                let overloads =
                    Overloads { candidates: candidates.into(), arguments: Vec::new(), class: None };
                let arguments = self.operands(arguments);
                if let Operand::Value(Value::Unknown(cause)) =
                    self.call_on(&overloads, &[("this", this)], arguments, span)
                {
                    builder.spoil(&cause);
                }
            }
            return Operand::Place(builder);
        };
        builder.spoil(&Rc::new(Unknown::new(reason, span)));
        Operand::Place(builder)
    }
}
