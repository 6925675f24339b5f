//! One module a command: its arguments and what it does with them.

pub mod coverage;
pub mod decorators;
pub mod diff;
pub mod lint;
pub mod migrate;
pub mod operator_coverage;
pub mod preview;
pub mod render;
