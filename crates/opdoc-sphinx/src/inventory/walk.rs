//! Walks pages as Sphinx reads them, tracking the current module and class.

use opdoc_rst::{Block, Directive, Syntax};
use opdoc_source::{Diagnostic, FileId, SourceFile, Span, Text, Unknown};

use super::generate::Wanted;
use super::outline::Outline;
use super::{Anchor, Failure, Inventory, Registered};
use crate::domain::{self, Scope, declare};
use crate::{Entry, Kind, Name, Project, Unresolved, autodoc, dialect};

/// Where something is reported, and the anchor for entries beside it.
pub type Cause = (Span, Option<usize>);

pub struct Walker<'a> {
    pub project: &'a mut Project,
    pub inventory: Inventory,
    pub wanted: Vec<Wanted>,
    pub scope: Scope,
    pub page: String,
    /// The directive in a real page that leads here, if what is walked is a docstring or a generated page.
    pub cause: Option<Cause>,
    /// `autosummary` generates pages from here.
    pub generates: bool,
    is_python_domain: bool,
    /// The page and the files that it is including.
    pub open: Vec<FileId>,
    pub depth: usize,
    pub expansions: usize,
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
        let outline = Outline::of_page(page);
        if outline.0.is_empty() {
            return;
        }
        self.begin(page.path(), dialect::syntax_of(page));
        self.open = vec![page.id()];
        self.outline(&outline);
    }

    pub fn outline(&mut self, outline: &Outline) {
        outline.0.iter().for_each(|directive| self.directive(directive));
    }

    pub fn begin(&mut self, page: &str, syntax: Syntax) {
        let config = &self.project.config;
        (self.page, self.scope, self.expansions) = (page.into(), self.project.first_scope(), 0);
        self.is_python_domain = config.get("primary_domain").is_none_or(|it| it.text() == Some("py"));
        let prolog = config
            .text("rst_prolog")
            .filter(|it| syntax == Syntax::Rst && super::may_hold_entries(it, syntax));
        if let Some((prolog, conf)) = prolog.zip(config.span) {
            let prolog = self.project.outline_of(&String::from(prolog));
            self.indirect(&prolog, (conf, None));
        }
    }

    fn blocks<'b>(&mut self, blocks: impl IntoIterator<Item = &'b Block>) {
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

    pub fn place(&mut self, directive: &Directive, item: Option<Span>, scope: Scope) -> Cause {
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
                names.push((Name::from(declared.full_name()), declared.module.clone().unwrap_or_default()));
                inner = Some(declared.inner);
            }
        }
        let (span, anchor) = self.place(directive, None, self.scope.clone());
        for (name, module) in names.into_iter().filter(|_| is_indexed) {
            let is_direct = self.cause.is_none();
            self.inventory.register(
                &name,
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

    fn auto(&mut self, directive: &Directive, kind: Kind) {
        let mut after = self.scope.clone();
        if kind == Kind::Module {
            after.enter_module(&directive.argument);
        }
        let place = self.place(directive, None, after.clone());

        let written = directive.argument.lines().next().and_then(domain::split_signature);
        let written =
            written.and_then(|(name, _)| directive.argument.exact_span_of(directive.argument.range_of(name)));
        match self.project.expansion(directive, &self.scope, false) {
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

    fn entry(&mut self, entry: &Entry, directive: Option<&Directive>, (span, anchor): Cause) {
        let body = directive.map_or(&[][..], |directive| &directive.body);
        let has_inside = !entry.nested.is_empty() || !body.is_empty() || !entry.members.is_empty();
        // Within another class than its own, an entry is registered under that.
        let is_displaced =
            self.scope.class.as_ref().is_some_and(|class| domain::within(&entry.path, class).is_none());
        let declared = (has_inside || is_displaced)
            .then(|| declare(entry.kind, &entry.path, Some(&entry.module), &self.scope))
            .flatten();
        if !entry.no_index {
            let is_silent = !entry.has_words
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
            let displaced = declared.as_ref().filter(|_| is_displaced).map(|it| Name::from(it.full_name()));
            self.inventory.register(displaced.as_ref().unwrap_or(&entry.name), registered);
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
        if !has_inside {
            return;
        }
        self.inside(declared.map(|it| it.inner), entry.kind != Kind::Module, |walker| {
            for doc in &entry.nested {
                walker.docstring(entry, doc, (span, anchor));
            }
            walker.blocks(body);
            entry.members.iter().for_each(|member| walker.entry(member, None, (span, anchor)));
        });
    }
}
