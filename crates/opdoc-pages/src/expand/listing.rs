//! The part of a file that `literalinclude` shows.

use opdoc_rst::Directive;
use opdoc_source::Text;

/// Applies the options in Sphinx's order: object, start, end, lines, then the added lines.
pub fn select(directive: &Directive, file: &Text) -> Result<Text, String> {
    let all: Vec<&str> = file.lines().collect();
    let mut lines = &all[..];
    if let Some(name) = directive.option("pyobject") {
        let found = name.split('.').try_fold(lines, definition);
        lines = found.ok_or_else(|| format!("it does not define `{name}`"))?;
    }
    let find = |lines: &[&str], words: &Text, skipped: usize| {
        let found = lines.iter().skip(skipped).position(|line| line.contains(words.as_str()));
        found.map(|at| at + skipped).ok_or_else(|| format!("no line of it holds `{words}`"))
    };
    if let Some(words) = directive.option("start-at") {
        lines = &lines[find(lines, words, 0)?..];
    } else if let Some(words) = directive.option("start-after") {
        lines = &lines[find(lines, words, 0)? + 1..];
    }
    if let Some(words) = directive.option("end-at") {
        lines = &lines[..=find(lines, words, 0)?];
    } else if let Some(words) = directive.option("end-before") {
        lines = &lines[..find(lines, words, 1)?];
    }
    let parts = match directive.option("lines") {
        Some(ranges) => numbered(lines, ranges).ok_or_else(|| format!("`{ranges}` names no lines of it"))?,
        None => vec![lines],
    };
    let mut listing = Text::default();
    if let Some(first) = directive.option("prepend") {
        listing.push(first);
        listing.push_str("\n");
    }
    for line in parts.into_iter().flatten() {
        if listing.len() > crate::limits::EXPANDED_BYTES {
            break;
        }
        listing.push_slice(file, file.range_of(line));
        listing.push_str("\n");
    }
    listing.push(&directive.option("append").cloned().unwrap_or_default());
    Ok(listing.slice(listing.range_of(listing.trim_end().trim_start_matches('\n'))))
}

/// `1,3,5-10,20-`
fn numbered<'l, 'a>(lines: &'l [&'a str], ranges: &str) -> Option<Vec<&'l [&'a str]>> {
    let part = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let number = |text: &str, open: usize| {
            if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
        };
        lines.get(number(first, 1)?.checked_sub(1)?..number(last, lines.len())?.min(lines.len()))
    };
    ranges.split(',').map(part).collect()
}

/// The outermost `def` or `class` of that name, with its decorators.
fn definition<'l, 'a>(lines: &'l [&'a str], name: &str) -> Option<&'l [&'a str]> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let defines = |at: &usize| {
        let rest = ["def ", "async def ", "class "]
            .iter()
            .find_map(|word| lines[*at].trim_start().strip_prefix(word));
        rest.and_then(|rest| rest.strip_prefix(name)).is_some_and(|rest| rest.starts_with(['(', ':', '[']))
    };
    let at = (0..lines.len()).filter(defines).min_by_key(|at| indent(lines[*at]))?;
    let decorators = lines[..at].iter().rev().take_while(|line| line.trim_start().starts_with('@')).count();
    let mut is_in_string = false;
    let body = lines[at + 1..].iter().take_while(|line| {
        let was_in_string = is_in_string;
        is_in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        was_in_string
            || line.trim().is_empty()
            || indent(line) > indent(lines[at])
            || line.trim().starts_with(')')
    });
    Some(&lines[at - decorators..=at + body.count()])
}
