//! Statements: binding, branches, loops and exceptions.

use ruff_python_ast::Operator;

use super::{DEPTH, Flow, Frame, STATEMENT_STEPS, Stop};
use crate::Program;
use crate::code::{Block, Expr, Name, Stmt, StmtKind, Try, each_statement};
use crate::value::*;

impl Program {
    pub(crate) fn block(&mut self, frame: &mut Frame, block: &[Stmt]) -> Flow<()> {
        self.deeper(|program| {
            for statement in block {
                program.at = statement.span;
                if !frame.is_top_level() {
                    program.budget.spend(1)?;
                    program.statement(frame, statement)?;
                    continue;
                }
                program.budget.renew();
                match program.statement(frame, statement) {
                    Ok(()) => {}
                    Err(Stop::Raise(name)) if frame.catches > 0 => return Err(Stop::Raise(name)),
                    // The real module does import, so the mistake is ours: go on, knowing less.
                    Err(stop) => program.abandon(frame, statement, &stop),
                }
            }
            Ok(())
        })
    }

    fn abandon(&mut self, frame: &Frame, statement: &Stmt, stop: &Stop) {
        self.at = statement.span;
        each_statement(std::slice::from_ref(statement), &mut |inner| {
            if let Some(name) = inner.bound_name() {
                self.define(frame.scope, name.clone(), Value::Unknown);
            }
        });
        if matches!(stop, Stop::GiveUp) && statement.bound_name().is_none() {
            self.leave_gap(
                frame.scope,
                &format!("a statement is past the limit of {STATEMENT_STEPS} steps or {DEPTH} levels"),
            );
        }
    }

    fn statement(&mut self, frame: &mut Frame, statement: &Stmt) -> Flow<()> {
        match &statement.kind {
            StmtKind::Function(code) => self.define_function(frame, code)?,
            StmtKind::Class(code) => self.define_class(frame, code)?,
            StmtKind::Assign(targets, value) => self.assign_all(frame, targets, value)?,
            StmtKind::Augment(parts) => self.augment(frame, &parts.0, parts.1, &parts.2)?,
            StmtKind::Annotate(name) => self.annotate(frame, name),
            StmtKind::Import { module, alias } => self.import(frame, module, alias.as_ref()),
            StmtKind::From { module, name, alias } => self.import_from(frame, module, name, alias),
            StmtKind::Star { module } => self.import_star(frame, module),
            StmtKind::If(branches) => self.branch(frame, branches)?,
            StmtKind::For(parts) => self.repeat(frame, &parts.0, &parts.1, &parts.2)?,
            StmtKind::Try(parts) => self.attempt(frame, parts)?,
            StmtKind::Delete(target) if frame.doubt == 0 => self.delete(frame, target)?,
            StmtKind::Delete(_) => {}
            StmtKind::Global(name) => frame.globals.push(name.clone()),
            StmtKind::Return(value) => return Err(Stop::Return(self.eval(frame, value)?)),
            StmtKind::Raise(name) => return Err(Stop::Raise(name.clone())),
            StmtKind::Break => return Err(Stop::Break),
            StmtKind::Continue => return Err(Stop::Continue),
            StmtKind::Expr(expression) => drop(self.eval(frame, expression)?),
        }
        Ok(())
    }

    fn assign_all(&mut self, frame: &mut Frame, targets: &[Expr], expression: &Expr) -> Flow<()> {
        let (value, source) = match expression {
            Expr::Name(name) if frame.locals != Some(frame.scope) => {
                (self.eval(frame, expression)?, self.scope_of(frame, name).zip(Some(name)))
            }
            Expr::Attribute(parts) => {
                let owner = self.eval(frame, &parts.0)?;
                (self.read(&owner, &parts.1)?, owner.id().zip(Some(&parts.1)))
            }
            _ => (self.eval(frame, expression)?, None),
        };
        for target in targets {
            self.assign(frame, target, value.clone())?;
            if let (Expr::Name(name), Some((owner, original))) = (target, source)
                && (owner, original) != (frame.scope, name)
                && let Some(binding) = self[frame.scope].names.get_mut(name)
            {
                binding.source = Some((owner, original.clone()));
            }
        }
        Ok(())
    }

    fn annotate(&mut self, frame: &Frame, name: &Name) {
        if self.module(frame.module).is_some_and(|it| it.is_stub) && self.own(frame.scope, name).is_none() {
            self.define(frame.scope, name.clone(), Value::Data);
        }
        match &mut self[frame.scope].kind {
            Kind::Module(module) => module.annotated.push(name.clone()),
            Kind::Class(class) => class.annotated.push(name.clone()),
            _ => {}
        }
    }

