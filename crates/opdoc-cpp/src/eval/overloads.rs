//! Chooses among functions of one name. Where C++ could see more than this does, the choice is unknown.

use std::rc::Rc;

use opdoc_source::Span;

use super::classes::{Class, all_same};
use super::names::{Context, Local, same_tokens};
use super::types::{Container, Ty};
use super::value::{Operand, Value};
use super::{Evaluator, Outcome};
use crate::linker::{Found, Reach};
use crate::number::{IntType, Number, NumberType};
use crate::syntax::{Expr, Function, Initialiser, ParsedKind};

/// A function's name, before a call picks one.
pub struct Overloads<'p> {
    pub candidates: Rc<[Found<'p>]>,
    pub arguments: Vec<Local<'p>>,
    pub class: Option<Rc<Class<'p>>>,
}

pub struct Candidate<'p> {
    pub found: Found<'p>,
    pub function: &'p Function,
    pub context: Rc<Context<'p>>,
    /// For each parameter that has one, its default and where that was written.
    pub defaults: Vec<Option<(&'p Expr, Found<'p>)>>,
}

/// How well an argument suits a parameter; less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// An enum as the type under it.
    Underlying,
    Promotion,
    Conversion,
    Constructor,
}

/// `Err` if the evaluator cannot tell; `None` if it does not suit.
fn fit<'p>(value: &Value<'p>, ty: &Ty<'p>) -> Outcome<Option<Fit>> {
    let is_callable =
        matches!(value, Value::Closure(_) | Value::Functions(_) | Value::Null | Value::Record(_));
    Ok(match (value, ty) {
        (Value::Unknown(cause), _) => return Err(cause.reason.clone()),
        (_, Ty::Opaque(name)) => {
            return Err(format!("opdoc does not know the type `{name}`, which one overload takes"));
        }
        (Value::List(list), _) if list.container == Container::Braces => match ty {
            Ty::List(_, element) => {
                let fits =
                    list.items.iter().map(|item| fit(item, element)).collect::<Outcome<Option<Vec<_>>>>()?;
                fits.map(|_| Fit::Constructor)
            }
            Ty::String if list.items.len() > 2 && !matches!(list.items[0], Value::Number(_)) => None,
            Ty::Number(_) | Ty::CString if list.items.len() > 1 => None,
            _ => return Err("these braces suit several overloads".into()),
        },
        _ if *ty == Ty::Any || value.ty() == *ty => Some(Fit::Exact),
        (Value::Number(_), Ty::Number(NumberType::Int(IntType { enum_id: 1.., .. }))) => None,
        (
            Value::Number(Number::Int(_, from @ IntType { enum_id: 1.., .. })),
            Ty::Number(NumberType::Int(to)),
        ) if (from.bits, from.signed) == (to.bits, to.signed) => Some(Fit::Underlying),
        (Value::Number(number), Ty::Number(to)) => {
            let promoted = if number.ty() == NumberType::Float {
                NumberType::Double
            } else {
                number.ty().common(number.ty())
            };
            Some(if promoted == *to { Fit::Promotion } else { Fit::Conversion })
        }
        (Value::CString(_) | Value::Pointer(_), Ty::Number(NumberType::Int(IntType::BOOL))) => {
            Some(Fit::Conversion)
        }
        (Value::Null, Ty::CString | Ty::Pointer) => Some(Fit::Conversion),
        (Value::Pointer(_) | Value::Iterator(..), Ty::Pointer) => Some(Fit::Exact),
        (Value::List(list), Ty::Pointer) if list.container == Container::Array => Some(Fit::Exact),
        (Value::CString(_) | Value::Null, Ty::String) | (Value::Record(_), Ty::Pair(_)) => {
            Some(Fit::Constructor)
        }
        (_, Ty::Class(_)) => return Err("opdoc does not rank conversions by a constructor".into()),
        (_, Ty::Function(_)) if is_callable => Some(Fit::Constructor),
        (Value::List(list), Ty::List(container, element))
            if list.container == *container && **element == Ty::Any =>
        {
            Some(Fit::Exact)
        }
        _ => None,
    })
}

