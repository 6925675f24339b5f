use serde::{Deserialize, Serialize};

/// A range in a file, for people (`line`, `column`) and for editors (`from`, `to`).
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// UTF-16 offsets in the text with `\n` line ends and no BOM.
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A diagnostic or a lint finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    /// A lint rule's name, or a diagnostic's code such as `syntax` or `unresolved`.
    pub code: String,
    pub message: String,
    pub operator: Option<String>,
    pub place: Place,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub place: Place,
    pub text: String,
}

/// Markdown, ready to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub markdown: String,
    /// Sanitised. An element's `data-line` is its line in `markdown`, and an empty comment precedes each block.
    pub html: String,
    #[serde(with = "crate::packed_origins")]
    pub origins: Vec<Origin>,
}

/// Where the words on a line of Markdown were written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// From 1.
    pub line: u32,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextFile {
    pub path: String,
    pub text: String,
}

/// A file's bytes, in the encoding and with the line ends that it came with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFile {
    pub path: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl From<TextFile> for SavedFile {
    fn from(file: TextFile) -> Self {
        Self { path: file.path, bytes: file.text.into_bytes() }
    }
}

/// How a report is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Github,
}

/// "1 operator", "2 operators".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether anything among `problems` left a result incomplete.
pub fn has_errors(problems: &[Problem]) -> bool {
    problems.iter().any(|problem| problem.severity == Severity::Error)
}
