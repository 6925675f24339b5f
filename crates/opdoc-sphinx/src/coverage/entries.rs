//! Findings about the entries themselves: which objects they cover, and which are empty or in doubt.

use opdoc_protocol::coverage::Status;
use opdoc_python::Identity;

use super::gaps::Covered;

use super::{Comparison, Finding};
use crate::Kind;
use crate::domain::split;
use crate::memo::key;

impl<'a> Comparison<'a> {
    /// Returns the objects that have an entry.
    pub(super) fn list_entries(&mut self) -> Covered<'a> {
        let mut covered = Covered::default();
        covered.reserve(self.inventory.registered.len());
        for (name, entry) in self.inventory.registered.iter() {
            let finding = |status, span| Finding::new(status, name, entry.kind, &entry.module, span);

            let identity =
                entry.identity.clone().or_else(|| self.identify(name, finding(Status::Unknown, entry.span)));
            if let Some(identity) = identity {
                covered.entry(identity).or_default().push(name);
            }
            let program = &self.project.program;
            let error = entry
                .object
                .as_ref()
                .filter(|_| program.has_errors())
                .and_then(|object| program.error_before(program.definition(object)?));
            if let Some(error) = error.filter(|_| entry.kind != Kind::Module) {
                let reason = format!("its file could not be read in full: {}", error.message);
                self.diff.findings.push(finding(Status::Unknown, entry.span).because(reason));
                continue;
            }
            if let Some(span) = entry.empty
                && !matches!(entry.kind, Kind::Module | Kind::Attribute | Kind::Data)
                && !split(name).1.starts_with('_')
                && self.policy.counts(entry.kind)
                && entry.object.as_ref().is_some_and(|object| program.is_own(object))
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
            let finding = Finding::new(Status::Unknown, package, Kind::Module, &package.into(), unknown.span);
            self.diff.findings.push(finding.because(&unknown.reason));
        }
        covered
    }

    /// The object that a hand-written entry is about. Sphinx never checks, and it may describe a protocol, so one
    /// that the code lacks is only noted.
    fn identify(&mut self, name: &str, note: Finding) -> Option<Identity> {
        let found = self.project.recall(&key(&["identity", name]), |project| {
            project.find(name).map(|target| target.identity(&mut project.program))
        });
        match &*found {
            Ok(identity) => Some(identity.clone()),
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
}
