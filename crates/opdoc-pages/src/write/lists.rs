//! Lists. Markdown has no definition list, so each term becomes a bullet.

use opdoc_rst::{Block, Inline, Item, Kind, Prose, Style};
use opdoc_source::Span;

use super::Renderer;
use crate::markdown::Line;

/// Markdown's numbers have nine digits at most.
const LARGEST_NUMBER: usize = 999_999_999;

/// Whether an item needs no blank line: one paragraph, perhaps with a bullet list below it.
pub(super) fn is_compact(body: &[Block]) -> bool {
    match body {
        [] | [Block { kind: Kind::Paragraph(_), .. }] => true,
        [
            Block { kind: Kind::Paragraph(_), .. },
            Block { kind: Kind::List { start: None, items, .. }, .. },
        ] => items.iter().all(|item| !item.is_empty() && is_compact(item)),
        _ => false,
    }
}

impl Renderer<'_> {
    /// Writes one list item for each of `items`.
    pub(super) fn items<T>(
        &mut self,
        start: Option<u32>,
        items: &[T],
        is_tight: bool,
        write: impl Fn(&mut Self, &T),
    ) {
        let mark = self.out.list_mark(if start.is_some() { ['.', ')'] } else { ['-', '+'] });
        for (at, item) in items.iter().enumerate() {
            if is_tight && at > 0 {
                self.out.tighten();
            }
            let number = start.map(|start| (start as usize + at).min(LARGEST_NUMBER).to_string());
            self.out.open_item(format!("{}{mark} ", number.unwrap_or_default()));
            write(self, item);
            self.out.close();
        }
        self.out.end_list(mark);
    }

    pub(super) fn list(&mut self, start: Option<u32>, items: &[Vec<Block>]) {
        let is_tight = items.iter().all(|item| is_compact(item));
        self.items(start, items, is_tight, |this, item| match &item[..] {
            [text, list] if is_tight => {
                this.block(text);
                this.out.tighten();
                this.block(list);
            }
            _ => this.blocks(item),
        });
    }

    /// Markdown counts only in digits, and the text may cite an item by its letter.
    pub(super) fn lettered_list(&mut self, letters: &[String], items: &[Vec<Block>], span: Span) {
        let lettered: Vec<_> = letters.iter().zip(items).collect();
        self.items(None, &lettered, items.iter().all(|item| is_compact(item)), |this, (letter, item)| {
            this.blocks_after(Line::of_text(letter), " ", span, item);
        });
    }

    pub(super) fn definitions(&mut self, items: &[Item]) {
        self.items(None, items, false, Self::definition_item);
    }

    pub(super) fn definition_item(&mut self, item: &Item) {
        let term = self.term(&item.term);
        self.out.paragraph(&term, item.span);
        self.blocks(&item.body);
    }

    pub(super) fn options(&mut self, items: &[Item]) {
        self.items(None, items, items.iter().all(|item| is_compact(&item.body)), |this, item| {
            let option = if let Prose::Rst(written) = &item.term { written.as_str() } else { "" };
            this.blocks_after(Line::of_code(option), " – ", item.span, &item.body);
        });
    }

    /// A term in bold, unless it has a style of its own, with its classifiers after it.
    pub(super) fn term(&mut self, term: &Prose) -> Line {
        let inlines = term.inlines(self.diagnostics);
        let (mut name, mut rest) = (Line::default(), None::<Line>);
        for inline in inlines.iter() {
            match (inline, &mut rest) {
                (_, Some(rest)) => self.inline(inline, rest),
                (Inline::Text(text), None) if let Some(at) = text.find(" : ") => {
                    name.text(&text[..at]);
                    rest = Some(Line::of_text(&text[at..]));
                }
                (_, None) => self.inline(inline, &mut name),
            }
        }
        let is_styled = inlines.iter().any(|inline| matches!(inline, Inline::Styled(..)));
        let mut line = if is_styled { name } else { Line::of_styled(Style::Strong, &name) };
        line.append(&rest.unwrap_or_default());
        line
    }
}
