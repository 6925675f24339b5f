//! The names that could finish a directive being typed.

use opdoc_python::{Nature, Value};
use opdoc_rst::Block;
use opdoc_source::SourceFile;

use crate::autodoc::{self, Target};
use crate::domain::{self, declare, join, split};
use crate::{Kind, Project, Scope, dialect};

pub struct Candidate {
    pub name: String,
    pub full_name: String,
    pub kind: Kind,
}

impl Project {
    /// The offset from which a candidate replaces the text up to `offset`, and the candidates.
    pub fn complete(&mut self, page: &SourceFile, offset: usize) -> Option<(usize, Vec<Candidate>)> {
        let before = page.text().get(..offset)?;
        let line = before.rsplit('\n').next()?.trim_start();
        let mut cursor = Cursor {
            before: &before[..offset - line.len()],
            scope: self.first_scope(),
            is_in_summary: false,
        };
        cursor.follow(dialect::parse_file(page).blocks.iter());
        let (wanted, typed) = match line.strip_prefix(".. ").and_then(|rest| rest.split_once(":: ")) {
            Some(("module" | "currentmodule" | "py:module" | "py:currentmodule", typed)) => {
                (Some(Kind::Module), typed)
            }
            Some((directive, typed)) => (Some(autodoc::kind_of(directive)?), typed),
            None if cursor.is_in_summary && !line.starts_with(':') => (None, line.trim_start_matches('~')),
            None => return None,
        };
        let (prefix, partial) = split(typed.trim_start());
        let Scope { module, class } = cursor.scope;
        // What is imported from here on is not the pages' doing.
        self.answers.get::<()>("completion");
        let is_member = matches!(wanted, Some(Kind::Method | Kind::Attribute | Kind::Property));
        let module = module.filter(|_| wanted != Some(Kind::Module)).unwrap_or_default();
        let owners = match class.filter(|_| is_member && prefix.is_empty()) {
            Some(class) => [join(&module, &class), class.into()],
            None => [join(&module, prefix), prefix.to_owned()],
        };
        let candidates = match owners.iter().find_map(|owner| self.find(owner).ok()) {
            Some(owner) => self.candidates(&owner, wanted, partial.starts_with('_')),
            None if prefix.is_empty() => {
                let packages = self.layout.roots.packages.iter().map(|it| it.name.clone());
                packages.map(|name| Candidate { full_name: name.clone(), name, kind: Kind::Module }).collect()
            }
            None => return None,
        };
        Some((offset - partial.len(), candidates))
    }

    fn candidates(&mut self, owner: &Target, wanted: Option<Kind>, with_private: bool) -> Vec<Candidate> {
        let Some(id) = owner.value.as_ref().and_then(Value::id) else { return Vec::new() };
        let is_module = self.program.nature(&id.into()) == Nature::Module;
        let mut found: Vec<(String, Kind)> =
            self.program.submodules(id).into_iter().map(|name| (name, Kind::Module)).collect();
        let members: Vec<_> = match is_module && !with_private {
            true => self.program.exports(id).into_iter().map(|it| (it.name, it.value.found())).collect(),
            false => self.program.members(id, true).into_iter().map(|it| (it.name, it.value)).collect(),
        };
        for (name, value) in members {
            let target = Target {
                module: owner.module.clone(),
                path: join(&owner.path, &name),
                owner: Some(id),
                value,
            };
            let kind = self.natural_kind(&target).unwrap_or(Kind::Data);
            let fits = match (wanted, kind) {
                (Some(Kind::Method | Kind::Attribute | Kind::Property), Kind::Class | Kind::Exception) => {
                    is_module
                }
                (Some(Kind::Class), Kind::Exception) | (Some(Kind::Attribute), Kind::Property) => true,
                _ => wanted.is_none_or(|wanted| wanted == kind),
            };
            found.extend(fits.then(|| (name.to_string(), kind)));
        }
        found.retain(|(name, _)| with_private || !name.starts_with('_'));
        found
            .into_iter()
            .map(|(name, kind)| Candidate { full_name: join(&owner.full_name(), &name), name, kind })
            .collect()
    }
}

/// The scope at the start of a line.
struct Cursor<'a> {
    /// The page up to the line's first word.
    before: &'a str,
    scope: Scope,
    is_in_summary: bool,
}

impl Cursor<'_> {
    /// By indentation, since a line that is being typed may not have been parsed as a part of the block.
    fn is_within(&self, block: &Block) -> bool {
        let Some((above, rest)) = self.before.split_at_checked(block.span.start as usize) else {
            return false;
        };
        let margin = above.rsplit('\n').next().unwrap_or_default().len();
        let is_indented = |line: &str| line.len() - line.trim_start().len() > margin;
        let mut lines = rest.split('\n').skip(1).collect::<Vec<_>>();
        lines.pop().is_some_and(is_indented)
            && lines.iter().all(|line| line.trim().is_empty() || is_indented(line))
    }

    fn follow<'a>(&mut self, blocks: impl Iterator<Item = &'a Block>) {
        let offset = self.before.len();
        for block in blocks.take_while(|block| (block.span.start as usize) < offset) {
            if let opdoc_rst::Kind::Directive(directive) = &block.kind {
                let is_around = self.is_within(block);
                self.is_in_summary = is_around && directive.name == "autosummary";
                match domain::kind_of(&directive.name).or(autodoc::kind_of(&directive.name)) {
                    _ if directive.name.ends_with("module") => self.scope.enter_module(&directive.argument),
                    Some(kind @ (Kind::Class | Kind::Exception)) if is_around => {
                        let declared = declare(
                            kind,
                            directive.argument.lines().next().unwrap_or_default(),
                            None,
                            &self.scope,
                        );
                        self.scope.class = declared.map(|it| it.path.into());
                    }
                    _ => {}
                }
            }
            self.follow(block.children());
        }
    }
}
