//! What MyST writes in fences and fields.

use std::sync::Arc;

use opdoc_source::{Span, Text};

use super::{Reader, parse_at};
use crate::block::markers::field;
use crate::{Block, Content, Directive, DirectiveOption, Inline, Item, Kind, Prose, Shape, Syntax, span_in};

impl<'a> Reader<'a> {
    /// A fence, whose first line holds `info`.
    pub(super) fn fence(&mut self, info: &'a str, content: Text, span: Span, blocks: &mut Vec<Block>) {
        let Some((written, argument)) = info.strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
            let language = info.split_whitespace().next().map(String::from);
            let text = content.slice(0..content.trim_end().len());
            return blocks.push(Block { kind: Kind::Literal { language, text }, span });
        };
        if written == "eval-rst" {
            let document = crate::block::parse_at(&content, self.dialect, self.depth);
            self.diagnostics.extend(document.diagnostics);
            return blocks.extend(document.blocks);
        }
        blocks.push(Block { kind: self.directive(written, argument.trim(), &content, span), span });
    }

    pub(super) fn directive(
        &mut self,
        written: &'a str,
        argument: &'a str,
        content: &Text,
        span: Span,
    ) -> Kind {
        let name = written.to_lowercase();
        let known = (self.dialect)(&name);
        let shape = known.unwrap_or(Shape::TITLED_BODY);
        let (options, rest) = if shape.options { options(content) } else { (Vec::new(), content.as_str()) };
        let (mut argument, mut text) = (self.source.slice(self.source.range_of(argument)), Text::default());
        if !shape.arguments && !argument.is_empty() {
            text = std::mem::take(&mut argument);
            text.push_str("\n");
        }
        let rest = if text.is_empty() { rest.trim_start_matches('\n') } else { rest };
        text.push_slice(content, content.range_of(rest.trim_end()));
        let mut body = Vec::new();
        if shape.content == Content::Nested {
            let document = parse_at(&text, self.dialect, self.depth);
            body = document.blocks;
            if known.is_some() {
                self.diagnostics.extend(document.diagnostics);
                text = Text::default();
            }
        }
        let name_span = span_in(self.source, self.source.range_of(written));
        let (syntax, known) = (Syntax::Myst, known.is_some());
        Kind::Directive(Arc::new(Directive {
            name,
            name_span,
            span,
            syntax,
            known,
            argument,
            options,
            content: text,
            body,
        }))
    }

    /// A paragraph that is a field list.
    pub(super) fn fields(&mut self, paragraph: &'a str) -> Option<Kind> {
        field(paragraph.lines().next()?)?;
        let items = entries(self.source, paragraph, field).into_iter().map(|entry| {
            let document = parse_at(&entry.value, self.dialect, self.depth);
            self.diagnostics.extend(document.diagnostics);
            Item {
                term: Prose::Parsed(vec![Inline::Text(entry.name)]),
                body: document.blocks,
                span: entry.span,
            }
        });
        Some(Kind::Fields(items.collect()))
    }
}

/// The options, as `:name: value` lines or between two `---`, and the content after them.
fn options(content: &Text) -> (Vec<DirectiveOption>, &str) {
    if let Some((yaml, rest)) = content.strip_prefix("---\n").and_then(|rest| rest.split_once("---\n")) {
        return (unquoted(entries(content, yaml, yaml_key)), rest);
    }
    let is_option = |line: &&str| field(line.trim()).is_some();
    let (lines, rest) =
        content.split_at(content.split_inclusive('\n').take_while(is_option).map(str::len).sum());
    (unquoted(entries(content, lines, field)), rest)
}

fn yaml_key(line: &str) -> Option<(&str, usize)> {
    let (name, value) = line.split_once(':')?;
    let is_key = !name.contains(' ') && (value.is_empty() || value.starts_with(' '));
    is_key.then(|| (name, line.len() - value.trim_start_matches([' ', '|', '>']).len()))
}

/// Splits `part` of `text` at each line that `opens` gives a name and a marker's length.
fn entries(text: &Text, part: &str, opens: fn(&str) -> Option<(&str, usize)>) -> Vec<DirectiveOption> {
    let mut entries: Vec<DirectiveOption> = Vec::new();
    for line in part.lines().map(str::trim) {
        let span = span_in(text, text.range_of(line));
        if let Some((name, length)) = opens(line) {
            entries.push(DirectiveOption {
                name: name.into(),
                value: text.slice(text.range_of(&line[length..])),
                span,
            });
        } else if let Some(last) = entries.last_mut() {
            last.value.push_str(if last.value.is_empty() { "" } else { "\n" });
            last.value.push_slice(text, text.range_of(line));
            last.span = last.span.to(span);
        }
    }
    entries
}

fn unquoted(mut options: Vec<DirectiveOption>) -> Vec<DirectiveOption> {
    for DirectiveOption { value, .. } in &mut options {
        if let Some(inside) =
            ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote))
        {
            *value = value.slice(value.range_of(inside));
        }
    }
    options
}
