//! The operator model that every framework's reader yields, and that layouts, lint and diff consume.

pub mod json;
mod operator;
mod registry;

pub use operator::*;
pub use registry::*;
