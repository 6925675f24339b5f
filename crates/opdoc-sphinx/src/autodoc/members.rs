//! Which members autodoc selects, and in what order.

use std::sync::Arc;

use opdoc_python::{Doc, Id, Lookup, Member, NameMap, Nature, Value};
use opdoc_source::{Order, Text};

use super::options::{Names, Options};
use super::{Documenter, Entry, Target, Undecided, Unresolved};
use crate::domain::{join, split};
use crate::{Kind, holds};

/// The module or class whose members are being selected.
struct Owner {
    id: Id,
    is_module: bool,
    wants_all: bool,
    /// `__all__`, and whether it may hold more.
    all: Option<(NameMap<()>, bool)>,
    /// Constructors are members, as `autodoc_class_signature = "separated"` makes them.
    shows_constructors: bool,
}

impl Owner {
    /// Whether its name alone drops a member.
    fn rules_out(&self, name: &str, options: &Options) -> bool {
        let is_constructor = self.shows_constructors && matches!(name, "__new__" | "__init__");
        options.excluded.admits(name)
            || matches!(&self.all, Some((listed, false)) if !listed.contains_key(name))
            || self.wants_all
                && is_special(name)
                && (name == "__doc__" || !options.special.admits(name) && !is_constructor)
    }
}

pub(super) fn is_special(name: &str) -> bool {
    matches!(name.as_bytes(), [b'_', b'_', _, .., b'_', b'_'])
}

pub(super) enum Verdict {
    Keep,
    Drop,
    Unknown(String),
}

