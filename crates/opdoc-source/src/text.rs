use std::ops::{Deref, Range};

use crate::Span;

/// A string that remembers where each part of it was written. Equality ignores the places.
#[derive(Clone, Default)]
pub struct Text {
    string: String,
    pieces: Vec<Piece>,
}

/// A part of a [`Text`] with one origin. Computed parts have none, and so no piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Where it starts in the text.
    pub at: u32,
    pub len: u32,
    pub span: Span,
    /// It is the source byte for byte, unlike an escape.
    pub verbatim: bool,
    /// It opens a literal that directly follows another, as `"b"` does in `"a" "b"`.
    pub adjacent: bool,
}

impl Piece {
    fn end(&self) -> usize {
        (self.at + self.len) as usize
    }

    /// The part within `range` of the text, which must overlap it.
    fn clip(&self, range: &Range<usize>) -> Self {
        let (start, end) = ((range.start as u32).max(self.at), range.end.min(self.end()) as u32);
        let source = |offset: u32| self.span.start + offset - self.at;
        let span = if self.verbatim {
            Span { start: source(start), end: source(end), ..self.span }
        } else {
            self.span
        };
        Self {
            at: start,
            len: end - start,
            span,
            verbatim: self.verbatim,
            adjacent: self.adjacent && start == self.at,
        }
    }
}

impl Text {
    /// Text that was written at `span`.
    pub fn written(string: &str, span: Span) -> Self {
        let mut text = Self::with_capacity(string.len(), 1);
        text.push_written(string, span);
        text
    }

    /// Empty, with room for so many bytes and pieces.
    pub fn with_capacity(bytes: usize, pieces: usize) -> Self {
        Self { string: String::with_capacity(bytes), pieces: Vec::with_capacity(pieces) }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn into_string(self) -> String {
        self.string
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Appends text that has no origin.
    pub fn push_str(&mut self, string: &str) {
        self.string.push_str(string);
    }

    /// Appends text written at `span`: verbatim if the lengths agree, and otherwise standing for all of it.
    pub fn push_written(&mut self, string: &str, span: Span) {
        let (at, len) = (self.string.len() as u32, string.len() as u32);
        self.pieces.push(Piece { at, len, span, verbatim: string.len() == span.len(), adjacent: false });
        self.string.push_str(string);
    }

    pub fn push(&mut self, other: &Self) {
        let shift = self.string.len() as u32;
        self.pieces.extend(other.pieces.iter().map(|piece| Piece { at: piece.at + shift, ..*piece }));
        self.string.push_str(other);
    }

    /// Appends a literal that directly follows the last one in the source.
    pub fn push_adjacent(&mut self, other: &Self) {
        let first = self.pieces.len();
        self.push(other);
        if let Some(piece) = self.pieces.get_mut(first) {
            piece.adjacent = true;
        }
    }

    /// Appends a part of `other`.
    pub fn push_slice(&mut self, other: &Self, range: Range<usize>) {
        let shift = self.string.len() as u32;
        let clipped = other.overlapping(range.clone());
        self.pieces.extend(clipped.map(|piece| Piece { at: piece.at - range.start as u32 + shift, ..piece }));
        self.string.push_str(&other.string[range]);
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut text = Self::default();
        text.push_slice(self, range);
        text
    }

    /// The range of `part`, which must be borrowed from this text, as `trim` and `lines` give.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr() as usize - self.string.as_ptr() as usize;
        start..start + part.len()
    }

    /// Replaces each `from`, left to right, never rescanning what it put in.
    pub fn replace(&self, from: &str, to: &Self) -> Self {
        let mut result = Self::default();
        let mut done = 0;
        for (at, _) in self.string.match_indices(from) {
            result.push_slice(self, done..at);
            result.push(to);
            done = at + from.len();
        }
        result.push_slice(self, done..self.len());
        result
    }

    /// Where the first written part of `range` stands.
    pub fn span_of(&self, range: Range<usize>) -> Option<Span> {
        let mut spans = self.overlapping(range).map(|piece| piece.span);
        let mut whole = spans.next()?;
        for span in spans {
            if (span.file, span.start) != (whole.file, whole.end) {
                break;
            }
            whole.end = span.end;
        }
        Some(whole)
    }

    /// Where the longest written part of `range` stands.
    pub fn longest_span_of(&self, range: Range<usize>) -> Option<Span> {
        self.overlapping(range).max_by_key(|piece| piece.len).map(|piece| piece.span)
    }

    /// The span that is `range` byte for byte, if there is one. Only such a span is safe to edit.
    pub fn exact_span_of(&self, range: Range<usize>) -> Option<Span> {
        let piece = self.overlapping(range.clone()).next()?;
        (piece.verbatim && piece.len as usize == range.len()).then_some(piece.span)
    }

    /// Where the text starts, even if it is an empty literal.
    pub fn span(&self) -> Option<Span> {
        self.span_of(0..self.len()).or(self.pieces.first().map(|piece| piece.span))
    }

    fn overlapping(&self, range: Range<usize>) -> impl Iterator<Item = Piece> {
        let first = self.pieces.partition_point(|piece| piece.end() <= range.start);
        let end = if range.is_empty() { 0 } else { range.end };
        let pieces = self.pieces[first..].iter().take_while(move |piece| (piece.at as usize) < end);
        pieces.filter(|piece| piece.len > 0).map(move |piece| piece.clip(&range))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self { string, pieces: Vec::new() }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.string == other.string
    }
}

impl Eq for Text {}

impl std::fmt::Write for Text {
    fn write_str(&mut self, string: &str) -> std::fmt::Result {
        self.push_str(string);
        Ok(())
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.string)
    }
}

impl std::fmt::Debug for Text {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.string.fmt(formatter)
    }
}
