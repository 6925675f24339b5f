//! The reducer.

use opdoc_protocol::Place;
use opdoc_protocol::schemas::{Format, OperatorId};
use opdoc_protocol::workspace::{Detected, Language};

use super::{
    Answer, Answers, Dialog, Document, Jump, Notice, Offer, Pane, Progress, Question, State, Theme, is_page,
};
use crate::shared::Shared;
use crate::snapshot::{Basis, Snapshot, View};

#[derive(Clone)]
pub enum Action {
    OpenProject(Box<Snapshot>),
    OpenFile(String),
    GoTo(Place),
    /// The editor's text, if it changed, and its cursor.
    Edited(Option<Shared<str>>, u32),
    SetFile(String, Shared<str>),
    RemoveOpenFile,
    RenameOpenFile(String),
    Detected {
        path: String,
        text: Shared<str>,
        detected: Detected,
    },
    Answered {
        question: Box<Question>,
        revision: u32,
        answer: Answer,
    },

    Show(View),
    Compare(Basis),
    ChooseOperator(OperatorId),
    ChooseOpset(Option<i64>),
    ChooseFormat(Option<Format>),
    ChooseModule(Option<String>),
    GoToStep(usize),
    LeaveLesson,

    SetTheme(Theme),
    Resize(Pane, u8),
    SetDialog(Option<Dialog>),
    ToggleDrawer,
    SetProgress(Option<Progress>),
    Notify(Notice),
    Dismiss(Notice),
}

impl State {
    pub fn reduce(&mut self, action: Action) {
        match action {
            Action::OpenProject(snapshot) => self.open_project(*snapshot),
            Action::OpenFile(path) => {
                (self.dialog, self.prefers_open_file) = (None, self.work.open.as_ref() != Some(&path));
                self.open_file(path);
            }
            Action::GoTo(place) => self.go_to(place, true),
            Action::Edited(text, cursor) => {
                if let (Some(text), Some(document)) = (text, &self.document) {
                    self.set_file(&document.path.clone(), Some(text));
                }
                (self.cursor, self.prefers_open_file) = (Some(cursor), false);
            }
            Action::SetFile(path, text) => self.set_file(&path, Some(text)),
            Action::RemoveOpenFile => self.remove_open_file(),
            Action::RenameOpenFile(path) => {
                self.dialog = None;
                self.rename_open_file(path);
            }
            Action::Detected { path, text, detected } => self.detected(&path, &text, detected),
            Action::Answered { question, revision, answer } => self.take_answer(&question, revision, answer),

            Action::Show(view) => self.work.view = view,
            Action::Compare(basis) => {
                // A new tree gives new answers to the same question.
                self.revision += u32::from(matches!(basis, Basis::Tree(Some(_))));
                (self.work.view, self.work.basis) = (View::Compare, Some(basis));
            }
            Action::ChooseOperator(operator) => {
                self.work.operator = Some(operator);
                if !matches!(self.work.view, View::Compare | View::Markdown) {
                    self.work.view = View::Preview;
                }
                self.seek_operator();
            }
            Action::ChooseOpset(opset) => {
                self.work.opset = opset;
                self.work.operator.iter_mut().for_each(|operator| operator.version = None);
                self.seek_operator();
            }
            Action::ChooseFormat(format) => self.work.format = format,
            Action::ChooseModule(module) => self.module = module,
            Action::GoToStep(step) => self.go_to_step(step),
            Action::LeaveLesson => (self.work.lesson, self.answers.lesson) = (None, None),

            Action::SetTheme(theme) => self.preferences.theme = theme,
            Action::Resize(pane, size) => {
                self.preferences.sizes.insert(pane.name().into(), size.clamp(8, 92));
            }
            Action::SetDialog(dialog) => self.dialog = dialog,
            Action::ToggleDrawer => self.shows_drawer = !self.shows_drawer,
            Action::SetProgress(progress) => self.progress = progress,
            Action::Notify(notice) => self.notify(notice),
            Action::Dismiss(notice) => self.notices.retain(|shown| *shown != notice),
        }
    }

