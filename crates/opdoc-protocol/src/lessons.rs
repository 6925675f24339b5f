//! Lessons and gallery examples. An example is a lesson with no steps.

use serde::{Deserialize, Serialize};

use crate::TextFile;

/// Reads the TOML text of a lesson file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadLesson {
    pub text: String,
}
query!("readLesson": ReadLesson => Lesson);

/// In a file, the prose is Markdown. In an answer, it is sanitised HTML.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub version: u32,
    pub title: String,
    /// One plain sentence.
    pub summary: String,
    /// The view that it opens in.
    pub view: Option<String>,
    /// The first is opened.
    pub files: Vec<TextFile>,
    #[serde(default)]
    pub steps: Vec<Step>,
    /// What to do in the real project.
    #[serde(default)]
    pub afterwards: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub task: String,
    pub hint: String,
    pub checks: Vec<Check>,
    /// What "Show me" does.
    #[serde(default)]
    pub solution: Vec<Replacement>,
}

/// Replaces the first `old` in a file. Without `old`, `new` is appended, to a new file if need be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replacement {
    pub file: String,
    pub old: Option<String>,
    pub new: String,
}

impl Replacement {
    /// The text afterwards, unless `old` is no longer in it.
    pub fn apply(&self, text: &str) -> Option<String> {
        match &self.old {
            Some(old) => text.contains(old).then(|| text.replacen(old, &self.new, 1)),
            None => Some(format!("{text}{}", self.new)),
        }
    }
}

/// Something that must hold for a step to be done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Check {
    /// The operator renders with nothing unresolved, and its Markdown holds each of `shows`.
    Operator {
        name: String,
        version: Option<i64>,
        #[serde(default)]
        shows: Vec<String>,
    },
    /// No problem has this rule or code.
    NoProblem(String),
    /// The pages document this Python name.
    Documented(String),
    /// No page has an entry for an object that does not exist, under this name.
    NotStale(String),
    /// The file no longer holds this text.
    Removed { file: String, text: String },
    /// The learner has this view open.
    View(String),
}

/// Whether every check holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckStep {
    pub checks: Vec<Check>,
    /// The view that is open.
    pub view: String,
}
query!("checkStep": CheckStep => bool);
