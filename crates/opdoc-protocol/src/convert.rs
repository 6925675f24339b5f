//! TensorFlow's ApiDef migration, the decorator conversion and the catalogue's settings.

use serde::{Deserialize, Serialize};

use crate::{Place, Problem, SavedFile};

/// `[catalogue]` in the settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CatalogueSettings {
    /// What a source path is appended to in a code link. Empty for no link.
    pub code_base: Option<String>,
    /// The text that opens the page, in place of the Jekyll front matter and table of contents.
    pub front_matter: Option<String>,
}

/// `[decorators]` in the settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DecoratorSettings {
    /// Qualified names of the converter's own decorators. AutoGraph's when absent.
    pub drop: Option<Vec<String>>,
}

/// `[migrate]` in the settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MigrateSettings {
    /// The folder of `api_def_*.pbtxt` files.
    pub api_defs: Option<String>,
    /// Ops to leave alone, besides those that TensorFlow excludes.
    pub exclude: Vec<String>,
}

impl MigrateSettings {
    /// The settings that are paths.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.api_defs.iter_mut()
    }
}

/// What moving `.Doc` text into ApiDef files would change. The workspace stays as it is.
///
/// It fails, saying so, if the workspace registers no TensorFlow op.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Migrate {
    /// When absent: the setting, or else the workspace's own `base_api` folder, or else `api_def`.
    pub api_defs: Option<String>,
    /// Fills `changes` for at most this many files, edited sources first.
    pub side_by_side: usize,
}
query!("migrate": Migrate => Migration);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Migration {
    /// The folder that was used.
    pub api_defs: String,
    /// New ApiDef files. They must be saved before `edited`.
    pub created: Vec<SavedFile>,
    /// Sources without the docs that moved.
    pub edited: Vec<SavedFile>,
    /// The ops whose `.Doc` goes.
    pub moved: Vec<String>,
    /// Each doc that stays although it should move, and why.
    pub problems: Vec<Problem>,
    /// A unified diff that `git apply` takes.
    pub patch: String,
    pub changes: Vec<FileChange>,
}

/// One file's part of a patch, in two columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: String,
    pub is_new: bool,
    /// Runs of changed rows, each with a few unchanged ones around it.
    pub hunks: Vec<Vec<Row>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub old: Option<Line>,
    pub new: Option<Line>,
    pub is_changed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// From 1.
    pub number: u32,
    pub text: String,
}

/// A Python file without the converter's own decorators, and with imports for the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConvertDecorators {
    pub path: String,
    /// Folders or wheels in which imports are looked up, after the file's own folder.
    pub search_path: Vec<String>,
}
query!("convertDecorators": ConvertDecorators => Conversion);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conversion {
    pub version: u32,
    /// The file without the dropped decorators.
    pub source: String,
    /// The statements that the kept decorators need, sorted.
    pub imports: Vec<String>,
    /// Those of `imports` whose module was not supplied, and so could not be checked.
    pub assumed: Vec<String>,
    /// `source` with the `imports` that it lacks, placed below its own.
    pub text: String,
    /// Every decorator of a function, in source order. Empty if there is nothing to convert.
    pub decorators: Vec<Decorator>,
    /// If any is an error, `imports` is incomplete.
    pub problems: Vec<Problem>,
    /// From the file to `text`.
    pub change: FileChange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decorator {
    /// As written, without its arguments.
    pub name: String,
    pub function: String,
    pub is_dropped: bool,
    /// The one of `imports` that it needs. Builtins need none.
    pub import: Option<String>,
    pub place: Place,
}
