//! Classes, class templates, enums and aliases: what a name within one means.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::memory::Place;
use super::names::{Bindings, Context, Local, Meaning};
use super::types::Ty;
use super::value::Value;
use super::{Evaluator, Outcome};
use crate::linker::{Found, Reach};
use crate::number::{IntType, Number, NumberType, Operator};
use crate::syntax::{ParsedKind, Segment, TemplateArgument, TemplateParameter};
use crate::unit::DeclarationKind;

/// A class, with its template's parameters bound.
pub struct Class<'p> {
    pub found: Found<'p>,
    arguments: Vec<Local<'p>>,
    template: Bindings<'p>,
    outer: Option<Rc<Class<'p>>>,
}

impl PartialEq for Class<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.found.address() == other.found.address() && all_same(&self.arguments, &other.arguments)
    }
}

impl Class<'_> {
    /// Whether its members can differ from one use to the next.
    pub fn is_template(&self) -> bool {
        !self.template.is_empty() || self.outer.as_ref().is_some_and(|outer| outer.is_template())
    }
}

pub fn all_same<'p>(a: &[Local<'p>], b: &[Local<'p>]) -> bool {
    let number = |place: &Place| place.peek().and_then(|value| value.as_number()).map(Number::to_f64);
    a.len() == b.len()
        && a.iter().zip(b).all(|pair| match pair {
            (Local::Type(a), Local::Type(b)) => a == b,
            (Local::Place(a), Local::Place(b)) => number(a).is_ok() && number(a) == number(b),
            _ => false,
        })
}

impl<'p> Evaluator<'p> {
    /// Binds a template's parameters. One with no argument and no default is left to be deduced.
    pub(super) fn bind_template(
        &mut self,
        mut context: Context<'p>,
        parameters: &'p [TemplateParameter],
        arguments: &[Local<'p>],
    ) -> Context<'p> {
        for (nth, parameter) in parameters.iter().enumerate() {
            let so_far = Context {
                template: context.template.clone(),
                scope: context.scope.clone(),
                class: context.class.clone(),
                ..context
            };
            let bound = self.within(Rc::new(so_far), |evaluator| {
                let given = arguments
                    .get(nth)
                    .cloned()
                    .or_else(|| Some(evaluator.template_argument(parameter.default.as_ref()?)));
                match (given, &parameter.ty) {
                    (Some(Local::Place(place)), Some(name)) => {
                        let ty = evaluator.resolve_type(name);
                        let value =
                            evaluator.convert(place.peek().unwrap_or(Value::Void), &ty, name.path.span);
                        Local::Place(Place::new(value, ty, true))
                    }
                    (given, _) => given.unwrap_or(Local::Type(Ty::Any)),
                }
            });
            context.template.push((&parameter.name, bound));
        }
        context
    }

    /// Picks the class, or the specialisation of it, that the arguments select.
    pub(super) fn instantiate(
        &mut self,
        found: &[Found<'p>],
        mut arguments: Vec<Local<'p>>,
        outer: Option<Rc<Class<'p>>>,
    ) -> Outcome<Rc<Class<'p>>> {
        let (mut primary, mut specialised) = (None, Vec::new());
        for &found in found.iter().filter(|it| it.declaration.kind == DeclarationKind::Class) {
            let parsed = found.parsed(self.program);
            let context = self.context_of(found, outer.clone());
            match &parsed.kind {
                ParsedKind::Class { specialises: None, .. } => {
                    let template = self.bind_template(context, &parsed.template, &arguments).template;
                    let filled = template.iter().skip(arguments.len()).map(|(_, bound)| bound.clone());
                    arguments.extend(filled.take_while(|bound| !matches!(bound, Local::Type(Ty::Any))));
                    primary = Some((found, template)).filter(|_| found.declaration.is_definition).or(primary);
                }
                ParsedKind::Class { specialises: Some(pattern), .. } if found.declaration.is_definition => {
                    let template =
                        self.within(Rc::new(context), |it| it.unify(&parsed.template, pattern, &arguments))?;
                    specialised.extend(template.map(|template| (found, template)));
                }
                ParsedKind::Invalid(error) => return Err(error.reason.clone()),
                _ => {}
            }
        }
        let name = found[0].name();
        if specialised.len() > 1 {
            return Err(format!("several specialisations of `{name}` fit"));
        }
        let (found, template) = specialised
            .pop()
            .or(primary)
            .ok_or_else(|| format!("`{name}` is not defined in the supplied files"))?;
        let outer = outer.or_else(|| self.class_around(found));
        Ok(Rc::new(Class { found, arguments, template, outer }))
    }

