//! Getting and setting attributes, as code does it.

use super::{Flow, Stop};
use crate::Program;
use crate::code::Name;
use crate::reflect::Nature;
use crate::value::*;

impl Program {
    /// As [`Self::get`], for code that is free to look inside what it gets.
    pub(super) fn read(&mut self, owner: &Value, name: &str) -> Flow {
        let value = self.get(owner, name)?;
        Ok(self.handed_over(name, value))
    }

    /// Notes a docstring that code is given, since its words may then decide anything.
    pub(super) fn handed_over(&mut self, name: &str, value: Value) -> Value {
        if name == "__doc__" {
            self.consulted_docs.extend(value.text().and_then(|text| text.span()));
        }
        value
    }

    pub(crate) fn get(&mut self, owner: &Value, name: &str) -> Flow {
        let id = match owner {
            Value::Object(id) => *id,
            Value::Str(_) | Value::Draft(_) if !name.starts_with('_') => return Ok(self.method(owner, name)),
            Value::None if name == "__doc__" => return Ok(Value::None),
            _ if name == "__doc__" && *owner != Value::Unknown => {
                return Ok(Value::Draft(Default::default()));
            }
            Value::Unknown | Value::Data | Value::None => return Ok(Value::Unknown),
            _ if name.starts_with("__") && name != "__module__" && name != "__name__" => {
                return Ok(Value::Data);
            }
            Value::Str(_) | Value::Draft(_) => return Stop::raise("AttributeError"),
            _ => return Ok(Value::Data),
        };
        match &self[id].kind {
            // `sys.version_info` is the one named tuple whose items are known.
            Kind::Sequence { .. }
                if let Some(index) = ["major", "minor"].iter().position(|it| *it == name) =>
            {
                return self.item(owner, &Value::Int(index as i64));
            }
            Kind::Sequence { .. } | Kind::Dict { .. } | Kind::View(_) if name.starts_with("__") => {
                return if name == "__module__" { Stop::raise("AttributeError") } else { Ok(Value::Data) };
            }
            Kind::Sequence { .. } | Kind::Dict { .. } | Kind::View(_) => return Ok(self.method(owner, name)),
            Kind::Opaque(_) => return Ok(self.get_of_opaque(id, name)),
            _ if name == "__dict__" => return Ok(self.create(Kind::View(id)).into()),
            Kind::Module(_) => return self.get_of_module(id, name),
            Kind::Class(_) => return self.get_of_class(id, name),
            _ => {}
        }
        if let Some(value) = self.resolve(id, name) {
            return Ok(value);
        }
        match &self[id].kind {
            &Kind::Instance(class) if name == "__class__" => Ok(class.into()),
            &Kind::Instance(class) => self.get_inherited(class, 0, name, owner),
            Kind::Super { class, receiver } => {
                let (class, receiver) = (*class, receiver.clone());
                let actual = self.class_of(&receiver).or(receiver.id()).unwrap_or(class);
                let start = self.mro(actual).iter().position(|it| *it == class);
                self.get_inherited(start.map_or(class, |_| actual), start.unwrap_or(0) + 1, name, &receiver)
            }
            Kind::Function(function) => Ok(match name {
                "__doc__" => function.code.doc.clone().map_or(Value::None, Value::Str),
                "__name__" | "__qualname__" => Value::string(function.code.name.as_str()),
                "__module__" => self.own(function.module, "__name__").cloned().unwrap_or(Value::Unknown),
                "__get__" => self.method(owner, name),
                "__globals__" => self.create(Kind::View(function.module)).into(),
                "__code__" | "__closure__" | "__defaults__" | "__kwdefaults__" | "__annotations__"
                | "__class__" | "__call__" | "register" | "dispatch" | "cache_clear" | "cache_info" => {
                    Value::Unknown
                }
                _ if self[id].gap.is_some() => Value::Unknown,
                _ => return Stop::raise("AttributeError"),
            }),
            Kind::Wrapped { function, .. } if name == "__func__" => Ok(function.clone()),
            Kind::Bound { function, .. } if name == "__func__" => Ok((*function).into()),
            Kind::Wrapped { function, .. } | Kind::Subscripted(function) => {
                let inner = function.clone();
                self.deeper(|program| program.get(&inner, name))
            }
            &Kind::Bound { function, .. } => self.deeper(|program| program.get(&function.into(), name)),
            Kind::Stock { has_doc, .. } if name == "__doc__" => {
                Ok(if *has_doc { Value::Draft(Default::default()) } else { Value::None })
            }
            _ => Ok(Value::Unknown),
        }
    }

