//! Lint findings as text, JSON, Markdown or annotations.

use opdoc_protocol::review::LintReport;
use opdoc_protocol::{FORMAT_VERSION, Problem, ReportFormat, counted};
use serde_json::json;

use super::escape;
use crate::github;

/// Lint findings as a report to print. As text, that is only the last line: the terminal shows the findings in their source.
pub fn print_lint(report: &LintReport, format: ReportFormat) -> String {
    let fixable = report.findings.iter().filter(|finding| finding.fix.is_some()).count();
    let (findings, operators) =
        (counted(report.findings.len(), "finding"), counted(report.operators, "operator"));
    let summary = match (report.findings.len(), fixable) {
        (0, _) => format!("No findings in {operators}.\n"),
        (_, 0) => format!("{findings} in {operators}.\n"),
        _ => format!("{findings} in {operators}; `--fix` mends {fixable}.\n"),
    };
    let operator = |problem: &Problem| problem.operator.clone().unwrap_or_default();
    match format {
        ReportFormat::Text => summary,
        ReportFormat::Json => {
            let entry = |key: &str, it: &Problem| {
                let place = &it.place;
                json!({
                    key: it.code, "operator": it.operator, "message": it.message, "severity": it.severity,
                    "file": place.file, "line": place.line, "column": place.column, "fix": it.fix,
                })
            };
            let list =
                |key, problems: &[Problem]| problems.iter().map(|it| entry(key, it)).collect::<Vec<_>>();
            let (findings, problems) = (list("rule", &report.findings), list("code", &report.problems));
            super::json(&json!({"version": FORMAT_VERSION, "findings": findings, "problems": problems}))
        }
        ReportFormat::Markdown => {
            let rows = report.findings.iter().map(|it| {
                let place = escape::plain(&format!("{}:{}", it.place.file, it.place.line));
                let (operator, message) = (escape::plain(&operator(it)), escape::cell(&it.message));
                format!("| {operator} | `{}` | {message} | {place} |\n", it.code)
            });
            let head = "\n| Operator | Rule | Finding | Place |\n| --- | --- | --- | --- |\n";
            let head = if report.findings.is_empty() { "" } else { head };
            format!("### Lint\n\n{summary}{head}{}", rows.collect::<String>())
        }
        ReportFormat::Github => {
            let annotations = report.problems.iter().chain(&report.findings).map(|it| {
                let message =
                    it.operator.iter().fold(it.message.clone(), |text, name| format!("{name}: {text}"));
                github::annotation(it.severity, &it.code, &message, &it.place)
            });
            annotations.chain([summary]).collect()
        }
    }
}
