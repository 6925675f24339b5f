//! The edits that take one `.Doc` call out of its chain and leave every comment.

use std::ops::Range;

use opdoc_source::{Edit, SourceFile, Span};

const SPACES: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Code,
    Comment,
    Directive,
}

/// The edits that remove `call` from the statement at `extent`, or why there are none.
pub fn removal(file: &SourceFile, extent: Span, call: Span) -> Result<Vec<Edit>, &'static str> {
    let text = file.text();
    let parts = parts(text, extent.range());
    let Range { start, end } = call.range();
    let (before, rest) = parts.split_at(parts.partition_point(|(_, part)| part.start < start));
    let (inside, _) = rest.split_at(rest.partition_point(|(_, part)| part.start < end));
    let of_kind =
        |kind| inside.iter().filter(move |(it, _)| *it == kind).map(|(_, part)| &text[part.clone()]);
    let code: Vec<&str> = of_kind(Kind::Code).collect();
    let last_code =
        before.iter().rposition(|(kind, _)| *kind == Kind::Code).filter(|_| extent.contains(call));
    let (Some(last_code), [".", "Doc", "(", .., ")"]) = (last_code, &code[..]) else {
        return Err("it is written in a macro or a helper, not in the op's own chain");
    };
    if of_kind(Kind::Directive).next().is_some() {
        return Err("it holds a preprocessor directive");
    }

    let edit = |range, text: &str| Edit { span: file.span(range), text: text.into() };
    let line = &text[text[..start].rfind('\n').map_or(0, |newline| newline + 1)..];
    let new_line = format!("\n{}", &line[..line.len() - line.trim_start_matches(SPACES).len()]);
    let comments: String = of_kind(Kind::Comment).map(|comment| format!("{comment}{new_line}")).collect();
    if !comments.is_empty() {
        return Ok(vec![edit(start..end, &comments)]);
    }
    let (code_end, between) = (before[last_code].1.end, &before[last_code + 1..]);
    let Some((_, last_between)) = between.last() else { return Ok(vec![edit(code_end..end, "")]) };

    // What follows the call must not join a comment or a directive above it.
    let mut edits = Vec::new();
    let mut after = text[end..].trim_start_matches(SPACES);
    if let Some(rest) =
        after.strip_prefix(';').filter(|_| between.iter().all(|(kind, _)| *kind == Kind::Comment))
    {
        edits.push(edit(code_end..code_end, ";"));
        after = rest.trim_start_matches(SPACES);
    }
    let from = if after.is_empty() || after.starts_with('\n') { last_between.end } else { start };
    edits.push(edit(from..text.len() - after.len(), ""));
    Ok(edits)
}

/// The tokens, comments and directives that start within `range`.
fn parts(text: &str, range: Range<usize>) -> Vec<(Kind, Range<usize>)> {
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
