//! Pages that exist only while Sphinx runs.

use std::cell::OnceCell;

use opdoc_rst::{Directive, Syntax};
use opdoc_source::{Unknown, paths};

use super::walk::{Cause, Walker};
use crate::autosummary::{self, Templates};
use crate::domain::{join, within};
use crate::memo::key;
use crate::{Kind, Name, NameMap, Project, Setting, Undecided};

/// Parts in the name of a generated page. Modules that import each other make endless ones.
const NAME_LIMIT: usize = 12;

/// A page that an `autosummary` asks for.
pub struct Wanted {
    name: String,
    folder: Name,
    template: Option<Name>,
    is_recursive: bool,
    cause: Cause,
}

impl Walker<'_> {
    pub fn autosummary(&mut self, directive: &Directive) {
        let toctree = directive
            .option("toctree")
            .filter(|_| self.generates && directive.syntax == Syntax::Rst && self.generates_from_page());
        let folder =
            toctree.map(|toctree| Name::from(paths::join(paths::parent(&self.page), toctree.trim())));
        let template = directive.option("template").map(|name| Name::from(name.trim()));
        let is_recursive = directive.option("recursive").is_some();
        for autosummary::Item { name: item, span: written, .. } in autosummary::items(directive) {
            let cause = self.place(directive, written, self.scope.clone());
            let is_generated = written.is_none() && self.cause.is_some();
            let (scope, [module, class]) = (&self.scope, self.scope.parts());
            let look_up = |project: &mut Project| project.summary_target(item, scope).err();
            if !is_generated
                && let Some(why) = &*self.project.recall(&key(&["item", module, class, item]), look_up)
            {
                let kind = if self.scope.class.is_some() {
                    Kind::Method
                } else {
                    crate::coverage::kind_by_name(&why.name)
                };
                self.fail(why.clone(), kind, written.unwrap_or(cause.0), written);
                continue;
            }
            let Some(folder) = folder.clone() else { continue };
            let module = self.scope.module.as_deref().filter(|module| within(item, module).is_none());
            self.wanted.push(Wanted {
                name: join(module.unwrap_or_default(), item),
                folder,
                template: template.clone(),
                is_recursive,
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
        let templates = OnceCell::new();
        let keeps_files = self.project.config.flag("autosummary_generate_overwrite") == Some(false);
        let mut done = NameMap::default();
        while !self.wanted.is_empty() {
            for wanted in std::mem::take(&mut self.wanted) {
                let page = [
                    wanted.folder.as_str(),
                    if wanted.folder.is_empty() { "" } else { "/" },
                    &wanted.name,
                    ".rst",
                ]
                .concat();
                let template = wanted.template.as_deref().unwrap_or_default();
                let key = key(&[
                    if wanted.is_recursive { "recursive page" } else { "page" },
                    &wanted.name,
                    template,
                ]);
                if keeps_files && self.project.files().find(&page).is_some()
                    || wanted.name.bytes().filter(|byte| *byte == b'.').count() >= NAME_LIMIT
                    || done.insert(Name::from(&key), ()).is_some()
                {
                    continue;
                }
                let generated = self.project.recall(&key, |project| {
                    let target = project.find(&wanted.name).ok()?;
                    let templates = templates.get_or_init(|| Templates::new(project));
                    Some(
                        match templates.page(
                            project,
                            &target,
                            wanted.template.as_deref(),
                            wanted.is_recursive,
                        ) {
                            Ok(text) => Ok(project.outline_of(&text)),
                            Err(reason) => Err(Undecided {
                                kind: project.natural_kind(&target).unwrap_or(Kind::Data),
                                name: wanted.name,
                                reason,
                                span: None,
                                identity: Some(target.identity(&mut project.program)),
                            }),
                        },
                    )
                });
                match &*generated {
                    Some(Ok(outline)) => {
                        self.begin(&page, Syntax::Rst);
                        self.indirect(outline, wanted.cause);
                    }
                    Some(Err(undecided)) => self
                        .inventory
                        .undecided
                        .push(Undecided { span: Some(wanted.cause.0), ..undecided.clone() }),
                    None => {}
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
                let text = format!(".. automodule:: {module}\n   :members:\n   :undoc-members:\n");
                let outline = self.project.outline_of(&text);
                self.indirect(&outline, (conf, None));
            }
        }
    }
}
