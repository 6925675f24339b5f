//! The members that a class with an entry offers: methods, properties, nested classes and described attributes.

use std::sync::OnceLock;

use opdoc_python::{Doc, Id, Member, Nature, Program, Value};

use super::public::Public;
use crate::autodoc::Target;
use crate::domain::join;
use crate::{Kind, Project, holds};

/// A member with a public name. Most inherited ones are left to a documented base, and never looked into.
pub struct Candidate {
    pub member: Member,
    offer: OnceLock<Option<Offer>>,
}

pub struct Offer {
    pub object: Public,
    /// The bases that declare it too.
    pub overridden: Vec<Id>,
}

pub fn candidates(program: &mut Program, class: Id) -> Vec<Candidate> {
    let mut members = program.members_where(class, true, &|name| !name.starts_with('_'));
    members.retain(|member| program.is_own(&member.holder.into()));
    members.into_iter().map(|member| Candidate { member, offer: OnceLock::new() }).collect()
}

impl Candidate {
    /// `None` if it needs no entry, whatever the pages say.
    pub fn offer(&self, project: &mut Project, owner: &Target, class: Id) -> Option<&Offer> {
        self.offer.get_or_init(|| self.look_into(project, owner, class)).as_ref()
    }

    fn look_into(&self, project: &mut Project, owner: &Target, class: Id) -> Option<Offer> {
        let (program, member) = (&mut project.program, &self.member);
        let comment = program.notes(member.holder).and_then(|notes| notes.get(&member.name)?.comment.clone());
        let value = member.value.as_ref().unwrap_or(&Value::Data);
        let has_words = match comment.map_or_else(|| program.doc(value), Doc::Text) {
            Doc::Text(text) if holds(&text, ":meta private:") => return None,
            Doc::Text(text) => !text.starts_with("Alias for field number"),
            _ => false,
        };
        let overridden = program.overridden(member.holder, &member.name);
        if !has_words && !needs_entry_without_words(program, class, value, &overridden) {
            return None;
        }
        let path = join(&owner.path, &member.name);
        let target =
            Target { module: owner.module.clone(), path, owner: Some(class), value: member.value.clone() };
        let (identity, span) = (target.identity(program), target.span(program).or(member.span)?);
        let kind = project.natural_kind(&target).unwrap_or(Kind::Attribute);
        Some(Offer {
            object: Public { target, names: Vec::new(), identity, kind, span, doubt: None },
            overridden,
        })
    }
}

/// The project's own methods and nested classes do, unless they may override another package's.
fn needs_entry_without_words(program: &mut Program, class: Id, value: &Value, overridden: &[Id]) -> bool {
    let is_callable = match program.nature(value) {
        Nature::Function | Nature::Property => true,
        Nature::Class => program.text_attribute(value, "__qualname__").is_some_and(|it| it.contains('.')),
        _ => false,
    };
    is_callable
        && program.is_own(value)
        && overridden.iter().all(|base| program.is_own(&(*base).into()))
        && program.mro(class).iter().all(|base| program.foreign_path(&(*base).into()).is_none())
}
