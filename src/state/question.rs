//! What the engine must be asked, in order, for the page to be up to date.

use opdoc_protocol::convert::{ConvertDecorators, Migrate};
use opdoc_protocol::coverage::Coverage;
use opdoc_protocol::lessons::CheckStep;
use opdoc_protocol::pages::PreviewPage;
use opdoc_protocol::review::Compare;
use opdoc_protocol::schemas::{Cursor, PreviewOperator};
use opdoc_protocol::workspace::Problems;

use super::{State, Subject};
use crate::snapshot::View;

/// Lists are cut to what a person would scroll through. Their totals count everything.
const LISTED: usize = 200;
const FILES_SIDE_BY_SIDE: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Files,
    Text(String),
    Lesson(String),
    Operator(PreviewOperator),
    Page(PreviewPage),
    Migration(Migrate),
    Conversion(ConvertDecorators),
    Comparison(Compare),
    CoverageChanges,
    Coverage(Coverage),
    OperatorCoverage,
    Operators(Option<i64>),
    Problems(Problems),
    Step(usize, CheckStep),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Urgency {
    Now,
    /// Asked in a pause of the typing, so that it holds up no preview.
    Soon,
}

impl Question {
    /// The revision that the answer depends on.
    pub fn revision(&self, state: &State) -> u32 {
        match self {
            Self::Files => state.listing_revision,
            Self::Lesson(_) => state.serial,
            _ => state.revision,
        }
    }
}

impl State {
    pub fn questions(&self) -> Vec<(Question, Urgency)> {
        let subject = self.subject();
        let unread = self.work.open.clone().filter(|_| self.document.is_none());
        let is_about_python = subject != Subject::Operators;
        let coverage = Question::Coverage(Coverage {
            limit: Some(LISTED),
            module: self.module.clone(),
            only_gaps: true,
        });
        let operators = Question::Operators(self.work.opset);
        // The subject and the views on offer depend on the first list.
        let is_list_needed = self.answers.operators_digest.is_none();
        let now = [
            Some(Question::Files),
            unread.map(Question::Text),
            is_list_needed.then(|| operators.clone()),
            self.main_question(subject),
            is_about_python.then_some(coverage),
            (!is_about_python && self.view() == View::Coverage).then_some(Question::OperatorCoverage),
            self.work.lesson.clone().map(Question::Lesson),
        ];
        let problems = Question::Problems(Problems { open: self.work.open.clone(), limit: Some(LISTED) });
        let soon = [
            Some(operators),
            Some(problems),
            self.step_question(),
            (!is_about_python).then_some(Question::OperatorCoverage),
        ];
        let now = now.into_iter().flatten().map(|question| (question, Urgency::Now));
        now.chain(soon.into_iter().flatten().map(|question| (question, Urgency::Soon))).collect()
    }

    /// What fills the Preview region.
    pub(super) fn main_question(&self, subject: Subject) -> Option<Question> {
        let convert = |path| Question::Conversion(ConvertDecorators { path, search_path: Vec::new() });
        let migrate = Migrate { api_defs: None, side_by_side: FILES_SIDE_BY_SIDE };
        let has_operator = self.work.operator.is_some() || self.answers.operators.is_empty();
        let is_operator_settled = has_operator && !self.seeks_operator;
        Some(match (self.view(), subject) {
            (View::Coverage, Subject::Page(_) | Subject::Python(_)) => return None,
            (View::Compare, Subject::Page(_) | Subject::Python(_)) => Question::CoverageChanges,
            (View::Compare, _) if is_operator_settled => Question::Comparison(self.compare()),
            (View::Migration, _) if !self.seeks_operator => Question::Migration(migrate),
            (View::Decorators, _) if !self.seeks_operator => convert(self.work.open.clone()?),
            (_, Subject::Python(path)) => convert(path),
            (_, Subject::Page(path)) => Question::Page(PreviewPage { path, markdown_only: false }),
            (_, Subject::Operators) => Question::Operator(PreviewOperator {
                operator: self.work.operator.clone().filter(|_| !self.prefers_open_file),
                cursor: self.engine_cursor(),
                format: self.work.format,
                opset: self.work.opset,
            }),
        })
    }

    fn engine_cursor(&self) -> Option<Cursor> {
        // Until an operator is chosen, the open file's first is shown.
        let offset = self.cursor.or((self.work.operator.is_none() || self.prefers_open_file).then_some(0))?;
        Some(Cursor { file: self.work.open.clone()?, offset })
    }

    fn step_question(&self) -> Option<Question> {
        let checks = self.answers.lesson.as_ref()?.steps.get(self.work.step)?.checks.clone();
        Some(Question::Step(self.work.step, CheckStep { checks, view: self.view().name() }))
    }
}