    fn method(&mut self, receiver: &Value, name: &str) -> Value {
        self.create(Kind::Method { receiver: receiver.clone(), name: name.into() }).into()
    }

    pub(crate) fn class_of(&self, value: &Value) -> Option<Id> {
        if let Kind::Instance(class) = self.kind(value)? { Some(*class) } else { None }
    }

    fn get_of_module(&mut self, id: Id, name: &str) -> Flow {
        if let Some(value) = self.module_attribute(id, name)? {
            return Ok(value);
        }
        if self[id].gap.is_some() {
            // Code that uses a name shows that it exists. Its star import, if just one, is where it lives.
            let home = match self.module(id).map(|module| &module.stars[..]) {
                Some([only]) => *only,
                _ => id,
            };
            return Ok(if name == "__all__" {
                Value::Unknown
            } else {
                self.opaque_attribute(home, name).into()
            });
        }
        match self.module(id) {
            Some(module) if module.state != State::Done && !name.starts_with("__") => Ok(Value::Unknown),
            _ => Stop::raise("AttributeError"),
        }
    }

    /// A name in a module, a submodule, or what the module's `__getattr__` gives.
    pub(crate) fn module_attribute(&mut self, id: Id, name: &str) -> Flow<Option<Value>> {
        self.deeper(|program| {
            program.run(id);
            if let Some(value) = program.resolve(id, name) {
                return Ok(Some(value));
            }
            let Some(module) = program.module(id) else { return Ok(None) };
            let (path, stars) = ([&module.name, ".", name].concat(), module.stars.clone());
            if let Some(value) = stars.into_iter().find_map(|star| program.resolve(star, name)) {
                return Ok(Some(value));
            }
            let lazy = program.lazy_attribute(id, name)?;
            if matches!(lazy, None | Some(Value::Unknown)) && program.find_module(&path).is_some() {
                return Ok(Some(program.module_for_import(&path).into()));
            }
            Ok(lazy)
        })
    }

    fn lazy_attribute(&mut self, id: Id, name: &str) -> Flow<Option<Value>> {
        let Some(hook) = self.resolve(id, "__getattr__").filter(|hook| *hook != Value::None) else {
            return Ok(None);
        };
        // A hook that asks for the name that it is looking up must find nothing, not itself.
        let key = (id, Name::from(name));
        if self.asked.contains(&key) {
            return Ok(None);
        }
        self.asked.push(key);
        let found = self.call(&hook, Arguments::of([Value::string(name)]));
        self.asked.pop();
        // One that caches its answer would make `dir` depend on what was asked.
        self.unset(id, name);
        match found {
            Ok(Value::Unknown) => {}
            Ok(value) => return Ok(Some(value)),
            Err(Stop::Raise(_)) => return Ok(None),
            Err(stop) => return Err(stop),
        }
        match self.module(id).and_then(|module| module.typing_only.get(name)?.source.clone()) {
            Some((source, original)) if source != id => self.module_attribute(source, &original),
            _ => Ok(Some(Value::Unknown)),
        }
    }

    fn get_of_class(&mut self, id: Id, name: &str) -> Flow {
        match name {
            "__doc__" => {
                let has_stock_doc = self.class(id).is_some_and(|class| class.stock_has_doc);
                let default = if has_stock_doc { Value::Draft(Default::default()) } else { Value::None };
                Ok(self.own(id, name).cloned().unwrap_or(default))
            }
            "__mro__" => {
                let classes = self.mro(id).iter().map(|class| Value::from(*class)).collect();
                Ok(self.sequence(SequenceKind::Tuple, classes, false))
            }
            "__bases__" | "__annotations__" | "__class__" | "__subclasses__" | "register" | "mro"
            | "__members__"
                if self.holder(id, name).is_none() =>
            {
                Ok(Value::Unknown)
            }
            _ => self.get_inherited(id, 0, name, &id.into()),
        }
    }

