//! Objects of the user's own classes: their fields, constructors and methods.

use std::rc::Rc;

use opdoc_source::{Span, Unknown};

use super::classes::Class;
use super::memory::Place;
use super::names::Local;
use super::overloads::Overloads;
use super::types::Ty;
use super::value::{Operand, Record, Value};
use super::{Evaluator, Outcome};
use crate::linker::Found;
use crate::syntax::{Function, Initialiser, ParsedKind};
use crate::unit::DeclarationKind;

impl<'p> Evaluator<'p> {
    fn methods(&mut self, class: &Class<'p>, name: &'p str) -> Vec<Found<'p>> {
        let mut found = self.own_members(class, name);
        found.retain(|it| it.declaration.kind == DeclarationKind::Function);
        found
    }

    pub(super) fn has_method(&mut self, object: &Place<'p>, name: &'p str) -> bool {
        match object.ty() {
            Ty::Class(class) => !self.methods(&class, name).is_empty(),
            ty => ty == Ty::Builder && self.program.dialect.method(name).is_some(),
        }
    }

    /// `Class(arguments)` or `Class{arguments}`.
    pub(super) fn new_object(
        &mut self,
        class: &Rc<Class<'p>>,
        arguments: Vec<Operand<'p>>,
        span: Span,
    ) -> Outcome<Value<'p>> {
        let constructors = self.methods(class, class.found.name());
        let is_defaulted = |it: &Found| it.unit.list.text(it.declaration.tokens.end - 2) == "default";
        if constructors.is_empty() || arguments.is_empty() && constructors.iter().any(is_defaulted) {
            let values = arguments.iter().map(|argument| self.read(argument, span)).collect();
            return self.fields(class, values, true);
        }
        let object = Place::new(self.fields(class, Vec::new(), false)?, Ty::Any, false);
        match self.call_member(&object, class.found.name(), arguments, span) {
            Operand::Value(unknown @ Value::Unknown(_)) => Ok(unknown),
            _ => object.peek(),
        }
    }

    pub(super) fn call_member(
        &mut self,
        object: &Place<'p>,
        name: &'p str,
        mut arguments: Vec<Operand<'p>>,
        span: Span,
    ) -> Operand<'p> {
        if let (Ty::Class(class), Ok(Value::Record(record))) = (object.ty(), object.peek())
            && let candidates @ [_, ..] = &*self.methods(&class, name)
        {
            let fields = record
                .fields
                .iter()
                .enumerate()
                .map(|(nth, (name, _))| (*name, Local::Place(object.child(nth))));
            let this = Place::new(self.referrers.keep(Value::Pointer(object.clone())), Ty::Pointer, true);
            let visible: Vec<_> = fields.chain([("this", Local::Place(this))]).collect();
            let overloads =
                Overloads { candidates: candidates.into(), arguments: Vec::new(), class: Some(class) };
            let result = self.call_on(&overloads, &visible, arguments, span);
            if let Operand::Value(Value::Unknown(cause)) = &result {
                self.doubt_operands(&[Operand::Place(object.clone())], cause);
            }
            return result;
        }
        arguments.push(Operand::Place(object.clone()));
        self.fail_call(Unknown::new("this is not a function", span), &arguments)
    }

    /// Calls `operator()` on a copy, which is right only if the call leaves the object as it was.
    pub(super) fn call_functor(
        &mut self,
        functor: &Value<'p>,
        arguments: Vec<Operand<'p>>,
        span: Span,
    ) -> Operand<'p> {
        let copy = Place::new(functor.clone(), Ty::Any, false);
        let result = self.call_member(&copy, "operator", arguments.clone(), span);
        if copy.was_written() {
            return self.fail_call(
                Unknown::new("opdoc does not evaluate a function object that changes itself", span),
                &arguments,
            );
        }
        result
    }

    /// Runs a constructor's initialisers, in the order of the fields as C++ does.
    pub(super) fn initialise_members(
        &mut self,
        constructor: &'p Function,
        fields: &[(&'p str, Local<'p>)],
        span: Span,
    ) {
        for (field, local) in fields.iter().filter(|_| !constructor.initialisers.is_empty()) {
            let Local::Place(place) = local else { continue };
            let is_field = |name: &str| fields.iter().any(|(field, _)| *field == name);
            if constructor.initialisers.iter().any(|(name, _)| !is_field(name)) {
                place.spoil(&Rc::new(Unknown::new(
                    "opdoc does not evaluate a constructor that delegates",
                    span,
                )));
            } else if let Some((_, expr)) =
                constructor.initialisers.iter().find(|(name, _)| **name == **field)
            {
                let value = self.value(expr);
                self.write(place, value, span);
            }
        }
    }

    /// An object whose first fields have these values, and the others their defaults.
    fn fields(
        &mut self,
        class: &Rc<Class<'p>>,
        values: Vec<Value<'p>>,
        is_zeroed: bool,
    ) -> Outcome<Value<'p>> {
        let Found { unit, declaration } = class.found;
        let start = unit.declarations.partition_point(|it| it.name <= declaration.name);
        let members = unit.declarations[start..].iter().take_while(|it| it.name < declaration.tokens.end);
        let members =
            members.filter(|it| it.class == declaration.body).map(|declaration| Found { unit, declaration });
        let is_derived = !matches!(&class.found.parsed(self.program).kind, ParsedKind::Class { bases, .. } if bases.is_empty());
        let name = class.found.name();
        let copies = |it: Found| {
            it.name() == name && (2..=3).any(|ahead| unit.list.text(it.declaration.name + ahead) == name)
        };
        if is_derived
            || unit.list.text(declaration.tokens.start) == "union"
            || members.clone().any(|it| it.declaration.kind == DeclarationKind::Statement || copies(it))
        {
            return Err(format!(
                "`{name}` is not a class that opdoc evaluates: it may have bases, operators or a destructor"
            ));
        }
        self.check_depth()?;
        self.check_budget()?;
        self.draw_on(class.found);
        let (mut fields, mut types, mut values) = (Vec::new(), Vec::new(), values.into_iter().peekable());
        for field in members.filter(|it| it.declaration.kind == DeclarationKind::Variable) {
            let is_several = unit
                .list
                .outermost(field.declaration.name..field.declaration.tokens.end)
                .any(|at| matches!(unit.list.text(at), "," | ":"));
            let variable = match &field.parsed(self.program).kind {
                ParsedKind::Variable(variable) if variable.ty.is_static => continue,
                ParsedKind::Variable(variable)
                    if !is_several && !variable.ty.is_reference && variable.extents.is_empty() =>
                {
                    variable
                }
                _ => return Err(format!("the field `{}` cannot be read", field.name())),
            };
            let context = Rc::new(self.context_of(field, Some(class.clone())));
            // A designated value waits for the field that it names.
            let given = match values.peek() {
                Some(Value::Record(named)) if named.ty == Ty::Any => {
                    let value = named
                        .fields
                        .first()
                        .filter(|(name, _)| *name == field.name())
                        .map(|(_, value)| value.clone());
                    value.inspect(|_| drop(values.next()))
                }
                _ => values.next(),
            };
            let ty = self.within(context.clone(), |evaluator| evaluator.resolve_type(&variable.ty));
            let value = self.within(context, |evaluator| match (given, &variable.initialiser) {
                (Some(value), _) => evaluator.convert(value, &ty, variable.span),
                (None, Initialiser::None) if is_zeroed => evaluator.construct(&ty, Vec::new(), variable.span),
                (None, _) => evaluator.initial_value(variable, &ty),
            });
            fields.push((field.name(), value));
            types.push(ty);
        }
        match values.next() {
            None => Ok(Value::Record(Rc::new(Record {
                ty: Ty::Class(class.clone()),
                fields,
                types: types.into(),
            }))),
            Some(_) => Err(format!("`{}` has fewer fields than this", class.found.name())),
        }
    }
}
