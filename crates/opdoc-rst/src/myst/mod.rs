//! MyST: Markdown with directives in fences, roles, targets and comments.

mod fence;
mod inlines;
mod mask;

use std::iter::Peekable;
use std::ops::Range;
use std::sync::Arc;

use opdoc_source::{Diagnostic, Span, Text};
use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};

use crate::{
    Adornment, Alignment, Block, Cell, Dialect, Directive, Document, Inline, Item, Kind, Link, NESTING_LIMIT,
    Prose, Syntax, Table, normalize_name, span_in,
};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_DEFINITION_LIST);

/// Parses a Markdown page. The blocks of an `eval-rst` fence stand in its place.
pub fn parse_myst(source: &Text, dialect: Dialect) -> Document {
    parse_at(source, dialect, 0)
}

fn parse_at(source: &Text, dialect: Dialect, depth: usize) -> Document {
    let (yaml, body) = mask::front_matter(source).filter(|_| depth == 0).unzip();
    let masked = mask::mask(source, body.unwrap_or(0));
    let events = Parser::new_ext(&masked, OPTIONS).into_offset_iter().peekable();
    let mut reader =
        Reader { source, masked: &masked, events, read_to: 0, dialect, depth, diagnostics: Vec::new() };
    let front_matter = yaml.map(|yaml| source.range_of(yaml)).map(|range| Block {
        span: span_in(source, range.clone()),
        kind: Kind::FrontMatter(source.slice(range)),
    });
    let blocks = front_matter.into_iter().chain(reader.blocks()).collect();
    Document { blocks, diagnostics: reader.diagnostics }
}

