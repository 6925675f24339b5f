//! Comments that silence findings: `opdoc: ignore[rule, rule]` and `opdoc: ignore-file[rule]`.

use opdoc_schema::{Framework, Operator};
use opdoc_source::{Edit, Files, Fix, Language, SourceFile, Span};

use crate::field::Field;

const MARKER: &str = "opdoc:";

pub(crate) struct Comment {
    /// The lines that it speaks for: its own and, if it has that to itself, the next line of code.
    lines: [u32; 2],
    is_for_file: bool,
    /// Every rule, if there are none.
    pub rules: Vec<(String, Span)>,
}

pub(crate) struct Comments(pub Vec<Comment>);

/// How a line comment opens in a file of this language.
fn opener(language: Language) -> Option<&'static str> {
    match language {
        Language::Python | Language::Pbtxt => Some("#"),
        Language::Json => None,
        _ => Some("//"),
    }
}

pub(crate) fn comments(file: &SourceFile) -> Comments {
    let text = file.text();
    let Some(opener) = opener(file.language()) else { return Comments(Vec::new()) };
    let comments = text.match_indices(MARKER).filter_map(|(at, _)| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let code = before.strip_suffix(opener).or(before.strip_suffix("/*"))?;
        let rest = text[at + MARKER.len()..].split('\n').next()?.trim_start().strip_prefix("ignore")?;
        let (is_for_file, rest) = rest.strip_prefix("-file").map_or((false, rest), |rest| (true, rest));
        let names = rest.trim_start().strip_prefix('[').map(|list| list.split(']').next().unwrap_or(list));
        let rules = names.into_iter().flat_map(|list| list.split(',')).map(str::trim).map(|name| {
            let start = name.as_ptr() as usize - text.as_ptr() as usize;
            (name.to_owned(), file.span(start..start + name.len()))
        });
        let line = file.line(at as u32);
        let is_alone =
            code.trim_end_matches([' ', '\t', '/']).chars().next_back().is_none_or(|it| it == '\n');
        let later = text[at..].lines().skip(1).take_while(|line| line.trim_start().starts_with(opener));
        let next = if is_alone { line + 1 + later.count() as u32 } else { line };
        Some(Comment { lines: [line, next], is_for_file, rules: rules.collect() })
    });
    Comments(comments.collect())
}

/// Whether a comment silences `rule` at `span`: one at the finding, or at a declaration, a
/// constant, a helper or a registration that leads to it.
pub(crate) fn covers(files: &Files, rule: &str, span: Span, operator: Option<&Operator>) -> bool {
    let is_silenced = |anchor: Span| {
        files.get(anchor.file).is_some_and(|file| {
            file.derived(comments).0.iter().any(|comment| {
                (comment.rules.is_empty()
                    || comment.rules.iter().any(|(name, _)| name == rule || name == "all"))
                    && (comment.is_for_file || comment.lines.contains(&file.line(anchor.start)))
            })
        })
    };
    let Some(operator) = operator else { return is_silenced(span) };
    let has_comments =
        |it: &Span| files.get(it.file).is_some_and(|file| !file.derived(comments).0.is_empty());
    [span, operator.extent].iter().any(has_comments)
        && anchors(files, span, operator).into_iter().any(is_silenced)
}

fn anchors(files: &Files, span: Span, operator: &Operator) -> Vec<Span> {
    let mut anchors = vec![span, operator.span, operator.extent];
    anchors.extend(operator.sources.iter().filter(|source| source.contains(span)));
    for field in Field::all(operator) {
        let holds = |it: Span| it.file == span.file && (it.start..=it.end).contains(&span.start);
        if holds(field.declaration) || field.text.pieces().iter().any(|piece| holds(piece.span)) {
            anchors.extend(field.text.span().into_iter().chain([field.declaration]));
        }
    }
    // TensorFlow's texts are cut from one literal, which opens above them.
    if operator.framework == Framework::TensorFlow && operator.extent.contains(span) {
        let call = files.slice(Span { end: span.start, ..operator.extent }).rfind(".Doc(");
        anchors.extend(call.map(|at| Span { start: operator.extent.start + at as u32, ..span }));
    }
    anchors
}

/// Puts a comment that silences `rule` above the line at which `anchor` starts.
pub fn fix(files: &Files, rule: &str, anchor: Span) -> Option<Fix> {
    let file = files.get(anchor.file)?;
    let (before, _) = file.text().split_at_checked(anchor.start as usize)?;
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    // A line comment would end a macro's definition.
    if before[..start].trim_end().ends_with('\\') {
        return None;
    }
    let indent = &before[start..before.len() - before[start..].trim_start().len()];
    let text = format!("{indent}{} {MARKER} ignore[{rule}]\n", opener(file.language())?);
    Some(Fix {
        title: format!("Silence `{rule}` here"),
        edits: vec![Edit { span: file.span(start..start), text }],
    })
}
