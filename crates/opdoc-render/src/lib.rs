//! Operator docs as Markdown, one module a layout.

pub mod catalogue;
pub mod onnx;
mod unknown;

pub use unknown::unknown;
