//! Questions about what was read, in the terms of Python's `inspect`.

mod docs;
mod exports;
mod members;
mod settings;
mod signature;
mod trace;

use std::sync::Arc;

use opdoc_source::{Diagnostic, Span, Text};

pub use self::docs::{Doc, clean_docstring};
pub use self::exports::{Export, words_at};
pub use self::members::Member;
pub use self::signature::Signature;
pub use self::trace::{Identity, Trace};
use crate::code::Note;
use crate::value::*;
use crate::{Program, stdlib};

/// What sort of thing a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Module,
    Class,
    /// Anything that `inspect.isroutine` accepts.
    Function,
    Property,
    /// Any other object with `__get__`.
    Descriptor,
    /// A `TypeVar` or a `NewType`.
    TypeVariable,
    Data,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Lookup {
    Found(Value),
    Absent,
    Unknown(Gap),
}

impl Lookup {
    pub fn found(self) -> Option<Value> {
        if let Self::Found(value) = self { Some(value) } else { None }
    }
}

impl Program {
    /// Imports a module by its full name.
    pub fn import_module(&mut self, name: &str) -> Lookup {
        self.budget.renew();
        if self.find_module(name).is_some() {
            let module = self.module_for_import(name);
            self.run(module);
            return Lookup::Found(module.into());
        }
        let top = name.split('.').next().unwrap_or_default();
        if self.find_module(top).is_none() {
            return Lookup::Unknown(Gap::new(
                match stdlib::is_module(top) {
                    true => format!("`{top}` is in the standard library"),
                    false => format!("`{top}` is not in the project or on the search path"),
                },
                None,
            ));
        }
        // A module with no source exists if the project's code imports it.
        let Some((parent, last)) = name.rsplit_once('.') else { return Lookup::Absent };
        let Some(parent) = self.find_module(parent) else { return Lookup::Absent };
        match self[parent].names.get(last).filter(|it| it.how == How::Submodule).and_then(|it| it.value.id())
        {
            Some(module) => Lookup::Found(module.into()),
            None => Lookup::Absent,
        }
    }

    /// An attribute of a module or a class, without binding it.
    pub fn attribute(&mut self, owner: &Value, name: &str) -> Lookup {
        self.budget.renew();
        let Some(id) = owner.id() else {
            return Lookup::Unknown(Gap::new("what holds it is computed", None));
        };
        match &self[id].kind {
            Kind::Module(_) => self.attribute_of_module(id, name),
            Kind::Class(_) => self.attribute_of_class(id, name),
            Kind::Opaque(_) => match self.get(owner, name) {
                Ok(found) if self.own(id, name).is_some() || !self.is_unreadable(&found) => {
                    Lookup::Found(found)
                }
                _ => match self.declaration(owner) {
                    Some(stub) if let Lookup::Found(found) = self.attribute(&stub, name) => {
                        Lookup::Found(found)
                    }
                    _ => Lookup::Unknown(self.gap_of_opaque(id)),
                },
            },
            &Kind::Instance(class) if self.own(id, name).is_none() => {
                match self.attribute_of_class(class, name) {
                    Lookup::Absent => Lookup::Unknown(Gap::new("an instance can gain any attribute", None)),
                    found => found,
                }
            }
            _ => match self.get(owner, name) {
                Ok(Value::Unknown) => Lookup::Unknown(Gap::new("what holds it is computed", None)),
                Ok(value) => Lookup::Found(value),
                Err(_) => Lookup::Absent,
            },
        }
    }

    fn attribute_of_module(&mut self, id: Id, name: &str) -> Lookup {
        let found = self.module_attribute(id, name).unwrap_or(Some(Value::Unknown));
        if let Some(broken) = found.as_ref().and_then(|value| self.broken_import(value)) {
            return broken;
        }
        if let Some(value) =
            found.clone().filter(|value| !self.is_guess(value) || self.own(id, name).is_some())
        {
            return Lookup::Found(value);
        }
        let Some(module) = self.module(id) else { return Lookup::Absent };
        let dormant = module.dormant.iter().find(|(it, _)| it == name).map(|(_, span)| *span);
        if let Some(value) = module.stub.and_then(|stub| self.resolve(stub, name)) {
            return Lookup::Found(value);
        }
        let hook = self[id].names.get("__getattr__").filter(|_| found.is_some());
        let gap = (self[id].gap.clone())
            .or(hook.map(|it| Gap::new("the module's `__getattr__` cannot be followed", it.span)))
            .or(dormant
                .map(|span| Gap::new("it is defined only on another platform, version or setting", span)));
        gap.map_or(Lookup::Absent, Lookup::Unknown)
    }

