//! Follows statements over abstract values.
//!
//! Where a condition is unknown, every branch is followed "in doubt": it binds names, and cannot raise or
//! return for certain.

mod attributes;
mod builtins;
mod calls;
mod classes;
mod collections;
mod expressions;
mod imports;
mod library;
mod statements;
mod strings;

use crate::code::Name;
use crate::value::{Id, Value};

/// Steps for one top-level statement, with all that it calls.
const STATEMENT_STEPS: usize = 200_000;
/// Steps for one call from a top-level statement.
const CALL_STEPS: usize = 30_000;
/// Steps in calls and loops for a whole program.
const TOTAL_STEPS: usize = 10_000_000;
/// Blocks, expressions, calls and imports within one another.
const DEPTH: usize = 240;

/// Why following stopped short.
#[derive(Debug)]
pub enum Stop {
    Return(Value),
    Break,
    Continue,
    /// The exception's bare name.
    Raise(Name),
    /// Out of budget, or in a generator.
    GiveUp,
}

impl Stop {
    fn raise<T>(exception: &'static str) -> Flow<T> {
        Err(Self::Raise(Name::new_static(exception)))
    }
}

pub type Flow<T = Value> = Result<T, Stop>;

#[derive(Default)]
pub struct Budget {
    used: usize,
    /// The value of `used` at which the current statement or call gives up.
    deadline: usize,
    depth: usize,
}

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Flow<()> {
        self.used += steps;
        if self.used > self.deadline { Err(Stop::GiveUp) } else { Ok(()) }
    }

    /// Starts afresh, for a top-level statement or a query.
    pub fn renew(&mut self) {
        self.deadline = self.used + if self.used < TOTAL_STEPS { STATEMENT_STEPS } else { 50 };
    }

    pub fn used(&self) -> usize {
        self.used
    }

    /// Leaves half of the depth for what the imported module does.
    pub fn has_room_to_import(&self) -> bool {
        self.depth < DEPTH / 2
    }

    pub fn has_room(&self) -> bool {
        self.depth < DEPTH
    }

    /// Returns what the importer has left, since a module's steps are its own.
    pub fn begin_module(&mut self) -> usize {
        self.depth += 1;
        self.deadline.saturating_sub(self.used)
    }

    pub fn end_module(&mut self, left: usize) {
        self.depth -= 1;
        self.deadline = self.used + left;
    }
}

pub struct Frame {
    /// Where names are bound.
    scope: Id,
    module: Id,
    /// The locals of the innermost function.
    locals: Option<Id>,
    /// The class whose body or method this is, and the method's first argument.
    class: Option<Id>,
    receiver: Option<Value>,
    globals: Vec<Name>,
    /// How many unknown conditions enclose the current statement.
    doubt: usize,
    loops: usize,
    /// How many enclosing `try` statements have handlers.
    catches: usize,
    /// What branches in doubt returned.
    results: Vec<Value>,
}

impl Frame {
    pub fn of_module(module: Id) -> Self {
        Self {
            scope: module,
            module,
            locals: None,
            class: None,
            receiver: None,
            globals: Vec::new(),
            doubt: 0,
            loops: 0,
            catches: 0,
            results: Vec::new(),
        }
    }

    fn is_top_level(&self) -> bool {
        self.locals.is_none() && self.loops == 0
    }

    fn owner_of(&self, name: &Name) -> Id {
        if self.globals.contains(name) { self.module } else { self.scope }
    }
}

impl crate::Program {
    /// Runs `job` one level deeper, unless that is too deep.
    pub(crate) fn deeper<T>(&mut self, job: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        if !self.budget.has_room() {
            return Err(Stop::GiveUp);
        }
        self.budget.depth += 1;
        let result = job(self);
        self.budget.depth -= 1;
        result
    }
}
