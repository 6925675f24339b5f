//! Lint, operator coverage and diffs.

mod coverage;
mod diff;
pub mod escape;
mod lint;
mod lint_report;

use opdoc_protocol::counted;
use opdoc_protocol::review::*;

pub use diff::compare;
pub(crate) use lint::findings;
pub use lint_report::print_lint;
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

fn json(document: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(document).expect("reports are plain data") + "\n"
}
