//! Sphinx pages against Python code.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CoverageSettings {}

impl CoverageSettings {
    /// The settings that are paths.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        std::iter::empty()
    }
}
