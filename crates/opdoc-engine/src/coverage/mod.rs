//! Sphinx pages against Python code.

mod baseline;
mod changes;
mod complete;
mod print;
mod report;

use std::sync::{Arc, Mutex, PoisonError};

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::*;
use opdoc_source::{Diagnostic, Language, Severity, SourceFile, nearest, paths};
use opdoc_sphinx::coverage::{Diff, Policy, compare};
use opdoc_sphinx::{Given, Layout, Project};

pub(crate) use self::complete::completions;
use crate::{QueryVisitor, Workspace, did_you_mean};

pub(crate) fn each_query(visitor: &mut impl QueryVisitor) {
    visitor.visit::<Coverage>();
    visitor.visit::<CoverageChanges>();
    visitor.visit::<PrintCoverage>();
    visitor.visit::<CoverageBaseline>();
}

/// The workspace as a Sphinx project. It need have neither `conf.py` nor any Python.
pub(crate) fn project(workspace: &mut Workspace) -> Result<Arc<Mutex<Project>>, Failure> {
    let given = given(&workspace.settings()?.coverage);
    Ok(workspace.memo(|workspace, last: Option<Arc<Mutex<Project>>>| {
        Mutex::new(match last.and_then(Arc::into_inner).and_then(|last| last.into_inner().ok()) {
            Some(last) => last.updated(workspace.files(), &given),
            None => Project::new(workspace.files(), &given),
        })
    }))
}

fn given(settings: &CoverageSettings) -> Given {
    Given {
        docs: settings.docs.clone(),
        packages: settings.package.clone(),
        search: settings.search_path.clone(),
    }
}

struct Comparison {
    diff: Diff,
    chosen: Chosen,
}

fn comparison(workspace: &mut Workspace) -> Result<Arc<Comparison>, Failure> {
    let memo = workspace.memo(|workspace, _| {
        let settings = workspace.settings()?;
        let settings = &settings.coverage;
        validate(workspace, settings)?;
        let project = project(workspace)?;
        let mut project = project.lock().unwrap_or_else(PoisonError::into_inner);
        let mut chosen = choice(&project)?;
        let diff = compare(&mut project, settings);
        let is_idle = diff.covered.is_empty() && diff.findings.iter().all(|it| it.status == Status::Documented);
        if is_idle && !settings.include.is_empty() && settings.ignore.is_empty() {
            return Err(Failure::new(format!("`include` matches no public object: `{}`", settings.include.join("`, `"))));
        }
        if chosen.conf.is_none() && diff.findings.iter().all(|it| it.status == Status::Missing) {
            chosen.summary += " There is no conf.py and no entry in these pages; if the docs are elsewhere, name them with `docs`.";
        }
        Ok(Arc::new(Comparison { diff, chosen }))
    });
    (*memo).clone()
}

fn validate(workspace: &Workspace, settings: &CoverageSettings) -> Result<(), Failure> {
    Policy::validate(settings).map_err(Failure::new)?;
    if let Some(percent) = settings.fail_under.filter(|percent| !(0.0..=100.0).contains(percent)) {
        return Err(Failure::new(format!("`fail-under` is a percentage from 0 to 100, not {percent}")));
    }
    let files = workspace.files();
    for (setting, paths) in [("docs", &settings.docs), ("package", &settings.package)] {
        if let Some(path) =
            paths.iter().find(|path| files.find(path).is_none() && files.under(path).next().is_none())
        {
            let near = nearest(path, files.iter().flat_map(|file| [file.path(), paths::parent(file.path())]));
            return Err(Failure::new(format!(
                "`{setting}` names `{path}`, which holds no files{}",
                did_you_mean(near)
            )));
        }
    }
    Ok(())
}

fn choice(project: &Project) -> Result<Chosen, Failure> {
    let Layout { docs, conf, roots, .. } = &project.layout;
    let shown = |path: &String| if path.is_empty() { ".".to_owned() } else { path.clone() };
    let docs: Vec<String> = docs.iter().map(shown).collect();
    let pages = project.pages().len();
    if pages == 0 {
        let message = format!(
            "found no rst or MyST pages in `{}`; add some, or name their folder with `docs`",
            docs.join("`, `")
        );
        return Err(Failure::new(message));
    }
    if roots.packages.is_empty() {
        return Err(Failure::new(
            "found no Python package or module to compare the pages with; add one, or name its folder with `package`",
        ));
    }
    let names = roots.packages.iter().map(|it| format!("{} ({})", it.name, shown(&it.path)));
    let conf = conf.map(|conf| project.files()[conf].path().to_owned());
    let summary = format!(
        "Compared {} with {pages} page{} in {}{}.",
        names.collect::<Vec<_>>().join(", "),
        if pages == 1 { "" } else { "s" },
        docs.join(", "),
        conf.as_ref().map(|conf| format!(", configured by {conf}")).unwrap_or_default(),
    );
    Ok(Chosen {
        docs,
        conf,
        pages,
        packages: roots.packages.iter().map(|it| shown(&it.path)).collect(),
        summary,
    })
}

/// What coverage has to say about the open file.
pub(crate) fn diagnostics(workspace: &mut Workspace, open: &SourceFile) -> Vec<Diagnostic> {
    let mut found = match open.language() {
        Language::Python => opdoc_python::Program::diagnostics_of(open),
        Language::Rst | Language::Markdown => Vec::new(),
        _ => return Vec::new(),
    };
    // Operator docs in Markdown, or a test beside a schema, are no reason to read a whole tree.
    let has_rst = workspace
        .files()
        .iter()
        .any(|file| file.language() == Language::Rst || file.path().ends_with("conf.py"));
    if !has_rst && !open.text().contains("{eval-rst}") && !open.text().contains("{py:") {
        return found;
    }
    let Ok(comparison) = comparison(workspace) else { return found };
    for finding in comparison.diff.findings.iter().filter(|it| it.span.file == open.id()) {
        let (severity, code) = match finding.status {
            Status::Stale => (Severity::Warning, "stale-entry"),
            Status::Unknown if finding.is_suspect => (Severity::Warning, "unknown-entry"),
            Status::Missing => (Severity::Note, "missing-entry"),
            Status::Empty => (Severity::Note, "empty-entry"),
            Status::Unknown | Status::Documented => continue,
        };
        let message = print::sentence(
            finding.status,
            &finding.name,
            finding.reason.as_deref(),
            finding.rename.as_deref(),
        );
        found.push(Diagnostic {
            fix: finding.fix.clone(),
            ..Diagnostic::new(severity, code, message, finding.span)
        });
    }
    found
}
