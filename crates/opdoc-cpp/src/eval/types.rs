//! From the names of types to what the evaluator knows of them.

use std::rc::Rc;

use super::Evaluator;
use super::classes::Class;
use super::names::{Local, Meaning};
use crate::number::{IntType, NumberType};
use crate::syntax::{Path, Segment, TemplateArgument, TypeName};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// `{a, b}`, before anything says what it initialises.
    Braces,
    Vector,
    /// A C array, which is passed by reference.
    Array,
    /// A `std::array` of this length.
    Fixed(usize),
    /// A set, or with `is_map` a map. One that is not `is_ordered` cannot be iterated.
    Sorted {
        is_map: bool,
        is_ordered: bool,
    },
}

#[derive(Clone, PartialEq)]
pub enum Ty<'p> {
    /// `auto`, or a type that is yet to be deduced.
    Any,
    Void,
    Number(NumberType),
    CString,
    String,
    List(Container, Rc<Ty<'p>>),
    Pair(Rc<[Ty<'p>; 2]>),
    Stream,
    /// The result, then the parameters.
    Function(Rc<[Ty<'p>]>),
    Builder,
    Class(Rc<Class<'p>>),
    /// `std::numeric_limits` of a type.
    Limits(NumberType),
    Pointer,
    /// One that the evaluator knows only by name.
    Opaque(Rc<str>),
}

fn number_type(name: &str) -> Option<NumberType> {
    let int = match name {
        "float" => return Some(NumberType::Float),
        "double" => return Some(NumberType::Double),
        "bool" => IntType::BOOL,
        "size_t" | "size_type" | "uintptr_t" | "uintmax_t" => IntType::SIZE,
        "ssize_t" | "ptrdiff_t" | "intptr_t" | "intmax_t" => IntType::LONG,
        _ => {
            let bits = name.trim_start_matches('u').strip_prefix("int")?.trim_end_matches("_t");
            IntType::new(
                bits.parse().ok().filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?,
                !name.starts_with('u'),
            )
        }
    };
    Some(NumberType::Int(int))
}

impl<'p> Evaluator<'p> {
    pub(super) fn resolve_type(&mut self, name: &'p TypeName) -> Ty<'p> {
        // Only a name that no template or local alias can alter always means the same.
        let is_fixed = self.context.is_plain()
            && !self.locals[self.frame..].iter().any(|(_, it)| matches!(it, Local::Type(_)));
        let address = std::ptr::from_ref(name) as usize;
        if let Some(known) = self.types.get(&address).filter(|_| is_fixed) {
            return known.clone();
        }
        let ty = match (self.meaning(&name.path), name.pointers) {
            (Meaning::Type(Ty::Any), _) => Ty::Any,
            (Meaning::Type(Ty::Number(NumberType::Int(IntType::CHAR))), 1) if !name.is_function_pointer => {
                Ty::CString
            }
            _ if name.is_function_pointer => Ty::Function([].into()),
            (_, 1..) => Ty::Pointer,
            (Meaning::Type(ty), _) => ty,
            _ => Ty::Opaque(name.path.to_string().into()),
        };
        if is_fixed && !matches!(ty, Ty::List(Container::Fixed(_), _) | Ty::Class(_)) {
            self.types.insert(address, ty.clone());
        }
        ty
    }

    /// A type of the language, its library or the framework.
    pub(super) fn builtin_type(
        &mut self,
        path: &Path,
        Segment { name, arguments }: &'p Segment,
    ) -> Option<Ty<'p>> {
        let arguments = arguments.as_deref().unwrap_or_default();
        let mut argument = |nth: usize| match arguments.get(nth) {
            Some(TemplateArgument::Type(name)) => self.resolve_type(name),
            _ => Ty::Any,
        };
        let sorted = |is_map| Container::Sorted { is_map, is_ordered: !name.starts_with("unordered") };
        Some(match &**name {
            "auto" => Ty::Any,
            "void" => Ty::Void,
            "string" | "string_view" | "StringPiece" | "tstring" => Ty::String,
            "ostringstream" | "stringstream" | "ostream" => Ty::Stream,
            "vector" | "initializer_list" => Ty::List(Container::Vector, Rc::new(argument(0))),
            "set" | "unordered_set" if arguments.len() == 1 => Ty::List(sorted(false), Rc::new(argument(0))),
            "map" | "unordered_map" if arguments.len() == 2 => {
                Ty::List(sorted(true), Rc::new(Ty::Pair(Rc::new([argument(0), argument(1)]))))
            }
            "pair" if arguments.len() == 2 => Ty::Pair(Rc::new([argument(0), argument(1)])),
            "numeric_limits" => match argument(0) {
                Ty::Number(ty) => Ty::Limits(ty),
                _ => return None,
            },
            "array" if arguments.len() == 2 => {
                let element = Rc::new(argument(0));
                let Local::Place(length) = self.template_argument(&arguments[1]) else { return None };
                Ty::List(
                    Container::Fixed(length.peek().ok()?.as_position(crate::limits::ITEMS).ok()?),
                    element,
                )
            }
            "function" if path.segments.len() > 1 || !arguments.is_empty() => match arguments {
                [TemplateArgument::Signature(names)] => {
                    Ty::Function(names.iter().map(|name| self.resolve_type(name)).collect())
                }
                _ => Ty::Function([].into()),
            },
            name => Ty::Number(number_type(name)?),
        })
    }

    /// `std::is_same_v<A, B>` or `std::is_same<A, B>::value`, where both types are told apart by more than a name.
    pub(super) fn is_same_type(&mut self, segments: &'p [Segment]) -> Option<bool> {
        let names = [0, 1, 2, 3].map(|nth| segments.get(nth).map_or("", |segment| &*segment.name));
        let (["std", "is_same_v", "", ""] | ["std", "is_same", "value", ""]) = names else { return None };
        let [TemplateArgument::Type(a), TemplateArgument::Type(b)] = segments[1].arguments.as_deref()? else {
            return None;
        };
        let types = [a, b].map(|name| self.resolve_type(name));
        types
            .iter()
            .all(|ty| matches!(ty, Ty::Number(_) | Ty::String | Ty::CString | Ty::Class(_)))
            .then(|| types[0] == types[1])
    }

    pub(super) fn template_argument(&mut self, argument: &'p TemplateArgument) -> Local<'p> {
        let constant = |value| Local::Place(super::Place::new(value, Ty::Any, true));
        match argument {
            TemplateArgument::Value(expr) => constant(self.value(expr)),
            TemplateArgument::Signature(_) => Local::Type(Ty::Opaque("a function type".into())),
            TemplateArgument::Type(name) => match self.meaning(&name.path) {
                Meaning::Operand(operand) => constant(self.read(&operand, name.path.span)),
                _ => Local::Type(self.resolve_type(name)),
            },
        }
    }
}