struct Reader<'a> {
    source: &'a Text,
    masked: &'a str,
    events: Peekable<OffsetIter<'a>>,
    /// Where the last inline event ended.
    read_to: usize,
    dialect: Dialect,
    depth: usize,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    /// Reads to the end of the container that is open.
    fn blocks(&mut self) -> Vec<Block> {
        let mut blocks = Vec::new();
        self.depth += 1;
        while let Some((event, range)) = self.events.peek() {
            // The items of a tight list hold their text with no paragraph around it.
            if inlines::is_inline(event) {
                let start = range.start;
                let kind = Kind::Paragraph(Prose::Parsed(self.inlines()));
                blocks.push(Block { kind, span: self.span(start..self.read_to.max(start)) });
                continue;
            }
            match self.events.next() {
                Some((Event::Start(_), range)) if self.depth > NESTING_LIMIT => {
                    blocks.push(Block {
                        span: self.span(range.clone()),
                        kind: Kind::Malformed(self.skip(range)),
                    });
                }
                Some((Event::Start(tag), range)) => self.block(tag, range, &mut blocks),
                Some((Event::Rule, range)) => {
                    blocks.push(Block { kind: Kind::Transition, span: self.span(range) })
                }
                _ => break,
            }
        }
        self.depth -= 1;
        blocks
    }

    fn block(&mut self, tag: Tag, range: Range<usize>, blocks: &mut Vec<Block>) {
        let span = self.span(range.clone());
        let written = self.source.as_str().get(range.clone()).unwrap_or_default().trim();
        let kind = match tag {
            Tag::Paragraph => {
                let prose = self.prose();
                self.fields(written)
                    .or_else(|| self.display_math(written, span))
                    .unwrap_or(Kind::Paragraph(prose))
            }
            Tag::Heading { level, .. } => {
                let title = self.prose();
                match mask::target(written) {
                    Some(name) => Kind::Target { name: Some(normalize_name(name)), link: Link::Here },
                    None if written.starts_with(['%', '+', '{']) && !written.contains('\n') => {
                        Kind::Comment(self.source.slice(self.source.range_of(&written[1..])))
                    }
                    None => Kind::Heading { adornment: Adornment::Level(level as u8), title },
                }
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => return self.raw_fence("", span, blocks),
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                let first = written.lines().next().unwrap_or(written);
                return self.raw_fence(first.trim_start_matches(['`', '~', ':']).trim(), span, blocks);
            }
            Tag::HtmlBlock => Kind::Html(self.raw()),
            Tag::BlockQuote(Some(alert)) => {
                made_directive(&format!("{alert:?}").to_lowercase(), Text::default(), self.blocks(), span)
            }
            Tag::List(start) => {
                let mut items = Vec::new();
                while let Some((Event::Start(_), _)) = self.events.next() {
                    items.push(self.blocks());
                }
                Kind::List { start: start.map(|start| start as u32), letters: Vec::new(), items }
            }
            Tag::FootnoteDefinition(label) => {
                Kind::Footnote { label: format!("#{label}"), body: self.blocks() }
            }
            Tag::DefinitionList => self.definitions(),
            Tag::Table(alignments) => self.table(&alignments),
            _ => Kind::Quote { body: self.blocks(), attribution: None },
        };
        blocks.push(Block { kind, span });
    }

    fn raw_fence(&mut self, info: &'a str, span: Span, blocks: &mut Vec<Block>) {
        let content = self.raw();
        self.fence(info, content, span, blocks);
    }

    /// A paragraph that is one `$$…$$`, perhaps with a label after it.
    fn display_math(&self, written: &str, span: Span) -> Option<Kind> {
        let (math, label) = written.strip_prefix("$$")?.split_once("$$")?;
        let is_alone = label.is_empty() || label.trim_start().starts_with('(') && label.ends_with(')');
        is_alone.then(|| {
            made_directive("math", self.source.slice(self.source.range_of(math.trim())), Vec::new(), span)
        })
    }

    fn definitions(&mut self) -> Kind {
        let mut items: Vec<Item> = Vec::new();
        while let Some((Event::Start(tag), range)) = self.events.next() {
            let span = self.span(range);
            if tag == Tag::DefinitionListTitle {
                items.push(Item { term: self.prose(), body: Vec::new(), span });
            } else if let (body, Some(last)) = (self.blocks(), items.last_mut()) {
                last.body.extend(body);
                last.span = last.span.to(span);
            }
        }
        Kind::Definitions(items)
    }

    fn table(&mut self, alignments: &[pulldown_cmark::Alignment]) -> Kind {
        let mut rows = Vec::new();
        while let Some((Event::Start(_), _)) = self.events.next() {
            let mut cells = Vec::new();
            while let Some((Event::Start(_), _)) = self.events.next() {
                cells.push(Cell::single(cells.len(), self.blocks()));
            }
            rows.push(cells);
        }
        let alignments = alignments.iter().map(|alignment| match alignment {
            pulldown_cmark::Alignment::None => Alignment::None,
            pulldown_cmark::Alignment::Left => Alignment::Left,
            pulldown_cmark::Alignment::Center => Alignment::Center,
            pulldown_cmark::Alignment::Right => Alignment::Right,
        });
        Kind::Table(Table {
            columns: alignments.len(),
            header_rows: 1,
            rows,
            alignments: alignments.collect(),
        })
    }

    /// The rest of a block that holds only inlines.
    fn prose(&mut self) -> Prose {
        let inlines: Vec<Inline> = self.inlines();
        self.events.next();
        Prose::Parsed(inlines)
    }

    /// The rest of a block that holds only raw text.
    fn raw(&mut self) -> Text {
        let mut raw = Text::default();
        while let Some((Event::Text(text) | Event::Html(text), range)) = self.events.next() {
            raw.push(&self.unmasked(&text, range));
        }
        raw
    }

    fn unmasked(&self, text: &str, range: Range<usize>) -> Text {
        let is_verbatim =
            self.masked.get(range.clone()) == Some(text) && self.source.get(range.clone()).is_some();
        if is_verbatim { self.source.slice(range) } else { text.into() }
    }

    /// Passes over an element that is nested too deep, and returns it as it was written.
    fn skip(&mut self, range: Range<usize>) -> Text {
        let mut open = 1;
        while open > 0 {
            match self.events.next().map_or(Event::End(TagEnd::Paragraph), |(event, _)| event) {
                Event::Start(_) => open += 1,
                Event::End(_) => open -= 1,
                _ => {}
            }
        }
        self.diagnostics.push(crate::too_deep(self.span(range.clone())));
        self.unmasked(&self.masked[range.clone()], range)
    }

    fn span(&self, range: Range<usize>) -> Span {
        let length = self.masked[range.clone()].trim_end_matches('\n').len();
        span_in(self.source, range.start..range.start + length)
    }
}

/// A directive that Markdown has a syntax of its own for.
fn made_directive(name: &str, content: Text, body: Vec<Block>, span: Span) -> Kind {
    let made = Directive::made(name, Text::default(), span);
    Kind::Directive(Arc::new(Directive { syntax: Syntax::Myst, content, body, ..made }))
}
