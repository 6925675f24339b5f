//! Keeps the answers level with the state. One question is in flight at a time, so edits made meanwhile
//! are sent together, and nothing that is urgent ever waits for a timer.

use std::cell::{Cell, RefCell};
use std::mem::discriminant;

use gloo::timers::callback::Timeout;
use opdoc_protocol::coverage::CoverageChanges;
use opdoc_protocol::lessons::ReadLesson;
use opdoc_protocol::review::{Compare, OperatorCoverage, OperatorCoverageChanges, PrintComparison, Source};
use opdoc_protocol::schemas::ListOperators;
use opdoc_protocol::workspace::{ListFiles, ReadFile};
use opdoc_protocol::{Failure, ReportFormat};
use wasm_bindgen_futures::spawn_local;

use super::Session;
use crate::shared::Shared;
use crate::state::{Action, Answer, Compared, Covered, Question, Shown, State, Urgency};
use crate::{bridge, engine, library};

/// How long the typing must pause before what can wait is asked.
const PAUSE_MS: u32 = 70;
/// With a whole tree, those answers take long enough to hold up the next keystroke.
const TREE_PAUSE_MS: u32 = 300;

#[derive(Default)]
pub(super) struct Refresher {
    is_running: Cell<bool>,
    /// Set while the user is typing.
    pause: RefCell<Option<Timeout>>,
    /// For each kind of question, the last one and the revision at which it was asked.
    asked: RefCell<Vec<(Question, u32)>>,
    /// Timings under way: a name, a start, and the first revision whose answer ends it.
    timings: RefCell<Vec<(&'static str, f64, u32)>>,
}

impl Session {
    pub(super) fn refresh(&self, before: &State, state: &State) {
        if before.serial != state.serial {
            self.refresher.asked.take();
        } else if state.seeks_operator && !before.seeks_operator {
            // Choosing the operator that is already on show must still lead to its source.
            self.refresher.asked.borrow_mut().retain(|(it, _)| !matches!(it, Question::Operator(_)));
        } else if before.revision != state.revision {
            let resume = self.weakly(|session, ()| {
                session.refresher.pause.take();
                // Keystrokes that this view has not answered by now are not waiting for an answer.
                if !session.refresher.is_running.get() {
                    session.refresher.timings.borrow_mut().retain(|(name, ..)| !name.contains("keystroke"));
                }
                session.ask_all();
            });
            let pause = if state.files().len() > 50 { TREE_PAUSE_MS } else { PAUSE_MS };
            self.refresher.pause.replace(Some(Timeout::new(pause, move || resume.emit(()))));
        }
        if state.serial > 0 {
            self.ask_all();
        }
    }

    /// The user is choosing files. Meanwhile the full engine loads, and warms up on the open project.
    pub fn expect_files(&self) {
        if engine::use_full_engine() {
            self.refresher.asked.take();
            self.ask_all();
        }
    }

    /// Takes an answer that is at hand, so that its question is not asked again.
    pub(super) fn take_as_asked(&self, question: Question, answer: Answer) {
        let revision = question.revision(&self.state());
        self.refresher.asked.borrow_mut().push((question.clone(), revision));
        self.dispatch(Action::Answered { question: question.into(), revision, answer });
    }

    fn ask_all(&self) {
        if self.refresher.is_running.replace(true) {
            return;
        }
        let session = self.clone();
        spawn_local(async move {
            while let Some((question, revision)) = session.next_question() {
                let serial = session.state().serial;
                let answer = session.answer(question.clone()).await.unwrap_or_else(Answer::Failed);
                if session.state().serial == serial {
                    session.dispatch(Action::Answered { question: question.into(), revision, answer });
                }
            }
            session.refresher.is_running.set(false);
        });
    }