    fn unify(
        &mut self,
        parameters: &'p [TemplateParameter],
        pattern: &'p [TemplateArgument],
        arguments: &[Local<'p>],
    ) -> Outcome<Option<Bindings<'p>>> {
        let mut bindings: Bindings<'p> = Vec::new();
        for (part, argument) in pattern.iter().zip(arguments) {
            let word = match part {
                TemplateArgument::Type(name) if name.pointers == 0 && !name.is_const => name.path.word(),
                _ => None,
            };
            let expected = match word.filter(|word| parameters.iter().any(|it| &*it.name == *word)) {
                Some(word) if bindings.iter().all(|(name, _)| *name != word) => {
                    bindings.push((word, argument.clone()));
                    continue;
                }
                Some(word) => bindings
                    .iter()
                    .find(|(name, _)| *name == word)
                    .map_or(argument, |(_, bound)| bound)
                    .clone(),
                None => self.template_argument(part),
            };
            if !all_same(&[expected], std::slice::from_ref(argument)) {
                if bindings.len() < parameters.len()
                    && word.is_none()
                    && matches!(part, TemplateArgument::Type(_))
                {
                    return Err("this specialisation's pattern is too intricate to match".into());
                }
                return Ok(None);
            }
        }
        Ok(Some(bindings))
    }

    /// The class, if it is no template, in whose body a declaration stands.
    pub(super) fn class_around(&mut self, member: Found<'p>) -> Option<Rc<Class<'p>>> {
        let (unit, body) = (member.unit, member.declaration.class?);
        let declaration = unit
            .named(member.declaration.scope.last()?)
            .find(|it| it.body == Some(body) && it.template.is_none())?;
        let found = Found { unit, declaration };
        Some(Rc::new(Class {
            found,
            arguments: Vec::new(),
            template: Vec::new(),
            outer: self.class_around(found),
        }))
    }

    /// An unqualified name, as code within `class` sees it.
    pub(super) fn enclosing_member(
        &mut self,
        class: &Rc<Class<'p>>,
        segment: &'p Segment,
    ) -> Option<Meaning<'p>> {
        if let Some((_, bound)) = class.template.iter().find(|(name, _)| **name == *segment.name) {
            return Some(bound.into());
        } else if class.found.name() == &*segment.name && segment.arguments.is_none() {
            return Some(Meaning::Type(Ty::Class(class.clone())));
        }
        self.member(class, segment).or_else(|| self.enclosing_member(class.outer.as_ref()?, segment))
    }

