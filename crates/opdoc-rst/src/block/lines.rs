//! Lines, and the indented runs that they form.

use std::borrow::Cow;

use opdoc_source::Text;
use unicode_width::UnicodeWidthChar;

/// A slice of the source, with no trailing space. Nested blocks are dedented in place.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub indent: usize,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut text = text.trim_ascii_end();
        if text.as_bytes().last().is_some_and(|last| !last.is_ascii_graphic()) {
            text = text.trim_end();
        }
        let mut words = text.as_bytes();
        while let [b' ', rest @ ..] = words {
            words = rest;
        }
        Self { text, indent: text.len() - words.len() }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_flush(&self) -> bool {
        self.indent == 0 && !self.is_blank()
    }

    pub fn trimmed(&self) -> &'a str {
        &self.text[self.indent..]
    }

    /// Drops a marker of `bytes`.
    pub fn skip(&mut self, bytes: usize) {
        *self = Self::new(&self.text[bytes..]);
    }
}

pub fn split(source: &str) -> Vec<Line<'_>> {
    crate::lines_of(source).map(Line::new).collect()
}

/// How many lines at the start are blank or indented by at least `indent`.
pub fn indented(lines: &[Line], indent: usize) -> usize {
    lines.iter().take_while(|line| line.is_blank() || line.indent >= indent).count()
}

pub fn blanks(lines: &[Line]) -> usize {
    lines.iter().take_while(|line| line.is_blank()).count()
}

pub fn until_blank(lines: &[Line]) -> usize {
    lines.iter().take_while(|line| !line.is_blank()).count()
}

pub fn dedent_by(lines: &mut [Line], indent: usize) {
    for line in lines.iter_mut().filter(|line| !line.is_blank()) {
        *line = Line { text: &line.text[indent..], indent: line.indent - indent };
    }
}

/// Removes the indentation that all lines share.
pub fn dedent(lines: &mut [Line]) {
    let shared = lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min();
    dedent_by(lines, shared.unwrap_or(0));
}

/// Takes the marker off the first line and dedents what hangs below it. Returns how many lines that is.
pub fn hang(lines: &mut [Line], marker: usize) -> usize {
    let end = 1 + indented(&lines[1..], 1);
    lines[0].skip(marker);
    dedent(&mut lines[1..end]);
    end
}

/// As [`hang`], but only as far as the first blank line.
pub fn hang_until_blank(lines: &mut [Line], marker: usize) -> usize {
    let end = 1 + lines[1..].iter().take_while(|line| line.indent > 0).count();
    hang(&mut lines[..end], marker)
}

/// Without the blank lines at either end.
pub fn trim<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let lines = &lines[blanks(lines)..];
    &lines[..lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1)]
}

/// Columns taken in a terminal, which is how titles and tables are aligned.
pub fn char_width(character: char) -> usize {
    character.width().unwrap_or(1)
}

pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char_width).sum() }
}

/// With tabs expanded to every eighth column, and with form feeds and the no-break spaces of an indentation as spaces.
pub fn expand_tabs(source: &Text) -> Cow<'_, Text> {
    const SPECIAL: [char; 4] = ['\t', '\x0b', '\x0c', '\u{a0}'];
    let bytes = source.as_bytes();
    let has_no_break_space =
        memchr::memchr_iter(0xa0, bytes).any(|at| bytes[..=at].ends_with(" \u{a0}".as_bytes()));
    if memchr::memchr3(b'\t', 0x0b, 0x0c, bytes).is_none() && !has_no_break_space {
        return Cow::Borrowed(source);
    }
    let (mut expanded, mut done, mut column) = (Text::default(), 0, 0);
    let mut is_indenting = true;
    for (at, special) in source.match_indices(SPECIAL) {
        let before = &source[done..at];
        column = match before.rsplit_once('\n') {
            Some((_, line)) => line.chars().count(),
            None => column + before.chars().count(),
        };
        let last = before.rsplit('\n').next().unwrap_or(before);
        is_indenting = (is_indenting || last.len() < before.len()) && last.bytes().all(|byte| byte == b' ');
        let spaces = match special {
            "\t" => &"        "[column % 8..],
            "\u{a0}" if !is_indenting || column == 0 => special,
            _ => " ",
        };
        is_indenting &= spaces.is_ascii();
        expanded.push_slice(source, done..at);
        match source.span_of(at..at + special.len()) {
            Some(span) => expanded.push_written(spaces, span),
            None => expanded.push_str(spaces),
        }
        column += spaces.chars().count();
        done = at + special.len();
    }
    expanded.push_slice(source, done..source.len());
    Cow::Owned(expanded)
}
