//! Every object that the modules read so far have made.

use std::sync::Arc;

use opdoc_source::{Diagnostic, Files, SourceFile, Span};
use rustc_hash::FxHashMap;

use crate::NameMap;
use crate::code::{ModuleCode, Name};
use crate::eval::Budget;
use crate::finder::{Finder, Roots};
use crate::value::*;

/// Python code, read on demand. Every query ends, whatever the code does.
pub struct Program {
    pub(crate) finder: Finder,
    objects: Vec<Object>,
    pub(crate) modules: NameMap<Option<Id>>,
    /// Attributes of opaque objects, so that one path is one object.
    pub(crate) opaque: FxHashMap<(Id, Name), Id>,
    /// The stubs that declare the names of what is compiled.
    pub(crate) stubs_by_opaque: FxHashMap<Id, Vec<Id>>,
    pub(crate) stock: NameMap<Option<Id>>,
    pub(crate) builtins: NameMap<Option<Id>>,
    /// The class that its metaclass is making.
    pub(crate) building: Option<Id>,
    pub(crate) budget: Budget,
    /// The statement being followed.
    pub(crate) at: Span,
    /// The module whose code is making a call.
    pub(crate) current: Option<Id>,
    /// The names that modules' `__getattr__` functions are being asked for.
    pub(crate) asked: Vec<(Id, Name)>,
    /// Calls on the attributes of a stand-in.
    pub(crate) watched: Option<(Id, Vec<MethodCall>)>,
    /// Counts calls of `warnings.warn`, which is how deprecated names give themselves away.
    pub(crate) warnings: usize,
    /// The modules read so far that have something wrong with them.
    pub(crate) faulty: Vec<Arc<ModuleCode>>,
    /// The innermost module that is being read.
    pub(crate) running: Option<Id>,
    /// See [`Self::side_effects`].
    pub(crate) side_effects: usize,
    /// Counts the closures and views that keep a function's locals.
    pub(crate) captures: usize,
    /// Emptied locals, for the next call.
    pub(crate) spare_locals: Vec<Namespace>,
    pub(crate) consulted_docs: Vec<Span>,
}

impl Program {
    pub fn new(files: Files, roots: Roots) -> Self {
        Self::with_finder(Finder::new(files, roots))
    }

    fn with_finder(finder: Finder) -> Self {
        Self {
            finder,
            objects: Vec::new(),
            modules: NameMap::default(),
            opaque: FxHashMap::default(),
            stubs_by_opaque: FxHashMap::default(),
            stock: NameMap::default(),
            builtins: NameMap::default(),
            building: None,
            budget: Budget::default(),
            at: Span::default(),
            current: None,
            asked: Vec::new(),
            watched: None,
            warnings: 0,
            faulty: Vec::new(),
            running: None,
            side_effects: 0,
            captures: 0,
            spare_locals: Vec::new(),
            consulted_docs: Vec::new(),
        }
    }

    pub fn files(&self) -> &Files {
        &self.finder.files
    }

    /// Goes on with a version of the files that has the same paths. If any module differs, [`Self::restart`] must follow.
    pub fn set_files(&mut self, files: &Files) {
        self.finder.files = files.clone();
    }

    /// Forgets all that was read.
    pub fn restart(&mut self) {
        *self = Self::with_finder(std::mem::take(&mut self.finder));
    }

    /// Counts what reading a module has done that shows elsewhere: a change to another's objects, or a diagnostic.
    /// While this stands still, answers do not depend on what was asked before.
    pub fn side_effects(&self) -> usize {
        self.side_effects
    }

    /// Where the docstrings start that code has had in its hands.
    pub fn consulted_docs(&self) -> &[Span] {
        &self.consulted_docs
    }

    /// A measure of the memory and the budget that have been used, neither of which is given back.
    pub fn wear(&self) -> usize {
        self.objects.len() + self.budget.used() / 16
    }

    pub fn roots(&self) -> &Roots {
        &self.finder.roots
    }

    /// What is wrong with the files read so far.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.faulty.iter().flat_map(|code| code.diagnostics.iter().cloned()).collect()
    }

    /// What is wrong with one file, whether or not it is a module here.
    pub fn diagnostics_of(file: &SourceFile) -> Vec<Diagnostic> {
        ModuleCode::of(file).diagnostics.clone()
    }

    pub(crate) fn create(&mut self, kind: Kind) -> Id {
        self.objects.push(Object { kind, names: Namespace::default(), gap: None, maker: self.running });
        Id(self.objects.len() as u32 - 1)
    }

    pub(crate) fn define(&mut self, owner: Id, name: Name, value: Value) {
        self.bind(owner, name, value, How::Defined, None);
    }

    pub(crate) fn bind(&mut self, owner: Id, name: Name, value: Value, how: How, source: Option<(Id, Name)>) {
        let binding = Binding { value, how, span: self.at, source };
        self[owner].names.insert(name, binding);
    }

    /// Counts a side effect if a module of the project is changing what it did not make.
    pub(crate) fn note_change(&mut self, changed: Id) {
        let is_own = self.running.and_then(|id| self.module(id)).is_some_and(|it| it.location.is_own);
        self.side_effects +=
            usize::from(is_own && ![Some(changed), self[changed].maker].contains(&self.running));
    }

    /// The value in an object's own namespace, with no import followed.
    pub(crate) fn own(&self, owner: Id, name: &str) -> Option<&Value> {
        self[owner].names.get(name).map(|binding| &binding.value)
    }

    pub(crate) fn leave_gap(&mut self, owner: Id, reason: &str) {
        self.note_change(owner);
        let at = self.at;
        self[owner].gap.get_or_insert_with(|| Gap::new(reason, at));
    }

    pub(crate) fn kind(&self, value: &Value) -> Option<&Kind> {
        Some(&self[value.id()?].kind)
    }

    pub(crate) fn module(&self, id: Id) -> Option<&Module> {
        if let Kind::Module(module) = &self[id].kind { Some(module) } else { None }
    }

    pub(crate) fn module_mut(&mut self, id: Id) -> Option<&mut Module> {
        if let Kind::Module(module) = &mut self[id].kind { Some(module) } else { None }
    }

    pub(crate) fn class(&self, id: Id) -> Option<&Class> {
        if let Kind::Class(class) = &self[id].kind { Some(class) } else { None }
    }

    pub(crate) fn class_mut(&mut self, id: Id) -> Option<&mut Class> {
        if let Kind::Class(class) = &mut self[id].kind { Some(class) } else { None }
    }

    pub(crate) fn as_opaque(&self, id: Id) -> Option<&Opaque> {
        if let Kind::Opaque(opaque) = &self[id].kind { Some(opaque) } else { None }
    }

    /// A class and its bases in resolution order. Empty for anything else.
    pub fn mro(&self, class: Id) -> &[Id] {
        self.class(class).map_or(&[], |class| &class.mro)
    }
}

#[doc(hidden)]
impl std::ops::Index<Id> for Program {
    type Output = Object;

    fn index(&self, id: Id) -> &Object {
        &self.objects[id.0 as usize]
    }
}

#[doc(hidden)]
impl std::ops::IndexMut<Id> for Program {
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.objects[id.0 as usize]
    }
}
