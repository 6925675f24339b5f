//! Reads lesson files, and checks a learner's work against their steps.

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::CoverageReport;
use opdoc_protocol::lessons::{Check, CheckStep, Lesson, ReadLesson};
use opdoc_protocol::schemas::{ListOperators, OperatorId, PreviewOperator};
use opdoc_protocol::workspace::Problems;
use opdoc_source::SourceFile;

use crate::{Ask, QueryVisitor, Workspace};

/// The `version` of the lesson files that this release reads.
const VERSION: u32 = 1;

pub(crate) fn each_query(visitor: &mut impl QueryVisitor) {
    visitor.visit::<ReadLesson>();
    visitor.visit::<CheckStep>();
}

impl Ask for ReadLesson {
    fn answer(self, _: &mut Workspace) -> Result<Lesson, Failure> {
        let file = SourceFile::alone("", self.text);
        if let Some(fault) = file.fault() {
            return Err(Failure::new(format!("the lesson has a fault: {}", fault.message)));
        }
        let text = file.text();
        let mut lesson: Lesson = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            Failure::new(format!(
                "the lesson has a fault at line {}: {}",
                before.split('\n').count(),
                error.message()
            ))
        })?;
        if lesson.version != VERSION {
            let version = lesson.version;
            return Err(Failure::new(format!(
                "the lesson is of version {version}, and this opdoc reads {VERSION}"
            )));
        }
        let steps = lesson.steps.iter_mut().flat_map(|step| [&mut step.task, &mut step.hint]);
        for prose in steps.chain([&mut lesson.afterwards]) {
            *prose = opdoc_html::fragment(prose);
        }
        Ok(lesson)
    }
}

impl Ask for CheckStep {
    fn answer(self, workspace: &mut Workspace) -> Result<bool, Failure> {
        for check in self.checks {
            if !holds(check, &self.view, workspace)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn holds(check: Check, view: &str, workspace: &mut Workspace) -> Result<bool, Failure> {
    Ok(match check {
        Check::Operator { name, version, shows } => {
            let operators = workspace.ask(ListOperators::default())?.operators.unwrap_or_default();
            let Some(entry) = operators.into_iter().find(|entry| entry.name == name) else {
                return Ok(false);
            };
            let operator = Some(OperatorId { name, domain: entry.domain, version });
            workspace.ask(PreviewOperator { operator, ..PreviewOperator::default() })?.is_some_and(|shown| {
                version.is_none_or(|version| entry.versions.contains(&version))
                    && shown.unresolved.is_empty()
                    && shows.iter().all(|text| shown.preview.markdown.contains(text))
            })
        }
        Check::NoProblem(code) => {
            workspace.ask(Problems::default())?.problems.iter().all(|it| it.code != code)
        }
        Check::Documented(name) => coverage(workspace)?.documented.iter().any(|item| item.name == name),
        Check::NotStale(name) => coverage(workspace)?.stale.iter().all(|item| item.name != name),
        Check::Removed { file, text } => !workspace.file(&file)?.text().contains(&text),
        Check::View(wanted) => wanted == view,
    })
}

#[cfg(feature = "python")]
fn coverage(workspace: &mut Workspace) -> Result<CoverageReport, Failure> {
    workspace.ask(opdoc_protocol::coverage::Coverage::default())
}

#[cfg(not(feature = "python"))]
fn coverage(_: &mut Workspace) -> Result<CoverageReport, Failure> {
    Err(Failure { needs_full_engine: true, ..Failure::new("this engine does not read Python") })
}
