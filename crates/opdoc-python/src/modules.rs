//! Finding, importing and reading modules.

use opdoc_source::{SourceFile, Span, parallel};

use crate::code::{ModuleCode, Name};
use crate::eval::Frame;
use crate::finder::Location;
use crate::value::*;
use crate::{Program, stdlib};

impl Program {
    /// Reads a file as the module `name`, wherever it is.
    pub fn run_file(&mut self, name: &str, file: &SourceFile) -> Id {
        let location = Location { source: Some(file.id()), is_own: true, ..Location::default() };
        let module = self.create_module(name, location, false);
        self.modules.insert(name.into(), Some(module));
        self.run(module);
        module
    }

    /// The names of the project's own modules, parents first, less those that `is_wanted` cuts off.
    pub fn own_modules(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<String> {
        let mut pending: Vec<String> = self.roots().packages.iter().rev().map(|it| it.name.clone()).collect();
        pending.dedup();
        let mut names = Vec::new();
        while let Some(name) = pending.pop() {
            let location = self.find_module(&name).and_then(|id| Some(self.module(id)?.location.clone()));
            let Some(location) = location.filter(|it| it.is_own && is_wanted(&name)) else { continue };
            pending.extend(self.finder.children(&location).iter().rev().map(|it| format!("{name}.{it}")));
            names.push(name);
        }
        names
    }

    /// Parses modules in parallel, ahead of need.
    pub fn prefetch(&mut self, names: &[String]) {
        let ids: Vec<Id> = names.iter().filter_map(|name| self.find_module(name)).collect();
        let files = ids.iter().filter_map(|id| self.module(*id)?.location.source);
        let files: Vec<_> = files.map(|id| self.files()[id].clone()).collect();
        parallel::map(&files, |file| drop(ModuleCode::of(file)));
    }

    /// The supplied module `name`, unread if it was so far.
    pub(crate) fn find_module(&mut self, name: &str) -> Option<Id> {
        if let Some(known) = self.modules.get(name) {
            return *known;
        }
        let mut found: Option<Id> = None;
        for name in prefixes(name) {
            found = match self.modules.get(name) {
                Some(known) => *known,
                None => {
                    let parent = found.and_then(|id| Some(self.module(id)?.location.clone()));
                    let is_standard = parent.is_none() && stdlib::is_module(stdlib::canonical(name));
                    let location = self.finder.find(name, parent.as_ref());
                    let location = location.filter(|it| it.is_own && it.file().is_some() || !is_standard);
                    let module = location.map(|location| self.create_module(name, location, false));
                    // Queries ask for every half-typed name, which is not worth keeping.
                    if module.is_some() || self.running.is_some() {
                        self.modules.insert(name.into(), module);
                    }
                    module
                }
            };
            found?;
        }
        found
    }

    /// Makes `name` import `module`, as an entry in `sys.modules` does.
    pub(crate) fn register_module(&mut self, name: &str, module: Id) {
        if self.find_module(name).is_none() {
            self.side_effects += 1;
            self.modules.insert(name.into(), Some(module));
        }
    }

    /// What code that imports `name` gets: the module, or an opaque stand-in for it.
    pub(crate) fn module_for_import(&mut self, name: &str) -> Id {
        let (mut module, mut start): (Option<Id>, _) = (None, 0);
        for path in prefixes(name) {
            let last = &path[std::mem::replace(&mut start, path.len() + 1)..];
            let found = match (self.find_module(path), module) {
                (Some(found), _) => found,
                (None, Some(parent)) => self.opaque_attribute(parent, last),
                (None, None) => self.opaque_module(last),
            };
            if self.module(found).is_some_and(|it| it.location.is_own) && self.budget.has_room_to_import() {
                self.run(found);
            }
            if let Some(parent) = module.filter(|it| self.module(*it).is_some())
                && !self[parent].names.contains_key(last)
            {
                self.bind(parent, last.into(), found.into(), How::Submodule, None);
            }
            module = Some(found);
        }
        module.unwrap_or_else(|| self.opaque_module(name))
    }

    pub(crate) fn opaque_module(&mut self, name: &str) -> Id {
        let name = stdlib::canonical(name);
        let key = (Id(u32::MAX), Name::from(name));
        if let Some(known) = self.opaque.get(&key) {
            return *known;
        }
        let source = if stdlib::is_module(name) { Source::Standard } else { Source::Foreign };
        let id =
            self.create(Kind::Opaque(Opaque { path: name.into(), parent: None, source, is_result: false }));
        self.opaque.insert(key, id);
        id
    }

    fn create_module(&mut self, name: &str, location: Location, is_stub: bool) -> Id {
        let is_package = !location.folders.is_empty();
        let module = Module {
            name: name.into(),
            is_stub: is_stub || location.source.is_none() && location.stub.is_some(),
            location,
            code: None,
            state: State::Unread,
            annotated: Vec::new(),
            stars: Vec::new(),
            dormant: Vec::new(),
            typing_only: Namespace::default(),
            stub: None,
        };
        let id = self.create(Kind::Module(Box::new(module)));
        let package =
            if is_package { name } else { name.rsplit_once('.').map_or("", |(package, _)| package) };
        self.define(id, Name::new_static("__name__"), Value::string(name));
        self.define(id, Name::new_static("__package__"), Value::string(package));
        self.define(id, Name::new_static("__doc__"), Value::None);
        self.define(id, Name::new_static("__file__"), Value::Data);
        let spec = self.create(Kind::Locals { outer: None });
        self.define(spec, Name::new_static("name"), Value::string(name));
        self.define(spec, Name::new_static("parent"), Value::string(package));
        self.define(id, Name::new_static("__spec__"), spec.into());
        if is_package {
            self.define(id, Name::new_static("__path__"), Value::Data);
        }
        id
    }

    /// Follows a module's statements, if it is one and that has not begun.
    pub(crate) fn run(&mut self, id: Id) {
        let Some(module) = self.module_mut(id).filter(|module| module.state == State::Unread) else { return };
        module.state = State::Running;
        let (name, location, is_stub) = (module.name.clone(), module.location.clone(), module.is_stub);
        if let Some(file) = if is_stub { location.stub } else { location.source } {
            let code = ModuleCode::of(&self.files()[file]);

            if let Some(module) = self.module_mut(id) {
                module.code = Some(code.clone());
            }
            if let Some(doc) = &code.doc {
                self.define(id, Name::new_static("__doc__"), Value::Str(doc.clone()));
            }
            if let Some(first) = code.diagnostics.first() {
                self.faulty.push(code.clone());
                self.side_effects += 1;
                let reason = format!("`{name}` could not be read in full: {}", first.message);
                self[id].gap = Some(Gap::new(reason, first.span));
            }
            let (at, importer, left) = (self.at, self.running.replace(id), self.budget.begin_module());
            let _ = self.block(&mut Frame::of_module(id), &code.body);
            (self.at, self.running) = (at, importer);
            self.budget.end_module(left);
        } else if let Some(file) = location.compiled {
            self[id].gap = Some(Gap::new(format!("`{name}` is compiled"), Span::new(file, 0..0)));
        }
        if let Some(module) = self.module_mut(id) {
            module.state = State::Done;
        }
        if !is_stub && location.stub.is_some() && self.has_unknowns(id) {
            let stub = self.create_module(&name, location, true);
            if let Some(module) = self.module_mut(id) {
                module.stub = Some(stub);
            }
            for home in self.module(id).map(|it| it.stars.clone()).unwrap_or_default().into_iter().chain([id])
            {
                self.stubs_by_opaque.entry(home).or_default().push(stub);
            }
            self.run(stub);
        }
    }

    fn has_unknowns(&self, module: Id) -> bool {
        let is_unread = |id: Id| self.mro(id).iter().chain([&id]).any(|it| self.as_opaque(*it).is_some());
        self[module].gap.is_some()
            || self[module].names.iter().filter_map(|(_, it)| it.value.id()).any(is_unread)
    }
}

/// `a`, `a.b` and `a.b.c` for `a.b.c`.
pub fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    (0..=name.len())
        .filter(|at| matches!(name.as_bytes().get(*at), None | Some(b'.')))
        .map(|end| &name[..end])
}
