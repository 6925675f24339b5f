//! Lint, operator coverage and diffs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::schemas::OperatorId;
use crate::{Fix, Place, Problem, ReportFormat, SavedFile};

/// `[lint]` in the settings. Each may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LintSettings {
    /// These rules in place of the default ones. `all` is every rule.
    pub select: Vec<String>,
    /// These rules as well.
    pub extend_select: Vec<String>,
    /// Not these rules.
    pub ignore: Vec<String>,
    /// Rules to silence, by an operator's name or a pattern with `*`.
    pub per_operator_ignores: BTreeMap<String, Vec<String>>,
    /// Lints older versions too, and not only each operator's latest.
    pub all_versions: bool,
}

/// The lint findings alone, in order of place. `Problems` lists them too, among the diagnostics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lint {
    /// Only these operators, by bare or full name.
    pub operators: Vec<String>,
}
query!("lint": Lint => LintReport);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LintReport {
    /// A finding's `code` is its rule. `FixedFiles` takes any number of their fixes at once.
    pub findings: Vec<Problem>,
    /// How many operators were linted.
    pub operators: usize,
    /// What could not be read, and so was not linted.
    pub problems: Vec<Problem>,
}

/// Every lint rule, in order of name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListRules {}
query!("listRules": ListRules => Vec<RuleEntry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleEntry {
    pub name: String,
    /// One sentence of Markdown.
    pub summary: String,
    pub is_default: bool,
    /// Its section of the rules' page.
    pub markdown: String,
    /// The same, sanitised.
    pub html: String,
}

/// The edit that silences one finding with a comment, if its file can hold one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Silence {
    pub finding: Problem,
}
query!("silence": Silence => Option<Fix>);

/// `[operator-coverage]` in the settings. Each may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct OperatorCoverageSettings {
    /// Operators to leave out, by name or by a pattern with `*`.
    pub ignore: Vec<String>,
    /// Kinds of things that no operator needs, such as `example`.
    pub optional: Vec<OperatorItemKind>,
}

/// What operators' docs lack. It fails, saying what is accepted, if the workspace has no schema.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OperatorCoverage {
    /// Folders of Markdown or rst pages, or single pages. When absent: the workspace's pages, if
    /// any of them has a section for one of its operators.
    pub docs: Option<Vec<String>>,
}
query!("operatorCoverage": OperatorCoverage => OperatorCoverageReport);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OperatorCoverageReport {
    pub version: u32,
    pub passed: bool,
    /// The totals in a sentence.
    pub summary: String,
    /// One for each kind of thing that these operators can have, in order of [`OperatorItemKind`].
    pub totals: Vec<Share>,
    /// The pages that were compared with the operators.
    pub pages: Vec<String>,
    /// Operators that have a doc, and their ApiDef and their section of the pages where those apply.
    pub documented: Vec<OperatorItem>,
    /// A `doc`, an `api-def` or a `page` that an operator lacks, each at its registration.
    pub missing: Vec<OperatorItem>,
    /// An `api-def` or a `page` for an operator that does not exist.
    pub stale: Vec<OperatorItem>,
    /// Sections of the pages that no longer say what the schema says.
    pub out_of_date: Vec<OperatorItem>,
    /// An `input`, an `output` or an `attribute` with no description.
    pub empty: Vec<OperatorItem>,
    pub without_example: Vec<OperatorItem>,
    /// What reading cannot decide.
    pub unknown: Vec<OperatorItem>,
    /// Files that could not be read in full.
    pub problems: Vec<Problem>,
}

