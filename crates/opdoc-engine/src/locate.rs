//! From spans in bytes to the protocol's places. Offsets become UTF-16 here and nowhere else.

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

/// Markdown with its HTML, and with the origin of the longest written part of each line.
pub fn preview(files: &Files, markdown: Text) -> Preview {
    let mut origins = Vec::new();
    for (line, words) in (1..).zip(markdown.split('\n')) {
        let words = markdown.slice(markdown.range_of(words.trim()));
        if let Some(piece) = words.pieces().iter().max_by_key(|piece| piece.len) {
            origins.push(Origin { line, place: place(files, piece.span) });
        }
    }
    Preview { html: opdoc_html::fragment(&markdown), markdown: markdown.into_string(), origins }
}