    /// What is known of a name that is imported from a plain module which, as far as it can be read, lacks it.
    fn broken_import(&self, value: &Value) -> Option<Lookup> {
        let source = self.as_opaque(value.id()?).filter(|it| !it.is_result)?.parent?;
        let module = self.module(source).filter(|it| it.location.folders.is_empty() && !it.is_stub)?;
        match &self[source].gap {
            Some(gap) => {
                (!module.code.as_ref()?.diagnostics.is_empty()).then(|| Lookup::Unknown(gap.clone()))
            }
            None => (module.location.is_own && module.dormant.is_empty()).then_some(Lookup::Absent),
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.faulty.is_empty()
    }

    /// The syntax error that makes a definition doubtful: one on its line, or above it in its file.
    pub fn error_before(&self, definition: Span) -> Option<&Diagnostic> {
        let mut errors = self.faulty.iter().filter_map(|code| code.diagnostics.first());
        let error = errors.find(|it| it.span.file == definition.file && it.code == "syntax")?;
        let file = &self.files()[definition.file];
        (file.line(error.span.start) <= file.line(definition.start)).then_some(error)
    }

    /// Whether nothing shows that a value exists, beyond that it was asked for.
    fn is_guess(&self, value: &Value) -> bool {
        self.is_unreadable(value) && value.id().is_none_or(|id| self.own(id, "__doc__").is_none())
    }

    fn attribute_of_class(&mut self, id: Id, name: &str) -> Lookup {
        if let Some(value) = self.holder(id, name).and_then(|holder| self.resolve(holder, name)) {
            return Lookup::Found(self.as_seen_on(id, value));
        }
        let stubs: Vec<Id> = self.stubs_of(id);
        if let Some(value) = stubs.into_iter().find_map(|stub| self.resolve(stub, name)) {
            return Lookup::Found(value);
        }
        let metaclass = self.mro(id).iter().find_map(|it| self.class(*it)?.metaclass.clone());
        if let Some(holder) = metaclass.as_ref().and_then(|it| self.holder(it.id()?, name)) {
            return self.resolve(holder, name).map_or(Lookup::Absent, Lookup::Found);
        }
        let is_stock =
            |it: &Value| it.id().and_then(|id| self.class(id)).is_some_and(|it| it.stock.is_some());
        let hook = self.holder(id, "__init_subclass__").filter(|it| *it != id && !is_stock(&(*it).into()));
        let span = self.definition(&id.into());
        let module = self.class(id).and_then(|class| self.module(class.module?)?.code.as_ref());
        let gap = (self.class_gap(id))
            .or(metaclass.filter(|it| !is_stock(it)).map(|_| Gap::new("a metaclass may add members", span)))
            .or(hook.map(|_| Gap::new("a base's `__init_subclass__` may add members", span)))
            .or(module.and_then(|code| code.diagnostics.first()).map(|it| {
                Gap::new(format!("its module could not be read in full: {}", it.message), it.span)
            }));
        gap.map_or(Lookup::Absent, Lookup::Unknown)
    }

    /// The stubs of a class and its bases, if any base cannot be read.
    fn stubs_of(&self, class: Id) -> Vec<Id> {
        let stubs = self.mro(class).iter().filter_map(|it| self.class(*it)?.stub);
        if self.class_gap(class).is_some() { stubs.collect() } else { Vec::new() }
    }

    /// What a stub declares for something compiled.
    fn declaration(&mut self, value: &Value) -> Option<Value> {
        let opaque = self.as_opaque(value.id()?).filter(|it| !it.is_result)?;
        let (parent, name) = (opaque.parent?, opaque.last_name().to_owned());
        let stubs = self.stubs_by_opaque.get(&parent).cloned().unwrap_or_default();
        let mut declared = stubs.into_iter().filter_map(|stub| self.resolve(stub, &name)).collect::<Vec<_>>();
        declared.retain(|it| !self.is_unreadable(it));
        declared.into_iter().next()
    }

    /// Whether a stub declares the names of a module or a class.
    pub fn has_stub(&self, owner: &Value) -> bool {
        owner.id().is_some_and(|id| {
            self.module(id).is_some_and(|it| it.stub.is_some()) || !self.stubs_of(id).is_empty()
        })
    }

    /// Whether a module imports or defines `name` only for type checkers.
    pub fn is_typing_only(&self, module: &Value, name: &str) -> bool {
        module.id().and_then(|id| self.module(id)).is_some_and(|it| it.typing_only.contains_key(name))
    }

    pub fn nature(&mut self, value: &Value) -> Nature {
        let Some(id) = value.id().filter(|id| self.as_opaque(*id).is_some()) else {
            return self.plain_nature(value);
        };
        if let Some(declared) = self.declaration(value) {
            return self.plain_nature(&declared);
        }
        let Some(opaque) = self.as_opaque(id) else { return Nature::Unknown };
        let (name, parent) = (opaque.last_name(), opaque.parent);
        let is_in_module = parent.is_some_and(|parent| {
            self.module(parent).is_some()
                || self
                    .as_opaque(parent)
                    .and_then(|it| it.parent)
                    .is_none_or(|it| self.module(it).is_some_and(|it| !it.location.folders.is_empty()))
        });
        match self.own(id, "__doc__").and_then(Value::text) {
            None if parent.is_none() => Nature::Module,
            None => Nature::Unknown,
            Some(_) if name.trim_start_matches('_').starts_with(char::is_uppercase) => Nature::Class,
            // Compiled routines state their signatures first.
            Some(doc) if is_in_module || doc.trim_start().starts_with(&format!("{name}(")) => {
                Nature::Function
            }
            Some(_) => Nature::Descriptor,
        }
    }

    pub(crate) fn plain_nature(&self, value: &Value) -> Nature {
        let Some(id) = value.id() else {
            return if *value == Value::Unknown { Nature::Unknown } else { Nature::Data };
        };
        match &self[id].kind {
            Kind::Module(_) => Nature::Module,
            Kind::Class(_) => Nature::Class,
            Kind::Wrapped { function, .. } if self.class_of(function).is_some() => {
                self.plain_nature(function)
            }
            Kind::Function(_) | Kind::Bound { .. } | Kind::Method { .. } | Kind::Wrapped { .. } => {
                Nature::Function
            }
            Kind::Partial { callee, .. } => match self.kind(callee) {
                Some(Kind::Class(_) | Kind::Instance(_)) => Nature::Data,
                _ => Nature::Function,
            },
            Kind::TypeVariable => Nature::TypeVariable,
            Kind::Stock { nature, .. } => *nature,
            Kind::Opaque(_) => Nature::Unknown,
            &Kind::Instance(class) => {
                let has = |name| self.holder(class, name).is_some();
                if ["builtins.property", "functools.cached_property"]
                    .iter()
                    .any(|it| self.derives_from(class, it))
                {
                    Nature::Property
                } else if has("__get__") && !has("__set__") && self.own(id, "__wrapped__").is_some() {
                    Nature::Function
                } else if has("__get__") {
                    Nature::Descriptor
                } else {
                    Nature::Data
                }
            }
            _ => Nature::Data,
        }
    }

    /// A string attribute such as `__name__` or `__module__`.
    pub fn text_attribute(&mut self, value: &Value, name: &str) -> Option<String> {
        self.budget.renew();
        let value = match self.kind(value) {
            Some(Kind::Partial { callee, .. }) if self.own(value.id()?, name).is_none() => callee.clone(),
            Some(Kind::Instance(_)) if name != "__module__" => {
                return self.own(value.id()?, name)?.as_str().map(Into::into);
            }
            Some(Kind::Opaque(opaque)) if name == "__module__" && !opaque.is_result => {
                return opaque.path.rsplit_once('.').map(|(module, _)| module.into());
            }
            _ => value.clone(),
        };
        self.get(&value, name).ok()?.as_str().map(Into::into)
    }

    /// Where a module, class or function is written.
    pub fn definition(&self, value: &Value) -> Option<Span> {
        let id = self.unwrap(value).id()?;
        match &self[id].kind {
            Kind::Module(module) => Some(Span::new(module.location.file()?, 0..0)),
            Kind::Class(class) => class.code.as_ref().map(|code| code.span),
            Kind::Function(function) => Some(function.code.span),
            Kind::Opaque(_) => {
                self.own(id, "__doc__")?.text()?.span().map(|span| Span { end: span.start, ..span })
            }
            _ => None,
        }
    }

    /// The function within wrappers, properties and bound methods.
    fn unwrap(&self, value: &Value) -> Value {
        let inner = |value: &Value| {
            let id = value.id()?;
            match &self[id].kind {
                Kind::Wrapped { function, .. } => Some(function.clone()),
                Kind::Bound { function, .. } => Some((*function).into()),
                Kind::Function(_) | Kind::Instance(_) => {
                    self.own(id, "__wrapped__").or(self.own(id, "fget")).cloned()
                }
                _ => None,
            }
        };
        let mut value = value.clone();
        for _ in 1..20 {
            match inner(&value) {
                Some(within @ Value::Object(_)) => value = within,
                _ => break,
            }
        }
        value
    }

    /// What the source of a module, or of a class or the first base that has it, says about one of its names.
    pub fn note(&self, owner: Id, name: &str, is_wanted: impl Fn(&Note) -> bool) -> Option<&Note> {
        let mut owners = [owner].into_iter().chain(self.mro(owner).iter().skip(1).copied());
        owners.find_map(|owner| self.notes(owner)?.get(name).filter(|note| is_wanted(note)))
    }

    /// The doc comment of `owner.name`, or with `inherited` that of a base. Tools look for it in the module that
    /// a class claims as its `__module__`, so a class that claims another has none.
    pub fn comment(&self, owner: Id, name: &str, inherited: bool) -> Option<&Arc<Text>> {
        let owners = if inherited && self.class(owner).is_some() {
            self.mro(owner)
        } else {
            std::slice::from_ref(&owner)
        };
        owners
            .iter()
            .find_map(|id| self.notes(*id)?.get(name)?.comment.as_ref().filter(|_| !self.has_moved(*id)))
    }

    fn has_moved(&self, class: Id) -> bool {
        let home = self.class(class).and_then(|class| self.module(class.module?));
        home.is_some_and(|home| self.own(class, "__module__").and_then(Value::as_str) != Some(&home.name))
    }

    pub fn notes(&self, owner: Id) -> Option<&crate::code::Notes> {
        match &self[owner].kind {
            Kind::Module(module) => Some(&module.code.as_ref()?.notes),
            Kind::Class(class) => Some(&class.code.as_ref()?.notes),
            _ => None,
        }
    }

    /// Whether a module, class or function is written in the project's own packages.
    pub fn is_own(&self, value: &Value) -> bool {
        let Some(id) = self.unwrap(value).id() else { return false };
        let module = match &self[id].kind {
            Kind::Module(_) => Some(id),
            Kind::Class(class) => class.module,
            Kind::Function(function) => Some(function.module),
            Kind::Opaque(opaque) => return opaque.source == Source::Compiled,
            _ => None,
        };
        module.and_then(|it| self.module(it)).is_some_and(|it| it.location.is_own)
    }

    /// Why nothing more is known of a value.
    pub fn why_unknown(&self, value: &Value) -> Gap {
        match value.id().and_then(|id| Some((id, self.as_opaque(id)?))) {
            Some((id, opaque)) if opaque.is_result => Gap::new(
                format!("it is made by `{}`, and {}", opaque.path, self.gap_of_opaque(id).reason),
                None,
            ),
            Some((id, _)) => self.gap_of_opaque(id),
            None => Gap::new("its value is computed", None),
        }
    }
}
