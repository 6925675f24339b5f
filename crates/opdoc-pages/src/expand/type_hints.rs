//! Annotations as fields, for projects that set `autodoc_typehints` to `description` or `both`.

use opdoc_rst::{Block, Inline, Item, Kind, Prose};
use opdoc_source::Span;
use opdoc_sphinx::{Config, Entry};
use rustc_hash::FxHashSet;

use super::objects::paragraph;

/// Adds to the docstring's field list each type that it does not state itself.
pub fn merge(entry: &Entry, config: &Config, blocks: &mut Vec<Block>, span: Span) {
    if entry.types.is_empty() {
        return;
    }
    let at = blocks.iter().position(|block| matches!(block.kind, Kind::Fields(_))).unwrap_or_else(|| {
        blocks.push(Block { kind: Kind::Fields(Vec::new()), span });
        blocks.len() - 1
    });
    let Kind::Fields(items) = &mut blocks[at].kind else { return };
    let (mut described, mut typed) = (FxHashSet::default(), FxHashSet::default());
    for item in items.iter() {
        let term = Inline::plain(&item.term.inlines(&mut Vec::new()));
        match term.split_whitespace().collect::<Vec<_>>()[..] {
            ["return" | "returns"] => drop(described.insert("return".to_owned())),
            ["rtype"] => drop(typed.insert("return".to_owned())),
            ["type" | "kwtype", name] => drop(typed.insert(name.to_owned())),
            [_, name] => drop(described.insert(name.to_owned())),
            [_, .., name] => drop(typed.insert(name.to_owned())),
            _ => {}
        }
    }
    let target = config.text("autodoc_typehints_description_target").unwrap_or("all");
    let field = |term: String, text: Option<&String>| Item {
        term: Prose::Parsed(vec![Inline::Text(term)]),
        body: Vec::from_iter(text.map(|text| paragraph(vec![Inline::Text(text.clone())], span))),
        span,
    };
    for (bare, annotation) in &entry.types {
        let spellings = ["", "*", "**"].map(|stars| format!("{stars}{}", bare.trim_start_matches('*')));
        let written = spellings.iter().find(|name| described.contains(*name));
        let name = written.unwrap_or(bare);
        if spellings.iter().any(|name| typed.contains(name)) {
            continue;
        }
        if name == "return" {
            let is_class = matches!(entry.kind, opdoc_sphinx::Kind::Class | opdoc_sphinx::Kind::Exception);
            let is_wanted =
                target == "all" || written.is_some() || target == "documented_params" && annotation != "None";
            items.extend((is_wanted && !is_class).then(|| field("rtype".into(), Some(annotation))));
        } else if written.is_some() || target == "all" {
            items.extend(written.is_none().then(|| field(format!("param {name}"), None)));
            items.push(field(format!("type {name}"), Some(annotation)));
        }
    }
}
