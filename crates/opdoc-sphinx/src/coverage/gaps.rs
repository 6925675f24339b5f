//! Public objects, and public members of documented classes, that have no entry.

use opdoc_protocol::coverage::Status;
use opdoc_python::{Doc, Id, Identity, Member, Nature, Value};
use opdoc_source::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fixes::Siblings;
use super::public::Public;
use super::{Comparison, Finding, kind_by_name};
use crate::Kind;
use crate::autodoc::Target;
use crate::domain::{join, split};

/// The names under which each object has an entry.
pub type Covered<'a> = FxHashMap<Identity, Vec<&'a str>>;

struct Search<'a> {
    covered: Covered<'a>,
    /// What is already listed as unknown.
    undecided: FxHashSet<&'a Identity>,
    /// The names of entries that could not be resolved.
    unread: FxHashSet<&'a str>,
    seen: FxHashSet<Identity>,
    siblings: Siblings<'a>,
}

impl<'a> Comparison<'a> {
    pub(super) fn find_gaps(&mut self, public: &[Public], covered: Covered<'a>) {
        let undecided = self.inventory.undecided.iter().filter_map(|it| it.identity.as_ref()).collect();
        let seen = public.iter().map(|it| it.identity.clone()).collect();
        let unread = self
            .inventory
            .unresolved
            .iter()
            .filter(|it| !it.why.is_stale)
            .map(|it| it.why.name.as_str())
            .collect();
        let mut search = Search { covered, undecided, unread, seen, siblings: Siblings::new(self.inventory) };
        // Bases first, so that a member that classes share is reported on the one nearest to it.
        let mut ordered: Vec<&Public> = public.iter().collect();
        let class = |object: &Public| object.target.value.as_ref().and_then(Value::id);
        ordered.order_by_key(|object| class(object).map_or(0, |class| self.project.program.mro(class).len()));
        for object in ordered {
            self.check(&mut search, object, None);
        }
    }

    fn check(&mut self, search: &mut Search<'a>, object: &Public, class_entry: Option<&str>) {
        let mut entries = search.covered.get(&object.identity).cloned().unwrap_or_default();
        let by_name = object.names.iter().filter_map(|name| self.inventory.registered.get_key_value(name));
        entries.extend(by_name.map(|(name, _)| name.as_str()));
        let value = object.target.value.as_ref().unwrap_or(&Value::Data);
        let has_doc = match self.policy.settings.only_with_docstring {
            true if self.has_comment(&object.target) => Some(true),
            true => self.project.program.doc(value).exists(),
            false => Some(true),
        };
        let name = object.target.full_name();
        if self.policy.counts(object.kind) && has_doc != Some(false) && self.policy.includes(&name) {
            if !entries.is_empty() {
                self.diff.covered.push(object.target.module.clone());
            } else if !search.undecided.contains(&object.identity)
                && !object.names.iter().any(|it| search.unread.contains(it.as_str()))
            {
                let doubt = has_doc
                    .is_none()
                    .then(|| "it has no entry, and whether it has a docstring is unknown".to_owned());
                self.report(search, object, class_entry, doubt);
            }
        }
        if let (Some(class), Some(entry), Kind::Class | Kind::Exception) =
            (value.id(), entries.first(), object.kind)
        {
            for member in self.public_members(search, class) {
                let path = join(&object.target.path, &member.name);
                let target = Target {
                    module: object.target.module.clone(),
                    path,
                    owner: Some(class),
                    value: member.value,
                };
                let identity = target.identity(&mut self.project.program);
                let Some(span) = target.span(&mut self.project.program).or(member.span) else { continue };
                if search.seen.insert(identity.clone()) {
                    let kind = self.project.natural_kind(&target).unwrap_or(Kind::Attribute);
                    let owners = entries.iter().copied().chain(object.names.iter().map(String::as_str));
                    let names = owners.map(|owner| join(owner, &member.name)).collect();
                    self.check(
                        search,
                        &Public { target, names, identity, kind, span, doubt: None },
                        Some(entry),
                    );
                }
            }
        }
    }

    fn has_comment(&self, target: &Target) -> bool {
        let note =
            |owner| self.project.program.note(owner, split(&target.path).1, |note| note.comment.is_some());
        target.owner.and_then(note).is_some()
    }

    /// Methods, properties, nested classes and described attributes. What a documented base has is left to it.
    fn public_members(&mut self, search: &Search, class: Id) -> Vec<Member> {
        let program = &mut self.project.program;
        let mut members = program.members(class, true);
        members.retain(|member| {
            let is_spoken_for = |base: Id| {
                search.seen.contains(&Identity::Object(base))
                    || search.covered.contains_key(&Identity::Object(base))
            };
            let is_here = member.holder == class || !is_spoken_for(member.holder);
            if member.name.starts_with('_') || !is_here || !program.is_own(&member.holder.into()) {
                return false;
            }
            let comment =
                program.notes(member.holder).and_then(|notes| notes.get(&member.name)?.comment.clone());
            let value = member.value.as_ref().unwrap_or(&Value::Data);
            let doc = comment.map_or_else(|| program.doc(value), |comment| Doc::Text(comment.into()));
            if matches!(&doc, Doc::Text(text) if text.contains(":meta private:")) {
                return false;
            }
            let has_words = matches!(&doc, Doc::Text(text) if !text.starts_with("Alias for field number"));
            let is_callable = match program.nature(value) {
                Nature::Function | Nature::Property => program.is_own(value),
                Nature::Class => {
                    program.is_own(value)
                        && program.text_attribute(value, "__qualname__").is_some_and(|it| it.contains('.'))
                }
                _ => false,
            };
            // An override is described where it is first declared.
            let overrides = program.overridden(member.holder, &member.name).into_iter().any(|(base, _)| {
                search.covered.contains_key(&Identity::Object(base))
                    || !has_words && !program.is_own(&base.into())
            });
            let may_override = !has_words
                && program.mro(class).iter().any(|base| program.foreign_path(&(*base).into()).is_some());
            (has_words || is_callable) && !overrides && !may_override
        });
        members
    }

    fn report(&mut self, search: &Search, object: &Public, class_entry: Option<&str>, doubt: Option<String>) {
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
        if class_entry.is_some() || search.siblings.lists_members_of(&object.target.module) {
            let value = object.target.value.as_ref().unwrap_or(&Value::Data);
            let is_silent = !self.has_comment(&object.target) && self.project.program.doc(value) == Doc::None;
            finding.reason = is_silent.then(|| "it has no docstring".into());
        }
        search.siblings.suggest(self.project, &mut finding, class_entry);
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
