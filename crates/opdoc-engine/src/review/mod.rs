//! Lint, operator coverage and diffs.

mod coverage;
mod diff;
pub mod escape;
mod lint;

use opdoc_protocol::review::*;

pub use crate::schemas::find;
pub use diff::compare;
pub(crate) use lint::findings;
pub use lint::print_lint;
pub use opdoc_lint::{rule_named, rules_page};

pub(crate) fn each_query(visitor: &mut impl crate::QueryVisitor) {
    visitor.visit::<Lint>();
    visitor.visit::<ListRules>();
    visitor.visit::<Silence>();
    visitor.visit::<OperatorCoverage>();
    visitor.visit::<OperatorCoverageChanges>();
    visitor.visit::<PrintOperatorCoverage>();
    visitor.visit::<TestCoverage>();
    visitor.visit::<SetOtherTree>();
    visitor.visit::<Compare>();
    visitor.visit::<PrintComparison>();
}

/// "1 operator", "2 operators".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn json(document: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(document).expect("reports are plain data") + "\n"
}
