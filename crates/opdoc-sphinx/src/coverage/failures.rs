//! Entries that give nothing: stale or unknown, and what they most likely mean.

use opdoc_protocol::coverage::Status;
use opdoc_python::{NameMap, Nature, Value, words_at};
use opdoc_source::{Edit, Fix, Language, nearest};

use super::public::Public;
use super::{Comparison, Finding};
use crate::domain::{join, split, within};
use crate::inventory::Failure;
use crate::memo::key;

impl Comparison<'_> {
    pub(super) fn list_failures(&mut self, public: &[Public]) {
        let mut missing = NameMap::default();
        for finding in self
            .diff
            .findings
            .iter()
            .filter(|it| it.status == Status::Missing && !self.inventory.unresolved.is_empty())
        {
            missing.or_default(&finding.name);
        }
        for failure in &self.inventory.unresolved {
            let why = &failure.why;
            let status = if why.is_stale { Status::Stale } else { Status::Unknown };
            let module = self.project.module_of(&why.name);
            let mut finding =
                Finding::new(status, &why.name, failure.kind, &module, failure.span).because(&why.reason);
            if !why.is_stale && self.is_unheard_of(failure) {
                finding.is_suspect = true;
                finding.reason = Some(format!(
                    "neither the stub nor any source of the package mentions it, though {}",
                    why.reason
                ));
            }
            if why.is_stale || finding.is_suspect {
                finding.rename = self.likely_rename(failure, &missing, public);
                finding.fix = self.rename_fix(failure, finding.rename.as_deref());
            } else if let Some(rename) = self.in_own_package(failure) {
                finding.fix = self.rename_fix(failure, Some(&rename));
                (finding.is_suspect, finding.rename) = (true, Some(rename));
            }
            self.diff.findings.push(finding);
        }
    }

    /// The same name in one of the project's packages, if the entry's own package looks like a slip for that.
    fn in_own_package(&mut self, failure: &Failure) -> Option<String> {
        let name = &failure.why.name;
        let (top, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let packages = self.project.layout.roots.packages.iter().map(|it| it.name.as_str());
        let rename = format!("{}{rest}", nearest(top, packages).filter(|near| *near != top)?);
        (failure.why.owner.is_none() && self.project.find(&rename).is_ok()).then_some(rename)
    }

    /// Whether a name is missing from the stub that should declare it, and from all of the code besides.
    fn is_unheard_of(&mut self, failure: &Failure) -> bool {
        let why = &failure.why;
        if !why.owner.as_ref().is_some_and(|owner| self.project.program.has_stub(owner)) {
            return false;
        }
        self.diff.has_searched_code = true;
        *self.project.recall(&key(&["unheard of", &why.name]), |project| {
            let (files, top) = (project.files(), why.name.split('.').next());
            let packages = project.layout.roots.packages.iter().filter(|it| it.name.split('.').next() == top);
            let mut code = packages.flat_map(|it| files.under(&it.path).chain(files.find(&it.path)));
            !code.any(|file| {
                file.language() == Language::Python
                    && words_at(file.text(), split(&why.name).1).next().is_some()
            })
        })
    }

    /// A sibling that lacks an entry and is spelled much the same; the same name elsewhere; or any close sibling.
    fn likely_rename(
        &mut self,
        failure: &Failure,
        missing: &NameMap<()>,
        public: &[Public],
    ) -> Option<String> {
        let (owner, name) = split(&failure.why.name);
        let holder = failure.why.owner.as_ref().and_then(Value::id)?;
        let siblings = self.project.recall(&key(&["siblings", &holder.to_string()]), |project| {
            let members = project.program.members_where(holder, true, &|name| !name.starts_with("__"));
            let mut siblings: Vec<String> = members.iter().map(|it| it.name.to_string()).collect();
            siblings.extend(
                project.program.submodules(holder).into_iter().filter(|name| !name.starts_with("__")),
            );
            siblings
        });
        let is_module = self.project.program.nature(&holder.into()) == Nature::Module;
        let lacks_entry = |sibling: &&str| {
            let full = join(owner, sibling);
            missing.contains_key(&full)
                || public
                    .iter()
                    .any(|it| it.names.contains(&full) && missing.contains_key(&it.target.full_name()))
        };
        let words = |name: &str| {
            name.to_lowercase().split('_').filter(|it| it.len() > 2).map(String::from).collect::<Vec<_>>()
        };
        let is_akin = |other: &&str| {
            let (a, b) = (name.to_lowercase(), other.to_lowercase());
            a.len().min(b.len()) >= 4 && (a.contains(&b) || b.contains(&a))
                || words(name).iter().filter(|it| words(other).contains(it)).count() >= 2
        };
        let candidates = siblings.iter().map(String::as_str).filter(|it| *it != name);
        let close =
            nearest(name, candidates.clone().filter(|it| nearest(name, [*it]).is_some()).filter(lacks_entry));
        let moved =
            || public.iter().find(|it| is_module && it.target.path == name).map(|it| it.target.full_name());
        let akin = || {
            candidates
                .clone()
                .filter(is_akin)
                .filter(lacks_entry)
                .min_by_key(|it| it.len().abs_diff(name.len()))
        };
        let sibling = |name: &str| join(owner, name);
        (close.map(sibling).or_else(moved).or_else(|| akin().map(sibling)))
            .or_else(|| nearest(name, candidates.clone()).map(sibling))
            .filter(|rename| self.project.find(rename).is_ok())
    }

    fn rename_fix(&self, failure: &Failure, rename: Option<&str>) -> Option<Fix> {
        let (span, rename) = (failure.written?, rename?);
        let written = self.project.files().slice(span);
        // What the scope supplies stays unwritten, if the new name is within it too.
        let implied = failure.why.name.strip_suffix(written)?.trim_end_matches('.');
        let text =
            within(rename, implied).filter(|rest| rest.matches('.').count() == written.matches('.').count());
        let edit = Edit { span, text: text.unwrap_or(rename).into() };
        Some(Fix { title: format!("Change to `{rename}`"), edits: vec![edit] })
    }
}
