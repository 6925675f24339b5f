//! An expanded page as Markdown.

mod code;
mod contents;
mod directives;
mod fields;
mod inlines;
mod links;
mod lists;
mod objects;
mod roles;
mod tables;

use opdoc_rst::{Adornment, Block, Kind, Link, Prose, Style};
use opdoc_source::{Diagnostic, Span, Text};
use opdoc_sphinx::{Config, Scope};
use rustc_hash::FxHashMap;

pub use self::roles::shown_text;

use crate::index::{Destination, Footnote, Index};
use crate::limits;
use crate::markdown::{Line, Writer};
use crate::objects::Objects;
use crate::site::Site;

/// What the whole page is written against.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Config,
    pub index: &'a Index,
    pub objects: &'a Objects,
    pub site: &'a Site<'a>,
}

pub fn page(blocks: &[Block], context: Context, diagnostics: &mut Vec<Diagnostic>) -> Text {
    let mut renderer = Renderer {
        context,
        diagnostics,
        out: Writer::default(),
        lead: None,
        sections_written: 0,
        section_level: 0,
        object_level: None,
        scope: Scope::default(),
        language: context.config.text("highlight_language").unwrap_or("default").into(),
        default_role: context.config.text("default_role").unwrap_or_default().into(),
        roles: FxHashMap::default(),
        substituting: Vec::new(),
        substituted_bytes: 0,
        inline_bytes: 0,
        has_entities: false,
    };
    renderer.blocks(blocks);
    renderer.out.finish()
}

struct Renderer<'a> {
    context: Context<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
    out: Writer,
    /// Words that open the next paragraph, such as a parameter's name.
    lead: Option<Lead>,
    sections_written: usize,
    section_level: usize,
    /// The level of the heading of the object that is being described.
    object_level: Option<usize>,
    scope: Scope,
    /// That of literal blocks.
    language: String,
    default_role: String,
    /// The roles that the page defines, each with the role that it is based on.
    roles: FxHashMap<String, String>,
    substituting: Vec<String>,
    substituted_bytes: usize,
    inline_bytes: usize,
    /// The page includes one of docutils' files of named characters.
    has_entities: bool,
}

struct Lead {
    words: Line,
    /// What stands between the words and the paragraph.
    joint: &'static str,
    span: Span,
}

