//! What the standard library, attrs and lazy_loader do to names and docstrings.

use super::{Flow, Frame};
use crate::Program;
use crate::code::{ModuleCode, Name};
use crate::reflect::Nature;
use crate::value::*;

impl Program {
    pub(crate) fn standard_path(&self, value: &Value) -> Option<&str> {
        let opaque = self.as_opaque(value.id()?)?;
        (opaque.source == Source::Standard && !opaque.is_result).then_some(&opaque.path)
    }

    /// Docs are taken to be built by CPython 3.11 on Linux.
    pub(super) fn standard_value(&mut self, path: &str) -> Option<Value> {
        Some(match path {
            "typing.TYPE_CHECKING" => Value::Bool(false),
            "sys.platform" => Value::string("linux"),
            "sys.version" => Value::string("3.11.9"),
            "os.name" => Value::string("posix"),
            "sys.hexversion" => Value::Int(0x030b_09f0),
            "sys.version_info" => {
                self.sequence(SequenceKind::Tuple, vec![Value::Int(3), Value::Int(11), Value::Int(9)], false)
            }
            _ => return None,
        })
    }

    /// What `functools.update_wrapper` does.
    pub(super) fn copy_identity(&mut self, wrapper: &Value, wrapped: &Value) {
        for name in ["__module__", "__name__", "__qualname__", "__doc__"] {
            if let Ok(value) = self.get(wrapped, name) {
                self.set_named(wrapper, Name::new_static(name), value);
            }
        }
        self.set_named(wrapper, Name::new_static("__wrapped__"), wrapped.clone());
    }

    fn partial(&mut self, path: &str, arguments: Arguments) -> Value {
        let callee = self.module_for_import(path).into();
        self.create(Kind::Partial { callee, arguments: Box::new(arguments) }).into()
    }

    pub(super) fn call_library(&mut self, path: &str, arguments: &Arguments) -> Flow<Option<Value>> {
        if let Some(name) = path.strip_prefix("builtins.") {
            return if self.stock.contains_key(path) {
                Ok(None)
            } else {
                self.call_builtin(name, arguments).map(Some)
            };
        }
        let first = arguments.at(0);
        let nature = self.plain_nature(&first);
        let is = |wanted| Value::from((nature != Nature::Unknown).then_some(nature == wanted));
        Ok(Some(match path {
            "functools.wraps" | "six.wraps" => {
                let keywords = vec![("wrapped".into(), first)];
                self.partial("functools.update_wrapper", Arguments { keywords, ..Arguments::default() })
            }
            "functools.update_wrapper" => {
                let wrapped = arguments.get(1, "wrapped").unwrap_or(&Value::Unknown);
                let wrapper = match self.kind(wrapped) {
                    // Whatever made the wrapper, `exec` for one, it now passes for the function.
                    Some(Kind::Function(function)) if first == Value::Unknown => {
                        self.create(Kind::Function(function.clone())).into()
                    }
                    _ => first,
                };
                self.copy_identity(&wrapper, wrapped);
                wrapper
            }
            "functools.partial" | "functools.partialmethod" => {
                let rest = Arguments {
                    positional: arguments.positional.iter().skip(1).cloned().collect(),
                    ..arguments.clone()
                };
                self.create(Kind::Partial { callee: first, arguments: Box::new(rest) }).into()
            }
            "abc.abstractmethod" | "typing.final" => {
                let mark = if path == "typing.final" { "__final__" } else { "__isabstractmethod__" };
                self.set(&first, mark, Value::Bool(true));
                first
            }
            "abc.abstractclassmethod" | "abc.abstractstaticmethod" => {
                self.create(Kind::Wrapped { is_static: path.contains("static"), function: first }).into()
            }
            "functools.cache" | "functools.singledispatch" | "contextlib.contextmanager" | "copy.copy" => {
                first
            }
            "functools.lru_cache" if nature == Nature::Function => first,
            "functools.lru_cache" => self.partial("functools.cache", Arguments::default()),
            "types.FunctionType" => self.stock_member(Nature::Function, false, path.into()),
            "typing.cast" => arguments.at(1),
            "typing.TypeVar" | "typing.NewType" => {
                let variable = self.create(Kind::TypeVariable);
                self.define(variable, Name::new_static("__name__"), first);
                variable.into()
            }
            "dataclasses.dataclass"
            | "attr.s"
            | "attr.attrs"
            | "attr.define"
            | "attr.frozen"
            | "attr.mutable"
            | "attr.dataclass"
            | "attrs.define"
            | "attrs.frozen"
            | "attrs.mutable" => {
                match first.id().filter(|id| self.class(*id).is_some()) {
                    Some(class) => self.make_record(class, path.starts_with("dataclasses")),
                    None => return Ok(Some(self.partial(path, Arguments::default()))),
                }
                first
            }
            "dataclasses.field" | "attr.ib" | "attr.attrib" | "attr.field" | "attrs.field" => {
                arguments.keyword("default").filter(|it| it.id().is_none()).cloned().unwrap_or(Value::Data)
            }
            "collections.namedtuple" | "typing.NamedTuple" => self.named_tuple(arguments)?,
            "typing.TypedDict" if let (Some(name), Some(module)) = (first.as_str(), self.current) => {
                let base = self.stock_class("builtins.dict").map_or(Value::Unknown, Value::from);
                let keys = self.entries(&arguments.at(1))?.0.into_iter().map(|(key, _)| key).collect();
                let class = self.create_class(module, name, &[base]);
                if let Some(class) = self.class_mut(class) {
                    class.annotated = keys;
                }
                class.into()
            }
            "textwrap.dedent" | "inspect.cleandoc" | "textwrap.indent" => match first.text() {
                Some(text) if path == "inspect.cleandoc" => {
                    self.charged(crate::clean_docstring(text), first.as_str().is_some())?
                }
                Some(text) => Value::Draft(text.clone()),
                None => first,
            },
            "inspect.getdoc" => self.read(&first, "__doc__").unwrap_or(Value::Unknown),
            "inspect.isclass" => is(Nature::Class),
            "inspect.ismodule" => is(Nature::Module),
            "inspect.isfunction" if matches!(self.kind(&first), Some(Kind::Stock { path, .. }) if path.starts_with("builtins.")) => {
                Value::Bool(false)
            }
            "inspect.isfunction" | "inspect.isroutine" => is(Nature::Function),
            "inspect.iscoroutinefunction" | "asyncio.iscoroutinefunction" => match self.kind(&first) {
                Some(Kind::Function(function)) => Value::Bool(function.code.is_async),
                _ => Value::Data,
            },
            "importlib.import_module" => self.import_by_call(arguments)?,
            "itertools.chain" | "itertools.chain.from_iterable" => {
                let (parts, is_partial) = match path {
                    "itertools.chain" => (arguments.positional.clone(), arguments.is_partial),
                    _ => self.items(&first)?,
                };
                let all = self.sequence(SequenceKind::List, Vec::new(), is_partial);
                parts.iter().try_for_each(|part| self.extend(&all, part))?;
                all
            }
            // The environment holds only what the code itself has put there.
            "os.getenv" | "os.environ.get" => {
                let environment = self.module_for_import("os.environ");
                let set = first.as_str().and_then(|name| self.own(environment, name));
                set.or(arguments.get(1, "default")).cloned().unwrap_or(Value::None)
            }
            "platform.system" => Value::string("Linux"),
            "platform.python_implementation" => Value::string("CPython"),
            "warnings.warn" => {
                self.warnings += 1;
                Value::None
            }
            "lazy_loader.attach" | "lazy_loader.attach_stub" => self.attach_lazily(path, arguments)?,
            _ => return Ok(None),
        }))
    }

