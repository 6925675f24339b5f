//! The block structure of reStructuredText, by the rules of docutils.

mod enumerator;
pub(crate) mod explicit;
mod grid_table;
mod lines;
mod lists;
pub(crate) mod markers;
mod simple_table;

use opdoc_source::{Diagnostic, Span, Text};

use self::lines::{Line, blanks, dedent, indented, trim, until_blank, width};
use self::markers::{Marker, classify, is_rule};
use crate::{Adornment, Block, Dialect, Document, Kind, NESTING_LIMIT, Prose};

/// Parses a page or a docstring.
pub fn parse(source: &Text, dialect: Dialect) -> Document {
    parse_at(source, dialect, 0)
}

/// Parses text that already lies `depth` levels down.
pub(crate) fn parse_at(source: &Text, dialect: Dialect, depth: usize) -> Document {
    let source = lines::expand_tabs(source);
    let mut lines = lines::split(&source);
    let mut parser = Parser { source: &source, dialect, depth, diagnostics: Vec::new() };
    let blocks = parser.sections(&mut lines);
    Document { blocks, diagnostics: parser.diagnostics }
}

struct Parser<'a> {
    source: &'a Text,
    dialect: Dialect,
    depth: usize,
    diagnostics: Vec<Diagnostic>,
}

/// A block, and how many lines it took.
type Parsed = (Kind, usize);

/// A shorter row of punctuation is text, unless it fits its title.
const SHORTEST_RULE: usize = 4;

