//! What a page defines for its text to refer to: sections, targets, footnotes and substitutions.

use std::sync::Arc;

use opdoc_rst::{Block, Directive, Inline, Kind, Link, Outline, Prose, normalize_name};
use opdoc_source::{Order, Span};
use opdoc_sphinx::NameMap;
use rustc_hash::FxHashMap;

use crate::markdown::slug;
use crate::write::shown_text;

#[derive(Default)]
pub struct Index {
    pub sections: Vec<Section>,
    /// Names that were given on purpose. They win over the titles of sections.
    pub labels: FxHashMap<String, Destination>,
    pub titles: NameMap<usize>,
    pub terms: NameMap<()>,
    pub citations: NameMap<()>,
    pub substitutions: NameMap<Arc<Directive>>,
    anonymous_targets: Vec<Destination>,
    /// For each label, the places of its footnotes.
    footnotes: FxHashMap<String, Vec<(Span, Footnote)>>,
    /// References that are matched by their order, each with its position among its kind.
    positions: FxHashMap<Span, usize>,
}

pub struct Footnote {
    /// Its position on the page.
    pub number: usize,
    /// What it is shown under, if it stays in place. Markdown would move a docstring's references to the
    /// foot of the page, and drop a footnote that nothing refers to.
    pub label: Option<String>,
}

pub struct Section {
    pub level: usize,
    pub title: String,
    pub slug: String,
}

#[derive(Clone)]
pub enum Destination {
    Uri(String),
    /// Wherever another name leads.
    Name(String),
    Section(usize),
    Anchor {
        name: String,
        caption: Option<String>,
    },
}

impl Footnote {
    fn keep_in_place(&mut self, label: &str) {
        self.label = Some(if label.starts_with(['#', '*']) { self.number.to_string() } else { label.into() });
    }
}

impl Index {
    /// Inline markup counts only where it has been parsed.
    pub fn of(blocks: &[Block]) -> Self {
        let mut builder = Builder::default();
        blocks.iter().for_each(|block| builder.block(block));
        builder.settle(None, None);
        for (label, all) in &mut builder.index.footnotes {
            if !builder.counts.contains_key(label) {
                all.iter_mut().for_each(|(_, footnote)| footnote.keep_in_place(label));
            }
            if !is_ordered(label) {
                all.order_by_key(|(span, _)| *span);
            }
        }
        builder.index
    }

    /// Where a link leads, through any chain of names.
    pub fn follow(&self, link: &Link, at: Span) -> Option<Destination> {
        const LONGEST_CHAIN: usize = 32;
        let mut destination = match link {
            Link::Uri(uri) => Destination::Uri(uri.clone()),
            Link::Name(name) => Destination::Name(name.clone()),
            Link::Anonymous | Link::Here => self.anonymous_targets.get(*self.positions.get(&at)?)?.clone(),
        };
        for _ in 0..LONGEST_CHAIN {
            let Destination::Name(name) = &destination else { return Some(destination) };
            let section = || self.titles.get(name).map(|section| Destination::Section(*section));
            destination = self.labels.get(name).cloned().or_else(section)?;
        }
        None
    }

    /// The footnote that is defined, or referred to, at a place.
    ///
    /// Each docstring on a page may have its own `[1]`, so the next one in the same file is meant.
    pub fn footnote(&self, label: &str, at: Span) -> Option<&Footnote> {
        let all = self.footnotes.get(&label.to_lowercase())?;
        if is_ordered(label) {
            return Some(&all.get(*self.positions.get(&at)?)?.1);
        }
        let next = all.partition_point(|(span, _)| *span < at);
        Some(
            &all.get(next).filter(|(span, _)| span.file == at.file).unwrap_or(&all[next.saturating_sub(1)]).1,
        )
    }
}

/// The name by which a directive can be referred to.
pub fn anchor_name(directive: &Directive) -> Option<String> {
    let label = || directive.option("label").filter(|_| directive.name == "math");
    directive.option("name").or_else(label).map(|name| normalize_name(name))
}

fn is_ordered(label: &str) -> bool {
    matches!(label, "#" | "*")
}

#[derive(Default)]
struct Builder {
    index: Index,
    outline: Outline,
    /// Targets that point at whatever comes next.
    waiting: Vec<Option<String>>,
    slugs: NameMap<usize>,
    counts: NameMap<usize>,
    footnote_count: usize,
    is_in_object: bool,
}

