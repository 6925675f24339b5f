//! The little language of `.Attr`, `.Input` and `.Output`. Errors start with TensorFlow's own words.

use opdoc_source::{Diagnostic, Span, Text, nearest};

use crate::op_def::At;
use crate::pbtxt::schema::{ATTR_VALUE, LIST_VALUE};
use crate::pbtxt::{self, Message, Value};
use crate::{ArgDef, AttrDef, Dtype, did_you_mean};

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Each type of attr, with the field of an `AttrValue` that holds it.
pub const ATTR_TYPES: [(&str, &str); 8] = [
    ("string", "s"),
    ("int", "i"),
    ("float", "f"),
    ("bool", "b"),
    ("type", "type"),
    ("shape", "shape"),
    ("tensor", "tensor"),
    ("func", "func"),
];

/// The last is TensorFlow's own misspelling, which keeps `realnumerictype` from working outside braces.
const FAMILIES: [&str; 5] =
    ["numbertype", "numerictype", "quantizedtype", "realnumbertype", "realnumberictype"];

pub struct Spec<'a> {
    text: &'a Text,
    rest: &'a str,
    /// The place of text that was computed.
    call: Span,
}

impl<'a> Spec<'a> {
    pub fn new(text: &'a Text, call: Span) -> Self {
        Self { text, rest: text, call }
    }

    fn span(&self, part: &str) -> Span {
        let range = self.text.range_of(part);
        // Something missing at the end is shown on the last character.
        let last = self.text.floor_char_boundary(range.start.saturating_sub(1))..range.start;
        (self.text.span_of(range).or(self.text.span_of(last)).or(self.text.span())).unwrap_or(self.call)
    }

    fn error(&self, message: impl Into<String>, part: &str) -> Diagnostic {
        Diagnostic::error("invalid-spec", message, self.span(part))
    }

    fn own(&self, part: &str) -> Text {
        self.text.slice(self.text.range_of(part))
    }

    fn skip(&mut self, len: usize) {
        self.rest = self.rest[len..].trim_start_matches(is_space);
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest.starts_with(token);
        if is_next {
            self.skip(token.len());
        }
        is_next
    }

    /// Takes a word and `token` together, or nothing.
    fn eat_before(&mut self, word: &str, token: &str) -> bool {
        let before = self.rest;
        let is_next = self.eat(word) && self.eat(token);
        if !is_next {
            self.rest = before;
        }
        is_next
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let word = &self.rest[..self.rest.find(|it| !is_part(it)).unwrap_or(self.rest.len())];
        self.skip(word.len());
        word
    }