impl Documenter<'_> {
    pub(super) fn add_members(&mut self, entry: &mut Entry, value: &Value, depth: usize) {
        let Some(id) = value.id() else { return };
        let (options, is_module) = (self.options, entry.kind == Kind::Module);
        let has_inherited = options.inherited != Names::Unset;
        let wants_all = depth > 0 || has_inherited || options.members == Names::All;
        let shows_constructors =
            !is_module && self.project.config.text("autodoc_class_signature") == Some("separated");
        let mut named: Vec<&str> = options.named_members().collect();
        named.extend(["__new__", "__init__"].iter().filter(|_| shows_constructors));
        if !wants_all && named.is_empty() {
            return;
        }
        let program = &mut self.project.program;
        let all = if is_module && wants_all && !options.ignores_all { program.all(id) } else { None };
        let owner = Owner { id, is_module, wants_all, all, shows_constructors };
        let has_hooks = super::hooks::may_keep(&self.project.config);
        let members = program.members_where(id, has_inherited || !wants_all, &|name| match wants_all {
            true => has_hooks || !owner.rules_out(name, options),
            false => named.contains(&name),
        });
        if wants_all {
            self.note_unlisted(entry, &owner, has_inherited);
        } else {
            for name in named.into_iter().filter(|name| members.iter().all(|member| member.name != *name)) {
                self.note_not_found(entry, id, name);
            }
        }
        for member in members {
            let verdict = self.judge(&owner, &member);
            let verdict = self.ask_hooks(entry, &member, verdict);
            if matches!(verdict, Verdict::Drop) {
                continue;
            }
            let target = Target {
                module: entry.module.clone(),
                path: join(&entry.path, &member.name),
                owner: Some(id),
                value: member.value.clone(),
            };
            match (self.kind_of_member(&owner, &member, &target), verdict) {
                (Ok(None), _) | (_, Verdict::Drop) => {}
                (Ok(Some(kind)), Verdict::Keep) => {
                    entry.members.push(Arc::new(self.entry(kind, &target, depth + 1)))
                }
                (kind @ Ok(_), Verdict::Unknown(reason)) | (kind @ Err(()), Verdict::Unknown(reason)) => {
                    self.note_undecided(entry, &target, kind.ok().flatten(), reason);
                }
                (Err(()), Verdict::Keep) => {
                    let reason = self
                        .project
                        .program
                        .why_unknown(member.value.as_ref().unwrap_or(&Value::Unknown))
                        .reason;
                    self.note_undecided(entry, &target, None, reason.to_string());
                }
            }
        }
        if self.in_detail || !entry.members.iter().all(|it| it.nested.is_empty()) {
            self.sort(entry, &owner);
        }
    }

    fn note_undecided(&mut self, entry: &mut Entry, target: &Target, kind: Option<Kind>, reason: String) {
        let program = &mut self.project.program;
        entry.unknown.push(Undecided {
            name: target.full_name(),
            kind: kind.unwrap_or(Kind::Data),
            reason: format!("whether autodoc selects it is unknown: {reason}"),
            span: target.span(program),
            identity: Some(target.identity(program)),
        });
    }

    /// Notes that there may be members whose very names are unknown.
    fn note_unlisted(&mut self, entry: &mut Entry, owner: &Owner, has_inherited: bool) {
        let program = &mut self.project.program;
        let gap = program.gap(owner.id, has_inherited);
        let (reason, span) = match (&owner.all, gap) {
            (Some((listed, false)), Some(_)) => {
                let hidden = listed
                    .keys()
                    .filter(|name| matches!(program.attribute(&owner.id.into(), name), Lookup::Unknown(_)));
                return hidden
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|name| self.note_not_found(entry, owner.id, name));
            }
            (_, Some(gap)) => (gap.reason.to_string(), gap.span),
            (Some((_, true)), None) => ("a part of `__all__` is computed".into(), None),
            (_, None) => return,
        };
        let reason = format!("it may have more members: {reason}");
        entry.unknown.push(Undecided {
            name: entry.name.to_string(),
            kind: entry.kind,
            reason,
            span: span.or(entry.span),
            identity: None,
        });
    }

    fn note_not_found(&mut self, entry: &mut Entry, owner: Id, name: &str) {
        let full = join(&entry.name, name);
        let kind = if entry.kind == Kind::Module { Kind::Function } else { Kind::Method };
        let reason = match self.project.program.attribute(&owner.into(), name) {
            Lookup::Absent if self.options.members.listed().iter().any(|it| it == name) => {
                let reason = format!("`{}` has no `{name}`", entry.name);
                return entry.absent.push(Unresolved {
                    name: full,
                    reason,
                    is_stale: true,
                    owner: Some(owner.into()),
                });
            }
            Lookup::Absent => return,
            Lookup::Found(_) => "`dir` may not list it".into(),
            Lookup::Unknown(gap) => gap.reason.to_string(),
        };
        entry.unknown.push(Undecided { name: full, kind, reason, span: None, identity: None });
    }

    fn comment(&self, owner: &Owner, member: &Member) -> Option<&Arc<Text>> {
        let inherits =
            member.value.is_none() || self.project.config.flag("autodoc_inherit_docstrings") != Some(false);
        self.project.program.comment(owner.id, &member.name, inherits)
    }

    fn doc_of_member(&mut self, owner: &Owner, member: &Member) -> Doc {
        if let Some(comment) = self.comment(owner, member) {
            return Doc::Text(comment.clone());
        }
        let inherits = self.project.config.flag("autodoc_inherit_docstrings") != Some(false);
        let program = &mut self.project.program;
        match &member.value {
            Some(value) if inherits => program.inherited_doc(value, Some(owner.id), &member.name),
            Some(value) => program.doc(value),
            None => Doc::None,
        }
    }

    fn judge(&mut self, owner: &Owner, member: &Member) -> Verdict {
        let (options, name) = (self.options, member.name.as_str());
        if owner.rules_out(name, options) {
            return Verdict::Drop;
        }
        let is_listed = owner.all.as_ref().map(|(listed, _)| listed.contains_key(name));
        let is_special = is_special(name);
        let doc = self.doc_of_member(owner, member);
        let (meta, has_words) = match &doc {
            Doc::Text(text) => read_meta(text),
            other => (None, other.exists() == Some(true)),
        };
        let is_private = meta.unwrap_or(name.starts_with('_'));
        if owner.wants_all && !is_special && is_private && !options.private.admits(name) {
            return Verdict::Drop;
        }
        let program = &mut self.project.program;
        let has_own_comment = program.comment(owner.id, name, false).is_some();
        if member.holder != owner.id
            && member.value.is_some()
            && !has_own_comment
            && (options.members == Names::All || is_private)
        {
            let holder = program.text_attribute(&member.holder.into(), "__name__").unwrap_or_default();
            if options.inherited.admits(&holder) {
                return Verdict::Drop;
            }
        }
        match doc {
            _ if is_listed == Some(false) => Verdict::Unknown("a part of `__all__` is computed".into()),
            _ if has_words || options.undocumented || has_own_comment && !is_special => Verdict::Keep,
            Doc::Unknown(gap) => Verdict::Unknown(gap.reason.to_string()),
            _ => Verdict::Drop,
        }
    }

    /// `Ok(None)` if autodoc has no way to document it, and `Err` if that is unknown.
    fn kind_of_member(
        &mut self,
        owner: &Owner,
        member: &Member,
        target: &Target,
    ) -> Result<Option<Kind>, ()> {
        let is_variable = member.value.is_none() || self.comment(owner, member).is_some();
        let kind = self.project.natural_kind(target);
        let program = &mut self.project.program;
        let value = member.value.as_ref().unwrap_or(&Value::Data);
        if is_variable && program.nature(value) == Nature::TypeVariable {
            return Ok(Some(Kind::Class));
        }
        if !owner.is_module {
            return Ok(kind.or(Some(Kind::Attribute)));
        }
        if is_variable {
            return Ok(kind.or(Some(Kind::Data)));
        }
        if owner.wants_all && owner.all.is_none() && !self.options.imported {
            let home = program.text_attribute(value, "__module__");
            let is_imported = home
                .map_or(kind.is_none() && program.is_imported(owner.id, &member.name), |home| {
                    home != target.module
                });
            if is_imported {
                return Ok(None);
            }
        }
        kind.map(|kind| Some(kind).filter(|kind| *kind != Kind::Data)).ok_or(())
    }

    fn sort(&self, entry: &mut Entry, owner: &Owner) {
        let order = self.options.order.as_deref().or(self.project.config.text("autodoc_member_order"));
        let notes = self.project.program.notes(owner.id);
        entry.members.order_by_key(|member| {
            let name = split(&member.path).1;
            match (order, &owner.all) {
                (Some("bysource"), Some((all, _))) => all.position(name).unwrap_or(usize::MAX),
                (Some("bysource"), None) => {
                    notes.and_then(|it| it.get(name)).map_or(usize::MAX, |it| it.span.start as usize)
                }
                (Some("groupwise"), _) => match member.kind {
                    Kind::Exception => 0,
                    Kind::Class => 1,
                    Kind::Function => 2,
                    Kind::Data => 3,
                    Kind::Method if member.modifiers.contains(&"classmethod") => 4,
                    Kind::Method if member.modifiers.contains(&"static") => 5,
                    Kind::Method => 6,
                    _ => 7,
                },
                _ => 0,
            }
        });
    }
}

/// Whether `:meta private:` or `:meta public:` makes a member private, and whether anything else is said.
fn read_meta(doc: &str) -> (Option<bool>, bool) {
    if !holds(doc, ":meta ") {
        return (None, !doc.trim().is_empty());
    }
    let (meta, words): (Vec<&str>, Vec<&str>) =
        doc.lines().map(str::trim).partition(|line| line.starts_with(":meta "));
    let has = |field: &str| meta.iter().any(|line| line.starts_with(field));
    let is_private = if has(":meta private:") { Some(true) } else { has(":meta public:").then_some(false) };
    (is_private, words.iter().any(|line| !line.is_empty()))
}
