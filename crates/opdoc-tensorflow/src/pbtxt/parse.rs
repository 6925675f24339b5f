//! From text to checked messages.

use opdoc_source::{Diagnostic, FileId, SourceFile, Span, Text, Unknown, nearest};

use super::scan::{Result, Scanner, opens_op, unescape};
use super::schema::{Kind, Label, Type, VISIBILITIES};
use super::{Field, Message, Value};
use crate::{Dtype, did_you_mean};

/// How deeply messages may nest.
const DEPTH: usize = 64;

/// After this many mistakes, the rest of a file is not read.
const MISTAKES: usize = 200;

/// What the fields of a skipped message are checked against.
static ANYTHING: Kind = Kind { name: "", fields: &[] };

/// One `op { }`.
pub struct Entry {
    pub message: Message,
    pub extent: Span,
    /// The error that cut it short.
    pub cut: Option<Unknown>,
}

/// Calls `take` with each entry of a file, and returns the mistakes. After one, reading goes on at the next entry.
pub fn entries(file: &SourceFile, kind: &'static Kind, mut take: impl FnMut(Entry)) -> Vec<Diagnostic> {
    let mut parser = Parser::new(file.text(), file.id(), false);
    while parser.scan.at < file.text().len() {
        let mut message = Message::new(kind);
        let mut start = parser.scan.at;
        let mut read = || {
            let Some(_) = parser.scan.peek()? else { return Ok(()) };
            start = parser.scan.at;
            parser.entry(&mut message)
        };
        let cut = read().err().map(|error| {
            parser.resume_after(start.max(error.span.start as usize));
            let unknown = Unknown::new(&error.message, error.span);
            parser.scan.diagnostics.push(error);
            unknown
        });
        if !message.fields.is_empty() {
            take(Entry { message, extent: file.span(start..parser.scan.at), cut });
        }
        if parser.scan.diagnostics.len() >= MISTAKES {
            let message = format!("reading stops here, at the limit of {MISTAKES} mistakes in one file");
            parser.scan.diagnostics.push(Diagnostic::error("limit", message, file.span(start..start)));
            break;
        }
    }
    parser.scan.diagnostics
}

/// The values of a field as an attr spec writes its default, and the first word that was skipped.
///
/// TensorFlow reads these with a simpler parser, which passes over any word that it does not know.
pub fn spec_value<'a>(text: &'a str, kind: &'static Kind, field: &str) -> Result<(Message, Option<&'a str>)> {
    let mut parser = Parser::new(text, FileId::default(), true);
    let mut message = Message::new(kind);
    parser.values(&mut message, kind.index_of(field), 0)?;
    parser.fields(&mut Message::new(&ANYTHING), None, 0)?;
    if parser.scan.peek()?.is_some() {
        return Err(parser.scan.expected("the end"));
    }
    parser.scan.diagnostics.pop().map_or(Ok((message, parser.skipped)), Err)
}

