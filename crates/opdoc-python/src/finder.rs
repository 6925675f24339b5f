//! Which file a dotted module name means.

use std::sync::Arc;

use opdoc_source::{FileId, Files, Language, Order, SourceFile, paths};

use crate::{Name, NameMap};

/// Where modules are looked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roots {
    /// The project's own code. It is read in import order, so what one module does to another counts.
    pub packages: Vec<Package>,
    /// Folders that hold other packages, of which only what is needed is read.
    pub search: Vec<String>,
}

/// A package's folder or a module's file, and the name that imports it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub name: String,
    pub path: String,
}

#[derive(Clone, Default)]
pub struct Location {
    pub source: Option<FileId>,
    pub stub: Option<FileId>,
    pub compiled: Option<FileId>,
    /// Where its submodules are: several for a namespace package.
    pub folders: Vec<String>,
    pub is_own: bool,
}

impl Location {
    pub fn file(&self) -> Option<FileId> {
        self.source.or(self.stub).or(self.compiled)
    }

    fn add(&mut self, file: &SourceFile) {
        let slot = match paths::extension(file.path()) {
            "pyi" => &mut self.stub,
            _ if file.language() == Language::Python => &mut self.source,
            _ => &mut self.compiled,
        };
        *slot = Some(file.id());
    }
}

type Listing = Arc<NameMap<Location>>;

#[derive(Default)]
pub struct Finder {
    pub files: Files,
    pub roots: Roots,
    listings: NameMap<Listing>,
}

impl Finder {
    pub fn new(files: Files, roots: Roots) -> Self {
        Self { files, roots, listings: NameMap::default() }
    }

    /// The module `name`, given where the package that holds it is.
    pub fn find(&mut self, name: &str, parent: Option<&Location>) -> Option<Location> {
        let last = name.rsplit('.').next()?;
        let mut found = Vec::new();
        for at in 0..self.roots.packages.len() {
            let package = &self.roots.packages[at];
            if package.name == name {
                found.push(Location { is_own: true, ..self.at(&package.path.clone()) });
            } else if package.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')) {
                found.push(Location { is_own: true, ..Location::default() });
            }
        }
        for folder in parent.map_or(&self.roots.search, |parent| &parent.folders).clone() {
            let is_own = parent.is_some() && self.is_own(&folder);
            found.extend(self.listing(&folder).get(last).map(|it| Location { is_own, ..it.clone() }));
        }
        let is_own = found.first()?.is_own;
        // A regular package hides the rest; the portions of a namespace package add up.
        match found
            .iter()
            .find(|it| it.file().is_some() && it.is_own == is_own)
            .or_else(|| found.iter().find(|it| it.file().is_some() && found[0].folders.is_empty()))
        {
            Some(regular) => Some(regular.clone()),
            None => {
                let folders = found.into_iter().flat_map(|it| it.folders).collect();
                Some(Location { folders, is_own, ..Location::default() })
            }
        }
    }

    /// The names of the modules directly in a package.
    pub fn children(&mut self, package: &Location) -> Vec<String> {
        let mut names = Vec::new();
        for folder in &package.folders {
            names.extend(self.listing(folder).keys().filter(|name| *name != "__init__").map(Name::to_string));
        }
        names.order();
        names.dedup();
        names
    }

    fn is_own(&self, folder: &str) -> bool {
        self.roots.packages.iter().any(|package| {
            package.path.is_empty()
                || folder
                    .strip_prefix(&package.path)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    fn at(&mut self, path: &str) -> Location {
        let mut location = Location::default();
        if let Some(file) = self.files.find(path).cloned() {
            location.stub = self.files.find(&format!("{path}i")).map(|stub| stub.id());
            location.add(&file);
            return location;
        }
        let init = self.listing(path).get("__init__").cloned().unwrap_or_default();
        Location { folders: vec![path.into()], ..init }
    }

    fn listing(&mut self, folder: &str) -> Listing {
        if let Some(listing) = self.listings.get(folder) {
            return listing.clone();
        }
        let (mut modules, mut packages) = (NameMap::<Location>::default(), NameMap::<Location>::default());
        for file in self.files.under(folder).filter(|file| is_module(file)) {
            let within = file.path()[folder.len()..].trim_start_matches('/');
            match within.split_once('/') {
                None if is_identifier(module_name(within)) => {
                    modules.or_default(module_name(within)).add(file)
                }
                Some((package, rest)) if is_identifier(package) => {
                    let location = packages.or_default(package);
                    if !rest.contains('/') && module_name(rest) == "__init__" {
                        location.add(file);
                    }
                }
                _ => {}
            }
        }
        for (name, package) in packages.iter() {
            if package.file().is_some() || !modules.contains_key(name) {
                modules
                    .insert(name.clone(), Location { folders: vec![paths::join(folder, name)], ..*package });
            }
        }
        let listing = Arc::new(modules);
        self.listings.insert(folder.into(), listing.clone());
        listing
    }
}

/// Whether Python could import the file.
pub fn is_module(file: &SourceFile) -> bool {
    file.language() == Language::Python || matches!(paths::extension(file.path()), "so" | "pyd" | "pyx")
}

fn module_name(file_name: &str) -> &str {
    file_name.split('.').next().unwrap_or(file_name)
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
