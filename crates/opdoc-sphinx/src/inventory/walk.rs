//! Walks pages as Sphinx reads them, tracking the current module and class.

use std::sync::Arc;

use memchr::memmem;
use opdoc_rst::{Block, Directive, Document, Syntax};
use opdoc_source::{Diagnostic, FileId, SourceFile, Span, Text, Unknown};

use super::generate::Wanted;
use super::{Anchor, Failure, Inventory, Registered};
use crate::domain::{self, Scope, declare};
use crate::{Entry, Kind, Project, Unresolved, autodoc, dialect, excerpt, napoleon};

/// Includes and docstrings within one another.
const NESTING_LIMIT: usize = 16;
/// Includes and docstrings in one page, which could otherwise double at each level.
const EXPANSION_LIMIT: usize = 5_000;

pub struct Walker<'a> {
    pub project: &'a mut Project,
    pub inventory: Inventory,
    pub wanted: Vec<Wanted>,
    pub scope: Scope,
    pub page: String,
    /// The directive in a real page that leads here, if what is walked is a docstring or a generated page.
    pub cause: Option<(Span, Option<usize>)>,
    /// `autosummary` generates pages from here.
    pub generates: bool,
    is_python_domain: bool,
    open: Vec<FileId>,
    depth: usize,
    expansions: usize,
}

/// Whether text may hold a directive that registers something or leads to one.
fn is_relevant(text: &str) -> bool {
    let matters = |rest: &str, closer: &str| {
        let rest = rest.trim_start_matches([' ', '\t']);
        let end = rest
            .bytes()
            .take(40)
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(byte))
            .count();
        let name = rest[..end].trim_end_matches(':');
        rest[name.len()..].trim_start_matches(' ').starts_with(closer) && {
            let name = name.to_ascii_lowercase();
            let is_named = ["include", "currentmodule"].iter().any(|it| name.ends_with(it));
            is_named || name.starts_with("auto") || domain::kind_of(&name).is_some()
        }
    };
    memmem::find_iter(text.as_bytes(), "..").any(|at| matters(&text[at + 2..], "::"))
        || memchr::memchr_iter(b'{', text.as_bytes()).any(|at| matters(&text[at + 1..], "}"))
}

pub fn parse_if_relevant(page: &SourceFile) -> Option<Arc<Document>> {
    struct IsRelevant(bool);
    page.derived(|page| IsRelevant(is_relevant(page.text()))).0.then(|| dialect::parse_file(page))
}

impl<'a> Walker<'a> {
    pub fn new(project: &'a mut Project) -> Self {
        Self {
            project,
            inventory: Inventory::default(),
            wanted: Vec::new(),
            scope: Scope::default(),
            page: String::new(),
            cause: None,
            generates: true,
            is_python_domain: true,
            open: Vec::new(),
            depth: 0,
            expansions: 0,
        }
    }

    pub fn page(&mut self, page: &SourceFile) {
        self.inventory.diagnostics.extend(page.fault());
        let Some(document) = parse_if_relevant(page) else { return };
        self.begin(page.path(), dialect::syntax_of(page));
        self.open = vec![page.id()];
        self.blocks(&document.blocks);
    }

    pub fn begin(&mut self, page: &str, syntax: Syntax) {
        let config = &self.project.config;
        (self.page, self.scope, self.expansions) = (page.into(), self.project.first_scope(), 0);
        self.is_python_domain = config.get("primary_domain").is_none_or(|it| it.text() == Some("py"));
        let prolog = config.text("rst_prolog").filter(|it| syntax == Syntax::Rst && is_relevant(it));
        if let Some((prolog, conf)) = prolog.zip(config.span) {
            self.indirect(&prolog.into(), (conf, None));
        }
    }

