//! Class statements, resolution order, and the classes that the standard library generates.

use std::sync::Arc;

use opdoc_source::Order;

use super::{Flow, Frame};
use crate::Program;
use crate::code::{ClassCode, Name};
use crate::reflect::Nature;
use crate::value::*;

/// Classes in one resolution order.
const MRO_LIMIT: usize = 200;

impl Program {
    pub(super) fn define_class(&mut self, frame: &mut Frame, code: &Arc<ClassCode>) -> Flow<()> {
        let mut bases = Vec::new();
        for (base, _) in &code.bases {
            bases.push(self.eval(frame, base).unwrap_or(Value::Unknown));
        }
        let metaclass = code.metaclass.as_ref().map(|it| self.eval(frame, it).unwrap_or(Value::Unknown));
        self.at = code.span;
        let outer = self.class(frame.scope).and_then(|_| self.own(frame.scope, "__qualname__")?.as_str());
        let qualname = outer.map_or(code.name.to_string(), |outer| format!("{outer}.{}", code.name));
        let id = self.create_class(frame.module, &qualname, &bases);
        if let Some(class) = self.class_mut(id) {
            (class.code, class.metaclass) = (Some(code.clone()), metaclass);
        }
        self.define(id, Name::new_static("__doc__"), code.doc.clone().map_or(Value::None, Value::Str));
        let mut body =
            Frame { scope: id, class: Some(id), locals: frame.locals, ..Frame::of_module(frame.module) };
        body.loops = frame.loops;
        self.block(&mut body, &code.body)?;
        self.at = code.span;
        // `type` keeps the real name, whatever the body binds to `__name__`.
        self.define(id, Name::new_static("__name__"), Value::string(code.name.as_str()));
        self.finish_class(id, &bases)?;
        self.run_class_hooks(id, &code.name, &bases);
        self.at = code.span;
        let value = self.decorate(frame, &code.decorators, id.into());
        self.at = code.span;
        let value = self.declared_class(frame, &code.name, id).unwrap_or(value);
        self.bind_name(frame, &code.name, value);
        Ok(())
    }

    /// In the stub beside a module, a class that the module really has takes the stub as its declaration.
    fn declared_class(&mut self, frame: &Frame, name: &str, declaration: Id) -> Option<Value> {
        let stub = self.module(frame.scope).filter(|module| module.is_stub)?.name.clone();
        let module = self.find_module(&stub).filter(|module| *module != frame.scope)?;
        let real = self.resolve(module, name)?;
        self.class_mut(real.id()?)?.stub = Some(declaration);
        for base in self.mro(real.id()?).to_vec() {
            if self.as_opaque(base).is_some() {
                self.stubs_by_opaque.entry(base).or_default().push(declaration);
            }
        }
        Some(real)
    }

    pub(super) fn create_class(&mut self, module: Id, qualname: &str, bases: &[Value]) -> Id {
        let id = self.create(Kind::Class(Box::new(Class { module: Some(module), ..Class::default() })));
        let mut resolved: Vec<Id> = bases.iter().take(MRO_LIMIT).map(|base| self.base(base)).collect();
        if resolved.is_empty() {
            resolved.extend(self.stock_class("builtins.object"));
        }
        self.linearize(id, &resolved);
        let home = self.own(module, "__name__").cloned().unwrap_or(Value::Unknown);
        self.define(id, Name::new_static("__module__"), home);
        self.define(
            id,
            Name::new_static("__name__"),
            Value::string(qualname.rsplit('.').next().unwrap_or(qualname)),
        );
        self.define(id, Name::new_static("__qualname__"), Value::string(qualname));
        self.define(id, Name::new_static("__doc__"), Value::None);
        id
    }

    fn base(&mut self, written: &Value) -> Id {
        let base = match self.kind(written) {
            Some(Kind::Subscripted(generic)) => generic.clone(),
            _ => written.clone(),
        };
        let stock = match self.standard_path(&base) {
            Some("typing.NamedTuple") => self.stock_class("builtins.tuple"),
            Some("typing.TypedDict") => self.stock_class("builtins.dict"),
            _ => None,
        };
        let known = base.id().filter(|id| matches!(self[*id].kind, Kind::Class(_) | Kind::Opaque(_)));
        stock.or(known).unwrap_or_else(|| {
            let holder = self.create(Kind::Locals { outer: None });
            self.leave_gap(holder, "it is computed");
            let opaque =
                Opaque {
                    path: "…".into(), parent: Some(holder), source: Source::Compiled, is_result: true
                };
            self.create(Kind::Opaque(opaque))
        })
    }

