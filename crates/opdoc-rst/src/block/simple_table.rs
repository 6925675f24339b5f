//! Tables whose columns are marked by runs of `=`.

use std::ops::Range;

use super::grid_table::Columns;
use super::lines::{Line, dedent, until_blank};
use super::markers::is_simple_border;
use super::{Parsed, Parser};
use crate::{Cell, Kind, Table};

/// Cells that a table may have for each byte of it. Short lines under a wide border would cost far more.
const CELLS_PER_BYTE: usize = 4;

impl<'a> Parser<'a> {
    pub(super) fn simple_table(&mut self, lines: &[Line<'a>]) -> Parsed {
        let mut borders = (1..lines.len()).filter(|line| is_simple_border(lines[*line].text));
        let bottom = borders.next().and_then(|first| {
            if lines.get(first + 1).is_none_or(Line::is_blank) { Some(first) } else { borders.next() }
        });
        let Some(bottom) = bottom else {
            let message = "this table has no bottom border, or no blank line after it";
            return self.malformed(message, &lines[..until_blank(lines)]);
        };
        let lines = &lines[..=bottom];
        match self.rows(lines) {
            Ok(table) => (Kind::Table(table), lines.len()),
            Err((line, message)) => {
                self.warn(message, &lines[line]);
                (Kind::Malformed(self.text(lines)), lines.len())
            }
        }
    }

    fn rows(&mut self, lines: &[Line<'a>]) -> Result<Table, (usize, &'static str)> {
        let columns = runs(lines[0].text);
        if columns.len() * lines.len()
            > CELLS_PER_BYTE * lines.iter().map(|line| line.text.len() + 1).sum::<usize>()
        {
            return Err((0, "this table has far more cells than text"));
        }
        let cut: Vec<Columns> = lines.iter().map(|line| Columns::new(line.text)).collect();
        let mut table = Table { columns: columns.len(), ..Table::default() };
        let (mut start, mut has_text) = (1, false);
        for (at, line) in lines.iter().enumerate().skip(1) {
            let is_border = is_simple_border(line.text);
            let is_underline =
                line.text.starts_with('-') && line.text.bytes().all(|byte| b"- ".contains(&byte));
            let mut row = |spans: &[Range<usize>]| {
                let misfit = "text stands between this table's columns, or a rule does not line up with them";
                let cells = self.row(&cut[start..at], spans, &columns).ok_or((start, misfit))?;
                table.rows.push(cells);
                Ok(())
            };
            if is_border || is_underline {
                if line.text.len() != lines[0].text.len() {
                    return Err((at, "this rule is not as long as the table's top border"));
                }
                row(&runs(line.text))?;
                if is_border && at + 1 < lines.len() {
                    table.header_rows = table.rows.len();
                }
                (start, has_text) = (at + 1, false);
            } else if !cut[at].cut(columns[0].clone()).trim().is_empty() {
                if has_text {
                    row(&columns)?;
                }
                (start, has_text) = (at, true);
            } else if !has_text {
                start = at + 1;
            }
        }
        Ok(table)
    }

    /// Cuts `lines` at `spans`, each of which must cover whole `columns`. The last may overflow.
    fn row(
        &mut self,
        lines: &[Columns<'a>],
        spans: &[Range<usize>],
        columns: &[Range<usize>],
    ) -> Option<Vec<Cell>> {
        let (mut cells, mut column) = (Vec::new(), 0);
        for (index, span) in spans.iter().enumerate() {
            (columns.get(column)?.start == span.start).then_some(())?;
            let column_span = 1 + columns[column..].iter().position(|column| column.end == span.end)?;
            let (end, next) =
                spans.get(index + 1).map_or((usize::MAX, usize::MAX), |next| (span.end, next.start));
            lines.iter().all(|line| line.cut(end..next).trim().is_empty()).then_some(())?;
            let mut inside: Vec<Line> =
                lines.iter().map(|line| Line::new(line.cut(span.start..end))).collect();
            dedent(&mut inside);
            cells.push(Cell { column, column_span, row_span: 1, body: self.blocks(&mut inside) });
            column += column_span;
        }
        Some(cells)
    }
}

/// The columns that a border's marks cover.
fn runs(border: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let all = border.split(' ').map(|run| {
        let range = start..start + run.len();
        start = range.end + 1;
        range
    });
    all.filter(|run| !run.is_empty()).collect()
}
