//! Operator docs as Markdown, one module a layout.

pub mod catalogue;
mod unknown;

pub use unknown::unknown;
