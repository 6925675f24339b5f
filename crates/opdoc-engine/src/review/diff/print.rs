//! A comparison as text, JSON, Markdown or annotations.

use std::fmt::Write;

use opdoc_protocol::review::{Action, Change, ChangeKind, Comparison, OperatorDiff, PrintComparison, Words};
use opdoc_protocol::{Failure, ReportFormat, Severity};

use crate::review::escape::{cell, plain, printable};
use crate::review::{counted, json};
use crate::{Ask, Workspace, github};

/// GitHub refuses a comment of more than 65,536 characters.
const COMMENT_LIMIT: usize = 60_000;
/// How much of one run of words a comment shows.
const RUN_LIMIT: usize = 600;

impl Ask for PrintComparison {
    fn answer(mut self, _: &mut Workspace) -> Result<String, Failure> {
        // The asker may have left operators out.
        let Comparison { added, removed, changed, .. } = &self.comparison;
        self.comparison.breaking =
            added.iter().chain(removed).chain(changed).filter(|it| it.breaking).count();
        self.comparison.summary = super::summary(&self.comparison);
        Ok(match self.format {
            ReportFormat::Text => text(&self.comparison),
            ReportFormat::Json => json(&self.comparison),
            ReportFormat::Markdown => markdown(&self.comparison),
            ReportFormat::Github => annotations(&self.comparison),
        })
    }
}

/// The versions that a change lies between, as a prefix to its message.
fn versions(change: &Change) -> String {
    match (change.old_version, change.new_version) {
        _ if change.kind == ChangeKind::Version => String::new(),
        (Some(old), Some(new)) if old != new => format!("{old} to {new}: "),
        (_, Some(version)) => format!("version {version}: "),
        _ => String::new(),
    }
}

fn marks(change: &Change) -> Option<&'static str> {
    match (change.breaking, change.in_place) {
        (true, true) => Some("breaking, edited in place"),
        (true, false) => Some("breaking"),
        (false, true) => Some("edited in place"),
        (false, false) => None,
    }
}

fn sentence(change: &Change) -> String {
    let marks = marks(change).map(|marks| format!(" [{marks}]")).unwrap_or_default();
    format!("{}{}{marks}", versions(change), change.message)
}

/// The runs of words, each written by `write` and marked by one of two pairs of delimiters.
fn marked(words: &[Words], [removed, added]: [[&str; 2]; 2], write: impl Fn(&str) -> String) -> String {
    let runs = words.iter().map(|run| {
        let ([open, close], words) = match run {
            Words::Same(words) => (["", ""], words),
            Words::Removed(words) => (removed, words),
            Words::Added(words) => (added, words),
        };
        format!("{open}{}{close}", write(words.trim_end()))
    });
    runs.collect::<Vec<_>>().join(" ")
}

fn text(comparison: &Comparison) -> String {
    let Comparison { added, removed, changed, unknown, summary, .. } = comparison;
    let mut lines = Vec::new();
    for (sign, diffs) in [('+', added), ('-', removed), ('~', changed), ('?', unknown)] {
        for diff in diffs {
            let mark = if diff.breaking && diff.changes.is_empty() { " [breaking]" } else { "" };
            lines.push(format!("{sign} {}{mark}  {}:{}", diff.full_name(), diff.place.file, diff.place.line));
            for change in &diff.changes {
                lines.push(format!("    {}", sentence(change)));
                if !change.words.is_empty() {
                    lines.push(format!(
                        "        {}",
                        marked(&change.words, [["[-", "-]"], ["{+", "+}"]], str::to_owned)
                    ));
                }
            }
        }
    }
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(format!("{summary}."));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn bullet(change: &Change) -> String {
    let marks = marks(change).map(|marks| format!(" **({marks})**")).unwrap_or_default();
    let mut line = format!("- {}{}{marks}", versions(change), cell(&change.message));
    if !change.words.is_empty() {
        let shortened = |words: &str| match words.floor_char_boundary(RUN_LIMIT) {
            end if end < words.len() => plain(&words[..end]) + " …",
            _ => plain(words),
        };
        let _ = write!(
            line,
            ": {}",
            marked(&change.words, [["<del>", "</del>"], ["<ins>", "</ins>"]], shortened)
        );
    }
    line + "\n"
}

/// What matters most comes first, since the end may be cut: breaks, names, signatures and then wording.
fn markdown(comparison: &Comparison) -> String {
    let Comparison { added, removed, changed, unknown, summary, .. } = comparison;
    let name = |diff: &OperatorDiff| cell(&format!("`{}`", diff.full_name()));
    let named =
        |diffs: &[OperatorDiff]| diffs.iter().map(|diff| format!("- {}\n", name(diff))).collect::<Vec<_>>();
    let listed = |diffs: &[OperatorDiff], is_wanted: &dyn Fn(&Change) -> bool| -> Vec<String> {
        let items = diffs.iter().filter_map(|diff| {
            let bullets: String = diff
                .changes
                .iter()
                .filter(|it| is_wanted(it))
                .map(|it| format!("  {}", bullet(it)))
                .collect();
            (!bullets.is_empty()).then(|| format!("- {}\n{bullets}", name(diff)))
        });
        items.collect()
    };
    let is_marked = |change: &Change| marks(change).is_some();
    let is_wording = |change: &Change| change.kind == ChangeKind::Wording;
    let sections = [
        ("Removed (breaking)", named(removed)),
        ("Breaking or edited in place", listed(changed, &is_marked)),
        ("Added", named(added)),
        ("Unknown", listed(unknown, &|_| true)),
        ("Changed", listed(changed, &|change| !is_marked(change) && !is_wording(change))),
        ("Reworded", listed(changed, &is_wording)),
    ];
    let mut out = format!("### Operator changes\n\n{summary}.\n");
    for (title, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
        let state = if items.len() <= 20 { " open" } else { "" };
        let _ = write!(
            out,
            "\n<details{state}><summary>{title}: {}</summary>\n\n",
            counted(items.len(), "operator")
        );
        let mut left_out = 0;
        for item in items {
            match out.len() + item.len() <= COMMENT_LIMIT {
                true => out.push_str(item),
                false => left_out += 1,
            }
        }
        if left_out > 0 {
            let _ = writeln!(
                out,
                "- … and {left_out} more, which do not fit in a comment: `opdoc diff` lists all"
            );
        }
        out.push_str("\n</details>\n");
    }
    out
}

fn annotations(comparison: &Comparison) -> String {
    let Comparison { added, removed, changed, unknown, summary, .. } = comparison;
    let mut notes = Vec::new();
    notes.extend(
        removed.iter().map(|it| (Severity::Error, it, "is removed [breaking]".to_owned(), &it.place)),
    );
    for diff in changed.iter().chain(unknown) {
        notes.extend(diff.changes.iter().map(|change| {
            let severity = match change {
                Change { breaking: true, .. } => Severity::Error,
                Change { in_place: true, .. } | Change { action: Action::Unknown, .. } => Severity::Warning,
                _ => Severity::Note,
            };
            (severity, diff, sentence(change), &change.place)
        }));
    }
    notes.extend(added.iter().map(|it| (Severity::Note, it, "is new".to_owned(), &it.place)));
    let lines = notes.iter().map(|(severity, diff, message, place)| {
        github::annotation(*severity, "opdoc diff", &format!("{}: {message}", diff.full_name()), place)
    });
    lines.chain([format!("{summary}.\n")]).collect()
}
