//! What a link or a saved workspace holds. Every later release must read this format.

use std::collections::BTreeMap;

use opdoc_protocol::TextFile;
use opdoc_protocol::schemas::{Format, OperatorId};
use serde::{Deserialize, Serialize};

use crate::shared::Shared;

pub const VERSION: u32 = 1;

/// The titles of a first visit and of a blank page.
pub const WELCOME: &str = "Welcome";
pub const UNTITLED: &str = "Untitled";

/// The user's files: what they started from, and what they have done to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub title: String,
    /// Files that came as text, from an example or a link.
    pub originals: BTreeMap<String, Shared<str>>,
    /// The keys under which dropped files are stored, one for each drop.
    pub uploads: Vec<String>,
    /// `None` is a removed file.
    pub edits: BTreeMap<String, Option<Shared<str>>>,
}

impl Project {
    pub fn new(title: &str, files: &[TextFile]) -> Self {
        let text = |file: &TextFile| file.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into();
        let originals = files.iter().map(|file| (file.path.clone(), text(file))).collect();
        Self { title: title.into(), originals, ..Self::default() }
    }

    /// A file's text, unless only the engine has it.
    pub fn text(&self, path: &str) -> Option<&Shared<str>> {
        self.edits.get(path).map_or_else(|| self.originals.get(path), Option::as_ref)
    }

    /// The paths for which there is [`Self::text`].
    pub fn text_paths(&self) -> impl Iterator<Item = &String> {
        let unedited = self.originals.keys().filter(|path| !self.edits.contains_key(*path));
        unedited.chain(self.edits.iter().filter(|(_, text)| text.is_some()).map(|(path, _)| path))
    }

    /// Adds dropped files. Those that `names` lists replace ours; what lies in an archive or a folder does not.
    pub fn add_upload(&mut self, key: String, names: &[String]) {
        // An upload hides an original from the engine but not an edit, so the text that we show becomes one.
        for (path, text) in std::mem::take(&mut self.originals) {
            self.edits.entry(path).or_insert(Some(text));
        }
        self.edits.retain(|path, _| !names.contains(path));
        self.uploads.push(key);
    }

    /// Sets or removes a file. What is back as it was no longer counts as an edit.
    pub fn set(&mut self, path: &str, text: Option<Shared<str>>) {
        if self.originals.get(path) == text.as_ref() && (text.is_some() || self.uploads.is_empty()) {
            self.edits.remove(path);
        } else {
            self.edits.insert(path.into(), text);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Markdown,
    Coverage,
    Compare,
    Migration,
    Decorators,
    #[default]
    #[serde(other)]
    Preview,
}

impl View {
    pub const ALL: [Self; 6] =
        [Self::Preview, Self::Markdown, Self::Coverage, Self::Compare, Self::Migration, Self::Decorators];

    pub fn title(self) -> &'static str {
        ["Markdown", "Coverage", "Compare", "Migration", "Decorators", "Preview"][self as usize]
    }

    pub fn name(self) -> String {
        self.title().to_ascii_lowercase()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.title().eq_ignore_ascii_case(name))
    }
}

/// The older side of the Compare view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The files as they were opened.
    Edits,
    /// A version of the operator on show: the one before it, unless one is given.
    Version(Option<i64>),
    Opset(i64),
    /// Another file, against the open one.
    File(String),
    Text(String),
    /// The name of a tree that the engine has been given. The tree itself is not kept.
    Tree(#[serde(skip)] Option<String>),
}

/// A project, and where the user is in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub version: u32,
    pub project: Project,
    pub open: Option<String>,
    pub view: View,
    pub operator: Option<OperatorId>,
    pub opset: Option<i64>,
    pub format: Option<Format>,
    pub basis: Option<Basis>,
    /// The name of a built-in lesson, or the text of a lesson file.
    pub lesson: Option<String>,
    /// How many of its steps are done.
    pub step: usize,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self {
            version: VERSION,
            project: Project::default(),
            open: None,
            view: View::Preview,
            operator: None,
            opset: None,
            format: None,
            basis: None,
            lesson: None,
            step: 0,
        }
    }
}

impl Snapshot {
    /// The files, with the first open.
    pub fn of(title: &str, files: &[TextFile]) -> Self {
        let open = files.first().map(|file| file.path.clone());
        Self { project: Project::new(title, files), open, ..Self::default() }
    }

    /// What it is called. Work that has grown from a bare start goes by its operator, or else its open file.
    pub fn title(&self) -> &str {
        let Project { title, edits, .. } = &self.project;
        let is_own = [WELCOME, UNTITLED].contains(&title.as_str()) && !edits.is_empty();
        let Some(open) = self.open.as_ref().filter(|_| is_own) else { return title };
        let is_schema = ![".rst", ".md", ".py"].iter().any(|suffix| open.ends_with(suffix));
        self.operator.as_ref().filter(|_| is_schema).map_or(open, |operator| &operator.name)
    }
}