impl Builder {
    fn block(&mut self, block: &Block) {
        match &block.kind {
            Kind::Comment(_) => {}
            Kind::Substitution { name, directive } => {
                self.index.substitutions.insert(name.into(), directive.clone());
            }
            Kind::Target { name, link } => {
                self.waiting.push(name.clone());
                match link {
                    Link::Uri(uri) => self.settle(Some(Destination::Uri(uri.clone())), None),
                    Link::Name(name) => self.settle(Some(Destination::Name(name.clone())), None),
                    Link::Here | Link::Anonymous => {}
                }
            }
            Kind::Heading { adornment, title } => {
                let level = self.outline.level(*adornment);
                self.section(level, shown_text(&title.inlines(&mut Vec::new())));
            }
            Kind::Directive(directive) => self.directive(directive),
            Kind::Footnote { label, .. } => {
                self.footnote_count += 1;
                let all = self.index.footnotes.entry(label.to_lowercase()).or_default();
                self.index.positions.insert(block.span, all.len());
                let mut footnote = Footnote { number: self.footnote_count, label: None };
                if self.is_in_object {
                    footnote.keep_in_place(label);
                }
                all.push((block.span, footnote));
            }
            Kind::Citation { label, .. } => *self.index.citations.or_default(&label.to_lowercase()) = (),
            _ => self.settle(None, None),
        }
        for prose in block.prose() {
            if let Prose::Parsed(inlines) = prose {
                self.inlines(inlines);
            }
        }
        let outer = self.is_in_object;
        self.is_in_object |= matches!(&block.kind, Kind::Directive(it) if it.name == crate::expand::OBJECT);
        block.children().for_each(|child| self.block(child));
        self.is_in_object = outer;
    }

    fn section(&mut self, level: usize, title: String) {
        let number = self.index.sections.len();
        let mut slug = slug(&title);
        let uses = self.slugs.or_default(&slug);
        if *uses > 0 {
            slug = format!("{slug}-{uses}");
        }
        *uses += 1;
        let name = normalize_name(&title);
        if !self.index.titles.contains_key(&name) {
            self.index.titles.insert(name.into(), number);
        }
        self.index.sections.push(Section { level, title, slug });
        self.settle(Some(Destination::Section(number)), None);
    }

    fn directive(&mut self, directive: &Directive) {
        self.waiting.extend(anchor_name(directive).map(Some));
        let caption = match (directive.name.as_str(), directive.body.first().map(|first| &first.kind)) {
            ("index" | "module" | "currentmodule" | "py:module" | "py:currentmodule", _) => return,
            ("figure", Some(Kind::Paragraph(caption))) => Some(shown_text(&caption.inlines(&mut Vec::new()))),
            ("table" | "list-table" | "csv-table" | "rubric" | "admonition", _) => {
                Some(directive.argument.to_string())
            }
            _ => directive.option("caption").map(|caption| caption.to_string()),
        };
        self.settle(None, caption.filter(|caption| !caption.is_empty()));
        if directive.name == "glossary" {
            let terms = directive.content.lines().filter(|line| line.starts_with(|c| c != ' ' && c != ':'));
            terms.for_each(|term| *self.index.terms.or_default(&normalize_name(&term.replace('`', ""))) = ());
        }
    }

    /// Points the waiting targets at `destination`, or else at their own anchors.
    fn settle(&mut self, destination: Option<Destination>, caption: Option<String>) {
        for name in self.waiting.drain(..) {
            let anchor =
                || Destination::Anchor { name: name.clone().unwrap_or_default(), caption: caption.clone() };
            let destination = destination.clone().unwrap_or_else(anchor);
            match name {
                Some(name) => drop(self.index.labels.entry(name).or_insert(destination)),
                None => self.index.anonymous_targets.push(destination),
            }
        }
    }

    fn inlines(&mut self, inlines: &[Inline]) {
        for inline in inlines {
            let (name, destination) = match inline {
                Inline::Reference { link: Link::Uri(uri), defines: Some(name), .. } => {
                    (name.clone(), Destination::Uri(uri.clone()))
                }
                Inline::Reference { link: Link::Name(other), defines: Some(name), .. } if name != other => {
                    (name.clone(), Destination::Name(other.clone()))
                }
                Inline::Target(words) => (
                    normalize_name(words),
                    Destination::Anchor { name: normalize_name(words), caption: None },
                ),
                Inline::Reference { link: Link::Anonymous, span, .. } => {
                    self.count("__", *span);
                    continue;
                }
                Inline::Footnote { label, span } => {
                    self.count(&label.to_lowercase(), *span);
                    continue;
                }
                Inline::Styled(_, content) => {
                    self.inlines(content);
                    continue;
                }
                _ => continue,
            };
            self.index.labels.entry(name).or_insert(destination);
        }
    }

    fn count(&mut self, kind: &str, span: Span) {
        let count = self.counts.or_default(kind);
        self.index.positions.insert(span, *count);
        *count += 1;
    }
}