struct Parser<'a> {
    scan: Scanner<'a>,
    is_spec: bool,
    skipped: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, file: FileId, is_spec: bool) -> Self {
        Self { scan: Scanner { text, at: 0, file, diagnostics: Vec::new() }, is_spec, skipped: None }
    }

    fn resume_after(&mut self, at: usize) {
        let text = self.scan.text;
        let mut starts = text[at..].match_indices('\n').map(|(newline, _)| at + newline + 1);
        self.scan.at = starts.find(|start| opens_op(&text[*start..])).unwrap_or(text.len());
    }

    fn entry(&mut self, message: &mut Message) -> Result<()> {
        // The inside of an entry, pasted without its braces.
        if self.scan.rest().starts_with(message.kind.fields[0].0)
            && !self.scan.text[..self.scan.at].contains('}')
        {
            return self.fields(message, None, 0);
        }
        if !opens_op(self.scan.rest()) {
            return Err(self.scan.expected("`op {`"));
        }
        self.scan.word()?;
        self.scan.eat(b':')?;
        self.braces(message, 0)?;
        let after = self.scan.rest().trim_start();
        if after.starts_with([',', ';']) {
            self.scan.at = self.scan.text.len() - after.len() + 1;
        }
        Ok(())
    }

    fn braces(&mut self, message: &mut Message, depth: usize) -> Result<()> {
        let closer = match self.scan.peek()? {
            Some(b'{') => b'}',
            Some(b'<') => b'>',
            _ => return Err(self.scan.expected("`{`")),
        };
        let opening = self.scan.at..self.scan.at + 1;
        if depth > DEPTH {
            let message = format!("messages nest deeper than the limit of {DEPTH}");
            return Err(Diagnostic::error("limit", message, self.scan.span(opening)));
        }
        self.scan.at += 1;
        self.fields(message, Some(closer), depth + 1)?;
        if !self.scan.eat(closer)? {
            return Err(self.scan.error("this bracket is not closed", opening));
        }
        Ok(())
    }

    fn fields(&mut self, message: &mut Message, closer: Option<u8>, depth: usize) -> Result<()> {
        let kind = message.kind;
        let mut seen = 0_u32;
        while self.scan.peek()?.is_some_and(|next| Some(next) != closer) && !opens_op(self.scan.rest()) {
            let start = self.scan.at;
            let name = self.scan.word()?;
            if name.is_empty() {
                return Err(self.scan.expected("a field name"));
            }
            let mut index = kind.index_of(name);
            if self.is_spec && index.is_none() && !name.contains(['.', '+', '-']) {
                self.skipped.get_or_insert(name);
                self.scan.eat(b':')?;
                continue;
            }
            let mistake = match index.map(|index| (index, kind.fields[index].2)) {
                None if kind.fields.is_empty() => None,
                None => {
                    let near = did_you_mean(nearest(name, kind.fields.iter().map(|(name, ..)| *name)));
                    Some(format!("{} has no field named `{name}`{near}", kind.name))
                }
                Some((index, Label::Plain)) if seen >> index & 1 == 1 => {
                    Some(format!("`{name}` is given twice"))
                }
                Some((_, Label::Choice)) if seen != 0 => Some(format!("{} holds only one value", kind.name)),
                Some(_) => None,
            };
            if let Some(mistake) = mistake {
                let error = Diagnostic::error("invalid-field", mistake, self.scan.span(start..self.scan.at));
                if self.scan.diagnostics.len() >= MISTAKES {
                    return Err(error);
                }
                self.scan.diagnostics.push(error);
                index = None;
            }
            if !self.scan.eat(b':')? && !matches!(self.scan.peek()?, Some(b'{' | b'<' | b'[')) {
                return Err(self.scan.expected(&format!("`:` after `{name}`")));
            }
            let count = message.fields.len();
            self.values(message, index, depth)?;
            seen |= index.filter(|_| message.fields.len() > count).map_or(0, |index| 1 << index);
            let _ = !self.is_spec && (self.scan.eat(b',')? || self.scan.eat(b';')?);
        }
        Ok(())
    }

    /// One value or a list of them, which are skipped if the field has no `index`.
    fn values(&mut self, message: &mut Message, index: Option<usize>, depth: usize) -> Result<()> {
        let is_repeated = index.is_none_or(|index| message.kind.fields[index].2 == Label::Repeated);
        if !is_repeated || !self.scan.eat(b'[')? {
            return self.value(message, index, depth);
        }
        let mut is_first = true;
        while !self.scan.eat(b']')? {
            if !std::mem::take(&mut is_first) && !self.scan.eat(b',')? {
                return Err(self.scan.expected("`,` or `]`"));
            }
            self.value(message, index, depth)?;
        }
        Ok(())
    }

    fn value(&mut self, message: &mut Message, index: Option<usize>, depth: usize) -> Result<()> {
        let next = self.scan.peek()?;
        let start = self.scan.at;
        let is_string = matches!(next, Some(b'"' | b'\'')) || self.scan.rest().starts_with("<<");
        let mut ending = Ok(());
        let value = match index.map_or(Type::Ignored, |index| message.kind.fields[index].1) {
            Type::Message(kind) => {
                let mut inner = Message::new(kind);
                ending = self.braces(&mut inner, depth);
                Value::Message(inner)
            }
            Type::String if is_string => Value::String(self.text()?),
            Type::Bytes if is_string => Value::Bytes(self.bytes()?),
            Type::String | Type::Bytes => return Err(self.scan.expected("a quoted string")),
            Type::Ignored if is_string => return self.bytes().map(drop),
            Type::Ignored if matches!(next, Some(b'{' | b'<')) => {
                return self.braces(&mut Message::new(&ANYTHING), depth);
            }
            Type::Ignored if self.scan.word()?.is_empty() => return Err(self.scan.expected("a value")),
            Type::Ignored => return Ok(()),
            scalar => self.scalar(scalar)?,
        };
        message.push(Field { index: index.unwrap_or(0), value, span: self.scan.span(start..self.scan.at) });
        ending
    }

    fn scalar(&mut self, expected: Type) -> Result<Value> {
        let word = self.scan.word()?;
        let (value, description) = match expected {
            Type::Int => (self.integer(word).map(Value::Int), "a whole number"),
            Type::Float => (self.number(word).map(Value::Float), "a number"),
            Type::Double => (self.number(word).map(Value::Double), "a number"),
            Type::Bool => (self.truth(word).map(Value::Bool), "`true` or `false`"),
            Type::Dtype => (
                Dtype::from_symbol(word).or(self.integer(word).map(Dtype)).map(Value::Dtype),
                "a type such as `DT_FLOAT`",
            ),
            _ => {
                let numbered = word.parse().ok().and_then(|number: usize| VISIBILITIES.get(number));
                let symbol = VISIBILITIES.iter().find(|it| **it == word).or(numbered);
                (symbol.copied().map(Value::Symbol), "`VISIBLE`, `HIDDEN` or `SKIP`")
            }
        };
        let allows_plus = self.is_spec && !matches!(expected, Type::Dtype);
        value.filter(|_| allows_plus || !word.starts_with('+')).ok_or_else(|| {
            self.scan.at -= word.len();
            self.scan.expected(description)
        })
    }

    fn integer(&self, word: &str) -> Option<i64> {
        if self.is_spec {
            return self.number(word);
        }
        let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
        let (digits, radix) = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
            [b'0', _, ..] => (digits, 8),
            _ => (digits, 10),
        };
        i64::try_from(sign * i128::from(u64::from_str_radix(digits, radix).ok()?)).ok()
    }

    fn number<T: std::str::FromStr>(&self, word: &str) -> Option<T> {
        if self.is_spec {
            return word.parse().ok().filter(|_| !word.trim_start_matches('-').starts_with("00"));
        }
        word.parse().ok().or_else(|| word.strip_suffix(['f', 'F'])?.parse().ok())
    }

    fn truth(&self, word: &str) -> Option<bool> {
        match word {
            "true" | "True" | "1" => Some(true),
            "false" | "False" | "0" => Some(false),
            "t" | "f" if !self.is_spec => Some(word == "t"),
            _ => None,
        }
    }

    /// A heredoc or adjacent strings, each with the place of its inside.
    fn parts(&mut self, mut take: impl FnMut(&[u8], Span)) -> Result<()> {
        if self.scan.rest().starts_with("<<") && !self.is_spec {
            let body = self.scan.heredoc()?;
            take(body.as_bytes(), body.span().unwrap_or_default());
        }
        let mut end = self.scan.at;
        while matches!(self.scan.peek()?, Some(b'"' | b'\'')) {
            let inside = self.scan.quoted(self.is_spec)?;
            let bytes = unescape(&self.scan.text[inside.clone()]).map_err(|escape| {
                self.scan.error(
                    "this is not a valid escape",
                    inside.start + escape.start..inside.start + escape.end,
                )
            })?;
            take(&bytes, self.scan.span(inside));
            end = self.scan.at;
            if self.is_spec {
                break;
            }
        }
        // Spaces are read again, but not comments, whose warnings would repeat.
        if !self.scan.text[end..self.scan.at].contains('#') {
            self.scan.at = end;
        }
        Ok(())
    }

    fn bytes(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.parts(|part, _| bytes.extend(part))?;
        Ok(bytes)
    }

    fn text(&mut self) -> Result<Text> {
        let (mut text, mut pending, start) = (Text::default(), Vec::new(), self.scan.at);
        self.parts(|part, span| match std::str::from_utf8(part) {
            Ok(part) if pending.is_empty() => text.push_written(part, span),
            // A character's escapes can be split between two strings.
            _ => pending.extend(part),
        })?;
        let invalid = |_| self.scan.error("this string's escapes are not valid UTF-8", start..self.scan.at);
        text.push_str(std::str::from_utf8(&pending).map_err(invalid)?);
        Ok(text)
    }
}
