//! From what a directive says to the object that it means.

use opdoc_python::{Id, Identity, Lookup, Name, Nature, Program, Value, prefixes};
use opdoc_source::Span;

use super::Unresolved;
use crate::domain::{join, split, split_signature, within};
use crate::{Kind, Project, Scope};

#[derive(Clone, Debug)]
pub struct Target {
    pub module: Name,
    pub path: String,
    /// The module or class that has it.
    pub owner: Option<Id>,
    /// `None` if it is only annotated, or set on instances.
    pub value: Option<Value>,
}

impl Target {
    pub fn full_name(&self) -> String {
        join(&self.module, &self.path)
    }

    pub fn identity(&self, program: &mut Program) -> Identity {
        match (self.owner, self.value.as_ref().and_then(Value::id)) {
            (Some(owner), _) => program.identity(owner, split(&self.path).1, self.value.as_ref()),
            (None, Some(id)) => Identity::Object(id),
            (None, None) => Identity::Name(self.full_name()),
        }
    }

    pub fn span(&self, program: &mut Program) -> Option<Span> {
        let defined = self.value.as_ref().and_then(|value| program.definition(value));
        defined.or_else(|| program.assignment(self.owner?, split(&self.path).1))
    }
}

impl Project {
    /// The target of an auto directive, and the signature written after its name.
    pub(super) fn target(
        &mut self,
        kind: Kind,
        argument: &str,
        scope: &Scope,
    ) -> Result<(Target, String), Unresolved> {
        let argument = argument.replace("\\\n", "").replace('\n', " ");
        let stale = |reason: &str| Unresolved {
            name: argument.trim().into(),
            reason: reason.into(),
            is_stale: true,
            owner: None,
        };
        let (explicit, signature) =
            match argument.split_once("::").filter(|(module, _)| !module.contains('(')) {
                Some((module, signature)) => (Some(module.trim()), signature),
                None => (None, argument.as_str()),
            };
        let (dotted, written) =
            split_signature(signature).ok_or_else(|| stale("this is not a dotted name"))?;
        let (prefix, name) = split(dotted);
        let (module, path) = match (kind, explicit) {
            (Kind::Module, _) => (dotted, String::new()),
            (_, Some(module)) => (module, dotted.into()),
            (Kind::Method | Kind::Attribute | Kind::Property, _) => {
                let class = Some(prefix).filter(|it| !it.is_empty()).or(scope.class.as_deref());
                let (module, class) =
                    split(class.ok_or_else(|| stale("no class is named, and none encloses it"))?);
                (module, join(class, name))
            }
            _ => (prefix, name.into()),
        };
        let module = Some(module).filter(|it| !it.is_empty()).or(scope.module.as_deref());
        let module = module.ok_or_else(|| {
            stale("no module is named; put `.. currentmodule::` above it, or give the full name")
        })?;
        let target = self.locate(module, &path, matches!(kind, Kind::Attribute | Kind::Data));
        let target = target.map_err(|mut why| {
            // A path that fails is often one that is meant to be relative.
            let relative = scope.module.as_deref().filter(|_| why.owner.is_none() && !prefix.is_empty());
            if let Some(current) = relative.filter(|current| self.find(&join(current, dotted)).is_ok()) {
                why.reason = format!("a dotted name must be in full here: `{current}.{dotted}`");
                why.is_stale = true;
            }
            why
        })?;
        Ok((target, written.into()))
    }

