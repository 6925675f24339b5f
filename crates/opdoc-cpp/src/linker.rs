//! Finds the declarations of a name: those that a file can see, and those that it can link to.

use opdoc_source::{FileId, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::Program;
use crate::syntax::{Parsed, Parser};
use crate::unit::{Declaration, DeclarationKind, Unit};

/// A declaration, and the unit that holds it.
#[derive(Clone, Copy)]
pub struct Found<'p> {
    pub unit: &'p Unit,
    pub declaration: &'p Declaration,
}

impl<'p> Found<'p> {
    pub fn name(self) -> &'p str {
        self.unit.list.text(self.declaration.name)
    }

    pub fn parsed(self, program: &Program) -> &'p Parsed {
        self.declaration
            .parsed
            .get_or_init(|| Box::new(Parser::declaration(&self.unit.list, program.dialect, self.declaration)))
    }

    pub fn address(self) -> usize {
        std::ptr::from_ref(self.declaration) as usize
    }

    /// The scopes in which it can be named: an unscoped enumerator also leaks out of its enum.
    pub fn scopes(self) -> impl Iterator<Item = &'p [Box<str>]> {
        let scope = &*self.declaration.scope;
        let leaks = matches!(self.declaration.kind, DeclarationKind::Enumerator { is_scoped: false, .. });
        std::iter::once(scope).chain(scope.split_last().filter(|_| leaks).map(|(_, outer)| outer))
    }
}

/// The declarations of one name.
pub struct Namesakes<'p> {
    pub all: Vec<Found<'p>>,
    /// Empty unless there are many, as in generated code that gives each operator a namespace.
    by_scope: FxHashMap<Vec<&'p str>, Vec<Found<'p>>>,
}

impl<'p> Namesakes<'p> {
    fn new(all: Vec<Found<'p>>) -> Self {
        let mut by_scope = FxHashMap::<_, Vec<_>>::default();
        for found in all.iter().filter(|_| all.len() > 16) {
            for scope in found.scopes() {
                by_scope.entry(scope.iter().map(|name| &**name).collect()).or_default().push(*found);
            }
        }
        Self { all, by_scope }
    }

    /// Of many, those that `qualifiers` reach from the innermost part of `scope` that has any.
    pub fn nearest(&self, scope: &[Box<str>], qualifiers: &[&str]) -> Option<Vec<Found<'p>>> {
        let by_scope: &FxHashMap<Vec<&str>, _> = &self.by_scope;
        let within = |length: usize| {
            let names = scope[..length].iter().map(|name| &**name).chain(qualifiers.iter().copied());
            by_scope.get(&names.collect::<Vec<_>>()).cloned()
        };
        (0..=scope.len()).rev().filter(|_| !by_scope.is_empty()).find_map(within)
    }
}

/// Where a name is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// In a file and the headers that it includes.
    Visible(FileId),
    /// In the source file of the same name as a header.
    Beside(FileId),
    /// In every file.
    Anywhere,
}

/// Each search that an evaluation made, with a digest of the units that answered it.
#[derive(Default)]
pub struct Searches {
    made: Vec<(Reach, Box<str>, u64)>,
    /// For each file that was searched from, a digest of all the units that it sees.
    views: FxHashMap<FileId, u64>,
}

pub struct Linker<'p> {
    program: &'p Program,
    visible: FxHashMap<FileId, Vec<&'p Unit>>,
    found: FxHashMap<(Reach, &'p str), Namesakes<'p>>,
    pub searches: Searches,
}

impl<'p> Linker<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            visible: FxHashMap::default(),
            found: FxHashMap::default(),
            searches: Searches::default(),
        }
    }

    pub fn find(&mut self, reach: Reach, name: &'p str) -> Vec<Found<'p>> {
        self.namesakes(reach, name).all.clone()
    }

    pub fn namesakes(&mut self, reach: Reach, name: &'p str) -> &Namesakes<'p> {
        if !self.found.contains_key(&(reach, name)) {
            let all = self.search(reach, name);
            self.searches.made.push((reach, name.into(), digest(all.iter().map(|it| it.unit))));
            self.found.insert((reach, name), Namesakes::new(all));
            if let Reach::Visible(file) = reach
                && !self.searches.views.contains_key(&file)
            {
                let view = digest(self.visible(file).iter().copied());
                self.searches.views.insert(file, view);
            }
        }
        &self.found[&(reach, name)]
    }

    /// Whether each search would find what it did before.
    pub fn confirms(&mut self, searches: &Searches) -> bool {
        let program = self.program;
        let mut unchanged = searches.views.clone();
        unchanged
            .retain(|file, view| program.has(*file) && digest(self.visible(*file).iter().copied()) == *view);
        searches.made.iter().all(|(reach, name, before)| match reach {
            Reach::Visible(file) if unchanged.contains_key(file) => true,
            Reach::Visible(file) | Reach::Beside(file) if !program.has(*file) => false,
            _ => digest(self.search(*reach, name).iter().map(|it| it.unit)) == *before,
        })
    }

    fn search(&mut self, reach: Reach, name: &str) -> Vec<Found<'p>> {
        let program = self.program;
        let named = |unit: &'p Unit| unit.named(name).map(move |declaration| Found { unit, declaration });
        let files = match reach {
            Reach::Visible(file) => return self.visible(file).iter().copied().flat_map(named).collect(),
            Reach::Anywhere => program.declaring(name),
            Reach::Beside(header) => {
                let path = program.unit(header).list.file.path();
                let stem = paths::join(paths::parent(path), paths::stem(path));
                ["cc", "cpp"]
                    .iter()
                    .filter_map(|end| Some(program.file(&format!("{stem}.{end}"))?.id()))
                    .collect()
            }
        };
        let is_linkable = |found: &Found| !found.declaration.is_internal || found.unit.is_header;
        files.into_iter().map(|file| program.unit(file)).flat_map(named).filter(is_linkable).collect()
    }

    fn visible(&mut self, file: FileId) -> &[&'p Unit] {
        let program = self.program;
        self.visible.entry(file).or_insert_with(|| {
            let (mut units, mut seen) = (vec![program.unit(file)], FxHashSet::from_iter([file]));
            let mut done = 0;
            while let Some(unit) = units.get(done) {
                let read = &unit.preprocessed;
                // A file that was read in place is part of this unit already.
                seen.extend(read.inlined.iter().map(|file| file.id()));
                let headers = read
                    .includes
                    .iter()
                    .filter_map(|include| include.found)
                    .filter(|file| seen.insert(*file));
                units.extend(headers.map(|file| program.unit(file)));
                done += 1;
            }
            units
        })
    }
}

fn digest<'p>(units: impl Iterator<Item = &'p Unit>) -> u64 {
    units.fold(0, |digest: u64, unit| digest.wrapping_mul(1_000_003).wrapping_add(unit.serial))
}
