//! The interpreter.
//!
//! An unknown is a value like any other, so evaluation always goes on. Whatever code that cannot
//! be followed might have changed becomes unknown too (see `doubt`).

mod algorithms;
mod builder;
mod calls;
mod classes;
mod containers;
mod convert;
mod doubt;
mod expressions;
mod jobs;
mod library;
mod memory;
mod names;
mod objects;
mod operators;
mod overloads;
mod sample;
mod statements;
mod streams;
mod strings;
mod types;
mod value;
mod variables;

use std::ops::Range;
use std::rc::Rc;

use opdoc_source::{FileId, Order, Span, Unknown};
use rustc_hash::{FxHashMap, FxHashSet};

pub use doubt::MUTATING_METHODS;

use self::builder::Registered;
use self::memory::{Clock, Place, Referrers};
use self::names::{Context, Local};
use self::value::{Cause, Value};
use crate::limits;
use crate::linker::{Found, Linker, Searches};
use crate::number::Number;
use crate::program::Program;
use crate::unit::Unit;

/// Why a pure operation has no result. The caller knows where.
type Outcome<T> = Result<T, String>;

pub struct Evaluator<'p> {
    program: &'p Program,
    root: &'p Unit,
    linker: Linker<'p>,
    context: Rc<Context<'p>>,
    locals: Vec<(&'p str, Local<'p>)>,
    /// Where the running function's locals start.
    frame: usize,
    /// What each name in the source refers to, by the address of its syntax.
    resolved: FxHashMap<usize, Rc<[Found<'p>]>>,
    types: FxHashMap<usize, types::Ty<'p>>,
    enumerators: FxHashMap<usize, Number>,
    /// Globals and static locals, by the address of their declaration, and what evaluating them read.
    statics: FxHashMap<usize, (Place<'p>, Rc<[Span]>)>,
    entered: FxHashSet<usize>,
    drawn_on: FxHashMap<FileId, &'p Unit>,
    sources: Vec<Span>,
    registered: Vec<Registered<'p>>,
    lost: Vec<Unknown>,
    clock: Clock,
    referrers: Referrers<'p>,
    depth: usize,
    steps_left: u64,
    steps_spent: u64,
    refills_left: u8,
    /// The first loop of this job that did not end.
    overrun: Option<Cause>,
}

impl<'p> Evaluator<'p> {
    pub fn new(program: &'p Program, root: &'p Unit) -> Self {
        Self {
            program,
            root,
            linker: Linker::new(program),
            context: Rc::new(Context::new(root, [].into())),
            locals: Vec::new(),
            frame: 0,
            resolved: FxHashMap::default(),
            types: FxHashMap::default(),
            enumerators: FxHashMap::default(),
            statics: FxHashMap::default(),
            entered: FxHashSet::default(),
            drawn_on: FxHashMap::default(),
            sources: Vec::new(),
            registered: Vec::new(),
            lost: Vec::new(),
            clock: Clock::default(),
            referrers: Referrers::default(),
            depth: 0,
            steps_left: 0,
            steps_spent: 0,
            refills_left: 0,
            overrun: None,
        }
    }

    pub fn finish(self) -> (Searches, Vec<&'p Unit>) {
        let mut drawn_on: Vec<_> = self.drawn_on.into_values().collect();
        drawn_on.order_by_key(|unit| unit.file());
        (self.linker.searches, drawn_on)
    }

    fn span(&self, tokens: &Range<usize>) -> Span {
        self.context.unit.list.span(tokens.clone())
    }

    fn unknown(&self, reason: impl Into<String>, tokens: &Range<usize>) -> Value<'p> {
        Value::unknown(reason, self.span(tokens))
    }

    fn spend(&mut self, steps: usize) {
        self.steps_spent += (steps as u64).min(self.steps_left);
        self.steps_left = self.steps_left.saturating_sub(steps as u64);
    }

    /// Checked by loops and calls, which alone can make a run longer than its source.
    fn check_budget(&mut self) -> Outcome<()> {
        if self.steps_left > 0 {
            return Ok(());
        }
        // The rest of the operator gets a little more, so that one endless loop spoils one field.
        if self.refills_left > 0 {
            (self.steps_left, self.refills_left) = (limits::RESERVE_STEPS, self.refills_left - 1);
        }
        Err(format!(
            "this did not end within the limit of {} steps; is there an endless loop?",
            limits::STEPS
        ))
    }

    fn check_depth(&self) -> Outcome<()> {
        if self.depth < limits::EVALUATION_DEPTH {
            return Ok(());
        }
        Err(format!(
            "calls and expressions nest past the limit of {}; is the recursion endless?",
            limits::EVALUATION_DEPTH
        ))
    }

    /// Runs `job` as code written elsewhere, which sees none of the current locals.
    fn within<T>(&mut self, context: Rc<Context<'p>>, job: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (
            std::mem::replace(&mut self.context, context),
            std::mem::replace(&mut self.frame, self.locals.len()),
        );
        self.depth += 1;
        let result = job(self);
        self.depth -= 1;
        self.locals.truncate(self.frame);
        (self.context, self.frame) = outer;
        result
    }
}
