//! Defining, decorating and calling functions.

use std::sync::Arc;

use super::{CALL_STEPS, Flow, Frame, Stop};
use crate::Program;
use crate::code::{Expr, FunctionCode, ParameterKind};
use crate::reflect::Nature;
use crate::value::*;

impl Program {
    pub(super) fn create_function(&mut self, frame: &Frame, code: &Arc<FunctionCode>) -> Id {
        let (module, closure, class) = (frame.module, frame.locals, frame.class);
        self.captures += 1;
        self.create(Kind::Function(Function {
            code: code.clone(),
            module,
            closure,
            class,
            overloads: Vec::new(),
        }))
    }

    pub(super) fn define_function(&mut self, frame: &mut Frame, code: &Arc<FunctionCode>) -> Flow<()> {
        let function = self.create_function(frame, code);
        let mut overloads = match self.own(frame.scope, &code.name).and_then(|it| self.function_within(it)) {
            Some(earlier) if earlier.overloads.last().is_some_and(|it| Arc::ptr_eq(it, &earlier.code)) => {
                earlier.overloads.iter().take(100).cloned().collect()
            }
            _ => Vec::new(),
        };
        let is_overload = |it: &Expr| match it {
            Expr::Name(name) => name == "overload",
            Expr::Attribute(parts) => parts.1 == "overload",
            _ => false,
        };
        overloads.extend(code.decorators.iter().any(is_overload).then(|| code.clone()));
        if let Kind::Function(it) = &mut self[function].kind {
            it.overloads = overloads;
        }
        let value = self.decorate(frame, &code.decorators, function.into());
        self.at = code.span;
        self.bind_name(frame, &code.name, value);
        Ok(())
    }

    fn function_within(&self, value: &Value) -> Option<&Function> {
        match self.kind(value)? {
            Kind::Function(function) => Some(function),
            Kind::Wrapped { function, .. } => match self.kind(function)? {
                Kind::Function(function) => Some(function),
                _ => None,
            },
            _ => None,
        }
    }

    /// A decorator that cannot be followed is taken to keep what it decorates.
    pub(super) fn decorate(&mut self, frame: &mut Frame, decorators: &[Expr], mut value: Value) -> Value {
        for decorator in decorators.iter().rev() {
            let callee = self.eval(frame, decorator).unwrap_or(Value::Unknown);
            let result = self.call(&callee, Arguments::of([value.clone()])).unwrap_or(Value::Unknown);
            if !self.is_unreadable(&result) && result != Value::Data {
                value = result;
            }
        }
        value
    }

    pub(crate) fn call(&mut self, callee: &Value, arguments: Arguments) -> Flow {
        let Some(id) = callee.id() else { return Ok(Value::Unknown) };
        self.deeper(|program| match &program[id].kind {
            Kind::Function(function) => program.call_function(&function.clone(), arguments),
            Kind::Bound { function, receiver } => {
                program.call(&(*function).into(), arguments.after(receiver.clone()))
            }
            Kind::Wrapped { function, .. } | Kind::Subscripted(function) => {
                program.call(&function.clone(), arguments)
            }
            Kind::Method { receiver, name } => {
                program.call_method(&receiver.clone(), &name.clone(), arguments)
            }
            Kind::Partial { callee, arguments: earlier } => {
                let (callee, mut all) = (callee.clone(), (**earlier).clone());
                all.positional.extend(arguments.positional);
                all.keywords.splice(..0, arguments.keywords);
                program.budget.spend(all.positional.len() + all.keywords.len())?;
                program.call(&callee, all)
            }
            Kind::Class(_) => program.instantiate(id, arguments),
            Kind::Instance(_) => {
                let method = program.get(callee, "__call__")?;
                program.call(&method, arguments)
            }
            Kind::Stock { path, .. } => program.call_stock(&path.clone(), &arguments),
            Kind::Opaque(opaque) => program.call_opaque(&opaque.clone(), arguments),
            Kind::TypeVariable => Ok(Value::Data),
            _ => Ok(Value::Unknown),
        })
    }

