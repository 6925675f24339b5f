//! Text that a page leads to: docstrings and included files. Each is parsed once for each version of it.

use std::sync::Arc;

use opdoc_rst::{Directive, Syntax};
use opdoc_source::{Diagnostic, Span, Text};

use super::outline::{Outline, may_hold_entries};
use super::walk::{Cause, Walker};
use crate::memo::{address, directive_key, key};
use crate::{Config, Entry, Kind, Project, excerpt, holds, napoleon};

/// Includes and docstrings within one another.
const NESTING_LIMIT: usize = 16;
/// Includes and docstrings in one page, which could otherwise double at each level.
const EXPANSION_LIMIT: usize = 5_000;

/// Whether a docstring may register entries of its own.
pub fn may_register(doc: &str, config: &Config) -> bool {
    may_hold_entries(doc, Syntax::Rst)
        || config.has_extension("sphinx.ext.napoleon") && has_entry_sections(doc)
}

fn has_entry_sections(doc: &str) -> bool {
    holds(doc, "Attributes") || holds(doc, "Methods")
}

impl Project {
    /// The outline of text that is written in no file.
    pub(super) fn outline_of(&mut self, text: &str) -> Arc<Option<Outline>> {
        let key = key(&["text", text]);
        self.texts.get(&key).unwrap_or_else(|| self.texts.keep(&key, Outline::of(&text.into(), Syntax::Rst)))
    }
}

impl Walker<'_> {
    pub(super) fn docstring(&mut self, entry: &Entry, doc: &Arc<Text>, cause: Cause) {
        let Project { config, texts, .. } = &mut *self.project;
        let has_napoleon = !entry.no_index && config.has_extension("sphinx.ext.napoleon");
        let options = napoleon::Options {
            google: has_napoleon && config.flag("napoleon_google_docstring") != Some(false),
            numpy: has_napoleon && config.flag("napoleon_numpy_docstring") != Some(false),
            use_ivar: config.flag("napoleon_use_ivar") == Some(true),
            is_attribute: false,
        };
        let [google, numpy, use_ivar] =
            [options.google, options.numpy, options.use_ivar].map(|is_on| if is_on { "on" } else { "" });
        let key = key(&["docstring", &address(doc), google, numpy, use_ivar]);
        let parsed = texts.get(&key).unwrap_or_else(|| {
            let mut text = opdoc_python::clean_docstring(doc);
            if has_napoleon && has_entry_sections(&text) {
                text = napoleon::convert(&text, options);
            }
            texts.keep(&key, (Outline::of(&text, Syntax::Rst), doc.clone()))
        });
        let generates = self.generates;
        self.generates &= entry.kind == Kind::Module;
        self.indirect(&parsed.0, cause);
        self.generates = generates;
    }

    /// Walks text that is not itself a page.
    pub(super) fn indirect(&mut self, outline: &Option<Outline>, cause: Cause) {
        let outer = self.cause.replace(cause);
        self.nested(outline, cause.0);
        self.cause = outer;
    }

    fn nested(&mut self, outline: &Option<Outline>, span: Span) {
        let Some(outline) = outline else { return };
        self.expansions += 1;
        if self.depth >= NESTING_LIMIT || self.expansions > EXPANSION_LIMIT {
            let message = format!(
                "includes and docstrings pass the limit of {NESTING_LIMIT} levels or {EXPANSION_LIMIT} in one page"
            );
            return self.inventory.diagnostics.push(Diagnostic::error("limit", message, span));
        }
        self.depth += 1;
        self.outline(outline);
        self.depth -= 1;
    }

    pub(super) fn include(&mut self, directive: &Directive) {
        let is_code = directive.option("literal").or(directive.option("code")).is_some();
        if is_code || directive.argument.starts_with('<') {
            return;
        }
        // A generated page may include what another extension generates.
        let is_generated = directive.argument.span().is_none();
        let path = || self.project.included_path(&self.page, &directive.argument);
        if is_generated && self.project.files().find(&path()).is_none() {
            return;
        }
        let span = directive.argument.span().or(self.cause.map(|(span, _)| span)).unwrap_or(directive.span);
        if let Err(message) = self.walk_included(directive, span) {
            self.inventory.diagnostics.push(Diagnostic::warning("include", message, span));
        }
    }

    fn walk_included(&mut self, directive: &Directive, span: Span) -> Result<(), String> {
        let file = self.project.include(&self.page, &directive.argument)?;
        if self.open.contains(&file.id()) && directive.options.is_empty() {
            return Err(format!("`{}` includes itself", file.path()));
        }
        let is_markdown = directive.syntax == Syntax::Myst
            || directive.option("parser").is_some_and(|parser| parser.contains("myst"));
        let (syntax, name) =
            if is_markdown { (Syntax::Myst, "MyST file") } else { (Syntax::Rst, "rst file") };
        let key = directive_key(&[name, &address(&file)], directive);
        let parsed = match self.project.texts.get(&key) {
            Some(parsed) => parsed,
            None => self
                .project
                .texts
                .keep(&key, (Outline::of(&excerpt(directive, &file)?, syntax), file.clone())),
        };
        self.inventory.diagnostics.extend(file.fault());
        let generates = std::mem::replace(&mut self.generates, false);
        self.open.push(file.id());
        self.nested(&parsed.0, span);
        self.open.pop();
        self.generates = generates;
        Ok(())
    }
}
