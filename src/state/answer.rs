//! The engine's answers, and how the state takes them in.

use std::rc::Rc;

use opdoc_protocol::Failure;
use opdoc_protocol::lessons::Lesson;
use opdoc_protocol::schemas::OperatorList;
use opdoc_protocol::workspace::{FileEntry, ProblemList};

use super::{Covered, Dated, Notice, Question, Shown, State, main_page};

use crate::shared::Shared;

/// The file that an empty workspace gets, so that there is always somewhere to paste.
const BLANK_FILE: &str = "untitled";

#[derive(Clone)]
pub enum Answer {
    Files(Shared<[FileEntry]>),
    Text(Shared<str>),
    Lesson(Rc<Lesson>),
    Shown(Shared<Shown>),
    Coverage(Shared<Covered>),
    Operators(OperatorList),
    Problems(Shared<ProblemList>),
    Step(bool),
    Failed(Failure),
}

impl State {
    /// An answer about older text is still shown, since during fast typing there may be no other. One to
    /// a question that the user has moved on from is dropped.
    pub(super) fn take_answer(&mut self, question: &Question, revision: u32, answer: Answer) {
        match (question, answer) {
            (_, Answer::Files(files)) => {
                self.answers.files = Some(files);
                self.remember_page();
                if revision == self.listing_revision {
                    self.keep_a_file_open();
                }
            }
            (Question::Text(path), Answer::Text(text)) if self.work.open.as_ref() == Some(path) => {
                let text = self.work.project.text(path).cloned().unwrap_or(text);
                self.show_document(path.clone(), text);
            }
            (_, Answer::Lesson(lesson)) if self.work.lesson.is_some() => self.answers.lesson = Some(lesson),
            (_, Answer::Shown(shown)) => self.show(question, Dated { revision, outcome: Ok(shown) }),
            (_, Answer::Coverage(covered)) => {
                self.answers.coverage = Some(Dated { revision, outcome: Ok(covered) })
            }
            (_, Answer::Operators(list)) => {
                if let Some(operators) = list.operators {
                    self.answers.operators = operators.into();
                }
                self.answers.operators_digest = Some(list.digest);
                self.answers.newest_opset = list.newest_opset;
            }
            (_, Answer::Problems(list)) => {
                self.answers.problems = Some(Dated { revision, outcome: Ok(list) })
            }
            (Question::Step(step, _), Answer::Step(has_passed)) => {
                self.answers.passed_step = has_passed.then_some(*step);
            }
            (_, Answer::Failed(failure)) => self.take_failure(question, revision, failure),
            _ => {}
        }
    }

    fn take_failure(&mut self, question: &Question, revision: u32, failure: Failure) {
        match question {
            Question::Files | Question::Text(_) | Question::Lesson(_) => {
                self.notify(Notice::error(sentence(&failure)));
            }
            // The preview and the problems say what is wrong.
            Question::Operators(_) => {
                self.answers.operators_digest = self.answers.operators_digest.or(Some(0))
            }
            Question::Step(..) => self.answers.passed_step = None,
            Question::Problems(_) => self.answers.problems = Some(Dated { revision, outcome: Err(failure) }),
            Question::Coverage(_) | Question::OperatorCoverage => {
                self.answers.coverage = Some(Dated { revision, outcome: Err(failure) })
            }
            _ => self.show(question, Dated { revision, outcome: Err(failure) }),
        }
    }

    fn show(&mut self, question: &Question, shown: Dated<Shown>) {
        let is_wanted = match (question, self.main_question(self.subject())) {
            (Question::Operator(asked), Some(Question::Operator(wanted))) => {
                (&asked.operator, asked.opset) == (&wanted.operator, wanted.opset)
                    && (!self.seeks_operator || asked.cursor == wanted.cursor)
            }
            (asked, wanted) => Some(asked) == wanted.as_ref(),
        };
        if !is_wanted {
            return;
        }
        let was_sought = std::mem::take(&mut self.seeks_operator);
        let was_preferred = std::mem::take(&mut self.prefers_open_file) && self.work.operator.is_some();
        if let Ok(Shown::Operator(preview)) = shown.outcome.as_deref() {
            // A file of helpers has no operator of its own, and the last one stays on show.
            if was_preferred && Some(&preview.place.file) != self.work.open.as_ref() {
                return;
            }
            self.work.operator = Some(preview.operator.clone());
            if was_sought {
                self.go_to(preview.place.clone(), false);
            }
        }
        self.answers.shown = Some(shown);
        self.open_any_file();
    }

    fn keep_a_file_open(&mut self) {
        if self.work.open.as_ref().is_some_and(|path| !self.has_file(path)) {
            (self.work.open, self.document) = (None, None);
        }
        // In a dropped tree, the first operator is the place to start, if there is one.
        if self.work.open.is_none() && !self.work.project.uploads.is_empty() && self.answers.shown.is_none() {
            self.seeks_operator = true;
        } else {
            self.open_any_file();
        }
    }

    fn open_any_file(&mut self) {
        if self.work.open.is_some() {
            return;
        }
        let paths = || self.files().iter().map(|file| file.path.as_str()).filter(|path| self.has_file(path));
        let package = || paths().filter(|path| path.ends_with("__init__.py")).min_by_key(|path| path.len());
        let path = main_page(self.files()).or_else(package).or_else(|| paths().next()).map(String::from);
        if path.is_none() {
            self.set_file(BLANK_FILE, Some("".into()));
        }
        self.open_file(path.unwrap_or_else(|| BLANK_FILE.into()));
    }
}

/// The engine's messages are written for a terminal, with no capital and no full stop.
pub fn sentence(failure: &Failure) -> String {
    let mut text = failure.to_string();
    let starts_with_name = failure.place.is_some() || text.starts_with("opdoc");
    if let Some(first) = text.get_mut(..1).filter(|_| !starts_with_name) {
        first.make_ascii_uppercase();
    }
    if !text.ends_with(['.', '?']) {
        text.push('.');
    }
    text
}
