//! Tables: in Markdown's own syntax where it can hold them, and otherwise in HTML around Markdown cells.

use opdoc_rst::{Alignment, Block, Cell, Kind, Table};
use opdoc_source::Span;

use super::Renderer;
use crate::markdown::Line;

fn fits_on_a_line(cell: &Cell) -> bool {
    let is_prose =
        |block: &Block| matches!(block.kind, Kind::Paragraph(_) | Kind::Lines(_) | Kind::Comment(_));
    cell.column_span == 1 && cell.row_span == 1 && cell.body.iter().all(is_prose)
}

impl Renderer<'_> {
    pub(super) fn table(&mut self, table: &Table, span: Span) {
        if table.header_rows > 1 || !table.rows.iter().flatten().all(fits_on_a_line) {
            return self.html_table(table);
        }
        let (header, body) = table.rows.split_at(table.header_rows.min(table.rows.len()));
        self.row(header.first().map_or(&[], Vec::as_slice), table.columns, span);
        let rules = (0..table.columns).map(|column| match table.alignments.get(column) {
            Some(Alignment::Left) => " :-- |",
            Some(Alignment::Center) => " :-: |",
            Some(Alignment::Right) => " --: |",
            Some(Alignment::None) | None => " --- |",
        });
        self.out.raw(&format!("|{}", rules.collect::<String>()));
        for cells in body {
            self.row(cells, cells.len(), span);
        }
        self.out.end_block();
    }

    fn row(&mut self, cells: &[Cell], columns: usize, table: Span) {
        let mut texts: Vec<String> =
            cells.iter().map(|cell| self.cell(cell).as_str().replace('|', "\\|")).collect();
        texts.resize(columns, String::new());
        let first = cells.iter().find_map(|cell| cell.body.first());
        self.out.written("| ", &texts.join(" | "), " |", first.map_or(table, |block| block.span));
    }

    fn cell(&mut self, cell: &Cell) -> Line {
        let mut line = Line::default();
        for prose in cell.body.iter().flat_map(Block::prose) {
            line.raw(if line.is_empty() { "" } else { "<br>" });
            self.prose(prose, &mut line);
        }
        line
    }

    fn html_table(&mut self, table: &Table) {
        self.out.raw("<table>");
        for (row, cells) in table.rows.iter().enumerate() {
            self.out.raw("<tr>");
            let tag = if row < table.header_rows { "th" } else { "td" };
            for cell in cells {
                let attribute =
                    |name, span| if span > 1 { format!(" {name}=\"{span}\"") } else { String::new() };
                let spans = attribute("colspan", cell.column_span) + &attribute("rowspan", cell.row_span);
                self.out.raw(&format!("<{tag}{spans}>"));
                self.out.end_block();
                self.blocks(&cell.body);
                self.out.raw(&format!("</{tag}>"));
            }
            self.out.raw("</tr>");
        }
        self.out.raw("</table>");
        self.out.end_block();
    }
}