    pub(super) fn member(&mut self, class: &Rc<Class<'p>>, segment: &'p Segment) -> Option<Meaning<'p>> {
        let found = self.own_members(class, &segment.name);
        if found.is_empty() {
            return self.bases(class).iter().find_map(|base| self.member(base, segment));
        }
        Some(self.meaning_of(&found.into(), segment, Some(class.clone())))
    }

    /// The declarations of a name in a class's body, and their definitions outside it.
    pub(super) fn own_members(&mut self, class: &Class<'p>, name: &'p str) -> Vec<Found<'p>> {
        let Found { unit, declaration } = class.found;
        let own = unit.named(name).filter(|it| it.class == declaration.body);
        let mut found: Vec<_> = own.map(|declaration| Found { unit, declaration }).collect();
        if found.iter().any(|it| !it.declaration.is_definition) {
            let is_its = |it: &Found| {
                it.declaration.class.is_none()
                    && it.declaration.scope.last().is_some_and(|last| **last == *class.found.name())
            };
            let reaches = [Reach::Visible(self.root.file()), Reach::Beside(unit.file()), Reach::Anywhere];
            let mut outside = reaches
                .into_iter()
                .map(|reach| self.linker.find(reach, name).into_iter().filter(is_its).collect::<Vec<_>>());
            found.extend(outside.find(|found| !found.is_empty()).unwrap_or_default());
        }
        found
    }

    fn bases(&mut self, class: &Rc<Class<'p>>) -> Vec<Rc<Class<'p>>> {
        let ParsedKind::Class { bases, .. } = &class.found.parsed(self.program).kind else {
            return Vec::new();
        };
        // A class that derives from itself would otherwise be searched without end.
        self.spend(50 * bases.len());
        if bases.is_empty() || self.steps_left == 0 || class.found.declaration.scope.len() + self.depth > 100
        {
            return Vec::new();
        }
        let context =
            Context { template: class.template.clone(), ..self.context_of(class.found, class.outer.clone()) };
        let as_class = |ty| if let Ty::Class(base) = ty { Some(base) } else { None };
        let mut bases: Vec<_> = self.within(Rc::new(context), |it| {
            bases.iter().filter_map(|base| as_class(it.resolve_type(base))).collect()
        });
        // A base is complete before its heir is declared.
        bases.retain(|base| {
            !std::ptr::eq(base.found.unit, class.found.unit)
                || base.found.declaration.name < class.found.declaration.name
        });
        bases
    }

    /// An alias or an enum.
    pub(super) fn named_type(
        &mut self,
        found: Found<'p>,
        context: Context<'p>,
        arguments: Vec<Local<'p>>,
    ) -> Meaning<'p> {
        let parsed = found.parsed(self.program);
        let context = Rc::new(self.bind_template(context, &parsed.template, &arguments));
        match &parsed.kind {
            ParsedKind::Alias(name) => {
                Meaning::Type(self.within(context, |evaluator| evaluator.resolve_type(name)))
            }
            ParsedKind::Enum { underlying, .. } => {
                let base =
                    match underlying.as_ref().map(|name| self.within(context, |it| it.resolve_type(name))) {
                        None => IntType::INT,
                        Some(Ty::Number(NumberType::Int(base))) => base,
                        Some(_) => {
                            return Meaning::Nothing(format!("the type under `{}` is unknown", found.name()));
                        }
                    };
                let enum_id = FxBuildHasher.hash_one((&found.declaration.scope, found.name())) as u32 | 1;
                Meaning::Type(Ty::Number(NumberType::Int(IntType { enum_id, ..base })))
            }
            ParsedKind::Invalid(error) => Meaning::Nothing(error.reason.clone()),
            _ => Meaning::Nothing(format!("`{}` is not a type", found.name())),
        }
    }

    pub(super) fn enumerator(&mut self, found: Found<'p>, of: usize) -> Value<'p> {
        if let Some(known) = self.enumerators.get(&found.address()) {
            return Value::Number(*known);
        }
        let read = self.sources.len();
        let value = self.evaluate_enumerator(found, of);
        // One that reads other declarations is evaluated again, so that each registration lists them.
        if let (Value::Number(number), true) = (&value, self.sources.len() == read) {
            self.enumerators.insert(found.address(), *number);
        }
        value
    }

    fn evaluate_enumerator(&mut self, found: Found<'p>, of: usize) -> Value<'p> {
        let (unit, span) = (found.unit, found.unit.list.span(found.declaration.tokens.clone()));
        let owner = Found { unit, declaration: &unit.declarations[of] };
        let nth = unit.declarations[of + 1..]
            .partition_point(|it| it.name < found.declaration.name && it.kind == found.declaration.kind);
        let ParsedKind::Enum { values, .. } = &owner.parsed(self.program).kind else {
            return Value::unknown("this enum cannot be read", span);
        };
        let context = self.context_of(owner, None);
        let Meaning::Type(ty) = self.named_type(owner, context, Vec::new()) else {
            return Value::unknown("this enum cannot be read", span);
        };
        let given =
            values.iter().enumerate().take(nth + 1).rev().find_map(|(at, value)| Some((at, value.as_ref()?)));
        let context = Rc::new(Context::new(unit, found.declaration.scope.clone()));
        let (at, base) = given
            .map_or((0, Number::int(0).into()), |(at, expr)| (at, self.within(context, |it| it.value(expr))));
        let value =
            self.operate(Operator::Add, base, Number::Int((nth - at) as i128, IntType::LONG).into(), span);
        match (&value, &ty) {
            (Value::Number(Number::Int(int, _)), Ty::Number(NumberType::Int(ty))) if !ty.holds(*int) => {
                Value::unknown("this enumerator is too large", span)
            }
            _ => self.convert(value, &ty, span),
        }
    }
}
