//! Limits on what one page may expand to. `docs/limits.md` lists them.

use opdoc_source::{Diagnostic, Span};

/// Includes within includes, docstrings within docstrings, substitutions within substitutions.
pub const EXPANSION_DEPTH: usize = 16;
/// Bytes that includes and docstrings may add.
pub const EXPANDED_BYTES: usize = 32 << 20;
/// Bytes that substitutions may add.
pub const SUBSTITUTED_BYTES: usize = 4 << 20;
pub const MARKDOWN_BYTES: usize = 64 << 20;
pub const DIAGNOSTICS: usize = 200;

const CODE: &str = "limit";

/// Reports a limit once, however often it is hit on the way out.
pub fn report(diagnostics: &mut Vec<Diagnostic>, limit: Diagnostic) {
    if diagnostics.last().is_none_or(|last| last.message != limit.message) {
        diagnostics.push(limit);
    }
}

pub fn too_much_expanded(span: Span) -> Diagnostic {
    let message = format!(
        "includes and docstrings pass the limit of {EXPANSION_DEPTH} levels or {} MiB for one page",
        EXPANDED_BYTES >> 20
    );
    Diagnostic::error(CODE, message, span)
}

pub fn too_many_substitutions(span: Span) -> Diagnostic {
    let message = format!(
        "substitutions pass the limit of {EXPANSION_DEPTH} levels or {} MiB for one page",
        SUBSTITUTED_BYTES >> 20
    );
    Diagnostic::error(CODE, message, span)
}

pub fn too_much_markdown(span: Span) -> Diagnostic {
    Diagnostic::error(
        CODE,
        format!("the preview stops here, at the limit of {} MiB", MARKDOWN_BYTES >> 20),
        span,
    )
}
