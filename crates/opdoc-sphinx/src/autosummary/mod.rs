//! The pages that `autosummary` generates.

mod context;
mod render;

use opdoc_rst::Directive;
use opdoc_source::Span;

pub(crate) use self::render::Templates;

/// The names that an `autosummary` lists, each with its place if it has one.
pub(crate) fn items(directive: &Directive) -> impl Iterator<Item = (&str, Option<Span>)> {
    directive.content.lines().filter_map(|line| {
        let name = line.split_whitespace().next()?.trim_start_matches('~');
        let name =
            &name[..name.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(name.len())];
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        is_name.then(|| (name, directive.content.span_of(directive.content.range_of(name))))
    })
}
