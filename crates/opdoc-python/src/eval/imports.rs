//! Import statements. A name is looked up in its module only when it is used, which ends every cycle.

use super::{Flow, Frame, Stop};
use crate::Program;
use crate::code::{Block, Name, StmtKind, each_statement};
use crate::value::*;

impl Program {
    pub(super) fn import(&mut self, frame: &Frame, name: &Name, alias: Option<&Name>) {
        let module = self.module_for_import(name);
        let top = name.split('.').next().unwrap_or_default();
        let (bound, module) = match alias {
            Some(alias) => (alias.clone(), module),
            None => (top.into(), self.module_for_import(top)),
        };
        self.bind(frame.owner_of(&bound), bound, module.into(), How::Imported, None);
    }

    pub(super) fn import_from(&mut self, frame: &Frame, module: &str, name: &Name, alias: &Name) {
        let path = self.absolute(frame.module, module);
        let source = self.module_for_import(&path);
        self.import_name(frame, source, &path, name, alias);
    }

    fn import_name(&mut self, frame: &Frame, source: Id, path: &str, name: &Name, alias: &Name) {
        let owner = frame.owner_of(alias);
        let is_own = self.module(source).is_some_and(|it| it.location.is_own);
        let value = match self[source].names.get(name).map(|binding| (binding.how, binding.value.clone())) {
            Some((how, value)) if how != How::Deferred => Some(value),
            Some(_) => None,
            None if self.as_opaque(source).is_some() => self.get(&source.into(), name).ok(),
            None if is_own && self.find_module(&format!("{path}.{name}")).is_some() => {
                Some(self.module_for_import(&format!("{path}.{name}")).into())
            }
            // A package that imports from itself what it lacks has a submodule that is not here.
            None if source == owner => Some(self.opaque_attribute(source, name).into()),
            None => None,
        };
        let how = if value.is_some() { How::Imported } else { How::Deferred };
        let source = Some((source, name.clone())).filter(|_| (source, name) != (owner, alias));
        if source.is_some() || value.is_some() {
            self.bind(owner, alias.clone(), value.unwrap_or(Value::Unknown), how, source);
        }
    }

    pub(super) fn import_star(&mut self, frame: &Frame, module: &str) {
        let path = self.absolute(frame.module, module);
        let source = self.module_for_import(&path);
        if source == frame.scope {
            return;
        }
        if self.budget.has_room() {
            self.run(source);
        }
        let listed = self.resolve(source, "__all__").and_then(|all| self.items(&all).ok());
        let is_complete = listed
            .as_ref()
            .is_some_and(|(items, is_partial)| !is_partial && items.iter().all(|it| it.as_str().is_some()));
        let mut names: Vec<Name> =
            listed.iter().flat_map(|(items, _)| items).filter_map(|it| it.as_str().map(Name::from)).collect();
        if !is_complete {
            names.extend(self[source].names.keys().filter(|name| !name.starts_with('_')).cloned());
        }
        for name in &names {
            self.import_name(frame, source, &path, name, name);
        }
        let gap = match &self[source].kind {
            _ if is_complete => None,
            Kind::Module(module) if module.state != State::Unread => self[source].gap.clone(),
            _ => Some(self.gap_of_opaque(source)),
        };
        if let Some(gap) = gap {
            let reason = if gap.reason.starts_with("a star import") {
                gap.reason
            } else {
                format!("a star import hides names, since {}", gap.reason).into()
            };
            self.leave_gap(frame.scope, &reason);
            if let Some(module) = self.module_mut(frame.scope) {
                module.stars.push(source);
            }
        }
    }

    /// Remembers imports for type checkers, since a lazy `__getattr__` often mirrors them.
    pub(super) fn note_typing_only(&mut self, frame: &Frame, block: &Block) {
        each_statement(block, &mut |statement| {
            let Some(bound) = statement.bound_name() else { return };
            let source = match &statement.kind {
                StmtKind::From { module, name, .. } => {
                    let path = self.absolute(frame.module, module);
                    self.find_module(&path).zip(Some(name.clone()))
                }
                _ => None,
            };
            let binding = Binding { value: Value::Unknown, how: How::Deferred, span: statement.span, source };
            if let Some(module) = self.module_mut(frame.module) {
                module.typing_only.insert(bound.clone(), binding);
            }
        });
    }

    pub(super) fn absolute(&self, importer: Id, module: &str) -> String {
        let package = self.own(importer, "__package__").and_then(Value::as_str).unwrap_or_default();
        resolve_relative(module, package)
    }

    /// The value of a name in an object's own namespace, following a deferred import.
    pub(crate) fn resolve(&mut self, owner: Id, name: &str) -> Option<Value> {
        let binding = self[owner].names.get_mut(name)?;
        let Some((source, original)) =
            (binding.how == How::Deferred).then(|| binding.source.clone()).flatten()
        else {
            return Some(binding.value.clone());
        };
        // While it is being looked up it is unknown, so a cycle ends here.
        binding.how = How::Imported;
        let found = self.deeper(|program| program.get(&source.into(), &original));
        let is_early = self.module(source).is_some_and(|module| module.state != State::Done);
        let value = match found {
            Ok(value) => value,
            Err(Stop::Raise(_)) if !is_early => self.opaque_attribute(source, &original).into(),
            Err(_) => Value::Unknown,
        };
        if let Some(binding) = self[owner].names.get_mut(name) {
            binding.value = value.clone();
            if value == Value::Unknown && is_early {
                binding.how = How::Deferred;
            }
        }
        Some(value)
    }

    /// `importlib.import_module(name, package)`.
    pub(super) fn import_by_call(&mut self, arguments: &Arguments) -> Flow {
        let Some(name) = arguments.get(0, "name").and_then(Value::as_str) else { return Ok(Value::Unknown) };
        let package = arguments.get(1, "package").and_then(Value::as_str);
        if package.is_none() && name.starts_with('.') {
            return Ok(Value::Unknown);
        }
        let path = resolve_relative(name, package.unwrap_or_default());
        let parent = path.rsplit_once('.').and_then(|(parent, _)| self.find_module(parent));
        if parent.is_some() && self.find_module(&path).is_none() {
            return Stop::raise("ImportError");
        }
        Ok(self.module_for_import(&path).into())
    }
}

fn resolve_relative(module: &str, package: &str) -> String {
    let rest = module.trim_start_matches('.');
    let Some(ups) = (module.len() - rest.len()).checked_sub(1) else { return module.into() };
    let base = package.rsplitn(ups + 1, '.').last().unwrap_or_default();
    [base, if base.is_empty() || rest.is_empty() { "" } else { "." }, rest].concat()
}