impl<'p> Evaluator<'p> {
    pub(super) fn overloads_of(&self, found: Found<'p>) -> Overloads<'p> {
        Overloads { candidates: [found].into(), arguments: Vec::new(), class: None }
    }

    fn functions(&self, overloads: &Overloads<'p>) -> Outcome<Vec<(Found<'p>, &'p Function)>> {
        let parsed = overloads.candidates.iter().filter_map(|found| match &found.parsed(self.program).kind {
            ParsedKind::Function(function) => Some(Ok((*found, function))),
            ParsedKind::Invalid(error) => {
                Some(Err(format!("`{}` cannot be read: {}", found.name(), error.reason)))
            }
            _ => None,
        });
        parsed.collect()
    }

    fn function_context(&mut self, found: Found<'p>, overloads: &Overloads<'p>) -> Context<'p> {
        let context = self.context_of(found, overloads.class.clone());
        let parameters = &found.parsed(self.program).template;
        let mut context = self.bind_template(context, parameters, &overloads.arguments);
        // What the arguments deduce outweighs a default.
        let ParsedKind::Function(function) = &found.parsed(self.program).kind else { return context };
        for (name, bound) in context.template.iter_mut().skip(overloads.arguments.len()) {
            let is_in = |ty: &crate::syntax::TypeName| {
                ty.path.word() == Some(*name) || ty.path.last().arguments.is_some()
            };
            if matches!(bound, Local::Type(_))
                && function.parameters.iter().any(|parameter| is_in(&parameter.ty))
            {
                *bound = Local::Type(Ty::Any);
            }
        }
        context
    }