impl Renderer<'_> {
    fn blocks(&mut self, blocks: &[Block]) {
        let mut follows_object = false;
        for block in blocks {
            let is_object = matches!(&block.kind, Kind::Directive(it) if it.name == crate::expand::OBJECT && !it.body.is_empty());
            // Markdown does not indent a description, so a rule shows where it ends.
            if std::mem::replace(&mut follows_object, is_object) && matches!(block.kind, Kind::Paragraph(_)) {
                self.out.rule();
            }
            self.block(block);
            if self.out.len().max(self.inline_bytes) > limits::MARKDOWN_BYTES {
                return limits::report(self.diagnostics, limits::too_much_markdown(block.span));
            }
        }
    }

    /// Writes `blocks` with `words` before them: on the same line, if they start with a paragraph.
    fn blocks_after(&mut self, words: Line, joint: &'static str, span: Span, blocks: &[Block]) {
        self.flush_lead();
        self.lead = Some(Lead { words, joint, span });
        self.blocks(blocks);
        self.flush_lead();
    }

    fn flush_lead(&mut self) {
        if let Some(lead) = self.lead.take() {
            self.out.paragraph(&lead.words, lead.span);
        }
    }

    fn block(&mut self, block: &Block) {
        if !matches!(block.kind, Kind::Paragraph(_) | Kind::Comment(_) | Kind::Target { .. }) {
            self.flush_lead();
        }
        let span = block.span;
        match &block.kind {
            Kind::Heading { adornment, title } => self.heading(*adornment, title, span),
            Kind::Transition => self.out.rule(),
            Kind::Paragraph(prose) => self.paragraph(prose, span),
            Kind::Literal { language, text } => self.code(language.as_deref(), text),
            Kind::Doctest(text) => self.code(Some("pycon"), text),
            Kind::Lines(lines) => self.line_block(lines, span),
            Kind::Quote { body, attribution } => self.quote(body, attribution.as_ref(), span),
            Kind::List { letters, items, .. } if !letters.is_empty() => {
                self.lettered_list(letters, items, span)
            }
            Kind::List { start, items, .. } => self.list(*start, items),
            Kind::Definitions(items) => self.definitions(items),
            Kind::Fields(items) => self.fields(items),
            Kind::Options(items) => self.options(items),
            Kind::Table(table) => self.table(table, span),
            Kind::Footnote { label, body } => match self.context.index.footnote(label, span) {
                Some(Footnote { number, label: None }) => {
                    self.out.open_footnote(&number.to_string());
                    self.blocks(body);
                    self.out.close();
                }
                Some(Footnote { number, label: Some(label) }) => {
                    self.out.anchor(&format!("note-{number}"));
                    self.blocks_after(strong(&format!("[{label}]")), " ", span, body);
                }
                None => self.blocks(body),
            },
            Kind::Citation { label, body } => {
                self.out.anchor(&label.to_lowercase());
                self.blocks_after(strong(&format!("[{label}]")), " ", span, body);
            }
            Kind::Target { name: Some(name), link: Link::Here } => {
                if let Some(Destination::Anchor { .. }) = self.context.index.labels.get(name) {
                    self.out.anchor(name);
                }
            }
            Kind::Directive(directive) => self.directive(directive),
            Kind::Html(html) => self.html(html),
            Kind::Malformed(text) => self.out.fence("", text),
            Kind::Target { .. } | Kind::Substitution { .. } | Kind::Comment(_) | Kind::FrontMatter(_) => {}
        }
    }

    fn heading(&mut self, adornment: Adornment, title: &Prose, span: Span) {
        let level = if let Adornment::Level(level) = adornment { level.into() } else { 1 };
        self.sections_written += 1;
        let title = self.line(title);
        match self.object_level {
            Some(above) => self.out.heading(level.max(above + 1), &title, span),
            None => {
                self.section_level = level;
                self.out.heading(level, &title, span);
            }
        }
    }

    fn paragraph(&mut self, prose: &Prose, span: Span) {
        let mut line = Line::default();
        if let Some(lead) = self.lead.take() {
            line = lead.words;
            line.raw(lead.joint);
        }
        self.prose(prose, &mut line);
        self.out.paragraph(&line, span);
    }

    fn line_block(&mut self, lines: &[(usize, Prose)], span: Span) {
        for (at, (indent, prose)) in lines.iter().enumerate() {
            let (mut line, words) = (Line::default(), self.line(prose));
            if words.is_empty() {
                self.out.end_block();
                continue;
            }
            line.raw(&"&nbsp;".repeat(*indent));
            line.append(&words);
            let goes_on =
                lines.get(at + 1).is_some_and(|(_, next)| !next.inlines(&mut Vec::new()).is_empty());
            self.out.prose(&line, if goes_on { "<br>" } else { "" }, span);
        }
        self.out.end_block();
    }

    fn quote(&mut self, body: &[Block], attribution: Option<&Prose>, span: Span) {
        // An indented list or example is a slip that Sphinx's themes hardly show.
        let is_prose = |block: &Block| matches!(block.kind, Kind::Paragraph(_) | Kind::Lines(_));
        if attribution.is_none() && !body.iter().any(is_prose) {
            return self.blocks(body);
        }
        self.out.open_quote();
        self.blocks(body);
        if let Some(attribution) = attribution {
            let mut line = Line::of_text("— ");
            self.prose(attribution, &mut line);
            self.out.paragraph(&line, span);
        }
        self.out.close();
    }

    /// HTML that the page gives as HTML. Whoever shows it sanitises it.
    fn html(&mut self, html: &Text) {
        let mut unindented = Text::default();
        for line in html.trim().lines() {
            unindented.push_str(if unindented.is_empty() { "" } else { "\n" });
            unindented
                .push_slice(html, html.range_of(if html.contains("<pre") { line } else { line.trim() }));
        }
        self.out.verbatim(&unindented);
        self.out.end_block();
    }

    /// A remark of ours, as opposed to the author's words.
    fn remark(&mut self, remark: &str, span: Span) {
        let mut words = Line::default();
        for (at, part) in remark.split('`').enumerate() {
            if at % 2 == 0 { words.text(part) } else { words.code(part) }
        }
        self.out.open_quote();
        self.out.paragraph(&words, span);
        self.out.close();
    }
}

fn strong(text: &str) -> Line {
    Line::of_styled(Style::Strong, &Line::of_text(text))
}

fn emphasis(text: &str) -> Line {
    Line::of_styled(Style::Emphasis, &Line::of_text(text))
}
