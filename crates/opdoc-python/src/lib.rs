//! Python modules, name binding and docstrings, read without importing.

pub mod syntax;