    fn parameter_types(&mut self, function: &'p Function, context: &Rc<Context<'p>>) -> Vec<Ty<'p>> {
        let ty = |it: &mut Self, parameter: &'p crate::syntax::Variable| {
            if parameter.extents.is_empty() { it.resolve_type(&parameter.ty) } else { Ty::Pointer }
        };
        self.within(context.clone(), |it| {
            function.parameters.iter().map(|parameter| ty(it, parameter)).collect()
        })
    }

    /// Applies the user's own operator, if one takes these operands. `at` is the operator's token.
    pub(super) fn overloaded(
        &mut self,
        at: usize,
        operands: &[Operand<'p>],
        span: Span,
    ) -> Option<Operand<'p>> {
        let value = |operand: &Operand<'p>| match operand {
            Operand::Value(value) => value.clone(),
            Operand::Place(place) => place.peek().unwrap_or(Value::Void),
        };
        let is_users = |value: &Value| {
            matches!(
                value,
                Value::Number(Number::Int(_, IntType { enum_id: 1.., .. }))
                    | Value::Record(_)
                    | Value::List(_)
            )
        };
        let values: Vec<_> = operands.iter().map(value).collect();
        let is_mixed =
            matches!(*values, [Value::String(_), Value::Number(_)] | [Value::Number(_), Value::String(_)]);
        if !is_mixed && !values.iter().any(is_users) {
            return None;
        }
        let unit = self.context.unit;
        let mut candidates = self.linker.find(Reach::Visible(unit.file()), "operator");
        candidates.retain(|it| {
            it.declaration.class.is_none() && it.unit.list.text(it.declaration.name + 1) == unit.list.text(at)
        });
        candidates.retain(|found| {
            let ParsedKind::Function(function) = &found.parsed(self.program).kind else { return false };
            let context = Rc::new(self.function_context(*found, &self.overloads_of(*found)));
            let types = self.parameter_types(function, &context);
            // Where an operand needs converting, the built-in operator is at least as good.
            let suits = |(value, ty): (&Value<'p>, &Ty<'p>)| match fit(value, ty) {
                Ok(Some(Fit::Exact)) => true,
                Ok(Some(_)) => !is_users(value) && !is_mixed,
                _ => false,
            };
            types.len() == values.len() && values.iter().zip(&types).all(suits)
        });
        let overloads = Overloads { candidates: candidates.into(), arguments: Vec::new(), class: None };
        (!overloads.candidates.is_empty()).then(|| self.call_overloads(&overloads, operands.to_vec(), span))
    }

    /// The result type that every overload declares.
    pub(super) fn common_result(&mut self, overloads: &Overloads<'p>) -> Option<Ty<'p>> {
        let mut results = self.functions(overloads).ok()?.into_iter().map(|(found, function)| {
            let (name, context) =
                (function.result.as_ref()?, Rc::new(self.function_context(found, overloads)));
            Some(self.within(context, |evaluator| evaluator.resolve_type(name)))
        });
        let first = results.next()?;
        results.all(|other| other == first).then_some(first)?
    }

    pub(super) fn choose(
        &mut self,
        overloads: &Overloads<'p>,
        arguments: &[Value<'p>],
    ) -> Outcome<Candidate<'p>> {
        let name = overloads.candidates[0].name();
        let mut functions = self.functions(overloads)?;
        functions.retain(|(_, function)| function.parameters.len() >= arguments.len());
        // A prototype and its definition are one candidate, which has the defaults of both.
        let mut candidates: Vec<(Candidate<'p>, Vec<Ty<'p>>)> = Vec::new();
        for &(found, function) in functions.iter().filter(|(_, function)| function.specialises.is_none()) {
            let context = Rc::new(self.function_context(found, overloads));
            let types =
                if functions.len() > 1 { self.parameter_types(function, &context) } else { Vec::new() };
            let default = |parameter: &'p crate::syntax::Variable| match &parameter.initialiser {
                Initialiser::Value(expr) => Some((expr, found)),
                _ => None,
            };
            let new = Candidate {
                found,
                function,
                context,
                defaults: function.parameters.iter().map(default).collect(),
            };
            let is_template = |it: &Candidate| it.found.declaration.template.is_some();
            let Some((known, _)) = candidates
                .iter_mut()
                .find(|(known, its)| *its == types && is_template(known) == is_template(&new))
            else {
                candidates.push((new, types));
                continue;
            };
            let defaults = known.defaults.iter().zip(&new.defaults).map(|(a, b)| a.or(*b)).collect();
            match (known.found.declaration.is_definition, found.declaration.is_definition) {
                (true, true) if !same_tokens(known.found, found) => {
                    return Err(format!("`{name}` has several definitions that opdoc cannot tell apart"));
                }
                (false, true) => *known = new,
                _ => {}
            }
            known.defaults = defaults;
        }
        candidates.retain(|(candidate, _)| candidate.defaults[arguments.len()..].iter().all(Option::is_some));
        let nth = match candidates.len() {
            0 => {
                return Err(format!("no `{name}` in the supplied files takes {} arguments", arguments.len()));
            }
            1 => 0,
            _ => best(&candidates, arguments)?
                .ok_or_else(|| format!("opdoc cannot tell which overload of `{name}` this calls"))?,
        };
        let mut chosen = candidates.swap_remove(nth).0;
        if chosen.found.declaration.template.is_some() {
            self.deduce(&mut chosen, arguments);
            self.specialise(&mut chosen, &functions)?;
        }
        if chosen.found.declaration.is_definition {
            Ok(chosen)
        } else {
            Err(format!("`{name}` is declared, but not defined in the supplied files"))
        }
    }

    /// Binds the template parameters that a parameter's type names outright, or as a vector's element.
    fn deduce(&mut self, chosen: &mut Candidate<'p>, arguments: &[Value<'p>]) {
        let mut template = chosen.context.template.clone();
        for (parameter, argument) in chosen.function.parameters.iter().zip(arguments) {
            let (word, ty) = match (parameter.ty.path.last().arguments.as_deref(), argument) {
                (Some([crate::syntax::TemplateArgument::Type(element)]), Value::List(list)) => {
                    (element.path.word(), list.element.clone())
                }
                _ => (parameter.ty.path.word().filter(|_| parameter.ty.pointers == 0), argument.ty()),
            };
            if let Some((_, Local::Type(bound @ Ty::Any))) =
                template.iter_mut().find(|(name, _)| Some(*name) == word)
            {
                *bound = ty;
            }
        }
        for (_, bound) in template.iter_mut().filter(|(_, bound)| matches!(bound, Local::Type(Ty::Any))) {
            let is_callable = arguments.iter().any(|argument| argument.ty() == Ty::Any);
            *bound =
                Local::Type(if is_callable { Ty::Any } else { Ty::Opaque("a template parameter".into()) });
        }
        let Context { unit, scope, class, .. } = &*chosen.context;
        chosen.context = Rc::new(Context { unit, scope: scope.clone(), class: class.clone(), template });
    }

    fn specialise(
        &mut self,
        chosen: &mut Candidate<'p>,
        functions: &[(Found<'p>, &'p Function)],
    ) -> Outcome<()> {
        let bound: Vec<_> = chosen.context.template.iter().map(|(_, bound)| bound.clone()).collect();
        for &(found, function) in functions
            .iter()
            .filter(|(found, _)| found.declaration.template.as_ref().is_some_and(|it| it.is_empty()))
        {
            let pattern =
                function.specialises.as_ref().ok_or("opdoc does not deduce what a specialisation is for")?;
            let context = Rc::new(self.context_of(found, None));
            let pattern: Vec<_> = self.within(context.clone(), |it| {
                pattern.iter().map(|part| it.template_argument(part)).collect()
            });
            if all_same(&pattern, &bound) {
                (chosen.found, chosen.function, chosen.context) = (found, function, context);
            }
        }
        Ok(())
    }
}

/// The candidate that suits every argument at least as well as each other does, and one better.
fn best<'p>(candidates: &[(Candidate<'p>, Vec<Ty<'p>>)], arguments: &[Value<'p>]) -> Outcome<Option<usize>> {
    let mut viable = Vec::new();
    for (nth, (candidate, types)) in candidates.iter().enumerate() {
        let fits = arguments
            .iter()
            .zip(types)
            .map(|(argument, ty)| fit(argument, ty))
            .collect::<Outcome<Option<Vec<_>>>>()?;
        viable.extend(fits.map(|fits| (nth, fits, candidate.found.declaration.template.is_some())));
    }
    let winner = viable.iter().find(|(nth, fits, is_template)| {
        viable.iter().filter(|other| other.0 != *nth).all(|(_, others, is_other_template)| {
            fits.iter().zip(others).all(|(own, other)| own <= other)
                && (fits != others || is_template < is_other_template)
        })
    });
    Ok(winner.map(|(nth, ..)| *nth))
}