    fn call_function(&mut self, function: &Function, arguments: Arguments) -> Flow {
        if function.code.is_async || self.module(function.module).is_some_and(|module| module.is_stub) {
            return Ok(Value::Unknown);
        }
        let file = self.files()[function.code.span.file].clone();
        let scope = self.create(Kind::Locals { outer: function.closure });
        self[scope].names = self.spare_locals.pop().unwrap_or_default();
        let captures = self.captures;
        let mut frame = Frame {
            scope,
            locals: Some(scope),
            class: function.class,
            receiver: arguments.positional.first().cloned(),
            ..Frame::of_module(function.module)
        };
        let (at, deadline) = (self.at, self.budget.deadline);
        self.budget.deadline = deadline.min(self.budget.used + CALL_STEPS);
        let (left, flow) = (deadline.saturating_sub(self.budget.deadline), {
            let bound = self.bind_parameters(&mut frame, &function.code, arguments);
            bound.and_then(|()| self.block(&mut frame, function.code.body(&file)))
        });
        (self.at, self.budget.deadline) = (at, self.budget.deadline + left);
        if self.captures == captures {
            let mut locals = std::mem::take(&mut self[scope].names);
            locals.clear();
            self.spare_locals.push(locals);
        }
        match flow {
            Err(Stop::Return(value)) => frame.results.push(value),
            Err(Stop::Raise(name)) if frame.results.is_empty() => return Err(Stop::Raise(name)),
            Err(Stop::Raise(_)) => {}
            Err(Stop::GiveUp) => return Ok(Value::Unknown),
            _ => frame.results.push(Value::None),
        }
        Ok(self.merge(&frame.results))
    }

    fn bind_parameters(&mut self, frame: &mut Frame, code: &FunctionCode, arguments: Arguments) -> Flow<()> {
        self.budget.spend(code.parameters.len() + 4)?;
        let Arguments { positional, mut keywords, is_partial } = arguments;
        let mut positional = positional.into_iter();
        for parameter in &code.parameters {
            let given = match parameter.kind {
                ParameterKind::Rest => {
                    Some(self.sequence(SequenceKind::Tuple, positional.by_ref().collect(), is_partial))
                }
                ParameterKind::Keywords => {
                    let rest = self.create(Kind::Dict { is_partial });
                    keywords.drain(..).rev().for_each(|(name, value)| self.define(rest, name, value));
                    Some(rest.into())
                }
                ParameterKind::KeywordOnly => None,
                _ => positional.next(),
            };
            let named =
                || Some(keywords.remove(keywords.iter().position(|(name, _)| *name == parameter.name)?).1);
            let value = match (given.or_else(named), &parameter.default) {
                (Some(value), _) => value,
                (None, Some((default, _))) if !is_partial => {
                    self.eval(frame, default).unwrap_or(Value::Unknown)
                }
                _ => Value::Unknown,
            };
            self.define(frame.scope, parameter.name.clone(), value);
        }
        Ok(())
    }

    fn instantiate(&mut self, class: Id, arguments: Arguments) -> Flow {
        if let Some(path) = self.class(class).and_then(|it| it.stock.clone())
            && let Some(value) = self.construct_standard(&path, &arguments)?
        {
            return Ok(value);
        }
        if self.derives_from(class, "builtins.type") || self.derives_from(class, "enum.Enum") {
            return Ok(if arguments.positional.len() == 1 { Value::Data } else { Value::Unknown });
        }
        let own_new = self.holder(class, "__new__").and_then(|holder| self.resolve(holder, "__new__"));
        let made = match own_new.filter(|new| self.function_within(new).is_some()) {
            Some(new) => self.call(&new, arguments.clone().after(class.into())).unwrap_or(Value::Unknown),
            None => Value::None,
        };
        let decorates = self.plain_nature(&arguments.at(0)) == Nature::Function;
        let instance = match self.class_of(&made) {
            Some(actual) if self.mro(actual).contains(&class) => made,
            _ if made.id().is_some() || made == Value::Unknown && decorates => return Ok(made),
            _ => self.create(Kind::Instance(class)).into(),
        };
        self.fill_fields(class, &instance, &arguments);
        if let Some(init) = self.holder(class, "__init__").and_then(|holder| self.resolve(holder, "__init__"))
        {
            // Its checks may reject our vague arguments; the real ones pass.
            let _ = self.call(&init, arguments.after(instance.clone()));
        }
        Ok(instance)
    }

