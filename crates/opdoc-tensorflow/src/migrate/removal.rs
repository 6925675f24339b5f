//! The edits that take one `.Doc` call out of its chain and leave every comment.

use std::ops::Range;

use opdoc_source::{Edit, SourceFile, Span};

use super::parts::{Kind, parts};

const SPACES: [char; 2] = [' ', '\t'];

/// The edits that remove `call` from the statement at `extent`, or why there are none.
pub fn removal(file: &SourceFile, extent: Span, call: Span) -> Result<Vec<Edit>, &'static str> {
    let text = file.text();
    let parts = parts(text, extent.range());
    let Range { start, end } = call.range();
    let (before, rest) = parts.split_at(parts.partition_point(|(_, part)| part.start < start));
    let (inside, _) = rest.split_at(rest.partition_point(|(_, part)| part.start < end));
    let of_kind =
        |kind| inside.iter().filter(move |(it, _)| *it == kind).map(|(_, part)| &text[part.clone()]);
    let code: Vec<&str> = of_kind(Kind::Code).collect();
    let last_code =
        before.iter().rposition(|(kind, _)| *kind == Kind::Code).filter(|_| extent.contains(call));
    let (Some(last_code), [".", "Doc", "(", .., ")"]) = (last_code, &code[..]) else {
        return Err("it is written in a macro or a helper, not in the op's own chain");
    };
    if of_kind(Kind::Directive).next().is_some() {
        return Err("it holds a preprocessor directive");
    }

    let edit = |range, text: &str| Edit { span: file.span(range), text: text.into() };
    let line = &text[text[..start].rfind('\n').map_or(0, |newline| newline + 1)..];
    let new_line = format!("\n{}", &line[..line.len() - line.trim_start_matches(SPACES).len()]);
    let comments: String = of_kind(Kind::Comment).map(|comment| format!("{comment}{new_line}")).collect();
    if !comments.is_empty() {
        return Ok(vec![edit(start..end, &comments)]);
    }
    let (code_end, between) = (before[last_code].1.end, &before[last_code + 1..]);
    let Some((_, last_between)) = between.last() else { return Ok(vec![edit(code_end..end, "")]) };

    // What follows the call must not join a comment or a directive above it.
    let mut edits = Vec::new();
    let mut after = text[end..].trim_start_matches(SPACES);
    if let Some(rest) =
        after.strip_prefix(';').filter(|_| between.iter().all(|(kind, _)| *kind == Kind::Comment))
    {
        edits.push(edit(code_end..code_end, ";"));
        after = rest.trim_start_matches(SPACES);
    }
    let from = if after.is_empty() || after.starts_with('\n') { last_between.end } else { start };
    edits.push(edit(from..text.len() - after.len(), ""));
    Ok(edits)
}
