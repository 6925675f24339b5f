//! The diff as the protocol gives it: with places, totals and a verdict.

use std::collections::BTreeMap;

use opdoc_protocol::coverage::*;
use opdoc_protocol::{FORMAT_VERSION, Failure, Place};
use opdoc_source::{Files, paths};
use opdoc_sphinx::coverage::{Diff, Finding};

use super::baseline::Baseline;
use super::comparison;
use crate::{Ask, Workspace, locate};

/// Whether a finding fails the check, unless the baseline lists it.
pub fn is_fault(finding: &Finding) -> bool {
    finding.is_suspect || matches!(finding.status, Status::Missing | Status::Stale | Status::Empty)
}

impl Ask for Coverage {
    fn answer(self, workspace: &mut Workspace) -> Result<CoverageReport, Failure> {
        let comparison = comparison(workspace)?;
        let (diff, settings) = (&comparison.diff, workspace.settings()?);
        let (files, settings) = (workspace.files(), &settings.coverage);
        let baseline = settings
            .baseline
            .as_ref()
            .map(|path| Baseline::read(&*workspace.file(path)?))
            .transpose()?
            .unwrap_or_default();
        let list = |status| {
            let found = diff.findings.iter().filter(|it| {
                it.status == status && self.module.as_ref().is_none_or(|module| *module == it.module)
            });
            found.take(self.limit.unwrap_or(usize::MAX)).map(|it| item(files, it, &baseline)).collect()
        };
        let (totals, modules) = totals(diff);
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
            modules,
            documented: list(Status::Documented),
            missing: list(Status::Missing),
            stale: list(Status::Stale),
            empty: list(Status::Empty),
            unknown: list(Status::Unknown),
            unused_ignores: unused.collect(),
            problems: diff.diagnostics.iter().map(|it| locate::problem(files, it)).collect(),
        })
    }
}

fn item(files: &Files, finding: &Finding, baseline: &Baseline) -> Item {
    let place = locate::place(files, finding.span);
    Item {
        name: finding.name.clone(),
        kind: finding.kind,
        module: finding.module.clone(),
        file: place.file.clone(),
        line: place.line,
        place,
        reason: finding.reason.clone(),
        rename: finding.rename.clone(),
        directive: finding.directive.clone(),
        page: finding.page.map(|page| files[page].path().into()),
        fix: finding.fix.as_ref().map(|fix| locate::fix(files, fix)),
        suspect: finding.is_suspect,
        baselined: baseline.lists(finding),
    }
}

/// For the whole project, and for each module that has public objects or findings.
pub fn totals(diff: &Diff) -> (Totals, Vec<ModuleTotals>) {
    let (mut whole, mut modules) = (Totals::default(), BTreeMap::<&str, Totals>::new());
    let covered = diff.covered.iter().map(|module| (module, None));
    for (module, status) in covered.chain(diff.findings.iter().map(|it| (&it.module, Some(it.status)))) {
        for totals in [&mut whole, modules.entry(module).or_default()] {
            *match status {
                None => &mut totals.covered,
                Some(Status::Documented) => &mut totals.documented,
                Some(Status::Missing) => &mut totals.missing,
                Some(Status::Stale) => &mut totals.stale,
                Some(Status::Empty) => &mut totals.empty,
                Some(Status::Unknown) => &mut totals.unknown,
            } += 1;
        }
    }
    let with_percent = |totals: Totals| {
        let tenths = (totals.covered * 1000).checked_div(totals.covered + totals.missing).unwrap_or(1000);
        Totals { percent: tenths as f64 / 10.0, ..totals }
    };
    modules.retain(|name, it| {
        !name.is_empty() && it.covered + it.missing + it.stale + it.empty + it.unknown > 0
    });
    let modules = modules
        .into_iter()
        .map(|(name, totals)| ModuleTotals { name: name.into(), totals: with_percent(totals) });
    (with_percent(whole), modules.collect())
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
