//! Everything that the page shows, as plain data. It changes only through [`Action`]s.

mod action;
mod answer;
mod comparing;
pub mod navigation;
mod preferences;
mod question;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use opdoc_protocol::convert::{Conversion, Migration};
use opdoc_protocol::coverage::{Changes, CoverageReport};
use opdoc_protocol::lessons::Lesson;
use opdoc_protocol::review::{Comparison, OperatorChanges, OperatorCoverageReport};
use opdoc_protocol::schemas::{Framework, OperatorEntry, OperatorPreview};
use opdoc_protocol::workspace::{FileEntry, Language, ProblemList};
use opdoc_protocol::{Failure, Preview};

pub use action::Action;
pub use answer::{Answer, sentence};
pub use preferences::{Pane, Preferences, Theme};
pub use question::{Question, Urgency};

use crate::shared::Shared;
use crate::snapshot::{Snapshot, View};

#[derive(Clone, Default)]
pub struct State {
    pub work: Snapshot,
    /// Counts the projects that have been opened.
    pub serial: u32,
    /// Counts changes to the files.
    pub revision: u32,
    /// Counts changes to which files there are, and to their languages.
    pub listing_revision: u32,
    pub document: Option<Document>,
    /// Where the user has put the cursor in the open file.
    pub cursor: Option<u32>,
    /// Where the editor should go, once it has the open file.
    pub jump: Option<Jump>,
    /// An operator has been chosen, and the editor should go to it once its place is known.
    pub seeks_operator: bool,
    /// A file has been chosen, and its first operator should be shown if it has any.
    pub prefers_open_file: bool,
    /// The last page that was open, unless a schema has been since. It stays on show while its Python is edited.
    pub page: Option<String>,
    /// The module that the Coverage view is narrowed to.
    pub module: Option<String>,
    pub answers: Answers,

    pub is_embedded: bool,
    pub is_read_only: bool,
    pub preferences: Preferences,
    pub dialog: Option<Dialog>,
    pub notices: Vec<Notice>,
    pub progress: Option<Progress>,
    /// The list of files and operators is open where there is no room to keep it in view.
    pub shows_drawer: bool,
}

/// The file in the editor.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The editor's name for its undo history, which outlives a rename.
    pub key: String,
    pub path: String,
    pub text: Shared<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    /// Tells two jumps to one place apart.
    pub count: u32,
    pub offset: u32,
    pub takes_focus: bool,
}

/// An answer, and the revision of the files that it is about.
#[derive(Debug, PartialEq)]
pub struct Dated<T> {
    pub revision: u32,
    pub outcome: Result<Shared<T>, Failure>,
}

impl<T> Clone for Dated<T> {
    fn clone(&self) -> Self {
        Self { revision: self.revision, outcome: self.outcome.clone() }
    }
}

/// The latest from the engine. Each stays on show until the next arrives.
#[derive(Clone, Default)]
pub struct Answers {
    pub files: Option<Shared<[FileEntry]>>,
    pub operators: Shared<[OperatorEntry]>,
    pub operators_digest: Option<u32>,
    pub newest_opset: Option<i64>,
    pub shown: Option<Dated<Shown>>,
    pub problems: Option<Dated<ProblemList>>,
    pub coverage: Option<Dated<Covered>>,
    pub lesson: Option<Rc<Lesson>>,
    /// The step of the lesson whose checks hold.
    pub passed_step: Option<usize>,
}

/// What the Preview region holds.
#[derive(Debug, PartialEq)]
pub enum Shown {
    /// The files hold nothing of ours.
    Nothing,
    Operator(OperatorPreview),
    Page(String, Preview),
    Migration(Migration),
    Conversion(String, Conversion),
    Comparison(Compared),
    CoverageChanges(Changes),
}

#[derive(Debug, PartialEq)]
pub struct Compared {
    pub comparison: Comparison,
    pub markdown: String,
    /// Empty unless the comparison is of the user's edits.
    pub coverage: OperatorChanges,
}

