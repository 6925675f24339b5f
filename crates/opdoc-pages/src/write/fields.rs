//! Field lists. In an object's description they are grouped into parameters, results and exceptions.

use opdoc_rst::{Block, Inline, Item, Kind, Style};
use opdoc_source::Span;
use rustc_hash::FxHashMap;

use super::lists::is_compact;
use super::{Renderer, shown_text, strong};
use crate::markdown::Line;

const PARAMETERS: &str = "Parameters";
const KEYWORDS: &str = "Keyword arguments";
const ATTRIBUTES: &str = "Attributes";
const VARIABLES: &str = "Variables";

enum Meaning {
    /// One entry of the group with this title.
    Entry(&'static str),
    /// The type of an entry, in the group with this title.
    TypeOf(&'static str),
    /// A field that holds a type.
    Type(&'static str),
    Single(&'static str),
    Hidden,
}

fn meaning(field: &str, has_argument: bool) -> Option<Meaning> {
    Some(match (field, has_argument) {
        ("param" | "parameter" | "arg" | "argument", true) => Meaning::Entry(PARAMETERS),
        ("keyword" | "kwarg" | "kwparam" | "key", true) => Meaning::Entry(KEYWORDS),
        ("attribute", true) => Meaning::Entry(ATTRIBUTES),
        ("var" | "ivar" | "cvar", true) => Meaning::Entry(VARIABLES),
        ("raises" | "raise" | "exception" | "except" | "throws", true) => Meaning::Entry("Raises"),
        ("warns", true) => Meaning::Entry("Warns"),
        ("type" | "paramtype" | "kwtype", true) => Meaning::TypeOf(PARAMETERS),
        ("vartype", true) => Meaning::TypeOf(VARIABLES),
        ("returns" | "return", false) => Meaning::Single("Returns"),
        ("yields" | "yield", false) => Meaning::Single("Yields"),
        ("rtype", false) => Meaning::Type("Return type"),
        ("type", false) => Meaning::Type("Type"),
        ("meta", _) => Meaning::Hidden,
        _ => return None,
    })
}

enum Group<'i> {
    Entries(&'static str, Vec<(String, &'i Item)>),
    Type(&'static str, &'i Item),
    Single(String, &'i Item),
}

impl Renderer<'_> {
    pub(super) fn fields(&mut self, items: &[Item]) {
        if self.object_level.is_some() {
            return self.object_fields(items);
        }
        self.items(None, items, items.iter().all(|item| is_compact(&item.body)), |this, item| {
            let mut name = this.line(&item.term);
            name.raw(":");
            this.blocks_after(Line::of_styled(Style::Strong, &name), " ", item.span, &item.body);
        });
    }

    fn object_fields(&mut self, items: &[Item]) {
        let (mut groups, mut positions, mut types) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for item in items {
            let name = shown_text(&item.term.inlines(&mut Vec::new()));
            let (field, argument) =
                name.split_once(' ').map_or((&*name, ""), |(field, rest)| (field, rest.trim()));
            match meaning(field, !argument.is_empty()) {
                Some(Meaning::Entry(title)) => {
                    let at = *positions.entry(title).or_insert_with(|| {
                        groups.push(Group::Entries(title, Vec::new()));
                        groups.len() - 1
                    });
                    if let Group::Entries(_, entries) = &mut groups[at] {
                        entries.push((argument.to_owned(), item));
                    }
                }
                Some(Meaning::TypeOf(title)) => {
                    types.insert((title, argument.to_owned()), item);
                }
                Some(Meaning::Type(title)) => groups.push(Group::Type(title, item)),
                Some(Meaning::Single(title)) => groups.push(Group::Single(title.into(), item)),
                Some(Meaning::Hidden) => {}
                None => groups.push(Group::Single(capitalised(&name), item)),
            }
        }
        for group in &groups {
            match group {
                Group::Entries(title, entries) => {
                    self.out.paragraph(&strong(&format!("{title}:")), entries[0].1.span);
                    let is_tight = entries.iter().all(|(_, item)| is_compact(&item.body));
                    self.items(None, entries, is_tight, |this, (name, item)| {
                        let owner =
                            if [PARAMETERS, KEYWORDS].contains(title) { PARAMETERS } else { VARIABLES };
                        let label = this.entry_label(title, name, types.get(&(owner, name.clone())).copied());
                        this.blocks_after(label, " – ", item.span, &item.body);
                    });
                }
                Group::Type(title, item) => self.type_field(title, item.span, &item.body),
                Group::Single(title, item) => {
                    self.blocks_after(strong(&format!("{title}:")), " ", item.span, &item.body);
                }
            }
        }
    }

    /// `name (type)`, where the type is in a field of its own or before the name, as in `:param int size:`.
    fn entry_label(&mut self, title: &str, argument: &str, typed: Option<&Item>) -> Line {
        let mut label = Line::default();
        if ![PARAMETERS, KEYWORDS, ATTRIBUTES, VARIABLES].contains(&title) {
            self.python_reference("exc", None, argument, &mut label);
            return label;
        }
        let split = argument.rsplit_once(' ').filter(|(before, _)| typed.is_none() && !before.ends_with(','));
        label = strong(split.map_or(argument, |(_, name)| name));
        let kind = match (split, typed) {
            (Some((kind, _)), _) => self.type_name(kind),
            (None, Some(typed)) => self.type_of(&typed.body).unwrap_or_default(),
            (None, None) => Line::default(),
        };
        if !kind.is_empty() {
            label.raw(" (");
            label.append(&kind);
            label.raw(")");
        }
        label
    }

    fn type_field(&mut self, title: &str, span: Span, body: &[Block]) {
        let mut line = strong(&format!("{title}:"));
        let Some(kind) = self.type_of(body) else { return self.blocks_after(line, " ", span, body) };
        line.raw(" ");
        line.append(&kind);
        self.out.paragraph(&line, span);
    }

    /// A type, unless `body` is more than one paragraph.
    fn type_of(&mut self, body: &[Block]) -> Option<Line> {
        let [Block { kind: Kind::Paragraph(prose), .. }] = body else { return None };
        Some(match &*prose.inlines(&mut Vec::new()) {
            [Inline::Text(plain)] => self.type_name(plain),
            _ => self.line(prose),
        })
    }

    fn type_name(&mut self, written: &str) -> Line {
        let name = written.strip_suffix(", optional").unwrap_or(written);
        let mut line = Line::default();
        self.python_reference("class", None, name, &mut line);
        line.text(&written[name.len()..]);
        line
    }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
