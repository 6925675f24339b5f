//! A bounded evaluator for the C++ in which operator schemas are written. It knows no framework.
//!
//! A framework describes its macros and its builder in a [`Dialect`], and gets back each
//! [`Registration`] as the list of builder calls that running the code would make.
//! `docs/cpp.md` states the subset. A value is what a compiler would compute, or it is unknown.

mod dialect;
mod eval;
mod includes;
mod lexer;
pub mod limits;
mod linker;
mod literal;
mod number;
mod preprocess;
mod program;
mod reading;
mod registration;
mod syntax;
mod token;
mod unit;
mod words;

pub use dialect::{Dialect, Marker, Method, Role};
pub use reading::{FileReading, Reading};
pub use registration::{Argument, Call, Constant, Evaluation, Registration, Step};
