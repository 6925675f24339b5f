//! Public objects, and public members of documented classes, that have no entry.

use opdoc_protocol::coverage::Status;
use opdoc_python::{Doc, Id, Identity, Name, NameMap, Value};
use opdoc_source::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::members::candidates;
use super::public::Public;
use super::{Comparison, Finding, kind_by_name};
use crate::Kind;
use crate::autodoc::Target;
use crate::domain::{join, split};
use crate::memo::key;

/// The names under which each object has an entry.
pub type Covered<'a> = FxHashMap<Identity, Vec<&'a Name>>;

struct Search<'a> {
    covered: Covered<'a>,
    /// What is already listed as unknown.
    undecided: FxHashSet<Identity>,
    /// The names of entries that could not be resolved.
    unread: NameMap<()>,
    seen: FxHashSet<Identity>,
}

/// The class whose member is being checked.
struct Owner<'a> {
    /// The first under which it has an entry.
    entry: &'a Name,
    names: Vec<&'a str>,
}

impl<'a> Comparison<'a> {
    pub(super) fn find_gaps(&mut self, public: &[Public], covered: Covered<'a>) {
        let mut search = Search {
            covered,
            undecided: FxHashSet::default(),
            unread: NameMap::default(),
            seen: FxHashSet::default(),
        };
        search.seen.reserve(public.len() + search.covered.len());
        for identity in self.inventory.undecided.iter().filter_map(|it| it.identity.clone()) {
            search.undecided.insert(identity);
        }
        for failure in self.inventory.unresolved.iter().filter(|it| !it.why.is_stale) {
            search.unread.or_default(&failure.why.name);
        }
        for object in public {
            search.seen.insert(object.identity.clone());
        }
        for object in public {
            self.check(&mut search, object, None);
        }
    }

    fn check(&mut self, search: &mut Search<'a>, object: &Public, owner: Option<&Owner>) {
        let class = object
            .target
            .value
            .as_ref()
            .and_then(Value::id)
            .filter(|_| matches!(object.kind, Kind::Class | Kind::Exception));
        let covering = search.covered.get(&object.identity);
        if covering.is_some() && class.is_none() {
            return self.count_covered(object);
        }
        let mut entries = covering.cloned().unwrap_or_default();
        entries.order();
        let owners = owner.iter().flat_map(|owner| &owner.names);
        let mut names: Vec<String> = owners.map(|owner| join(owner, split(&object.target.path).1)).collect();
        names.extend_from_slice(&object.names);
        let registered = &self.inventory.registered;
        entries.extend(names.iter().filter_map(|name| Some(registered.at(registered.position(name)?).0)));
        let Some(entry) = entries.first() else {
            if !search.undecided.contains(&object.identity)
                && !names.iter().any(|it| search.unread.contains_key(it))
            {
                self.report(object, owner.map(|owner| owner.entry));
            }
            return;
        };
        self.count_covered(object);
        if let Some(class) = class {
            let names =
                entries.iter().map(|it| it.as_str()).chain(names.iter().map(String::as_str)).collect();
            self.check_members(search, &object.target, class, &Owner { entry, names });
        }
    }

    /// What a documented base has is left to it, and an override is described where it is first declared.
    fn check_members(&mut self, search: &mut Search<'a>, target: &Target, class: Id, owner: &Owner) {
        let key = key(&["members", &class.to_string(), &target.module, &target.path]);
        let candidates = self.project.recall(&key, |project| candidates(&mut project.program, class));
        let has_entry = |base: &Id| search.covered.contains_key(&Identity::Object(*base));
        let mut spoken_for = self.project.program.mro(class).to_vec();
        spoken_for.retain(|base| {
            *base != class && (has_entry(base) || search.seen.contains(&Identity::Object(*base)))
        });
        let own = candidates.iter().filter(|it| !spoken_for.contains(&it.member.holder));
        let offers = own.filter_map(|it| it.offer(self.project, target, class));
        for offer in offers.filter(|it| !it.overridden.iter().any(has_entry)).collect::<Vec<_>>() {
            if search.seen.insert(offer.object.identity.clone()) {
                self.check(search, &offer.object, Some(owner));
            }
        }
    }

    /// Whether the settings want an entry for an object. `None` if that depends on a docstring that is unknown.
    fn is_wanted(&mut self, object: &Public) -> Option<bool> {
        let (policy, target) = (self.policy, &object.target);
        if !policy.counts(object.kind)
            || !policy.settings.include.is_empty() && !policy.includes(&target.full_name())
        {
            return Some(false);
        }
        if !policy.settings.only_with_docstring || self.has_comment(target) {
            return Some(true);
        }
        self.project.program.doc(target.value.as_ref().unwrap_or(&Value::Data)).exists()
    }

    fn count_covered(&mut self, object: &Public) {
        if self.is_wanted(object) != Some(false) {
            self.totals.or_default(&object.target.module).covered += 1;
        }
    }

    fn has_comment(&self, target: &Target) -> bool {
        let note =
            |owner| self.project.program.note(owner, split(&target.path).1, |note| note.comment.is_some());
        target.owner.and_then(note).is_some()
    }

    fn report(&mut self, object: &Public, class_entry: Option<&Name>) {
        let doubt = match self.is_wanted(object) {
            Some(false) => return,
            Some(true) => None,
            None => Some("it has no entry, and whether it has a docstring is unknown".to_owned()),
        };
        let name = object.target.full_name();
        let mut finding =
            Finding::new(Status::Missing, &name, object.kind, &object.target.module, object.span);
        let generator = self
            .project
            .config
            .generator()
            .map(|it| format!("`{it}` writes pages while Sphinx runs, and may give it one"));
        let doubt = (doubt.or(generator))
            .or_else(|| {
                object.doubt.as_ref().map(|why| format!("it is exported and has no entry, but {why}"))
            })
            .or_else(|| self.possible_entry(object))
            .or_else(|| {
                self.project.program.error_before(object.span).map(|it| {
                    format!("it has no entry, but its file could not be read in full: {}", it.message)
                })
            });
        if let Some(doubt) = doubt {
            finding.status = Status::Unknown;
            return self.diff.findings.push(finding.because(doubt));
        }
        if class_entry.is_some() || self.inventory.lists_members_of(&object.target.module) {
            let value = object.target.value.as_ref().unwrap_or(&Value::Data);
            let is_silent = !self.has_comment(&object.target) && self.project.program.doc(value) == Doc::None;
            finding.reason = is_silent.then(|| "it has no docstring".into());
        }
        finding.class_entry = class_entry.cloned();
        self.diff.findings.push(finding);
    }

    /// An entry that cannot be resolved may be this compiled object under another name.
    fn possible_entry(&mut self, object: &Public) -> Option<String> {
        let (name, module) = (split(&object.target.path).1, &object.target.module);
        let is_member = object.target.path.contains('.');
        object.target.value.as_ref()?.id().filter(|id| self.project.program.is_opaque(*id))?;
        let mut unknown =
            self.inventory.unresolved.iter().filter(|it| !it.why.is_stale).map(|it| &it.why.name);
        let same = unknown.find(|other| {
            split(other).1 == name
                && other.split('.').next() == module.split('.').next()
                && (kind_by_name(other) == Kind::Method) == is_member
        })?;
        Some(format!("it may be the same object as `{same}`, which cannot be read"))
    }
}
