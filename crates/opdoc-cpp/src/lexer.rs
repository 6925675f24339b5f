//! Text to preprocessing tokens. It never fails: what it cannot read becomes a `Bad` token.

use memchr::{memchr, memchr3, memmem};
use opdoc_source::{FileId, Span};

use crate::token::{Fault, Kind, Token};

/// It comes with text that is copied from a web page.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

pub struct Lexer<'a> {
    bytes: &'a [u8],
    file: FileId,
    at: usize,
    /// Closers that are known to be absent from the rest, so that each is sought once.
    absent: Vec<Vec<u8>>,
}

pub fn is_name_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, file: FileId) -> Self {
        Self { bytes: text.as_bytes(), file, at: 0, absent: Vec::new() }
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn line_end(&self) -> usize {
        memchr(b'\n', &self.bytes[self.at..]).map_or(self.bytes.len(), |offset| self.at + offset)
    }

    /// Moves past the next `closer` that starts at or after `from`.
    fn skip_past(&mut self, from: usize, closer: &[u8]) -> bool {
        if self.absent.len() < 16 && self.absent.iter().all(|absent| absent != closer) {
            if let Some(offset) = memmem::find(&self.bytes[from..], closer) {
                self.at = from + offset + closer.len();
                return true;
            }
            self.absent.push(closer.to_vec());
        }
        false
    }

    #[inline]
    pub fn next(&mut self) -> Token {
        let mut flags = if self.at == 0 { Token::STARTS_LINE } else { 0 };
        let mut start;
        let kind = loop {
            start = self.at;
            let Some(&byte) = self.bytes.get(start) else { break Kind::End };
            match byte {
                b' ' => self.at += self.bytes[start..].iter().take_while(|byte| **byte == b' ').count(),
                b'\t' | 0x0b | 0x0c => self.at += 1,
                b'\n' => {
                    flags |= Token::STARTS_LINE;
                    self.at += 1;
                }
                b'\\'
                    if self.bytes[start + 1..]
                        .iter()
                        .find(|byte| !b" \t".contains(byte))
                        .is_none_or(|byte| *byte == b'\n') =>
                {
                    self.at = (self.line_end() + 1).min(self.bytes.len());
                    continue;
                }
                b'/' if self.peek(1) == b'/' => {
                    self.at = self.line_end();
                    while self.at < self.bytes.len() && self.bytes[self.at - 1] == b'\\' {
                        self.at += 1;
                        self.at = self.line_end();
                    }
                }
                b'/' if self.peek(1) == b'*' => {
                    if !self.skip_past(start + 2, b"*/") {
                        self.at = self.line_end();
                        break Kind::Bad(Fault::OpenComment);
                    }
                }
                0xc2 if self.bytes[start..].starts_with(NO_BREAK_SPACE) => self.at += NO_BREAK_SPACE.len(),
                _ => break self.token(byte),
            }
            flags |= Token::AFTER_SPACE;
        };
        if start == 0 || self.bytes[start - 1] == b'\n' {
            flags |= Token::IN_FIRST_COLUMN;
        }
        Token { kind, flags, spelling: 0, span: Span::new(self.file, start..self.at) }
    }

    fn token(&mut self, first: u8) -> Kind {
        let start = self.at;
        self.at += 1;
        match first {
            b'(' | b'[' | b'{' => Kind::Open(first),
            b')' => Kind::Close(b'('),
            b']' => Kind::Close(b'['),
            b'}' => Kind::Close(b'{'),
            b';' => Kind::Semicolon,
            b',' => Kind::Comma,
            b'"' | b'\'' => self.quoted(first),
            b'0'..=b'9' => self.number(),
            b'.' if self.peek(0).is_ascii_digit() => self.number(),
            _ if is_name_byte(first) => self.name(start),
            b'!'..=b'~' if !matches!(first, b'@' | b'`' | b'\\') => {
                // `>>` stays two tokens, since it may close two template argument lists.
                self.at += match [first, self.peek(0), self.peek(1)] {
                    [b'.', b'.', b'.'] | [b'<', b'<', b'='] | [b'>', b'>', b'='] => 2,
                    [b':', b':', _] | [b'-', b'>', _] | [b'#', b'#', _] => 1,
                    [b'+' | b'-' | b'&' | b'|' | b'<', second, _] if second == first => 1,
                    [
                        b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' | b'!',
                        b'=',
                        _,
                    ] => 1,
                    _ => 0,
                };
                Kind::Operator
            }
            _ => Kind::Bad(Fault::Stray),
        }
    }

    fn name(&mut self, start: usize) -> Kind {
        self.at += self.bytes[self.at..].iter().take_while(|byte| is_name_byte(**byte)).count();
        let name = &self.bytes[start..self.at];
        if !name.is_ascii()
            && let Some(space) = memmem::find(name, NO_BREAK_SPACE)
        {
            self.at = start + space;
        }
        match (self.peek(0), &self.bytes[start..self.at]) {
            (b'"', b"R" | b"u8R" | b"uR" | b"UR" | b"LR") => self.raw_string(),
            (quote @ (b'"' | b'\''), b"u8" | b"u" | b"U" | b"L") => {
                self.at += 1;
                self.quoted(quote)
            }
            _ => Kind::Name,
        }
    }

    fn number(&mut self) -> Kind {
        loop {
            match (self.bytes[self.at - 1], self.peek(0)) {
                (b'e' | b'E' | b'p' | b'P', b'+' | b'-') | (_, b'.') => {}
                (_, b'\'') if self.peek(1).is_ascii_alphanumeric() => {}
                (_, byte) if is_name_byte(byte) => {}
                _ => return Kind::Number,
            }
            self.at += 1;
        }
    }

    fn quoted(&mut self, quote: u8) -> Kind {
        while let Some(offset) = self.bytes.get(self.at..).and_then(|rest| memchr3(quote, b'\\', b'\n', rest))
        {
            self.at += offset;
            match self.peek(0) {
                b'\n' => return Kind::Bad(Fault::OpenString),
                b'\\' => self.at += 2,
                _ => {
                    self.at += 1;
                    return if quote == b'"' { Kind::String } else { Kind::Char };
                }
            }
        }
        self.at = self.bytes.len();
        Kind::Bad(Fault::OpenString)
    }

    fn raw_string(&mut self) -> Kind {
        let rest = &self.bytes[self.at + 1..];
        let length = rest
            .iter()
            .take(17)
            .take_while(|byte| byte.is_ascii_graphic() && !b"()\\".contains(byte))
            .count();
        if rest.get(length) == Some(&b'(') {
            let closer = [b")", &rest[..length], b"\""].concat();
            if self.skip_past(self.at + length + 2, &closer) {
                return Kind::String;
            }
        }
        self.at = self.line_end();
        Kind::Bad(Fault::OpenString)
    }
}
