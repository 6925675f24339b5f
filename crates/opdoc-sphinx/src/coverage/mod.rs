//! The diff between what pages register and what code makes public.

mod diff;
mod entries;
mod failures;
mod fixes;
mod gaps;
mod members;
mod pattern;
mod public;

use opdoc_protocol::coverage::{CoverageSettings, ModuleTotals, Status, Totals};
use opdoc_python::NameMap;
use opdoc_source::Order;

pub use self::diff::{Diff, Finding};
pub use self::pattern::Policy;
pub(crate) use self::public::is_public_module;
use crate::inventory::Inventory;
use crate::{Kind, Project};

struct Comparison<'a> {
    project: &'a mut Project,
    inventory: &'a Inventory,
    policy: &'a Policy<'a>,
    diff: Diff,
    /// For each module, how many of its public objects have an entry.
    totals: NameMap<Totals>,
}

pub fn compare(project: &mut Project, settings: &CoverageSettings) -> Diff {
    project.round(|project| diff(project, &Policy::new(settings)))
}

fn diff(project: &mut Project, policy: &Policy) -> Diff {
    let modules = project.recall("public modules", public::load);
    let mut inventory = Inventory::of(project);
    let mut comparison = Comparison {
        project,
        inventory: &inventory,
        policy,
        diff: Diff::default(),
        totals: NameMap::default(),
    };
    let covered = comparison.list_entries();
    let offered = comparison.public_objects(&modules);
    comparison.find_gaps(&offered.objects, covered);
    comparison.list_failures(&offered.objects);

    let Comparison { mut diff, totals, .. } = comparison;
    diff.findings.retain(|it| policy.includes(&it.name));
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
    diff.inventory = inventory;
    add_up(&mut diff, totals);
    Diff {
        files: project.files().clone(),
        main_page: fixes::main_page(project),
        decisive_docs: project.program.consulted_docs().to_vec(),
        has_napoleon: project.config.has_extension("sphinx.ext.napoleon"),
        ..diff
    }
}

fn add_up(diff: &mut Diff, mut modules: NameMap<Totals>) {
    diff.totals.covered = modules.iter().map(|(_, totals)| totals.covered).sum();
    let mut count = |module: &str, status| {
        for totals in [&mut diff.totals, modules.or_default(module)] {
            *match status {
                Status::Documented => &mut totals.documented,
                Status::Missing => &mut totals.missing,
                Status::Stale => &mut totals.stale,
                Status::Empty => &mut totals.empty,
                Status::Unknown => &mut totals.unknown,
            } += 1;
        }
    };
    diff.inventory.registered.iter().for_each(|(_, entry)| count(&entry.module, Status::Documented));
    diff.findings.iter().for_each(|finding| count(&finding.module, finding.status));
    let with_percent = |totals: &Totals| {
        let tenths = (totals.covered * 1000).checked_div(totals.covered + totals.missing).unwrap_or(1000);
        Totals { percent: tenths as f64 / 10.0, ..*totals }
    };
    let shown = modules.iter().filter(|(name, it)| {
        !name.is_empty() && it.covered + it.missing + it.stale + it.empty + it.unknown > 0
    });
    diff.modules = shown
        .map(|(name, totals)| ModuleTotals { name: name.to_string(), totals: with_percent(totals) })
        .collect();
    diff.modules.order_by(|a, b| a.name.cmp(&b.name));
    diff.totals = with_percent(&diff.totals);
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
