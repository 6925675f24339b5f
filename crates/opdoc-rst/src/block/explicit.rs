//! What follows `..`: footnotes, citations, targets, substitutions, directives and comments.

use std::sync::Arc;

use opdoc_source::{Span, Text};

use super::lines::{Line, hang, hang_until_blank, indented, until_blank};
use super::markers::{field, simple_name, spaced};
use super::{Parsed, Parser};
use crate::inline::{ends_in_escape, footnote_label, unescape, uri};
use crate::{Content, Directive, DirectiveOption, Kind, Link, Shape, Syntax, normalize_name};

impl<'a> Parser<'a> {
    pub(super) fn explicit(&mut self, lines: &mut [Line<'a>], marker: usize) -> Parsed {
        let first = lines[0];
        let rest = &first.text[marker..];
        if let Some((label, is_citation)) = footnote_label(rest)
            && let Some(length) = spaced(first.text, marker + label.len() + 2)
        {
            let end = hang(lines, length);
            let (label, body) = (label.to_owned(), self.blocks(&mut lines[..end]));
            return (
                if is_citation { Kind::Citation { label, body } } else { Kind::Footnote { label, body } },
                end,
            );
        }
        if let Some((name, length)) = directive_marker(rest) {
            let end = hang(lines, marker + length);
            let span = self.span_from(first, &lines[..end]);
            return (Kind::Directive(self.directive(name, &mut lines[..end], span)), end);
        }
        let opens = |mark: char| rest.strip_prefix(mark).is_some_and(|name| name.starts_with(|c| c != ' '));
        if opens('_') {
            let end = hang_until_blank(lines, marker + 1);
            return match target(&joined(&lines[..end])) {
                Some(target) => (target, end),
                None => {
                    self.warn("a target is written `.. _name: address`", &first);
                    (Kind::Comment(self.text(&lines[..end])), end)
                }
            };
        }
        if rest.is_empty() && lines.get(1).is_none_or(Line::is_blank) {
            return (Kind::Comment(Text::default()), 1);
        }
        let end = hang(lines, marker);
        let lines = &mut lines[..end];
        if opens('|') {
            let span = self.span_from(first, lines);
            let substitution = self.substitution(lines, span);
            let message = "a substitution is written `.. |name| replace:: text`";
            return (substitution.unwrap_or_else(|| self.malformed(message, lines).0), end);
        }
        let name = &rest[..simple_name(rest)];
        if rest[name.len()..].starts_with(": ") && (self.dialect)(name).is_some() {
            self.warn(&format!("this is a comment; the directive is written `.. {name}::`"), &first);
        }
        (Kind::Comment(self.text(lines)), end)
    }

    pub(super) fn anonymous_target(&mut self, lines: &mut [Line<'a>], marker: usize) -> Parsed {
        let end = hang_until_blank(lines, marker);
        (Kind::Target { name: None, link: link(&joined(&lines[..end])) }, end)
    }

    fn substitution(&mut self, lines: &mut [Line<'a>], span: Span) -> Option<Kind> {
        let (last, close, length) = lines.iter().enumerate().find_map(|(index, line)| {
            let mut bars = line.text.match_indices('|').map(|(at, _)| at).filter(|at| *at > 0);
            bars.find_map(|at| Some((index, at, spaced(line.text, at + 1)?)))
        })?;
        let name = joined(&lines[..last]) + " " + &lines[last].text[..close];
        let name = unescape(name.trim_start().get(1..)?).split_whitespace().collect::<Vec<_>>().join(" ");
        let (start, length) = if length < lines[last].text.len() { (last, length) } else { (last + 1, 0) };
        let (directive, marker) = directive_marker(&lines.get(start)?.text[length..])?;
        lines[start].skip(length + marker);
        Some(Kind::Substitution { name, directive: self.directive(directive, &mut lines[start..], span) })
    }

    /// `lines` start just after the `::`.
    fn directive(&mut self, written: &'a str, lines: &mut [Line<'a>], span: Span) -> Arc<Directive> {
        let name = written.to_lowercase();
        let known = (self.dialect)(&name);
        let shape = known.unwrap_or(Shape { arguments: !lines[0].is_blank(), ..Shape::BODY });
        let start = usize::from(lines[0].is_blank());
        let lines = &mut lines[start..];
        let head = until_blank(lines);
        let fields = lines[..head].iter().position(|line| shape.options && field(line.text).is_some());
        let fields = fields.unwrap_or(head);
        let (options, end) = self.options(&mut lines[fields..head]);
        let mut argument = Text::default();
        let content = if shape.arguments {
            argument = self.text(&lines[..fields]);
            &mut lines[fields + end..]
        } else {
            // The options stand in the middle of the content: move them out of it.
            lines[..fields + end].rotate_right(end);
            &mut lines[end..]
        };
        let is_nested = shape.content == Content::Nested;
        let raw = if is_nested && known.is_some() { Text::default() } else { self.text(content) };
        let reported = self.diagnostics.len();
        let body = if is_nested { self.sections(content) } else { Vec::new() };
        if known.is_none() {
            // Its content may not be reStructuredText at all.
            self.diagnostics.truncate(reported);
        }
        let (name_span, known) = (self.span_of(written), known.is_some());
        let syntax = Syntax::Rst;
        Arc::new(Directive { name, name_span, span, syntax, known, argument, options, content: raw, body })
    }

    /// The options at the start of `lines`, and how many lines they take.
    fn options(&mut self, lines: &mut [Line<'a>]) -> (Vec<DirectiveOption>, usize) {
        let (mut options, mut at) = (Vec::new(), 0);
        while let Some(first) = lines.get(at).copied() {
            let Some((name, length)) = field(first.text) else {
                self.warn("a blank line is missing between the directive's options and its content", &first);
                break;
            };
            let end = at + 1 + indented(&lines[at + 1..], 1);
            let span = self.span(&lines[at..end]);
            hang(&mut lines[at..end], length);
            options.push(DirectiveOption {
                name: name.to_lowercase(),
                value: self.text(&lines[at..end]),
                span,
            });
            at = end;
        }
        (options, at)
    }
}

/// The name in `name:: `, and the length of it all.
fn directive_marker(text: &str) -> Option<(&str, usize)> {
    let (name, rest) = text.split_at(simple_name(text));
    let rest = rest.strip_prefix(' ').unwrap_or(rest).strip_prefix("::").filter(|_| !name.is_empty())?;
    Some((name, spaced(text, text.len() - rest.len())?))
}

fn joined(lines: &[Line]) -> String {
    lines.iter().map(Line::trimmed).collect::<Vec<_>>().join(" ")
}

/// Reads `name: address`.
fn target(text: &str) -> Option<Kind> {
    let mut colons = text.match_indices(':').map(|(at, _)| at).filter(|at| spaced(text, at + 1).is_some());
    let colon = colons.find(|at| {
        let name = &text[..*at];
        !ends_in_escape(name) && (!name.starts_with('`') || name.len() > 2 && name.trim_end().ends_with('`'))
    })?;
    let name = text[..colon].trim_end();
    let name = (name != "_").then(|| normalize_name(&unescape(unquoted(name).unwrap_or(name))));
    Some(Kind::Target { name, link: link(&text[colon + 1..]) })
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('`')?.strip_suffix('`')
}

/// Reads what a target points at: an address, or a `name_`.
pub fn link(text: &str) -> Link {
    let text = text.trim();
    let is_simple = |name: &&str| !name.is_empty() && simple_name(name) == name.len();
    match text.strip_suffix('_').and_then(|name| unquoted(name).or(Some(name).filter(is_simple))) {
        Some(name) => Link::Name(normalize_name(&unescape(name))),
        None if text.is_empty() => Link::Here,
        None => Link::Uri(uri(text)),
    }
}