impl Shown {
    pub fn preview(&self) -> Option<&Preview> {
        match self {
            Self::Operator(operator) => Some(&operator.preview),
            Self::Page(_, preview) => Some(preview),
            _ => None,
        }
    }
}

/// What the Coverage region holds.
#[derive(Debug, PartialEq)]
pub enum Covered {
    Python(CoverageReport),
    Operators(OperatorCoverageReport),
}

/// What the preview and the coverage are about.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Operators,
    Page(String),
    /// Python that has no page.
    Python(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    QuickOpen,
    Library,
    Open,
    Share,
    Embed,
    Download,
    NewFile,
    RenameFile,
    /// The lint rule of this name.
    Rule(Shared<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub offers: Vec<Offer>,
}

/// A button in a notice.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// Goes back to the project that was open before this one.
    Undo,
    /// Adds the files that were just opened to that project instead.
    Join,
    /// Brings back a removed file.
    Restore(String, Shared<str>),
}

impl Notice {
    pub fn info(text: impl Into<String>, offers: &[Offer]) -> Self {
        Self { text: text.into(), is_error: false, offers: offers.into() }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::info(text, &[]) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub text: String,
    /// From 0 to 1, if it is known.
    pub share: Option<f64>,
}

pub fn is_page(language: Language) -> bool {
    matches!(language, Language::Rst | Language::Markdown)
}

impl State {
    pub fn files(&self) -> &[FileEntry] {
        self.answers.files.as_deref().unwrap_or_default()
    }

    pub fn has_file(&self, path: &str) -> bool {
        let project = &self.work.project;
        let is_uploaded = || !project.uploads.is_empty() && self.language_of(path).is_some();
        project.text(path).is_some() || !project.edits.contains_key(path) && is_uploaded()
    }

    pub fn language_of(&self, path: &str) -> Option<Language> {
        self.files().iter().find(|file| file.path == path).map(|file| file.language)
    }

    pub fn open_language(&self) -> Option<Language> {
        self.language_of(self.work.open.as_ref()?)
    }

    pub fn shown(&self) -> Option<&Shared<Shown>> {
        self.answers.shown.as_ref()?.outcome.as_ref().ok()
    }

    pub fn subject(&self) -> Subject {
        let (Some(open), Some(language), false) =
            (&self.work.open, self.open_language(), self.seeks_operator)
        else {
            return Subject::Operators;
        };
        let has_no_operators = self.answers.operators.is_empty();
        let last_page = || self.page.as_deref().filter(|page| self.language_of(page).is_some_and(is_page));
        match language {
            Language::Rst | Language::Markdown => Subject::Page(open.clone()),
            Language::Cpp | Language::Pbtxt | Language::Json => Subject::Operators,
            _ => match last_page().or_else(|| has_no_operators.then(|| main_page(self.files()))?) {
                Some(page) => Subject::Page(page.into()),
                None if language == Language::Python && has_no_operators => Subject::Python(open.clone()),
                None => Subject::Operators,
            },
        }
    }

    /// The views that make sense for these files.
    pub fn views(&self) -> impl Iterator<Item = View> {
        View::ALL.into_iter().filter(|view| match view {
            View::Migration => self.answers.operators.iter().any(|it| it.framework == Framework::TensorFlow),
            View::Decorators => self.open_language() == Some(Language::Python),
            _ => true,
        })
    }

    /// The chosen view, or the preview while that one makes no sense.
    pub fn view(&self) -> View {
        self.views().find(|view| *view == self.work.view).unwrap_or_default()
    }
}

/// The page to start on: reference pages before others, rst before Markdown, the shallowest first.
fn main_page(files: &[FileEntry]) -> Option<&str> {
    let rank = |file: &&FileEntry| {
        let (folder, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
        let place = ["api", "reference", "index"].iter().position(|start| name.starts_with(start));
        (!folder.contains("doc"), place.unwrap_or(usize::MAX), file.language != Language::Rst, folder.len())
    };
    files.iter().filter(|file| is_page(file.language)).min_by_key(rank).map(|file| file.path.as_str())
}
