//! MyST's `{{ name }}`, where the name stands for one paragraph. Jinja expressions are left as text.

use opdoc_rst::{Block, Document, Inline, Kind, Syntax};
use opdoc_sphinx::{Config, dialect};
use rustc_hash::FxHashMap;

use super::Expander;
use crate::limits;

/// Each with the bytes that it was written in.
pub type Definitions = FxHashMap<String, (Vec<Inline>, usize)>;

/// Those of `conf.py`, and over them those of the page's front matter.
pub fn defined(config: &Config, page: &Document) -> Definitions {
    let yaml = match page.blocks.first() {
        Some(Block { kind: Kind::FrontMatter(yaml), .. }) => yaml.as_str(),
        _ => "",
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = yaml.lines().skip_while(|line| line.trim() != "substitutions:");
    let outer = lines.next().map_or(0, indent);
    let own = lines.take_while(|line| indent(line) > outer).filter_map(|line| line.trim().split_once(": "));
    let own = own.map(|(name, value)| (name, value.trim_matches(['"', '\''])));
    let shared =
        config.table("myst_substitutions").iter().filter_map(|(name, value)| Some((&**name, value.text()?)));
    let parse = |(name, value): (&str, &str)| match &dialect::parse(&value.into(), Syntax::Myst).blocks[..] {
        [Block { kind: Kind::Paragraph(prose), .. }] if !matches!(value, "|" | ">") => {
            Some((name.into(), (prose.inlines(&mut Vec::new()).into_owned(), value.len())))
        }
        _ => None,
    };
    shared.chain(own).filter_map(parse).collect()
}

impl Expander<'_> {
    pub(super) fn substitute(&mut self, inlines: Vec<Inline>) -> Vec<Inline> {
        let mut all = Vec::with_capacity(inlines.len());
        for inline in inlines {
            match inline {
                Inline::Text(text) => self.substitute_in(&text, &mut all),
                Inline::Styled(style, content) => all.push(Inline::Styled(style, self.substitute(content))),
                other => all.push(other),
            }
        }
        all
    }

    fn substitute_in(&mut self, text: &str, all: &mut Vec<Inline>) {
        let mut parts = text.split("{{");
        all.extend(parts.next().map(|before| Inline::Text(before.into())));
        for part in parts {
            let found = part
                .split_once("}}")
                .and_then(|(name, after)| Some((self.substitutions.get(name.trim())?, after)));
            match found {
                Some(((value, bytes), after)) if self.expanded_bytes <= limits::SUBSTITUTED_BYTES => {
                    self.expanded_bytes += bytes;
                    all.extend(value.iter().cloned().chain([Inline::Text(after.into())]));
                }
                Some(_) => {
                    limits::report(self.diagnostics, limits::too_many_substitutions(self.page.span(0..0)));
                    all.push(Inline::Text(["{{", part].concat()));
                }
                None => all.push(Inline::Text(["{{", part].concat())),
            }
        }
    }
}
