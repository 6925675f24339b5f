//! Whether a decorator is dropped, and which imports it needs if it is kept.

use std::collections::BTreeSet;

use opdoc_python::Trace;
use opdoc_source::{Diagnostic, Files, SourceFile, Span};

use crate::modules::{Code, Modules};
use crate::scopes::{ALIASES, Import, Meaning, Origin, Scopes, Use};

pub struct Needed {
    pub statement: String,
    /// Its module was not supplied.
    pub is_assumed: bool,
}

pub enum Refusal {
    /// With the reason, if there is more to say than that nothing binds the name.
    Unresolved(Option<String>),
    DeclaredInMain,
}

impl Refusal {
    /// In AutoGraph's words.
    pub fn diagnostic(self, root: &str, decorator: &str, span: Span) -> Diagnostic {
        match self {
            Self::Unresolved(reason) => {
                let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
                let message = format!(
                    "could not resolve symbol \"{root}\" when looking up decorator \"{decorator}\"{reason}"
                );
                Diagnostic::error("unresolved-decorator", message, span)
            }
            Self::DeclaredInMain => {
                let message = format!(
                    "decorator \"{root}\" was not allowed because it is declared in the module \"__main__\". \
                     To fix this, declare it in a separate module that we can import it from."
                );
                Diagnostic::error("decorator-in-main", message, span)
            }
        }
    }
}

