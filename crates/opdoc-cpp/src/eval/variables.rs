//! Brings variables into being.

use std::rc::Rc;

use opdoc_source::Order;

use super::Evaluator;
use super::memory::Place;
use super::names::{Context, Local};
use super::types::{Container, Ty};
use super::value::{Operand, Value};
use crate::linker::Found;
use crate::number::{IntType, NumberType};
use crate::syntax::{Expr, Initialiser, ParsedKind, Variable};

impl<'p> Evaluator<'p> {
    pub(super) fn declare(&mut self, variable: &'p Variable) {
        let place = if variable.ty.is_static {
            self.static_place(std::ptr::from_ref(variable) as usize, variable)
        } else {
            self.create(variable)
        };
        self.name_place(variable, place);
    }

    /// Declares a parameter, or the variable of a range-for.
    pub(super) fn bind(&mut self, variable: &'p Variable, operand: Operand<'p>) {
        let place = self.bound_place(variable, operand);
        self.name_place(variable, place);
    }

    fn name_place(&mut self, variable: &'p Variable, place: Place<'p>) {
        for (nth, name) in variable.names.iter().enumerate() {
            self.locals.push((
                name,
                Local::Place(if variable.is_destructured { place.child(nth) } else { place.clone() }),
            ));
        }
    }

