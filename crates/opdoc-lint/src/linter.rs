//! Runs the rules, and keeps each operator's defects until that operator changes.

use std::sync::Arc;

use opdoc_schema::{Dialect, Operator, Registry};
use opdoc_source::{Diagnostic, Files, Order, Severity, parallel, paths};
use rustc_hash::FxHashMap;

use crate::field::Field;
use crate::rule::{Check, Defect, Subject, Tree};
use crate::{RULES, Selection, sharing, silence};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The bare name.
    pub operator: String,
    /// Its code is the rule's name.
    pub diagnostic: Diagnostic,
}

/// What every rule finds in one operator.
pub(crate) struct Checked {
    /// Held, so that no other operator can take its address.
    pub operator: Arc<Operator>,
    pub defects: Vec<(&'static str, Defect)>,
}

/// One run of lint.
#[derive(Default)]
pub struct Linter {
    /// In order of path and place.
    pub findings: Vec<Finding>,
    /// How many operators were linted.
    pub operators: usize,
    generator: Option<Dialect>,
    by_address: FxHashMap<usize, Arc<Checked>>,
}

impl Linter {
    pub fn run(registry: &Registry, files: &Files, selection: &Selection, earlier: Option<&Self>) -> Self {
        let has_generator = files.iter().any(|file| paths::ends_with(file.path(), "gen_doc.py"));
        let mut linter =
            Self { generator: has_generator.then_some(registry.onnx.dialect), ..Self::default() };
        let earlier = earlier.filter(|earlier| earlier.generator == linter.generator);
        let mut linted: Vec<&Arc<Operator>> = if selection.all_versions {
            registry.operators.iter().collect()
        } else {
            registry.latest().collect()
        };
        linted.retain(|operator| operator.has_schema && !operator.private);
        linter.operators = linted.chunk_by(|a, b| (&a.name, &a.domain) == (&b.name, &b.domain)).count();

        let checked = linter.check(&linted, files, earlier);
        let unsafe_edits =
            sharing::unsafe_edits(&checked, registry, |users| linter.check(users, files, earlier));
        let mut findings = Vec::new();
        for Checked { operator, defects } in checked.iter().map(Arc::as_ref) {
            for (rule, defect) in defects {
                if selection.allows(rule, operator)
                    && !silence::covers(files, rule, defect.span, Some(operator))
                {
                    let mut defect = defect.clone();
                    defect.fix.take_if(|fix| fix.edits.iter().any(|edit| unsafe_edits.contains(edit)));
                    findings.push(finding(rule, operator.name.clone(), defect));
                }
            }
        }
        let linted: Vec<&Operator> = linted.into_iter().map(Arc::as_ref).collect();
        findings.extend(check_tree(&Tree { registry, linted: &linted, files }, selection));

        let path = |finding: &Finding| files.get(finding.diagnostic.span.file).map(|file| file.path());
        findings.order_by(|a, b| {
            (path(a), a.diagnostic.span, &a.operator, &a.diagnostic.message).cmp(&(
                path(b),
                b.diagnostic.span,
                &b.operator,
                &b.diagnostic.message,
            ))
        });
        findings.dedup();
        Self { findings, ..linter }
    }

    fn check(
        &mut self,
        operators: &[&Arc<Operator>],
        files: &Files,
        earlier: Option<&Self>,
    ) -> Vec<Arc<Checked>> {
        let address = |operator: &Arc<Operator>| Arc::as_ptr(operator) as usize;
        let batches: Vec<_> = operators.chunks(64).collect();
        let checked = parallel::map(&batches, |batch| {
            let each = batch.iter().map(|operator| {
                let mut runs = std::iter::once(&*self).chain(earlier);
                let kept = runs.find_map(|run| run.by_address.get(&address(operator)));
                kept.cloned().unwrap_or_else(|| Arc::new(check_operator(operator, files, self.generator)))
            });
            each.collect::<Vec<_>>()
        })
        .concat();
        self.by_address.extend(checked.iter().map(|it| (address(&it.operator), it.clone())));
        checked
    }
}

fn check_operator(operator: &Arc<Operator>, files: &Files, generator: Option<Dialect>) -> Checked {
    let subject = Subject { operator, fields: &Field::all(operator), files, generator };
    let (mut defects, mut found) = (Vec::new(), Vec::new());
    for rule in RULES {
        if let Check::Operator(check) = rule.check {
            check(&subject, &mut found);
            defects.extend(found.drain(..).map(|defect| (rule.name, defect)));
        }
    }
    for (_, defect) in &mut defects {
        // Built-in data, such as a type list, lies in no file.
        if files.get(defect.span.file).is_none() {
            (defect.span, defect.fix) = (operator.span, None);
        }
    }
    Checked { operator: operator.clone(), defects }
}

fn check_tree(tree: &Tree, selection: &Selection) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in RULES.iter().filter(|rule| selection.includes(rule.name)) {
        let Check::Tree(check) = rule.check else { continue };
        let mut found = Vec::new();
        check(tree, &mut found);
        for (name, defect) in found {
            let operator = tree.linted.iter().copied().rfind(|operator| operator.name == name);
            if operator.is_none_or(|operator| selection.allows(rule.name, operator))
                && !silence::covers(tree.files, rule.name, defect.span, operator)
            {
                findings.push(finding(rule.name, name, defect));
            }
        }
    }
    findings
}

fn finding(rule: &'static str, operator: String, Defect { span, message, fix }: Defect) -> Finding {
    Finding {
        operator,
        diagnostic: Diagnostic { severity: Severity::Warning, code: rule, message, span, fix },
    }
}