    /// Errors stay until they are dismissed. Of other notices, only the last is of use.
    pub(super) fn notify(&mut self, notice: Notice) {
        self.notices.retain(|shown| *shown != notice && (shown.is_error || notice.is_error));
        self.notices.push(notice);
    }

    fn open_project(&mut self, snapshot: Snapshot) {
        self.work = snapshot;
        self.work.basis.take_if(|basis| matches!(basis, Basis::Tree(_)));
        self.serial += 1;
        self.revision += 1;
        self.listing_revision += 1;
        self.answers = Answers::default();
        (self.document, self.cursor, self.jump, self.page, self.module) = (None, None, None, None, None);
        (self.dialog, self.seeks_operator, self.prefers_open_file) = (None, false, false);
        self.notices.clear();
        if let Some(path) = self.work.open.take() {
            self.open_file(path);
        }
    }

    pub(super) fn open_file(&mut self, path: String) {
        (self.shows_drawer, self.seeks_operator) = (false, false);
        if self.work.open.as_ref() == Some(&path) {
            return;
        }
        (self.document, self.cursor, self.jump) = (None, None, None);
        self.work.open = Some(path.clone());
        if let Some(text) = self.work.project.text(&path) {
            self.show_document(path, text.clone());
        }
        self.remember_page();
    }

    pub(super) fn show_document(&mut self, path: String, text: Shared<str>) {
        self.document = Some(Document { key: format!("{}/{path}", self.serial), path, text });
    }

    pub(super) fn remember_page(&mut self) {
        match self.open_language() {
            Some(language) if is_page(language) => self.page.clone_from(&self.work.open),
            Some(Language::Cpp | Language::Pbtxt | Language::Json) => self.page = None,
            _ => {}
        }
    }

    pub(super) fn go_to(&mut self, place: Place, takes_focus: bool) {
        if self.has_file(&place.file) {
            self.open_file(place.file);
            let count = self.jump.map_or(0, |jump| jump.count + 1);
            self.jump = Some(Jump { count, offset: place.from, takes_focus });
            (self.cursor, self.prefers_open_file) = (Some(place.from), false);
        }
    }

    fn seek_operator(&mut self) {
        (self.seeks_operator, self.cursor, self.dialog, self.shows_drawer) = (true, None, None, false);
        self.prefers_open_file = false;
    }

    pub(super) fn set_file(&mut self, path: &str, text: Option<Shared<str>>) {
        self.revision += 1;
        if text.is_none() || !self.has_file(path) {
            self.listing_revision += 1;
        }
        if let (Some(document), Some(text)) = (self.document.as_mut().filter(|it| it.path == path), &text) {
            document.text = text.clone();
        }
        self.work.project.set(path, text);
    }

    fn remove_open_file(&mut self) {
        let Some(Document { path, text, .. }) = self.document.take() else { return };
        self.set_file(&path, None);
        (self.work.open, self.cursor, self.jump) = (None, None, None);
        self.notify(Notice::info(format!("Removed {path}."), &[Offer::Restore(path, text)]));
    }

    fn rename_open_file(&mut self, path: String) {
        let Some(document) = self.document.clone().filter(|_| !self.has_file(&path)) else { return };
        self.set_file(&document.path, None);
        self.set_file(&path, Some(document.text.clone()));
        self.work.open = Some(path.clone());
        self.document = Some(Document { path, ..document });
    }

    fn detected(&mut self, path: &str, text: &Shared<str>, detected: Detected) {
        if self.language_of(path) != Some(detected.language) {
            self.listing_revision += 1;
        }
        // In a real tree, other files rely on a file's name.
        let project = &self.work.project;
        let is_loose = project.uploads.is_empty() && project.edits.contains_key(path);
        let is_current = self.document.as_ref().is_some_and(|it| it.path == path && it.text == *text);
        if let Some(better_path) = detected.better_path.filter(|_| is_loose && is_current) {
            self.rename_open_file(better_path);
        }
    }

    fn go_to_step(&mut self, step: usize) {
        self.work.step = step;
        if let (Some(lesson), Some(name)) = (&self.answers.lesson, &self.work.lesson)
            && step >= lesson.steps.len()
            && !name.contains('\n')
        {
            self.preferences.finished_lessons.insert(name.clone());
        }
    }
}