    /// The first question that has not been asked of these files, which is then taken as asked.
    fn next_question(&self) -> Option<(Question, u32)> {
        let (state, mut asked) = (self.state(), self.refresher.asked.borrow_mut());
        // What a dialog asks should not queue behind the panes that it covers.
        let is_busy = self.refresher.pause.borrow().is_some() || state.dialog.is_some();
        let questions = state.questions();
        // What was asked and is no longer wanted may have had its answer dropped.
        asked.retain(|(old, _)| questions.iter().any(|(new, _)| discriminant(old) == discriminant(new)));
        let due = questions.into_iter().filter(|(_, urgency)| *urgency == Urgency::Now || !is_busy);
        let mut dated = due.map(|(question, _)| (question.clone(), question.revision(&state)));
        let next = dated.find(|next| !asked.contains(next))?;
        asked.retain(|(old, _)| discriminant(old) != discriminant(&next.0));
        asked.push(next.clone());
        Some(next)
    }

    async fn answer(&self, question: Question) -> Result<Answer, Failure> {
        let shown = |shown| Answer::Shown(Shared::new(shown));
        Ok(match question {
            Question::Files => Answer::Files(self.ask(ListFiles {}).await?.into()),
            Question::Text(path) => Answer::Text(self.ask(ReadFile { path }).await?.text.into()),
            Question::Lesson(lesson) => {
                Answer::Lesson(self.ask(ReadLesson { text: library::text(&lesson).into() }).await?.into())
            }
            Question::Operator(query) => {
                shown(self.ask(query).await?.map_or(Shown::Nothing, Shown::Operator))
            }
            Question::Page(query) => shown(Shown::Page(query.path.clone(), self.ask(query).await?.preview)),
            Question::Migration(query) => shown(Shown::Migration(self.ask(query).await?)),
            Question::Conversion(query) => {
                shown(Shown::Conversion(query.path.clone(), self.ask(query).await?))
            }
            Question::Coverage(query) => {
                Answer::Coverage(Shared::new(Covered::Python(self.ask(query).await?)))
            }
            Question::OperatorCoverage => Answer::Coverage(Shared::new(Covered::Operators(
                self.ask(OperatorCoverage::default()).await?,
            ))),
            Question::Comparison(query) => shown(Shown::Comparison(self.compared(query).await?)),
            Question::CoverageChanges => shown(Shown::CoverageChanges(self.ask(CoverageChanges {}).await?)),
            Question::Operators(opset) => {
                let known_digest = self.state().answers.operators_digest;
                let list = self.ask(ListOperators { opset, known_digest }).await?;
                if list.needs_full_engine && engine::use_full_engine() {
                    self.refresher.asked.take();
                }
                Answer::Operators(list)
            }
            Question::Problems(query) => Answer::Problems(Shared::new(self.ask(query).await?)),
            Question::Step(_, query) => Answer::Step(self.ask(query).await?),
        })
    }

    async fn compared(&self, query: Compare) -> Result<Compared, Failure> {
        let is_of_edits = query.old.source == Source::Original;
        let comparison = self.ask(query).await?;
        let print = PrintComparison { comparison: comparison.clone(), format: ReportFormat::Markdown };
        let coverage = if is_of_edits { self.ask(OperatorCoverageChanges {}).await.ok() } else { None };
        Ok(Compared { comparison, markdown: self.ask(print).await?, coverage: coverage.unwrap_or_default() })
    }

    /// Starts a timing that ends when the page shows an answer about the next revision of the files.
    pub fn time(&self, name: &'static str, start: f64) {
        self.refresher.timings.borrow_mut().push((name, start, self.state().revision + 1));
    }

    /// Leaves a `performance.measure` entry for each timing of `region` that `revision` ends.
    pub fn has_drawn(&self, region: &str, revision: u32) {
        let mut timings = self.refresher.timings.borrow_mut();
        for (name, start, _) in
            timings.extract_if(.., |(name, _, from)| name.ends_with(region) && *from <= revision)
        {
            bridge::measure(name, start);
        }
    }
}
