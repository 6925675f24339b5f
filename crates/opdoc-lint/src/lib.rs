//! Finds defects in operator docs. Each rule is one file of `rules/`, with its explanation and examples.

mod field;
mod linter;
mod literals;
mod markup;
mod needs;
mod page;
mod rule;
mod rules;
mod selection;
mod sharing;
pub mod silence;

pub use linter::{Finding, Linter};
pub use needs::{is_inferred, needs_docs, shows_parameters};
pub use page::rules_page;
pub use rule::{Example, Rule};
pub use rules::RULES;
pub use selection::{Selection, matches_pattern, rule_named};
