//! Everything that a project's pages would register, and where.

mod generate;
mod indirect;
mod outline;
mod walk;

use opdoc_python::{Identity, Name, NameMap, Value};
use opdoc_source::{Diagnostic, Span, Unknown};

pub use self::indirect::may_register;
use self::outline::Outline;
pub use self::outline::may_hold_entries;
use crate::domain::split;
use crate::{Kind, Project, Scope, Undecided, Unresolved};

#[derive(Default)]
pub struct Inventory {
    /// By full name.
    pub registered: NameMap<Registered>,
    /// The positions of the entries that have an anchor, by the name of their module or class.
    pub by_owner: NameMap<Vec<usize>>,
    pub unresolved: Vec<Failure>,
    pub undecided: Vec<Undecided>,
    /// Directives of extensions that may register entries.
    pub unread: Vec<Unknown>,
    pub anchors: Vec<Anchor>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Registered {
    pub kind: Kind,
    pub module: Name,
    /// The directive or the `autosummary` item that leads to it.
    pub span: Span,
    pub anchor: Option<usize>,
    /// The anchor names it, and not a module or class that has it.
    pub is_direct: bool,
    /// Absent from an entry that is written by hand.
    pub identity: Option<Identity>,
    /// Its definition, if the entry would show no text.
    pub empty: Option<Span>,
    pub object: Option<Value>,
}

pub struct Failure {
    pub why: Unresolved,
    pub kind: Kind,
    pub span: Span,
    /// The name as it is written, if it can be edited there.
    pub written: Option<Span>,
}

/// A directive in a page, beside which another entry could be added.
#[derive(Clone)]
pub struct Anchor {
    pub block: Span,
    /// The scope just after it.
    pub scope: Scope,
    /// The item, if it is an `autosummary`.
    pub item: Option<Span>,
    pub is_myst: bool,
}

impl Inventory {
    pub fn of(project: &mut Project) -> Self {
        let pages = project.pages();
        opdoc_source::parallel::map(&pages, |page| drop(Outline::of_page(page)));
        let mut walker = walk::Walker::new(project);
        for page in &pages {
            walker.page(page);
        }
        walker.generate();

        walker.inventory
    }

    fn register(&mut self, name: &Name, entry: Registered) {
        // Of two entries, the one that says something counts.
        if let Some(earlier) = self.registered.get_mut(name) {
            earlier.empty = earlier.empty.and(entry.empty);
            earlier.identity = earlier.identity.take().or(entry.identity);
            return;
        }
        if entry.anchor.is_some() {
            let owner = if entry.kind == Kind::Module { name } else { split(name).0 };
            self.by_owner.or_default(owner).push(self.registered.len());
        }
        self.registered.insert(name.clone(), entry);
    }
}
