//! Lint findings, the rules, and the comment that silences one.

use std::sync::Arc;

use opdoc_lint::{Linter, RULES, Selection};
use opdoc_protocol::review::{Lint, LintReport, LintSettings, ListRules, RuleEntry, Silence};
use opdoc_protocol::{Failure, Fix, Problem};
use opdoc_schema::{Operator, Registry};
use opdoc_source::{Diagnostic, Files, Order, Severity, Span};

use crate::{Ask, Finding, Workspace, locate, schemas};

const UNKNOWN_PARAMETER: &str = "unknown-parameter";

fn selection(settings: &LintSettings) -> Result<Selection, String> {
    let mut selection = Selection::new(&settings.select, &settings.extend_select, &settings.ignore)?;
    selection.all_versions = settings.all_versions;
    for (pattern, rules) in &settings.per_operator_ignores {
        selection.excuse(pattern, rules)?;
    }
    Ok(selection)
}

fn lint(workspace: &mut Workspace, selection: &Selection) -> Result<Arc<Linter>, Failure> {
    let registry = schemas::registry(workspace)?;
    Ok(workspace
        .memo(|workspace, earlier| Linter::run(&registry, workspace.files(), selection, earlier.as_deref())))
}

pub(crate) fn findings(workspace: &mut Workspace) -> Result<Vec<Finding>, Failure> {
    let selection = match selection(&workspace.settings()?.lint) {
        Ok(selection) => selection,
        Err(message) => return Ok(vec![misnamed_rule(workspace.files(), message).into()]),
    };
    let linter = lint(workspace, &selection)?;
    let findings = linter.findings.iter().cloned();
    Ok(findings.map(|it| Finding { operator: Some(it.operator), diagnostic: it.diagnostic }).collect())
}

/// A complaint about a rule's name, at that name in the settings file.
fn misnamed_rule(files: &Files, message: String) -> Diagnostic {
    let name = message.split('`').nth(1).unwrap_or_default();
    let mut settings = files.iter().filter(|file| file.language() == opdoc_source::Language::Toml);
    let span = settings.find_map(|file| file.text().find(name).map(|at| file.span(at..at + name.len())));
    Diagnostic::error("settings", message, span.unwrap_or_default())
}

fn holder(registry: &Registry, span: Span) -> Option<&Operator> {
    let holds =
        |it: &&Operator| it.extent.contains(span) || it.sources.iter().any(|source| source.contains(span));
    registry.operators.iter().map(Arc::as_ref).rfind(holds)
}

/// TensorFlow itself refuses a doc for an argument that does not exist, so its reader reports it.
fn documents_unknown_argument(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == "invalid-doc"
        || diagnostic.code == "invalid-api-def" && diagnostic.message.contains("not defined in base api")
}

impl Ask for Lint {
    fn answer(self, workspace: &mut Workspace) -> Result<LintReport, Failure> {
        let selection = selection(&workspace.settings()?.lint).map_err(Failure::new)?;
        let registry = schemas::required_registry(workspace)?;
        let asked = self.operators.iter().map(|typed| Ok(&schemas::find(&registry, typed)?.0.name));
        let asked = asked.collect::<Result<Vec<_>, Failure>>()?;
        let (mut found, mut problems) = (findings(workspace)?, Vec::new());
        for Finding { operator, diagnostic } in schemas::findings_in(&registry) {
            let owner = documents_unknown_argument(&diagnostic).then(|| holder(&registry, diagnostic.span));
            match owner.flatten().filter(|owner| selection.allows(UNKNOWN_PARAMETER, owner)) {
                // The reader's fix is a guess at the name.
                Some(owner) => found.push(Finding {
                    operator: Some(owner.name.clone()),
                    diagnostic: Diagnostic::new(
                        Severity::Error,
                        UNKNOWN_PARAMETER,
                        diagnostic.message,
                        diagnostic.span,
                    ),
                }),
                None => problems.push(Finding { operator, diagnostic }),
            }
        }
        let operators = if asked.is_empty() { lint(workspace, &selection)?.operators } else { asked.len() };
        let [mut findings, problems] = [found, problems].map(|list| {
            let is_asked =
                |it: &&Finding| asked.is_empty() || it.operator.as_ref().is_none_or(|it| asked.contains(&it));
            list.iter().filter(is_asked).map(|it| it.locate(workspace.files())).collect::<Vec<_>>()
        });
        findings.order_by(|a, b| a.place.cmp(&b.place));
        Ok(LintReport { findings, operators, problems })
    }
}

impl Ask for ListRules {
    fn answer(self, _: &mut Workspace) -> Result<Vec<RuleEntry>, Failure> {
        let entries = RULES.iter().map(|rule| {
            let markdown = rule.markdown();
            let (name, summary, html) =
                (rule.name.into(), rule.summary.into(), opdoc_html::fragment(&markdown));
            RuleEntry { name, summary, is_default: rule.is_default, markdown, html }
        });
        Ok(entries.collect())
    }
}

impl Ask for Silence {
    fn answer(self, workspace: &mut Workspace) -> Result<Option<Fix>, Failure> {
        let (registry, files) = (schemas::registry(workspace)?, workspace.files());
        let Problem { code, operator: Some(name), place, .. } = &self.finding else { return Ok(None) };
        let Some(span) = locate::span(files, place).filter(|_| opdoc_lint::rule_named(code).is_ok()) else {
            return Ok(None);
        };
        let versions = || registry.operators.iter().filter(|operator| operator.name == *name);
        let operator = versions().rfind(|it| it.extent.contains(span)).or_else(|| versions().next_back());
        let is_in_example = files[span.file].language() == opdoc_source::Language::Python;
        let anchor = operator.filter(|_| !is_in_example).map_or(span, |operator| operator.extent);
        Ok(opdoc_lint::silence::fix(files, code, anchor).map(|fix| locate::fix(files, &fix)))
    }
}
