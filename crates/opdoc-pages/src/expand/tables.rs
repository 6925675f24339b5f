//! `list-table` and `csv-table` as tables.

use opdoc_rst::{Block, Cell, Directive, Kind, Table};
use opdoc_source::Text;
use opdoc_sphinx::dialect;

/// Takes the directive's body, unless that is not a list of lists.
pub fn from_list(directive: &mut Directive) -> Option<Table> {
    let is_row = |row: &Vec<Block>| matches!(row[..], [Block { kind: Kind::List { .. }, .. }]);
    let [Block { kind: Kind::List { items: rows, .. }, .. }] = &mut directive.body[..] else { return None };
    if !rows.iter().all(is_row) {
        return None;
    }
    let rows = std::mem::take(rows).into_iter().flatten().filter_map(|row| match row.kind {
        Kind::List { items, .. } => Some(items),
        _ => None,
    });
    Some(table(rows.collect(), header_rows(directive)))
}

pub fn from_csv(directive: &Directive) -> Table {
    let character = |option, usual| match directive.option(option).map(Text::as_str) {
        Some("tab") => '\t',
        Some("space") => ' ',
        written => written.and_then(|written| written.chars().next()).unwrap_or(usual),
    };
    let records = |text| records(text, character("delim", ','), character("quote", '"'));
    let header = directive.option("header").map(records).unwrap_or_default();
    let header_rows = header.len().saturating_add(header_rows(directive));
    let cells =
        |record: Vec<Text>| record.iter().map(|cell| dialect::parse(cell, directive.syntax).blocks).collect();
    table(header.into_iter().chain(records(&directive.content)).map(cells).collect(), header_rows)
}

fn header_rows(directive: &Directive) -> usize {
    directive.option("header-rows").and_then(|count| count.parse().ok()).unwrap_or(0)
}

fn table(rows: Vec<Vec<Vec<Block>>>, header_rows: usize) -> Table {
    let cells =
        |row: Vec<Vec<Block>>| row.into_iter().enumerate().map(|(at, body)| Cell::single(at, body)).collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(1);
    Table { columns, header_rows, rows: rows.into_iter().map(cells).collect(), alignments: Vec::new() }
}

/// Read here, not by a library, so that each cell keeps its origin.
fn records(text: &Text, delimiter: char, quote: char) -> Vec<Vec<Text>> {
    let (mut records, mut record) = (Vec::new(), Vec::new());
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut cell = Text::default();
        rest = rest.trim_start_matches(' ');
        while let Some(quoted) = rest.strip_prefix(quote) {
            let (inside, after) = quoted.split_once(quote).unwrap_or((quoted, &quoted[quoted.len()..]));
            // A doubled quote stands for itself.
            let end = inside.len() + if after.starts_with(quote) { quote.len_utf8() } else { 0 };
            cell.push_slice(text, text.range_of(&quoted[..end]));
            rest = after;
        }
        let (plain, after) = rest.split_at(rest.find([delimiter, '\n']).unwrap_or(rest.len()));
        cell.push_slice(text, text.range_of(plain));
        record.push(cell);
        rest = after.strip_prefix(delimiter).unwrap_or(after);
        if rest.len() == after.len() || rest.is_empty() {
            records.push(std::mem::take(&mut record));
            rest = rest.trim_start_matches(['\n', ' ']);
        }
    }
    records
}
