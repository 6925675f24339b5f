//! The members of modules and classes.

use opdoc_source::{Order, Span};

use super::Lookup;
use crate::code::Name;
use crate::value::*;
use crate::{NameMap, Program};

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    /// `None` if it is only annotated, or set on instances.
    pub value: Option<Value>,
    /// The module or class whose source has it.
    pub holder: Id,
    /// `None` in the standard library.
    pub span: Option<Span>,
}

impl Program {
    /// A module's `__all__`, and whether it may hold more.
    pub fn all(&mut self, module: Id) -> Option<(NameMap<()>, bool)> {
        self.budget.renew();
        let all = self.resolve(module, "__all__")?;
        let (items, is_partial) = self.items(&all).unwrap_or((Vec::new(), true));
        Some((NameMap::of_strings(&items), is_partial || items.iter().any(|it| it.as_str().is_none())))
    }

    /// Why a module or a class may have members that [`Self::members`] lacks.
    pub fn gap(&self, owner: Id, inherited: bool) -> Option<Gap> {
        match self.as_opaque(owner) {
            Some(_) => Some(self.gap_of_opaque(owner)),
            None if inherited && self.class(owner).is_some() => self.class_gap(owner),
            None => self[owner].gap.clone(),
        }
    }

    /// What `dir` lists, and what is only annotated or has a doc comment; by name.
    pub fn members(&mut self, owner: Id, inherited: bool) -> Vec<Member> {
        self.members_where(owner, inherited, &|_| true)
    }

    /// As [`Self::members`], without looking up those whose names are not wanted.
    pub fn members_where(
        &mut self,
        owner: Id,
        inherited: bool,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<Member> {
        self.budget.renew();
        self.run(owner);
        let mut holders = vec![owner];
        if inherited {
            holders.extend(self.mro(owner).iter().skip(1));
        }
        holders.extend(self.module(owner).into_iter().flat_map(|module| &module.stars));
        let (mut members, mut seen) = (Vec::new(), NameMap::default());
        let mut is_new = |name: &Name| is_wanted(name) && seen.insert(name.clone(), ()).is_none();
        for (name, slot, span) in self.inherited_slots(owner) {
            if is_new(&name) {
                members.push(Member { name, value: Some(slot), holder: owner, span: Some(span) });
            }
        }
        for &holder in &holders {
            let is_stock = self.class(holder).is_some_and(|class| class.stock.is_some());
            let is_star = holder != owner && self.module(owner).is_some();
            let is_class = self.class(holder).is_some();
            let names = self[holder].names.iter().filter(|(name, it)| {
                (!is_star || it.how == How::Revealed)
                    && !(is_class && matches!(name.as_str(), "__name__" | "__qualname__"))
                    && is_new(name)
            });
            for (name, span) in names.map(|(name, it)| (name.clone(), it.span)).collect::<Vec<_>>() {
                self.budget.renew();
                let value = self.resolve(holder, &name).map(|value| self.as_seen_on(owner, value));
                members.push(Member { name, value, holder, span: (!is_stock).then_some(span) });
            }
        }
        if self.module(owner).is_some() {
            self.add_listed_by_hook(owner, &mut members, &mut is_new);
        }
        for holder in holders {
            let annotated = match &self[holder].kind {
                Kind::Module(module) if holder == owner => &module.annotated,
                Kind::Class(class) => &class.annotated,
                _ => continue,
            };
            let notes = self.notes(holder);
            let commented =
                notes.into_iter().flat_map(NameMap::iter).filter(|(_, note)| note.comment.is_some());
            let commented = commented
                .map(|(name, _)| name)
                .filter(|_| self.class(holder).is_some() && !self.has_moved(holder));
            for name in annotated.iter().chain(commented) {
                // What a base has a value for belongs to the base, even if it is annotated again here.
                if self.holder(owner, name).is_none() && is_new(name) {
                    let span = notes.and_then(|notes| notes.get(name)).map(|note| note.span);
                    members.push(Member { name: name.clone(), value: None, holder, span });
                }
            }
        }
        members.order_by(|a, b| a.name.cmp(&b.name));
        members
    }

    /// Sphinx reads `__slots__` as an attribute, and so takes the nearest base's slots for the class's own.
    fn inherited_slots(&self, class: Id) -> Vec<(Name, Value, Span)> {
        let Some(base) = self.holder(class, "__slots__").filter(|base| *base != class) else {
            return Vec::new();
        };
        let slots = self[base].names.iter().filter(|(_, binding)| {
            matches!(self.kind(&binding.value), Some(Kind::Stock { path, .. }) if path == "slot")
        });
        slots.map(|(name, binding)| (name.clone(), binding.value.clone(), binding.span)).collect()
    }

    /// A module's `__dir__` replaces its list of names.
    fn add_listed_by_hook(
        &mut self,
        module: Id,
        members: &mut Vec<Member>,
        is_new: &mut dyn FnMut(&Name) -> bool,
    ) {
        let Some(hook) = self.resolve(module, "__dir__").filter(|hook| hook.id().is_some()) else { return };
        let span = self[module].names.get("__dir__").map(|it| it.span);
        let listed = self.call(&hook, Arguments::default()).and_then(|listed| self.items(&listed));
        let Ok((listed, is_partial)) = listed else { return };
        let names = NameMap::of_strings(&listed);
        members.retain(|member| is_partial || names.contains_key(&member.name));
        for name in names.keys().cloned() {
            if is_new(&name)
                && let Lookup::Found(value) = self.attribute(&module.into(), &name)
            {
                members.push(Member { name, value: Some(value), holder: module, span });
            }
        }
    }

    /// Whether a module or a class, or any base, annotates `name`.
    pub fn is_annotated(&self, owner: Id, name: &str) -> bool {
        [owner].iter().chain(self.mro(owner)).any(|id| match &self[*id].kind {
            Kind::Module(module) => module.annotated.iter().any(|it| it == name),
            Kind::Class(class) => class.annotated.iter().any(|it| it == name),
            _ => false,
        })
    }

    /// The bases of a class that have `name`, nearest first.
    pub fn overridden(&self, class: Id, name: &str) -> Vec<Id> {
        self.mro(class).iter().skip(1).copied().filter(|base| self[*base].names.contains_key(name)).collect()
    }

    /// Whether a class is from the table of the standard library.
    pub fn is_standard(&self, class: Id) -> bool {
        self.class(class).is_some_and(|class| class.stock.is_some())
    }

    /// Whether an object's source is not here.
    pub fn is_opaque(&self, id: Id) -> bool {
        self.as_opaque(id).is_some()
    }

    /// The full name of what is imported from a package that is not here.
    pub fn foreign_path(&self, value: &Value) -> Option<&str> {
        self.as_opaque(value.id()?).filter(|it| it.source != Source::Compiled).map(|it| it.path.as_str())
    }

    /// The modules directly in a package, by their last names. Folders without `__init__` are left out.
    pub fn submodules(&mut self, package: Id) -> Vec<String> {
        let Some(module) = self.module(package) else { return Vec::new() };
        let (name, location) = (module.name.clone(), module.location.clone());
        let mut children = self.finder.children(&location);
        children.retain(|child| {
            let found = self.find_module(&format!("{name}.{child}"));
            found.and_then(|it| self.module(it)?.location.file()).is_some()
        });
        children
    }
}

impl NameMap<()> {
    fn of_strings(values: &[Value]) -> Self {
        let mut names = Self::default();
        values.iter().filter_map(Value::as_str).for_each(|name| *names.or_default(name) = ());
        names
    }
}
