//! `opdoc.toml`, or `[tool.opdoc]` in `pyproject.toml`.

use serde::{Deserialize, Serialize};

use crate::convert::{CatalogueSettings, DecoratorSettings, MigrateSettings};
use crate::coverage::CoverageSettings;
use crate::review::LintSettings;

/// Paths in settings are relative to the file that holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// C++ macros, as `NAME` or `NAME=VALUE`.
    pub define: Vec<String>,
    pub coverage: CoverageSettings,
    pub lint: LintSettings,
    pub operator_coverage: crate::review::OperatorCoverageSettings,
    pub catalogue: CatalogueSettings,
    pub migrate: MigrateSettings,
    pub decorators: DecoratorSettings,
}

/// Uses these in place of the workspace's own settings file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Configure {
    pub settings: Settings,
}
query!("configure": Configure => ());
