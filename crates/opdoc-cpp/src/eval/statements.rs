use std::ops::Range;
use std::rc::Rc;

use opdoc_source::Unknown;

use super::Evaluator;
use super::names::Local;
use super::types::Container;
use super::value::{Cause, Operand, Value};
use crate::number::Operator;
use crate::syntax::{Expr, Loop, Statement, StatementKind, Test, Variable};

pub enum Flow<'p> {
    Next,
    Break,
    Continue,
    Return(Operand<'p>),
    /// It is unknown whether what follows runs.
    Lost(Cause),
}

impl<'p> Evaluator<'p> {
    pub(super) fn block(&mut self, statements: &'p [Statement]) -> Flow<'p> {
        let outer = self.locals.len();
        let mut flow = Flow::Next;
        for statement in statements {
            flow = self.execute(statement);
            if let (Flow::Lost(cause), Some(last)) = (&flow, statements.last()) {
                self.doubt(statement.tokens.end..last.tokens.end, cause);
            }
            if !matches!(flow, Flow::Next) {
                break;
            }
        }
        self.locals.truncate(outer);
        flow
    }

    fn execute(&mut self, statement: &'p Statement) -> Flow<'p> {
        self.spend(1);
        let tokens = &statement.tokens;
        if let Err(reason) = self.check_depth() {
            return self.uncertain(
                tokens.clone(),
                self.cause(reason, tokens),
                &["return", "break", "continue"],
            );
        }
        let outer = self.locals.len();
        self.depth += 1;
        let flow = self.perform(statement);
        self.depth -= 1;
        if !matches!(
            statement.kind,
            StatementKind::Variables(_) | StatementKind::Alias(..) | StatementKind::Invalid(_)
        ) {
            self.locals.truncate(outer);
        }
        flow
    }

    fn perform(&mut self, Statement { kind, tokens }: &'p Statement) -> Flow<'p> {
        let (outcome, exits): (_, &[&str]) = match kind {
            StatementKind::Expression(expr) => {
                let list = &self.context.unit.list;
                let is_macro = list.kind(tokens.start) == crate::token::Kind::Name
                    && !list.text(tokens.start).contains(char::is_lowercase);
                if let Operand::Value(Value::Unknown(cause)) = self.evaluate(expr)
                    && cause.span == list.span(tokens.start..tokens.start + 1)
                {
                    if is_macro {
                        self.doubt_all_locals(&cause);
                    }
                    self.doubt_broken_chain(tokens.start, &cause);
                }
                return Flow::Next;
            }
            StatementKind::Variables(variables) => {
                variables.iter().for_each(|variable| self.declare(variable));
                return Flow::Next;
            }
            StatementKind::Alias(name, ty) => {
                let ty = self.resolve_type(ty);
                self.locals.push((name, Local::Type(ty)));
                return Flow::Next;
            }
            StatementKind::Block(statements) => return self.block(statements),
            StatementKind::Return(expr) => {
                return Flow::Return(expr.as_ref().map_or(Value::Void.into(), |expr| self.evaluate(expr)));
            }
            StatementKind::Break => return Flow::Break,
            StatementKind::Continue => return Flow::Continue,
            StatementKind::Throw => return Flow::Lost(self.cause("this throws an exception", tokens)),
            StatementKind::Empty | StatementKind::Case(_) => return Flow::Next,
            StatementKind::Invalid(error) => {
                return self.unreadable(tokens.clone(), Rc::new((**error).clone()));
            }
            StatementKind::If(arms) => (self.conditional(arms), &["return", "break", "continue"]),
            StatementKind::Switch(test, body) => (self.switch(test, body), &["return", "continue"]),
            StatementKind::Loop(parts) => (self.repeat(parts), &["return"]),
            StatementKind::ForEach(parts) => (self.for_each(&parts.0, &parts.1, &parts.2), &["return"]),
        };
        outcome.unwrap_or_else(|cause| self.uncertain(tokens.clone(), cause, exits))
    }

    fn cause(&self, reason: impl Into<String>, tokens: &Range<usize>) -> Cause {
        Rc::new(Unknown::new(reason, self.span(tokens)))
    }

    /// A statement whose course is unknown. If it holds one of `exits`, so is that of what follows.
    fn uncertain(&mut self, tokens: Range<usize>, cause: Cause, exits: &[&str]) -> Flow<'p> {
        self.doubt(tokens.clone(), &cause);
        let may_exit =
            self.context.unit.list.names(tokens).any(|(_, word)| word == "goto" || exits.contains(&word));
        if may_exit { Flow::Lost(cause) } else { Flow::Next }
    }

    /// A statement that could not be parsed may declare names, which then hide those further out.
    fn unreadable(&mut self, tokens: Range<usize>, cause: Cause) -> Flow<'p> {
        let flow = self.uncertain(tokens.clone(), cause.clone(), &["return", "break", "continue"]);
        self.doubt_broken_chain(tokens.start, &cause);
        let list = &self.context.unit.list;
        let is_declared = |at: &usize| {
            list.kind(*at) == crate::token::Kind::Name
                && matches!(list.text(at + 1), "=" | "{" | "[" | ";")
                && *at > tokens.start
                && !matches!(list.text(at - 1), "." | "->" | "::" | "=" | ",")
        };
        if let Some(at) =
            list.outermost(tokens.clone()).find(is_declared).filter(|at| self.local(list.text(*at)).is_none())
        {
            self.locals.push((list.text(at), Local::Place(Self::materialise(Value::Unknown(cause).into()))));
        }
        flow
    }

    fn test_value(&mut self, test: &'p Test) -> Result<Value<'p>, Cause> {
        if let Some(Flow::Lost(cause)) = test.setup.as_deref().map(|setup| self.execute(setup)) {
            return Err(cause);
        }
        match self.value(&test.value) {
            Value::Unknown(cause) => Err(cause),
            value => Ok(value),
        }
    }

    fn passes(&mut self, test: Option<&'p Test>) -> Result<bool, Cause> {
        let Some(test) = test else { return Ok(true) };
        self.test_value(test)?.is_true().map_err(|reason| self.cause(reason, &test.value.tokens))
    }

    fn conditional(&mut self, arms: &'p [(Option<Test>, Statement)]) -> Result<Flow<'p>, Cause> {
        for (test, body) in arms {
            if self.passes(test.as_ref())? {
                return Ok(self.execute(body));
            }
        }
        Ok(Flow::Next)
    }

    fn switch(&mut self, test: &'p Test, body: &'p [Statement]) -> Result<Flow<'p>, Cause> {
        let subject = self.test_value(test)?;
        let mut start = None;
        for (nth, statement) in body.iter().enumerate() {
            match &statement.kind {
                StatementKind::Case(None) => start = Some(nth),
                StatementKind::Case(Some(label)) => {
                    let label_value = self.value(label);
                    match self.operate(
                        Operator::Equal,
                        subject.clone(),
                        label_value,
                        self.span(&label.tokens),
                    ) {
                        Value::Unknown(cause) => return Err(cause),
                        equal if equal.is_true() == Ok(true) => {
                            start = Some(nth);
                            break;
                        }
                        _ => {}
                    }
                }
                StatementKind::Invalid(error) => return Err(Rc::new((**error).clone())),
                _ => {}
            }
        }
        match self.block(&body[start.unwrap_or(body.len())..]) {
            Flow::Break => Ok(Flow::Next),
            Flow::Lost(cause) => Err(cause),
            flow => Ok(flow),
        }
    }

    /// Runs a loop's body once. `Some` ends the loop.
    fn iterate(&mut self, body: &'p Statement) -> Result<Option<Flow<'p>>, Cause> {
        if let Err(reason) = self.check_budget() {
            let cause = self.cause(reason, &(body.tokens.start - 1..body.tokens.end));
            return Err(self.overrun.get_or_insert(cause).clone());
        }
        match self.execute(body) {
            Flow::Next | Flow::Continue => Ok(None),
            Flow::Break => Ok(Some(Flow::Next)),
            Flow::Lost(cause) => Err(cause),
            flow @ Flow::Return(_) => Ok(Some(flow)),
        }
    }

    fn repeat(
        &mut self,
        Loop { setup, test, advance, body, tests_first }: &'p Loop,
    ) -> Result<Flow<'p>, Cause> {
        if let Some(Flow::Lost(cause)) = setup.as_ref().map(|setup| self.execute(setup)) {
            return Err(cause);
        }
        let (outer, mut is_tested) = (self.locals.len(), *tests_first);
        while !is_tested || self.passes(test.as_ref())? {
            if let Some(flow) = self.iterate(body)? {
                return Ok(flow);
            }
            self.locals.truncate(outer);
            if let Some(advance) = advance {
                self.evaluate(advance);
            }
            is_tested = true;
        }
        Ok(Flow::Next)
    }

    fn for_each(
        &mut self,
        variable: &'p Variable,
        range: &'p Expr,
        body: &'p Statement,
    ) -> Result<Flow<'p>, Cause> {
        let place = Self::materialise(self.evaluate(range));
        let length = match self.read(&Operand::Place(place.clone()), self.span(&range.tokens)) {
            Value::Unknown(cause) => return Err(cause),
            Value::List(list) if matches!(list.container, Container::Sorted { is_ordered: false, .. }) => {
                Err(super::containers::UNORDERED.into())
            }
            value => value.length(),
        };
        let outer = self.locals.len();
        for index in 0..length.map_err(|reason| self.cause(reason, &range.tokens))? {
            self.bind(variable, Operand::Place(place.child(index)));
            if let Some(flow) = self.iterate(body)? {
                return Ok(flow);
            }
            self.locals.truncate(outer);
        }
        Ok(Flow::Next)
    }
}