    fn name(&mut self) -> Option<&'a str> {
        self.rest.starts_with(|it: char| it.is_ascii_alphabetic()).then(|| self.take_while(is_name_part))
    }

    fn end(&self, hint: &str) -> Result<()> {
        match self.rest {
            "" => Ok(()),
            extra => Err(self.error(format!("Extra '{extra}' unparsed at the end{hint}"), extra)),
        }
    }

    /// Fills in as much of `attr` as is well formed. It may succeed with a warning.
    pub fn attr(mut self, attr: &mut AttrDef) -> Result<Option<Diagnostic>> {
        attr.at = At::new(self.span(self.rest));
        let name = self.name().filter(|_| self.eat(":")).ok_or_else(|| {
            self.error(
                "Trouble parsing '<name>:'; an attr starts with a letter, as in `rate: float`",
                self.text,
            )
        })?;
        attr.name = self.own(name);
        attr.at.type_name = self.span(self.rest);
        let is_list = self.eat_before("list", "(");
        let start = self.rest;
        let (base, field) = self.base_type(&mut attr.allowed)?;
        let word = start.split(|it| !is_name_part(it)).next().unwrap_or_default();
        let hint = match Dtype::from_spec(word).filter(|_| word != base) {
            Some(_) => format!(
                "; `{word}` is a tensor's type: write `{base}` for a value or `{{{word}}}` for a type"
            ),
            None if self.rest.starts_with(">=") => "; only `int` and lists have a minimum".into(),
            None => String::new(),
        };
        if is_list && !self.eat(")") {
            return Err(
                self.error(format!("Expected ) to close 'list(', not: '{}'{hint}", self.rest), self.rest)
            );
        }
        attr.type_name = if is_list { format!("list({base})") } else { base.into() };
        if (is_list || base == "int") && self.eat(">=") {
            let found = self.rest;
            let digits =
                found.strip_prefix('-').unwrap_or(found).trim_start_matches(|it: char| it.is_ascii_digit());
            let number = &found[..found.len() - digits.len()];
            attr.minimum = Some(number.parse().map_err(|_| {
                self.error(
                    format!("Could not parse integer lower limit after '>=', found '{found}' instead"),
                    found,
                )
            })?);
            attr.at.minimum = self.span(number);
            self.skip(number.len());
        }
        if !self.eat("=") {
            return self.end(&hint).map(|()| None);
        }
        attr.at.default = self.span(self.rest);
        let (default, skipped) = default_value(self.rest, field, is_list).map_err(|limit| {
            let example = example_of(base);
            let example = if is_list { format!("[{example}]") } else { example.into() };
            let usual =
                || format!("Could not parse default value '{}'; write it like `{example}`", self.rest);
            self.error(limit.unwrap_or_else(usual), self.rest)
        })?;
        attr.default = Some(default);
        Ok(skipped.map(|word| {
            Diagnostic::warning(
                "invalid-spec",
                format!("TensorFlow ignores `{word}` in this default"),
                self.span(word),
            )
        }))
    }

    /// Keywords match by prefix, as they do in TensorFlow.
    fn base_type(&mut self, allowed: &mut Vec<Value>) -> Result<(&'static str, &'static str)> {
        let start = self.rest;
        if let Some(found) = ATTR_TYPES.into_iter().find(|(keyword, _)| self.eat(keyword)) {
            return Ok(found);
        }
        if let Some(family) = FAMILIES.into_iter().find(|family| self.eat(family)) {
            let unknown = || self.error(format!("Expected to see a compound type, saw: {family}"), start);
            allowed.extend(Dtype::family(family).ok_or_else(unknown)?.into_iter().map(Value::Dtype));
            return Ok(("type", "type"));
        }
        if self.eat("any") {
            let message = format!("Trouble parsing type string at '{}'; ops cannot use `any`", self.rest);
            return Err(self.error(message, start));
        }
        if !self.eat("{") {
            let word = self.name().unwrap_or(start);
            let keywords = ATTR_TYPES.iter().map(|(keyword, _)| keyword).chain(&FAMILIES[..4]);
            let near = did_you_mean(nearest(word, keywords.copied()));
            return Err(self.error(format!("Trouble parsing type string at '{start}'{near}"), word));
        }
        let is_strings = self.rest.starts_with(['"', '\'']);
        loop {
            if is_strings {
                allowed.push(self.allowed_string()?);
            } else {
                allowed.extend(self.allowed_types()?.into_iter().map(Value::Dtype));
            }
            let has_comma = self.eat(",");
            if self.eat("}") {
                return Ok(if is_strings { ATTR_TYPES[0] } else { ("type", "type") });
            }
            if !has_comma {
                let noun = if is_strings { "strings" } else { "types" };
                return Err(self.error(
                    format!("Expected , or }} after {noun} in list, not: '{}'", self.rest),
                    self.rest,
                ));
            }
        }
    }

    fn allowed_string(&mut self) -> Result<Value> {
        let rest = self.rest;
        let mut is_escaped = false;
        let is_closing = |(_, it): &(usize, char)| {
            let was_escaped = is_escaped;
            is_escaped = *it == '\\' && !was_escaped;
            !was_escaped && rest.starts_with(*it)
        };
        let closing = rest.char_indices().skip(1).find(is_closing).filter(|_| rest.starts_with(['"', '\'']));
        let (end, _) =
            closing.ok_or_else(|| self.error(format!("Trouble parsing allowed string at '{rest}'"), rest))?;
        self.skip(end + 1);
        let inside = &rest[1..end];
        let bytes = pbtxt::unescape(inside);
        bytes
            .map(Value::Bytes)
            .map_err(|at| self.error(format!("Trouble unescaping \"{inside}\""), &inside[at]))
    }

    fn allowed_types(&mut self) -> Result<Vec<Dtype>> {
        let start = self.rest;
        let word = self.take_while(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
        if word.is_empty() {
            return Err(self.error(format!("Trouble parsing type string at '{start}'"), start));
        }
        Dtype::family(word).or_else(|| Some(vec![Dtype::from_spec(word)?])).ok_or_else(|| {
            let hint = if self.rest.starts_with('_') {
                "; braces cannot hold a type whose name has an underscore".into()
            } else {
                did_you_mean(nearest(word, Dtype::names().filter(|name| !name.contains('_'))))
            };
            self.error(format!("Unrecognized type string '{word}'{hint}"), word)
        })
    }

    /// Fills in as much of `arg` as is well formed. A name that is not a dtype is left in `type_attr`.
    pub fn arg(mut self, arg: &mut ArgDef) -> Result<()> {
        arg.at = At::new(self.span(self.rest));
        let name = self.name().filter(|name| !name.contains(char::is_uppercase) && self.eat(":"));
        let message = "Trouble parsing 'name:'; an argument's name is in lower case, as in `images: float`";
        arg.name = self.own(name.ok_or_else(|| self.error(message, self.text))?);
        arg.is_ref = self.eat_before("Ref", "(");
        let mut element = self.name().ok_or_else(|| {
            self.error(format!("Trouble parsing either a type or an attr name at '{}'", self.rest), self.rest)
        })?;
        let before = self.rest;
        match self.eat("*").then(|| self.name()).flatten() {
            Some(second) => arg.number_attr = self.own(std::mem::replace(&mut element, second)),
            None => self.rest = before,
        }
        arg.at.type_name = self.span(element);
        match Dtype::from_spec(element) {
            Some(dtype) => arg.dtype = dtype,
            None => arg.type_attr = self.own(element),
        }
        if arg.is_ref && !self.eat(")") {
            let message = format!("Did not find closing ')' for 'Ref(', instead found: '{}'", self.rest);
            return Err(self.error(message, self.rest));
        }
        self.end("")
    }
}

pub fn is_space(character: char) -> bool {
    character.is_ascii_whitespace() || character == '\x0b'
}

pub fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The value and the first word that was skipped, or else the limit that it is past, if that is the trouble.
fn default_value<'a>(
    text: &'a str,
    field: &str,
    is_list: bool,
) -> Result<(Message, Option<&'a str>), Option<String>> {
    if is_list && !(text.starts_with('[') && text.trim_end().ends_with(']')) {
        return Err(None);
    }
    let (value, skipped) = pbtxt::spec_value(text, if is_list { &LIST_VALUE } else { &ATTR_VALUE }, field)
        .map_err(|error| (error.code == "limit").then_some(error.message))?;
    Ok((
        if is_list { Message::new(&ATTR_VALUE).with("list", [Value::Message(value)]) } else { value },
        skipped,
    ))
}

fn example_of(base: &str) -> &'static str {
    match base {
        "string" => "'text'",
        "int" => "12",
        "float" => "0.5",
        "bool" => "true",
        "type" => "DT_FLOAT",
        "shape" => "{ dim { size: 2 } }",
        "tensor" => "{ dtype: DT_INT32 int_val: 1 }",
        _ => "{ name: 'f' }",
    }
}