    pub fn blocks<'b>(&mut self, blocks: impl IntoIterator<Item = &'b Block>) {
        for block in blocks {
            match &block.kind {
                opdoc_rst::Kind::Directive(directive) => self.directive(directive),
                _ => self.blocks(block.children()),
            }
        }
    }

    fn directive(&mut self, directive: &Directive) {
        let name = directive.name.as_str();
        let bare = name.strip_prefix("py:").or(self.is_python_domain.then_some(name)).unwrap_or_default();
        match (name, domain::kind_of(bare), autodoc::kind_of(name)) {
            _ if bare == "currentmodule" => self.scope.enter_module(&directive.argument),
            ("default-domain", ..) => self.is_python_domain = directive.argument.trim() == "py",
            ("include", ..) => self.include(directive),
            ("autosummary", ..) => self.autosummary(directive),
            (_, Some(kind), _) => self.by_hand(directive, kind),
            (_, _, Some(_)) if directive.argument.trim().is_empty() => {
                let (message, span) =
                    (format!("`{name}` names nothing"), self.cause.map_or(directive.name_span, |it| it.0));
                self.inventory.diagnostics.push(Diagnostic::warning("autodoc", message, span));
            }
            (_, _, Some(kind)) => self.auto(directive, kind),
            // An unknown directive may be one that shows its content as code.
            _ if !directive.known
                && ["code", "example", "literal", "source"].iter().any(|it| name.contains(it)) => {}
            _ => {
                self.note_if_unread(directive);
                self.blocks(&directive.body);
            }
        }
    }

    /// An extension's directive that is named like autodoc's, or is empty and in a domain, likely makes entries.
    fn note_if_unread(&mut self, directive: &Directive) {
        let name = &directive.name;
        if !directive.known
            && (name.starts_with("auto") || name.contains(':') && directive.content.is_empty())
        {
            let reason =
                format!("`{name}` comes from an extension, so any entries that it makes are unknown");
            if self.inventory.unread.iter().all(|it| it.reason != reason) {
                let span = self.cause.map_or(directive.name_span, |(span, _)| span);
                self.inventory.unread.push(Unknown::new(reason, span));
            }
        }
    }

    /// Where what a directive registers is reported, and the anchor for entries beside it.
    pub fn place(
        &mut self,
        directive: &Directive,
        item: Option<Span>,
        scope: Scope,
    ) -> (Span, Option<usize>) {
        if let Some(cause) = self.cause {
            return cause;
        }
        let is_myst = directive.syntax == Syntax::Myst;
        self.inventory.anchors.push(Anchor { block: directive.span, scope, item, is_myst });
        let span = item.or(directive.argument.span()).unwrap_or(directive.name_span);
        (span, Some(self.inventory.anchors.len() - 1))
    }

    fn by_hand(&mut self, directive: &Directive, kind: Kind) {
        let is_indexed = directive.option("no-index").or(directive.option("noindex")).is_none();
        let mut names = Vec::new();
        let mut inner = None;
        if kind == Kind::Module {
            self.scope.enter_module(&directive.argument);
            names.extend(self.scope.module.clone().map(|name| (name.clone(), name)));
        } else {
            for signature in domain::signatures(&directive.argument) {
                let module = directive.option("module").map(Text::as_str);
                let Some(declared) = declare(kind, &signature, module, &self.scope) else { continue };
                names.push((declared.full_name(), declared.module.clone().unwrap_or_default()));
                inner = Some(declared.inner);
            }
        }
        let (span, anchor) = self.place(directive, None, self.scope.clone());
        for (name, module) in names.into_iter().filter(|_| is_indexed) {
            let is_direct = self.cause.is_none();
            self.register(
                name,
                Registered {
                    kind,
                    module,
                    span,
                    anchor,
                    is_direct,
                    identity: None,
                    empty: None,
                    object: None,
                },
            );
        }
        self.inside(inner, directive.option("module").is_some(), |walker| walker.blocks(&directive.body));
    }

    /// Walks the body of a description. A change of module outlasts it, unless it had a module of its own.
    fn inside(&mut self, inner: Option<Scope>, has_own_module: bool, job: impl FnOnce(&mut Self)) {
        let outer = self.scope.clone();
        self.scope = inner.unwrap_or_else(|| outer.clone());
        job(self);
        self.scope.class = outer.class;
        if has_own_module {
            self.scope.module = outer.module;
        }
    }

    fn register(&mut self, name: String, registered: Registered) {
        // Of two entries, the one that says something counts.
        if let Some(earlier) = self.inventory.registered.get_mut(&name) {
            earlier.empty = earlier.empty.and(registered.empty);
            earlier.identity = earlier.identity.take().or(registered.identity);
        } else {
            self.inventory.registered.insert(name, registered);
        }
    }

    fn auto(&mut self, directive: &Directive, kind: Kind) {
        let mut after = self.scope.clone();
        if kind == Kind::Module {
            after.enter_module(&directive.argument);
        }
        let place = self.place(directive, None, after.clone());

        let written = directive.argument.lines().next().and_then(domain::split_signature);
        let written =
            written.and_then(|(name, _)| directive.argument.exact_span_of(directive.argument.range_of(name)));
        match self.project.expansion(directive, &self.scope) {
            Ok(_) if directive.syntax == Syntax::Myst => {
                let message = format!(
                    "in MyST, `{}` registers nothing unless it is within an `{{eval-rst}}` fence",
                    directive.name
                );
                self.inventory.diagnostics.push(Diagnostic::warning("myst-autodoc", message, place.0));
            }
            Ok(entry) => self.entry(&entry, Some(directive), place),
            Err(why) => {
                // What cannot be read most likely exists, and then it does set the scope.
                let name = why.name.clone();
                let is_stale = why.is_stale;
                self.fail(why, kind, place.0, written);
                if kind == Kind::Module {
                    self.scope = after;
                }
                if !is_stale {
                    let (module, class) = domain::split(&name);
                    let inner = Scope { module: Some(module.into()), class: Some(class.into()) };
                    let is_class = matches!(kind, Kind::Class | Kind::Exception);
                    self.inside(is_class.then_some(inner), is_class, |walker| walker.blocks(&directive.body));
                }
            }
        }
    }

    pub fn fail(&mut self, why: Unresolved, kind: Kind, span: Span, written: Option<Span>) {
        self.inventory.unresolved.push(Failure { why, kind, span, written });
    }

    fn entry(&mut self, entry: &Entry, directive: Option<&Directive>, (span, anchor): (Span, Option<usize>)) {
        let declared = declare(entry.kind, &entry.path, Some(&entry.module), &self.scope);
        let body = directive.map_or(&[][..], |directive| &directive.body);
        if !entry.no_index {
            let is_silent = entry.written.is_empty()
                && entry.doc_unknown.is_none()
                && entry.alias_of.is_none()
                && body.is_empty();
            let registered = Registered {
                kind: entry.kind,
                module: entry.module.clone(),
                span,
                anchor,
                is_direct: directive.is_some()
                    && (self.cause.is_none() || self.generates && self.scope.class.is_none()),
                identity: Some(entry.identity.clone()),
                empty: entry.span.filter(|_| is_silent),
                object: entry.object.clone(),
            };
            self.register(
                declared.as_ref().map_or_else(|| entry.full_name(), |it| it.full_name()),
                registered,
            );
            let undecided = entry
                .unknown
                .iter()
                .map(|it| crate::Undecided { span: it.span.or(Some(span)), ..it.clone() });
            self.inventory.undecided.extend(undecided);
        }
        for why in &entry.absent {
            let listed = directive.and_then(|it| it.option("members"));
            let name = listed
                .and_then(|it| it.split(',').map(str::trim).find(|it| *it == domain::split(&why.name).1));
            let written =
                listed.zip(name).and_then(|(listed, name)| listed.exact_span_of(listed.range_of(name)));
            let kind = if entry.kind == Kind::Module { Kind::Function } else { Kind::Method };
            self.fail(why.clone(), kind, written.unwrap_or(span), written);
        }
        if entry.kind == Kind::Module {
            self.scope.enter_module(&entry.module);
        }
        self.inside(declared.map(|it| it.inner), entry.kind != Kind::Module, |walker| {
            for doc in &entry.written {
                walker.docstring(entry, doc, (span, anchor));
            }
            walker.blocks(body);
            entry.members.iter().for_each(|member| walker.entry(member, None, (span, anchor)));
        });
    }

    fn docstring(&mut self, entry: &Entry, doc: &Text, cause: (Span, Option<usize>)) {
        let config = &self.project.config;
        let has_sections = !entry.no_index
            && config.has_extension("sphinx.ext.napoleon")
            && (doc.contains("Attributes") || doc.contains("Methods"));
        if !has_sections && !is_relevant(doc) {
            return;
        }
        let doc = &opdoc_python::clean_docstring(doc);
        let converted = has_sections.then(|| {
            let options = napoleon::Options {
                google: config.flag("napoleon_google_docstring") != Some(false),
                numpy: config.flag("napoleon_numpy_docstring") != Some(false),
                use_ivar: config.flag("napoleon_use_ivar") == Some(true),
                is_attribute: false,
            };
            napoleon::convert(doc, options)
        });
        let doc = converted.as_ref().unwrap_or(doc);
        if is_relevant(doc) {
            let generates = self.generates;
            self.generates &= entry.kind == Kind::Module;
            self.indirect(doc, cause);
            self.generates = generates;
        }
    }

    /// Walks text that is not itself a page.
    pub fn indirect(&mut self, text: &Text, cause: (Span, Option<usize>)) {
        let outer = self.cause.replace(cause);
        self.nested(cause.0, |walker| walker.blocks(&dialect::parse(text, Syntax::Rst).blocks));
        self.cause = outer;
    }

    fn nested(&mut self, span: Span, job: impl FnOnce(&mut Self)) {
        self.expansions += 1;
        if self.depth >= NESTING_LIMIT || self.expansions > EXPANSION_LIMIT {
            let message = format!(
                "includes and docstrings pass the limit of {NESTING_LIMIT} levels or {EXPANSION_LIMIT} in one page"
            );
            return self.inventory.diagnostics.push(Diagnostic::error("limit", message, span));
        }
        self.depth += 1;
        job(self);
        self.depth -= 1;
    }

    fn include(&mut self, directive: &Directive) {
        if directive.option("literal").or(directive.option("code")).is_some()
            || directive.argument.starts_with('<')
        {
            return;
        }
        // A generated page may include what another extension generates.
        let is_generated = directive.argument.span().is_none();
        if is_generated
            && self
                .project
                .files()
                .find(&self.project.included_path(&self.page, &directive.argument))
                .is_none()
        {
            return;
        }
        let span = directive.argument.span().or(self.cause.map(|(span, _)| span)).unwrap_or(directive.span);
        let included = self.project.include(&self.page, &directive.argument).and_then(|file| {
            if self.open.contains(&file.id()) && directive.options.is_empty() {
                return Err(format!("`{}` includes itself", file.path()));
            }
            Ok((excerpt(directive, &file)?, file))
        });
        let (text, file) = match included {
            Ok(included) => included,

            Err(message) => {
                return self.inventory.diagnostics.push(Diagnostic::warning("include", message, span));
            }
        };
        self.inventory.diagnostics.extend(file.fault());
        if is_relevant(&text) {
            let is_markdown = directive.option("parser").is_some_and(|parser| parser.contains("myst"));
            let syntax = if is_markdown { Syntax::Myst } else { directive.syntax };
            let generates = std::mem::replace(&mut self.generates, false);
            self.open.push(file.id());
            self.nested(span, |walker| walker.blocks(&dialect::parse(&text, syntax).blocks));
            self.open.pop();
            self.generates = generates;
        }
    }
}
