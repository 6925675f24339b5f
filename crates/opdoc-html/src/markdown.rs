//! GitHub's Markdown as HTML whose blocks say which line they came from. It is not yet safe.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::{Host, sanitise};

const GITHUB: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

pub(crate) fn to_html(markdown: &str, host: Host) -> String {
    // Jekyll's front matter is no part of a page. Further down, the same marks are rules and headings.
    let front_matter = markdown.strip_prefix("---\n").filter(|rest| rest.starts_with(char::is_alphabetic));
    let body =
        front_matter.and_then(|it| it.split_once("\n---\n")).map_or(0, |it| markdown.len() - it.1.len());
    let mut events = Parser::new_ext(&markdown[body..], GITHUB).into_offset_iter();
    let mut marker = Marker {
        host,
        body,
        line_ends: markdown.match_indices('\n').map(|(at, _)| at).collect(),
        slugs: HashMap::new(),
        columns: Vec::new(),
        column: 0,
        cell: "th",
        linked_images: Vec::new(),
    };
    let mut html = String::with_capacity(markdown.len() * 2);
    // All of a page's events would take many times its size, and none looks beyond its own block.
    let (mut block, mut at) = (Vec::new(), 0);
    let marked = std::iter::from_fn(|| {
        if at == block.len() {
            use TagEnd::{Heading, Item, Paragraph, TableRow};
            block.clear();
            at = 0;
            while !matches!(block.last(), Some((Event::End(Heading(_) | Item | Paragraph | TableRow), _)))
                && let Some(event) = events.next()
            {
                block.push(event);
            }
        }
        at += 1;
        (at <= block.len()).then(|| marker.mark(&block[at - 1..]))
    })
    .fuse();
    pulldown_cmark::html::push_html(&mut html, marked);
    html
}

pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    push_escaped(&mut escaped, text);
    escaped
}

pub(crate) fn push_escaped(html: &mut String, text: &str) {
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(html, text);
}

/// Replaces the events whose HTML needs more than pulldown-cmark gives it.
struct Marker {
    host: Host,
    /// The offset from which events are counted.
    body: usize,
    line_ends: Vec<usize>,
    slugs: HashMap<String, usize>,
    columns: Vec<Alignment>,
    column: usize,
    cell: &'static str,
    /// For each open image, whether it became a link.
    linked_images: Vec<bool>,
}

type Located<'a> = (Event<'a>, Range<usize>);

impl Marker {
    /// What stands for the first of `events`.
    fn mark<'a>(&mut self, events: &[Located<'a>]) -> Event<'a> {
        let (event, range) = &events[0];
        let html = match event {
            Event::Start(tag) => self.open(tag, range.start, &events[1..]),
            Event::End(tag) => self.close(*tag),
            Event::Html(line) => mark_raw_line(line, &self.line(range.start, 0)),
            _ => None,
        };
        html.map_or_else(|| event.clone(), |html| Event::InlineHtml(html.into()))
    }

    /// The attribute for the line that is `below` lines under an offset.
    fn line(&self, offset: usize, below: usize) -> String {
        if self.host == Host::File {
            return String::new();
        }
        let line = self.line_ends.partition_point(|end| *end < self.body + offset) + 1 + below;
        format!(" data-line=\"{line}\"")
    }

    fn open(&mut self, tag: &Tag, offset: usize, content: &[Located]) -> Option<String> {
        let line = self.line(offset, 0);
        Some(match tag {
            Tag::Paragraph => format!("<p{line}>"),
            Tag::Item => format!("<li{line}>"),
            Tag::Heading { level, .. } => format!("<{level}{line} id=\"{}\">", self.slug(content)),
            Tag::BlockQuote(Some(kind)) => {
                let title = match kind {
                    BlockQuoteKind::Note => "Note",
                    BlockQuoteKind::Tip => "Tip",
                    BlockQuoteKind::Important => "Important",
                    BlockQuoteKind::Warning => "Warning",
                    BlockQuoteKind::Caution => "Caution",
                };
                let class = title.to_lowercase();
                format!("<blockquote{line} class=\"alert-{class}\"><p class=\"alert-title\">{title}</p>\n")
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if info.as_ref() == "math" => {
                format!("<pre{} class=\"math math-display\"><code>", self.line(offset, 1))
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let language = escape(info.split_whitespace().next().unwrap_or("text"));
                format!("<pre{}><code data-language=\"{language}\">", self.line(offset, 1))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => format!("<pre{line}><code>"),
            Tag::Table(columns) => {
                self.columns.clone_from(columns);
                "<table>".into()
            }
            Tag::TableHead => {
                (self.cell, self.column) = ("th", 0);
                format!("<thead><tr{line}>")
            }
            Tag::TableRow => {
                (self.cell, self.column) = ("td", 0);
                format!("<tr{line}>")
            }
            Tag::TableCell => {
                self.column += 1;
                let align = match self.columns.get(self.column - 1) {
                    Some(Alignment::Center) => " align=\"center\"",
                    Some(Alignment::Right) => " align=\"right\"",
                    _ => "",
                };
                format!("<{}{align}>", self.cell)
            }
            Tag::Image { dest_url, .. } if sanitise::may_load(dest_url, self.host) => {
                self.linked_images.push(false);
                return None;
            }
            Tag::Image { dest_url, .. } => {
                self.linked_images.push(true);
                let is_nameless = matches!(content.first(), Some((Event::End(TagEnd::Image), _)));
                let url = escape(dest_url);
                format!("<a class=\"image\" href=\"{url}\">{}", if is_nameless { &url } else { "" })
            }
            _ => return None,
        })
    }

    fn close(&mut self, tag: TagEnd) -> Option<String> {
        match tag {
            TagEnd::TableCell => Some(format!("</{}>", self.cell)),
            TagEnd::Image => self.linked_images.pop()?.then(|| "</a>".into()),
            _ => None,
        }
    }

    /// GitHub's id for the heading whose content starts `events`.
    fn slug(&mut self, events: &[Located]) -> String {
        let mut slug = String::new();
        for (event, _) in events.iter().take_while(|(it, _)| !matches!(it, Event::End(TagEnd::Heading(_)))) {
            if let Event::Text(text) | Event::Code(text) = event {
                let kept = text.chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
                slug.extend(kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }));
            }
        }
        let seen = self.slugs.entry(slug.clone()).and_modify(|seen| *seen += 1).or_default();
        if *seen == 0 { slug } else { format!("{slug}-{seen}") }
    }
}

/// Adds `attribute` to the tag that opens a line of raw HTML.
fn mark_raw_line(line: &str, attribute: &str) -> Option<String> {
    let tag = line.trim_start().strip_prefix('<')?;
    let name_length = tag.find(|c: char| !c.is_ascii_alphanumeric()).filter(|length| *length > 0)?;
    let (head, tail) = line.split_at(line.len() - tag.len() + name_length);
    tail.starts_with([' ', '>']).then(|| format!("{head}{attribute}{tail}"))
}
