use std::ops::Range;
use std::rc::Rc;

use opdoc_source::Unknown;

use super::Evaluator;
use super::memory::Place;
use super::names::{Local, Meaning};
use super::types::{Container, Ty};
use super::value::{Closure, Operand, Record, Value};
use crate::number::{Number, NumberType, Operator, Sign};
use crate::syntax::{Expr, ExprKind, Lambda, Suffix, SuffixKind};

impl<'p> Evaluator<'p> {
    pub(super) fn value(&mut self, expr: &'p Expr) -> Value<'p> {
        match self.evaluate(expr) {
            Operand::Value(value) => value,
            place => self.read(&place, self.span(&expr.tokens)),
        }
    }

    pub(super) fn evaluate(&mut self, expr: &'p Expr) -> Operand<'p> {
        self.spend(1);
        if let Err(reason) = self.check_depth() {
            return self.give_up(expr.tokens.clone(), Unknown::new(reason, self.span(&expr.tokens)));
        }
        self.depth += 1;
        let operand = self.evaluate_kind(expr);
        self.depth -= 1;
        operand
    }

    pub(super) fn give_up(&mut self, tokens: Range<usize>, unknown: Unknown) -> Operand<'p> {
        let cause = Rc::new(unknown);
        self.doubt(tokens, &cause);
        Value::Unknown(cause).into()
    }

    fn evaluate_kind(&mut self, Expr { kind, tokens }: &'p Expr) -> Operand<'p> {
        let value = match kind {
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::Text(text, is_string) => {
                let is_stock = self.program.is_stock(self.context.unit.file());
                let text =
                    if is_stock { opdoc_source::Text::from(text.as_str()).into() } else { text.clone() };
                if *is_string { Value::String(text) } else { Value::CString(text) }
            }
            ExprKind::Null => Value::Null,
            ExprKind::Name(path) => match self.meaning(path) {
                Meaning::Operand(operand) => return operand,
                Meaning::Type(_) => Value::unknown(format!("`{path}` is a type, not a value"), path.span),
                Meaning::Nothing(reason) => Value::unknown(reason, path.span),
            },
            ExprKind::Braces(items) => {
                Value::list(Container::Braces, Ty::Any, items.iter().map(|item| self.value(item)).collect())
            }
            ExprKind::Designated(name, value) => {
                let fields = vec![(&**name, self.value(value))];
                Value::Record(Rc::new(Record { ty: Ty::Any, fields, types: [].into() }))
            }
            ExprKind::New(made) => {
                let object = Self::materialise(self.value(made).into());
                self.referrers.keep(Value::Pointer(object))
            }
            ExprKind::Cast(parts) => {
                let (ty, operand) = (self.resolve_type(&parts.0), self.evaluate(&parts.1));
                if parts.0.is_reference {
                    return Operand::Place(self.initialise(
                        &ty,
                        true,
                        parts.0.is_const,
                        operand,
                        self.span(tokens),
                    ));
                }
                self.construct(&ty, vec![operand], self.span(tokens))
            }
            ExprKind::Unary(sign, operand) => self.unary(*sign, operand),
            ExprKind::Step(operator, operand) => {
                let target = self.evaluate(operand);
                return self.assign(target, Some(*operator), Number::int(1).into(), tokens);
            }
            ExprKind::Address(operand) => match self.evaluate(operand) {
                Operand::Place(place) => self.referrers.keep(Value::Pointer(place)),
                Operand::Value(value @ (Value::Functions(_) | Value::Unknown(_))) => value,
                Operand::Value(_) => self.unknown("this has no address", tokens),
            },
            ExprKind::Dereference(operand) => {
                let pointer = self.value(operand);
                return self.dereference(pointer, tokens);
            }
            ExprKind::SizeOf(operand) => {
                self.size_of(operand).unwrap_or_else(|| self.unknown("opdoc does not know this size", tokens))
            }
            ExprKind::Binary(first, rest) => return self.chain(first, rest),
            ExprKind::Assign(operator, parts) => {
                let (value, target) = (self.value(&parts[1]), self.evaluate(&parts[0]));
                let own = self.overloaded(
                    parts[0].tokens.end,
                    &[target.clone(), value.clone().into()],
                    self.span(tokens),
                );
                return own.unwrap_or_else(|| self.assign(target, *operator, value, tokens));
            }
            ExprKind::Ternary(parts) => return self.ternary(parts, tokens),
            ExprKind::Postfix(base, suffixes) => return self.postfix(base, suffixes),
            ExprKind::Lambda(lambda) => self.closure(lambda),
            ExprKind::Registration(marker, arguments) => return self.register(marker, arguments, tokens),
            ExprKind::Invalid(error) => return self.give_up(tokens.clone(), (**error).clone()),
        };
        value.into()
    }

    fn unary(&mut self, sign: Sign, operand: &'p Expr) -> Value<'p> {
        let (value, span) = (self.value(operand), self.span(&operand.tokens));
        if let Some(result) = self.overloaded(operand.tokens.start - 1, &[value.clone().into()], span) {
            return self.read(&result, span);
        }
        let outcome = match value {
            unknown @ Value::Unknown(_) => Ok(unknown),
            value if sign == Sign::Not => value.is_true().map(|flag| Value::bool(!flag)),
            value => value.as_number().and_then(|number| Ok(number.unary(sign)?.into())),
        };
        outcome.unwrap_or_else(|reason| self.unknown(reason, &operand.tokens))
    }

    fn size_of(&mut self, operand: &'p Expr) -> Option<Value<'p>> {
        fn bytes(value: &Value) -> Option<usize> {
            match value {
                Value::Number(number) => Some(match number.ty() {
                    NumberType::Int(ty) => usize::from(ty.bits).div_ceil(8),
                    NumberType::Float => 4,
                    NumberType::Double => 8,
                }),
                Value::List(list) if list.container == Container::Array => list.items.iter().map(bytes).sum(),

                _ => None,
            }
        }
        // A C string alone may be an array or a pointer; as an array's element it is a pointer.
        let is_element = matches!(operand.kind, ExprKind::Postfix(..) | ExprKind::Dereference(_));
        let size = match self.sample(operand)? {
            Value::CString(_) if is_element => 8,
            Value::List(list) if list.container == Container::Array && list.element == Ty::CString => {
                8 * list.items.len()
            }
            value => bytes(&value)?,
        };
        Some(Number::size(size).into())
    }

    pub(super) fn dereference(&mut self, pointer: Value<'p>, tokens: &Range<usize>) -> Operand<'p> {
        match pointer {
            Value::Pointer(place) => Operand::Place(place),
            Value::Iterator(place, index) => Operand::Place(place.child(index)),
            Value::CString(text) => Value::from(Number::char(text.bytes().next().unwrap_or(0))).into(),
            Value::List(list) if list.container == Container::Array && !list.items.is_empty() => {
                Operand::Place(Place::new(list.items[0].clone(), Ty::Any, true))
            }
            value @ (Value::Unknown(_) | Value::Functions(_)) => value.into(),
            _ => self.unknown("this is not a pointer to anything", tokens).into(),
        }
    }

    fn ternary(&mut self, [test, yes, no]: &'p [Expr; 3], tokens: &Range<usize>) -> Operand<'p> {
        let (chosen, other) = match self.value(test) {
            Value::Unknown(cause) => return self.give_up(yes.tokens.start..tokens.end, (*cause).clone()),
            value => match value.is_true() {
                Ok(flag) => {
                    if flag {
                        (yes, no)
                    } else {
                        (no, yes)
                    }
                }
                Err(reason) => {
                    return self.give_up(tokens.clone(), Unknown::new(reason, self.span(&test.tokens)));
                }
            },
        };
        let operand = self.evaluate(chosen);
        let value = self.read(&operand, self.span(&chosen.tokens));
        if !matches!(value, Value::Number(_) | Value::CString(_)) {
            return operand;
        }
        // The result's type depends on the branch that is not taken, too.
        let ty = match (&value, self.sample(other)) {
            (Value::Number(own), Some(Value::Number(other))) if own.ty() != other.ty() => {
                Ty::Number(own.ty().common(other.ty()))
            }
            (Value::CString(_), Some(Value::String(_))) => Ty::String,
            (Value::Number(_), None) => {
                return self.unknown("the type of this branch is unknown", &other.tokens).into();
            }
            _ => return operand,
        };
        self.convert(value, &ty, self.span(tokens)).into()
    }

    fn postfix(&mut self, base: &'p Expr, suffixes: &'p [Suffix]) -> Operand<'p> {
        let (mut operand, rest) = match (&base.kind, suffixes) {
            (
                ExprKind::Name(path),
                [first @ Suffix { kind: SuffixKind::Call(_) | SuffixKind::Construct(_), .. }, rest @ ..],
            ) => (self.call_named(path, first), rest),
            _ => (self.evaluate(base), suffixes),
        };
        for Suffix { kind, tokens } in rest {
            let span = self.span(tokens);
            operand = match kind {
                SuffixKind::Call(arguments) => {
                    let (callee, arguments) = (self.read(&operand, span), self.operands(arguments));
                    self.call(&callee, arguments, span)
                }
                SuffixKind::Member(name, arguments, is_arrow) => {
                    if *is_arrow {
                        let pointer = self.read(&operand, span);
                        operand = self.dereference(pointer, tokens);
                    }
                    match arguments {
                        Some(arguments) => {
                            self.call_method(Self::materialise(operand), name, arguments, tokens)
                        }
                        None => self.field(Self::materialise(operand), name, tokens),
                    }
                }
                SuffixKind::Index(index) => {
                    let index = self.value(index);
                    self.element(Self::materialise(operand), index, span)
                }
                SuffixKind::Step(operator) => {
                    let before = self.read(&operand, span);
                    let after = self.assign(operand, Some(*operator), Number::int(1).into(), tokens);
                    Some(self.read(&after, span))
                        .filter(|after| after.cause().is_some())
                        .unwrap_or(before)
                        .into()
                }
                SuffixKind::Construct(_) => self.unknown("this is not a type", tokens).into(),
                SuffixKind::Invalid(error) => {
                    let (place, cause) = (Self::materialise(operand), Rc::new((**error).clone()));
                    self.doubt(tokens.clone(), &cause);
                    if matches!(place.ty(), Ty::Builder) {
                        place.spoil(&cause);
                        Operand::Place(place)
                    } else {
                        Value::Unknown(cause).into()
                    }
                }
            };
        }
        operand
    }

    fn field(&mut self, owner: Place<'p>, name: &str, tokens: &Range<usize>) -> Operand<'p> {
        match owner.peek() {
            Ok(unknown @ Value::Unknown(_)) => unknown.into(),
            Ok(Value::Record(record))
                if let Some(nth) = record.fields.iter().position(|(field, _)| *field == name) =>
            {
                Operand::Place(owner.child(nth))
            }
            Ok(Value::String(_)) if name == "npos" => Value::from(Number::NO_POSITION).into(),
            Ok(Value::Builder(_)) => {
                owner
                    .spoil(&Rc::new(Unknown::new(format!("`.{name}` lacks its `(...)`"), self.span(tokens))));
                Operand::Place(owner)
            }
            _ => self.unknown(format!("this has no field `{name}`"), tokens).into(),
        }
    }

    fn closure(&mut self, lambda: &'p Lambda) -> Value<'p> {
        let span = self.span(&lambda.function.body);
        let mut captured = self.locals[self.frame..].to_vec();
        self.spend(captured.len());
        for (name, local) in &mut captured {
            let listed = lambda.captures.iter().find(|capture| *capture.name == **name);
            if let Local::Place(place) = local
                && !listed.map_or(lambda.captures_by_reference, |capture| capture.by_reference)
            {
                *place = Place::new(
                    place.peek().unwrap_or_else(|reason| Value::unknown(reason, span)),
                    place.ty(),
                    place.is_const || !lambda.is_mutable,
                );
            }
        }
        for capture in &lambda.captures {
            if let Some(expr) = &capture.value {
                let operand = self.evaluate(expr);
                let place = self.initialise(
                    &Ty::Any,
                    capture.by_reference,
                    !capture.by_reference && !lambda.is_mutable,
                    operand,
                    span,
                );
                captured.push((&capture.name, Local::Place(place)));
            }
        }
        let closure = Closure {
            is_spent: lambda.is_mutable.then(Default::default),
            function: &lambda.function,
            context: self.context.clone(),
            captured,
        };
        self.referrers.keep(Value::Closure(Rc::new(closure)))
    }

    pub(super) fn assign(
        &mut self,
        target: Operand<'p>,
        operator: Option<Operator>,
        value: Value<'p>,
        tokens: &Range<usize>,
    ) -> Operand<'p> {
        let (place, span) = (Self::materialise(target), self.span(tokens));
        let target = Operand::Place(place.clone());
        let value = match operator {
            None => value,
            // Appending in place keeps a loop of `+=` linear.
            Some(Operator::Add) if place.ty() == Ty::String => {
                return self.string_method(place, "+=", &[value], span);
            }
            Some(operator) => {
                let old = self.read(&target, span);
                self.operate(operator, old, value, span)
            }
        };
        self.write(&place, value, span);
        target
    }
}
