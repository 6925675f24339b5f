//! GitHub-flavoured Markdown, written so that text stays text. Knows no reStructuredText.

mod line;
mod writer;

pub use line::Line;
pub use writer::Writer;

/// The id that GitHub gives the first heading with these words.
pub fn slug(title: &str) -> String {
    let kept = title.trim().chars().filter(|c| c.is_alphanumeric() || " \n-_".contains(*c));
    kept.flat_map(char::to_lowercase).map(|c| if c.is_whitespace() { '-' } else { c }).collect()
}

/// Enough backticks to enclose `code`, and at least `fewest`.
fn ticks_around(code: &str, fewest: usize) -> String {
    let longest = if code.contains('`') { code.split(|c| c != '`').map(str::len).max() } else { None };
    "`".repeat(fewest.max(longest.unwrap_or(0) + 1))
}
