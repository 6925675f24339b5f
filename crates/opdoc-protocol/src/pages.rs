//! Sphinx pages as Markdown.

use serde::{Deserialize, Serialize};

use crate::{Preview, Problem};

/// An rst or MyST page, with autodoc expanded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewPage {
    pub path: String,
    /// Leaves `html` and `origins` empty.
    #[serde(default)]
    pub markdown_only: bool,
}
query!("previewPage": PreviewPage => PagePreview);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PagePreview {
    pub preview: Preview,
    pub problems: Vec<Problem>,
}
