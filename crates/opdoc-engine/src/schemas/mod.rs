//! Operator schemas and their docs.

mod complete;
mod download;
mod layout;
mod list;
mod preview;
mod readers;
mod render;

use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_protocol::schemas::{
    ACCEPTED_INPUT, Complete, ListDocs, ListOperators, OutOfDate, PreviewOperator, Render, SaveDocs,
    Unresolved,
};
use opdoc_schema::{Framework, Operator, Registry};
use opdoc_source::{Diagnostic, Files, Language, Severity, Unknown};

use self::readers::Readers;
pub use self::render::find;
use crate::{Finding, QueryVisitor, Workspace, locate};

pub(crate) fn each_query(visitor: &mut impl QueryVisitor) {
    visitor.visit::<ListOperators>();
    visitor.visit::<PreviewOperator>();
    visitor.visit::<Render>();
    visitor.visit::<ListDocs>();
    visitor.visit::<SaveDocs>();
    visitor.visit::<OutOfDate>();
    visitor.visit::<Complete>();
}

fn readers(workspace: &mut Workspace) -> Result<Arc<Readers>, Failure> {
    let settings = workspace.settings()?;
    Ok(workspace
        .memo(|workspace, earlier| Readers::new(workspace.files(), &settings.define, earlier.as_deref())))
}

/// Every operator in the workspace, sorted. It may be empty.
pub fn registry(workspace: &mut Workspace) -> Result<Arc<Registry>, Failure> {
    let readers = readers(workspace)?;
    Ok(workspace.memo(|workspace, _| {
        let mut registry = readers.read(workspace.files());
        registry.sort();
        drop_duplicates(&mut registry, workspace.files());
        registry
    }))
}

/// As [`registry`], but input that holds no schema is a failure that says what is accepted.
pub fn required_registry(workspace: &mut Workspace) -> Result<Arc<Registry>, Failure> {
    let registry = registry(workspace)?;
    let has_errors =
        registry.diagnostics.iter().any(|it| it.severity == Severity::Error && it.code != "unreadable-file");
    if !registry.operators.is_empty() || !registry.unresolved.is_empty() || has_errors {
        return Ok(registry);
    }
    let files = workspace.files();
    let is_suspect = |language| {
        matches!(language, Language::Cpp | Language::Pbtxt | Language::Json) || files.path_count() == 1
    };
    let left_out = || registry.diagnostics.iter().find(|it| it.code == "left-out").cloned();
    Err(
        match files
            .iter()
            .filter(|file| is_suspect(file.language()))
            .find_map(|file| file.fault())
            .or_else(left_out)
        {
            Some(fault) => {
                Failure { place: Some(locate::place(files, fault.span)), ..Failure::new(fault.message) }
            }
            None => Failure::new(format!("found no operator schemas. {ACCEPTED_INPUT}")),
        },
    )
}

/// Keeps the first of each registration, in order of path.
fn drop_duplicates(registry: &mut Registry, files: &Files) {
    registry.operators.dedup_by(|later, first| {
        let is_same = (&later.name, &later.domain, later.since_version)
            == (&first.name, &first.domain, first.since_version);
        if is_same {
            let (name, place) = (first.versioned_name(), locate::place(files, first.span));
            let message = format!(
                "{name} is registered already, at {}:{}; this one is left out",
                place.file, place.line
            );
            // Other frameworks' trees hold alternatives that a build chooses between.
            let severity =
                if first.framework == Framework::Onnx { Severity::Error } else { Severity::Warning };
            registry.diagnostics.push(Diagnostic::new(
                severity,
                "duplicate-registration",
                message,
                later.span,
            ));
        }
        is_same
    });
}

/// Leaves out the versions that came after an opset of the default ONNX domain.
pub fn at_opset(registry: &Arc<Registry>, opset: Option<i64>) -> Arc<Registry> {
    let Some(opset) = opset else { return registry.clone() };
    let mut older = Registry::clone(registry);
    older.operators.retain(|operator| exists_at(operator, Some(opset)));
    Arc::new(older)
}

fn exists_at(operator: &Operator, opset: Option<i64>) -> bool {
    !operator.domain.is_empty()
        || opset.zip(operator.since_version).is_none_or(|(opset, version)| version <= opset)
}

fn unknowns(registry: &Registry) -> impl Iterator<Item = (Option<&Operator>, &Unknown)> {
    let of_operators = registry
        .operators
        .iter()
        .flat_map(|it| it.unknowns().into_iter().map(|unknown| (Some(&**it), unknown)));
    registry.unresolved.iter().map(|unknown| (None, unknown)).chain(of_operators)
}

fn unresolved(files: &Files, operator: Option<&Operator>, unknown: &Unknown) -> Unresolved {
    let span = if files.get(unknown.span.file).is_some() {
        unknown.span
    } else {
        operator.map_or(unknown.span, |it| it.span)
    };
    Unresolved {
        operator: operator.map(|it| it.name.clone()),
        reason: unknown.reason.clone(),
        place: locate::place(files, span),
    }
}

/// The registry's diagnostics, and a finding for each unknown that none of them states.
pub fn findings_in(registry: &Registry) -> Vec<Finding> {
    let mut seen = rustc_hash::FxHashSet::default();
    // A note on a macro is the same wherever that macro is tested.
    let place = |it: &Diagnostic| if it.severity == Severity::Note { Default::default() } else { it.span };
    let diagnostics = registry.diagnostics.iter().filter(|it| seen.insert((place(it), &it.message, None)));
    let mut findings: Vec<Finding> = diagnostics.cloned().map(Finding::from).collect();
    let errors = registry.diagnostics.iter().filter(|it| it.severity == Severity::Error);
    let stated: rustc_hash::FxHashSet<_> = errors.map(|it| it.span).collect();
    for (operator, unknown) in unknowns(registry) {
        let (span, name) = (unknown.span, operator.map(|it| &it.name));
        if !stated.contains(&span) && seen.insert((span, &unknown.reason, name)) {
            findings.push(Finding {
                operator: name.cloned(),
                diagnostic: Diagnostic::error("unresolved", &unknown.reason, span),
            });
        }
    }
    findings
}

pub(crate) fn findings(workspace: &mut Workspace) -> Result<Vec<Finding>, Failure> {
    Ok(findings_in(&*registry(workspace)?))
}
