//! A change to a file, in two columns.

use opdoc_protocol::convert::{FileChange, Line, Row};
use similar::{DiffTag, TextDiff};

const CONTEXT_LINES: usize = 3;

/// `old` is absent for a new file.
pub fn side_by_side(path: &str, old: Option<&str>, new: &str) -> FileChange {
    let before = old.unwrap_or_default();
    let (old_lines, new_lines): (Vec<&str>, Vec<&str>) = (before.lines().collect(), new.lines().collect());
    let rows = |change: &similar::DiffOp| {
        let (tag, from, to) = change.as_tag_tuple();
        let line = |lines: &[&str], range: &std::ops::Range<usize>, nth| {
            let at = range.clone().nth(nth)?;
            Some(Line { number: at as u32 + 1, text: (*lines.get(at)?).into() })
        };
        let row = |nth| Row {
            old: line(&old_lines, &from, nth),
            new: line(&new_lines, &to, nth),
            is_changed: tag != DiffTag::Equal,
        };
        (0..from.len().max(to.len())).map(row).collect::<Vec<_>>()
    };
    let groups = TextDiff::from_lines(before, new).grouped_ops(CONTEXT_LINES);
    let hunks = groups.iter().map(|group| group.iter().flat_map(rows).collect()).collect();
    FileChange { path: path.into(), is_new: old.is_none(), hunks }
}