    /// Sets the C3 resolution order. Where Python would refuse the bases, the first candidate wins.
    pub(crate) fn linearize(&mut self, class: Id, bases: &[Id]) {
        let object = self.known_stock_class("builtins.object").filter(|object| *object != class);
        let order_of = |base: &Id| match self.mro(*base) {
            [] => [*base].into_iter().chain(object).collect(),
            order => order.to_vec(),
        };
        let mut lists: Vec<Vec<Id>> = bases.iter().map(order_of).collect();
        let mut mro = vec![class];
        if let [only] = &mut lists[..] {
            mro.append(only);
        } else {
            lists.push(bases.to_vec());
        }
        while mro.len() <= MRO_LIMIT {
            let heads = || lists.iter().filter_map(|list| list.first().copied());
            let is_free = |head: &Id| !lists.iter().any(|list| list.iter().skip(1).any(|it| it == head));
            let Some(next) = heads().find(is_free).or_else(|| heads().next()) else { break };
            lists.iter_mut().for_each(|list| list.retain(|it| *it != next));
            mro.push(next);
        }
        if mro.len() > MRO_LIMIT {
            mro.truncate(MRO_LIMIT);
            self.leave_gap(class, &format!("it has more than the limit of {MRO_LIMIT} base classes"));
        }
        if let Some(class) = self.class_mut(class) {
            class.mro = mro;
        }
    }

    fn finish_class(&mut self, id: Id, bases: &[Value]) -> Flow<()> {
        if let Some(slots) = self.resolve(id, "__slots__") {
            let names = if slots.as_str().is_some() { vec![slots.clone()] } else { self.items(&slots)?.0 };
            for name in names.iter().filter_map(Value::as_str).filter(|name| *name != "__dict__") {
                let slot = self.stock_member(Nature::Descriptor, false, Name::new_static("slot"));
                if let Ok(doc @ Value::Str(_)) = self.item(&slots, &Value::string(name)) {
                    self.set(&slot, "__doc__", doc);
                }
                self.define(id, name.into(), slot);
            }
        }
        if bases.iter().any(|base| self.standard_path(base) == Some("typing.NamedTuple")) {
            let fields = self.declared_fields(id);
            self.make_named_tuple(id, fields);
        }
        if self.derives_from(id, "builtins.dict") && self.is_typed_dict(bases) {
            let inherited =
                self.mro(id).iter().rev().flat_map(|it| self.class(*it)).flat_map(|it| it.annotated.clone());
            let mut annotated: Vec<Name> = inherited.collect();
            annotated.order();
            annotated.dedup();
            self.bind(id, Name::new_static("__total__"), Value::Data, How::Generated, None);
            if let Some(class) = self.class_mut(id) {
                class.annotated = annotated;
            }
            // Whatever it is said to derive from, it really derives from `dict` alone.
            let dict = self.stock_class("builtins.dict");
            self.linearize(id, dict.as_slice());
        }
        if self.derives_from(id, "enum.Enum") {
            for name in
                self[id].names.keys().filter(|name| !name.starts_with('_')).cloned().collect::<Vec<_>>()
            {
                let value = self.resolve(id, &name).unwrap_or(Value::Unknown);
                if self.is_unreadable(&value)
                    || self.class_of(&value).is_some() && self.plain_nature(&value) == Nature::Data
                {
                    self[id].names.get_mut(&name).into_iter().for_each(|it| it.value = Value::Data);
                }
            }
        }
        self.add_implicit_members(id, bases);
        self.name_descriptors(id);
        Ok(())
    }

    /// Follows the metaclass and `__init_subclass__`, for the members that they add.
    fn run_class_hooks(&mut self, id: Id, name: &str, bases: &[Value]) {
        let metaclass = self.mro(id).iter().find_map(|it| self.class(*it)?.metaclass.as_ref()?.id());
        let outer = self.building.replace(id);
        for (hook, receiver) in [("__new__", metaclass.unwrap_or(id)), ("__init__", id)] {
            let written = metaclass.and_then(|it| self.holder(it, hook)).filter(|it| !self.is_standard(*it));
            if let Some(hook) = written.and_then(|holder| self.resolve(holder, hook)) {
                let bases = self.sequence(SequenceKind::Tuple, bases.to_vec(), false);
                let namespace = self.create(Kind::View(id)).into();
                let _ =
                    self.call(&hook, Arguments::of([receiver.into(), Value::string(name), bases, namespace]));
            }
        }
        self.building = outer;
        let base =
            self.mro(id).iter().skip(1).copied().find(|it| self.own(*it, "__init_subclass__").is_some());
        if let Some(hook) =
            base.filter(|it| !self.is_standard(*it)).and_then(|it| self.resolve(it, "__init_subclass__"))
        {
            // The class statement's keywords are not kept, so the hook's other parameters are unknown.
            let _ = self.call(&hook, Arguments { is_partial: true, ..Arguments::of([id.into()]) });
        }
    }

