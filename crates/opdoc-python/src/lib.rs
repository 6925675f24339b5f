//! Python modules, name binding and docstrings, read without importing.
//!
//! A [`Program`] follows each module's top-level statements over abstract values, within a budget and with no
//! effect outside itself. What it cannot follow becomes an unknown value, or a [`Gap`] in a namespace.

mod code;
mod eval;
mod finder;
mod modules;
mod name_map;
mod program;
mod reflect;
mod stdlib;
pub mod syntax;
mod value;

pub use code::{InnerEdit, Name, Note};
pub use finder::{Package, Roots, is_module};
pub use modules::prefixes;
pub use name_map::NameMap;
pub use program::Program;
pub use reflect::{
    Doc, Export, Identity, Lookup, Member, Nature, Signature, Trace, clean_docstring, words_at,
};
pub use value::{Gap, Id, Value};
