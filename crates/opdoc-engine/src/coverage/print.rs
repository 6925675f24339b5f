//! The diff as text, JSON, Markdown or GitHub annotations.

use std::fmt::Write;

use opdoc_protocol::coverage::*;
use opdoc_protocol::{Failure, Place, ReportFormat, Severity};

use crate::{Ask, Workspace, did_you_mean, github};

impl Ask for PrintCoverage {
    fn answer(self, workspace: &mut Workspace) -> Result<PrintedCoverage, Failure> {
        let report = workspace
            .ask(Coverage { only_gaps: self.format != ReportFormat::Json, ..Coverage::default() })?;
        let least = workspace.settings()?.coverage.fail_under;
        let text = match self.format {
            ReportFormat::Text => text(&report, least),
            ReportFormat::Json => {
                serde_json::to_string_pretty(&report).map_err(|error| Failure::new(error.to_string()))? + "\n"
            }
            ReportFormat::Markdown => markdown(&report, least),
            ReportFormat::Github => annotations(&report, least),
        };
        Ok(PrintedCoverage { text, passed: report.passed, chosen: report.chosen, problems: report.problems })
    }
}

/// A finding in one sentence.
pub fn sentence(status: Status, name: &str, reason: Option<&str>, rename: Option<&str>) -> String {
    let claim = match status {
        Status::Missing => "has no entry",
        Status::Stale => "is stale",
        Status::Empty => "has an entry with no text",
        Status::Unknown | Status::Documented => "is unknown",
    };
    format!(
        "`{name}` {claim}{}{}",
        reason.map(|it| format!(": {it}")).unwrap_or_default(),
        did_you_mean(rename)
    )
}

/// The findings that the baseline does not list, under their headings.
fn sections(report: &CoverageReport) -> impl Iterator<Item = (Status, &'static str, Vec<&Item>)> {
    [
        (Status::Missing, "Missing", &report.missing),
        (Status::Stale, "Stale", &report.stale),
        (Status::Empty, "Empty", &report.empty),
        (Status::Unknown, "Unknown", &report.unknown),
    ]
    .into_iter()
    .map(|(status, heading, items)| {
        (status, heading, items.iter().filter(|it| !it.baselined).collect::<Vec<_>>())
    })
    .filter(|(_, _, items)| !items.is_empty())
}

fn verdict(report: &CoverageReport, least: Option<f64>) -> String {
    let Totals { covered, percent, missing, stale, empty, unknown, .. } = report.totals;
    let lists = [&report.missing, &report.stale, &report.empty, &report.unknown];
    let known = lists.into_iter().flatten().filter(|it| it.baselined).count();
    format!(
        "{percent:.1}% covered ({covered} of {} public objects{}): {missing} missing, {stale} stale, {empty} empty, {unknown} unknown{}.",
        covered + missing,
        least.map(|least| format!("; at least {least}% is required")).unwrap_or_default(),
        if known > 0 { format!("; {known} of these in the baseline") } else { String::new() },
    )
}

/// What to know or do about an item.
fn advice(item: &Item) -> Vec<String> {
    let directive = item.directive.as_deref().and_then(|it| it.lines().next());
    let add = directive.map(|it| {
        format!("add `{it}`{}", item.page.as_ref().map(|page| format!(" to {page}")).unwrap_or_default())
    });
    let rename = item.rename.as_ref().map(|name| format!("did you mean `{name}`?"));
    item.reason.clone().into_iter().chain(rename).chain(add).collect()
}

fn percent_of(module: &Totals) -> String {
    if module.covered + module.missing == 0 { "-".into() } else { format!("{:.1}", module.percent) }
}

fn unused(ignore: &UnusedIgnore) -> String {
    format!("`{}` is ignored, but matches nothing that lacks an entry; remove it", ignore.pattern)
}

/// Control characters in a file's name or text must not reach a terminal or break a line.
fn printable(words: &str) -> String {
    words.replace(char::is_control, " ")
}

