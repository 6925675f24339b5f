//! What the start of a line announces. Lengths are in bytes and include the spaces after the marker.

use super::enumerator::Enumerator;

#[derive(Clone, Copy, PartialEq)]
pub enum Marker<'a> {
    Bullet(char, usize),
    Enumerator(Enumerator<'a>),
    /// The name, and the length.
    Field(&'a str, usize),
    Option(usize),
    Doctest,
    LineBlock,
    GridTable,
    SimpleTable,
    Explicit(usize),
    Anonymous(usize),
    /// One punctuation mark, repeated.
    Rule,
    Text,
}

pub fn classify(line: &str) -> Marker<'_> {
    let Some(first) = line.chars().next() else { return Marker::Text };
    let opens = |prefix: &str| line.starts_with(prefix).then(|| spaced(line, prefix.len())).flatten();
    let marker = match first {
        '-' | '+' | '*' | '•' | '‣' | '⁃' | '/' => (first != '/')
            .then(|| spaced(line, first.len_utf8()))
            .flatten()
            .map(|length| Marker::Bullet(first, length))
            .or_else(|| options(line).map(Marker::Option))
            .or_else(|| is_grid_border(line).then_some(Marker::GridTable)),
        ':' => field(line).map(|(name, length)| Marker::Field(name, length)),
        '>' => opens(">>>").map(|_| Marker::Doctest),
        '|' => opens("|").map(|_| Marker::LineBlock),
        '=' => (is_simple_border(line) && line.contains(' ')).then_some(Marker::SimpleTable),
        '.' => opens("..").map(Marker::Explicit),
        '_' => opens("__").map(Marker::Anonymous),
        _ => Enumerator::parse(line).map(Marker::Enumerator),
    };
    marker.unwrap_or(if is_rule(line) { Marker::Rule } else { Marker::Text })
}

/// Where the spaces from `at` end, if there are any or the line ends there.
pub fn spaced(line: &str, at: usize) -> Option<usize> {
    let end = line.len() - line[at..].trim_start_matches(' ').len();
    (end > at || end == line.len()).then_some(end)
}

pub fn is_rule(line: &str) -> bool {
    line.bytes()
        .next()
        .is_some_and(|mark| mark.is_ascii_punctuation() && line.bytes().all(|byte| byte == mark))
}

pub fn is_grid_border(line: &str) -> bool {
    line.len() >= 5
        && line.starts_with("+-")
        && line.ends_with("-+")
        && line.bytes().all(|byte| matches!(byte, b'+' | b'-'))
}

pub fn is_simple_border(line: &str) -> bool {
    line.starts_with('=') && line.bytes().all(|byte| matches!(byte, b'=' | b' '))
}

pub fn field(line: &str) -> Option<(&str, usize)> {
    let bytes = line.as_bytes();
    if !line.starts_with(':') || matches!(bytes.get(1), Some(b':' | b' ')) {
        return None;
    }
    let mut at = 1;
    loop {
        match (bytes.get(at)?, bytes.get(at + 1)) {
            (b'\\', _) => at += 2,
            (b':', Some(b'`')) => return None,
            (b':', Some(b' ') | None) if bytes[at - 1] == b' ' => return None,
            (b':', Some(b' ') | None) => return Some((&line[1..at], spaced(line, at + 1)?)),
            _ => at += 1,
        }
    }
}

fn options(line: &str) -> Option<usize> {
    let mut rest = option(line)?;
    while let Some(next) = rest.strip_prefix(", ") {
        rest = option(next)?;
    }
    (rest.is_empty() || rest.starts_with("  ")).then(|| line.len() - rest.trim_start_matches(' ').len())
}

/// What follows one option and its argument.
fn option(text: &str) -> Option<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    let (rest, argument) = match text.strip_prefix("--").or(text.strip_prefix('/')) {
        Some(long) => {
            let rest = long.strip_prefix(is_alphanumeric)?.trim_start_matches(is_word);
            (rest, rest.strip_prefix([' ', '=']))
        }
        None => {
            let rest = text.strip_prefix(['-', '+'])?.strip_prefix(is_alphanumeric)?;
            (rest, Some(rest.strip_prefix(' ').unwrap_or(rest)))
        }
    };
    let after = argument.and_then(|argument| match argument.strip_prefix('<') {
        Some(inside) => inside[inside.find(['<', '>']).filter(|end| *end > 0)?..].strip_prefix('>'),
        None => Some(argument.strip_prefix(|c: char| c.is_ascii_alphabetic())?.trim_start_matches(is_word)),
    });
    Some(after.unwrap_or(rest))
}

/// The length of the reference name at the start: words joined by single `-`, `.`, `_`, `+` or `:`.
pub fn simple_name(text: &str) -> usize {
    let mut end = 0;
    for (at, character) in text.char_indices() {
        if character.is_alphanumeric() {
            end = at + character.len_utf8();
        } else if at != end || at == 0 || !"-._+:".contains(character) {
            break;
        }
    }
    end
}