pub struct Resolver<'a> {
    modules: Modules<'a>,
    scopes: &'a Scopes<'a>,
    /// The names to drop, as given and as defined.
    dropped: BTreeSet<String>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        files: &'a Files,
        script: &'a SourceFile,
        scopes: &'a Scopes<'a>,
        own: &[String],
        search: &[String],
    ) -> Self {
        let mut dropped: BTreeSet<String> = own.iter().cloned().collect();
        dropped.insert("builtins.classmethod".into());
        let mut resolver = Self { modules: Modules::new(files, script, search), scopes, dropped };
        for name in own.iter().filter(|_| !scopes.uses.is_empty()) {
            let definition = resolver.definition(name);
            resolver.dropped.extend(definition);
        }
        resolver
    }

    /// The name under which a supplied module defines what a qualified name means.
    fn definition(&mut self, name: &str) -> Vec<String> {
        let parts: Vec<&str> = name.split('.').collect();
        let Some(len) = (1..parts.len()).rev().find(|len| self.modules.is_supplied(&parts[..*len].join(".")))
        else {
            return Vec::new();
        };
        let code = Code::Statement(format!("import {} as module", parts[..len].join(".")));
        let trace = self.modules.trace(code, &[&["module"], &parts[len..]].concat());
        self.qualified(trace)
    }

    fn qualified(&self, trace: Option<Trace>) -> Vec<String> {
        match trace {
            Some(Trace::Defined { module, name, .. }) if module == self.modules.main => {
                vec![format!("__main__.{name}"), format!("{}.{name}", self.modules.importable_name())]
            }
            Some(Trace::Defined { module, name, .. } | Trace::Outside { module, name }) => {
                vec![format!("{module}.{name}")]
            }
            _ => Vec::new(),
        }
    }

    pub fn is_dropped(&mut self, used: &Use<'a>) -> bool {
        if !used.is_dotted || used.path == ["classmethod"] {
            return used.is_dotted;
        }
        let meaning = self.scopes.meaning(used);
        let (trace, import) = self.trace(&meaning, meaning.path.len());
        let mut names = self.qualified(trace);
        names.extend(import.map(|import| self.as_written(import, &meaning.path[1..]).join(".")));
        names.iter().any(|name| self.dropped.contains(name))
    }

    /// Where the start of a path is defined, and the script's own import of it.
    fn trace(&mut self, meaning: &Meaning<'a>, len: usize) -> (Option<Trace>, Option<Import<'a>>) {
        let code = match (meaning.origin, meaning.import) {
            (Origin::Globals(end), _) => Code::Script(end),
            (Origin::Import, Some(import)) => Code::Statement(self.statement(import, meaning.path[0])),
            _ => return (None, None),
        };
        let trace = self.modules.trace(code, &meaning.path[..len]);
        let is_unknown = matches!(trace, Some(Trace::Unknown(_)));
        (trace, meaning.import.or_else(|| self.only_unread_star(meaning.path[0]).filter(|_| is_unknown)))
    }

    /// A name that nothing else binds must come from the one `import *` whose module was not supplied.
    fn only_unread_star(&mut self, name: &'a str) -> Option<Import<'a>> {
        let mut stars: Vec<_> =
            self.scopes.imports.iter().filter(|import| import.name == Some("*")).collect();
        stars.retain(|star| !self.modules.is_supplied(&self.absolute(**star)));
        if let [star] = stars[..] { Some(Import { name: Some(name), ..*star }) } else { None }
    }

    /// What a kept decorator needs, the import of its first name first.
    pub fn imports(&mut self, used: &Use<'a>) -> Result<Vec<Needed>, Refusal> {
        let Some(root) = used.path.first() else { return Ok(Vec::new()) };
        let meaning = self.scopes.meaning(used);
        match (meaning.origin, &used.path[..]) {
            (Origin::ClassBody, [_, "setter" | "getter" | "deleter"]) => return Ok(Vec::new()),
            (Origin::ClassBody | Origin::FunctionBody, _) => return Err(Refusal::DeclaredInMain),
            (Origin::TooFar, _) => {
                return Err(Refusal::Unresolved(Some(format!("it is past the limit of {ALIASES} aliases"))));
            }
            (Origin::Parameter, _) => {
                return Err(Refusal::Unresolved(Some(
                    "it gets its value only when the function is called".into(),
                )));
            }
            _ => {}
        }
        let (trace, import) = self.trace(&meaning, meaning.root_len);
        let is_placed = import.is_none_or(|import| import.level == 0 || !self.modules.package.is_empty());
        let (statement, module) = match trace {
            None => return Err(Refusal::Unresolved(None)),
            Some(Trace::Defined { module, .. }) if module == self.modules.main => {
                return Err(Refusal::DeclaredInMain);
            }
            Some(Trace::Outside { module, name }) if module == "builtins" && name == *root => {
                return Ok(Vec::new());
            }
            Some(Trace::Outside { module, name }) if self.modules.lacks(&module, &name) => {
                return Err(Refusal::Unresolved(Some(format!("`{module}` has no `{name}`"))));
            }
            Some(Trace::Module(module)) if is_placed => (format!("import {module} as {root}"), module),
            Some(Trace::Defined { module, name, .. }) if !name.contains('.') => {
                (from(&module, &name, root), module)
            }
            Some(Trace::Outside { module, name })
                if is_placed
                    && !name.contains('.')
                    && (import.is_some_and(|it| self.absolute(it) == module)
                        || self.modules.is_imported_anywhere(&module)) =>
            {
                (from(&module, &name, root), module)
            }
            // No module has it under a name of its own, so it is reached as the script reaches it.
            Some(_) if let Some(import) = import => {
                let first = self.statement(import, root);
                let statement = match &meaning.path[1..meaning.root_len] {
                    [] => first,
                    attributes => format!("{first}; {root} = {root}.{}", attributes.join(".")),
                };
                (statement, self.absolute(import))
            }
            Some(Trace::Unknown(unknown)) => return Err(Refusal::Unresolved(Some(unknown.reason))),
            Some(_) => {
                return Err(Refusal::Unresolved(Some("no module has it under a name of its own".into())));
            }
        };
        let submodule = import
            .filter(|_| used.path.len() > 2)
            .and_then(|import| self.submodule(&self.as_written(import, &meaning.path[1..]), &meaning));
        let statements =
            [(statement, module)].into_iter().chain(submodule.map(|it| (format!("import {it}"), it)));
        Ok(statements
            .map(|(statement, module)| Needed { statement, is_assumed: !self.modules.is_supplied(&module) })
            .collect())
    }

    /// Importing a package does not import its modules: `@a.b.c` needs the `a.b` that the script imports.
    fn submodule(&self, written: &[String], meaning: &Meaning<'_>) -> Option<String> {
        let through_root = written.len() - (meaning.path.len() - meaning.root_len);
        let shared = self.scopes.imports.iter().map(|import| {
            let module = self.absolute(*import);
            module.split('.').zip(written).take_while(|(part, other)| part == other).count()
        });
        shared.max().filter(|len| *len > through_root).map(|len| written[..len].join("."))
    }

    /// The full path of what an import binds, followed by `attributes`.
    fn as_written(&self, import: Import<'_>, attributes: &[&str]) -> Vec<String> {
        let module = self.absolute(import);
        let len = if import.name.is_none() && !import.is_renamed { 1 } else { usize::MAX };
        module
            .split('.')
            .take(len)
            .chain(import.name)
            .chain(attributes.iter().copied())
            .map(String::from)
            .collect()
    }

    /// An import's module. It stays relative if the script's package is not known.
    fn absolute(&self, import: Import<'_>) -> String {
        let mut parts: Vec<&str> = self.modules.package.split_terminator('.').collect();
        if import.level == 0 || import.level as usize > parts.len() {
            return ".".repeat(import.level as usize) + import.module;
        }
        parts.truncate(parts.len() + 1 - import.level as usize);
        parts.extend(import.module.split_terminator('.'));
        parts.join(".")
    }

    /// A statement that binds `bound` to what `import` binds.
    fn statement(&self, import: Import<'_>, bound: &str) -> String {
        match import.name {
            Some(name) => from(&self.absolute(import), name, bound),
            None if !import.is_renamed && import.module.split('.').next() == Some(bound) => {
                format!("import {}", import.module)
            }
            None => format!("import {} as {bound}", self.as_written(import, &[]).join(".")),
        }
    }
}

fn from(module: &str, name: &str, bound: &str) -> String {
    let alias = if name == bound { String::new() } else { format!(" as {bound}") };
    format!("from {module} import {name}{alias}")
}
