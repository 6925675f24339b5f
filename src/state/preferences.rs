//! What the user has chosen for every workspace. It is stored, so every later release must read it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub version: u32,
    pub theme: Theme,
    /// By [`Pane::name`], as a percentage of the pane's parent.
    pub sizes: BTreeMap<String, u8>,
    pub finished_lessons: BTreeSet<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { version: 1, theme: Theme::Auto, sizes: BTreeMap::new(), finished_lessons: BTreeSet::new() }
    }
}

impl Preferences {
    pub fn size(&self, pane: Pane) -> u8 {
        self.sizes.get(pane.name()).copied().unwrap_or([15, 50, 78, 78, 58][pane as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Light,
    Dark,
    #[serde(other)]
    Auto,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Light, Self::Dark];

    pub fn name(self) -> &'static str {
        ["light", "dark", "auto"][self as usize]
    }

    pub fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|theme| theme.name() == name).unwrap_or(Self::Auto)
    }
}

/// The first of two panes that a splitter divides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pane {
    Sidebar,
    Source,
    Editor,
    Result,
    /// The result, when it is a page: its coverage deserves more room than an operator's.
    Page,
}

impl Pane {
    pub const ALL: [Self; 5] = [Self::Sidebar, Self::Source, Self::Editor, Self::Result, Self::Page];

    pub fn name(self) -> &'static str {
        ["sidebar", "source", "editor", "result", "page"][self as usize]
    }

    /// Whether the other pane is beside it, not below.
    pub fn is_column(self) -> bool {
        matches!(self, Self::Sidebar | Self::Source)
    }
}
