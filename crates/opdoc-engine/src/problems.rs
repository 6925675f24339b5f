//! Everything that the Problems view lists.

use opdoc_protocol::workspace::{ProblemList, Problems};
use opdoc_protocol::{Failure, Problem, Severity};
use opdoc_source::{Diagnostic, Order};

use crate::{Ask, Workspace, locate};

/// A diagnostic, and the operator that it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub operator: Option<String>,
    pub diagnostic: Diagnostic,
}

impl Finding {
    pub fn locate(&self, files: &opdoc_source::Files) -> Problem {
        Problem { operator: self.operator.clone(), ..locate::problem(files, &self.diagnostic) }
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { operator: None, diagnostic }
    }
}

impl Ask for Problems {
    fn answer(self, workspace: &mut Workspace) -> Result<ProblemList, Failure> {
        if let Err(Failure { message, place: Some(place), .. }) = workspace.settings() {
            let code = "settings".into();
            let problem =
                Problem { severity: Severity::Error, code, message, operator: None, place, fix: None };
            return Ok(ProblemList { problems: vec![problem], total: 1 });
        }
        let open = self.open.and_then(|path| workspace.files().find(&path).cloned());
        let mut findings = crate::schemas::findings(workspace)?;
        findings.extend(crate::review::findings(workspace)?);
        if let Some(open) = &open {
            findings.extend(open.fault().map(Finding::from));
            #[cfg(feature = "python")]
            {
                findings.extend(crate::coverage::diagnostics(workspace, open).into_iter().map(Finding::from));
                findings.extend(crate::pages::diagnostics(workspace, open).into_iter().map(Finding::from));
            }
        }
        let open = open.map(|file| file.id());
        findings.order_by(|a, b| {
            let order = |it: &Diagnostic| (Some(it.span.file) != open, it.severity, it.span);
            order(&a.diagnostic)
                .cmp(&order(&b.diagnostic))
                .then_with(|| a.diagnostic.message.cmp(&b.diagnostic.message))
        });
        findings.dedup();
        let shown = findings.iter().take(self.limit.unwrap_or(usize::MAX));
        Ok(ProblemList {
            problems: shown.map(|it| it.locate(workspace.files())).collect(),
            total: findings.len(),
        })
    }
}
