//! The one comparison that every query about coverage reads.

use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::{Chosen, CoverageSettings, Lack};
use opdoc_protocol::settings::Settings;
use opdoc_python::InnerEdit;
use opdoc_source::{Files, Span, nearest, paths};
use opdoc_sphinx::coverage::{Diff, Finding, Policy, compare};
use opdoc_sphinx::{Layout, Project};

use super::{Purpose, with_project};
use crate::{Workspace, did_you_mean};

pub struct Comparison {
    pub diff: Arc<Diff>,
    pub chosen: Chosen,
    settings: Arc<Settings>,
    /// What has been typed since the diff was made, which only moves its findings.
    edit: Option<InnerEdit>,
}

type Outcome = Result<Arc<Comparison>, Failure>;

impl Comparison {
    pub fn of(workspace: &mut Workspace) -> Outcome {
        let outcome = workspace.memo(|workspace, last: Option<Arc<Outcome>>| {
            let settings = workspace.settings()?;
            if let Some(Ok(last)) = last.as_deref()
                && last.settings.coverage == settings.coverage
                && let edit @ Some(_) = last.diff.idle_edit(workspace.files())
            {
                return Ok(Arc::new(Self {
                    diff: last.diff.clone(),
                    chosen: last.chosen.clone(),
                    settings,
                    edit,
                }));
            }
            drop(last);
            validate(workspace.files(), &settings.coverage)?;
            with_project(workspace, Purpose::Coverage, |project| Self::new(project, settings).map(Arc::new))?
        });
        (*outcome).clone()
    }

    fn new(project: &mut Project, all: Arc<Settings>) -> Result<Self, Failure> {
        let (settings, mut chosen) = (&all.coverage, choice(project)?);
        let diff = compare(project, settings);
        let is_idle = diff.totals.covered == 0 && diff.findings.is_empty();
        if is_idle && !settings.include.is_empty() && settings.ignore.is_empty() {
            return Err(Failure::new(format!(
                "`include` matches no public object: `{}`",
                settings.include.join("`, `")
            )));
        }
        let has_entries = diff.totals.documented > 0 || diff.totals.missing < diff.findings.len();
        if !has_entries && chosen.conf.is_none() {
            // The Markdown of a published package, or of an MkDocs site, was never meant to hold entries.
            let has = |name| project.files().find(&paths::join(&project.layout.root, name)).is_some();
            if settings.docs.is_empty() && (has("PKG-INFO") || has("mkdocs.yml")) {
                return Err(
                    Lack::Pages.failure(": there is no conf.py, and no rst or Markdown file has an entry")
                );
            }
            chosen.summary += " There is no conf.py, and no entry in these pages.";
        }
        Ok(Self { diff: Arc::new(diff), chosen, settings: all, edit: None })
    }

    /// Where a span of the diff is now.
    pub fn moved(&self, span: Span) -> Span {
        self.edit.as_ref().map_or(span, |edit| edit.moved(span))
    }

    /// A finding as it is shown: where it is now, and with its fix.
    pub fn in_full(&self, finding: &Finding) -> Finding {
        let mut finding = Finding::clone(finding);
        self.diff.suggest(&mut finding);
        finding.span = self.moved(finding.span);
        finding
            .fix
            .iter_mut()
            .flat_map(|fix| &mut fix.edits)
            .for_each(|edit| edit.span = self.moved(edit.span));
        finding
    }
}

/// The package or module that `name` most likely means, if it is the name to import and not a path.
pub fn path_of_package<'a>(files: &'a Files, name: &str) -> Option<&'a str> {
    let tail = name.trim_end_matches(".py").replace('.', "/");
    let paths =
        files.iter().filter_map(|file| file.path().strip_suffix(".py").map(|stem| (stem, file.path())));
    let named = paths.filter_map(|(stem, path)| match stem.strip_suffix("/__init__") {
        Some(folder) => paths::ends_with(folder, &tail).then_some(folder),
        None => paths::ends_with(stem, &tail).then_some(path),
    });
    named.min_by_key(|path| path.len())
}

fn validate(files: &Files, settings: &CoverageSettings) -> Result<(), Failure> {
    Policy::validate(settings).map_err(Failure::new)?;
    if let Some(percent) = settings.fail_under.filter(|percent| !(0.0..=100.0).contains(percent)) {
        return Err(Failure::new(format!("`fail-under` is a percentage from 0 to 100, not {percent}")));
    }

    for (setting, paths) in [("docs", &settings.docs), ("package", &settings.package)] {
        if let Some(path) =
            paths.iter().find(|path| files.find(path).is_none() && files.under(path).next().is_none())
        {
            let near =
                path_of_package(files, paths::file_name(path)).filter(|_| setting == "package").or_else(
                    || nearest(path, files.iter().flat_map(|file| [file.path(), paths::parent(file.path())])),
                );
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
        let place = if docs == ["."] { String::new() } else { format!(" in `{}`", docs.join("`, `")) };
        return Err(Lack::Pages.failure(&place));
    }
    if roots.packages.is_empty() {
        return Err(Lack::Code.failure(" to compare the pages with"));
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
