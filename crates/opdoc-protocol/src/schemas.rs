//! Operator schemas and their docs.

use serde::{Deserialize, Serialize};

use crate::{Place, Preview, Problem, SavedFile, TextFile};

/// What to tell someone whose input is none of ours.
pub const ACCEPTED_INPUT: &str = "opdoc reads C++ operator schemas (ONNX_OPERATOR_SET_SCHEMA, REGISTER_OP or \
    OPERATOR_SCHEMA), TensorFlow ApiDef or OpList text, its own JSON, and Sphinx pages (rst or MyST) with their Python.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Onnx,
    TensorFlow,
    Caffe2,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Onnx,
    Catalogue,
    ApiDef,
    Html,
    Json,
}

/// One version of one operator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OperatorId {
    pub name: String,
    pub domain: String,
    /// The newest when absent.
    pub version: Option<i64>,
}

/// The operators, in order of domain and name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListOperators {
    /// Leaves out versions that are newer than this opset of the default ONNX domain.
    pub opset: Option<i64>,
    /// The `digest` of a list that the asker already holds.
    pub known_digest: Option<u32>,
}
query!("listOperators": ListOperators => OperatorList);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OperatorList {
    /// Absent when they are the known ones, as after most keystrokes.
    pub operators: Option<Vec<OperatorEntry>>,
    pub digest: u32,
    /// The highest opset of the default ONNX domain.
    pub newest_opset: Option<i64>,
    /// The workspace holds Python or pages, which this engine was built without.
    pub needs_full_engine: bool,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct OperatorEntry {
    pub name: String,
    pub domain: String,
    pub framework: Framework,
    /// Ascending. Empty where the framework has none.
    pub versions: Vec<i64>,
    pub deprecated: bool,
    pub has_unknowns: bool,
}

/// A position in an editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    pub file: String,
    /// In UTF-16 code units.
    pub offset: u32,
}

/// One operator's docs: `operator` if the cursor lies in it or in no other; otherwise the one
/// that the cursor lies in; otherwise the first in the cursor's file, or in the workspace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PreviewOperator {
    pub operator: Option<OperatorId>,
    pub cursor: Option<Cursor>,
    /// `onnx`, `catalogue` or `apidef`; the framework's own when absent.
    pub format: Option<Format>,
    pub opset: Option<i64>,
}
query!("previewOperator": PreviewOperator => Option<OperatorPreview>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperatorPreview {
    pub operator: OperatorId,
    pub place: Place,
    pub preview: Preview,
    pub unresolved: Vec<Unresolved>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unresolved {
    /// Absent when even the name is unknown.
    pub operator: Option<String>,
    pub reason: String,
    pub place: Place,
}

/// The docs as files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Render {
    /// The framework's own when absent.
    pub format: Option<Format>,
    /// Only these: `Relu`, `Relu-13` or `ai.onnx.ml.Scaler`.
    pub operators: Vec<String>,
    pub opset: Option<i64>,
    /// Leaves out all files but the first.
    pub main_only: bool,
}
query!("render": Render => Rendered);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rendered {
    /// Under their usual names, the main page first.
    pub files: Vec<TextFile>,
    pub unresolved: Vec<Unresolved>,
    /// Those of `unresolved` are here too.
    pub problems: Vec<Problem>,
}

/// The names of the files that [`Render`] would give.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListDocs {
    pub format: Option<Format>,
    pub opset: Option<i64>,
}
query!("listDocs": ListDocs => Vec<String>);

/// The docs as one download: a file as itself, and several as a zip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SaveDocs {
    pub format: Option<Format>,
    pub opset: Option<i64>,
    /// Only the file at this position.
    pub position: Option<usize>,
}
query!("saveDocs": SaveDocs => SavedDocs);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedDocs {
    pub file: SavedFile,
    /// How many of their parts are unknown.
    pub unresolved: usize,
}

/// The operators whose sections differ between a generated file and its saved copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutOfDate {
    pub fresh: TextFile,
    pub saved: String,
}
query!("outOfDate": OutOfDate => Vec<String>);

/// What can be typed at the cursor: builder calls in C++, documentable names in a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Complete {
    pub cursor: Cursor,
}
query!("complete": Complete => Completions);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completions {
    /// The UTF-16 offset from which an option replaces the text up to the cursor.
    pub from: u32,
    pub options: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub label: String,
    pub detail: String,
    /// What to insert, with `${name}` for each blank to fill.
    pub template: String,
}
