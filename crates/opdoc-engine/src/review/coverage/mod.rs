//! What operators' docs lack.

mod drift;
mod headings;
mod pages;
mod print;
mod tests_page;

use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_protocol::has_errors;
use opdoc_protocol::review::{
    OperatorChanges, OperatorCoverage, OperatorCoverageChanges, OperatorCoverageReport,
    OperatorCoverageSettings, OperatorItem, OperatorItemKind as Kind, Share,
};
use opdoc_protocol::{FORMAT_VERSION, Failure};
use opdoc_schema::{Framework, Known, Operator, Part, Registry};
use opdoc_source::{Files, Span, Text};
use rustc_hash::FxHashSet;

use super::counted;
use crate::{Ask, Workspace, locate, schemas};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Present,
    Lacking,
    Stale,
    OutOfDate,
    Unknown,
}

/// The report, as it is being filled.
struct Tally<'a> {
    files: &'a Files,
    settings: &'a OperatorCoverageSettings,
    report: OperatorCoverageReport,
    /// How many of each kind are present, and how many should be.
    counts: BTreeMap<Kind, (usize, usize)>,
}

/// One thing that an operator has or lacks.
struct Fact<'a> {
    name: &'a str,
    domain: &'a str,
    kind: Kind,
    parameter: Option<&'a str>,
    span: Span,
}

impl<'a> Fact<'a> {
    fn of(operator: &'a Operator, kind: Kind) -> Self {
        Self { name: &operator.name, domain: &operator.domain, kind, parameter: None, span: operator.span }
    }
}

