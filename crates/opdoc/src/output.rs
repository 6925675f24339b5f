//! Results to standard output and to files, diagnostics to standard error.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::{Context, Result};
use opdoc_engine::locate;
use opdoc_protocol::{Problem, ReportFormat, Severity};
use opdoc_source::{Files, Span};

/// `--format` for a report.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

impl From<Format> for ReportFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
            Format::Markdown => Self::Markdown,
            Format::Github => Self::Github,
        }
    }
}

/// Prints a result. A reader that stops early, as `head` does, is no error.
pub fn print(result: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(result.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a line to standard error. If that fails there is nowhere left to say so.
pub fn say(message: impl Display) {
    // Standard error has no buffer, so the message goes in one piece.
    let _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Prints diagnostics to standard error.
pub fn report(files: &Files, problems: &[Problem]) {
    const SHOWN: usize = 100;
    let mut worst_first: Vec<&Problem> = problems.iter().collect();
    // A limit explains what is missing from the rest.
    worst_first.sort_by_key(|problem| (problem.code != "limit", problem.severity));
    for problem in worst_first.into_iter().take(SHOWN) {
        say(format_args!("{}\n", annotated(files, problem, &Renderer::styled())));
    }
    if problems.len() > SHOWN {
        say(format_args!("and {} more problems", problems.len() - SHOWN));
    }
}

/// A problem above the source line that it points at.
pub fn annotated(files: &Files, problem: &Problem, renderer: &Renderer) -> String {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let message = match &problem.operator {
        Some(operator) => format!("{operator}: {}", problem.message),
        None => problem.message.clone(),
    };
    let mut group = Group::with_title(level.primary_title(message).id(&problem.code));
    let place = &problem.place;
    if let Some((line, marked)) = locate::span(files, place).and_then(|span| marked_line(files, span)) {
        let snippet = Snippet::source(line).path(&place.file).line_start(place.line as usize);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(marked)));
    } else if !place.file.is_empty() {
        group = group
            .element(Origin::path(&place.file).line(place.line as usize).char_column(place.column as usize));
    }
    if let Some(fix) = &problem.fix {
        group = group.element(Level::HELP.message(&fix.title));
    }
    renderer.render(&[group])
}

/// The line on which a span starts and the span's part of it, unless the line is too long to lay out again and again.
fn marked_line(files: &Files, span: Span) -> Option<(&str, Range<usize>)> {
    const REACH: usize = 2000;
    let (text, Range { start, end }) = (files[span.file].text(), span.range());
    let before = text[text.ceil_char_boundary(start.saturating_sub(REACH))..start].rsplit('\n').next()?;
    let after = text[start..text.floor_char_boundary(start + REACH)].split('\n').next()?;
    let line = &text[start - before.len()..start + after.len()];
    (line.len() < REACH / 2).then(|| (line, before.len()..line.len().min(before.len() + end - start)))
}

/// What [`write_file`] may do to a file that exists, and how sure it makes of the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WriteMode {
    /// Output that can be generated again: replaced, with no wait for the disk.
    Generated,
    /// The user's own source: replaced, and on disk before this returns.
    Source,
    /// Never replaces a file, and is on disk before this returns.
    New,
}

/// Writes a whole file or nothing. A link is followed, and permissions are kept.
pub fn write_file(path: &Path, bytes: &[u8], mode: WriteMode) -> Result<()> {
    // Leaving an equal file alone keeps its date for build tools, and keeps `--watch` from seeing its own output.
    if mode == WriteMode::Generated && holds(path, bytes) {
        return Ok(());
    }
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
        let create = |path: &Path| fs::File::create_new(path);
        let mut draft = tempfile::Builder::new().prefix(".opdoc-").make_in(folder, create)?;
        draft.as_file_mut().write_all(bytes)?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        if mode != WriteMode::Generated {
            draft.as_file().sync_all()?;
        }
        if mode == WriteMode::New { draft.persist_noclobber(&target) } else { draft.persist(&target) }?;
        if mode != WriteMode::Generated && cfg!(unix) {
            fs::File::open(folder)?.sync_all()?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let mut buffer = vec![0; 1 << 16];
    let is_next = |mut file: &fs::File, part: &[u8], buffer: &mut [u8]| {
        file.read_exact(buffer).is_ok() && buffer == part
    };
    fs::metadata(path).is_ok_and(|saved| saved.is_file() && saved.len() == bytes.len() as u64)
        && fs::File::open(path).is_ok_and(|file| {
            bytes.chunks(buffer.len()).all(|part| is_next(&file, part, &mut buffer[..part.len()]))
        })
}
