//! Abstract values, and the objects that they point to.

use std::sync::Arc;

use opdoc_source::{Span, Text};

use crate::NameMap;
use crate::code::{ClassCode, FunctionCode, ModuleCode, Name};
use crate::finder::Location;
use crate::reflect::Nature;

/// An object of one [`Program`](crate::Program).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(crate) u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Str(Arc<Text>),
    /// A string of which only a draft is known, such as a template whose blanks could not be filled.
    Draft(Arc<Text>),
    Object(Id),
    /// Some plain value: no function, class or module.
    Data,
    Unknown,
}

impl Value {
    pub fn string(text: impl Into<Text>) -> Self {
        Self::Str(Arc::new(text.into()))
    }

    pub fn id(&self) -> Option<Id> {
        if let Self::Object(id) = self { Some(*id) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub(crate) fn text(&self) -> Option<&Arc<Text>> {
        if let Self::Str(text) | Self::Draft(text) = self { Some(text) } else { None }
    }
}

impl From<Id> for Value {
    fn from(id: Id) -> Self {
        Self::Object(id)
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Data, Self::Bool)
    }
}

/// Why a namespace may hold names that reading cannot see.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub reason: Arc<str>,
    pub span: Option<Span>,
}

impl Gap {
    pub fn new(reason: impl Into<Arc<str>>, span: impl Into<Option<Span>>) -> Self {
        Self { reason: reason.into(), span: span.into() }
    }
}

pub type Namespace = NameMap<Binding>;

#[derive(Clone)]
pub struct Binding {
    pub value: Value,
    pub how: How,
    pub span: Span,
    /// The namespace and name that it was imported or aliased from.
    pub source: Option<(Id, Name)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum How {
    Defined,
    Imported,
    /// Imported, and not yet looked up in its `source`.
    Deferred,
    /// A package's attribute for a module that has been imported.
    Submodule,
    /// Compiled, and known because a docstring was attached to it.
    Revealed,
    /// Added by a class decorator or base, as a dataclass's `__init__` is.
    Generated,
}

pub struct Object {
    pub kind: Kind,
    pub names: Namespace,
    pub gap: Option<Gap>,
    /// The module that was being read when it was made.
    pub maker: Option<Id>,
}

pub enum Kind {
    Module(Box<Module>),
    Class(Box<Class>),
    Function(Function),
    /// `classmethod(f)` or `staticmethod(f)`.
    Wrapped {
        is_static: bool,
        function: Value,
    },
    /// A function with its first argument.
    Bound {
        function: Id,
        receiver: Value,
    },
    /// A method of a string, a sequence or a dictionary.
    Method {
        receiver: Value,
        name: Name,
    },
    Partial {
        callee: Value,
        arguments: Box<Arguments>,
    },
    Instance(Id),
    Super {
        class: Id,
        receiver: Value,
    },
    /// A function's locals, within those of the function around it.
    Locals {
        outer: Option<Id>,
    },
    /// `globals()`, `vars(x)` or `x.__dict__`.
    View(Id),
    /// An unknown item stands for any number of them if `is_partial`.
    Sequence {
        kind: SequenceKind,
        items: Vec<Value>,
        is_partial: bool,
    },
    /// Its string keys are in `names`.
    Dict {
        is_partial: bool,
    },
    /// `Class[T]`.
    Subscripted(Value),
    /// A `TypeVar` or a `NewType`.
    TypeVariable,
    /// A member in the table of standard classes.
    Stock {
        nature: Nature,
        has_doc: bool,
        path: Name,
    },
    /// Something whose source is not here, by the path that leads to it.
    Opaque(Opaque),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SequenceKind {
    List,
    Tuple,
    Set,
}

pub struct Module {
    pub name: Name,
    pub location: Location,
    pub code: Option<Arc<ModuleCode>>,
    pub state: State,
    pub annotated: Vec<Name>,
    /// Star imports from namespaces with gaps.
    pub stars: Vec<Id>,
    /// Names bound only on another platform or version.
    pub dormant: Vec<(Name, Span)>,
    /// What it imports under `TYPE_CHECKING`.
    pub typing_only: Namespace,
    /// The stub beside it, read only if the source leaves something unknown.
    pub stub: Option<Id>,
    pub is_stub: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Unread,
    Running,
    Done,
}

#[derive(Default)]
pub struct Class {
    pub code: Option<Arc<ClassCode>>,
    pub module: Option<Id>,
    /// Itself first. Bases that cannot be read are in it as opaque objects.
    pub mro: Vec<Id>,
    /// Its full name, if it is from the table of standard classes.
    pub stock: Option<Name>,
    pub stock_has_doc: bool,
    pub annotated: Vec<Name>,
    pub metaclass: Option<Value>,
    /// The parameters of a generated constructor.
    pub fields: Option<Vec<Field>>,
    /// Its declaration in a stub.
    pub stub: Option<Id>,
}

#[derive(Clone)]
pub struct Field {
    pub name: Name,
    pub annotation: Option<Span>,
    pub default: Option<Value>,
}

#[derive(Clone)]
pub struct Function {
    pub code: Arc<FunctionCode>,
    pub module: Id,
    pub closure: Option<Id>,
    pub class: Option<Id>,
    pub overloads: Vec<Arc<FunctionCode>>,
}

#[derive(Clone)]
pub struct Opaque {
    pub path: Name,
    pub parent: Option<Id>,
    pub source: Source,
    /// It is what calling `path` gave.
    pub is_result: bool,
}

impl Opaque {
    pub fn last_name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Standard,
    /// A package that was not supplied.
    Foreign,
    /// A part of a supplied package that is compiled or generated.
    Compiled,
}

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub keywords: Vec<(Name, Value)>,
    /// There may be more.
    pub is_partial: bool,
}

impl Arguments {
    pub fn of(positional: impl IntoIterator<Item = Value>) -> Self {
        Self { positional: positional.into_iter().collect(), ..Self::default() }
    }

    pub fn get(&self, index: usize, name: &str) -> Option<&Value> {
        self.positional.get(index).or_else(|| self.keyword(name))
    }

    pub fn keyword(&self, name: &str) -> Option<&Value> {
        self.keywords.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn at(&self, index: usize) -> Value {
        self.positional.get(index).cloned().unwrap_or(Value::Unknown)
    }

    pub fn after(mut self, first: Value) -> Self {
        self.positional.insert(0, first);
        self
    }
}

/// A method's name and its positional arguments.
pub type MethodCall = (Name, Vec<Value>);

impl std::fmt::Display for Id {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
