//! Sphinx pages against Python code.

use serde::{Deserialize, Serialize};

use crate::{Failure, Fix, Place, Problem, ReportFormat};

/// `[coverage]` in the settings. Each may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CoverageSettings {
    /// Folders of pages, or single pages.
    pub docs: Vec<String>,
    /// The code to cover: packages, modules, or folders or wheels that hold them.
    pub package: Vec<String>,
    /// Folders or wheels of other packages, read for base classes and re-exports.
    pub search_path: Vec<String>,
    /// Only names that match one of these patterns count. `*` stops at a dot and `**` does not.
    pub include: Vec<String>,
    /// Patterns of names that need no entry. One that excuses nothing is itself a finding.
    pub ignore: Vec<String>,
    /// Only objects of these kinds need an entry.
    pub kinds: Vec<Kind>,
    /// Only objects with a docstring need an entry.
    pub only_with_docstring: bool,
    /// Missing entries fail the check only if coverage is below this percentage.
    pub fail_under: Option<f64>,
    /// A file of known findings, which do not fail the check.
    pub baseline: Option<String>,
}

impl CoverageSettings {
    /// The settings that are paths.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.docs.iter_mut().chain(&mut self.package).chain(&mut self.search_path).chain(&mut self.baseline)
    }
}

/// Sphinx's object type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Module,
    Class,
    Exception,
    Function,
    Method,
    Property,
    Attribute,
    Data,
    Type,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["module", "class", "exception", "function", "method", "property", "attribute", "data", "type"]
            [self as usize]
    }
}

/// What a workspace needs before it can be compared. Each host has its own way to supply it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    Pages,
    Code,
}

impl Lack {
    /// `detail` completes the sentence.
    pub fn failure(self, detail: &str) -> Failure {
        Failure::new([self.opening(), detail].concat())
    }

    pub fn of(failure: &Failure) -> Option<Self> {
        [Self::Pages, Self::Code].into_iter().find(|lack| failure.message.starts_with(lack.opening()))
    }

    fn opening(self) -> &'static str {
        match self {
            Self::Pages => "found no Sphinx pages",
            Self::Code => "found no Python package or module",
        }
    }
}

/// The coverage diff. It fails with a [`Lack`] if the workspace has no Python or no page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Coverage {
    /// Each list holds at most this many items. The totals count them all.
    pub limit: Option<usize>,
    /// Lists only the items of this module, as [`ModuleTotals`] names it.
    pub module: Option<String>,
    /// Leaves `documented` empty.
    pub only_gaps: bool,
}
query!("coverage": Coverage => CoverageReport);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CoverageReport {
    pub version: u32,
    /// Whether the check passes, given the baseline and `fail-under`.
    pub passed: bool,
    pub chosen: Chosen,
    pub totals: Totals,
    pub modules: Vec<ModuleTotals>,
    /// What Sphinx would register, each at its directive.
    pub documented: Vec<Item>,
    /// Public objects with no entry, each at its definition.
    pub missing: Vec<Item>,
    /// Entries for objects that do not exist, each at its directive.
    pub stale: Vec<Item>,
    /// Entries that would show no text, each at its definition.
    pub empty: Vec<Item>,
    /// What reading cannot decide.
    pub unknown: Vec<Item>,
    /// Patterns in `ignore` that excuse nothing.
    pub unused_ignores: Vec<UnusedIgnore>,
    /// Files that could not be read in full.
    pub problems: Vec<Problem>,
}

/// The docs and the code that were compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chosen {
    pub docs: Vec<String>,
    pub conf: Option<String>,
    pub pages: usize,
    /// The paths of the top-level packages and modules.
    pub packages: Vec<String>,
    /// All of that in a sentence.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// Public objects that have an entry.
    pub covered: usize,
    /// `covered` as a share of `covered + missing`, rounded down to a tenth; 100 if both are 0.
    pub percent: f64,
    pub documented: usize,
    pub missing: usize,
    pub stale: usize,
    pub empty: usize,
    pub unknown: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModuleTotals {
    pub name: String,
    pub totals: Totals,
}

/// One object or entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// The full dotted name.
    pub name: String,
    pub kind: Kind,
    pub module: String,
    pub file: String,
    pub line: u32,
    pub place: Place,
    /// Why it is listed, where the list alone does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The likely new name of a stale entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rename: Option<String>,
    /// The directive that would document a missing object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directive: Option<String>,
    /// The page that documents a missing object's siblings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// It is unknown, but all the evidence is against it, so it fails the check.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub suspect: bool,
    /// The baseline lists it, so it does not fail the check.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub baselined: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnusedIgnore {
    pub pattern: String,
    /// Where a settings file in the workspace holds it.
    pub place: Option<Place>,
}

/// What has changed in coverage since `MarkOriginal`. Without that mark, nothing has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CoverageChanges {}
query!("coverageChanges": CoverageChanges => Changes);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub before: Totals,
    pub after: Totals,
    pub changes: Vec<Change>,
}

/// A name whose status changed. `None` is in no list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub name: String,
    pub kind: Kind,
    pub before: Option<Status>,
    pub after: Option<Status>,
    /// Where it is now, if anywhere.
    pub place: Option<Place>,
}

/// The list that a name is in. Of several, the last in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Documented,
    Unknown,
    Empty,
    Missing,
    Stale,
}

/// The coverage diff as a report to print.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintCoverage {
    pub format: ReportFormat,
}
query!("printCoverage": PrintCoverage => PrintedCoverage);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PrintedCoverage {
    pub text: String,
    pub passed: bool,
    pub chosen: Chosen,
    pub problems: Vec<Problem>,
}

/// The text of a baseline file that lists today's findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CoverageBaseline {}
query!("coverageBaseline": CoverageBaseline => String);
