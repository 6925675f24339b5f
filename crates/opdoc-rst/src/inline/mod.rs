//! Inline markup.

mod addresses;
mod boundaries;
mod scanner;

use std::borrow::Cow;

use opdoc_source::{Diagnostic, Span};

use crate::block::markers::simple_name;
use crate::{Link, Prose};

#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    Text(String),
    Styled(Style, Vec<Inline>),
    Literal(String),
    Role(Role),
    /// `defines` is the name that a reference with its own address also gives to that address.
    Reference {
        content: Vec<Inline>,
        link: Link,
        defines: Option<String>,
        span: Span,
    },
    Target(String),
    /// A footnote's or a citation's label.
    Footnote {
        label: String,
        span: Span,
    },
    Substitution {
        name: String,
        span: Span,
    },
    /// The rest are Markdown's alone.
    Image {
        alt: String,
        uri: String,
    },
    Math(String),
    Html(String),
    Break,
    Checkbox(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Emphasis,
    Strong,
    Strikethrough,
}

/// Interpreted text.
#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    /// In lower case. Empty for the default role.
    pub name: String,
    /// With its backslashes, which some roles keep.
    pub raw: String,
    pub span: Span,
}

impl Inline {
    /// The words of `inlines`, with no markup.
    pub fn plain(inlines: &[Self]) -> String {
        let words = inlines.iter().map(|inline| match inline {
            Self::Text(text) | Self::Literal(text) | Self::Target(text) | Self::Math(text) => text.clone(),
            Self::Styled(_, content) | Self::Reference { content, .. } => Self::plain(content),
            Self::Role(role) => role.text(),
            Self::Substitution { name: text, .. } | Self::Image { alt: text, .. } => text.clone(),
            Self::Break => " ".into(),
            Self::Footnote { .. } | Self::Html(_) | Self::Checkbox(_) => String::new(),
        });
        words.collect()
    }
}

impl Role {
    pub fn text(&self) -> String {
        unescape(&self.raw)
    }

    /// The title, if it is written `title <target>`, and the target.
    pub fn title_and_target(&self) -> (Option<String>, String) {
        let split = self.raw.strip_suffix('>').and_then(|rest| {
            let mut opens = rest.match_indices('<').map(|(at, _)| at);
            let open = opens.find(|at| *at > 0 && !ends_in_escape(&rest[..*at]))?;
            Some((Some(unescape(rest[..open].trim_end())), unescape(&rest[open + 1..])))
        });
        split.unwrap_or_else(|| (None, self.text()))
    }
}

impl Prose {
    /// Its inline markup. What is wrong with that is added to `diagnostics`.
    pub fn inlines(&self, diagnostics: &mut Vec<Diagnostic>) -> Cow<'_, [Inline]> {
        match self {
            Self::Rst(text) => Cow::Owned(scanner::scan(text, diagnostics)),
            Self::Parsed(inlines) => Cow::Borrowed(inlines),
        }
    }
}

/// Whether a backslash at the end of `before` escapes what comes next.
pub(crate) fn ends_in_escape(before: &str) -> bool {
    before.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

/// Without its backslashes. An escaped space vanishes.
pub fn unescape(text: &str) -> String {
    match memchr::memchr(b'\\', text.as_bytes()) {
        Some(_) => unescape_with(text, |_| true, ""),
        None => text.into(),
    }
}

/// An address, which may be wrapped over lines. Only its escaped spaces are kept.
pub(crate) fn uri(text: &str) -> String {
    let address = unescape_with(text, |character| !character.is_whitespace(), " ");
    if addresses::is_email(&address) { format!("mailto:{address}") } else { address }
}

fn unescape_with(text: &str, keep: impl Fn(char) -> bool, escaped_space: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some(' ' | '\n') => plain.push_str(escaped_space),
                escaped => plain.extend(escaped),
            },
            _ if keep(character) => plain.push(character),
            _ => {}
        }
    }
    plain
}

/// The label in the `[label]` that starts `text`, and whether it is a citation's.
pub(crate) fn footnote_label(text: &str) -> Option<(&str, bool)> {
    let inside = text.strip_prefix('[')?;
    let length = match inside.bytes().next()? {
        b'*' => 1,
        b'#' => 1 + simple_name(&inside[1..]),
        _ => simple_name(inside),
    };
    let label = &inside[..length];
    let is_citation = !label.starts_with(['*', '#']) && !label.bytes().all(|byte| byte.is_ascii_digit());
    (length > 0 && inside[length..].starts_with(']')).then_some((label, is_citation))
}
