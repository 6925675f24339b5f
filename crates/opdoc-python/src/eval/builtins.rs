//! Builtin functions and types.

use opdoc_source::Order;

use super::{Flow, Frame, Stop};
use crate::Program;
use crate::code::Name;
use crate::reflect::Nature;
use crate::value::*;

const FUNCTIONS: &str = "__import__ abs all any ascii bin callable chr compile delattr dir divmod eval exec format \
    getattr globals hasattr hash hex id input isinstance issubclass iter len locals max min next oct open ord pow \
    print repr round setattr sorted sum vars Ellipsis NotImplemented";

impl Program {
    pub(crate) fn builtin(&mut self, name: &str) -> Option<Value> {
        if let Some(known) = self.builtins.get(name) {
            return known.map(Value::from);
        }
        if name == "__debug__" {
            return Some(Value::Bool(true));
        }
        let found = self.find_builtin(name);
        self.builtins.insert(name.into(), found);
        found.map(Value::from)
    }

    fn find_builtin(&mut self, name: &str) -> Option<Id> {
        let class = self.stock_class(&format!("builtins.{name}"));
        class.or_else(|| {
            FUNCTIONS.split(' ').any(|it| it == name).then(|| {
                let builtins = self.opaque_module("builtins");
                self.opaque_attribute(builtins, name)
            })
        })
    }

    /// The builtins that look at their caller.
    pub(super) fn call_in_scope(
        &mut self,
        frame: &Frame,
        name: &str,
        arguments: &Arguments,
    ) -> Option<Value> {
        let kind = match (name, &arguments.positional[..]) {
            ("globals", []) => Kind::View(frame.module),
            ("locals" | "vars", []) => {
                self.captures += 1;
                Kind::View(frame.scope)
            }
            ("dir", []) => return self.call_builtin("dir", &Arguments::of([frame.scope.into()])).ok(),
            ("super", []) => Kind::Super { class: frame.class?, receiver: frame.receiver.clone()? },
            ("exec", [_]) if frame.locals.is_none() => {
                self.leave_gap(frame.scope, "names are bound by `exec`");
                return Some(Value::None);
            }
            _ => return None,
        };
        Some(self.create(kind).into())
    }

    pub(super) fn call_builtin(&mut self, name: &str, arguments: &Arguments) -> Flow {
        let (first, second) = (arguments.at(0), arguments.at(1));
        Ok(match (name, second.as_str()) {
            ("getattr", Some(name)) => match (self.read(&first, name), arguments.positional.get(2)) {
                (Err(Stop::Raise(_)), Some(default)) => default.clone(),
                (found, _) => found?,
            },
            ("hasattr", Some(name)) => match self.get(&first, name) {
                Ok(found) => (!self.is_unreadable(&found)).then_some(true).into(),
                Err(_) => Value::Bool(false),
            },
            ("setattr", Some(name)) => {
                self.set(&first, name, arguments.at(2));
                Value::None
            }
            ("setattr", None) => {
                self.set_unknown_attribute(&first);
                Value::None
            }
            ("delattr", Some(name)) => {
                first.id().into_iter().for_each(|owner| self.unset(owner, name));
                Value::None
            }
            ("exec" | "eval", _) => {
                for scope in arguments.positional.iter().skip(1) {
                    self.set_item(scope, &Value::Unknown, Value::Unknown);
                }
                Value::Unknown
            }
            ("vars", _) => self.get(&first, "__dict__")?,
            ("dir", _) => {
                let (names, is_partial) = first.id().map_or((Vec::new(), true), |id| self.visible_names(id));
                self.budget.spend(names.len() / 4)?;
                self.list_of_names(names.iter().map(Name::as_str), is_partial)
            }
            ("sorted" | "iter", _) => {
                let (mut items, is_partial) = self.items(&first)?;
                if name == "sorted" {
                    items.order_by(|a, b| a.as_str().cmp(&b.as_str()));
                }
                self.sequence(SequenceKind::List, items, is_partial)
            }
            ("sum", _) if self.kind(&second).is_some() => {
                let (lists, is_partial) = self.items(&first)?;
                let total = self.sequence(SequenceKind::List, Vec::new(), is_partial);
                [second].iter().chain(&lists).try_for_each(|list| self.extend(&total, list))?;
                total
            }
            ("any" | "all", _) => {
                let (items, is_partial) = self.items(&first)?;
                let truths: Vec<_> = items.iter().map(|item| self.truth(item)).collect();
                let decisive = name == "any";
                match truths.contains(&Some(decisive)) {
                    true => Value::Bool(decisive),
                    false => (!is_partial && !truths.contains(&None)).then_some(!decisive).into(),
                }
            }
            ("len", _) => match (&first, self.items(&first)?) {
                (Value::Str(text), _) => Value::Int(text.chars().count() as i64),
                (_, (items, false)) => Value::Int(items.len() as i64),
                _ => Value::Data,
            },
            ("callable", _) => match (self.plain_nature(&first), self.class_of(&first)) {
                (_, Some(class)) => Value::Bool(self.holder(class, "__call__").is_some()),
                (Nature::Unknown, _) => Value::Data,
                (nature, _) => Value::Bool(matches!(nature, Nature::Function | Nature::Class)),
            },
            ("isinstance", _) => {
                self.is_any_of(&second, |program, class| program.is_instance(&first, class))?
            }
            ("issubclass", _) => {
                self.is_any_of(&second, |program, class| program.is_subclass(first.id()?, class))?
            }
            ("__import__", _) => {
                let module = self.import_by_call(&Arguments::of([first.clone()]))?;
                let wants_leaf = arguments.get(3, "fromlist").is_some_and(|it| self.truth(it) == Some(true));
                match first.as_str().and_then(|name| name.split('.').next()) {
                    Some(top) if !wants_leaf => self.module_for_import(top).into(),
                    _ => module,
                }
            }
            ("getattr" | "next" | "max" | "min", _) => Value::Unknown,
            _ => Value::Data,
        })
    }

