//! A doc string's paragraphs and code, kept in order and kept inside their section or cell.

use opdoc_source::Text;

use super::inline::{self, Context, Inline};

/// What an indented line means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indents {
    /// What it means in Markdown.
    Markdown,
    /// Caffe2's convention: two spaces set off code, even right below a sentence.
    TwoSpacesAreCode,
}

enum Block<'a> {
    Prose(Vec<&'a str>),
    Heading(&'a str),
    /// The opening line, if the author wrote one, and the lines within.
    Code(Option<&'a str>, Vec<&'a str>),
}

/// Appends a doc as blocks of Markdown, each followed by a blank line.
pub fn push_doc(out: &mut Text, doc: &Text, indents: Indents) {
    let writer = Inline::new(doc);
    for block in blocks(doc, indents) {
        match block {
            Block::Heading(title) => {
                out.push_str("#### ");
                writer.push(out, doc.range_of(title), Context::Paragraph);
            }
            Block::Prose(lines) => {
                let is_table = lines.iter().any(|line| is_table_rule(line));
                let paragraph = joined(doc, &lines, |_| "\n");
                let context = if is_table { Context::Table } else { Context::Paragraph };
                writer.over(&paragraph).push(out, 0..paragraph.len(), context);
            }
            Block::Code(opening, lines) => push_code(out, doc, opening, &lines),
        }
        out.push_str("\n\n");
    }
}

/// Appends lines of `doc` between fences that none of them can close.
pub fn push_code(out: &mut Text, doc: &Text, opening: Option<&str>, lines: &[&str]) {
    let longest = lines.iter().map(|line| inline::run_of_backticks(line.trim_start())).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    let margin = opening.map_or("", |line| &line[..indent(line)]);
    let language = opening.map_or("", |line| line.trim_start_matches([' ', '\t', '`', '~']));
    let language = language.split([' ', '`']).next().unwrap_or_default();
    out.push_str(&format!("{margin}{fence}{language}\n"));
    for line in lines {
        out.push_str(&margin[indent(line).min(margin.len())..]);
        out.push_slice(doc, doc.range_of(line));
        out.push_str("\n");
    }
    out.push_str(&format!("{margin}{fence}"));
}

/// Appends a doc as the one line of a table's cell.
pub fn push_cell(out: &mut Text, doc: &Text) {
    let writer = Inline::new(doc);
    if !doc.contains('\n') {
        return writer.push(out, doc.range_of(doc.trim()), Context::Cell);
    }
    for (nth, block) in blocks(doc, Indents::Markdown).into_iter().enumerate() {
        out.push_str(if nth > 0 { " <br> " } else { "" });
        match block {
            Block::Heading(title) => writer.push(out, doc.range_of(title), Context::Cell),
            Block::Prose(lines) => {
                let lines: Vec<&str> = lines.into_iter().map(str::trim).collect();
                let paragraph = joined(doc, &lines, |line| if is_list_item(line) { " <br> " } else { " " });
                writer.over(&paragraph).push(out, 0..paragraph.len(), Context::Cell);
            }
            Block::Code(_, lines) => {
                let lines: Vec<String> = lines.into_iter().map(inline::code).collect();
                out.push_str(&lines.join(" <br> "));
            }
        }
    }
}

fn joined(doc: &Text, lines: &[&str], separator_before: impl Fn(&str) -> &'static str) -> Text {
    let mut text = Text::default();
    for (nth, line) in lines.iter().enumerate() {
        text.push_str(if nth > 0 { separator_before(line) } else { "" });
        text.push_slice(doc, doc.range_of(line));
    }
    text
}

fn blocks(doc: &str, indents: Indents) -> Vec<Block<'_>> {
    let lines = dedented(doc);
    let mut blocks = Vec::new();
    let (mut rest, mut is_in_list, mut is_in_paragraph) = (&lines[..], false, false);
    while let [line, later @ ..] = rest {
        let continues = std::mem::take(&mut is_in_paragraph);
        rest = later;
        if line.is_empty() {
            continue;
        }
        let is_set_off = match indents {
            Indents::Markdown => indent(line) >= 4 && !continues,
            Indents::TwoSpacesAreCode => indent(line) >= 2 && !is_list_item(line),
        };
        is_in_list &= continues || indent(line) > 0;
        if let Some(fence) = opening_fence(line) {
            let end = later.iter().position(|line| closes(line, fence)).unwrap_or(later.len());
            let opening = if is_in_list { line } else { line.trim_start() };
            blocks.push(Block::Code(Some(opening), later[..end].to_vec()));
            rest = later.get(end + 1..).unwrap_or_default();
        } else if is_set_off && !is_in_list {
            let least = if indents == Indents::Markdown { 4 } else { 2 };
            let is_within =
                |line: &&&str| line.is_empty() || indent(line) >= least && opening_fence(line).is_none();
            let mut code = vec![*line];
            code.extend(later.iter().take_while(is_within));
            rest = &later[code.len() - 1..];
            while code.pop_if(|line| line.is_empty()).is_some() {}
            blocks.push(Block::Code(None, code));
        } else if let Some(title) = heading(line) {
            blocks.push(Block::Heading(title));
        } else if !continues && later.first().is_some_and(|next| is_underline(next)) {
            blocks.push(Block::Heading(line.trim_start()));
            rest = &later[1..];
        } else {
            // Jekyll starts a list or a table only after a blank line.
            let opens_list = is_list_item(line) && !is_in_list && !line.trim_start().starts_with(['+', '*']);
            let opens_table = later.first().is_some_and(|next| is_table_rule(next));
            is_in_list |= is_list_item(line);
            is_in_paragraph = true;
            match blocks.last_mut() {
                Some(Block::Prose(lines))
                    if continues && !opens_list && !opens_table && !is_underline(line) =>
                {
                    lines.push(line);
                }
                _ => blocks.push(Block::Prose(vec![line])),
            }
        }
    }
    blocks
}

/// The lines without the margin that they share, or the spaces at their ends.
fn dedented(doc: &str) -> Vec<&str> {
    let lines = || doc.split(['\n', '\r']).map(str::trim_end);
    let margin = lines().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines().map(|line| &line[margin.min(line.len())..]).collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn opening_fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let after = line.trim_start_matches(mark);
    let fence = &line[..line.len() - after.len()];
    let is_language = after.trim().chars().all(|it| it.is_alphanumeric() || "+-_#.{}".contains(it));
    (fence.len() >= 3 && is_language).then_some(fence)
}

fn closes(line: &str, fence: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(fence) && line.trim_start_matches(&fence[..1]).is_empty()
}

fn heading(line: &str) -> Option<&str> {
    let title = line.trim_start().strip_prefix('#')?.trim_start_matches('#');
    title.starts_with(' ').then(|| title.trim_start())
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_start();
    !line.is_empty() && ['-', '='].iter().any(|mark| line.trim_start_matches(*mark).is_empty())
}

fn is_list_item(line: &str) -> bool {
    let marker = line.trim_start().split_once(' ').map_or("", |(marker, _)| marker);
    matches!(marker, "-" | "*" | "+")
        || marker.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u8>().is_ok())
}

fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|it| "|-: ".contains(it))
}
