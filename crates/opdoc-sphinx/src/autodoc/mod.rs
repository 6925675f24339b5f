//! What an autodoc directive would emit.

mod details;
pub(crate) mod hooks;
mod members;
mod options;
mod target;

use std::sync::Arc;

use opdoc_python::{Doc, Identity, Name, Nature, Value};
use opdoc_rst::Directive;
use opdoc_source::{Span, Text};

pub(crate) use self::options::Options;
pub(crate) use self::target::Target;
use crate::domain::split;
use crate::inventory::may_register;
use crate::memo::{directive_key, key};
use crate::{Kind, Project, Scope};

/// Classes within classes, which aliases can make endless.
const NESTING_LIMIT: usize = 8;
/// Entries from one directive.
const ENTRY_LIMIT: usize = 20_000;

/// One object as autodoc describes it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    /// In full.
    pub name: Name,
    pub module: Name,
    /// The name within the module. Empty for a module.
    pub path: String,
    /// Such as `(a, b=1) -> int`. Several if it is overloaded.
    pub signatures: Vec<String>,
    /// Parameters and `return` with their annotations, if `autodoc_typehints` puts those in the description.
    pub types: Vec<(String, String)>,
    /// Of `final`, `abstract`, `async`, `classmethod` and `static`.
    pub modifiers: Vec<&'static str>,
    /// Only with `:show-inheritance:`.
    pub bases: Vec<String>,
    pub annotation: Option<String>,
    pub value: Option<String>,
    pub alias_of: Option<String>,
    /// Its docstrings, cleaned and without any signature lines. Only in detail.
    pub doc: Vec<Text>,
    /// Why text that it has, or may have, is not in `doc`.
    pub doc_unknown: Option<String>,
    pub members: Vec<Arc<Entry>>,
    /// Members that may or may not be emitted.
    pub unknown: Vec<Undecided>,
    /// Members that the directive lists and the code lacks.
    pub absent: Vec<Unresolved>,
    pub no_index: bool,
    /// Its definition.
    pub span: Option<Span>,
    pub(crate) has_words: bool,
    /// Its docstrings that may register entries of their own, as written.
    pub(crate) nested: Vec<Arc<Text>>,
    pub(crate) identity: Identity,
    pub(crate) object: Option<Value>,
}

pub type Expansion = Result<Arc<Entry>, Unresolved>;

#[derive(Clone, Debug)]
pub struct Undecided {
    /// In full. That of the entry itself stands for members whose names are unknown too.
    pub name: String,
    pub kind: Kind,
    pub reason: String,
    pub span: Option<Span>,
    pub(crate) identity: Option<Identity>,
}

/// Why a directive gives no entry.
#[derive(Clone, Debug)]
pub struct Unresolved {
    pub name: String,
    pub reason: String,
    /// It certainly gives none. Otherwise reading cannot tell.
    pub is_stale: bool,
    /// The module or class in which the name was not found.
    pub(crate) owner: Option<Value>,
}

/// The object type that an auto directive asks for.
pub fn kind_of(directive: &str) -> Option<Kind> {
    let kind = directive
        .strip_prefix("auto")
        .filter(|kind| !kind.contains(':') && !kind.ends_with("method") || *kind == "method");
    crate::domain::kind_of(kind?).filter(|kind| *kind != Kind::Type)
}

pub(crate) struct Documenter<'a> {
    pub project: &'a mut Project,
    pub options: &'a Options,
    /// Works out signatures, types and values, which coverage does not need.
    pub in_detail: bool,
    /// How many entries it has made.
    pub count: usize,
}

impl Project {
    /// Expands a directive such as `autoclass`.
    pub fn autodoc(&mut self, directive: &Directive, scope: &Scope) -> Expansion {
        self.expansion(directive, scope, true)
    }

    pub(crate) fn expansion(&mut self, directive: &Directive, scope: &Scope, in_detail: bool) -> Expansion {
        let [module, class] = scope.parts();
        let key =
            directive_key(&[if in_detail { "detailed entry" } else { "entry" }, module, class], directive);
        Expansion::clone(&self.recall(&key, |project| project.expand(directive, scope, in_detail)))
    }

    fn expand(&mut self, directive: &Directive, scope: &Scope, in_detail: bool) -> Expansion {
        let options: Vec<_> =
            directive.options.iter().map(|it| (it.name.as_str(), it.value.as_str())).collect();
        let (argument, directive) = (&directive.argument, &directive.name);
        let kind = kind_of(directive).unwrap_or(Kind::Data);
        let (target, written) = self.target(kind, argument, scope)?;
        let stale = |reason| Unresolved { name: target.full_name(), reason, is_stale: true, owner: None };
        let options = Options::read(kind, &options, &self.config)
            .map_err(|option| stale(format!("`{directive}` has no option {option}, so Sphinx drops it")))?;
        let nature = target.value.as_ref().map_or(Nature::Data, |value| self.program.nature(value));
        if kind == Kind::Property && matches!(nature, Nature::Function | Nature::Data | Nature::Class) {
            return Err(stale("it is not a property, so `autoproperty` gives nothing".into()));
        }
        let mut entry =
            Documenter { project: self, options: &options, in_detail, count: 0 }.entry(kind, &target, 0);
        if !written.is_empty() {
            entry.signatures = vec![written];
        }
        Ok(Arc::new(entry))
    }

