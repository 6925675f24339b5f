//! Tables drawn with `+`, `-` and `|`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use opdoc_source::Order;

use super::lines::{Line, char_width, dedent};
use super::markers::is_grid_border;
use super::{Parsed, Parser};
use crate::{Cell, Kind, Table};

/// A line that can be cut by column.
pub(super) struct Columns<'a> {
    text: &'a str,
    /// The byte at which each column starts. Empty for ASCII.
    offsets: Vec<usize>,
}

impl<'a> Columns<'a> {
    pub fn new(text: &'a str) -> Self {
        let starts =
            text.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at, char_width(character)));
        Self { text, offsets: if text.is_ascii() { Vec::new() } else { starts.collect() } }
    }

    pub fn width(&self) -> usize {
        if self.offsets.is_empty() { self.text.len() } else { self.offsets.len() }
    }

    fn offset(&self, column: usize) -> usize {
        if self.offsets.is_empty() {
            self.text.floor_char_boundary(column)
        } else {
            self.offsets.get(column).copied().unwrap_or(self.text.len())
        }
    }

    pub fn cut(&self, columns: Range<usize>) -> &'a str {
        &self.text[self.offset(columns.start)..self.offset(columns.end)]
    }

    fn at(&self, column: usize) -> u8 {
        self.text.as_bytes().get(self.offset(column)).copied().unwrap_or(b' ')
    }
}

/// The lines and columns of a cell's borders.
#[derive(Clone, Copy)]
struct Frame {
    top: usize,
    left: usize,
    bottom: usize,
    right: usize,
}

struct Grid<'a> {
    lines: Vec<Columns<'a>>,
    /// The line of `=` under the header.
    separator: Option<usize>,
    /// Looks left: a drawing full of false corners must not take quadratic time.
    budget: usize,
}

impl Grid<'_> {
    fn at(&mut self, line: usize, column: usize) -> Option<u8> {
        self.budget = self.budget.checked_sub(1)?;
        let line_of = self.lines.get(line).filter(|line| column < line.width())?;
        Some(match line_of.at(column) {
            b'=' if Some(line) == self.separator => b'-',
            mark => mark,
        })
    }

    /// Follows the borders clockwise from a top left corner.
    fn trace(&mut self, top: usize, left: usize) -> Option<Frame> {
        for right in left + 1.. {
            match self.at(top, right)? {
                b'-' => continue,
                b'+' => {}
                _ => break,
            }
            for bottom in top + 1.. {
                match self.at(bottom, right) {
                    Some(b'|') => continue,
                    Some(b'+') => {}
                    _ => break,
                }
                if self.at(bottom, left) == Some(b'+')
                    && (left..right).rev().all(|column| matches!(self.at(bottom, column), Some(b'+' | b'-')))
                    && (top..bottom).all(|line| matches!(self.at(line, left), Some(b'+' | b'|')))
                {
                    return Some(Frame { top, left, bottom, right });
                }
            }
        }
        None
    }

    /// Every cell in reading order, if together they fill the table.
    fn frames(&mut self) -> Option<Vec<Frame>> {
        let (last_line, last_column) = (self.lines.len() - 1, self.lines[0].width() - 1);
        let mut filled_to = vec![0; last_column];
        let mut corners = BinaryHeap::from([Reverse((0, 0))]);
        let mut frames = Vec::new();
        while let Some(Reverse((top, left))) = corners.pop() {
            if top == last_line || left == last_column || top < filled_to[left] {
                continue;
            }
            let Some(frame) = self.trace(top, left) else { continue };
            for filled in &mut filled_to[left..frame.right] {
                (std::mem::replace(filled, frame.bottom) == top).then_some(())?;
            }
            corners.extend([Reverse((top, frame.right)), Reverse((frame.bottom, left))]);
            frames.push(frame);
        }
        filled_to.iter().all(|filled| *filled == last_line).then_some(frames)
    }
}

fn is_separator(line: &str) -> bool {
    line.starts_with("+=") && line.ends_with("=+") && line.bytes().all(|byte| matches!(byte, b'+' | b'='))
}

impl<'a> Parser<'a> {
    pub(super) fn grid_table(&mut self, lines: &[Line<'a>]) -> Parsed {
        let drawn = lines.iter().take_while(|line| line.text.starts_with(['+', '|'])).count();
        let Some(last) = (2..drawn).rfind(|line| is_grid_border(lines[*line].text)) else {
            return self.malformed("this table has no bottom border", &lines[..drawn]);
        };
        let lines = &lines[..=last];
        let columns: Vec<Columns> = lines.iter().map(|line| Columns::new(line.text)).collect();
        let width = columns[0].width();
        if let Some(ragged) = columns.iter().position(|line| line.width() != width) {
            self.warn("this line does not end at the table's right border", &lines[ragged]);
            return (Kind::Malformed(self.text(lines)), lines.len());
        }
        let separator = lines.iter().position(|line| is_separator(line.text));
        let mut grid = Grid { lines: columns, separator, budget: 32 * width * lines.len() };
        match grid.frames() {
            Some(frames) => (Kind::Table(self.fill(&grid, &frames)), lines.len()),
            None => self.malformed("the borders of this table's cells do not meet", lines),
        }
    }

    fn fill(&mut self, grid: &Grid<'a>, frames: &[Frame]) -> Table {
        let edges = |edge: fn(&Frame) -> usize| {
            let mut edges: Vec<usize> = frames.iter().map(edge).collect();
            edges.order();
            edges.dedup();
            edges
        };
        let (tops, lefts) = (edges(|frame| frame.top), edges(|frame| frame.left));
        let index = |edges: &[usize], edge: usize| edges.partition_point(|other| *other < edge);
        let mut rows = vec![Vec::new(); tops.len()];
        for frame in frames {
            let inside = grid.lines[frame.top + 1..frame.bottom].iter();
            let mut lines: Vec<Line> =
                inside.map(|line| Line::new(line.cut(frame.left + 1..frame.right))).collect();
            dedent(&mut lines);
            let (row, column) = (index(&tops, frame.top), index(&lefts, frame.left));
            rows[row].push(Cell {
                column,
                column_span: index(&lefts, frame.right) - column,
                row_span: index(&tops, frame.bottom) - row,
                body: self.blocks(&mut lines),
            });
        }
        let header_rows = grid.separator.map_or(0, |line| index(&tops, line));
        Table { columns: lefts.len(), header_rows, rows, alignments: Vec::new() }
    }
}
