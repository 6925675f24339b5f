//! What the project's code makes public, each object under the name that users import.

use std::sync::Arc;

use opdoc_protocol::coverage::Status;
use opdoc_python::{Id, Identity, Lookup, Name, Nature, Value, prefixes};
use opdoc_source::{Order, Span};
use rustc_hash::FxHashMap;

use super::{Comparison, Finding, kind_by_name};
use crate::autodoc::Target;
use crate::domain::{join, split};
use crate::memo::key;
use crate::{Kind, Project};

/// Parts of a package that are not for its users, though their names have no underscore.
const INTERNAL: [&str; 9] = [
    "vendor",
    "vendored",
    "extern",
    "externals",
    "third_party",
    "setup",
    "examples",
    "benchmarks",
    "migrations",
];

pub struct Public {
    /// Under its best name.
    pub target: Target,
    /// In full. A member goes by the names of its class.
    pub names: Vec<String>,
    pub identity: Identity,
    pub kind: Kind,
    pub span: Span,
    /// Why it may not exist.
    pub doubt: Option<String>,
}

/// What the code offers, whatever the pages say of it.
#[derive(Default)]
pub struct Offered {
    /// Bases come first, so that a member that classes share is reported on the one nearest to it.
    pub objects: Vec<Public>,
    /// Modules that may offer more.
    doubts: Vec<Finding>,
}

fn is_test(module: &str) -> bool {
    let name = split(module).1;
    module.contains('.')
        && (matches!(name, "test" | "tests" | "conftest")
            || name.starts_with("test_")
            || name.ends_with("_test"))
}

/// Judges the last part of the name.
pub fn is_public_module(module: &str) -> bool {
    let (package, name) = split(module);
    !name.starts_with('_') && !is_test(module) && (package.is_empty() || !INTERNAL.contains(&name))
}

/// Reads the public modules, so that what one does to another is done before any page asks.
pub fn load(project: &mut Project) -> Vec<(Name, Id)> {
    let program = &mut project.program;
    let likely = program.own_modules(&|name| !is_test(name) && !split(name).1.contains("vendor"));
    program.prefetch(&likely);
    let names = program.own_modules(&is_public_module).into_iter();
    let modules = names
        .filter_map(|name| Some((Name::from(&name), program.import_module(&name).found()?.id()?)))
        .collect();
    project.settled_effects = program.side_effects();
    modules
}

impl Project {
    /// The longest part of a dotted name that is a module.
    pub(super) fn module_of(&mut self, name: &str) -> Name {
        Name::clone(&self.recall(&key(&["module", name]), |project| {
            let mut module = name;
            while module.contains('.') && project.program.import_module(module).found().is_none() {
                module = split(module).0;
            }
            module.into()
        }))
    }
}

impl Comparison<'_> {
    pub(super) fn public_objects(&mut self, modules: &[(Name, Id)]) -> Arc<Offered> {
        let internal = self.documented_internal_modules();
        let mut words = vec!["offered"];
        words.extend(internal.iter().map(|(name, _)| name.as_str()).chain([""]));
        words.extend(self.policy.settings.include.iter().map(String::as_str));
        let key = key(&words);
        let offered = self.project.answers.get(&key).unwrap_or_else(|| {
            let offered = self.look_through(&[modules, &internal].concat());
            self.project.answers.keep(&key, offered)
        });
        self.diff.findings.extend_from_slice(&offered.doubts);
        offered
    }

    fn look_through(&mut self, modules: &[(Name, Id)]) -> Offered {
        let (mut objects, mut doubts, mut index) = (Vec::<Public>::new(), Vec::new(), FxHashMap::default());
        for (name, module) in modules.iter().cloned() {
            doubts.extend(self.hidden_names(&name, module));
            for export in self.project.program.exports(module) {
                let (value, doubt) = match export.value {
                    Lookup::Found(value) => (value, None),
                    Lookup::Unknown(gap) => (Value::Unknown, Some(gap.reason.to_string())),
                    Lookup::Absent => continue,
                };
                let program = &mut self.project.program;
                let full = join(&name, &export.name);
                if program.nature(&value) == Nature::Module || !self.policy.includes(&full) {
                    continue;
                }
                let is_foreign =
                    program.foreign_path(&value).is_some() && program.is_imported(module, &export.name);
                let doubt =
                    doubt.or_else(|| is_foreign.then(|| program.why_unknown(&value).reason.to_string()));
                let is_own = program.is_own(&value);
                let target = Target {
                    module: name.clone(),
                    path: export.name.to_string(),
                    owner: Some(module),
                    value: Some(value),
                };
                let is_variable = program.definition(target.value.as_ref().unwrap_or(&Value::Data)).is_none();
                let span = target
                    .span(program)
                    .filter(|_| is_own || is_variable)
                    .or(export.span)
                    .unwrap_or_default();
                let identity = target.identity(program);
                let kind = self.project.natural_kind(&target).unwrap_or_else(|| kind_by_name(&export.name));
                let at = *index.entry(identity.clone()).or_insert(objects.len());
                match objects.get_mut(at) {
                    None => objects.push(Public { target, names: vec![full], identity, kind, span, doubt }),
                    Some(known) => {
                        known.names.push(full);
                        if self.rank(&target) < self.rank(&known.target) {
                            known.target = target;
                        }
                    }
                }
            }
        }
        let class = |object: &Public| object.target.value.as_ref().and_then(Value::id);
        objects.order_by_key(|object| class(object).map_or(0, |class| self.project.program.mro(class).len()));
        Offered { objects, doubts }
    }

    /// Lower for the name that users are likelier to import.
    fn rank(&mut self, target: &Target) -> (usize, bool) {
        let own_name =
            target.value.as_ref().and_then(|value| self.project.program.text_attribute(value, "__name__"));
        (target.module.matches('.').count(), own_name.as_ref() != Some(&target.path))
    }

    /// A module such as `pkg.test` is public after all if the pages document it.
    fn documented_internal_modules(&mut self) -> Vec<(Name, Id)> {
        let modules = self.inventory.registered.iter().filter(|(name, it)| {
            it.kind == Kind::Module
                && !name.contains("._")
                && !name.starts_with('_')
                && !prefixes(name).all(is_public_module)
        });
        let program = &mut self.project.program;
        let found = modules.filter_map(|(name, _)| {
            let module = program.import_module(name).found().filter(|it| program.is_own(it))?;
            Some((name.clone(), module.id()?))
        });
        let mut found: Vec<_> = found.collect();
        found.order();
        found
    }

    fn hidden_names(&mut self, name: &Name, module: Id) -> Option<Finding> {
        let program = &mut self.project.program;
        let start = program.definition(&module.into());
        let (reason, span) = match (program.all(module), program.gap(module, false)) {
            (Some((_, false)), _) | (None, None) => return None,
            (_, Some(gap)) => (gap.reason.to_string(), gap.span),
            (Some(_), None) => {
                ("a part of `__all__` is computed".into(), program.assignment(module, "__all__"))
            }
        };
        let finding =
            Finding::new(Status::Unknown, name, Kind::Module, name, span.or(start).unwrap_or_default());
        Some(finding.because(format!("it may have more members: {reason}")))
    }
}
