//! What a module makes public.

use opdoc_source::Span;

use super::{Lookup, Nature};
use crate::code::Name;
use crate::value::*;
use crate::{NameMap, Program};

pub struct Export {
    pub name: Name,
    /// Never absent.
    pub value: Lookup,
    pub span: Option<Span>,
}

impl Program {
    /// `__all__`, or else the module's definitions and, for a package, its imports from the project.
    /// What has a docstring attached by a call is public either way.
    pub fn exports(&mut self, module: Id) -> Vec<Export> {
        let (mut names, is_partial) = self.all(module).unwrap_or((NameMap::default(), true));
        let listed = names.len();
        let holders = self.module(module).into_iter().flat_map(|it| &it.stars).chain([&module]);
        let has_revealed =
            holders.flat_map(|id| self[*id].names.iter()).any(|(_, it)| it.how == How::Revealed);
        let members = self.members_where(module, false, &|name| {
            !name.starts_with('_') && (is_partial || has_revealed || names.contains_key(name))
        });
        for member in &members {
            let is_revealed = has_revealed
                && self[member.holder].names.get(&member.name).is_some_and(|it| it.how == How::Revealed);
            if is_revealed || is_partial && self.is_offered(module, &member.name, member.value.as_ref()) {
                names.or_default(&member.name);
            }
        }
        if is_partial {
            for name in self.lazy_names(module) {
                names.or_default(&name);
            }
        }
        let mut exports = Vec::new();
        for (position, name) in names.keys().enumerate().filter(|(_, name)| !name.starts_with('_')) {
            let warnings = self.warnings;
            let value = match self.attribute(&module.into(), name) {
                Lookup::Absent if self.is_annotated(module, name) => Lookup::Found(Value::Data),
                Lookup::Absent => continue,
                _ if self.warnings > warnings && position >= listed => continue,
                value => value,
            };
            let member = members.binary_search_by(|member| member.name.cmp(name)).ok();
            let span = member
                .and_then(|at| members[at].span)
                .or_else(|| self[module].names.get("__all__").map(|it| it.span));
            exports.push(Export { name: name.clone(), value, span });
        }
        exports
    }

    /// Whether a name of a module without a complete `__all__` is meant for its users.
    fn is_offered(&mut self, module: Id, name: &str, value: Option<&Value>) -> bool {
        let has_comment = self.note(module, name, |note| note.comment.is_some()).is_some();
        let (Some(value), Some(binding)) = (value, self[module].names.get(name).cloned()) else {
            return has_comment || value.is_some();
        };
        let nature = self.nature(value);
        if binding.how == How::Defined {
            let is_named = matches!(nature, Nature::Class | Nature::Function);
            let is_standard = value.id().is_some_and(|id| self.is_standard(id));
            let is_alias = is_standard || binding.source.is_some() && !self.is_own(value);
            let is_loop_variable = self.note(module, name, |_| true).is_none()
                && self.text_attribute(value, "__name__").is_some_and(|own| own != name);
            return has_comment || is_named && !is_alias && !is_loop_variable;
        }
        let (Some(package), Some((source, _))) = (self.module(module), &binding.source) else { return false };
        if package.location.folders.is_empty() || matches!(nature, Nature::Module | Nature::TypeVariable) {
            return false;
        }
        let is_foreign = self.foreign_path(value).is_some()
            || value.id().is_some_and(|id| self.is_standard(id))
            || self.definition(value).is_some() && !self.is_own(value);
        self.is_own(&(*source).into()) && !is_foreign && !self.is_merely_used(package, *source, name)
    }

    /// A subpackage that imports from outside itself, and uses the name, does so for its own sake.
    fn is_merely_used(&self, package: &Module, source: Id, name: &str) -> bool {
        let is_inside = |source: &Module| {
            source.name.strip_prefix(package.name.as_str()).is_some_and(|it| it.starts_with('.'))
        };
        let Some(file) = package.location.source.filter(|_| package.name.contains('.')) else { return false };
        let text = self.files()[file].text();
        let is_used =
            || words_at(text, name).nth(1).is_some() && !text.contains(&format!("{name} as {name}"));
        !self.module(source).is_some_and(is_inside) && is_used()
    }

    /// The names that a module's `__getattr__` may serve: those in the tables that it uses, and those imported
    /// for type checkers.
    fn lazy_names(&mut self, module: Id) -> Vec<Name> {
        let Some(Kind::Function(hook)) = self.own(module, "__getattr__").and_then(|it| self.kind(it)) else {
            return Vec::new();
        };
        let source = hook.code.source(&self.files()[hook.code.span.file]);
        let tables = self[module].names.iter().filter(|(name, _)| words_at(source, name).next().is_some());
        let mut pending: Vec<Value> = tables.map(|(_, binding)| binding.value.clone()).collect();
        let mut names: Vec<Name> =
            self.module(module).into_iter().flat_map(|it| it.typing_only.keys().cloned()).collect();
        for _ in 0..2 {
            for table in std::mem::take(&mut pending) {
                self.budget.renew();
                let (items, _) = self.items(&table).unwrap_or_default();
                names.extend(items.iter().filter_map(Value::as_str).map(Name::from));
                pending
                    .extend(self.entries(&table).unwrap_or_default().0.into_iter().map(|(_, value)| value));
            }
        }
        names.retain(|name| {
            self.own(module, name).is_none()
                && self
                    .attribute(&module.into(), name)
                    .found()
                    .is_some_and(|it| self.is_own(&it) || it.id().is_none())
        });
        names
    }
}

/// Where `word` stands in `text` on its own, and not as a part of a longer name.
pub fn words_at<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole =
        move |at: &usize| !text[..*at].ends_with(is_part) && !text[at + word.len()..].starts_with(is_part);
    memchr::memmem::find_iter(text.as_bytes(), word).filter(move |at| !word.is_empty() && is_whole(at))
}