    /// What `dir` gives, sorted, and whether there may be more.
    pub(crate) fn visible_names(&mut self, id: Id) -> (Vec<Name>, bool) {
        self.run(id);
        let class = self.class_of(&id.into()).unwrap_or(id);
        let owners = [id].into_iter().chain(self.mro(class).iter().copied());
        let mut names: Vec<Name> = owners.flat_map(|owner| self[owner].names.keys().cloned()).collect();
        names.order();
        names.dedup();
        (names, self[id].gap.is_some() || self.as_opaque(id).is_some() || self.class_gap(class).is_some())
    }

    fn is_any_of(&mut self, classes: &Value, test: impl Fn(&mut Self, &Value) -> Option<bool>) -> Flow {
        let (classes, is_partial) = match self.kind(classes) {
            Some(Kind::Sequence { .. }) => self.items(classes)?,
            _ => (vec![classes.clone()], false),
        };
        let verdicts: Vec<_> = classes.iter().map(|class| test(self, class)).collect();
        let is_match = verdicts.contains(&Some(true));
        Ok((is_match || !is_partial && !verdicts.contains(&None)).then_some(is_match).into())
    }

    fn is_instance(&mut self, value: &Value, class: &Value) -> Option<bool> {
        let nature = Some(self.plain_nature(value)).filter(|nature| *nature != Nature::Unknown)?;
        match self.standard_path(class) {
            Some("types.FunctionType" | "types.LambdaType") => {
                Some(matches!(self.kind(value), Some(Kind::Function(_))))
            }
            Some("types.MethodType") => Some(matches!(self.kind(value), Some(Kind::Bound { .. }))),
            _ => match self.type_of(value) {
                Some(actual) => self.is_subclass(actual, class),
                None if nature == Nature::Function || *value == Value::None => {
                    let stock = self.class(class.id()?)?.stock.as_deref();
                    stock
                        .is_none_or(|path| !path.starts_with("collections.abc") && path != "builtins.object")
                        .then_some(false)
                }
                None => self.class(class.id()?)?.stock.is_none().then_some(false),
            },
        }
    }

    fn is_subclass(&self, class: Id, base: &Value) -> Option<bool> {
        let base = base.id()?;
        let is_abstract =
            self.class(base)?.stock.as_ref().is_some_and(|it| it.starts_with("collections.abc"));
        let is_match = self.class(class)?.mro.contains(&base);
        (is_match || !is_abstract && self.class_gap(class).is_none()).then_some(is_match)
    }

    fn type_of(&mut self, value: &Value) -> Option<Id> {
        let path = match (value, self.kind(value)) {
            (_, Some(Kind::Instance(class))) => return Some(*class),
            (Value::Str(_) | Value::Draft(_), _) => "builtins.str",
            (Value::Bool(_), _) => "builtins.bool",
            (Value::Int(_), _) => "builtins.int",
            (_, Some(Kind::Class(_))) => "builtins.type",
            (_, Some(Kind::Module(_))) => "types.ModuleType",
            (_, Some(Kind::Dict { .. })) => "builtins.dict",
            (_, Some(Kind::Wrapped { is_static: true, .. })) => "builtins.staticmethod",
            (_, Some(Kind::Wrapped { .. })) => "builtins.classmethod",
            (_, Some(Kind::Partial { .. })) => "functools.partial",
            (_, Some(Kind::Sequence { kind: SequenceKind::List, .. })) => "builtins.list",
            (_, Some(Kind::Sequence { kind: SequenceKind::Tuple, .. })) => "builtins.tuple",
            (_, Some(Kind::Sequence { .. })) => "builtins.set",
            _ => return None,
        };
        self.stock_class(path)
    }