    /// The entry, without members, for one row of an `autosummary`.
    pub fn summary(&mut self, item: &str, scope: &Scope) -> Expansion {
        let [module, class] = scope.parts();
        Expansion::clone(&self.recall(&key(&["summary", module, class, item]), |project| {
            let target = project.summary_target(item, scope)?;
            let (kind, options) = (project.natural_kind(&target).unwrap_or(Kind::Data), &Options::default());
            Ok(Arc::new(Documenter { project, options, in_detail: true, count: 0 }.entry(kind, &target, 0)))
        }))
    }
}

impl Documenter<'_> {
    fn entry(&mut self, kind: Kind, target: &Target, depth: usize) -> Entry {
        let program = &mut self.project.program;
        let name = split(&target.path).1;
        let mut entry = Entry {
            kind,
            name: target.full_name().into(),
            module: target.module.clone(),
            path: target.path.clone(),
            signatures: Vec::new(),
            types: Vec::new(),
            modifiers: Vec::new(),
            bases: Vec::new(),
            annotation: None,
            value: None,
            alias_of: None,
            doc: Vec::new(),
            has_words: false,
            nested: Vec::new(),
            doc_unknown: None,
            members: Vec::new(),
            unknown: Vec::new(),
            absent: Vec::new(),
            no_index: self.options.no_index,
            span: target.span(program),
            identity: target.identity(program),
            object: target.value.clone(),
        };
        let value = target.value.clone().unwrap_or(Value::Data);
        let is_class = matches!(kind, Kind::Class | Kind::Exception);
        if is_class && program.nature(&value) != Nature::Unknown {
            let own_name = program.text_attribute(&value, "__name__");
            if own_name.as_deref() != Some(name) {
                entry.kind = Kind::Attribute;
                entry.alias_of = own_name.or_else(|| program.value_text(target.owner?, name, &value));
            }
        }
        let mut written = Vec::new();
        for doc in self.docs(&entry, target) {
            match doc {
                Doc::Text(text) => written.extend(Some(text).filter(|it| !it.trim().is_empty())),
                Doc::Elsewhere => {
                    entry.doc_unknown = Some("its docstring comes from the standard library".into())
                }
                Doc::Unknown(gap) => {
                    entry.doc_unknown = Some(gap.reason.to_string());
                    written.extend(self.project.program.written_doc(&value));
                }
                Doc::None => {}
            }
        }
        entry.has_words = !written.is_empty();
        if self.in_detail {
            entry.doc = written.iter().map(|doc| opdoc_python::clean_docstring(doc)).collect();
            if entry.has_words && self.project.program.has_draft_doc(&value) {
                entry.doc_unknown.get_or_insert_with(|| "part of its docstring is computed".into());
            }
            self.add_details(&mut entry, target);
        } else {
            entry.nested.extend(written.into_iter().filter(|doc| may_register(doc, &self.project.config)));
        }
        if matches!(entry.kind, Kind::Module | Kind::Class | Kind::Exception) {
            if depth < NESTING_LIMIT && self.count < ENTRY_LIMIT {
                self.add_members(&mut entry, &value, depth);
            } else {
                let reason = format!(
                    "its members are past the limit of {NESTING_LIMIT} levels or {ENTRY_LIMIT} entries for one directive"
                );
                entry.unknown.push(Undecided {
                    name: entry.name.to_string(),
                    kind,
                    reason,
                    span: entry.span,
                    identity: None,
                });
            }
        }
        self.count += 1;
        entry
    }

    fn docs(&mut self, entry: &Entry, target: &Target) -> Vec<Doc> {
        let Project { program, config, .. } = &mut *self.project;
        let name = split(&target.path).1;
        let is_variable = matches!(entry.kind, Kind::Attribute | Kind::Data);
        if let Some(comment) =
            target.owner.and_then(|owner| program.comment(owner, name, is_variable)).cloned()
        {
            return vec![Doc::Text(comment)];
        }
        let Some(value) = target.value.as_ref().filter(|_| entry.alias_of.is_none()) else {
            return Vec::new();
        };
        let inherits = config.flag("autodoc_inherit_docstrings") != Some(false);
        match entry.kind {
            Kind::Function | Kind::Method | Kind::Property if inherits => {
                let doc = program.inherited_doc(value, target.owner, name);
                // Sphinx knows the stock docstrings of constructors, and leaves them out.
                vec![if doc == Doc::Elsewhere && matches!(name, "__init__" | "__new__") {
                    Doc::None
                } else {
                    doc
                }]
            }
            Kind::Class | Kind::Exception => {
                let own = program.doc(value);
                let from = self.options.class_doc_from.as_deref().or(config.text("autoclass_content"));
                let constructor = ["__init__", "__new__"]
                    .into_iter()
                    .filter(|_| matches!(from, Some("both" | "init")))
                    .find_map(|name| {
                        let method = program.attribute(value, name).found()?;
                        let doc = program.inherited_doc(&method, value.id().filter(|_| inherits), name);
                        matches!(doc, Doc::Text(_)).then_some(doc)
                    });
                match constructor {
                    Some(doc) if from == Some("init") => vec![doc],
                    constructor => [own].into_iter().chain(constructor).collect(),
                }
            }
            _ => vec![program.doc(value)],
        }
    }
}