impl Tally<'_> {
    fn item(&self, fact: &Fact, reason: String) -> OperatorItem {
        let place = locate::place(self.files, fact.span);
        OperatorItem {
            name: fact.name.into(),
            domain: fact.domain.into(),
            kind: fact.kind,
            parameter: fact.parameter.map(String::from),
            reason,
            file: place.file.clone(),
            line: place.line,
            place,
        }
    }

    fn is_ignored(&self, name: &str, domain: &str) -> bool {
        let matches = |pattern: &String| {
            opdoc_lint::matches_pattern(pattern, name)
                || opdoc_lint::matches_pattern(pattern, &format!("{domain}.{name}"))
        };
        self.settings.ignore.iter().any(matches)
    }

    fn record(&mut self, fact: &Fact, status: Status, reason: impl FnOnce() -> String) {
        if self.settings.optional.contains(&fact.kind) || self.is_ignored(fact.name, fact.domain) {
            return;
        }
        if matches!(status, Status::Present | Status::Lacking) {
            let (covered, total) = self.counts.entry(fact.kind).or_default();
            *covered += usize::from(status == Status::Present);
            *total += 1;
        }
        if status == Status::Present {
            return;
        }
        let (item, report) = (self.item(fact, reason()), &mut self.report);
        match (status, fact.kind) {
            (Status::Stale, _) => &mut report.stale,
            (Status::OutOfDate, _) => &mut report.out_of_date,
            (Status::Unknown, _) => &mut report.unknown,
            (_, Kind::Input | Kind::Output | Kind::Attribute) => &mut report.empty,
            (_, Kind::Example) => &mut report.without_example,
            _ => &mut report.missing,
        }
        .push(item);
    }

    fn require(&mut self, fact: &Fact, is_present: bool, reason: &str) {
        self.record(fact, if is_present { Status::Present } else { Status::Lacking }, || reason.into());
    }

    fn doc(&mut self, operator: &Operator) {
        let (fact, texts) = (Fact::of(operator, Kind::Doc), [&operator.summary, &operator.doc]);
        let has_text = texts.iter().any(|text| text.as_ref().is_ok_and(|text| !text.trim().is_empty()));
        match texts.iter().find_map(|text| text.as_ref().err()).filter(|_| !has_text) {
            Some(why) => {
                self.record(&fact, Status::Unknown, || format!("its doc is unknown: {}", why.reason))
            }
            None => self.require(
                &fact,
                has_text,
                if operator.has_schema { "has no doc" } else { "has no schema" },
            ),
        }
    }

    fn descriptions(&mut self, operator: &Operator) {
        let mut describe = |kind, noun: &str, name: &str, description: &Known<Text>, span| {
            let fact = Fact { parameter: Some(name), span, ..Fact::of(operator, kind) };
            match description {
                Ok(text) if !text.trim().is_empty() => self.record(&fact, Status::Present, String::new),
                Ok(_) => {
                    self.record(&fact, Status::Lacking, || format!("{noun} `{name}` has no description"))
                }
                Err(why) => self.record(&fact, Status::Unknown, || {
                    format!("the description of {noun} `{name}` is unknown: {}", why.reason)
                }),
            }
        };
        operator
            .inputs
            .iter()
            .for_each(|it| describe(Kind::Input, "input", &it.name, &it.description, it.span));
        operator
            .outputs
            .iter()
            .for_each(|it| describe(Kind::Output, "output", &it.name, &it.description, it.span));
        for it in operator.attributes.iter().filter(|it| !opdoc_lint::is_inferred(operator, &it.name)) {
            describe(Kind::Attribute, "attribute", &it.name, &it.description, it.span);
        }
        let hides_parameters = |part| !matches!(part, Part::FunctionBody | Part::TypeConstraints);
        if let Some(gap) = operator.gaps.iter().find(|gap| hides_parameters(gap.part)) {
            let reason = || format!("may have more parameters: {}", gap.unknown.reason);
            self.record(&Fact::of(operator, Kind::Operator), Status::Unknown, reason);
        }
    }

    fn api_defs(&mut self, registry: &Registry) {
        let entries: FxHashSet<Span> = registry.api_defs.iter().map(|(_, span)| *span).collect();
        let ops = || registry.latest().filter(|it| it.framework == Framework::TensorFlow);
        // ApiDefs that come with no ops are read as outlines of ops, and cannot be checked against any.
        if registry.api_defs.is_empty() || ops().all(|op| entries.contains(&op.span)) {
            return;
        }
        let defined: FxHashSet<&str> = registry.api_defs.iter().map(|(name, _)| name.as_str()).collect();
        for op in ops().filter(|op| !op.name.starts_with('_')) {
            self.require(&Fact::of(op, Kind::ApiDef), defined.contains(op.name.as_str()), "has no ApiDef");
        }
        let registered: FxHashSet<&str> = ops().map(|op| op.name.as_str()).collect();
        for (name, span) in registry.api_defs.iter().filter(|(name, _)| !registered.contains(name.as_str())) {
            let fact = Fact { name, domain: "", kind: Kind::ApiDef, parameter: None, span: *span };
            self.orphan(registry, &fact, "has an ApiDef, but no op of that name is registered");
        }
    }

    /// Something about an operator that was not found, which may yet be among those that could not be read.
    fn orphan(&mut self, registry: &Registry, fact: &Fact, reason: &str) {
        let errors = registry.diagnostics.iter().filter(|it| it.severity == opdoc_source::Severity::Error);
        let unread = errors.filter(|it| it.code == "syntax").map(|it| (it.span, &it.message));
        let mut breaks = registry.unresolved.iter().map(|it| (it.span, &it.reason)).chain(unread);
        let may_hold = |span: Span| {
            let is_source = |language| language != opdoc_source::Language::Pbtxt;
            self.files
                .get(span.file)
                .is_some_and(|it| is_source(it.language()) && it.text().contains(fact.name))
        };
        match breaks.find(|(span, _)| may_hold(*span)) {
            Some((_, why)) => self.record(fact, Status::Unknown, || {
                format!("may be registered in code that could not be read: {why}")
            }),
            None => self.record(fact, Status::Stale, || reason.into()),
        }
    }

    fn finish(mut self, operators: &[&Arc<Operator>]) -> OperatorCoverageReport {
        let open =
            self.report.missing.iter().chain(self.report.unknown.iter().filter(|it| it.kind == Kind::Doc));
        let open: FxHashSet<_> = open.map(|it| (&it.name, &it.domain)).collect();
        let documented = operators.iter().filter(|it| !open.contains(&(&it.name, &it.domain)));
        let documented =
            documented.map(|it| self.item(&Fact::of(it, Kind::Operator), "is documented".into()));
        self.report.documented = documented.collect();
        let mut report = self.report;
        report.totals = self
            .counts
            .iter()
            .map(|(&kind, &(covered, total))| Share { kind, title: title(kind).into(), covered, total })
            .collect();
        let lists = report.findings().into_iter().filter(|(_, items)| !items.is_empty());
        let counts: Vec<_> = lists
            .map(|(title, items)| match items[0].parameter.is_some() && title != "Unknown" {
                true => format!("{} {}", counted(items.len(), "parameter"), title.to_lowercase()),
                false => format!("{} {}", items.len(), title.to_lowercase()),
            })
            .collect();
        report.passed =
            counts.len() == usize::from(!report.unknown.is_empty()) && !has_errors(&report.problems);
        report.summary =
            format!("{} of {} documented", report.documented.len(), counted(operators.len(), "operator"));
        if !counts.is_empty() {
            report.summary += &format!("; {}", counts.join(", "));
        }
        report
    }
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::Operator => "Operators",
        Kind::Doc => "Operators with a doc",
        Kind::Input => "Inputs with a description",
        Kind::Output => "Outputs with a description",
        Kind::Attribute => "Attributes with a description",
        Kind::Example => "Operators with an example",
        Kind::ApiDef => "Ops with an ApiDef",
        Kind::Page => "Operators in the pages",
    }
}

