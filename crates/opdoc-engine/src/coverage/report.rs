//! The diff as the protocol gives it: with places, totals and a verdict.

use opdoc_protocol::coverage::*;
use opdoc_protocol::{FORMAT_VERSION, Failure, Place};
use opdoc_source::{Diagnostic, Files, Order, paths};
use opdoc_sphinx::coverage::{Diff, Finding};

use super::Comparison;
use super::baseline::Baseline;

use crate::{Ask, Workspace, locate};

/// How many modules have their gaps listed ahead of the others'.
const FIRST_MODULES: usize = 2;

/// Whether a finding fails the check, unless the baseline lists it.
pub fn is_fault(finding: &Finding) -> bool {
    finding.is_suspect || matches!(finding.status, Status::Missing | Status::Stale | Status::Empty)
}

impl Ask for Coverage {
    fn answer(self, workspace: &mut Workspace) -> Result<CoverageReport, Failure> {
        let comparison = Comparison::of(workspace)?;
        let (diff, settings) = (&comparison.diff, workspace.settings()?);
        let (files, settings) = (workspace.files(), &settings.coverage);
        let baseline = settings
            .baseline
            .as_ref()
            .map(|path| Baseline::read(&*workspace.file(path)?))
            .transpose()?
            .unwrap_or_default();
        let documented = if self.only_gaps { Vec::new() } else { diff.documented() };
        let list = |status| {
            let listed =
                listed(&self, diff, documented.iter().chain(&diff.findings).filter(|it| it.status == status));
            listed.into_iter().map(|it| item(files, comparison.in_full(it), &baseline)).collect()
        };
        let problem = |it: &Diagnostic| {
            locate::problem(files, &Diagnostic { span: comparison.moved(it.span), ..it.clone() })
        };
        let totals = diff.totals;
        // A threshold replaces the rule that every object has an entry, but excuses no wrong entry.
        let is_tolerated = |it: &Finding| {
            settings.fail_under.is_some() && matches!(it.status, Status::Missing | Status::Empty)
        };
        let has_fault =
            diff.findings.iter().any(|it| is_fault(it) && !is_tolerated(it) && !baseline.lists(it));
        let is_under = settings.fail_under.is_some_and(|least| {
            100.0 * (totals.covered as f64) < least * (totals.covered + totals.missing) as f64
        });
        let unused = diff
            .unused_ignores
            .iter()
            .map(|it| UnusedIgnore { pattern: it.clone(), place: place_of_pattern(files, it) });
        Ok(CoverageReport {
            version: FORMAT_VERSION,
            passed: !has_fault && !is_under && diff.unused_ignores.is_empty(),
            chosen: comparison.chosen.clone(),
            totals,
            modules: diff.modules.clone(),
            documented: list(Status::Documented),
            missing: list(Status::Missing),
            stale: list(Status::Stale),
            empty: list(Status::Empty),
            unknown: list(Status::Unknown),
            unused_ignores: unused.collect(),
            problems: diff.diagnostics.iter().map(problem).collect(),
        })
    }
}

/// Where there are too many gaps to list, those of the modules with the most docs come first: a gap there is
/// news, and one in a module that has no page is not.
fn listed<'a>(
    query: &Coverage,
    diff: &Diff,
    findings: impl Iterator<Item = &'a Finding>,
) -> Vec<&'a Finding> {
    let mut listed: Vec<_> =
        findings.filter(|it| query.module.as_ref().is_none_or(|module| it.module == *module)).collect();
    let limit = query.limit.unwrap_or(usize::MAX);
    if listed.len() > limit && listed[0].status == Status::Missing {
        let mut modules: Vec<_> =
            diff.modules.iter().filter(|it| it.totals.covered > 0 && it.totals.missing > 0).collect();
        modules.order_by_key(|it| std::cmp::Reverse(it.totals.covered));
        modules.truncate(FIRST_MODULES);
        listed.order_by_key(|finding| {
            modules.iter().position(|it| finding.module == it.name).unwrap_or(FIRST_MODULES)
        });
    }
    listed.truncate(limit);
    listed
}

fn item(files: &Files, finding: Finding, baseline: &Baseline) -> Item {
    let place = locate::place(files, finding.span);
    Item {
        baselined: baseline.lists(&finding),
        name: finding.name,
        kind: finding.kind,
        module: finding.module.into(),
        file: place.file.clone(),
        line: place.line,
        place,
        reason: finding.reason,
        rename: finding.rename,
        directive: finding.directive,
        page: finding.page.map(|page| files[page].path().into()),
        fix: finding.fix.map(|fix| locate::fix(files, &fix)),
        suspect: finding.is_suspect,
    }
}

fn place_of_pattern(files: &Files, pattern: &str) -> Option<Place> {
    let mut settings =
        files.iter().filter(|file| crate::settings::FILE_NAMES.contains(&paths::file_name(file.path())));
    settings.find_map(|file| {
        let at =
            ['"', '\''].iter().find_map(|quote| file.text().find(&format!("{quote}{pattern}{quote}")))?;
        Some(locate::place_in(file, file.span(at + 1..at + 1 + pattern.len())))
    })
}
