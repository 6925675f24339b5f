//! Where a section starts and ends.

use std::ops::Range;

use super::{Line, Options};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Google,
    Numpy,
}

#[derive(Clone, Copy)]
pub enum Section {
    /// The fields for a description and for a type.
    Parameters(&'static str, &'static str),
    Attributes,
    Methods,
    Raises(&'static str),
    Results(&'static str),
    SeeAlso,
    Admonition(&'static str),
    Rubric,
}

fn named(title: &str) -> Option<Section> {
    const ADMONITIONS: [&str; 10] =
        ["attention", "caution", "danger", "error", "hint", "important", "note", "tip", "todo", "warning"];
    Some(match title.to_lowercase().as_str() {
        "args" | "arguments" | "parameters" | "other parameters" | "receive" | "receives" => {
            Section::Parameters("param", "type")
        }
        "keyword args" | "keyword arguments" => Section::Parameters("keyword", "kwtype"),
        "attributes" => Section::Attributes,
        "methods" => Section::Methods,
        "raise" | "raises" => Section::Raises("raises"),
        "warn" | "warns" => Section::Raises("warns"),
        "return" | "returns" => Section::Results("returns"),
        "yield" | "yields" => Section::Results("yields"),
        "see also" => Section::SeeAlso,
        "warnings" => Section::Admonition("warning"),
        "example" | "examples" | "notes" | "references" => Section::Rubric,
        other => Section::Admonition(ADMONITIONS.iter().find(|name| **name == other)?),
    })
}

/// The section that `lines` start with, and the lines of its content.
pub fn at_start(lines: &[Line], options: Options) -> Option<(Section, Style, Range<usize>)> {
    if let Some(section) = underlined(lines).filter(|_| options.numpy) {
        let is_gap = |at: usize| lines[at].is_blank() && lines.get(at + 1).is_some_and(Line::is_blank);
        let ends = |at: &usize| is_gap(*at) || underlined(&lines[*at..]).is_some();
        return Some((section, Style::Numpy, 2..(2..lines.len()).find(ends).unwrap_or(lines.len())));
    }
    let section = named(lines[0].words.strip_suffix(':').filter(|_| options.google)?)?;
    let indent = lines[1..].iter().find(|line| !line.is_blank())?.indent;
    let inside = lines[1..].iter().take_while(|line| line.is_blank() || line.indent >= indent);
    (indent > lines[0].indent).then(|| (section, Style::Google, 1..1 + inside.count()))
}

fn underlined(lines: &[Line]) -> Option<Section> {
    let rule = lines.get(1).filter(|rule| rule.indent == lines[0].indent)?.words;
    let is_rule = rule.len() >= 2 && rule.bytes().all(|mark| b"=-`:'\"~^_*+#<>".contains(&mark));
    is_rule.then(|| named(lines[0].words))?
}
