//! Where a name comes from, through imports and aliases.

use opdoc_source::{Span, Unknown};

use crate::Program;
use crate::code::Name;
use crate::value::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Trace {
    /// A module, by its real name.
    Module(String),
    /// Defined or assigned in a module that was supplied. Within a class, `name` is dotted.
    Defined {
        module: String,
        name: String,
        span: Span,
    },
    /// The last import that could be followed.
    Outside {
        module: String,
        name: String,
    },
    Unknown(Unknown),
}

/// Equal for all the names of one thing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Identity {
    Object(Id),
    /// Plain data is told apart by where it is first assigned.
    Place(Id, Name),
    /// What is known only by a dotted name.
    Name(String),
}

impl Program {
    /// The namespace and name at which a chain of imports and aliases starts.
    pub(crate) fn origin(&mut self, mut owner: Id, name: &str) -> (Id, Name) {
        let mut name = Name::from(name);
        for _ in 0..100 {
            self.budget.renew();
            self.run(owner);
            owner = self.holder(owner, &name).unwrap_or(owner);
            let typing_only = self.module(owner).and_then(|module| module.typing_only.get(&name));
            match self[owner].names.get(&name).or(typing_only).and_then(|binding| binding.source.clone()) {
                Some(source) if !matches!(self[source.0].kind, Kind::Locals { .. }) => (owner, name) = source,
                _ => break,
            }
        }
        (owner, name)
    }

    /// Where `owner.name` is first assigned or declared.
    pub fn assignment(&mut self, owner: Id, name: &str) -> Option<Span> {
        let (owner, name) = self.origin(owner, name);
        let bound =
            self[owner].names.get(&name).filter(|_| !self.is_standard(owner)).map(|binding| binding.span);
        self.note(owner, &name, |_| true).map(|note| note.span).or(bound)
    }

    /// Whether a module's name is bound by an import.
    pub fn is_imported(&self, module: Id, name: &str) -> bool {
        self[module]
            .names
            .get(name)
            .is_some_and(|it| matches!(it.how, How::Imported | How::Deferred | How::Submodule))
    }

    /// What `owner.name` is, whatever it is called.
    pub fn identity(&mut self, owner: Id, name: &str, value: Option<&Value>) -> Identity {
        match value.and_then(|it| Some((it.id()?, self.kind(it)?))) {
            Some((_, Kind::Bound { function, .. })) => Identity::Object(*function),
            Some((id, _)) => Identity::Object(id),
            None => {
                let is_bound = self.holder(owner, name).is_some();
                let noted = self
                    .mro(owner)
                    .iter()
                    .find(|it| self.notes(**it).is_some_and(|it| it.contains_key(name)));
                let (owner, name) = self.origin(noted.copied().filter(|_| !is_bound).unwrap_or(owner), name);
                Identity::Place(owner, name)
            }
        }
    }

    /// Where the thing that a dotted path names in a module is defined. `None` if its first name is unbound.
    pub fn trace(&mut self, module: Id, path: &[&str]) -> Option<Trace> {
        self.budget.renew();
        let (root, rest) = path.split_first()?;
        let (mut owner, mut name) = (module, *root);
        if self.resolve(module, root).is_none() {
            if self.builtin(root).is_some() {
                return Some(Trace::Outside { module: "builtins".into(), name: path.join(".") });
            }
            let gap = self[module].gap.clone()?;
            return Some(Trace::Unknown(Unknown::new(&*gap.reason, gap.span.unwrap_or_default())));
        }
        let span = self[module].names.get(root)?.span;
        for next in rest {
            match self.get(&owner.into(), name).ok().and_then(|value| value.id()) {
                Some(inner) => (owner, name) = (inner, next),
                None => return Some(Trace::Unknown(Unknown::new(format!("`{name}` is computed"), span))),
            }
        }
        let value = self.get(&owner.into(), name).ok().and_then(|value| value.id());
        if let Some(module) = value.and_then(|id| self.module(id)) {
            return Some(Trace::Module(module.name.to_string()));
        }
        let (owner, name) = self.origin(owner, name);
        let binding = self[owner].names.get(&name).cloned();
        if let Some(Binding { how: How::Imported | How::Submodule, source: None, .. }) = binding
            && let Some(opaque) = value.and_then(|id| self.as_opaque(id))
        {
            return Some(Trace::Module(opaque.path.to_string()));
        }
        let text = |key| self.own(owner, key).and_then(Value::as_str).unwrap_or_default().to_owned();
        Some(match (&self[owner].kind, binding) {
            (Kind::Opaque(opaque), _) => {
                Trace::Outside { module: opaque.path.to_string(), name: name.to_string() }
            }
            (Kind::Module(module), None) => {
                Trace::Outside { module: module.name.to_string(), name: name.to_string() }
            }
            (Kind::Module(module), Some(binding)) => {
                Trace::Defined { module: module.name.to_string(), name: name.to_string(), span: binding.span }
            }
            (Kind::Class(_), Some(binding)) => Trace::Defined {
                module: text("__module__"),
                name: format!("{}.{name}", text("__qualname__")),
                span: binding.span,
            },
            _ => Trace::Unknown(Unknown::new(format!("`{name}` is an attribute of an instance"), span)),
        })
    }
}
