//! Sphinx pages against Python code.

mod baseline;
mod changes;
mod comparison;
mod complete;
mod print;
mod project;
mod report;

use opdoc_protocol::coverage::*;
use opdoc_source::{Diagnostic, Language, Severity, SourceFile};

use self::comparison::Comparison;
pub use self::comparison::path_of_package;
pub(crate) use self::complete::completions;
pub(crate) use self::project::{Purpose, with_project};
use crate::{QueryVisitor, Workspace};

pub(crate) fn each_query(visitor: &mut impl QueryVisitor) {
    visitor.visit::<Coverage>();
    visitor.visit::<CoverageChanges>();
    visitor.visit::<PrintCoverage>();
    visitor.visit::<CoverageBaseline>();
}

/// What coverage has to say about the open file.
pub(crate) fn diagnostics(workspace: &mut Workspace, open: &SourceFile) -> Vec<Diagnostic> {
    let mut found = match open.language() {
        Language::Python => opdoc_python::Program::diagnostics_of(open),
        Language::Rst | Language::Markdown => Vec::new(),
        _ => return Vec::new(),
    };
    // Operator docs in Markdown, or a test beside a schema, are no reason to read a whole tree.
    let has_rst = workspace
        .files()
        .iter()
        .any(|file| file.language() == Language::Rst || file.path().ends_with("conf.py"));
    if !has_rst && !open.text().contains("{eval-rst}") && !open.text().contains("{py:") {
        return found;
    }
    let Ok(comparison) = Comparison::of(workspace) else { return found };
    for finding in comparison.diff.findings.iter().filter(|it| it.span.file == open.id()) {
        let (severity, code) = match finding.status {
            Status::Stale => (Severity::Warning, "stale-entry"),
            Status::Unknown if finding.is_suspect => (Severity::Warning, "unknown-entry"),
            Status::Missing => (Severity::Note, "missing-entry"),
            Status::Empty => (Severity::Note, "empty-entry"),
            Status::Unknown | Status::Documented => continue,
        };
        let finding = comparison.in_full(finding);
        let message = print::sentence(
            finding.status,
            &finding.name,
            finding.reason.as_deref(),
            finding.rename.as_deref(),
        );
        found.push(Diagnostic { fix: finding.fix, ..Diagnostic::new(severity, code, message, finding.span) });
    }
    found
}
