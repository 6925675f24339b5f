//! What Sphinx pages document, and how that differs from the code.

pub mod autodoc;
mod autosummary;
mod complete;
mod config;
pub mod coverage;
pub mod dialect;
pub mod domain;
mod include;
mod inventory;
mod layout;
pub mod napoleon;
mod project;

pub use autodoc::{Entry, Undecided, Unresolved};
pub use config::{Config, Setting};
pub use domain::Scope;
pub use include::excerpt;
pub use layout::{Given, Layout};
pub use opdoc_protocol::coverage::Kind;
pub use project::Project;