    /// What the generated constructor of a dataclass or a named tuple does.
    fn fill_fields(&mut self, class: Id, instance: &Value, arguments: &Arguments) {
        let fields = self.mro(class).iter().find_map(|it| self.class(*it)?.fields.clone());
        for (index, field) in fields.into_iter().flatten().enumerate() {
            let default = field.default.filter(|_| !arguments.is_partial);
            self.set(
                instance,
                &field.name,
                arguments.get(index, &field.name).cloned().or(default).unwrap_or(Value::Unknown),
            );
        }
    }

    fn call_stock(&mut self, path: &str, arguments: &Arguments) -> Flow {
        let receiver = arguments.at(0);
        match path {
            "builtins.property.__init__" | "functools.cached_property.__init__" => {
                let getter =
                    arguments.get(1, "fget").or(arguments.keyword("func")).cloned().unwrap_or(Value::None);
                let doc = match (arguments.get(4, "doc"), &getter) {
                    (Some(doc), _) if *doc != Value::None => doc.clone(),
                    (_, Value::None) => Value::None,
                    _ => self.get(&getter, "__doc__").unwrap_or(Value::None),
                };
                self.set(&receiver, "__doc__", doc);
                self.set(&receiver, "fget", getter);
            }
            "builtins.property.setter" | "builtins.property.deleter" => return Ok(receiver),
            "builtins.property.getter" => {
                let Some(class) = self.class_of(&receiver) else { return Ok(Value::Unknown) };
                let doc = self.get(&receiver, "__doc__")?;
                let own = self.get(&arguments.at(1), "__doc__")?;
                let property = self.instantiate(class, Arguments::of([arguments.at(1)]))?;
                self.set(&property, "__doc__", if own == Value::None { doc } else { own });
                return Ok(property);
            }
            "builtins.object.__setattr__" => return self.call_builtin("setattr", arguments),
            "builtins.classmethod.__init__" | "builtins.staticmethod.__init__" => {
                self.copy_identity(&receiver, &arguments.at(1));
            }
            "builtins.type.__new__" | "abc.ABCMeta.__new__" if let Some(class) = self.building => {
                if matches!(self.kind(&arguments.at(3)), Some(Kind::Dict { .. })) {
                    for (name, value) in self.entries(&arguments.at(3))?.0 {
                        if self.own(class, &name) != Some(&value) {
                            self.set(&class.into(), &name, value);
                        }
                    }
                }
                return Ok(class.into());
            }
            _ if path.ends_with(".__new__") => {
                let class = receiver
                    .id()
                    .filter(|it| self.class(*it).is_some() && !self.derives_from(*it, "builtins.type"));
                return Ok(class.map_or(Value::Unknown, |class| self.create(Kind::Instance(class)).into()));
            }
            _ => return Ok(Value::Data),
        }
        Ok(Value::None)
    }

    fn call_opaque(&mut self, callee: &Opaque, arguments: Arguments) -> Flow {
        let name = callee.last_name();
        if let Some((stand_in, calls)) = &mut self.watched
            && callee.parent == Some(*stand_in)
        {
            calls.push((name.into(), arguments.positional));
            return Ok(Value::None);
        }
        if !callee.is_result
            && let Some(value) = self.call_library(&callee.path, &arguments)?
        {
            return Ok(value);
        }
        let first = arguments.at(0);
        if name.contains("doc")
            && arguments.positional.len() == 2
            && let Some(text) = arguments.at(1).text()
        {
            let doc = arguments.at(1);
            if first.id().is_some() && !text.is_empty() {
                self.set(&first, "__doc__", doc);
                return Ok(first);
            }
        }
        let nature = self.kind(&first).map(|_| self.plain_nature(&first));
        if name.ends_with("property") && !callee.is_result && nature == Some(Nature::Function) {
            let property = self.stock_class("builtins.property").map_or(Value::Unknown, Value::from);
            return self.call(&property, Arguments::of([first]));
        }
        for escaped in &arguments.positional {
            if matches!(self.kind(escaped), Some(Kind::View(_))) {
                self.set_item(escaped, &Value::Unknown, Value::Unknown);
            }
        }
        if callee.source == Source::Standard && !matches!(nature, Some(Nature::Function | Nature::Class)) {
            return Ok(Value::Data);
        }
        Ok(self.create(Kind::Opaque(Opaque { is_result: true, ..callee.clone() })).into())
    }
}
