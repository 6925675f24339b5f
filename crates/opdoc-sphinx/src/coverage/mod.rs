//! The diff between what pages register and what code makes public.

mod entries;
mod fixes;
mod gaps;
mod pattern;
mod public;

use opdoc_protocol::coverage::{CoverageSettings, Status};
use opdoc_source::{Diagnostic, FileId, Fix, Order, Span};

pub use self::pattern::Policy;
pub(crate) use self::public::is_public_module;
use crate::inventory::Inventory;
use crate::{Kind, Project};

#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// By status, then name.
    pub findings: Vec<Finding>,
    /// For each public object that has an entry, its module.
    pub covered: Vec<String>,
    /// The patterns of `ignore` that excuse nothing.
    pub unused_ignores: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub pages: usize,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub status: Status,
    pub name: String,
    pub kind: Kind,
    pub module: String,
    pub span: Span,
    pub reason: Option<String>,
    pub rename: Option<String>,
    pub directive: Option<String>,
    pub page: Option<FileId>,
    pub fix: Option<Fix>,
    /// It is unknown, but all the evidence is against it, so it fails the check.
    pub is_suspect: bool,
}

impl Finding {
    fn new(status: Status, name: &str, kind: Kind, module: &str, span: Span) -> Self {
        let (name, module) = (name.into(), module.into());
        Self {
            status,
            name,
            kind,
            module,
            span,
            reason: None,
            rename: None,
            directive: None,
            page: None,
            fix: None,
            is_suspect: false,
        }
    }

    fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

struct Comparison<'a> {
    project: &'a mut Project,
    inventory: &'a Inventory,
    policy: &'a Policy<'a>,
    diff: Diff,
}

pub fn compare(project: &mut Project, settings: &CoverageSettings) -> Diff {
    let modules = public::load(project);
    let mut inventory = Inventory::of(project);
    let policy = Policy::new(settings);
    let mut comparison =
        Comparison { project, inventory: &inventory, policy: &policy, diff: Diff::default() };
    let covered = comparison.list_entries();
    let public = comparison.public_objects(&modules);
    comparison.find_gaps(&public, covered);
    comparison.list_failures(&public);

    let mut diff = comparison.diff;
    diff.findings.retain(|it| it.status == Status::Documented || policy.includes(&it.name));
    diff.unused_ignores = policy.excuse(project, &mut diff.findings);
    diff.findings.order_by(|a, b| (a.status, &a.name, a.span).cmp(&(b.status, &b.name, b.span)));
    diff.findings.dedup_by(|b, a| {
        (a.status, &a.name) == (b.status, &b.name)
            && (a.span == b.span || a.status != Status::Stale && a.reason == b.reason)
    });
    diff.diagnostics = project.program.diagnostics();
    diff.diagnostics.append(&mut inventory.diagnostics);
    diff.diagnostics.order_by_key(|it| it.span);
    diff.diagnostics.dedup();
    diff.pages = project.pages().len();
    diff
}

/// The likeliest kind of a thing of which only the name is known.
pub(crate) fn kind_by_name(name: &str) -> Kind {
    let is_class = |name: &str| name.starts_with(char::is_uppercase) && name.chars().any(char::is_lowercase);
    let (owner, name) = crate::domain::split(name);
    match name {
        _ if is_class(name) => Kind::Class,
        _ if is_class(crate::domain::split(owner).1) => Kind::Method,
        _ if name.starts_with(char::is_uppercase) => Kind::Data,
        _ => Kind::Function,
    }
}
