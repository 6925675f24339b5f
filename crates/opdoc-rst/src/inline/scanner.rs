//! The inline markup of reStructuredText, found in one pass.

use std::ops::Range;

use opdoc_source::{Diagnostic, Span, Text};

use super::boundaries::{is_pair, may_end, may_precede};
use super::{Inline, Role, Style, addresses, ends_in_escape, footnote_label, unescape, uri};
use crate::block::markers::simple_name;
use crate::{ByteSet, Link, normalize_name, span_in};

const MARKS: ByteSet = ByteSet::of(b"*`_|[");

pub fn scan(source: &Text, diagnostics: &mut Vec<Diagnostic>) -> Vec<Inline> {
    let mut scanner =
        Scanner { source, text: source, done: 0, unclosed: [false; 6], inlines: Vec::new(), diagnostics };
    let mut at = 0;
    while let Some(skipped) = MARKS.find(&source.as_bytes()[at..]) {
        at += skipped;
        at = scanner.markup(at).unwrap_or(at + 1);
    }
    scanner.flush(source.len());
    scanner.inlines.shrink_to_fit();
    scanner.inlines
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Emphasis,
    Strong,
    Literal,
    Interpreted,
    Target,
    Substitution,
}

impl Mark {
    /// What opens it and what closes it.
    fn strings(self) -> (&'static str, &'static str) {
        match self {
            Self::Emphasis => ("*", "*"),
            Self::Strong => ("**", "**"),
            Self::Literal => ("``", "``"),
            Self::Interpreted => ("`", "`"),
            Self::Target => ("_`", "`"),
            Self::Substitution => ("|", "|"),
        }
    }
}

struct Scanner<'a> {
    source: &'a Text,
    text: &'a str,
    /// Where the text that is not yet in `inlines` starts.
    done: usize,
    /// The marks that nothing closes from here on. Searching again for each would take quadratic time.
    unclosed: [bool; 6],
    inlines: Vec<Inline>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Scanner<'a> {
    /// Takes the markup that the mark at `at` belongs to, and returns where to go on.
    fn markup(&mut self, at: usize) -> Option<usize> {
        let mark = match self.text.as_bytes()[at..] {
            [b'*', b'*', ..] => Mark::Strong,
            [b'*', ..] => Mark::Emphasis,
            [b'`', b'`', ..] => Mark::Literal,
            [b'`', ..] => Mark::Interpreted,
            [b'_', b'`', ..] if self.may_start(at) => Mark::Target,
            [b'_', ..] => return self.simple_reference(at),
            [b'|', b'|', ..] => return None,
            [b'|', ..] => Mark::Substitution,
            _ => return self.footnote(at),
        };
        let role_start = if mark == Mark::Interpreted { self.role_before(at) } else { None };
        let start = role_start.unwrap_or(at);
        let open = at + mark.strings().0.len();
        let first = self.text[open..]
            .chars()
            .next()
            .filter(|first| !first.is_whitespace() && self.may_start(start))?;
        if role_start.is_none() && self.text[self.done..at].ends_with(|before| is_pair(before, first)) {
            return Some(open);
        }
        let Some((close, end)) = self.close(mark, open) else {
            let message =
                format!("this {} is never closed; a backslash before it makes it text", mark.strings().0);
            self.diagnostics.push(Diagnostic::warning("syntax", message, self.span(at..open)));
            return Some(open);
        };
        let (inside, span) = (&self.text[open..close], self.span(start..end));
        let suffix = &self.text[close + mark.strings().1.len()..end];
        let inline = match mark {
            Mark::Emphasis => Inline::Styled(Style::Emphasis, vec![Inline::Text(unescape(inside))]),
            Mark::Strong => Inline::Styled(Style::Strong, vec![Inline::Text(unescape(inside))]),
            Mark::Literal => Inline::Literal(inside.into()),
            Mark::Target => Inline::Target(unescape(inside)),
            Mark::Substitution => {
                let name = unescape(inside).split_whitespace().collect::<Vec<_>>().join(" ");
                match suffix {
                    "" => Inline::Substitution { name, span },
                    _ => reference(Inline::Substitution { name, span }, inside, suffix, span),
                }
            }
            Mark::Interpreted if suffix.ends_with('_') && (start < at || suffix.starts_with(':')) => {
                self.diagnostics.push(Diagnostic::warning(
                    "syntax",
                    "a role cannot also be a reference",
                    span,
                ));
                Inline::Text(self.text[start..end].into())
            }
            Mark::Interpreted if suffix.ends_with('_') => phrase_reference(inside, suffix, span),
            Mark::Interpreted => {
                let name = if start < at { &self.text[start..at] } else { suffix };
                Inline::Role(Role { name: name.trim_matches(':').to_lowercase(), raw: inside.into(), span })
            }
        };
        Some(self.push(inline, start..end))
    }

    fn may_start(&self, at: usize) -> bool {
        self.text[self.done..at].chars().next_back().is_none_or(may_precede)
    }

    /// Where the closing mark stands, and where its suffix ends.
    fn close(&mut self, mark: Mark, open: usize) -> Option<(usize, usize)> {
        if self.unclosed[mark as usize] {
            return None;
        }
        let closer = mark.strings().1;
        let mut candidates = self.text[open..].match_indices(char::from(closer.as_bytes()[0]));
        let found = candidates.find_map(|(offset, _)| {
            let (inside, rest) = self.text[open..].split_at(offset);
            let rest = rest.strip_prefix(closer)?;
            let after_space = inside.strip_suffix(char::is_whitespace);
            let is_open =
                after_space.is_some_and(|before| mark != Mark::Interpreted || !ends_in_escape(before));
            if is_open || mark != Mark::Literal && ends_in_escape(inside) {
                return None;
            }
            let role = if mark == Mark::Interpreted { role_length(rest) } else { 0 };
            let takes_underscores = matches!(mark, Mark::Interpreted | Mark::Substitution);
            let suffix = [role, 0].into_iter().find_map(|role| {
                let length = role + if takes_underscores { underscores(&rest[role..]) } else { 0 };
                may_end(&rest[length..]).then_some(length)
            })?;
            Some((open + offset, self.text.len() - rest.len() + suffix))
        });
        self.unclosed[mark as usize] = found.is_none();
        found.filter(|(close, _)| *close > open)
    }

    /// The earliest start of a name that ends at `end`, of those that `accept` takes.
    fn name_before(&self, end: usize, accept: impl Fn(usize) -> bool) -> Option<usize> {
        let (mut found, mut after_word) = (None, false);
        for (offset, character) in self.text[self.done..end].char_indices().rev() {
            let is_word = character.is_alphanumeric();
            if !(is_word || after_word && "-._+:".contains(character)) {
                break;
            }
            if is_word && accept(self.done + offset) {
                found = Some(self.done + offset);
            }
            after_word = is_word;
        }
        found
    }

    /// Where the `:role:` before a backquote starts.
    fn role_before(&self, at: usize) -> Option<usize> {
        let has_colon = |at: usize| self.text[self.done..at].ends_with(':');
        has_colon(at)
            .then(|| self.name_before(at - 1, |name| has_colon(name) && self.may_start(name - 1)))?
            .map(|name| name - 1)
    }

    /// `name_`, whose underscore is at `at`.
    fn simple_reference(&mut self, at: usize) -> Option<usize> {
        let end = Some(at + underscores(&self.text[at..])).filter(|end| may_end(&self.text[*end..]))?;
        let start = self.name_before(at, |start| self.may_start(start))?;
        let name = &self.text[start..at];
        let inline = reference(Inline::Text(name.into()), name, &self.text[at..end], self.span(start..end));
        Some(self.push(inline, start..end))
    }

    fn footnote(&mut self, at: usize) -> Option<usize> {
        let (label, _) = self.may_start(at).then(|| footnote_label(&self.text[at..]))??;
        let end = at + label.len() + 3;
        self.text[end - 1..].strip_prefix('_').filter(|rest| may_end(rest))?;
        Some(self.push(Inline::Footnote { label: label.into(), span: self.span(at..end) }, at..end))
    }

    fn push(&mut self, inline: Inline, range: Range<usize>) -> usize {
        self.flush(range.start);
        self.inlines.push(inline);
        self.done = range.end;
        range.end
    }

    /// Adds the plain text up to `end`, with the addresses in it as links.
    fn flush(&mut self, end: usize) {
        let plain = &self.text[self.done..end];
        let mut from = 0;
        while let Some(found) = addresses::find(plain, from) {
            self.plain(&plain[from..found.start]);
            let (address, span) =
                (&plain[found.clone()], self.span(self.done + found.start..self.done + found.end));
            let (content, link) = (vec![Inline::Text(unescape(address))], Link::Uri(uri(address)));
            self.inlines.push(Inline::Reference { content, link, defines: None, span });
            from = found.end;
        }
        self.plain(&plain[from..]);
    }

    fn plain(&mut self, text: &'a str) {
        let text = unescape(text);
        if !text.is_empty() {
            self.inlines.push(Inline::Text(text));
        }
    }

    fn span(&self, range: Range<usize>) -> Span {
        span_in(self.source, range)
    }
}

