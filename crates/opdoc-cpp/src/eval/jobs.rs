//! Which of a file's code is run, and what is reported of the rest.

use std::ops::Range;
use std::rc::Rc;

use opdoc_source::{Order, Unknown, did_you_mean, nearest};
use rustc_hash::FxHashSet;

use super::Evaluator;
use super::names::Context;
use crate::linker::Found;
use crate::syntax::{Initialiser, ParsedKind};
use crate::token::Kind;
use crate::unit::{Declaration, DeclarationKind};
use crate::{Evaluation, limits};

impl<'p> Evaluator<'p> {
    /// Runs the code that holds these uses of registration macros. Given them all, it also reports what was missed.
    pub fn run(&mut self, markers: &[usize]) -> Evaluation {
        let unit = self.root;
        let is_whole_file = markers.len() == unit.markers.len();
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
        // These may change the globals that a registration reads.
        for declaration in
            unit.declarations.iter().filter(|it| it.kind == DeclarationKind::Variable && !markers.is_empty())
        {
            if self.is_run_for_effect(declaration)
                && !holds_marker(&declaration.tokens)
                && !calls_any(&names, declaration)
            {
                self.job(Found { unit, declaration }, &mut evaluation);
            }
        }
        for declaration in &unit.declarations {
            if !matches!(declaration.kind, DeclarationKind::Statement | DeclarationKind::Variable) {
                continue;
            } else if holds_marker(&declaration.tokens) || calls_any(&names, declaration) {
                self.job(Found { unit, declaration }, &mut evaluation);
            } else if declaration.kind == DeclarationKind::Statement && is_whole_file {
                self.suspect_wrapper(declaration);
            }
        }
        // A framework calls its registering functions from elsewhere. Callers come last in a file, and so first here.
        functions.order_by_key(|it| std::cmp::Reverse(it.name));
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
        if is_whole_file {
            self.suspect_named_builders();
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

    /// Whether a global is a flag whose initialiser calls a function of this file for its effects.
    fn is_run_for_effect(&self, declaration: &Declaration) -> bool {
        let (unit, name) = (self.root, declaration.name);
        let is_own_call = |(at, callee): (usize, &str)| {
            unit.list.text(at + 1) == "(" && unit.named(callee).any(|it| it.body.is_some())
        };
        declaration.class.is_none()
            && matches!(unit.list.text(name.wrapping_sub(1)), "bool" | "int")
            && unit.list.names(name + 1..declaration.tokens.end).any(is_own_call)
    }

    /// Reports the use of an undefined macro that is followed by, or holds, calls on a builder.
    fn suspect_wrapper(&mut self, declaration: &Declaration) {
        let (list, dialect) = (&self.root.list, self.program.dialect);
        let is_builder_call = |(at, name): (usize, &str)| {
            let is_method = list.text(at - 1) == "."
                && matches!(name, "Input" | "Output" | "FillUsing" | "SetDoc" | "Doc");
            list.text(at + 1) == "("
                && (is_method && dialect.method(name).is_some() || dialect.builder_types.contains(&name))
        };
        let (start, name) = (declaration.tokens.start, declaration.name);
        let is_macro = list.text(start + 1) == "(" && !list.text(name).contains(char::is_lowercase);
        if is_macro
            && declaration.body.is_none()
            && list.names(start + 1..declaration.tokens.end).any(is_builder_call)
        {
            let name = list.text(start);
            let hint = did_you_mean(nearest(name, dialect.markers.iter().map(|marker| marker.name)));
            let reason = format!(
                "`{name}` seems to register an operator, but the supplied files do not define it{hint}"
            );
            self.lost.push(Unknown::new(reason, self.root.site(start..start + 1)));
        }
    }

    /// Reports each builder that is made with a name of its own, as no registration macro needs.
    fn suspect_named_builders(&mut self) {
        let (unit, dialect) = (self.root, self.program.dialect);
        let list = &unit.list;
        let is_named = |open: usize| {
            matches!(list.kind(open), Kind::Open(b'(' | b'{')) && list.kind(open + 1) == Kind::String
        };
        let literals = (2..if unit.is_header { 0 } else { list.tokens.len() }).filter(|at| is_named(*at));
        for open in literals {
            let is_builder = |at: usize| dialect.builder_types.contains(&list.text(at));
            if is_builder(open - 1) || is_builder(open - 2) && list.kind(open - 1) == Kind::Name {
                let reason = format!(
                    "the schema {} is made without a registration macro, so opdoc cannot tell whether it is registered",
                    list.text(open + 1)
                );
                self.lost.push(Unknown::new(reason, unit.site(open + 1..open + 2)));
            }
        }
    }
}
