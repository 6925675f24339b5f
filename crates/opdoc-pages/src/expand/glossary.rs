//! A glossary, in which several terms may share one definition.

use opdoc_rst::{Block, Directive, Item, Kind, Prose, Syntax, span_in};
use opdoc_source::{Order, Text};
use opdoc_sphinx::dialect;

pub fn entries(directive: &Directive) -> Vec<Block> {
    let content = &directive.content;
    if directive.syntax == Syntax::Myst && content.lines().any(|line| line.starts_with(": ")) {
        return dialect::parse(content, Syntax::Myst).blocks;
    }
    let mut entries: Vec<(Vec<&str>, Vec<&str>)> = Vec::new();
    for line in content.lines().filter(|line| !line.starts_with(".. ")) {
        match (line.starts_with(|first| first != ' '), entries.last_mut()) {
            (true, Some((terms, definition))) if definition.is_empty() => terms.push(line),
            (true, _) => entries.push((vec![line], Vec::new())),
            (false, Some((_, definition))) => definition.push(line),
            (false, None) => {}
        }
    }
    if directive.option("sorted").is_some() {
        entries.order_by_key(|(terms, _)| terms[0].to_lowercase());
    }
    let joined = |lines: &[&str], joint: &str| {
        let mut text = Text::default();
        let margin =
            lines.iter().filter_map(|line| line.bytes().position(|byte| byte != b' ')).min().unwrap_or(0);
        for line in lines {
            text.push_str(if text.is_empty() { "" } else { joint });
            text.push_slice(content, content.range_of(&line[margin.min(line.len())..]));
        }
        text
    };
    let items = entries.iter().map(|(terms, definition)| Item {
        term: Prose::Rst(joined(terms, ", ")),
        body: dialect::parse(&joined(definition, "\n"), directive.syntax).blocks,
        span: span_in(content, content.range_of(terms[0])),
    });
    vec![Block { kind: Kind::Definitions(items.collect()), span: directive.span }]
}
