//! Where the statements of a Python file start and end.
//!
//! An example is a method's text, which `inspect.getsource` also finds by indentation alone. Parsing
//! the examples would take longer than evaluating every schema.

use std::ops::Range;

use memchr::{memchr, memchr3};

/// A logical line.
#[derive(Debug, PartialEq)]
pub struct Statement {
    pub indent: usize,
    /// From its first token to the end of its last line.
    pub range: Range<usize>,
}

/// A mistake that hides where statements or blocks end.
#[derive(Debug, PartialEq)]
pub struct Fault {
    pub at: usize,
    pub message: &'static str,
}

/// The statements, up to the first fault.
pub fn statements(text: &str) -> (Vec<Statement>, Option<Fault>) {
    let (bytes, mut statements, mut open, mut line) = (text.as_bytes(), Vec::new(), Vec::new(), 0);
    while line < bytes.len() {
        let start =
            line + bytes[line..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0c)).count();
        let end = match statement_end(bytes, start, &mut open) {
            Ok(end) => end,
            Err(fault) => return (statements, Some(fault)),
        };
        if end > start && bytes[start] != b'#' {
            if statements
                .last()
                .is_some_and(|last: &Statement| start - line > last.indent && !opens_block(text, last))
            {
                return (
                    statements,
                    Some(Fault {
                        at: start,
                        message: "this line is indented, but the one above opens no block",
                    }),
                );
            }
            statements.push(Statement { indent: start - line, range: start..end });
        }
        line = end + 1;
    }
    (statements, None)
}

fn opens_block(text: &str, statement: &Statement) -> bool {
    const KEYWORDS: &[&str] = &[
        "def", "for", "if", "class", "else", "elif", "while", "with", "try", "except", "finally", "async",
        "match", "case",
    ];
    let mut words = text[statement.range.clone()].split(|it: char| !it.is_alphanumeric() && it != '_');
    words.next().is_some_and(|word| KEYWORDS.contains(&word))
}

fn statement_end(bytes: &[u8], mut at: usize, open: &mut Vec<usize>) -> Result<usize, Fault> {
    while let Some(&byte) = bytes.get(at) {
        at = match byte {
            b'\n' if open.is_empty() => return Ok(at),
            b'#' => memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length),
            b'\\' => at + 2,
            b'"' | b'\'' => {
                string_end(bytes, at).ok_or(Fault { at, message: "this string is never closed" })?
            }
            b'(' | b'[' | b'{' => {
                open.push(at);
                at + 1
            }
            b')' | b']' | b'}' => match open.pop() {
                Some(_) => at + 1,
                None => return Err(Fault { at, message: "this bracket closes nothing" }),
            },
            _ => at + 1,
        };
    }
    open.last().map_or(Ok(bytes.len()), |&at| Err(Fault { at, message: "this bracket is never closed" }))
}

fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let triple = [bytes[start]; 3];
    let quotes = &triple[..if bytes[start..].starts_with(&triple) { 3 } else { 1 }];
    let mut at = start + quotes.len();
    loop {
        at += memchr3(quotes[0], b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if quotes.len() == 1 => return None,
            _ if bytes[at..].starts_with(quotes) => return Some(at + quotes.len()),
            _ => at += 1,
        }
    }
}

/// The statements at the level of the first, each followed by those that are nested in it.
pub fn blocks(statements: &[Statement]) -> impl Iterator<Item = &[Statement]> {
    statements.chunk_by(|_, next| next.indent > statements[0].indent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_brackets_and_backslashes_continue_a_statement() {
        let text = "if a == '''\nclass B: # \\'''':\n\n  # (\n  b = [\n1, ')']  # it's\n\tc = \\\nd";
        let (found, fault) = statements(text);
        let found: Vec<_> = found.into_iter().map(|it| (it.indent, &text[it.range])).collect();
        let expected =
            [(0, "if a == '''\nclass B: # \\'''':"), (2, "b = [\n1, ')']  # it's"), (1, "c = \\\nd")];
        assert_eq!((found, fault), (expected.into(), None));
    }

    #[test]
    fn what_precedes_a_fault_is_kept() {
        for (text, at) in
            [("a\nb(c\nd", 3), ("a\nb)", 3), ("a\n'b\n'", 2), ("a\n'''b\\", 2), ("deff a():\n b", 11)]
        {
            let (found, fault) = statements(text);
            assert_eq!((found.len(), fault.map(|it| it.at)), (1, Some(at)), "{text}");
        }
    }
}
