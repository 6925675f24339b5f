//! Operator coverage as text, JSON, Markdown or annotations.

use std::fmt::Write;

use opdoc_protocol::review::{OperatorCoverageReport, OperatorItem, PrintOperatorCoverage, Share};
use opdoc_protocol::{Failure, ReportFormat, Severity};

use crate::review::escape::{cell, plain, printable};
use crate::review::json;
use crate::{Ask, Workspace, github};

impl Ask for PrintOperatorCoverage {
    fn answer(self, _: &mut Workspace) -> Result<String, Failure> {
        Ok(match self.format {
            ReportFormat::Text => text(&self.report),
            ReportFormat::Json => json(&self.report),
            ReportFormat::Markdown => markdown(&self.report),
            ReportFormat::Github => annotations(&self.report),
        })
    }
}

fn sections(report: &OperatorCoverageReport) -> impl Iterator<Item = (&'static str, &[OperatorItem])> {
    report.findings().into_iter().filter(|(_, items)| !items.is_empty())
}

/// Rounded down, so that 100 means all.
fn percent(share: &Share) -> f64 {
    (share.covered * 1000 / share.total.max(1)) as f64 / 10.0
}

fn text(report: &OperatorCoverageReport) -> String {
    let mut lines = Vec::new();
    for (title, items) in sections(report) {
        lines.push(format!("{title} ({})", items.len()));
        lines.extend(items.iter().map(|it| format!("  {}: {}  {}:{}", it.name, it.reason, it.file, it.line)));
        lines.push(String::new());
    }
    for share @ Share { title, covered, total, .. } in &report.totals {
        lines.push(format!("{title:30} {covered:5} of {total:5}  {:5.1}%", percent(share)));
    }
    lines.extend([String::new(), format!("{}.", report.summary)]);
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn markdown(report: &OperatorCoverageReport) -> String {
    let mut out = format!(
        "### Operator coverage\n\n{}.\n\n| | Covered | Of | % |\n| --- | --: | --: | --: |\n",
        report.summary
    );
    for share @ Share { title, covered, total, .. } in &report.totals {
        let _ = writeln!(out, "| {title} | {covered} | {total} | {:.1} |", percent(share));
    }
    for (title, items) in sections(report) {
        let _ = write!(
            out,
            "\n#### {title} ({})\n\n| Operator | Finding | Place |\n| --- | --- | --- |\n",
            items.len()
        );
        for item in items {
            let _ = writeln!(
                out,
                "| {} | {} | {}:{} |",
                plain(&item.name),
                cell(&item.reason),
                plain(&item.file),
                item.line
            );
        }
    }
    out
}

fn annotations(report: &OperatorCoverageReport) -> String {
    let mut out = String::new();
    for problem in &report.problems {
        out += &github::annotation(problem.severity, &problem.code, &problem.message, &problem.place);
    }
    for (title, items) in sections(report) {
        let severity = if std::ptr::eq(items, &*report.unknown) { Severity::Note } else { Severity::Warning };
        for item in items {
            out +=
                &github::annotation(severity, title, &format!("{}: {}", item.name, item.reason), &item.place);
        }
    }
    out + &report.summary + ".\n"
}
