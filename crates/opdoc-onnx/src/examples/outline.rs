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

/// A string or bracket that is never closed, or that closes nothing.
#[derive(Debug, PartialEq)]
pub struct Unbalanced {
    pub at: usize,
    pub message: &'static str,
}

/// The statements, up to the first that is unbalanced.
pub fn statements(text: &str) -> (Vec<Statement>, Option<Unbalanced>) {
    let (bytes, mut statements, mut open, mut line) = (text.as_bytes(), Vec::new(), Vec::new(), 0);
    while line < bytes.len() {
        let start =
            line + bytes[line..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0c)).count();
        let end = match statement_end(bytes, start, &mut open) {
            Ok(end) => end,
            Err(unbalanced) => return (statements, Some(unbalanced)),
        };
        if end > start && bytes[start] != b'#' {
            statements.push(Statement { indent: start - line, range: start..end });
        }
        line = end + 1;
    }
    (statements, None)
}

fn statement_end(bytes: &[u8], mut at: usize, open: &mut Vec<usize>) -> Result<usize, Unbalanced> {
    while let Some(&byte) = bytes.get(at) {
        at = match byte {
            b'\n' if open.is_empty() => return Ok(at),
            b'#' => memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length),
            b'\\' => at + 2,
            b'"' | b'\'' => {
                string_end(bytes, at).ok_or(Unbalanced { at, message: "this string is never closed" })?
            }
            b'(' | b'[' | b'{' => {
                open.push(at);
                at + 1
            }
            b')' | b']' | b'}' => match open.pop() {
                Some(_) => at + 1,
                None => return Err(Unbalanced { at, message: "this bracket closes nothing" }),
            },
            _ => at + 1,
        };
    }
    open.last().map_or(Ok(bytes.len()), |&at| Err(Unbalanced { at, message: "this bracket is never closed" }))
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
        let text = "a = '''\nclass B: # \\''''\n\n  # (\n  b = [\n1, ')']  # it's\n\tc = \\\nd";
        let (found, unbalanced) = statements(text);
        let found: Vec<_> = found.into_iter().map(|it| (it.indent, &text[it.range])).collect();
        let expected = [(0, "a = '''\nclass B: # \\''''"), (2, "b = [\n1, ')']  # it's"), (1, "c = \\\nd")];
        assert_eq!((found, unbalanced), (expected.into(), None));
    }

    #[test]
    fn what_precedes_an_unbalanced_statement_is_kept() {
        for (text, at) in [("a\nb(c\nd", 3), ("a\nb)", 3), ("a\n'b\n'", 2), ("a\n'''b\\", 2)] {
            let (found, unbalanced) = statements(text);
            assert_eq!((found.len(), unbalanced.map(|it| it.at)), (1, Some(at)), "{text}");
        }
    }
}
