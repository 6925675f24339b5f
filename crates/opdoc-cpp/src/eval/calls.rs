//! Calls of functions, closures and methods.

use std::ops::Range;
use std::rc::Rc;

use opdoc_source::{Span, Unknown};

use super::Evaluator;
use super::memory::Place;
use super::names::{Context, Local, Meaning};
use super::overloads::Overloads;
use super::statements::Flow;
use super::types::Ty;
use super::value::{Operand, Value};
use crate::syntax::{Expr, Function, Initialiser, Parser, Path, Suffix, SuffixKind};

impl<'p> Evaluator<'p> {
    /// `name(...)` or `name{...}`, where the name may be a type's.
    pub(super) fn call_named(&mut self, path: &'p Path, Suffix { kind, tokens }: &'p Suffix) -> Operand<'p> {
        let span = path.span.to(self.span(tokens));
        if let (Some(Local::Place(this)), Some(name), SuffixKind::Call(arguments)) =
            (self.local("this"), path.word(), kind)
            && let Ok(Value::Pointer(object)) = this.peek()
            && self.local(name).is_none()
            && self.has_method(&object, name)
        {
            return self.call_method(object, name, arguments, &(path.at..tokens.end));
        }
        let meaning = self.meaning(path);
        let arguments = match kind {
            SuffixKind::Call(arguments) => self.operands(arguments),
            SuffixKind::Construct(braces) => vec![self.evaluate(braces)],
            _ => Vec::new(),
        };
        let callee = match meaning {
            Meaning::Type(ty) if matches!(kind, SuffixKind::Construct(_)) => {
                let braces = self.read(&arguments[0], span);
                let object = self.convert(braces, &ty, span);
                if let SuffixKind::Construct(expr) = kind {
                    self.doubt_braces(expr, Some(&object), &ty);
                }
                return object.into();
            }
            Meaning::Type(ty) => return self.construct(&ty, arguments, span).into(),
            Meaning::Operand(operand) => self.read(&operand, span),
            Meaning::Nothing(reason) => Value::unknown(reason, path.span),
        };
        self.call(&callee, arguments, span)
    }

    pub(super) fn call(
        &mut self,
        callee: &Value<'p>,
        arguments: Vec<Operand<'p>>,
        span: Span,
    ) -> Operand<'p> {
        match callee {
            Value::Functions(overloads) => self.call_overloads(overloads, arguments, span),
            Value::Closure(closure)
                if closure.is_spent.as_ref().is_some_and(|is_spent| is_spent.replace(true)) =>
            {
                let operands = [arguments, vec![callee.clone().into()]].concat();
                self.fail_call(
                    Unknown::new("opdoc evaluates only the first call of a mutable lambda", span),
                    &operands,
                )
            }
            Value::Record(_) => self.call_functor(callee, arguments, span),
            Value::Closure(closure) => {
                self.enter(closure.function, closure.context.clone(), &closure.captured, arguments, span)
            }
            Value::Library(name) => self.call_library(name, arguments, span),
            Value::Adapted(adapted) => {
                // With no signature it is a member of `std::numeric_limits`, which holds its result.
                let Some((result, parameters)) = adapted.1.split_first() else {
                    return adapted.0.clone().into();
                };
                let converted = arguments.into_iter().zip(parameters).map(|(argument, ty)| match argument {
                    Operand::Place(place) if place.ty() == *ty => Operand::Place(place),
                    _ if !matches!(ty, Ty::Number(_) | Ty::String | Ty::List(..)) => argument,
                    _ => self.construct(ty, vec![argument], span).into(),
                });
                let arguments = converted.collect();
                if let Err(reason) = self.check_depth() {
                    return self.fail_call(Unknown::new(reason, span), &[callee.clone().into()]);
                }
                self.depth += 1;
                let returned = self.call(&adapted.0, arguments, span);
                self.depth -= 1;
                let returned = self.read(&returned, span);
                self.convert(returned, result, span).into()
            }
            Value::Unknown(cause) => self.fail_call((**cause).clone(), &arguments),
            _ => self.fail_call(Unknown::new("this is not a function", span), &arguments),
        }
    }

    pub(super) fn fail_call(&mut self, unknown: Unknown, arguments: &[Operand<'p>]) -> Operand<'p> {
        let cause = Rc::new(unknown);
        self.doubt_operands(arguments, &cause);
        Value::Unknown(cause).into()
    }

    pub(super) fn call_overloads(
        &mut self,
        overloads: &Overloads<'p>,
        arguments: Vec<Operand<'p>>,
        span: Span,
    ) -> Operand<'p> {
        self.call_on(overloads, &[], arguments, span)
    }

    /// Calls a function whose body also sees `visible`.
    pub(super) fn call_on(
        &mut self,
        overloads: &Overloads<'p>,
        visible: &[(&'p str, Local<'p>)],
        mut arguments: Vec<Operand<'p>>,
        span: Span,
    ) -> Operand<'p> {
        let values: Vec<_> = arguments.iter().map(|argument| self.read(argument, span)).collect();
        let chosen = match self.choose(overloads, &values) {
            Ok(chosen) => chosen,
            Err(reason) => {
                let cause = values.iter().filter_map(Value::cause).find(|cause| cause.reason == reason);
                let unknown = cause.map_or_else(|| Unknown::new(reason, span), |cause| (**cause).clone());
                return self.fail_call(unknown, &arguments);
            }
        };
        drop(values);
        self.draw_on(chosen.found);
        self.entered.insert(chosen.found.address());
        for &(default, declared) in chosen.defaults[arguments.len()..].iter().flatten() {
            self.draw_on(declared);
            let context = Context {
                template: chosen.context.template.clone(),
                ..self.context_of(declared, overloads.class.clone())
            };
            arguments.push(self.within(Rc::new(context), |evaluator| evaluator.evaluate(default)));
        }
        match self.enter(chosen.function, chosen.context, visible, arguments, span) {
            // The stock source has no place of its own to point at.
            Operand::Value(Value::Unknown(cause)) if self.program.is_stock(cause.span.file) => {
                Value::unknown(format!("`{}` has no result for these arguments", chosen.found.name()), span)
                    .into()
            }
            result => result,
        }
    }

    fn enter(
        &mut self,
        function: &'p Function,
        context: Rc<Context<'p>>,
        visible: &[(&'p str, Local<'p>)],
        arguments: Vec<Operand<'p>>,
        span: Span,
    ) -> Operand<'p> {
        let has_default =
            |parameter: &crate::syntax::Variable| matches!(parameter.initialiser, Initialiser::Value(_));
        let is_right_count =
            function.parameters.get(arguments.len()..).is_some_and(|rest| rest.iter().all(has_default));
        let checked = if is_right_count {
            self.check_depth().and_then(|()| self.check_budget())
        } else {
            Err("this call has the wrong number of arguments".into())
        };
        self.spend(2 + visible.len());
        self.within(context, |evaluator| {
            evaluator.locals.extend_from_slice(visible);
            if let Err(reason) = checked {
                let unknown = Unknown::new(reason, span);
                evaluator.doubt(function.body.clone(), &Rc::new(unknown.clone()));
                return evaluator.fail_call(unknown, &arguments);
            }
            let mut arguments = arguments.into_iter();
            for parameter in &function.parameters {
                match arguments.next() {
                    Some(argument) => evaluator.bind(parameter, argument),
                    None => evaluator.declare(parameter),
                }
            }
            evaluator.initialise_members(function, visible, span);
            let (list, dialect) = (&evaluator.context.unit.list, evaluator.program.dialect);
            let returned = match evaluator.block(
                function
                    .statements
                    .get_or_init(|| Parser::new(list, dialect, function.body.clone()).statements()),
            ) {
                Flow::Return(operand) => operand,
                Flow::Lost(cause) => return Value::Unknown(cause).into(),
                _ => Value::Void.into(),
            };
            let ty = function.result.as_ref().map_or(Ty::Any, |name| evaluator.resolve_type(name));
            if matches!(returned, Operand::Value(Value::Void)) && !matches!(ty, Ty::Any | Ty::Void) {
                let unknown = || Value::unknown("this function ends without returning a value", span);
                return evaluator.overrun.clone().map_or_else(unknown, Value::Unknown).into();
            }
            match &function.result {
                Some(name) if name.is_reference => {
                    Operand::Place(evaluator.initialise(&ty, true, name.is_const, returned, span))
                }
                _ => {
                    let value = evaluator.read(&returned, span);
                    evaluator.convert(value, &ty, span).into()
                }
            }
        })
    }

    pub(super) fn call_method(
        &mut self,
        receiver: Place<'p>,
        name: &'p str,
        arguments: &'p [Expr],
        tokens: &Range<usize>,
    ) -> Operand<'p> {
        let span = self.span(tokens);
        if matches!(receiver.peek(), Ok(Value::Builder(_))) {
            return self.builder_method(receiver, name, arguments, tokens);
        } else if let (Ok(Value::Unknown(cause)), Some(_)) =
            (receiver.peek(), self.program.dialect.method(name))
        {
            return Value::Unknown(cause).into();
        }
        let mut operands = self.operands(arguments);
        let values: Vec<_> = operands.iter().map(|operand| self.read(operand, span)).collect();
        // An iterator does not depend on what the elements hold.
        let peeked = receiver.peek().ok().filter(|_| matches!(name, "begin" | "end"));
        match peeked.unwrap_or_else(|| self.read(&Operand::Place(receiver.clone()), span)) {
            Value::Record(record)
                if let Some(nth) = record.fields.iter().position(|(field, _)| *field == name) =>
            {
                self.call(&record.fields[nth].1, operands, span)
            }
            Value::Record(_) if self.has_method(&receiver, name) => {
                self.call_member(&receiver, name, operands, span)
            }
            Value::Unknown(cause)
                if matches!(receiver.ty(), Ty::String | Ty::List(..) | Ty::Stream) && name != "swap" =>
            {
                Value::Unknown(cause).into()
            }
            Value::String(_) | Value::List(_) if name == "swap" => {
                operands.push(Operand::Place(receiver));
                self.call_library("swap", operands, span)
            }
            value if matches!(value, Value::String(_) | Value::List(_) | Value::Stream(_)) => {
                // A second owner would make the change below copy the whole value.
                let ty = value.ty();
                drop(value);
                match ty {
                    Ty::String => self.string_method(receiver, name, &values, span),
                    Ty::List(container, element) => {
                        self.container_method(receiver, (container, &element), name, values, span)
                    }
                    _ => self.stream_method(&receiver, name, &values, span).into(),
                }
            }
            value => {
                let unknown = value
                    .cause()
                    .map_or_else(|| Unknown::new(unsupported(name), span), |cause| (**cause).clone());
                operands.push(Operand::Place(receiver));
                self.fail_call(unknown, &operands)
            }
        }
    }
}

pub fn unsupported(name: &str) -> String {
    format!("opdoc does not evaluate `{name}` with these arguments")
}