impl<'a> Parser<'a> {
    /// The content of a list item, a cell or the like, where docutils allows no section.
    fn blocks(&mut self, lines: &mut [Line<'a>]) -> Vec<Block> {
        let blocks = self.sections(lines);
        for block in
            blocks.iter().filter(|block| matches!(block.kind, Kind::Heading { .. } | Kind::Transition))
        {
            let message = "a section title or a transition cannot stand inside another block";
            self.diagnostics.push(Diagnostic::warning("syntax", message, block.span));
        }
        blocks
    }

    fn sections(&mut self, mut lines: &mut [Line<'a>]) -> Vec<Block> {
        let mut blocks = Vec::new();
        if self.depth >= NESTING_LIMIT && !trim(lines).is_empty() {
            let span = self.span(lines);
            self.diagnostics.push(crate::too_deep(span));
            return vec![Block { kind: Kind::Malformed(self.text(lines)), span }];
        }
        self.depth += 1;
        while let Some(first) = lines.first() {
            let taken = if first.is_blank() {
                1
            } else if first.indent > 0 {
                self.quotes(lines, &mut blocks)
            } else {
                self.block(lines, &mut blocks)
            };
            lines = &mut lines[taken..];
        }
        self.depth -= 1;
        // Most hold one block, and there are thousands of them.
        blocks.shrink_to_fit();
        blocks
    }

    fn block(&mut self, lines: &mut [Line<'a>], blocks: &mut Vec<Block>) -> usize {
        let first = lines[0];
        let marker = classify(first.text);
        let marked = match marker {
            Marker::Bullet(bullet, _) => Some(self.bullet_list(lines, bullet)),
            Marker::Enumerator(enumerator) => self.enumerated_list(lines, enumerator),
            Marker::Field(..) => Some(self.field_list(lines)),
            Marker::Option(_) => self.option_list(lines),
            Marker::Doctest => {
                Some((Kind::Doctest(self.text(&lines[..until_blank(lines)])), until_blank(lines)))
            }
            Marker::LineBlock => Some(self.line_block(lines)),
            Marker::GridTable => Some(self.grid_table(lines)),
            Marker::SimpleTable => Some(self.simple_table(lines)),
            Marker::Explicit(length) => Some(self.explicit(lines, length)),
            Marker::Anonymous(length) => Some(self.anonymous_target(lines, length)),
            Marker::Rule => self.overlined(lines),
            Marker::Text => None,
        };
        let Some((kind, taken)) =
            marked.or_else(|| self.underlined(lines)).or_else(|| self.definitions(lines))
        else {
            return self.paragraph(lines, blocks);
        };
        let ends_early = !matches!(kind, Kind::Heading { .. } | Kind::Malformed(_))
            && taken < lines.len()
            && !lines[taken].is_blank()
            && self.source[..self.source.range_of(lines[taken].text).start]
                .rsplit('\n')
                .nth(1)
                .is_some_and(|above| above.contains(char::is_alphanumeric));
        let is_explicit = |marker: Marker| matches!(marker, Marker::Explicit(_) | Marker::Anonymous(_));
        if ends_early && !(is_explicit(marker) && is_explicit(classify(lines[taken].text))) {
            self.warn("a blank line is missing above this line, or it is indented too little", &lines[taken]);
        }
        blocks.push(Block { kind, span: self.span_from(first, &lines[..taken]) });
        taken
    }

    /// A transition, or a title between two rules.
    fn overlined(&mut self, lines: &[Line<'a>]) -> Option<Parsed> {
        let rule = lines[0].text;
        let is_long = rule.len() >= SHORTEST_RULE;
        let Some(title) = lines.get(1).filter(|line| !line.is_blank()) else {
            return is_long.then_some((Kind::Transition, 1));
        };
        let fits = width(title.text) <= rule.len();
        if is_rule(title.text) || lines.get(2).is_none_or(|underline| underline.text != rule) {
            let taken = if is_rule(title.text) { 2 } else { lines.len().min(3) };
            return is_long
                .then(|| self.malformed("this overline has no underline to match", &lines[..taken]));
        }
        if !fits && is_long {
            self.warn("this overline is shorter than its title", &lines[0]);
        }
        let adornment = Adornment::Overline(rule.as_bytes()[0]);
        (fits || is_long).then(|| (Kind::Heading { adornment, title: self.prose(title.trimmed()) }, 3))
    }

    fn underlined(&mut self, lines: &[Line<'a>]) -> Option<Parsed> {
        let rule = lines.get(1).filter(|line| is_rule(line.text))?;
        if width(lines[0].text) > rule.text.len() {
            if rule.text.len() < SHORTEST_RULE {
                return None;
            }
            self.warn("this underline is shorter than its title", rule);
        }
        let adornment = Adornment::Underline(rule.text.as_bytes()[0]);
        Some((Kind::Heading { adornment, title: self.prose(lines[0].text) }, 2))
    }

    fn paragraph(&mut self, lines: &mut [Line<'a>], blocks: &mut Vec<Block>) -> usize {
        let end = lines.iter().take_while(|line| line.is_flush()).count();
        let (mut text, span) = (self.text(&lines[..end]), self.span(&lines[..end]));
        if let Some(next) = lines.get(end).filter(|line| !line.is_blank()) {
            self.warn("this line is indented further than its paragraph; put a blank line above it", next);
        }
        let before = text.strip_suffix("::").filter(|before| !crate::inline::ends_in_escape(before));
        let kept = before.map(|before| match before.trim_end().len() {
            trimmed if trimmed < before.len() || trimmed == 0 => trimmed,
            whole => whole + 1,
        });
        if let Some(kept) = kept {
            text = text.slice(0..kept);
        }
        if !text.is_empty() {
            blocks.push(Block { kind: Kind::Paragraph(Prose::Rst(text)), span });
        }
        if kept.is_none() {
            return end;
        }
        let taken = self.literal(&mut lines[end..], blocks);
        if taken == 0 {
            self.warn("`::` announces an indented literal block, but none follows", &lines[end - 1]);
        }
        end + taken
    }

    /// The indented or quoted lines after a `::`.
    fn literal(&mut self, lines: &mut [Line<'a>], blocks: &mut Vec<Block>) -> usize {
        let start = blanks(lines);
        let length = match lines.get(start).map(|line| line.text.as_bytes()[0]) {
            Some(b' ') => indented(&lines[start..], 1),
            Some(quote) if quote.is_ascii_punctuation() => {
                lines[start..].iter().take_while(|line| line.text.starts_with(char::from(quote))).count()
            }
            _ => return 0,
        };
        let lines = &mut lines[start..start + length];
        dedent(lines);
        blocks.push(Block {
            kind: Kind::Literal { language: None, text: self.text(lines) },
            span: self.span(lines),
        });
        start + length
    }

    /// An indented run is one block quote for each attribution in it.
    fn quotes(&mut self, lines: &mut [Line<'a>], blocks: &mut Vec<Block>) -> usize {
        let taken = indented(lines, 1);
        let mut rest = &mut lines[..taken];
        dedent(rest);
        while !rest.is_empty() {
            let found = (1..rest.len()).find_map(|at| Some((at, attribution(&rest[at - 1..])?)));
            let (at, end) =
                found.map_or((rest.len(), rest.len()), |(at, _)| (at, at + until_blank(&rest[at..])));
            let span = self.span(&rest[..end]);
            let attribution = found.map(|(_, dash)| {
                rest[at].skip(dash);
                dedent(&mut rest[at + 1..end]);
                Prose::Rst(self.text(&rest[at..end]))
            });
            blocks
                .push(Block { kind: Kind::Quote { body: self.blocks(&mut rest[..at]), attribution }, span });
            let next = end + blanks(&rest[end..]);
            rest = &mut rest[next..];
        }
        taken
    }

    /// The lines joined, less the blank ones at either end.
    fn text(&self, lines: &[Line<'a>]) -> Text {
        let mut text = Text::default();
        let mut ranges = trim(lines).iter().map(|line| self.source.range_of(line.text));
        let Some(mut run) = ranges.next() else { return text };
        for range in ranges {
            if range.start == run.end + 1 && self.source.as_bytes()[run.end] == b'\n' {
                run.end = range.end;
            } else {
                text.push_slice(self.source, std::mem::replace(&mut run, range));
                text.push_str("\n");
            }
        }
        text.push_slice(self.source, run);
        text
    }

    fn prose(&self, part: &'a str) -> Prose {
        Prose::Rst(self.source.slice(self.source.range_of(part)))
    }

    fn span(&self, lines: &[Line<'a>]) -> Span {
        trim(lines).first().map(|first| self.span_from(*first, lines)).unwrap_or_default()
    }

    /// From `first`, as it was before its marker was taken off, to the end of `lines`.
    fn span_from(&self, first: Line<'a>, lines: &[Line<'a>]) -> Span {
        let last = lines.iter().rfind(|line| !line.is_blank()).unwrap_or(&first);
        self.span_of(first.trimmed()).to(self.span_of(last.trimmed()))
    }

    fn span_of(&self, part: &'a str) -> Span {
        crate::span_in(self.source, self.source.range_of(part))
    }

    fn warn(&mut self, message: &str, line: &Line<'a>) {
        self.diagnostics.push(Diagnostic::warning("syntax", message, self.span_of(line.trimmed())));
    }

    fn malformed(&mut self, message: &str, lines: &[Line<'a>]) -> Parsed {
        self.warn(message, &lines[0]);
        (Kind::Malformed(self.text(lines)), lines.len())
    }
}

/// The length of the dash, if the first of `lines` is blank and the second opens an attribution.
fn attribution(lines: &[Line]) -> Option<usize> {
    let line = lines[0].is_blank().then_some(lines[1].text)?;
    let rest =
        ["---", "--"].iter().find_map(|dash| line.strip_prefix(dash)).filter(|rest| !rest.starts_with('-'));
    let name = rest.or(line.strip_prefix('—'))?.trim_start_matches(' ');
    let more = &lines[2..2 + until_blank(&lines[2..])];
    let is_aligned = more.iter().all(|line| line.indent == more[0].indent);
    (!name.is_empty() && is_aligned).then(|| line.len() - name.len())
}