impl OperatorCoverageReport {
    /// The lists of findings, under their headings.
    pub fn findings(&self) -> [(&'static str, &[OperatorItem]); 6] {
        [
            ("Missing", &self.missing),
            ("Stale", &self.stale),
            ("Out of date", &self.out_of_date),
            ("Without a description", &self.empty),
            ("Without an example", &self.without_example),
            ("Unknown", &self.unknown),
        ]
    }
}

/// How many things of one kind are there, of those that should be. Unknown ones are in neither count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub kind: OperatorItemKind,
    /// As a heading: "Operators with a doc".
    pub title: String,
    pub covered: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OperatorItemKind {
    Operator,
    Doc,
    Input,
    Output,
    Attribute,
    Example,
    ApiDef,
    Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperatorItem {
    /// The operator's bare name.
    pub name: String,
    pub domain: String,
    pub kind: OperatorItemKind,
    /// The input, output or attribute concerned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    /// What follows the operator's name in a list: "attribute `axis` has no description". Plain text.
    pub reason: String,
    pub file: String,
    pub line: u32,
    pub place: Place,
}

/// What has changed in operator coverage since `MarkOriginal`. Without that mark, nothing has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OperatorCoverageChanges {}
query!("operatorCoverageChanges": OperatorCoverageChanges => OperatorChanges);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OperatorChanges {
    pub before: Vec<Share>,
    pub after: Vec<Share>,
    /// Findings that are gone. Their places are in the original files.
    pub resolved: Vec<OperatorItem>,
    pub introduced: Vec<OperatorItem>,
}

/// Operator coverage as a report to print.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrintOperatorCoverage {
    pub report: OperatorCoverageReport,
    pub format: ReportFormat,
}
query!("printOperatorCoverage": PrintOperatorCoverage => String);

/// The node part of ONNX's TestCoverage.md, and of TestCoverage-ml.md if `ml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestCoverage {
    pub ml: bool,
}
query!("testCoverage": TestCoverage => String);

/// Sets aside a second tree, which [`Source::Other`] names. Files are taken as `AddFiles` takes them.
/// They replace any set aside before, and no other query sees them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetOtherTree {
    pub files: Vec<SavedFile>,
}
query!("setOtherTree": SetOtherTree => ());

/// Where one side of a comparison comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// The workspace as it is now.
    #[default]
    Current,
    /// The workspace at `MarkOriginal`; without that mark, as it is now.
    Original,
    /// The tree given to [`SetOtherTree`].
    Other,
    /// One file or folder of the workspace, read by itself.
    Path(String),
    /// A paste.
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Side {
    pub source: Source,
    /// As it stood at this opset of the default ONNX domain.
    pub opset: Option<i64>,
    /// Only this version of this operator. Given on both sides, the two are compared whatever their names.
    pub operator: Option<OperatorId>,
}

/// What changed from `old` to `new`. "My edits" is `Original` against `Current`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compare {
    pub old: Side,
    pub new: Side,
}
query!("compare": Compare => Comparison);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub version: u32,
    /// The counts in a sentence, or "No changes".
    pub summary: String,
    /// How many operators have a change that breaks users.
    pub breaking: usize,
    pub added: Vec<OperatorDiff>,
    pub removed: Vec<OperatorDiff>,
    pub changed: Vec<OperatorDiff>,
    /// Operators of which something is unknown on either side, with only changes of action `unknown`.
    pub unknown: Vec<OperatorDiff>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OperatorDiff {
    pub name: String,
    pub domain: String,
    /// Ascending. Empty where the framework has none.
    pub old_versions: Vec<i64>,
    pub new_versions: Vec<i64>,
    pub breaking: bool,
    /// Its registration: on the new side, unless it is only on the old.
    pub place: Place,
    /// Empty for an operator that was added or removed.
    pub changes: Vec<Change>,
}

impl OperatorDiff {
    /// The name with its domain, as in `ai.onnx.ml.Scaler`.
    pub fn full_name(&self) -> String {
        if self.domain.is_empty() { self.name.clone() } else { format!("{}.{}", self.domain, self.name) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub action: Action,
    /// What it is in: "input", "output", "attribute", "type constraint", "doc" and so on.
    pub part: String,
    /// The name of the parameter or the constraint.
    pub name: Option<String>,
    /// The two versions that were compared. They are equal for an edit in place.
    pub old_version: Option<i64>,
    pub new_version: Option<i64>,
    pub old: Option<String>,
    pub new: Option<String>,
    /// All of the above in a sentence of plain text, with names in backticks.
    pub message: String,
    /// For wording: the text word by word, with long unchanged stretches cut short.
    pub words: Vec<Words>,
    /// Something that worked before may now fail or mean something else.
    pub breaking: bool,
    /// It edits the signature of an ONNX version that both sides have, which a new version should have done.
    pub in_place: bool,
    /// On the new side.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Operator,
    Version,
    Parameter,
    Default,
    AllowedType,
    Arity,
    Deprecation,
    Wording,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Added,
    Removed,
    Changed,
    Unknown,
}

/// A run of words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Words {
    Same(String),
    Removed(String),
    Added(String),
}

/// A comparison as a report to print. The Markdown form fits a pull-request comment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrintComparison {
    pub comparison: Comparison,
    pub format: ReportFormat,
}
query!("printComparison": PrintComparison => String);
