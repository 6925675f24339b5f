//! C++ text as it was typed, before the preprocessor: its code, comments and directives.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Code,
    Comment,
    Directive,
}

/// The tokens, comments and directives that start within `range`.
pub fn parts(text: &str, range: Range<usize>) -> Vec<(Kind, Range<usize>)> {
    let mut parts = Vec::new();
    let mut rest = text[range.start..].trim_start();
    while text.len() - rest.len() < range.end.min(text.len()) {
        let through = |from: usize, closer: &str| {
            rest[from..].find(closer).map_or(rest.len(), |at| from + at + closer.len())
        };
        let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        let (kind, len) = match rest.as_bytes() {
            [b'/', b'/', ..] => (Kind::Comment, logical_line(rest)),
            [b'/', b'*', ..] => (Kind::Comment, through(2, "*/")),
            [b'#', ..] => (Kind::Directive, logical_line(rest)),
            [b'"' | b'\'', ..] => (Kind::Code, quoted(rest)),
            _ if rest[..word].ends_with('R') && rest[word..].starts_with('"') => {
                let delimiter = rest[word + 1..].split('(').next().unwrap_or_default();
                (Kind::Code, through(word + 1, &format!("){delimiter}\"")))
            }
            // A quote within a number separates its digits.
            [b'0'..=b'9', ..] => {
                (Kind::Code, rest.find(|it: char| !it.is_alphanumeric() && it != '\'').unwrap_or(rest.len()))
            }
            _ => (Kind::Code, word.max(rest.ceil_char_boundary(1))),
        };
        let start = text.len() - rest.len();
        parts.push((kind, start..start + len));
        rest = rest[len..].trim_start();
    }
    parts
}

/// The length of a line, with those that a backslash joins to it.
fn logical_line(text: &str) -> usize {
    text.match_indices('\n').map(|(at, _)| at).find(|at| !text[..*at].ends_with('\\')).unwrap_or(text.len())
}

fn quoted(text: &str) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == '\n' || text.starts_with(character) {
            return at + 1;
        }
    }
    text.len()
}
