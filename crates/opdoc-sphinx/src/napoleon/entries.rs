//! The entries of a section: each a name, a type and a description.

use super::sections::Style;
use super::{Line, margin};

#[derive(Default)]
pub struct Entry<'a, 'l> {
    pub name: &'a str,
    pub kind: &'a str,
    /// The part of the description on the entry's own line.
    pub beside: &'a str,
    pub below: &'l [Line<'a>],
}

impl Entry<'_, '_> {
    pub fn is_described(&self) -> bool {
        !self.beside.is_empty() || self.below.iter().any(|line| !line.is_blank())
    }

    /// Whether the description cannot go on from a label as one paragraph.
    pub fn starts_with_block(&self) -> bool {
        let opens =
            |line: &Line| ["- ", "* ", "1. ", ".. ", ">>>"].iter().any(|mark| line.words.starts_with(mark));
        self.beside.is_empty() && self.below.first().is_some_and(opens)
    }
}

/// Each line, whole as a name, with the lines indented below it.
fn hanging<'a, 'l>(mut lines: &'l [Line<'a>]) -> Vec<Entry<'a, 'l>> {
    let mut entries = Vec::new();
    while let Some((first, rest)) = lines.split_first() {
        let below = rest
            .iter()
            .take_while(|line| !first.is_blank() && (line.is_blank() || line.indent > first.indent));
        let (below, next) = rest.split_at(below.count());
        if !first.is_blank() {
            entries.push(Entry { name: first.words, below, ..Entry::default() });
        }
        lines = next;
    }
    entries
}

/// Entries such as exceptions, which have no type beside their name.
pub fn untyped<'a, 'l>(lines: &'l [Line<'a>], style: Style) -> Vec<Entry<'a, 'l>> {
    let split = |entry: Entry<'a, 'l>| match split_at_colon(entry.name).filter(|_| style == Style::Google) {
        Some((name, beside)) => Entry { name, beside, ..entry },
        None => entry,
    };
    hanging(lines).into_iter().map(split).collect()
}

/// `name (type): description`, or `name : type` above its description.
pub fn named<'a, 'l>(lines: &'l [Line<'a>], style: Style) -> Vec<Entry<'a, 'l>> {
    let split = |entry: Entry<'a, 'l>| {
        let typed = match style {
            Style::Google => {
                entry.name.split_once('(').and_then(|(name, rest)| Some((name, rest.rsplit_once(')')?.0)))
            }
            Style::Numpy => split_at_colon(entry.name),
        };
        match typed.filter(|(name, _)| !name.is_empty()) {
            Some((name, kind)) => Entry { name: name.trim(), kind: kind.trim(), ..entry },
            None => entry,
        }
    };
    untyped(lines, style).into_iter().map(split).collect()
}

/// What is returned or yielded. A lone word is the type, not the name.
pub fn results<'a, 'l>(lines: &'l [Line<'a>], style: Style) -> Vec<Entry<'a, 'l>> {
    if style == Style::Numpy {
        let typed = |entry: Entry<'a, 'l>| match entry.kind {
            "" => Entry { name: "", kind: entry.name, ..entry },
            _ => entry,
        };
        return named(lines, style).into_iter().map(typed).collect();
    }
    let lines = &lines[lines.iter().take_while(|line| line.is_blank()).count()..];
    vec![match lines.first().and_then(|first| split_at_colon(first.words)) {
        Some((kind, beside)) => Entry { name: "", kind, beside, below: &lines[1..] },
        None => Entry { below: lines, ..Entry::default() },
    }]
}

/// Whether a "See Also" section lists objects, as opposed to holding prose.
pub fn are_names(lines: &[Line]) -> bool {
    let margin = margin(lines);
    lines.iter().filter(|line| line.indent == margin).all(|line| {
        let names = split_at_colon(line.words).map_or(line.words, |(names, _)| names);
        names.split(',').all(|name| !name.trim().contains(' ')) && !line.words.contains("://")
    })
}

/// Splits at the first lone colon that is no part of a role or of code.
pub fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let mut at = 0;
    loop {
        at += line[at..].find([':', '`'])?;
        let rest = &line[at..];
        let name = rest[1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_+.:".contains(c));
        let role = &rest[..rest.len() - name.len()];
        if rest.starts_with('`') {
            let ticks = if rest.starts_with("``") { "``" } else { "`" };
            at += ticks.len() + rest[ticks.len()..].find(ticks).map_or(0, |end| end + ticks.len());
        } else if rest.starts_with("::") || role.len() > 2 && role.ends_with(':') && name.starts_with('`') {
            at += role.len();
        } else {
            return Some((line[..at].trim(), rest[1..].trim()));
        }
    }
}