    /// The first class in the resolution order whose own namespace holds `name`.
    pub(crate) fn holder(&self, class: Id, name: &str) -> Option<Id> {
        self.mro(class).iter().copied().find(|it| self[*it].names.contains_key(name))
    }

    fn get_inherited(&mut self, class: Id, skip: usize, name: &str, receiver: &Value) -> Flow {
        let is_instance = self.class_of(receiver).is_some();
        let mro = self.mro(class).get(skip..).unwrap_or_default();
        let unread = mro.iter().copied().find(|it| self.as_opaque(*it).is_some());
        let holder = mro.iter().copied().find(|it| self[*it].names.contains_key(name));
        // What `object` offers, an unread base may well override.
        let holder = holder.filter(|it| unread.is_none() || self.mro(*it).len() != 1);
        let Some(value) = holder.and_then(|holder| self.resolve(holder, name)) else {
            let is_open = self.class_gap(class).is_some() || is_instance;
            return match unread {
                Some(base) if !is_instance => Ok(self.opaque_attribute(base, name).into()),
                _ if is_open => Ok(Value::Unknown),
                _ => Stop::raise("AttributeError"),
            };
        };
        let bind = |program: &mut Self, function: &Value, receiver: Value| {
            function
                .id()
                .map_or(Value::Unknown, |function| program.create(Kind::Bound { function, receiver }).into())
        };
        Ok(match self.kind(&value) {
            Some(Kind::Wrapped { is_static: true, function }) => function.clone(),
            Some(Kind::Wrapped { function, .. }) => bind(self, &function.clone(), class.into()),
            Some(Kind::Function(_) | Kind::Stock { .. }) if is_instance && name != "__new__" => {
                bind(self, &value, receiver.clone())
            }
            Some(&Kind::Instance(descriptor))
                if is_instance && self.holder(descriptor, "__get__").is_some() =>
            {
                Value::Unknown
            }
            _ => self.as_seen_on(class, value),
        })
    }

    /// What a class gives for a descriptor of the project's own, whose `__get__` may compute something else.
    pub(crate) fn as_seen_on(&mut self, class: Id, value: Value) -> Value {
        let getter = self.class_of(&value).filter(|_| self.class(class).is_some());
        let getter =
            getter.and_then(|descriptor| self.own(self.holder(descriptor, "__get__")?, "__get__")).cloned();
        let Some((getter, Kind::Function(function))) =
            getter.as_ref().and_then(|it| Some((it, self.kind(it)?)))
        else {
            return value;
        };
        let source = function.code.source(&self.files()[function.code.span.file]);
        if source.contains("return self\n") || source.contains("return self ") || source.contains("super(") {
            return value;
        }
        match self.call(getter, Arguments::of([value.clone(), Value::None, class.into()])) {
            Ok(Value::Unknown) if self.plain_nature(&value) != Nature::Property => Value::Data,
            Ok(seen) if self.plain_nature(&value) != Nature::Property => seen,
            _ => value,
        }
    }

    /// Why a class may have members that reading cannot see.
    pub(crate) fn class_gap(&self, class: Id) -> Option<Gap> {
        self.mro(class).iter().find_map(|id| match self.as_opaque(*id) {
            Some(opaque) => {
                let reason =
                    format!("the base `{}` cannot be read: {}", opaque.path, self.gap_of_opaque(*id).reason);
                Some(Gap::new(reason, self.class(class)?.code.as_ref().map(|code| code.span)))
            }
            None => self[*id].gap.clone(),
        })
    }