fn text(report: &CoverageReport, least: Option<f64>) -> String {
    let mut lines = Vec::new();
    for (status, heading, items) in sections(report) {
        let mark = match status {
            Status::Missing => '+',
            Status::Stale => '-',
            Status::Empty => '~',
            _ => '?',
        };
        lines.push(format!("{heading} ({})", items.len()));
        for item in items {
            let mark = if item.suspect { '!' } else { mark };
            lines.push(format!("{mark} {} ({})  {}:{}", item.name, item.kind.name(), item.file, item.line));
            lines.extend(advice(item).iter().map(|line| format!("    {line}")));
        }
        lines.push(String::new());
    }
    if !report.unused_ignores.is_empty() {
        lines.push(format!("Unused ignore patterns ({})", report.unused_ignores.len()));
        lines.extend(report.unused_ignores.iter().map(|it| format!("- {}", unused(it))));
        lines.push(String::new());
    }
    let width = report.modules.iter().map(|it| it.name.chars().count()).max().unwrap_or(0).max(6);
    lines.push(format!("{:width$}  Covered  Missing  Stale  Empty  Unknown       %", "Module"));
    for ModuleTotals { name, totals } in &report.modules {
        let Totals { covered, missing, stale, empty, unknown, .. } = totals;
        let percent = percent_of(totals);
        lines.push(format!(
            "{name:width$}  {covered:7}  {missing:7}  {stale:5}  {empty:5}  {unknown:7}  {percent:>6}"
        ));
    }
    lines.extend([String::new(), verdict(report, least)]);
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// Text for a table cell: what is between backticks is code, and the rest is escaped.
fn cell(words: &str) -> String {
    let parts: Vec<&str> = words.split('`').collect();
    let mut cell = String::new();
    for (index, part) in parts.iter().enumerate() {
        if index % 2 == 1 && index + 1 < parts.len() && !part.is_empty() && !part.contains('\\') {
            let _ = write!(cell, "`{}`", printable(part).replace('|', "\\|"));
            continue;
        }
        for character in printable(part).chars() {
            cell.extend("\\*_[]<>|&~$@#".contains(character).then_some('\\'));
            cell.push(character);
        }
    }
    cell
}

fn markdown(report: &CoverageReport, least: Option<f64>) -> String {
    let mut page = format!("## Docs coverage\n\n{}\n", verdict(report, least));
    for (_, heading, items) in sections(report) {
        let _ = write!(
            page,
            "\n### {heading} ({})\n\n| Name | Kind | Place | Note |\n| --- | --- | --- | --- |\n",
            items.len()
        );
        for item in items {
            let (name, place) =
                (cell(&format!("`{}`", item.name)), cell(&format!("`{}:{}`", item.file, item.line)));
            let _ = writeln!(
                page,
                "| {name} | {} | {place} | {} |",
                item.kind.name(),
                cell(&advice(item).join("; "))
            );
        }
    }
    if !report.unused_ignores.is_empty() {
        page.push_str("\n### Unused ignore patterns\n\n");
        page.extend(report.unused_ignores.iter().map(|it| format!("- {}\n", cell(&unused(it)))));
    }
    page.push_str("\n### By module\n\n| Module | Covered | Missing | Stale | Empty | Unknown | % |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
    for ModuleTotals { name, totals } in &report.modules {
        let Totals { covered, missing, stale, empty, unknown, .. } = totals;
        let percent = percent_of(totals);
        let name = cell(&format!("`{name}`"));
        let _ =
            writeln!(page, "| {name} | {covered} | {missing} | {stale} | {empty} | {unknown} | {percent} |");
    }
    page
}

fn annotations(report: &CoverageReport, least: Option<f64>) -> String {
    let mut lines = String::new();
    for (status, heading, items) in sections(report) {
        for item in items {
            let severity = match status {
                Status::Unknown if !item.suspect => Severity::Note,
                Status::Missing | Status::Empty if least.is_some() => Severity::Warning,
                _ => Severity::Error,
            };
            let words: Vec<String> =
                [sentence(status, &item.name, None, None)].into_iter().chain(advice(item)).collect();
            lines += &github::annotation(
                severity,
                &format!("{heading} docs entry"),
                &words.join("; "),
                &item.place,
            );
        }
    }
    for ignore in &report.unused_ignores {
        let nowhere =
            Place { file: crate::settings::FILE_NAMES[0].into(), line: 1, column: 1, ..Place::default() };
        lines += &github::annotation(
            Severity::Error,
            "Unused ignore pattern",
            &unused(ignore),
            ignore.place.as_ref().unwrap_or(&nowhere),
        );
    }
    lines + &verdict(report, least) + "\n"
}
