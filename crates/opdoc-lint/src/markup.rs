//! Which parts of a text are code, formulas or raw HTML by the time that it is shown.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Markdown,
    /// ONNX indents a doc by two, so that two more spaces make code. Caffe2 takes two spaces as code.
    IndentedMarkdown,
    /// Inside a `<dd>`. A blank line ends the HTML block, and Markdown follows.
    Html,
}

/// Ranges of a text, in order.
#[derive(Default)]
pub struct Ranges(pub Vec<Range<usize>>);

impl Ranges {
    pub fn contains(&self, at: usize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
    }
}

#[derive(Default)]
pub struct Markup {
    /// The length of the text's start in which Markdown is not read.
    pub raw_end: usize,
    /// What reaches the browser as HTML: that start, HTML blocks and single tags.
    pub html: Ranges,
    /// The single tags among Markdown.
    pub tags: Ranges,
    /// Fenced code. Indented code is as often prose that follows the indent of the C++ around it.
    pub fences: Ranges,
    pub formulas: Ranges,
    /// Some backtick outside code has no partner.
    pub has_stray_backtick: bool,
}

impl Markup {
    pub fn read(text: &str, syntax: Syntax) -> Self {
        let mut markup = Self::default();
        if syntax == Syntax::Html {
            let mut lines = text.split_inclusive('\n');
            let first = lines.next().map_or(0, str::len);
            let later = lines.take_while(|line| !(line.trim().is_empty() && line.ends_with('\n')));
            markup.raw_end = first + later.map(str::len).sum::<usize>();
            markup.html.0.push(0..markup.raw_end);
        }
        let body = text[markup.raw_end..].trim_start();
        let indent = if syntax == Syntax::IndentedMarkdown { "  " } else { "" };
        let (mut shown, mut line_starts) = (String::new(), Vec::new());
        for line in body.split_inclusive('\n') {
            line_starts.push(shown.len());
            shown.extend([indent, line]);
        }
        let original = |at: usize| {
            let line = line_starts.partition_point(|start| *start <= at).max(1) - 1;
            let column = (at - line_starts[line]).saturating_sub(indent.len());
            text.len() - body.len() + line_starts[line] - line * indent.len() + column
        };
        let mut code_end = 0;
        for (event, range) in Parser::new_ext(&shown, Options::ENABLE_MATH).into_offset_iter() {
            let place = || original(range.start)..original(range.end);
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    code_end = range.end;
                    markup.fences.0.extend(kind.is_fenced().then(place));
                }
                Event::Start(Tag::HtmlBlock) => markup.html.0.push(place()),
                Event::InlineHtml(_) => {
                    markup.html.0.push(place());
                    markup.tags.0.push(place());
                }
                Event::InlineMath(_) | Event::DisplayMath(_) => markup.formulas.0.push(place()),
                Event::Text(words) if range.start >= code_end => {
                    markup.has_stray_backtick |= words.contains('`')
                }
                _ => {}
            }
        }
        markup
    }
}