fn underscores(text: &str) -> usize {
    text.bytes().take(2).take_while(|byte| *byte == b'_').count()
}

/// The length of the `:role:` that starts `text`, or 0.
fn role_length(text: &str) -> usize {
    let name = text.strip_prefix(':').map_or(0, simple_name);
    if name > 0 && text[1 + name..].starts_with(':') { name + 2 } else { 0 }
}

fn reference(content: Inline, name: &str, suffix: &str, span: Span) -> Inline {
    let link = if suffix == "__" { Link::Anonymous } else { Link::Name(normalize_name(&unescape(name))) };
    Inline::Reference { content: vec![content], link, defines: None, span }
}

/// `` `words`_ `` or `` `words <address>`_ ``.
fn phrase_reference(inside: &str, suffix: &str, span: Span) -> Inline {
    let embedded = inside.strip_suffix('>').and_then(|rest| {
        let open = rest.rmatch_indices('<').map(|(at, _)| at).find(|at| !ends_in_escape(&rest[..*at]))?;
        let (words, address) = (&rest[..open], &rest[open + 1..]);
        let is_apart = words.is_empty() || words.ends_with([' ', '\n']);
        (is_apart && !address.is_empty() && address.trim() == address && !ends_in_escape(address))
            .then(|| (words.trim_end(), address))
    });
    let Some((words, address)) = embedded else {
        return reference(Inline::Text(unescape(inside)), inside, suffix, span);
    };
    let is_address = addresses::find(address, 0).is_some_and(|found| found.start == 0);
    let link = match address.strip_suffix('_').filter(|name| !ends_in_escape(name) && !is_address) {
        Some(name) => Link::Name(normalize_name(&unescape(name))),
        None => Link::Uri(uri(address)),
    };
    let words = match &link {
        Link::Name(shown) | Link::Uri(shown) if words.is_empty() => shown.clone(),
        _ => unescape(words),
    };
    let defines = (suffix == "_").then(|| normalize_name(&words));
    Inline::Reference { content: vec![Inline::Text(words)], link, defines, span }
}
