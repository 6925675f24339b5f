//! Where a C++ file has its string literals. The words that a macro's `#` quotes stand outside any.

use opdoc_source::SourceFile;

use crate::field::{leading_name, trailing_name};
use crate::markup::Ranges;

pub struct Literals(pub Ranges);

pub fn literals(file: &SourceFile) -> Literals {
    let (text, mut found, mut at) = (file.text(), Vec::new(), 0);
    while let Some(skipped) = text[at..].find(['"', '\'', '/']) {
        let (before, rest) = text.split_at(at + skipped);
        let through = |closer: &str| rest[1..].find(closer).map_or(rest.len(), |end| 1 + end + closer.len());
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => through("\n"),
            [b'/', b'*', ..] => through("*/"),
            [b'/', ..] => 1,
            [b'"', ..] if before.ends_with('R') => through(&format!("){}\"", leading_name(&rest[1..]))),
            // It separates the digits of a number.
            [b'\'', ..] if trailing_name(before).starts_with(|it: char| it.is_ascii_digit()) => 1,
            _ => quoted_length(rest.as_bytes()),
        };
        at = before.len() + length;
        found.extend(rest.starts_with('"').then_some(before.len() + 1..at));
    }
    Literals(Ranges(found))
}

/// Up to the closing quote, or else the end of the line.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while bytes.get(at).is_some_and(|byte| *byte != bytes[0] && *byte != b'\n') {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}