    /// What `type` itself puts in a class.
    fn add_implicit_members(&mut self, id: Id, bases: &[Value]) {
        let has = |name| self.own(id, name).is_some();
        let is_fixed = ["builtins.tuple", "builtins.int", "builtins.bytes", "builtins.type"]
            .iter()
            .any(|it| self.derives_from(id, it));
        let is_first = !has("__slots__")
            && self.holder(id, "__weakref__").is_none()
            && !bases.iter().any(|it| self.is_unreadable(it));
        let implicit = [
            ("__dict__", is_first && !self.derives_from(id, "builtins.BaseException")),
            ("__hash__", has("__eq__") && !has("__hash__")),
            ("__annotations__", self.class(id).is_some_and(|class| !class.annotated.is_empty())),
        ];
        if is_first && !is_fixed {
            let slot = self.stock_member(Nature::Descriptor, true, Name::new_static("__weakref__"));
            self.bind(id, Name::new_static("__weakref__"), slot, How::Generated, None);
        }
        for (name, _) in implicit.into_iter().filter(|(_, applies)| *applies) {
            self.bind(
                id,
                Name::new_static(name),
                if name == "__hash__" { Value::None } else { Value::Data },
                How::Generated,
                None,
            );
        }
    }

    fn is_typed_dict(&self, bases: &[Value]) -> bool {
        bases.iter().any(|base| {
            self.standard_path(base) == Some("typing.TypedDict")
                || base.id().is_some_and(|base| self.holder(base, "__total__").is_some())
        })
    }

    /// Calls `__set_name__`, in which descriptors often write their docstrings.
    fn name_descriptors(&mut self, class: Id) {
        let is_named = |value: &Value| {
            let holder = self.class_of(value).and_then(|it| self.holder(it, "__set_name__"));
            holder.and_then(|it| self.class(it)).is_some_and(|it| it.stock.is_none())
        };
        let named = self[class].names.iter().filter(|(_, binding)| is_named(&binding.value));
        for (name, value) in named.map(|(name, it)| (name.clone(), it.value.clone())).collect::<Vec<_>>() {
            if let Ok(hook) = self.get(&value, "__set_name__") {
                let _ = self.call(&hook, Arguments::of([class.into(), Value::string(name.as_str())]));
            }
        }
    }

    fn declared_fields(&self, id: Id) -> Vec<Field> {
        let Some(Class { annotated, code: Some(code), .. }) = self.class(id) else { return Vec::new() };
        let fields = annotated.iter().map(|name| Field {
            name: name.clone(),
            annotation: code.notes.get(name).and_then(|note| note.annotation),
            default: self.own(id, name).cloned(),
        });
        fields
            .filter(|it| !it.annotation.is_some_and(|span| self.files().slice(span).contains("ClassVar")))
            .collect()
    }

    pub(super) fn make_named_tuple(&mut self, id: Id, fields: Vec<Field>) {
        for (index, field) in fields.iter().enumerate() {
            let getter = self.stock_member(Nature::Descriptor, true, Name::new_static("field"));
            self.set(&getter, "__doc__", Value::string(format!("Alias for field number {index}")));
            self.bind(id, field.name.clone(), getter, How::Generated, None);
        }
        for name in ["_asdict", "_make", "_replace", "__new__", "__repr__", "__getnewargs__"] {
            let method = self.stock_member(Nature::Function, true, name.into());
            self.bind(id, name.into(), method, How::Generated, None);
        }
        let names = self.list_of_names(fields.iter().map(|field| field.name.as_str()), false);
        self.bind(id, Name::new_static("_fields"), names, How::Generated, None);
        self.bind(id, Name::new_static("_field_defaults"), Value::Data, How::Generated, None);
        self.set_fields(id, fields);
    }

    /// `dataclass` and the decorators of attrs. Only `dataclass` writes a docstring.
    pub(super) fn make_record(&mut self, id: Id, is_dataclass: bool) {
        let bases = self.mro(id).iter().skip(1).rev().filter_map(|base| self.class(*base)?.fields.clone());
        let mut fields: Vec<Field> = Vec::new();
        for field in bases.flatten().chain(self.declared_fields(id)).collect::<Vec<_>>() {
            match fields.iter_mut().find(|it| it.name == field.name) {
                Some(earlier) => *earlier = field,
                None => fields.push(field),
            }
        }
        for name in ["__init__", "__repr__", "__eq__"] {
            if self.own(id, name).is_none() {
                let method = self.stock_member(Nature::Function, !is_dataclass, name.into());
                self.bind(id, name.into(), method, How::Generated, None);
            }
        }
        let doc = self[id].names.get("__doc__").cloned();
        self.set_fields(id, fields);
        if let Some(doc) = doc.filter(|_| !is_dataclass) {
            self[id].names.insert("__doc__".into(), doc);
        }
    }

    fn set_fields(&mut self, id: Id, fields: Vec<Field>) {
        if self.own(id, "__doc__").is_none_or(|doc| *doc == Value::None) {
            let name = self.own(id, "__name__").and_then(Value::as_str).unwrap_or_default();
            let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
            let doc = Value::string(format!("{name}({})", names.join(", ")));
            self.bind(id, Name::new_static("__doc__"), doc, How::Generated, None);
        }
        if let Some(class) = self.class_mut(id) {
            class.fields = Some(fields);
        }
    }
}