    /// Imports as much of `module` as is one, then follows attributes. Variables need only be declared.
    fn locate(&mut self, module: &str, path: &str, is_variable: bool) -> Result<Target, Unresolved> {
        let full = join(module, path);
        let fail = |reason, is_stale, owner| Unresolved { name: full.clone(), reason, is_stale, owner };
        let mut reached = module;
        let mut value = loop {
            match self.program.import_module(reached) {
                Lookup::Found(module) => break module,
                Lookup::Unknown(gap) => return Err(fail(gap.reason.to_string(), false, None)),
                Lookup::Absent if reached.contains('.') => reached = split(reached).0,
                Lookup::Absent => return Err(fail(format!("there is no module `{module}`"), true, None)),
            }
        };
        let mut owner = None;
        while let Some(rest) = within(&full, reached) {
            let name = prefixes(rest).next().unwrap_or(rest);
            owner = value.id();
            let found = self.program.attribute(&value, name);
            let is_declared = |owner| {
                self.program.is_annotated(owner, name)
                    || !self.program.mro(owner).is_empty()
                        && self.program.note(owner, name, |_| true).is_some()
            };
            value = match found {
                Lookup::Found(found) => found,
                _ if is_variable && name == rest && owner.is_some_and(is_declared) => {
                    return Ok(Target { module: module.into(), path: path.into(), owner, value: None });
                }
                Lookup::Unknown(gap) => return Err(fail(gap.reason.to_string(), false, Some(value))),
                Lookup::Absent if self.program.is_typing_only(&value, name) => {
                    return Err(fail(
                        format!("`{reached}` has `{name}` only under `TYPE_CHECKING`"),
                        true,
                        None,
                    ));
                }
                Lookup::Absent => {
                    return Err(fail(format!("`{reached}` has no `{name}`"), true, Some(value)));
                }
            };
            reached = &full[..reached.len() + 1 + name.len()];
        }
        Ok(Target { module: module.into(), path: path.into(), owner, value: Some(value) })
    }

    /// The object with a full dotted name, split where the module ends.
    pub(crate) fn find(&mut self, name: &str) -> Result<Target, Unresolved> {
        let mut module = if name.contains('.') { split(name).0 } else { name };
        while module.contains('.') && self.program.import_module(module) == Lookup::Absent {
            module = split(module).0;
        }
        let mut target = self.locate(module, within(name, module).unwrap_or_default(), true)?;
        if target.value.as_ref().is_some_and(|value| self.program.nature(value) == Nature::Module) {
            (target.module, target.path, target.owner) = (name.into(), String::new(), None);
        }
        Ok(target)
    }

    /// An `autosummary` item is looked for in the current class, then the current module, then in full.
    pub(crate) fn summary_target(&mut self, item: &str, scope: &Scope) -> Result<Target, Unresolved> {
        let item = item.trim().trim_start_matches('~');
        let module = scope.module.as_deref().unwrap_or_default();
        let prefixes = [
            scope.class.as_ref().map(|class| join(module, class)),
            scope.module.as_deref().map(String::from),
        ];
        let prefixes = prefixes.into_iter().flatten().filter(|prefix| within(item, prefix).is_none());
        let mut failures = Vec::new();
        for prefix in prefixes.chain([String::new()]) {
            match self.find(&join(&prefix, item)) {
                Ok(target) => return Ok(target),
                Err(why) => failures.push(why),
            }
        }
        // The attempt that got furthest explains best.
        let best = failures
            .iter()
            .enumerate()
            .min_by_key(|(_, it)| (it.owner.is_none(), it.is_stale, it.name.len()));
        Err(failures.swap_remove(best.map_or(0, |(index, _)| index)))
    }

    /// The kind that autodoc gives an object that no directive names, if it can tell.
    pub(crate) fn natural_kind(&mut self, target: &Target) -> Option<Kind> {
        let is_member =
            target.owner.is_some_and(|owner| self.program.nature(&owner.into()) != Nature::Module);
        let value = target.value.as_ref().unwrap_or(&Value::Data);
        Some(match self.program.nature(value) {
            Nature::Module if target.path.is_empty() => Kind::Module,
            Nature::Class if value.id().is_some_and(|it| self.is_exception(it)) => Kind::Exception,
            Nature::Class => Kind::Class,
            Nature::Function if is_member => Kind::Method,
            Nature::Function => Kind::Function,
            Nature::Descriptor
                if !is_member && self.program.attribute(value, "__set__").found().is_none() =>
            {
                Kind::Function
            }
            Nature::Property if is_member => Kind::Property,
            Nature::Unknown => return None,
            _ if is_member => Kind::Attribute,
            _ => Kind::Data,
        })
    }

    /// A base that cannot be read is judged by its name.
    fn is_exception(&self, class: Id) -> bool {
        let mut unread =
            self.program.mro(class).iter().filter_map(|base| self.program.foreign_path(&(*base).into()));
        self.program.derives_from(class, "builtins.BaseException")
            || unread.any(|path| ["Error", "Exception", "Warning"].iter().any(|end| path.ends_with(end)))
    }
}