    fn named_tuple(&mut self, arguments: &Arguments) -> Flow {
        let (Some(Value::Str(name)), Some(module)) = (arguments.get(0, "typename"), self.current) else {
            return Ok(Value::Unknown);
        };
        let listed = arguments.get(1, "field_names").cloned().unwrap_or(Value::Unknown);
        let (items, is_partial) = match listed.as_str() {
            Some(words) => (words.replace(',', " ").split_whitespace().map(Value::string).collect(), false),
            None => self.items(&listed)?,
        };
        let mut fields = Vec::new();
        for item in items {
            let name = if item.id().is_some() { self.item(&item, &Value::Int(0))? } else { item };
            fields.extend(name.as_str().map(|name| Field {
                name: name.into(),
                annotation: None,
                default: None,
            }));
        }
        let base = self.stock_class("builtins.tuple").map_or(Value::Unknown, Value::from);
        let class = self.create_class(module, name, &[base]);
        self.make_named_tuple(class, fields);
        if is_partial {
            self.leave_gap(class, "its fields are computed");
        }
        Ok(class.into())
    }

    /// Binds at once what lazy_loader would bind on demand, and gives `(__getattr__, __dir__, __all__)`.
    fn attach_lazily(&mut self, path: &str, arguments: &Arguments) -> Flow {
        let Some(module) = arguments.at(0).as_str().and_then(|name| self.find_module(name)) else {
            return Ok(Value::Unknown);
        };
        let mut frame = Frame::of_module(module);
        let before = self[module].names.len();
        let stub = self.module(module).and_then(|it| it.location.stub).filter(|_| path.ends_with("stub"));
        if let Some(stub) = stub {
            let code = ModuleCode::of(&self.files()[stub]);
            self.block(&mut frame, &code.body)?;
        }
        let mut names: Vec<Name> = self[module].names.keys().skip(before).cloned().collect();
        let mut imports = Vec::new();
        if let Some(submodules) = arguments.get(1, "submodules").filter(|_| stub.is_none()) {
            imports.push((Name::default(), submodules.clone()));
        }
        if let Some(table) = arguments.get(2, "submod_attrs") {
            imports.extend(self.entries(table)?.0);
        }
        for (submodule, listed) in imports {
            for name in self.items(&listed)?.0.iter().filter_map(Value::as_str).map(Name::from) {
                self.import_from(&frame, &format!(".{submodule}"), &name, &name);
                names.push(name);
            }
        }
        let all = self.list_of_names(names.iter().map(Name::as_str).filter(|name| *name != "__all__"), false);
        Ok(self.sequence(SequenceKind::Tuple, vec![Value::None, Value::None, all], false))
    }
}
