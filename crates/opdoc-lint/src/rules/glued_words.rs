use opdoc_source::{Piece, Span};

use crate::field::{Field, is_among, leading_name, trailing_name};
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "glued-words",
    summary: "Two words that run together where one string literal ends and the next begins.",
    explanation: "
C++ joins adjacent literals with nothing between them, so a wrapped line needs its own space. Addresses and names that
were split on purpose are left alone.

The fix adds the space, but only after a comma or before a word such as \"the\" or \"If\". Elsewhere the two parts may
be one word or name, and only their author knows.",
    is_default: true,
    example: Example::cpp(
        r#"
OPERATOR_SCHEMA(Halve).SetDoc(
    "Divides each element"
    "by two.");"#,
        r#"
OPERATOR_SCHEMA(Halve).SetDoc(
    "Divides each element "
    "by two.");"#,
    ),
    check: Check::Operator(check),
};

/// How much of a word is looked at on each side.
const REACH: usize = 200;

/// Words that end hardly any longer word or name.
const LINKS: &str = "by for from of that the this when which with";
/// The starts of those that they do end. Starts of under five letters are never trusted.
const STEMS: &str = "align forth group instance offset order stand there where";
const OPENERS: &str = "default if in it its otherwise should these";

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    for field in subject.fields {
        let mut pieces = field.text.pieces().iter().filter(|piece| piece.len > 0);
        let Some(mut left) = pieces.next() else { continue };
        let mut is_in_code = false;
        for right in pieces {
            is_in_code ^= field.text[left.at as usize..right.at as usize].matches('`').count() % 2 == 1;
            if right.adjacent && !is_in_code && are_neighbours(subject, left, right) {
                defects.extend(defect(subject, field, right.at as usize));
            }
            left = right;
        }
    }
}

/// Whether the two are written one after the other, and not brought together by a macro.
fn are_neighbours(subject: &Subject, left: &Piece, right: &Piece) -> bool {
    let between = subject.files.slice(Span { start: left.span.end, end: right.span.start, ..left.span });
    let inner = between.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let is_empty =
        |line: &str| line.trim().is_empty() || line.trim() == "\\" || line.trim_start().starts_with("//");
    left.span.file == right.span.file && inner.is_some_and(|inner| inner.lines().all(is_empty))
}

fn defect(subject: &Subject, field: &Field, at: usize) -> Option<Defect> {
    let text = field.text;
    let before =
        text[text.ceil_char_boundary(at.saturating_sub(REACH))..at].rsplit(char::is_whitespace).next()?;
    let after = text[at..text.floor_char_boundary(at + REACH)].split(char::is_whitespace).next()?;
    let (last, first) = (before.chars().next_back()?, after.chars().next()?);
    let opens_word = first.is_ascii_alphabetic() || first == '`';
    let is_glued = match last {
        '.' => first.is_ascii_uppercase() || first == '`',
        ',' | ';' | ':' | ')' | ']' | '`' => opens_word && !before.ends_with("::"),
        _ if last.is_ascii_alphanumeric() => opens_word || first.is_ascii_digit() && last.is_alphabetic(),
        _ => false,
    };
    if !is_glued || before.contains("://") || before.contains("www.") {
        return None;
    }
    let end = at - 1..at;
    let span = subject.spelling(text, at - before.len()..at).unwrap_or_else(|| field.span_of(end.clone()));
    let message = format!("two literals run together in {field}: \"{before}{after}\"");
    let edit = subject.edit(text, end, format!("{last} ")).filter(|_| are_surely_two(before, after));
    Some(Defect::new(span, message).with_fix("Add a space", edit.map(|edit| vec![edit])))
}

fn are_surely_two(before: &str, after: &str) -> bool {
    let (left, right) = (trailing_name(before), leading_name(after));
    if before.ends_with([',', ';']) {
        // A semicolon may end a character reference.
        return !before.contains('&');
    }
    // A name would go on with a bracket or a dot.
    let is_word = right == after.trim_end_matches(',');
    is_word
        && match left {
            "" => is_among(LINKS, right) || is_among(OPENERS, right) && right.starts_with(char::is_uppercase),
            _ => {
                let is_lower = |word: &str| word.bytes().all(|it| it.is_ascii_lowercase());
                left.len() > 4
                    && is_lower(left)
                    && is_lower(right)
                    && is_among(LINKS, right)
                    && !is_among(STEMS, left)
            }
        }
}
