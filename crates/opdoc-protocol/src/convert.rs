//! TensorFlow's ApiDef migration, the decorator conversion and the catalogue's settings.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CatalogueSettings {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DecoratorSettings {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MigrateSettings {}

impl MigrateSettings {
    /// The settings that are paths.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        std::iter::empty()
    }
}
