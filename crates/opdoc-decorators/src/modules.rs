//! Follows names from the script into the modules around it.

use std::collections::BTreeMap;

use opdoc_python::{Id, Lookup, Program, Roots, Trace};
use opdoc_source::{Files, Language, SourceFile, paths};

/// No module can have this file's name.
const SCRATCH: &str = "\0.py";

/// Code in which a name is looked up.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Code {
    /// The script: all of it, or up to an offset.
    Script(Option<u32>),
    Statement(String),
}

pub struct Modules<'a> {
    files: &'a Files,
    script: &'a SourceFile,
    roots: Roots,
    /// The package that holds the script. Empty if none does.
    pub package: String,
    /// The script's name: `__main__`, unless its relative imports need one in `package`.
    pub main: String,
    programs: BTreeMap<Code, (Program, Id)>,
}

impl<'a> Modules<'a> {
    pub fn new(files: &'a Files, script: &'a SourceFile, search: &[String]) -> Self {
        let folder = paths::parent(script.path());
        let (mut top, mut packages) = (folder, Vec::new());
        while !matches!(paths::file_name(top), "" | "..")
            && files.find(&paths::join(top, "__init__.py")).is_some()
        {
            packages.insert(0, paths::file_name(top));
            top = paths::parent(top);
        }
        let package = packages.join(".");
        let main = if package.is_empty() { "__main__".into() } else { format!("{package}.__main__") };
        let mut folders = vec![top.to_owned(), folder.to_owned()];
        folders.dedup();
        let roots = Roots { packages: Vec::new(), search: [&folders, search].concat() };
        Self { files, script, roots, package, main, programs: BTreeMap::new() }
    }

    /// The name that would import the script.
    pub fn importable_name(&self) -> String {
        let name = format!("{}.{}", self.package, paths::stem(self.script.path()));
        name.trim_start_matches('.').trim_end_matches(".__init__").into()
    }

    pub fn trace(&mut self, code: Code, path: &[&str]) -> Option<Trace> {
        let (program, main) = self.program(code);
        program.trace(*main, path)
    }

    pub fn is_supplied(&mut self, module: &str) -> bool {
        matches!(self.program(Code::Script(None)).0.import_module(module), Lookup::Found(_))
    }

    /// Whether `module` was supplied and certainly has no `name`.
    pub fn lacks(&mut self, module: &str, name: &str) -> bool {
        let (program, _) = self.program(Code::Script(None));
        let module = program.import_module(module).found();
        module.is_some_and(|module| program.attribute(&module, name) == Lookup::Absent)
    }

    /// Whether anything shows that a dotted name is a module, and not an object within one.
    pub fn is_imported_anywhere(&self, module: &str) -> bool {
        let statements =
            [format!("from {module} import"), format!("from {module}."), format!("import {module}")];
        let imports = |file: &SourceFile| {
            let mut lines = file.text().lines().map(str::trim_start);
            lines.any(|line| statements.iter().any(|statement| line.starts_with(statement)))
        };
        let mut sources = self.files.iter().filter(|file| file.language() == Language::Python);
        !module.contains('.') || imports(self.script) || sources.any(|file| imports(file))
    }

    fn program(&mut self, code: Code) -> &mut (Program, Id) {
        self.programs.entry(code).or_insert_with_key(|code| {
            let mut files = self.files.clone();
            let id = match code {
                Code::Script(None) => self.script.id(),
                Code::Script(Some(end)) => files.set(SCRATCH, &self.script.text()[..*end as usize]),
                Code::Statement(statement) => files.set(SCRATCH, statement.as_str()),
            };
            let file = files[id].clone();
            let mut program = Program::new(files, self.roots.clone());
            let main = program.run_file(&self.main, &file);
            (program, main)
        })
    }
}
