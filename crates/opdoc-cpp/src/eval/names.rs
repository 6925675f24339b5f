//! What a name means where it is used.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Evaluator;
use super::classes::Class;
use super::library;
use super::memory::Place;
use super::overloads::Overloads;
use super::types::Ty;
use super::value::{Operand, Value};
use crate::linker::{Found, Reach};
use crate::number::Number;
use crate::syntax::{Path, Segment};
use crate::unit::{DeclarationKind, Scope, Unit};

/// Where code was written.
pub struct Context<'p> {
    pub unit: &'p Unit,
    pub scope: Scope,
    /// The class whose member it is.
    pub class: Option<Rc<Class<'p>>>,
    pub template: Bindings<'p>,
}

pub type Bindings<'p> = Vec<(&'p str, Local<'p>)>;

#[derive(Clone)]
pub enum Local<'p> {
    Place(Place<'p>),
    Type(Ty<'p>),
}

pub enum Meaning<'p> {
    Operand(Operand<'p>),
    Type(Ty<'p>),
    /// With the reason.
    Nothing(String),
}

impl<'p> Context<'p> {
    pub fn new(unit: &'p Unit, scope: Scope) -> Self {
        Self { unit, scope, class: None, template: Vec::new() }
    }

    /// Whether `path`, written here, comes before a declaration and so cannot see it.
    fn precedes(&self, path: &Path, found: &Found) -> bool {
        std::ptr::eq(found.unit, self.unit)
            && found.declaration.name > path.at
            && found.declaration.class.is_none()
    }

    pub fn is_plain(&self) -> bool {
        self.template.is_empty() && self.class.as_ref().is_none_or(|class| !class.is_template())
    }
}

impl<'p> From<&Local<'p>> for Meaning<'p> {
    fn from(local: &Local<'p>) -> Self {
        match local {
            Local::Place(place) => Self::Operand(Operand::Place(place.clone())),
            Local::Type(ty) => Self::Type(ty.clone()),
        }
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn local(&self, name: &str) -> Option<&Local<'p>> {
        let locals = self.locals[self.frame..].iter().rev().chain(&self.context.template);
        locals.into_iter().find(|(local, _)| *local == name).map(|(_, local)| local)
    }

    pub(super) fn meaning(&mut self, path: &'p Path) -> Meaning<'p> {
        if let Some(local) = path.word().and_then(|word| self.local(word)) {
            return local.into();
        }
        if let Err(reason) = self
            .check_depth()
            .and_then(|()| if self.steps_left == 0 && self.depth > 40 { self.check_budget() } else { Ok(()) })
        {
            return Meaning::Nothing(reason);
        }
        self.spend(1);
        self.depth += 1;
        let meaning = self.meaning_of_prefix(path, path.segments.len());
        self.depth -= 1;
        meaning
    }

    /// The meaning of a path's first `length` segments.
    fn meaning_of_prefix(&mut self, path: &'p Path, length: usize) -> Meaning<'p> {
        let (last, qualifiers) = (&path.segments[length - 1], &path.segments[..length - 1]);
        let is_standard = qualifiers.first().is_some_and(|first| &*first.name == "std");
        if self.program.dialect.builder_types.contains(&&*last.name) {
            return Meaning::Type(Ty::Builder);
        }
        if qualifiers.is_empty() && !path.is_global {
            if let Some(local) = self.local(&last.name).filter(|_| last.arguments.is_none()) {
                return local.into();
            } else if let Some(member) =
                self.context.class.clone().and_then(|class| self.enclosing_member(&class, last))
            {
                return member;
            }
        }
        if !is_standard && !library::is_native(&last.name) && length <= 16 {
            // A scope that is a template, or a template's parameter, is no plain namespace.
            let is_dependent = qualifiers.iter().any(|it| it.arguments.is_some())
                || qualifiers
                    .first()
                    .is_some_and(|first| self.local(&first.name).is_some() || self.context.class.is_some());
            if is_dependent && let Some(member) = self.member_of_prefix(path, length) {
                return member;
            }
            let found = self.declarations(path, length);
            if !found.is_empty() {
                return self.meaning_of(&found, last, None);
            } else if !is_dependent && let Some(member) = self.member_of_prefix(path, length) {
                return member;
            }
        }
        if let Some(same) = self.is_same_type(&path.segments[..length]) {
            return Meaning::Operand(Value::bool(same).into());
        }
        if let Some(ty) = self.builtin_type(path, last) {
            return Meaning::Type(ty);
        } else if is_standard
            && length == 3
            && let Some(member) = self.member_of_prefix(path, length)
        {
            return member;
        }
        match library::value(&last.name).filter(|_| library::may_qualify(qualifiers, &last.name)) {
            Some(value) => match (&*last.name, last.arguments.as_deref()) {
                (_, None) | ("forward", _) => Meaning::Operand(value.into()),
                ("min" | "max", Some([argument]))
                    if let Local::Type(ty) = self.template_argument(argument) =>
                {
                    Meaning::Operand(
                        Value::Adapted(Rc::new((value, [ty.clone(), ty.clone(), ty].into()))).into(),
                    )
                }
                _ => Meaning::Nothing(super::calls::unsupported(&last.name)),
            },
            None if is_standard => {
                Meaning::Nothing(format!("`{path}` is not among the parts of C++ that opdoc evaluates"))
            }
            None => Meaning::Nothing(format!("`{path}` is not defined in the supplied files")),
        }
    }

    fn member_of_prefix(&mut self, path: &'p Path, length: usize) -> Option<Meaning<'p>> {
        let last = &path.segments[length - 1];
        let Meaning::Type(owner) = (length > 1).then(|| self.meaning_of_prefix(path, length - 1))? else {
            return None;
        };
        let value = match (owner, &*last.name) {
            (Ty::Class(class), _) => return self.member(&class, last),
            (Ty::String, "npos") => Number::NO_POSITION.into(),
            (Ty::Limits(ty), name) => Value::Adapted(Rc::new((library::limit(ty, name)?.into(), [].into()))),
            _ => return None,
        };
        Some(Meaning::Operand(value.into()))
    }

    /// The declarations that a path's first `length` segments name, definitions included.
    fn declarations(&mut self, path: &'p Path, length: usize) -> Rc<[Found<'p>]> {
        let address = std::ptr::from_ref(&path.segments[length - 1]) as usize;
        if let Some(known) = self.resolved.get(&address) {
            return known.clone();
        }
        let name = &*path.segments[length - 1].name;
        let mut qualifiers: Vec<&str> =
            path.segments[..length - 1].iter().map(|segment| &*segment.name).collect();
        let mut found = self.link(path, &qualifiers, name);
        if found.is_empty()
            && let Some(target) = qualifiers.first().and_then(|first| self.namespace_alias(first))
        {
            qualifiers.splice(..1, target.segments.iter().map(|segment| &*segment.name));
            found = self.link(path, &qualifiers, name);
        }
        let found: Rc<[Found<'p>]> = found.into();
        self.resolved.insert(address, found.clone());
        found
    }

    fn namespace_alias(&mut self, name: &'p str) -> Option<&'p Path> {
        let found = self.linker.find(Reach::Visible(self.context.unit.file()), name);
        match &found
            .iter()
            .find(|it| it.declaration.kind == DeclarationKind::Alias)?
            .parsed(self.program)
            .kind
        {
            crate::syntax::ParsedKind::Alias(target) => Some(&target.path),
            _ => None,
        }
    }

    /// Looks in the visible files, then in those that they link to, and last in the stock source.
    fn link(&mut self, path: &Path, qualifiers: &[&str], name: &'p str) -> Vec<Found<'p>> {
        let stock = self.program.stock();
        let in_stock = stock.named(name).map(|declaration| Found { unit: stock, declaration }).collect();
        let in_stock = self.in_scope(in_stock, path, qualifiers);
        let is_stock_code = self.program.is_stock(self.context.unit.file());
        if !in_stock.is_empty() && (is_stock_code || self.program.dialect.native.contains(&name)) {
            return in_stock;
        }
        let here = self.context.clone();
        let namesakes = self.linker.namesakes(Reach::Visible(here.unit.file()), name);
        let nearest = namesakes.nearest(if path.is_global { &[] } else { &here.scope }, qualifiers);
        let nearest = nearest.filter(|found| !found.iter().all(|it| here.precedes(path, it)));
        let visible = nearest.unwrap_or_else(|| namesakes.all.clone());
        let mut found = self.in_scope(visible, path, qualifiers);
        let is_linked =
            |it: &Found| matches!(it.declaration.kind, DeclarationKind::Function | DeclarationKind::Variable);
        if found.is_empty() && (in_stock.iter().any(|it| !is_linked(it)) || library::is_standard(name)) {
            return in_stock;
        }
        let is_complete = |found: &[Found]| {
            let definitions = found.iter().filter(|it| it.declaration.is_definition).count();
            definitions > 0 && (definitions * 2 >= found.len() || !is_linked(&found[0]))
                || found.first().is_some_and(|it| !is_linked(it))
        };
        let beside = found.iter().find(|it| it.unit.is_header).map(|it| Reach::Beside(it.unit.file()));
        for reach in beside.into_iter().chain([Reach::Anywhere]) {
            if is_complete(&found) {
                break;
            }
            let mut others = self.linker.find(reach, name);
            others.retain(|other| found.iter().all(|it| it.address() != other.address()));
            match found.first() {
                // A definition may spell out less of its scope than its prototype, after a `using namespace`.
                Some(first) => others.retain(|it| {
                    it.declaration.is_definition && first.declaration.scope.ends_with(&it.declaration.scope)
                }),
                None => others = self.in_scope(others, path, qualifiers),
            }
            found.extend(others);
        }
        if found.iter().any(|it| it.declaration.is_definition) || in_stock.is_empty() {
            found
        } else {
            in_stock
        }
    }

    /// Of declarations that share a name, those that the use refers to.
    fn in_scope(&self, mut candidates: Vec<Found<'p>>, path: &Path, qualifiers: &[&str]) -> Vec<Found<'p>> {
        if candidates.is_empty() {
            return candidates;
        }
        let here = &self.context;
        let is_later = |it: &Found| here.precedes(path, it);
        if candidates.iter().any(is_later) && !candidates.iter().all(is_later) {
            let earlier: FxHashSet<&Scope> =
                candidates.iter().filter(|it| !is_later(it)).map(|it| &it.declaration.scope).collect();
            candidates.retain(|it| !is_later(it) || earlier.contains(&it.declaration.scope));
        }
        let outside = |scope: &'p [Box<str>]| {
            let (outer, named) = scope.split_at(scope.len().checked_sub(qualifiers.len())?);
            named.iter().map(|name| &**name).eq(qualifiers.iter().copied()).then_some(outer)
        };
        let enclosing = if path.is_global { &[] } else { &*here.scope };
        let rank = |it: &Found<'p>| {
            let ranks = it.scopes().filter_map(outside).filter_map(|outer| {
                let is_member = it.declaration.class.is_some()
                    || matches!(it.declaration.kind, DeclarationKind::Enumerator { is_scoped: true, .. });
                let is_opened = outer.last().is_some_and(|last| here.unit.usings.contains(last));
                match enclosing.starts_with(outer) {
                    true => Some(2 + outer.len()),
                    // A pasted fragment lacks its `namespace` line, so an only candidate is the one meant.
                    false => (!is_member || !qualifiers.is_empty()).then_some(usize::from(is_opened)),
                }
            });
            ranks.max()
        };
        if let [only] = *candidates {
            candidates.truncate(usize::from(rank(&only).is_some()));
        } else {
            let best = candidates.iter().filter_map(rank).max();
            candidates.retain(|it| best.is_some() && rank(it) == best);
        }
        candidates
    }

    /// The meaning of a set of declarations, which are members of `class` if it is given.
    pub(super) fn meaning_of(
        &mut self,
        found: &Rc<[Found<'p>]>,
        segment: &'p Segment,
        class: Option<Rc<Class<'p>>>,
    ) -> Meaning<'p> {
        let arguments =
            segment.arguments.iter().flatten().map(|argument| self.template_argument(argument)).collect();
        let name = &segment.name;
        if found[0].declaration.kind == DeclarationKind::Function {
            let overloads = Overloads { candidates: found.clone(), arguments, class };
            return Meaning::Operand(Value::Functions(Rc::new(overloads)).into());
        } else if found[0].declaration.kind == DeclarationKind::Class {
            return self
                .instantiate(found, arguments, class)
                .map_or_else(Meaning::Nothing, |it| Meaning::Type(Ty::Class(it)));
        }
        let mut definitions = found.iter().filter(|it| it.declaration.is_definition);
        let Some(&definition) = definitions.next() else {
            return Meaning::Nothing(format!("`{name}` is declared, but not defined in the supplied files"));
        };
        if definitions.any(|other| !same_tokens(definition, *other)) {
            return Meaning::Nothing(format!(
                "`{name}` has several different definitions in the supplied files"
            ));
        }
        self.draw_on(definition);
        let context = self.context_of(definition, class);
        match definition.declaration.kind {
            DeclarationKind::Variable => Meaning::Operand(Operand::Place(self.global(definition, context))),
            DeclarationKind::Enumerator { of, .. } => {
                Meaning::Operand(self.enumerator(definition, of as usize).into())
            }
            _ => self.named_type(definition, context, arguments),
        }
    }

    pub(super) fn context_of(&mut self, found: Found<'p>, class: Option<Rc<Class<'p>>>) -> Context<'p> {
        let class = class.or_else(|| self.class_around(found));
        Context { class, ..Context::new(found.unit, found.declaration.scope.clone()) }
    }

    /// Notes that the running registration reads a declaration.
    pub(super) fn draw_on(&mut self, found: Found<'p>) {
        if !self.program.is_stock(found.unit.file()) {
            self.drawn_on.insert(found.unit.file(), found.unit);
            let span = found.unit.site(found.declaration.tokens.clone());
            if !self.sources.iter().rev().take(16).any(|known| *known == span) {
                self.sources.push(span);
            }
        }
    }
}

pub fn same_tokens(a: Found, b: Found) -> bool {
    a.declaration.tokens.clone().map(|at| a.unit.list.text(at)).eq(b
        .declaration
        .tokens
        .clone()
        .map(|at| b.unit.list.text(at)))
}
