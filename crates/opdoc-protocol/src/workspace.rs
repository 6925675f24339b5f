//! The files themselves.

use serde::{Deserialize, Serialize};

use crate::{Fix, Problem, SavedFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Cpp,
    Pbtxt,
    Python,
    Rst,
    Markdown,
    Json,
    Toml,
    Other,
}

/// Sets a file to what was typed or pasted. Its text decides its language, whatever its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetText {
    pub path: String,
    pub text: String,
}
query!("setText": SetText => Detected);

/// [`SetText`] for a text that differs from the file's last only between two byte offsets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpliceText {
    pub path: String,
    pub start: usize,
    pub end: usize,
    pub text: String,
}
query!("spliceText": SpliceText => Detected);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detected {
    pub language: Language,
    /// A free name that suits the text, if the file's own does not.
    pub better_path: Option<String>,
}

/// Adds files as they were saved. An archive is unpacked into the folder that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddFiles {
    pub files: Vec<SavedFile>,
}
query!("addFiles": AddFiles => ());

/// Of these paths within a folder, those whose bytes are worth reading. A folder's path ends with `/`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorthReading {
    pub paths: Vec<String>,
}
query!("worthReading": WorthReading => Vec<bool>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoveFile {
    pub path: String,
}
query!("removeFile": RemoveFile => ());

/// Remembers the files as they are now: "my edits" are measured from here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkOriginal {}
query!("markOriginal": MarkOriginal => ());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListFiles {}
query!("listFiles": ListFiles => Vec<FileEntry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileEntry {
    pub path: String,
    pub language: Language,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadFile {
    pub path: String,
}
query!("readFile": ReadFile => FileText);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileText {
    /// With `\n` line ends and no BOM.
    pub text: String,
    pub language: Language,
}

/// The files that fixes would change, as they would then be. The workspace stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedFiles {
    pub fixes: Vec<Fix>,
}
query!("fixedFiles": FixedFiles => Vec<SavedFile>);

/// What has changed since [`MarkOriginal`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportEdits {}
query!("exportEdits": ExportEdits => Edits);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    /// A unified diff that `git apply` takes.
    pub patch: String,
    /// The new and changed files, with the line ends and encoding that they came with.
    pub files: Vec<SavedFile>,
}

/// Every source file as one download, each with the line ends and encoding that it came with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportAll {}
query!("exportAll": ExportAll => SavedFile);

/// Files as one download: one as itself, and several as a zip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zip {
    pub name: String,
    pub files: Vec<SavedFile>,
}
query!("zip": Zip => SavedFile);

/// Diagnostics and lint findings, those of the open file first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Problems {
    pub open: Option<String>,
    /// At most this many are returned.
    pub limit: Option<usize>,
}
query!("problems": Problems => ProblemList);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemList {
    pub problems: Vec<Problem>,
    pub total: usize,
}
