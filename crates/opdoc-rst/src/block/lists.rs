//! Lists of every kind, and line blocks.

use super::enumerator::{Enumerator, Sequence};
use super::lines::{Line, blanks, dedent, dedent_by, hang, hang_until_blank, indented};
use super::markers::{Marker, classify};
use super::{Parsed, Parser};
use crate::{Block, Item, Kind, Prose};

/// Takes entries for as long as `next` finds one at the start of what is left.
fn repeat<'a, T>(
    lines: &mut [Line<'a>],
    mut next: impl FnMut(&mut [Line<'a>], Marker<'a>) -> Option<(T, usize)>,
) -> (Vec<T>, usize) {
    let (mut entries, mut taken) = (Vec::new(), 0);
    while let Some(first) = lines.get(taken).copied().filter(Line::is_flush)
        && let Some((entry, length)) = next(&mut lines[taken..], classify(first.text))
    {
        entries.push(entry);
        taken += length;
    }
    (entries, taken)
}

impl<'a> Parser<'a> {
    pub(super) fn bullet_list(&mut self, lines: &mut [Line<'a>], bullet: char) -> Parsed {
        let (items, taken) = repeat(lines, |lines, marker| match marker {
            Marker::Bullet(same, length) if same == bullet => Some(self.list_item(lines, length)),
            _ => None,
        });
        (Kind::List { start: None, letters: Vec::new(), items }, taken)
    }

    pub(super) fn enumerated_list(&mut self, lines: &mut [Line<'a>], first: Enumerator) -> Option<Parsed> {
        let opening = first.sequence(None)?;
        let start = first.ordinal(opening)?;
        let (mut expected, mut is_auto, mut letters) = (start, false, Vec::new());
        let (items, taken) = repeat(lines, |lines, marker| {
            let Marker::Enumerator(enumerator) = marker else { return None };
            let sequence = enumerator.sequence(Some(opening))?;
            is_auto |= sequence == Sequence::Auto;
            let counts_on = !is_auto && sequence == opening && enumerator.ordinal(sequence)? == expected;
            let is_item = lines
                .get(1)
                .is_none_or(|next| !next.is_flush() || enumerator.is_followed_by(next.text, sequence));
            expected = expected.saturating_add(1);
            (enumerator.has_format_of(&first) && (sequence == Sequence::Auto || counts_on) && is_item).then(
                || {
                    if !matches!(opening, Sequence::Auto | Sequence::Arabic) {
                        letters.push(lines[0].text[..enumerator.length].trim_end().into());
                    }
                    self.list_item(lines, enumerator.length)
                },
            )
        });
        (taken > 0).then_some((Kind::List { start: Some(start), letters, items }, taken))
    }

    /// Text beside the marker fixes the item's indentation.
    fn list_item(&mut self, lines: &mut [Line<'a>], marker: usize) -> (Vec<Block>, usize) {
        let end = if marker == lines[0].text.len() {
            hang(lines, marker)
        } else {
            let indent = lines[0].text[..marker].chars().count();
            let end = 1 + indented(&lines[1..], indent);
            lines[0].skip(marker);
            dedent_by(&mut lines[1..end], indent);
            end
        };
        (self.blocks(&mut lines[..end]), end)
    }

    pub(super) fn field_list(&mut self, lines: &mut [Line<'a>]) -> Parsed {
        let (items, taken) = repeat(lines, |lines, marker| match marker {
            Marker::Field(name, length) => Some(self.hanging_item(lines, name, length)),
            _ => None,
        });
        (Kind::Fields(items), taken)
    }

    pub(super) fn option_list(&mut self, lines: &mut [Line<'a>]) -> Option<Parsed> {
        let (items, taken) = repeat(lines, |lines, marker| {
            let Marker::Option(length) = marker else { return None };
            let line = lines[0].text;
            let below = lines.get(1 + blanks(&lines[1..]));
            let is_described = length < line.len() || below.is_some_and(|line| line.indent > 0);
            is_described.then(|| self.hanging_item(lines, line[..length].trim_end(), length))
        });
        (taken > 0).then_some((Kind::Options(items), taken))
    }

    fn hanging_item(&mut self, lines: &mut [Line<'a>], term: &'a str, marker: usize) -> (Item, usize) {
        let first = lines[0];
        let end = hang(lines, marker);
        let span = self.span_from(first, &lines[..end]);
        (Item { term: self.prose(term), body: self.blocks(&mut lines[..end]), span }, end)
    }

    pub(super) fn definitions(&mut self, lines: &mut [Line<'a>]) -> Option<Parsed> {
        let mut is_first = true;
        let (items, taken) = repeat(lines, |lines, marker| {
            let is_term = std::mem::take(&mut is_first) || marker == Marker::Text;
            if !is_term || lines.get(1)?.indent == 0 {
                return None;
            }
            let end = 1 + indented(&lines[1..], 1);
            let span = self.span(&lines[..end]);
            dedent(&mut lines[1..end]);
            Some((Item { term: self.prose(lines[0].text), body: self.blocks(&mut lines[1..end]), span }, end))
        });
        (taken > 0).then_some((Kind::Definitions(items), taken))
    }

    pub(super) fn line_block(&mut self, lines: &mut [Line<'a>]) -> Parsed {
        let mut indent = 0;
        let (entries, taken) = repeat(lines, |lines, marker| {
            if marker != Marker::LineBlock {
                return None;
            }
            let words = Line::new(&lines[0].text[1..]);
            // An empty line keeps the indentation of the one above.
            indent = words.indent.checked_sub(1).unwrap_or(indent);
            let end = hang_until_blank(lines, 1 + words.indent);
            Some(((indent, Prose::Rst(self.text(&lines[..end]))), end))
        });
        (Kind::Lines(entries), taken)
    }
}
