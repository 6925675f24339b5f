#![cfg(feature = "python")]

mod autodoc;
mod bad_input;
mod diff;
mod discovery;
mod edits;
mod pages;
mod shop;

use opdoc_engine::Workspace;
use opdoc_protocol::coverage::{Coverage, CoverageReport, Item};
use opdoc_source::Files;

fn workspace(files: &[(&str, &str)]) -> Workspace {
    Workspace::new(files.iter().copied().collect::<Files>())
}

fn report(files: &[(&str, &str)]) -> CoverageReport {
    workspace(files).ask(Coverage::default()).unwrap()
}

/// One page about one package.
fn report_on(page: &str, code: &str) -> CoverageReport {
    report(&[("docs/index.rst", page), ("pkg/__init__.py", code)])
}

/// The names, less `pkg.`, between spaces.
fn names(items: &[Item]) -> String {
    items.iter().map(|item| item.name.trim_start_matches("pkg.")).collect::<Vec<_>>().join(" ")
}
