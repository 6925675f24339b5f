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
mod library;
mod memory;
mod names;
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

use opdoc_source::{FileId, Span, Unknown};
use rustc_hash::{FxHashMap, FxHashSet};

pub use doubt::MUTATING_METHODS;

use self::builder::Registered;
use self::memory::{Clock, Place, Referrers};
use self::names::{Context, Local};
use self::value::{Cause, Value};
use crate::linker::{Found, Linker, Searches};
use crate::program::Program;
use crate::syntax::{Initialiser, ParsedKind};
use crate::token::Kind;
use crate::unit::{Declaration, DeclarationKind, Unit};
use crate::{Evaluation, limits};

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
        drawn_on.sort_by_key(|unit| unit.file());
        (self.linker.searches, drawn_on)
    }

    /// Runs the code that holds these uses of registration macros.
    pub fn run(&mut self, markers: &[usize]) -> Evaluation {
        let unit = self.root;
        let holds_marker = |tokens: &Range<usize>| {
            markers.get(markers.partition_point(|at| *at < tokens.start)).is_some_and(|at| *at < tokens.end)
        };
        let is_function = |it: &&Declaration| it.kind == DeclarationKind::Function && it.is_definition;
        let mut functions: Vec<_> =
            unit.declarations.iter().filter(is_function).filter(|it| holds_marker(&it.tokens)).collect();
        let mut names: FxHashSet<&str> = functions.iter().map(|it| unit.list.text(it.name)).collect();
        let calls_any = |names: &FxHashSet<&str>, it: &Declaration| {
            !names.is_empty()
                && unit.list.names(it.tokens.clone()).any(|(at, name)| at != it.name && names.contains(name))
        };
        for caller in unit.declarations.iter().filter(is_function) {
            if !holds_marker(&caller.tokens) && calls_any(&names, caller) {
                names.insert(unit.list.text(caller.name));
                functions.push(caller);
            }
        }

        let mut evaluation = Evaluation::default();
        for declaration in &unit.declarations {
            if !matches!(declaration.kind, DeclarationKind::Statement | DeclarationKind::Variable) {
                continue;
            } else if holds_marker(&declaration.tokens) || calls_any(&names, declaration) {
                self.job(Found { unit, declaration }, &mut evaluation);
            } else if declaration.kind == DeclarationKind::Statement {
                self.suspect_wrapper(declaration);
            }
        }
        // A framework calls its registering functions from elsewhere. Callers come last in a file, and so first here.
        functions.sort_by_key(|it| std::cmp::Reverse(it.name));
        for takes_arguments in [false, true] {
            for declaration in &functions {
                let found = Found { unit, declaration };
                let parameters = unit.list.text(declaration.name + 2);
                if self.entered.contains(&found.address())
                    || takes_arguments == matches!(parameters, ")" | "void")
                {
                    continue;
                } else if !takes_arguments {
                    self.job(found, &mut evaluation);
                } else if holds_marker(&declaration.tokens) {
                    let reason = format!(
                        "`{}` registers an operator, but nothing in this file calls it",
                        found.name()
                    );
                    self.lost.push(Unknown::new(reason, unit.site(declaration.name..declaration.name + 1)));
                }
            }
        }
        evaluation.lost = std::mem::take(&mut self.lost);
        evaluation.lost.dedup();
        evaluation
    }

    fn job(&mut self, found: Found<'p>, evaluation: &mut Evaluation) {
        let is_spendthrift = self.steps_spent > limits::STEPS * 3;
        self.steps_left = if is_spendthrift { limits::RESERVE_STEPS } else { limits::STEPS };
        self.refills_left = if is_spendthrift { 0 } else { 8 };
        self.context = Rc::new(Context::new(found.unit, found.declaration.scope.clone()));
        let tokens = found.declaration.tokens.clone();
        match &found.parsed(self.program).kind {
            ParsedKind::Statement(expr) => drop(self.evaluate(expr)),
            ParsedKind::Variable(variable) => match &variable.initialiser {
                Initialiser::Value(expr) => drop(self.evaluate(expr)),
                Initialiser::Arguments(arguments) => drop(self.operands(arguments)),
                Initialiser::None => {}
            },
            ParsedKind::Function(_) => {
                drop(self.call_overloads(&Rc::new(self.overloads_of(found)), Vec::new(), self.span(&tokens)))
            }
            ParsedKind::Invalid(error) => self.doubt(tokens.clone(), &Rc::new((**error).clone())),
            _ => {}
        }
        let whole = (found.declaration.kind != DeclarationKind::Function).then(|| found.unit.site(tokens));
        self.collect(whole, evaluation);
    }

    /// Reports the use of an undefined macro that is followed by, or holds, calls on a builder.
    fn suspect_wrapper(&mut self, declaration: &Declaration) {
        let (list, dialect) = (&self.root.list, self.program.dialect);
        let is_builder_call = |(at, name): &(usize, &str)| {
            list.text(at - 1) == "."
                && list.kind(at + 1) == Kind::Open(b'(')
                && matches!(*name, "Input" | "Output" | "FillUsing")
        };
        let start = declaration.tokens.start;
        let mut calls = list.names(start + 1..declaration.tokens.end).filter(is_builder_call);
        let is_macro =
            list.kind(start + 1) == Kind::Open(b'(') && !list.text(start).contains(char::is_lowercase);
        if is_macro && declaration.body.is_none() && calls.any(|(_, name)| dialect.method(name).is_some()) {
            let name = list.text(start);
            let near = opdoc_source::nearest(name, dialect.markers.iter().map(|marker| marker.name));
            let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            let reason = format!(
                "`{name}` seems to register an operator, but the supplied files do not define it{hint}"
            );
            self.lost.push(Unknown::new(reason, self.root.site(start..start + 1)));
        }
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
