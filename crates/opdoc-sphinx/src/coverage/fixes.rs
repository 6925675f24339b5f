//! The directive that would document a missing object, and where to put it.

use opdoc_source::{Edit, Fix, Language, SourceFile, Span};
use rustc_hash::FxHashMap;

use super::Finding;
use crate::domain::{split, within};
use crate::inventory::{Anchor, Inventory, Registered};
use crate::{Kind, Project, Scope};

/// The entries that a page could gain a neighbour for, by the name of their module or class.
pub struct Siblings<'a> {
    inventory: &'a Inventory,
    by_owner: FxHashMap<&'a str, Vec<(&'a str, &'a Registered, &'a Anchor)>>,
}

impl<'a> Siblings<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let mut by_owner = FxHashMap::<_, Vec<_>>::default();
        for (name, entry) in &inventory.registered {
            if let Some(anchor) = entry.anchor.and_then(|anchor| inventory.anchors.get(anchor)) {
                let owner = if entry.kind == Kind::Module { name } else { split(name).0 };
                by_owner.entry(owner).or_default().push((name.as_str(), entry, anchor));
            }
        }
        Self { inventory, by_owner }
    }

    /// Whether some of a module's entries come from `:members:`.
    pub fn lists_members_of(&self, module: &str) -> bool {
        self.by_owner.get(module).is_some_and(|entries| entries.iter().any(|(_, entry, _)| !entry.is_direct))
    }

    /// `class_entry` is the name under which a member's class is documented.
    pub fn suggest(&self, project: &Project, finding: &mut Finding, class_entry: Option<&str>) {
        let name =
            class_entry.map_or(finding.name.clone(), |class| format!("{class}.{}", split(&finding.name).1));
        finding.directive = Some(directive(finding.kind, &name, &Scope::default()));
        let files = project.files();
        let edit = match self.neighbour(&name, finding.kind) {
            Some((anchor, is_parent)) => {
                insertion(&files[anchor.block.file], anchor, is_parent, finding.kind, &name)
            }
            None => {
                let pages = project.pages();
                let rank = |page: &&std::sync::Arc<SourceFile>| {
                    ["api", "reference", "index", "README"]
                        .iter()
                        .position(|it| page.path().contains(it))
                        .unwrap_or(usize::MAX)
                };
                let Some(page) = pages.iter().min_by_key(rank) else { return };
                let end = page.text().trim_end().len();
                let is_myst = page.language() == Language::Markdown;
                let anchor =
                    Anchor { block: page.span(0..end), scope: Scope::default(), item: None, is_myst };
                insertion(page, &anchor, false, finding.kind, &name)
            }
        };
        finding.page = Some(edit.span.file);
        let title = format!("Add `{name}` to {}", files[edit.span.file].path());
        finding.fix = Some(Fix { title, edits: vec![edit] });
    }

    /// The directive to follow, and whether it is the class that the new entry goes inside.
    fn neighbour(&self, name: &str, kind: Kind) -> Option<(&'a Anchor, bool)> {
        let mut owner = split(name).0;
        let class = self
            .inventory
            .registered
            .get(owner)
            .filter(|it| matches!(it.kind, Kind::Class | Kind::Exception));
        let best = |owner: &str, only_direct: bool| {
            let is_usable = |entry: &Registered, anchor: &Anchor| {
                if only_direct { entry.is_direct } else { anchor.scope.class.is_none() }
            };
            let entries =
                self.by_owner.get(owner)?.iter().filter(|(_, entry, anchor)| is_usable(entry, anchor));
            // After the one of its kind that precedes it in the alphabet.
            let found = entries.max_by_key(|(other, entry, _)| {
                (
                    entry.is_direct && entry.kind != Kind::Module,
                    entry.kind == kind,
                    *other < name,
                    Some(*other).filter(|it| *it < name),
                )
            });
            found.map(|(_, _, anchor)| (*anchor, false))
        };
        if let Some(class) = class {
            let own = class.anchor.and_then(|anchor| self.inventory.anchors.get(anchor));
            let own = own.map(|anchor| (anchor, class.is_direct && anchor.item.is_none() && !anchor.is_myst));
            return best(owner, true).or(own);
        }
        while !owner.is_empty() {
            if let Some(found) = best(owner, false) {
                return Some(found);
            }
            owner = split(owner).0;
        }
        let top_level = self.inventory.anchors.iter().filter(|it| it.scope.class.is_none());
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
