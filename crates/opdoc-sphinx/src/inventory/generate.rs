//! Pages that exist only while Sphinx runs.

use std::collections::BTreeSet;

use opdoc_rst::{Directive, Syntax};
use opdoc_source::{Span, Unknown, paths};

use super::walk::Walker;
use crate::autosummary::{self, Templates};
use crate::domain::{join, within};
use crate::{Kind, Setting, Undecided};

/// Parts in the name of a generated page. Modules that import each other make endless ones.
const NAME_LIMIT: usize = 12;

/// A page that an `autosummary` asks for.
pub struct Wanted {
    name: String,
    folder: String,
    template: Option<String>,
    is_recursive: bool,
    cause: (Span, Option<usize>),
}

impl Walker<'_> {
    pub fn autosummary(&mut self, directive: &Directive) {
        let toctree = directive
            .option("toctree")
            .filter(|_| self.generates && directive.syntax == Syntax::Rst && self.generates_from_page());
        for (item, written) in autosummary::items(directive) {
            let cause = self.place(directive, written, self.scope.clone());
            let is_generated = written.is_none() && self.cause.is_some();
            if !is_generated && let Err(why) = self.project.summary_target(item, &self.scope) {
                let kind = if self.scope.class.is_some() {
                    Kind::Method
                } else {
                    crate::coverage::kind_by_name(&why.name)
                };
                self.fail(why, kind, written.unwrap_or(cause.0), written);
                continue;
            }
            let Some(toctree) = toctree else { continue };
            let module = self.scope.module.as_deref().filter(|module| within(item, module).is_none());
            self.wanted.push(Wanted {
                name: join(module.unwrap_or_default(), item),
                folder: paths::join(paths::parent(&self.page), toctree.trim()),
                template: directive.option("template").map(|name| name.trim().into()),
                is_recursive: directive.option("recursive").is_some(),
                cause,
            });
        }
    }

    fn generates_from_page(&self) -> bool {
        match self.project.config.get("autosummary_generate") {
            Some(Setting::Flag(generates)) => *generates,
            Some(Setting::List(pages)) if self.cause.is_none() && !pages.contains(&Setting::Unknown) => {
                let stem = self.page.rsplit_once('.').map_or("", |(stem, _)| stem);
                let mut listed = pages.iter().filter_map(Setting::text);
                listed.any(|page| paths::ends_with(&self.page, page) || paths::ends_with(stem, page))
            }
            _ => true,
        }
    }

    pub fn generate(&mut self) {
        self.apidoc();
        if self.wanted.is_empty() {
            return;
        }
        let templates = Templates::new(self.project);
        let keeps_files = self.project.config.flag("autosummary_generate_overwrite") == Some(false);
        let mut done = BTreeSet::new();
        while !self.wanted.is_empty() {
            for wanted in std::mem::take(&mut self.wanted) {
                let page = paths::join(&wanted.folder, &format!("{}.rst", wanted.name));
                let is_kept = keeps_files && self.project.files().find(&page).is_some();
                if is_kept
                    || wanted.name.split('.').count() > NAME_LIMIT
                    || !done.insert((wanted.name.clone(), wanted.template.clone(), wanted.is_recursive))
                {
                    continue;
                }
                let Ok(target) = self.project.find(&wanted.name) else { continue };
                match templates.page(self.project, &target, wanted.template.as_deref(), wanted.is_recursive) {
                    Ok(text) => {
                        self.begin(&page, Syntax::Rst);
                        self.indirect(&text.into(), wanted.cause);
                    }
                    Err(reason) => self.inventory.undecided.push(Undecided {
                        kind: self.project.natural_kind(&target).unwrap_or(Kind::Data),
                        name: wanted.name,
                        reason,
                        span: Some(wanted.cause.0),
                        identity: Some(target.identity(&mut self.project.program)),
                    }),
                }
            }
        }
    }

    /// `sphinx-apidoc` writes an `automodule` for each public module.
    fn apidoc(&mut self) {
        let Some(conf) = self.project.config.span.filter(|_| self.project.config.runs_apidoc) else { return };
        let reason = "conf.py runs apidoc, which is taken to use its default options and to exclude nothing";
        self.inventory.unread.push(Unknown::new(reason, conf));
        let page = self.project.files()[conf.file].path().to_owned();
        for module in self.project.program.own_modules(&crate::coverage::is_public_module) {
            if !self.inventory.registered.contains_key(&module) {
                self.begin(&page, Syntax::Rst);
                self.indirect(
                    &format!(".. automodule:: {module}\n   :members:\n   :undoc-members:\n").into(),
                    (conf, None),
                );
            }
        }
    }
}
