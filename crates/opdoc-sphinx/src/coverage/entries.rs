//! Findings about the entries themselves: documented, empty, stale or unknown.

use opdoc_protocol::coverage::Status;
use opdoc_python::{Identity, Nature, Value, words_at};
use opdoc_source::{Edit, Fix, Language, nearest};

use super::gaps::Covered;
use super::public::Public;
use super::{Comparison, Finding};
use crate::Kind;
use crate::domain::{join, split, within};
use crate::inventory::Failure;

impl<'a> Comparison<'a> {
    /// Lists what is registered, and returns the objects that it covers.
    pub(super) fn list_entries(&mut self) -> Covered<'a> {
        let mut covered = Covered::default();
        for (name, entry) in &self.inventory.registered {
            let finding = |status, span| Finding::new(status, name, entry.kind, &entry.module, span);
            self.diff.findings.push(finding(Status::Documented, entry.span));
            let identity =
                entry.identity.clone().or_else(|| self.identify(name, finding(Status::Unknown, entry.span)));
            if let Some(identity) = identity {
                covered.entry(identity).or_default().push(name);
            }
            let program = &self.project.program;
            let error =
                entry.object.as_ref().and_then(|object| program.error_before(program.definition(object)?));
            if let Some(error) = error.filter(|_| entry.kind != Kind::Module) {
                let reason = format!("its file could not be read in full: {}", error.message);
                self.diff.findings.push(finding(Status::Unknown, entry.span).because(reason));
                continue;
            }
            let is_own = entry.object.as_ref().is_some_and(|object| self.project.program.is_own(object));
            let needs_words = !matches!(entry.kind, Kind::Module | Kind::Attribute | Kind::Data)
                && !split(name).1.starts_with('_');
            if let Some(span) =
                entry.empty.filter(|_| is_own && needs_words && self.policy.counts(entry.kind))
            {
                self.diff.findings.push(finding(Status::Empty, span));
            }
        }
        for undecided in self
            .inventory
            .undecided
            .iter()
            .filter(|it| it.identity.is_none() || !self.inventory.registered.contains_key(&it.name))
        {
            let module = self.project.module_of(&undecided.name);
            let finding = Finding::new(
                Status::Unknown,
                &undecided.name,
                undecided.kind,
                &module,
                undecided.span.unwrap_or_default(),
            );
            self.diff.findings.push(finding.because(&undecided.reason));
        }
        let package = self.project.layout.roots.packages.first().map_or("", |package| &package.name);
        for unknown in self.project.config.unknown.iter().chain(&self.inventory.unread) {
            let finding = Finding::new(Status::Unknown, package, Kind::Module, package, unknown.span);
            self.diff.findings.push(finding.because(&unknown.reason));
        }
        covered
    }

    /// The object that a hand-written entry is about. Sphinx never checks, and it may describe a protocol, so one
    /// that the code lacks is only noted.
    fn identify(&mut self, name: &str, note: Finding) -> Option<Identity> {
        match self.project.find(name) {
            Ok(target) => Some(target.identity(&mut self.project.program)),
            Err(why) => {
                if why.is_stale && !matches!(note.kind, Kind::Attribute | Kind::Data | Kind::Type) {
                    self.diff
                        .findings
                        .push(note.because(format!("it is written by hand, and {}", why.reason)));
                }
                None
            }
        }
    }

    pub(super) fn list_failures(&mut self, public: &[Public]) {
        let missing: Vec<String> = self
            .diff
            .findings
            .iter()
            .filter(|it| it.status == Status::Missing)
            .map(|it| it.name.clone())
            .collect();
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
    fn is_unheard_of(&self, failure: &Failure) -> bool {
        let program = &self.project.program;
        let (name, files) = (split(&failure.why.name).1, program.files());
        let top = failure.why.name.split('.').next();
        let packages = program.roots().packages.iter().filter(|it| it.name.split('.').next() == top);
        let mut code = packages.flat_map(|it| files.under(&it.path).chain(files.find(&it.path)));
        failure.why.owner.as_ref().is_some_and(|owner| program.has_stub(owner))
            && !code.any(|file| {
                file.language() == Language::Python && words_at(file.text(), name).next().is_some()
            })
    }

    /// A sibling that lacks an entry and is spelled much the same; the same name elsewhere; or any close sibling.
    fn likely_rename(&mut self, failure: &Failure, missing: &[String], public: &[Public]) -> Option<String> {
        let (owner, name) = split(&failure.why.name);
        let holder = failure.why.owner.as_ref().and_then(Value::id)?;
        let mut siblings: Vec<String> =
            self.project.program.members(holder, true).iter().map(|it| it.name.to_string()).collect();
        siblings.extend(self.project.program.submodules(holder));
        siblings.retain(|it| it != name && !it.starts_with("__"));
        let is_module = self.project.program.nature(&holder.into()) == Nature::Module;
        let lacks_entry = |sibling: &&str| {
            let full = join(owner, sibling);
            missing.contains(&full)
                || public
                    .iter()
                    .any(|it| it.names.contains(&full) && missing.contains(&it.target.full_name()))
        };
        let words = |name: &str| {
            name.to_lowercase().split('_').filter(|it| it.len() > 2).map(String::from).collect::<Vec<_>>()
        };
        let is_akin = |other: &&str| {
            let (a, b) = (name.to_lowercase(), other.to_lowercase());
            a.len().min(b.len()) >= 4 && (a.contains(&b) || b.contains(&a))
                || words(name).iter().filter(|it| words(other).contains(it)).count() >= 2
        };
        let candidates = siblings.iter().map(String::as_str);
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
