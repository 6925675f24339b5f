//! What `autosummary` lists, and the pages that it generates.

mod context;
mod render;

use opdoc_rst::Directive;
use opdoc_source::Span;

pub(crate) use self::render::Templates;

/// A name that an `autosummary` lists.
pub struct Item<'a> {
    pub name: &'a str,
    /// It is written after a `~`, and so shown by its last part.
    pub is_shortened: bool,
    pub span: Option<Span>,
}

pub fn items(directive: &Directive) -> impl Iterator<Item = Item<'_>> {
    directive.content.lines().filter_map(|line| {
        let written = line.trim_ascii_start();
        let name = written.trim_start_matches('~');
        let name =
            &name[..name.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(name.len())];
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        is_name.then(|| Item {
            name,
            is_shortened: written.starts_with('~'),
            span: directive.content.span_of(directive.content.range_of(name)),
        })
    })
}
