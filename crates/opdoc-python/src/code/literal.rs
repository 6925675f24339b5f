//! String literals as text that remembers where it was written.

use opdoc_source::{Span, Text};
use ruff_python_ast as ast;

use super::Lowering;

impl Lowering<'_> {
    pub fn string(&self, literal: &ast::ExprStringLiteral) -> Text {
        let mut parts = literal.value.iter().map(|part| {
            // An unclosed literal can be shorter than its quotes.
            let is_whole = part.range.len().to_usize() >= quotes_len(part.flags);
            self.aligned(&part.value, self.span(if is_whole { part.content_range() } else { part.range }))
        });
        let mut text = parts.next().unwrap_or_default();
        parts.for_each(|part| text.push_adjacent(&part));
        text
    }

    /// `value`, decoded from the source at `span`. Lines without escapes map to it byte for byte.
    pub fn aligned(&self, value: &str, span: Span) -> Text {
        let source = self.file.text().get(span.range()).unwrap_or_default();
        if source == value {
            return Text::written(value, span);
        }
        let mut end = span.start;
        let mut written = source.split_inclusive('\n').map(|line| {
            end += line.len() as u32;
            (line, Span { start: end - line.len() as u32, end, ..span })
        });
        let mut text = Text::default();
        let mut ahead: Vec<(&str, Span)> = Vec::new();
        for line in value.split_inclusive('\n') {
            // Escapes join and split lines, so look a little ahead to fall back into step.
            ahead.extend(written.by_ref().take(4 - ahead.len()));
            match ahead.iter().position(|(source, _)| *source == line) {
                Some(found) => {
                    text.push_written(line, ahead[found].1);
                    ahead.drain(..=found);
                }
                None => {
                    text.push_written(line, ahead.first().map_or(span, |(_, span)| *span));
                    if ahead.first().is_some_and(|(source, _)| !source.contains("\\n")) {
                        ahead.remove(0);
                    }
                }
            }
        }
        text
    }
}

fn quotes_len(flags: ast::StringLiteralFlags) -> usize {
    use ast::StringFlags;
    flags.opener_len().to_usize() + flags.closer_len().to_usize()
}