    pub(super) fn assign(&mut self, frame: &mut Frame, target: &Expr, value: Value) -> Flow<()> {
        match target {
            Expr::Name(name) => self.bind_name(frame, name, value),
            Expr::Attribute(parts) => {
                let owner = self.eval(frame, &parts.0)?;
                self.set_named(&owner, parts.1.clone(), value);
            }
            Expr::Index(parts) => {
                let (owner, key) = (self.eval(frame, &parts.0)?, self.eval(frame, &parts.1)?);
                self.set_item(&owner, &key, value);
            }
            Expr::Slice(parts) => {
                let owner = self.eval(frame, &parts[0])?;
                self.set_item(&owner, &Value::Unknown, Value::Unknown);
            }
            Expr::Sequence(_, targets) => {
                let (items, is_partial) = self.items(&value)?;
                let star = targets.iter().position(|target| matches!(target, Expr::Starred(_)));
                let fits = !is_partial && items.len() + usize::from(star.is_some()) >= targets.len();
                for (index, target) in targets.iter().enumerate() {
                    let item = match star {
                        _ if !fits => None,
                        Some(star) if index == star => None,
                        Some(star) if index > star => items.get(items.len() + index - targets.len()),
                        _ => items.get(index),
                    };
                    self.assign(frame, target, item.cloned().unwrap_or(Value::Unknown))?;
                }
            }
            Expr::Starred(target) => self.assign(frame, target, value)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn bind_name(&mut self, frame: &Frame, name: &Name, mut value: Value) {
        let owner = frame.owner_of(name);
        // A flag set in doubt must not decide later branches, and a text is then only a draft.
        if frame.doubt > 0 && self.own(owner, name).is_some_and(|old| *old != value) {
            value = match value {
                Value::Bool(_) | Value::Int(_) => Value::Data,
                Value::Str(text) => Value::Draft(text),
                Value::None => return,
                other => other,
            };
        }
        if owner == frame.module && frame.locals.is_some() {
            self.note_change(owner);
        }
        self.define(owner, name.clone(), value);
    }

    fn augment(&mut self, frame: &mut Frame, target: &Expr, operator: Operator, right: &Expr) -> Flow<()> {
        let (left, right) = (self.eval(frame, target)?, self.eval(frame, right)?);
        if operator == Operator::Add
            && let Some(Kind::Sequence { kind: SequenceKind::List, .. }) = self.kind(&left)
        {
            return self.extend(&left, &right);
        }
        let value = self.operate(&left, operator, &right)?;
        self.assign(frame, target, value)
    }

    fn delete(&mut self, frame: &mut Frame, target: &Expr) -> Flow<()> {
        match target {
            Expr::Name(name) => self.unset(frame.owner_of(name), name),
            Expr::Sequence(_, targets) => targets.iter().try_for_each(|it| self.delete(frame, it))?,
            Expr::Attribute(parts) => {
                if let Some(owner) = self.eval(frame, &parts.0)?.id() {
                    self.unset(owner, &parts.1);
                }
            }
            Expr::Index(parts) => {
                let (owner, key) = (self.eval(frame, &parts.0)?, self.eval(frame, &parts.1)?);
                self.call_method(&owner, "pop", Arguments::of([key, Value::None]))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn branch(&mut self, frame: &mut Frame, branches: &[(Expr, Block)]) -> Flow<()> {
        let (mut possible, mut is_certain) = (Vec::new(), false);
        let mut is_for_type_checkers = false;
        for (test, block) in branches {
            is_for_type_checkers |= mentions_type_checking(test);
            let truth = if is_certain { Some(false) } else { self.test(frame, test)? };
            match truth {
                Some(false) if frame.scope != frame.module || is_main_guard(test) => {}
                Some(false) if is_for_type_checkers => self.note_typing_only(frame, block),
                Some(false) => self.note_dormant(frame, block),
                _ => possible.push(block),
            }
            is_certain |= truth == Some(true);
        }
        if is_certain && let [only] = possible[..] {
            return self.block(frame, only);
        }
        // Backwards, so that the first branch has the last word.
        let mut exits = 0;
        for block in possible.iter().rev() {
            exits += usize::from(self.in_doubt(frame, |program, frame| program.block(frame, block))?);
        }
        match frame.results.last() {
            Some(result) if is_certain && exits == possible.len() => Err(Stop::Return(result.clone())),
            _ => Ok(()),
        }
    }

    /// Follows something that may not happen. Returns whether it would leave the function.
    fn in_doubt(
        &mut self,
        frame: &mut Frame,
        job: impl FnOnce(&mut Self, &mut Frame) -> Flow<()>,
    ) -> Flow<bool> {
        frame.doubt += 1;
        let flow = job(self, frame);
        frame.doubt -= 1;
        match flow {
            Err(Stop::GiveUp) => return Err(Stop::GiveUp),
            Err(Stop::Return(value)) => frame.results.push(value),
            Err(Stop::Raise(_)) => {}
            Ok(()) | Err(Stop::Break | Stop::Continue) => return Ok(false),
        }
        Ok(true)
    }

    fn note_dormant(&mut self, frame: &Frame, block: &Block) {
        if let Some(module) = self.module_mut(frame.module).filter(|_| frame.is_top_level()) {
            each_statement(block, &mut |it| {
                module.dormant.extend(it.bound_name().cloned().zip(Some(it.span)))
            });
        }
    }

    fn repeat(&mut self, frame: &mut Frame, target: &Expr, over: &Expr, body: &Block) -> Flow<()> {
        let over = self.eval(frame, over)?;
        let (items, is_partial) = self.items(&over)?;
        let round = |program: &mut Self, frame: &mut Frame, item| {
            program.budget.spend(1)?;
            program.assign(frame, target, item)?;
            program.block(frame, body)
        };
        frame.loops += 1;
        let mut flow = items.into_iter().try_for_each(|item| match round(self, frame, item) {
            Err(Stop::Continue) => Ok(()),
            flow => flow,
        });
        if is_partial && flow.is_ok() {
            flow = self.in_doubt(frame, |program, frame| round(program, frame, Value::Unknown)).map(drop);
        }
        frame.loops -= 1;
        if let Err(Stop::Break) = flow { Ok(()) } else { flow }
    }

    fn attempt(&mut self, frame: &mut Frame, parts: &Try) -> Flow<()> {
        let handler = |exception: &str| {
            let catches = |name: &Name| {
                name == exception
                    || matches!(name.as_str(), "Exception" | "BaseException")
                    || matches!((name.as_str(), exception), ("LookupError", "KeyError" | "IndexError"))
                    || matches!((name.as_str(), exception), ("ModuleNotFoundError", "ImportError"))
            };
            let found =
                parts.handlers.iter().find(|(names, _)| names.is_empty() || names.iter().any(catches));
            found.map(|(_, block)| block)
        };
        let catches = usize::from(!parts.handlers.is_empty());
        frame.catches += catches;
        let body = self.block(frame, &parts.body);
        frame.catches -= catches;
        let flow = match body {
            Ok(()) => {
                if let Some(fallback) = handler("ImportError").filter(|_| frame.scope == frame.module) {
                    self.prefer_readable(frame, &parts.body, fallback)?;
                }
                self.block(frame, &parts.otherwise)
            }
            Err(Stop::Raise(name)) => match handler(&name) {
                Some(block) => self.block(frame, block),
                None => Err(Stop::Raise(name)),
            },
            other => other,
        };
        self.block(frame, &parts.finally)?;
        flow
    }

    /// Imports are taken to succeed. But where one cannot be read and has a fallback that can, that stands in.
    fn prefer_readable(&mut self, frame: &mut Frame, body: &Block, fallback: &Block) -> Flow<()> {
        let mut needs_fallback = false;
        each_statement(body, &mut |statement| {
            needs_fallback |= match &statement.kind {
                StmtKind::From { alias, .. } => {
                    let value = self.resolve(frame.scope, alias);
                    value.is_some_and(|value| self.is_unreadable(&value))
                }
                StmtKind::Star { .. } => self[frame.scope].gap.is_some(),
                _ => false,
            };
        });
        if !needs_fallback || frame.loops > 0 {
            self.note_dormant(frame, fallback);
            return Ok(());
        }
        let before = self[frame.scope].names.clone();
        self.budget.spend(before.len() / 8)?;
        self.in_doubt(frame, |program, frame| program.block(frame, fallback))?;
        for (name, old) in before.iter() {
            let is_better = self.is_unreadable(&old.value)
                && self.resolve(frame.scope, name).is_some_and(|new| {
                    matches!(self.kind(&new), Some(Kind::Function(_) | Kind::Class(_) | Kind::Module(_)))
                });
            if !is_better || self.standard_path(&old.value).is_some() && !self.is_stock(frame.scope, name) {
                self[frame.scope].names.insert(name.clone(), old.clone());
            }
        }
        Ok(())
    }

    fn is_stock(&self, owner: Id, name: &str) -> bool {
        self.own(owner, name).and_then(|it| self.class(it.id()?)).is_some_and(|class| class.stock.is_some())
    }

    pub(crate) fn is_unreadable(&self, value: &Value) -> bool {
        *value == Value::Unknown || matches!(self.kind(value), Some(Kind::Opaque(_)))
    }
}

fn is_main_guard(test: &Expr) -> bool {
    matches!(test, Expr::Compare(parts) if matches!(&parts.0, Expr::Name(name) if name == "__name__"))
}

fn mentions_type_checking(test: &Expr) -> bool {
    match test {
        Expr::Name(name) => name == "TYPE_CHECKING",
        Expr::Attribute(parts) => parts.1 == "TYPE_CHECKING",
        Expr::Not(inner) => mentions_type_checking(inner),
        _ => false,
    }
}
