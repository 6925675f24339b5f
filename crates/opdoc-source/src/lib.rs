//! Files, spans, diagnostics, edits, limits and archives: what every reader stands on.

pub mod archive;
mod diagnostic;
mod edit;
mod file;
mod files;
mod language;
pub mod limits;
mod order;
pub mod parallel;
pub mod paths;
mod span;
mod text;

pub use diagnostic::{Diagnostic, Severity, Unknown, did_you_mean, nearest};
pub use edit::{Edit, Fix, apply_edits};
pub use file::{Content, Position, SourceFile};
pub use files::Files;
pub use language::Language;
pub use order::Order;
pub use span::{FileId, Span};
pub use text::{Piece, Text};