impl Ask for OperatorCoverage {
    fn answer(self, workspace: &mut Workspace) -> Result<OperatorCoverageReport, Failure> {
        let (registry, settings) = (schemas::required_registry(workspace)?, workspace.settings()?);
        let files = workspace.files();
        let problems = schemas::findings_in(&registry).iter().map(|it| it.locate(files)).collect();
        let report = OperatorCoverageReport { version: FORMAT_VERSION, problems, ..Default::default() };
        let mut tally =
            Tally { files, settings: &settings.operator_coverage, report, counts: BTreeMap::new() };
        let is_wanted =
            |it: &&Arc<Operator>| opdoc_lint::needs_docs(it) && !tally.is_ignored(&it.name, &it.domain);
        let operators: Vec<_> = registry.latest().filter(is_wanted).collect();
        let examples = &registry.onnx.examples;
        for operator in &operators {
            tally.doc(operator);
            if opdoc_lint::shows_parameters(operator) {
                tally.descriptions(operator);
            }
            if operator.framework == Framework::Onnx && !examples.is_empty() {
                let has_example = examples.contains_key(&operator.name);
                if has_example || !tests_page::GENERATORS.contains(&operator.name.as_str()) {
                    tally.require(&Fact::of(operator, Kind::Example), has_example, "has no example");
                }
            }
        }
        tally.api_defs(&registry);
        pages::compare(&mut tally, &registry, &operators, self.docs.as_deref())?;
        Ok(tally.finish(&operators))
    }
}

impl Ask for OperatorCoverageChanges {
    fn answer(self, workspace: &mut Workspace) -> Result<OperatorChanges, Failure> {
        let after = workspace.ask(OperatorCoverage::default())?;
        // The original may have had no schema at all.
        let before = workspace
            .original()
            .map(|original| original.ask(OperatorCoverage::default()).unwrap_or_default());
        let before = before.as_ref().unwrap_or(&after);
        let only_in = |own: &OperatorCoverageReport, other: &OperatorCoverageReport| -> Vec<OperatorItem> {
            let key = |it: &OperatorItem| (it.name.clone(), it.domain.clone(), it.kind, it.parameter.clone());
            let lists = own.findings().into_iter().zip(other.findings());
            lists
                .flat_map(|((_, own), (_, other))| {
                    let others: FxHashSet<_> = other.iter().map(key).collect();
                    own.iter().filter(move |it| !others.contains(&key(it))).cloned()
                })
                .collect()
        };
        let mut resolved = only_in(before, &after);
        // What can no longer be read is not thereby mended.
        resolved.retain(|it| {
            !after.unknown.iter().any(|other| (&other.name, &other.domain) == (&it.name, &it.domain))
        });
        let introduced = only_in(&after, before);
        Ok(OperatorChanges {
            before: before.totals.clone(),
            after: after.totals.clone(),
            resolved,
            introduced,
        })
    }
}
