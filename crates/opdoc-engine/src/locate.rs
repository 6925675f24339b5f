//! From spans in bytes to the protocol's places. Those count in UTF-16, as editors do.

use opdoc_protocol::{Edit, Fix, Origin, Place, Preview, Problem, Severity};
use opdoc_source::{self as source, Diagnostic, Files, SourceFile, Span, Text};

pub fn place(files: &Files, span: Span) -> Place {
    files.get(span.file).map(|file| place_in(file, span)).unwrap_or_default()
}

pub fn place_in(file: &SourceFile, span: Span) -> Place {
    let (start, end) = (file.position(span.start), file.position(span.end));
    Place {
        file: file.path().into(),
        line: start.line,
        column: start.column,
        from: start.utf16,
        to: end.utf16,
    }
}

pub fn span(files: &Files, place: &Place) -> Option<Span> {
    let file = files.find(&place.file)?;
    Some(Span {
        file: file.id(),
        start: file.offset_of_utf16(place.from),
        end: file.offset_of_utf16(place.to),
    })
}

pub fn fix(files: &Files, fix: &source::Fix) -> Fix {
    let edits = fix.edits.iter().map(|edit| Edit { place: place(files, edit.span), text: edit.text.clone() });
    Fix { title: fix.title.clone(), edits: edits.collect() }
}

pub fn problem(files: &Files, diagnostic: &Diagnostic) -> Problem {
    Problem {
        severity: match diagnostic.severity {
            source::Severity::Error => Severity::Error,
            source::Severity::Warning => Severity::Warning,
            source::Severity::Note => Severity::Note,
        },
        code: diagnostic.code.into(),
        message: diagnostic.message.clone(),
        operator: None,
        place: place(files, diagnostic.span),
        fix: diagnostic.fix.as_ref().map(|it| fix(files, it)),
    }
}

/// Markdown with its HTML, and with the origin of the longest written part of each line. A fenced
/// block is one element on the page, so its lines, which can be thousands, share one origin.
pub fn preview(files: &Files, markdown: Text) -> Preview {
    let mut spans: Vec<(u32, Span)> = Vec::new();
    let mut fence_line = None;
    for (line, words) in (1..).zip(markdown.split('\n')) {
        if words.starts_with("```") {
            fence_line = fence_line.xor(Some(line));
        }
        let Some(span) = markdown.longest_span_of(markdown.range_of(words.trim())) else { continue };
        match spans.last_mut().zip(fence_line) {
            Some(((first, block), fence)) if *first > fence && block.to(span).contains(span) => {
                *block = block.to(span)
            }
            _ => spans.push((line, span)),
        }
    }
    let origins = spans.into_iter().map(|(line, span)| Origin { line, place: place(files, span) }).collect();
    Preview { html: opdoc_html::blocks(&markdown), markdown: markdown.into_string(), origins }
}
