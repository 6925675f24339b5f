//! Splits `.Doc` text into a summary, a description and the docs of each argument.

use opdoc_schema::{Oddity, OddityKind, Part};
use opdoc_source::{Diagnostic, Edit, Fix, Span, Text, nearest};

use super::spec::{is_name_part, is_space};
use crate::{Op, did_you_mean};

pub fn split(doc: &Text, call: Span, op: &mut Op) {
    let lines: Vec<&str> = doc.split('\n').map(|line| line.trim_end_matches(is_space)).collect();
    let [summary, body @ ..] = without_blank_ends(&lines) else { return };
    op.def.summary = joined(doc, [*summary]);
    let (description, entries) =
        body.split_at(body.iter().position(|line| heading(line).is_some()).unwrap_or(body.len()));
    op.def.description = joined(doc, without_blank_ends(description).iter().copied());

    let span = |part: &str| doc.span_of(doc.range_of(part)).unwrap_or(call);
    for entry in entries.chunk_by(|_, line| heading(line).is_none()) {
        let Some((name, first)) = heading(entry[0]) else { continue };
        let later = &without_blank_ends(entry)[1..];
        let indents = later.iter().filter(|line| !line.is_empty());
        let margin = indents.map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
        let text =
            joined(doc, [first].into_iter().chain(later.iter().map(|line| &line[margin.min(line.len())..])));
        let found = op.def.descriptions_mut().find(|(other, _)| ***other == *name);
        if let Some((_, description)) = found {
            if !description.is_empty() {
                let span = description.span().unwrap_or(call);
                op.oddities.push(Oddity { kind: OddityKind::DroppedDuplicate, subject: name.into(), span });
            }
            *description = text;
        } else if [Part::Inputs, Part::Outputs, Part::Attributes].into_iter().all(|part| op.knows_all(part)) {
            let error = unknown_name(doc, name, span(name), op);
            op.diagnostics.push(error);
        }
    }

    for (name, _) in
        body.iter().filter(|line| heading(line).is_none()).filter_map(|line| heading(line.trim_start()))
    {
        if op.def.descriptions_mut().any(|(other, description)| **other == *name && description.is_empty()) {
            op.oddities.push(Oddity {
                kind: OddityKind::IndentedArgumentDoc,
                subject: name.into(),
                span: span(name),
            });
        }
    }
}

fn unknown_name(doc: &Text, name: &str, span: Span, op: &mut Op) -> Diagnostic {
    let near = nearest(name, op.def.descriptions_mut().map(|(other, _)| other.as_str()));
    let (hint, title, text) = match near {
        Some(near) => (did_you_mean(Some(near)), format!("Change to `{near}`"), near.to_owned()),
        None => (
            "; a word and a colon at the start of a line open an argument's doc".into(),
            "Indent the line by a space".into(),
            format!(" {name}"),
        ),
    };
    let message = format!("No matching input/output/attr for name '{name}'{hint}");
    let fix =
        doc.exact_span_of(doc.range_of(name)).map(|span| Fix { title, edits: vec![Edit { span, text }] });
    Diagnostic { fix, ..Diagnostic::error("invalid-doc", message, span) }
}

/// The name and the text of a line such as `x: The input.`
fn heading(line: &str) -> Option<(&str, &str)> {
    let (name, after) = line.split_at(line.find(|it| !is_name_part(it))?);
    let text = after.trim_start_matches(is_space).strip_prefix(':')?;
    name.starts_with(|it: char| it.is_ascii_alphabetic()).then(|| (name, text.trim_start_matches(is_space)))
}

fn without_blank_ends<'a, 'b>(mut lines: &'a [&'b str]) -> &'a [&'b str] {
    while let ["", rest @ ..] | [rest @ .., ""] = lines {
        lines = rest;
    }
    lines
}

fn joined<'a>(doc: &Text, lines: impl IntoIterator<Item = &'a str>) -> Text {
    let mut text = Text::default();
    for (nth, line) in lines.into_iter().enumerate() {
        text.push_str(if nth > 0 { "\n" } else { "" });
        text.push_slice(doc, doc.range_of(line));
    }
    text
}