    pub(crate) fn gap_of_opaque(&self, id: Id) -> Gap {
        let root = std::iter::successors(Some(id), |id| {
            self.as_opaque(*id)?.parent.filter(|parent| self.as_opaque(*parent).is_some())
        });
        let Some(root) = root.last().and_then(|root| self.as_opaque(root)) else {
            return Gap::new(format!("imports nest past the limit of {}", super::DEPTH), None);
        };
        let reason = match (root.source, root.parent.and_then(|parent| self[parent].gap.clone())) {
            (_, Some(gap)) => return gap,
            (Source::Standard, _) => "opdoc's table of the standard library does not hold it".into(),
            (Source::Foreign, _) => format!("`{}` is not on the search path", root.path),
            (Source::Compiled, _) => format!("`{}` has no Python source here", root.path),
        };
        Gap::new(reason, None)
    }

    fn get_of_opaque(&mut self, id: Id, name: &str) -> Value {
        if let Some(value) = self.own(id, name) {
            return value.clone();
        }
        let Some(opaque) = self.as_opaque(id) else { return Value::Unknown };
        match name {
            "__name__" if !opaque.is_result => {
                return Value::string(opaque.last_name());
            }
            "__doc__" | "__module__" | "__name__" | "__qualname__" | "__all__" | "__dict__" => {
                return Value::Unknown;
            }
            _ => {}
        }
        if opaque.source == Source::Standard && !opaque.is_result {
            let path = format!("{}.{name}", opaque.path);
            if let Some(value) =
                self.stock_class(&path).map(Value::from).or_else(|| self.standard_value(&path))
            {
                return value;
            }
        }
        self.opaque_attribute(id, name).into()
    }

    pub(crate) fn opaque_attribute(&mut self, parent: Id, name: &str) -> Id {
        let key = (parent, Name::from(name));
        if let Some(known) = self.opaque.get(&key) {
            return *known;
        }
        let (path, source, is_result) = match &self[parent].kind {
            Kind::Opaque(opaque) => (opaque.path.as_str(), opaque.source, opaque.is_result),
            Kind::Module(module) => (module.name.as_str(), Source::Compiled, false),
            _ => ("", Source::Compiled, false),
        };
        // Endless chains of attributes must not make endless paths.
        let path = format!("{}.{name}", &path[..path.floor_char_boundary(200)]).into();
        let id = self.create(Kind::Opaque(Opaque { path, parent: Some(parent), source, is_result }));
        self.opaque.insert(key, id);
        id
    }

    pub(crate) fn set(&mut self, owner: &Value, name: &str, value: Value) {
        self.set_named(owner, name.into(), value);
    }

    pub(super) fn set_named(&mut self, owner: &Value, key: Name, value: Value) {
        let (Some(id), name) = (owner.id(), key.as_str()) else { return };
        match &self[id].kind {
            Kind::Sequence { .. } | Kind::Dict { .. } | Kind::View(_) => return,
            Kind::Class(class) if class.stock.is_some() => return,
            // What cannot be followed is no reason to forget a docstring or a home.
            _ if matches!(name, "__module__" | "__name__" | "__qualname__") && value.as_str().is_none() => {
                return;
            }
            Kind::Function(_) | Kind::Class(_)
                if name == "__doc__" && value.text().is_none() && value != Value::None =>
            {
                if self.get(owner, name).is_ok_and(|doc| doc.text().is_some()) {
                    return;
                }
            }
            Kind::Opaque(Opaque { parent: Some(parent), path, is_result: false, .. })
                if name == "__doc__" =>
            {
                let (parent, last) = (*parent, Name::from(path.rsplit('.').next().unwrap_or_default()));
                if !self[parent].names.contains_key(&last) {
                    self.note_change(parent);
                    self.bind(parent, last, owner.clone(), How::Revealed, None);
                }
            }
            _ => {}
        }
        self.note_change(id);
        self.define(id, key, value);
    }

    pub(super) fn unset(&mut self, owner: Id, name: &str) {
        if self[owner].names.contains_key(name) {
            self.note_change(owner);
            self[owner].names.remove(name);
        }
    }
}
