//! What Sphinx pages document, and how that differs from the code.

pub mod autodoc;
pub mod autosummary;
mod complete;
mod config;
pub mod coverage;
pub mod dialect;
pub mod domain;
mod include;
mod inventory;
mod layout;
pub mod memo;
pub mod napoleon;
mod project;

pub use autodoc::{Entry, Undecided, Unresolved};
pub use config::{Config, Setting};
pub use domain::Scope;
pub use include::excerpt;
pub use layout::{Given, Layout};
pub use opdoc_protocol::coverage::Kind;
pub use opdoc_python::{Name, NameMap};
pub use project::Project;

/// As `contains`, which takes longer to set up than to search a docstring. `word` starts with a rare byte.
fn holds(text: &str, word: &str) -> bool {
    memchr::memchr_iter(word.as_bytes()[0], text.as_bytes())
        .any(|at| text.as_bytes()[at..].starts_with(word.as_bytes()))
}
