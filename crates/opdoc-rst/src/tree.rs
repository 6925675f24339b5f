//! The tree. It owns its text, so that it can be cached with its file.

use std::sync::Arc;

use opdoc_source::{Diagnostic, Span, Text};

use crate::Inline;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub blocks: Vec<Block>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Rst,
    Myst,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    /// From its first character to its last.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Sections are flat, since their levels depend on what is included before them: see [`Outline`].
    Heading {
        adornment: Adornment,
        title: Prose,
    },
    Transition,
    Paragraph(Prose),
    /// Only a Markdown fence names its language.
    Literal {
        language: Option<String>,
        text: Text,
    },
    Doctest(Text),
    /// A line block: each line with its indentation.
    Lines(Vec<(usize, Prose)>),
    Quote {
        body: Vec<Block>,
        attribution: Option<Prose>,
    },
    /// `start` is absent from a bullet list.
    List {
        start: Option<u32>,
        /// Each item's marker as written, if the list counts in letters or numerals.
        letters: Vec<String>,
        items: Vec<Vec<Block>>,
    },
    Definitions(Vec<Item>),
    Fields(Vec<Item>),
    /// Command-line options. Their terms are literal.
    Options(Vec<Item>),
    Table(Table),
    /// The label is a number, `#`, `#name` or `*`.
    Footnote {
        label: String,
        body: Vec<Block>,
    },
    Citation {
        label: String,
        body: Vec<Block>,
    },
    /// An anonymous target has no name.
    Target {
        name: Option<String>,
        link: Link,
    },
    Substitution {
        name: String,
        directive: Arc<Directive>,
    },
    Directive(Arc<Directive>),
    Comment(Text),
    /// HTML in Markdown.
    Html(Text),
    /// The YAML at the top of a Markdown page.
    FrontMatter(Text),
    /// Markup that could not be read, as it was written. A diagnostic says why.
    Malformed(Text),
}

/// Running text. That of reStructuredText is parsed only when [`Prose::inlines`] asks.
#[derive(Clone, Debug)]
pub enum Prose {
    Rst(Text),
    Parsed(Vec<Inline>),
}

/// An entry of a definition, field or option list.
#[derive(Clone, Debug)]
pub struct Item {
    pub term: Prose,
    pub body: Vec<Block>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: usize,
    pub header_rows: usize,
    /// Each row holds the cells that start in it.
    pub rows: Vec<Vec<Cell>>,
    /// Empty where the syntax has none.
    pub alignments: Vec<Alignment>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub column: usize,
    pub column_span: usize,
    pub row_span: usize,
    pub body: Vec<Block>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alignment {
    #[default]
    None,
    Left,
    Center,
    Right,
}

/// What a target or a reference points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// The place where the target stands.
    Here,
    Uri(String),
    /// Another target, by its normalised name.
    Name(String),
    /// The next anonymous target.
    Anonymous,
}

#[derive(Clone, Debug)]
pub struct Directive {
    /// In lower case, with its domain if one was written.
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    /// What it was written in, and so what its argument and content are.
    pub syntax: Syntax,
    /// Whether the dialect has it. The content of one that it lacks is kept both raw and parsed.
    pub known: bool,
    /// All arguments, their lines joined by `\n`.
    pub argument: Text,
    pub options: Vec<DirectiveOption>,
    /// The content as written, unless it is known to be nested.
    pub content: Text,
    /// The content as blocks, unless it is known to be raw.
    pub body: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct DirectiveOption {
    pub name: String,
    pub value: Text,
    pub span: Span,
}

impl Directive {
    /// One that was not written as a directive, with nothing but its argument.
    pub fn made(name: &str, argument: Text, span: Span) -> Self {
        Self {
            name: name.into(),
            name_span: span,
            span,
            syntax: Syntax::Rst,
            known: true,
            argument,
            options: Vec::new(),
            content: Text::default(),
            body: Vec::new(),
        }
    }

    pub fn option(&self, name: &str) -> Option<&Text> {
        self.options.iter().find(|option| option.name == name).map(|option| &option.value)
    }
}

impl Cell {
    pub fn single(column: usize, body: Vec<Block>) -> Self {
        Self { column, column_span: 1, row_span: 1, body }
    }
}

impl Block {
    /// Its own running text, not that of the blocks inside it. The terms of an option list are not prose.
    pub fn prose(&self) -> impl Iterator<Item = &Prose> {
        let (one, lines, items): (_, &[_], &[_]) = match &self.kind {
            Kind::Heading { title: prose, .. } | Kind::Paragraph(prose) => (Some(prose), &[], &[]),
            Kind::Quote { attribution, .. } => (attribution.as_ref(), &[], &[]),
            Kind::Lines(lines) => (None, lines, &[]),
            Kind::Definitions(items) | Kind::Fields(items) => (None, &[], items),
            _ => (None, &[], &[]),
        };
        one.into_iter().chain(lines.iter().map(|(_, prose)| prose)).chain(items.iter().map(|item| &item.term))
    }

    /// The blocks directly inside this one, in order.
    pub fn children(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        match &self.kind {
            Kind::Quote { body, .. } | Kind::Footnote { body, .. } | Kind::Citation { body, .. } => {
                Box::new(body.iter())
            }
            Kind::List { items, .. } => Box::new(items.iter().flatten()),
            Kind::Definitions(items) | Kind::Fields(items) | Kind::Options(items) => {
                Box::new(items.iter().flat_map(|item| &item.body))
            }
            Kind::Table(table) => Box::new(table.rows.iter().flatten().flat_map(|cell| &cell.body)),
            Kind::Directive(directive) => Box::new(directive.body.iter()),
            _ => Box::new(std::iter::empty()),
        }
    }
}

/// How a heading is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adornment {
    Underline(u8),
    Overline(u8),
    /// Markdown states the level.
    Level(u8),
}

/// Gives headings their levels, which follow the order in which adornments first appear.
#[derive(Clone, Debug, Default)]
pub struct Outline(Vec<Adornment>);

impl Outline {
    /// From 1.
    pub fn level(&mut self, adornment: Adornment) -> usize {
        if let Adornment::Level(level) = adornment {
            return level.into();
        }
        1 + self.0.iter().position(|seen| *seen == adornment).unwrap_or_else(|| {
            self.0.push(adornment);
            self.0.len() - 1
        })
    }
}