    fn bound_place(&mut self, variable: &'p Variable, operand: Operand<'p>) -> Place<'p> {
        let ty = if variable.extents.is_empty() { self.resolve_type(&variable.ty) } else { Ty::Pointer };
        self.initialise(&ty, variable.ty.is_reference, variable.ty.is_const, operand, variable.span)
    }

    /// Refers to `operand` if a reference can, and otherwise holds a converted copy.
    pub(super) fn initialise(
        &mut self,
        ty: &Ty<'p>,
        is_reference: bool,
        is_const: bool,
        operand: Operand<'p>,
        span: opdoc_source::Span,
    ) -> Place<'p> {
        if let Operand::Place(place) = &operand {
            let own = place.ty();
            let is_opaque = |ty: &Ty| matches!(ty, Ty::Any | Ty::Opaque(_));
            // An element of a `vector<bool>` is a proxy, which `auto` does not copy.
            if (is_reference || *ty == Ty::Any && place.is_bit())
                && (!is_const || own == *ty || matches!(ty, Ty::Any) || is_opaque(&own))
            {
                return place.with_const(is_const);
            } else if matches!(own, Ty::List(Container::Array, _)) && matches!(ty, Ty::Any | Ty::Pointer) {
                return Place::new(Value::Iterator(place.clone(), 0), Ty::Pointer, is_const);
            }
        }
        let value = self.read(&operand, span);
        let value = self.convert(value, ty, span);
        Place::new(value, ty.clone(), is_const)
    }

    fn create(&mut self, variable: &'p Variable) -> Place<'p> {
        if let (Initialiser::Value(expr), []) = (&variable.initialiser, &*variable.extents) {
            let operand = self.evaluate(expr);
            let place = self.bound_place(variable, operand);
            self.doubt_braces(expr, place.peek().ok().as_ref(), &place.ty());
            return place;
        }
        let ty = self.resolve_type(&variable.ty);
        if variable.extents.is_empty() {
            return Place::new(self.initial_value(variable, &ty), ty, variable.ty.is_const);
        }
        let value = match &variable.initialiser {
            Initialiser::Value(expr) => self.value(expr),
            _ if variable.ty.is_static || matches!(ty, Ty::String) => {
                Value::list(Container::Braces, Ty::Any, Vec::new())
            }
            _ => Value::unknown("this array is never given a value", variable.span),
        };
        Place::new(self.array(value, &ty, &variable.extents, variable), Ty::Any, variable.ty.is_const)
    }

    pub(super) fn initial_value(&mut self, variable: &'p Variable, ty: &Ty<'p>) -> Value<'p> {
        match &variable.initialiser {
            Initialiser::Value(expr) => {
                let value = self.value(expr);
                self.convert(value, ty, variable.span)
            }
            Initialiser::Arguments(arguments) => {
                let operands = self.operands(arguments);
                self.construct(ty, operands, variable.span)
            }
            Initialiser::None
                if matches!(ty, Ty::Number(_) | Ty::CString | Ty::Pointer) && !variable.ty.is_static =>
            {
                Value::unknown("this variable is never given a value", variable.span)
            }
            Initialiser::None => self.construct(ty, Vec::new(), variable.span),
        }
    }

    fn array(
        &mut self,
        value: Value<'p>,
        element: &Ty<'p>,
        extents: &'p [Option<Expr>],
        variable: &'p Variable,
    ) -> Value<'p> {
        let Some((extent, inner)) = extents.split_first() else {
            return self.convert(value, element, variable.span);
        };
        let is_text = inner.is_empty() && *element == Ty::Number(NumberType::Int(IntType::CHAR));
        let mut items = match value {
            Value::CString(_) if is_text && variable.ty.is_const => return value,
            Value::List(list)
                if is_text && variable.ty.is_const && matches!(*list.items, [Value::CString(_)]) =>
            {
                return list.items[0].clone();
            }
            Value::CString(_) if is_text && variable.ty.is_static => return value,
            Value::List(list) if list.container == Container::Braces && !is_text => list.items.clone(),
            Value::Unknown(_) => return value,
            _ => {
                return Value::unknown(
                    "opdoc does not evaluate an array that is filled in this way",
                    variable.span,
                );
            }
        };
        if let Some(extent) = extent {
            let length = self
                .value(extent)
                .as_position(crate::limits::ITEMS)
                .and_then(|length| self.check_budget().map(|()| length));
            match length {
                Ok(length) => items.resize(length, Value::list(Container::Braces, Ty::Any, Vec::new())),
                Err(reason) => return self.unknown(reason, &extent.tokens),
            }
        }
        self.spend(items.len());
        let items = items.into_iter().map(|item| self.array(item, element, inner, variable)).collect();
        Value::list(Container::Array, element.clone(), items)
    }

    pub(super) fn global(&mut self, found: Found<'p>, context: Context<'p>) -> Place<'p> {
        let unknown = |value| Place::new(value, Ty::Any, true);
        match &found.parsed(self.program).kind {
            ParsedKind::Variable(variable) if found.declaration.class.is_some() && !variable.ty.is_static => {
                unknown(Value::unknown(
                    "opdoc does not evaluate methods that use their object",
                    variable.span,
                ))
            }
            ParsedKind::Variable(variable) => {
                self.within(Rc::new(context), |it| it.static_place(found.address(), variable))
            }
            ParsedKind::Invalid(error) => unknown(Value::Unknown(Rc::new((**error).clone()))),
            _ => unknown(Value::Void),
        }
    }

    /// A global or a static local, evaluated on first use.
    fn static_place(&mut self, address: usize, variable: &'p Variable) -> Place<'p> {
        if let Some((place, sources)) = self.statics.get(&address) {
            let place = place.clone();
            self.sources.extend(sources.iter().take(self.steps_left as usize));
            self.spend(sources.len() / 4);
            return place;
        }
        let unknown = |reason: String| Place::new(Value::unknown(reason, variable.span), Ty::Any, true);
        let (name, unit) = (variable.names.first().map_or("", |name| name), self.context.unit);
        if !variable.ty.is_const
            && (unit.may_write(name, variable.span) || self.root.may_write(name, variable.span))
        {
            return unknown(format!("other code changes `{name}`, so its value depends on what has run"));
        }
        // One instance of a template says nothing of another.
        if !self.context.template.is_empty() || self.context.class.as_ref().is_some_and(|it| it.is_template())
        {
            return self.create(variable);
        }
        self.statics.insert(address, (unknown(format!("`{name}` is defined in terms of itself")), [].into()));
        let (first_source, refills) = (self.sources.len(), self.refills_left);
        let place = self.create(variable);
        place.share();
        // A spent budget says nothing of the next.
        if self.steps_left == 0 || refills != self.refills_left {
            self.statics.remove(&address);
        } else {
            let mut sources = self.sources[first_source..].to_vec();
            sources.order();
            sources.dedup();
            self.statics.insert(address, (place.clone(), sources.into()));
        }
        place
    }
}
