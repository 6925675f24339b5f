//! The directive that would document a missing object, and where to put it.

use std::sync::Arc;

use opdoc_protocol::coverage::Status;
use opdoc_python::Name;
use opdoc_source::{Edit, Fix, Language, SourceFile, Span};

use super::{Diff, Finding};
use crate::domain::{join, split, within};
use crate::inventory::{Anchor, Inventory, Registered};
use crate::{Kind, Project, Scope};

/// The page that is likeliest to be the reference.
pub fn main_page(project: &Project) -> Option<Arc<SourceFile>> {
    let pages = project.pages();
    let named = |word: &&str| pages.iter().find(|page| crate::holds(page.path(), word));
    ["api", "reference", "index", "README"].iter().find_map(named).or(pages.first()).cloned()
}

impl Diff {
    /// Gives a missing object the directive that would document it, and the fix that adds that.
    pub fn suggest(&self, finding: &mut Finding) {
        if finding.status != Status::Missing {
            return;
        }
        let name = finding
            .class_entry
            .as_ref()
            .map_or(finding.name.clone(), |class| join(class, split(&finding.name).1));
        finding.directive = Some(directive(finding.kind, &name, &Scope::default()));
        let edit = match (self.inventory.neighbour(&name, finding.kind), &self.main_page) {
            (Some((anchor, is_parent)), _) => {
                insertion(&self.files[anchor.block.file], anchor, is_parent, finding.kind, &name)
            }
            (None, Some(page)) => {
                let (block, is_myst) =
                    (page.span(0..page.text().trim_end().len()), page.language() == Language::Markdown);
                insertion(
                    page,
                    &Anchor { block, scope: Scope::default(), item: None, is_myst },
                    false,
                    finding.kind,
                    &name,
                )
            }
            (None, None) => return,
        };
        finding.page = Some(edit.span.file);
        let title = format!("Add `{name}` to {}", self.files[edit.span.file].path());
        finding.fix = Some(Fix { title, edits: vec![edit] });
    }
}

impl Inventory {
    /// The entries of a module or a class that a page could gain a neighbour for.
    fn siblings(&self, owner: &str) -> impl Iterator<Item = (&Name, &Registered)> + use<'_> {
        self.by_owner.get(owner).into_iter().flatten().map(|position| self.registered.at(*position))
    }

    /// Whether some of a module's entries come from `:members:`.
    pub(super) fn lists_members_of(&self, module: &str) -> bool {
        self.siblings(module).any(|(_, entry)| !entry.is_direct)
    }

    /// The directive to follow, and whether it is the class that the new entry goes inside.
    fn neighbour(&self, name: &str, kind: Kind) -> Option<(&Anchor, bool)> {
        let mut owner = split(name).0;
        let class = self.registered.get(owner).filter(|it| matches!(it.kind, Kind::Class | Kind::Exception));
        let best = |owner: &str, only_direct: bool| {
            let mut best = None;
            for (other, entry) in self.siblings(owner) {
                let (other, anchor) = (other.as_str(), &self.anchors[entry.anchor?]);
                // After the one of its kind that precedes it in the alphabet.
                let rank =
                    (entry.is_direct && entry.kind != Kind::Module, entry.kind == kind, other < name, other);
                let is_usable = if only_direct { entry.is_direct } else { anchor.scope.class.is_none() };
                if is_usable && best.is_none_or(|(highest, _)| rank > highest) {
                    best = Some((rank, anchor));
                }
            }
            best.map(|(_, anchor)| (anchor, false))
        };
        if let Some(class) = class {
            let own = class.anchor.and_then(|anchor| self.anchors.get(anchor));
            let own = own.map(|anchor| (anchor, class.is_direct && anchor.item.is_none() && !anchor.is_myst));
            return best(owner, true).or(own);
        }
        while !owner.is_empty() {
            if let Some(found) = best(owner, false) {
                return Some(found);
            }
            owner = split(owner).0;
        }
        let top_level = self.anchors.iter().filter(|it| it.scope.class.is_none());
        top_level.max_by_key(|it| it.block).map(|anchor| (anchor, false))
    }
}

/// The directive for `name`, as short as `scope` allows.
fn directive(kind: Kind, name: &str, scope: &Scope) -> String {
    let is_member = matches!(kind, Kind::Method | Kind::Property | Kind::Attribute);
    let local = scope.module.as_deref().and_then(|module| within(name, module));
    let in_class = local.zip(scope.class.as_deref()).and_then(|(local, class)| within(local, class));
    let written = match (in_class, local) {
        (Some(member), _)
            if is_member
                && !member.contains('.')
                && !scope.class.as_ref().is_some_and(|it| it.contains('.')) =>
        {
            member.into()
        }
        (Some(_), Some(local)) => format!("{}::{local}", scope.module.as_deref().unwrap_or_default()),
        (_, Some(local)) if local.matches('.').count() == usize::from(is_member) => local.into(),
        _ => name.to_owned(),
    };
    let options = if kind == Kind::Class { "\n   :members:" } else { "" };
    format!(".. auto{}:: {written}{options}", kind.name())
}

fn insertion(page: &SourceFile, anchor: &Anchor, is_parent: bool, kind: Kind, name: &str) -> Edit {
    let text = page.text();
    let indent_at = |offset: usize| {
        let line = &text[text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..offset];
        line.chars().map(|c| if c == '\t' { c } else { ' ' }).collect::<String>()
    };
    let after = |span: Span, addition: String| {
        let end = text[span.end as usize..].find('\n').map_or(text.len(), |at| span.end as usize + at);
        Edit { span: page.span(end..end), text: addition }
    };
    let listed = anchor.scope.module.as_deref().map_or(Some(name), |module| within(name, module));
    if let Some((item, listed)) = anchor.item.zip(listed) {
        let has_tilde = text[..item.start as usize].ends_with('~');
        let indent = indent_at(item.start as usize - usize::from(has_tilde));
        return after(item, format!("\n{indent}{}{listed}", if has_tilde { "~" } else { "" }));
    }
    let (mut indent, mut scope) = (indent_at(anchor.block.start as usize), anchor.scope.clone());
    if is_parent {
        let inner = text[anchor.block.range()].lines().skip(1).filter(|line| !line.trim().is_empty());
        let margin =
            inner.map(|line| &line[..line.len() - line.trim_start().len()]).min_by_key(|it| it.len());
        indent = margin.map_or(format!("{indent}   "), String::from);
        let class = split(name).0;
        let local =
            scope.module.as_deref().and_then(|module| within(class, module)).filter(|it| !it.contains('.'));
        scope = match local {
            Some(local) => Scope { class: Some(local.into()), ..scope },
            None => Scope::default(),
        };
    }
    let mut addition = directive(kind, name, &scope);
    if anchor.is_myst {
        addition = format!("```{{eval-rst}}\n{addition}\n```");
    }
    let lines: String = addition.lines().map(|line| format!("\n{indent}{line}")).collect();
    let mut edit = after(anchor.block, format!("\n{lines}"));
    if text[edit.span.end as usize..]
        .lines()
        .nth(1)
        .is_some_and(|next| !next.trim().is_empty() && !next.trim().starts_with(['`', ':']))
    {
        edit.text.push('\n');
    }
    edit
}
