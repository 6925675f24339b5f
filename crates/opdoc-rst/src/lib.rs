//! reStructuredText and MyST as one tree of blocks. Parsing never fails, and knows no Sphinx: the caller's
//! [`Dialect`] says what each directive takes.

mod block;
mod inline;
mod myst;
mod search;
mod shape;
mod tree;

pub use block::explicit::link;
pub use block::parse;
pub use inline::{Inline, Role, Style, unescape};
pub use myst::parse_myst;
pub use search::{ByteSet, lines_of};
pub use shape::{Content, Dialect, Shape, docutils};
pub use tree::*;

/// How deep blocks may nest. Deeper text is kept as it was written, with an error.
pub const NESTING_LIMIT: usize = 48;

fn too_deep(span: opdoc_source::Span) -> opdoc_source::Diagnostic {
    let message = format!("this is nested deeper than the limit of {NESTING_LIMIT} levels");
    opdoc_source::Diagnostic::error("limit", message, span)
}

/// A reference name as it is compared: in lower case, with single spaces.
pub fn normalize_name(name: &str) -> String {
    let mut normal = String::with_capacity(name.len());
    for word in name.split_whitespace() {
        normal.extend([if normal.is_empty() { "" } else { " " }, word]);
    }
    normal.to_lowercase()
}

/// Where `range` of `text` was written, from its first character to its last.
pub fn span_in(text: &opdoc_source::Text, range: std::ops::Range<usize>) -> opdoc_source::Span {
    if let Some(exact) = text.exact_span_of(range.clone()) {
        return exact;
    }
    let last = text.span_of(range.end.saturating_sub(1)..range.end);
    let first = text.span_of(range).or(last).or(text.pieces().first().map(|piece| piece.span));
    first.map(|first| first.to(last.unwrap_or(first))).unwrap_or_default()
}
