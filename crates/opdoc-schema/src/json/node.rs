//! JSON values that know their place, so that errors and previews can point at them.

use std::collections::BTreeMap;

use opdoc_source::{Diagnostic, SourceFile, Span, Text, nearest};
use serde::Deserialize;
use serde_json::value::RawValue;

pub type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    file: &'a SourceFile,
    raw: &'a str,
}

pub struct Object<'a> {
    pub node: Node<'a>,
    entries: BTreeMap<String, &'a RawValue>,
}

impl<'a> Node<'a> {
    pub fn root(file: &'a SourceFile) -> Result<Self> {
        let text = file.text();
        serde_json::from_str::<&RawValue>(text).map(|raw| Self { file, raw: raw.get() }).map_err(|error| {
            let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let at = text.floor_char_boundary(at);
            let message = error.to_string();
            let message = message.split(" at line ").next().unwrap_or_default();
            let span = file.span(at..text.ceil_char_boundary(at + 1));
            Diagnostic::error("syntax", format!("this is not valid JSON: {message}"), span)
        })
    }

    pub fn span(self) -> Span {
        let start = self.raw.as_ptr() as usize - self.file.text().as_ptr() as usize;
        self.file.span(start..start + self.raw.len())
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("invalid-json", message, self.span())
    }

    pub fn starts_with(self, character: char) -> bool {
        self.raw.starts_with(character)
    }

    pub fn parse<T: Deserialize<'a>>(self, expected: &str) -> Result<T> {
        serde_json::from_str(self.raw).map_err(|_| self.error(format!("expected {expected}")))
    }

    pub fn boolean(self) -> Result<bool> {
        self.parse("true or false")
    }

    pub fn integer(self) -> Result<i64> {
        // To JSON Schema, `1.0` is an integer too.
        self.raw
            .strip_suffix(".0")
            .unwrap_or(self.raw)
            .parse()
            .map_err(|_| self.error("expected a whole number"))
    }

    pub fn natural<T: TryFrom<i64>>(self) -> Result<T> {
        self.integer()?.try_into().map_err(|_| self.error("this number is out of range"))
    }

    pub fn float(self) -> Result<f32> {
        self.raw.parse().map_err(|_| self.error("expected a number"))
    }

    pub fn string(self) -> Result<String> {
        self.parse("a string")
    }

    pub fn text(self) -> Result<Text> {
        let (string, span) = (self.string()?, self.span());
        Ok(Text::written(&string, Span { start: span.start + 1, end: span.end - 1, ..span }))
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let typed = self.string()?;
        choices.iter().find(|(name, _)| *name == typed).map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            self.error(format!("expected one of: {}", names.join(", ")))
        })
    }

    pub fn items(self) -> Result<Vec<Self>> {
        let items: Vec<&RawValue> = self.parse("an array")?;
        Ok(items.into_iter().map(|raw| Self { raw: raw.get(), ..self }).collect())
    }

    pub fn object(self) -> Result<Object<'a>> {
        Ok(Object { node: self, entries: self.parse("an object")? })
    }
}

impl<'a> Object<'a> {
    /// The value of `key`, unless that is absent or null.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        let raw = self.entries.get(key)?.get();
        (raw != "null").then_some(Node { raw, ..self.node })
    }

    pub fn is_null(&self, key: &str) -> bool {
        self.entries.contains_key(key) && self.get(key).is_none()
    }

    pub fn required(&self, key: &str) -> Result<Node<'a>> {
        self.get(key).ok_or_else(|| self.node.error(format!("this object needs a `{key}`")))
    }

    pub fn optional<T>(&self, key: &str, read: fn(Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn or_default<T: Default>(&self, key: &str, read: fn(Node<'a>) -> Result<T>) -> Result<T> {
        Ok(self.optional(key, read)?.unwrap_or_default())
    }

    pub fn list<T>(&self, key: &str, mut read: impl FnMut(usize, Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.or_default(key, Node::items)?.into_iter().enumerate().map(|(at, item)| read(at, item)).collect()
    }

    /// Other keys are allowed, since later releases add some. One that resembles an absent key is a slip.
    pub fn misspelt(&self, keys: &str) -> Vec<Diagnostic> {
        let unknown = self.entries.iter().filter(|(key, _)| !keys.split(' ').any(|known| known == *key));
        let slips = unknown.filter_map(|(key, raw)| {
            let near = nearest(key, keys.split(' ').filter(|known| !self.entries.contains_key(*known)))?;
            let message = format!("unknown key `{key}`; did you mean `{near}`?");
            Some(Diagnostic::warning("invalid-json", message, Node { raw: raw.get(), ..self.node }.span()))
        });
        slips.collect()
    }
}
