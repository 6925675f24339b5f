//! The result of a comparison. What only a shown finding needs is worked out when it is shown.

use std::sync::Arc;

use opdoc_protocol::coverage::{ModuleTotals, Status, Totals};
use opdoc_python::{InnerEdit, Name};
use opdoc_source::{Diagnostic, FileId, Files, Fix, Language, Order, SourceFile, Span, Text, paths};

use crate::inventory::{Inventory, may_hold_entries};
use crate::{Kind, holds};

#[derive(Default)]
pub struct Diff {
    /// All but what is documented; by status, then name.
    pub findings: Vec<Finding>,
    pub totals: Totals,
    /// For each module that has public objects or findings.
    pub modules: Vec<ModuleTotals>,
    /// The patterns of `ignore` that excuse nothing.
    pub unused_ignores: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub(super) inventory: Inventory,
    /// As they were compared.
    pub(super) files: Files,
    /// Where an entry goes that has no neighbour.
    pub(super) main_page: Option<Arc<SourceFile>>,
    /// Docstrings whose words have a say in the findings.
    pub(super) decisive_docs: Vec<Span>,
    pub(super) has_napoleon: bool,
    /// Any word of the code has a say.
    pub(super) has_searched_code: bool,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub status: Status,
    pub name: String,
    pub kind: Kind,
    pub module: Name,
    pub span: Span,
    pub reason: Option<String>,
    pub rename: Option<String>,
    pub directive: Option<String>,
    pub page: Option<FileId>,
    pub fix: Option<Fix>,
    /// It is unknown, but all the evidence is against it, so it fails the check.
    pub is_suspect: bool,
    /// The name under which a missing member's class is documented.
    pub(super) class_entry: Option<Name>,
}

impl Finding {
    pub(super) fn new(status: Status, name: &str, kind: Kind, module: &Name, span: Span) -> Self {
        Self {
            status,
            name: name.into(),
            kind,
            module: module.clone(),
            span,
            reason: None,
            rename: None,
            directive: None,
            page: None,
            fix: None,
            is_suspect: false,
            class_entry: None,
        }
    }

    pub(super) fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

impl Diff {
    /// What Sphinx would register, by name.
    pub fn documented(&self) -> Vec<Finding> {
        let entries = self.inventory.registered.iter();
        let mut all: Vec<Finding> = entries
            .map(|(name, it)| Finding::new(Status::Documented, name, it.kind, &it.module, it.span))
            .collect();
        all.order_by(|a, b| a.name.cmp(&b.name));
        all
    }

    /// The one edit by which `files` differ from those compared, if it can only have moved the findings.
    pub fn idle_edit(&self, files: &Files) -> Option<InnerEdit> {
        let [[old, new]] = files.edited_since(&self.files)?[..] else { return None };
        let is_code = new.language() == Language::Python && paths::file_name(new.path()) != "conf.py";
        let edit = InnerEdit::between(old, Some(new).filter(|_| is_code && !self.has_searched_code)?)?;
        let is_prose = |doc: &Option<Arc<Text>>| doc.as_ref().is_some_and(|doc| self.is_mere_prose(doc));
        let is_decisive = self.decisive_docs.iter().any(|span| edit.part.contains(*span));
        (edit.docs.iter().all(Option::is_none) || !is_decisive && edit.docs.iter().all(is_prose))
            .then_some(edit)
    }

    /// Whether all that matters about a docstring is that it says something.
    fn is_mere_prose(&self, doc: &str) -> bool {
        let sections = ["Attributes", "Methods"].into_iter().filter(|_| self.has_napoleon);
        let mut marks = [":meta ", ":internal:", "Alias for field"].into_iter().chain(sections);
        !doc.trim().is_empty()
            && !may_hold_entries(doc, opdoc_rst::Syntax::Rst)
            && !marks.any(|mark| holds(doc, mark))
    }
}