    /// Calls a standard class, unless a plain instance of it will do.
    pub(super) fn construct_standard(&mut self, path: &str, arguments: &Arguments) -> Flow<Option<Value>> {
        let (first, count) = (arguments.at(0), arguments.positional.len());
        let mut collect = |kind| {
            let (items, is_partial) = if count == 0 { (Vec::new(), false) } else { self.items(&first)? };
            Ok(Some(self.sequence(kind, items, is_partial)))
        };
        let kind = match path {
            "builtins.list" | "builtins.reversed" => return collect(SequenceKind::List),
            "builtins.tuple" => return collect(SequenceKind::Tuple),
            "builtins.set" | "builtins.frozenset" => return collect(SequenceKind::Set),
            "builtins.dict" | "collections.OrderedDict" => {
                let dict = self.dict();
                self.call_method(&dict, "update", arguments.clone())?;
                return Ok(Some(dict));
            }
            "builtins.str" => return Ok(Some(if first.text().is_some() { first } else { Value::Data })),
            "builtins.bool" => return Ok(Some(self.truth(&first).into())),
            "builtins.int" | "builtins.float" | "builtins.bytes" | "builtins.range" => {
                return Ok(Some(Value::Data));
            }
            "builtins.zip" | "builtins.enumerate" | "builtins.map" | "builtins.filter" => {
                return self.transform(path, arguments).map(Some);
            }
            "builtins.type" if count == 3 => return self.class_by_call(arguments).map(Some),
            "builtins.type" => return Ok(Some(self.type_of(&first).map_or(Value::Unknown, Value::from))),
            "builtins.staticmethod" => Kind::Wrapped { is_static: true, function: first },
            "builtins.classmethod" => Kind::Wrapped { is_static: false, function: first },
            "builtins.super" if let Some(class) = first.id() => {
                Kind::Super { class, receiver: arguments.at(1) }
            }
            _ => return self.call_library(path, arguments),
        };
        Ok(Some(self.create(kind).into()))
    }

    fn transform(&mut self, path: &str, arguments: &Arguments) -> Flow {
        let first = arguments.at(0);
        let (left, is_left_partial) = self.items(&first)?;
        let (right, is_right_partial) = self.items(&arguments.at(1))?;
        let mut pair = |a, b| self.sequence(SequenceKind::Tuple, vec![a, b], false);
        let (items, is_partial) = match (path, arguments.positional.len()) {
            ("builtins.enumerate", 1) => {
                ((0..).zip(left).map(|(at, it)| pair(Value::Int(at), it)).collect(), is_left_partial)
            }
            ("builtins.zip", 2) => (
                left.into_iter().zip(right).map(|(a, b)| pair(a, b)).collect(),
                is_left_partial || is_right_partial,
            ),
            ("builtins.map" | "builtins.filter", 2) => {
                let (mut items, mut is_partial) = (Vec::new(), is_right_partial);
                for item in right {
                    let result = self.call(&first, Arguments::of([item.clone()]))?;
                    match (path, self.truth(&result)) {
                        ("builtins.map", _) => items.push(result),
                        (_, Some(keeps)) => items.extend(keeps.then_some(item)),
                        (_, None) => is_partial = true,
                    }
                }
                (items, is_partial)
            }
            _ => (Vec::new(), true),
        };
        Ok(self.sequence(SequenceKind::List, items, is_partial))
    }

    /// `type(name, bases, namespace)`.
    fn class_by_call(&mut self, arguments: &Arguments) -> Flow {
        let (mut bases, has_more_bases) = self.items(&arguments.at(1))?;
        bases.extend(has_more_bases.then_some(Value::Unknown));
        let (Value::Str(name), Some(module)) = (arguments.at(0), self.current) else {
            return Ok(Value::Unknown);
        };
        let class = self.create_class(module, &name, &bases);
        let view = self.create(Kind::View(class)).into();
        self.update(&view, &arguments.at(2))?;
        Ok(class.into())
    }
}
