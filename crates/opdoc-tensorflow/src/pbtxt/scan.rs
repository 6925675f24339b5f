//! Words, strings, comments and heredocs.
//!
//! TensorFlow rewrites heredocs into strings before it parses. Reading them in place gives the same
//! values, with positions in the file as it was typed.

use std::ops::Range;

use opdoc_source::{Diagnostic, FileId, Span, Text};

pub type Result<T> = std::result::Result<T, Diagnostic>;

pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub file: FileId,
    /// Mistakes after which reading went on.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Scanner<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    pub fn error(&self, message: impl Into<String>, range: Range<usize>) -> Diagnostic {
        Diagnostic::error("syntax", message, self.span(range))
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = self.rest().split(char::is_whitespace).next().unwrap_or_default();
        match &found[..found.floor_char_boundary(30)] {
            "" => self.error(format!("expected {what}"), self.at..self.at),
            found => self.error(format!("expected {what}, found `{found}`"), self.at..self.at + found.len()),
        }
    }

    /// The next byte after spaces and comments.
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            let bytes = self.text.as_bytes();
            while bytes.get(self.at).is_some_and(u8::is_ascii_whitespace) {
                self.at += 1;
            }
            if bytes.get(self.at) != Some(&b'#') {
                return Ok(bytes.get(self.at).copied());
            }
            let line = self.line_around(self.at);
            if let Some(opening) =
                heredoc_opening(&self.text[line.clone()]).filter(|it| line.start + it > self.at)
            {
                self.at = line.start + opening;
                let message =
                    "`<<` opens a heredoc even in a comment, and TensorFlow drops the lines up to its end";
                self.diagnostics.push(Diagnostic::warning("syntax", message, self.span(self.at..line.end)));
                self.heredoc()?;
            }
            self.at = self.line_around(self.at).end;
        }
    }

    pub fn eat(&mut self, byte: u8) -> Result<bool> {
        let is_next = self.peek()? == Some(byte);
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    /// A name or a number. Empty if neither is next.
    pub fn word(&mut self) -> Result<&'a str> {
        self.peek()?;
        let rest = self.rest();
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        let len = rest.bytes().take_while(is_part).count();
        self.at += len;
        Ok(&rest[..len])
    }

    /// The range within the quotes of the string that is next.
    pub fn quoted(&mut self, spans_lines: bool) -> Result<Range<usize>> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let mut at = start + 1;
        loop {
            match bytes.get(at) {
                Some(byte) if *byte == bytes[start] => break,
                Some(b'\\') if bytes.get(at + 1).is_some_and(|next| *next != b'\n') => at += 2,
                Some(b'\n') if spans_lines => at += 1,
                None | Some(b'\n') => {
                    return Err(self.error("this string is not closed on its line", start..at));
                }
                Some(_) => at += 1,
            }
        }
        self.at = at + 1;
        Ok(start + 1..at)
    }

    /// The body of the heredoc whose `<<` is next.
    pub fn heredoc(&mut self) -> Result<Text> {
        let line = self.line_around(self.at);
        let opening = self.at..line.end;
        if heredoc_opening(&self.text[line.clone()]) != Some(self.at - line.start) {
            return Err(
                self.error("a heredoc must follow the first colon of its line, after spaces only", opening)
            );
        }
        let marker = &self.text[self.at + 2..line.end];
        let start = (line.end + 1).min(self.text.len());
        let (mut end, mut holds_op, mut is_reopened) = (start, false, false);
        for line in self.text[start..].split_inclusive('\n') {
            if line.starts_with(marker) {
                return self.close_heredoc(opening, start..end, is_reopened);
            }
            holds_op |= opens_op(line);
            is_reopened |=
                heredoc_opening(line).is_some_and(|at| line[at + 2..].trim_end() == marker.trim_end());
            if holds_op && is_reopened {
                break;
            }
            end += line.len();
        }
        let hint = if marker.trim() == marker { "" } else { " (the marker includes its spaces)" };
        Err(self.error(
            format!("this heredoc is not closed: no line of it starts with `{marker}`{hint}"),
            opening,
        ))
    }

    fn close_heredoc(
        &mut self,
        opening: Range<usize>,
        body: Range<usize>,
        is_reopened: bool,
    ) -> Result<Text> {
        if is_reopened {
            let message = "this heredoc runs over the opening of another: is its closing line missing?";
            self.diagnostics.push(Diagnostic::warning("syntax", message, self.span(opening.clone())));
        }
        let marker = &self.text[opening.start + 2..opening.end];
        self.at = body.end + marker.len();
        if self.rest().starts_with(char::is_alphanumeric) && !marker.is_empty() {
            let message = format!(
                "this line starts with `{marker}`, so it closes the heredoc; choose a marker that starts no line"
            );
            return Err(self.error(message, self.line_around(self.at)));
        }
        let body = body.start..body.end.saturating_sub(1).max(body.start);
        Ok(Text::written(&self.text[body.clone()], self.span(body)))
    }

    pub fn line_around(&self, at: usize) -> Range<usize> {
        let start = self.text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        start..self.text[at..].find('\n').map_or(self.text.len(), |len| at + len)
    }
}

/// Where a line's `<<` stands, if TensorFlow takes it for a heredoc.
fn heredoc_opening(line: &str) -> Option<usize> {
    let after = line.split_once(':')?.1.trim_start_matches(' ');
    after.starts_with("<<").then_some(line.len() - after.len())
}

/// Whether text starts with an entry of an OpList or of ApiDefs.
pub fn opens_op(text: &str) -> bool {
    let after = text.trim_start_matches([' ', '\t']).strip_prefix("op");
    after.is_some_and(|after| after.trim_start_matches([' ', '\t', '\n', ':']).starts_with(['{', '<']))
}

/// The bytes that a C string's inside stands for, or the range of a faulty escape.
pub fn unescape(inside: &str) -> std::result::Result<Vec<u8>, Range<usize>> {
    let mut bytes = Vec::with_capacity(inside.len());
    let mut rest = inside;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let start = inside.len() - escape.len() - 1;
        let fault = start..inside.ceil_char_boundary(start + 2);
        let number = |skip: usize, most: usize, radix: u32| {
            let len = escape[skip..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            let value = u32::from_str_radix(&escape[skip..skip + len], radix);
            value.map(|value| (value, skip + len)).map_err(|_| fault.clone())
        };
        let letter = escape.bytes().next().unwrap_or_default();
        let (value, len) = match letter {
            b'0'..=b'7' => number(0, 3, 8)?,
            b'x' | b'X' => number(1, 2, 16)?,
            b'u' => number(1, 4, 16)?,
            b'U' => number(1, 8, 16)?,
            _ => {
                let nth = b"abfnrtv\\?'\"".iter().position(|it| *it == letter).ok_or(fault.clone())?;
                (b"\x07\x08\x0c\n\r\t\x0b\\?'\""[nth].into(), 1)
            }
        };
        if letter.eq_ignore_ascii_case(&b'u') {
            bytes.extend(char::from_u32(value).ok_or(fault)?.encode_utf8(&mut [0; 4]).bytes());
        } else {
            bytes.push(u8::try_from(value).map_err(|_| fault)?);
        }
        rest = &escape[len..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}
