//! The built-in lessons and examples, which are data files in `www/library`.

use opdoc_protocol::TextFile;

use crate::snapshot::{Snapshot, WELCOME};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../www/library/", $name, ".toml")))),*] };
}

/// Names and texts, in the order that they are offered. Those with steps are the tour.
pub const ALL: &[(&str, &str)] = files![
    "new-operator",
    "new-version",
    "fix-lint",
    "move-to-apidef",
    "close-a-gap",
    "onnx",
    "sphinx-coverage",
    "sphinx-page",
    "tensorflow",
    "apidef",
    "migration",
    "caffe2",
    "lint",
    "compare",
    "decorators"
];

/// The text of a lesson, given its built-in name or the text itself.
pub fn text(lesson: &str) -> &str {
    ALL.iter().find(|(name, _)| *name == lesson).map_or(lesson, |(_, text)| text)
}

/// What a first visit shows. It is plain text, so that the editor need not wait for the engine.
pub fn opening() -> Snapshot {
    let text = include_str!("../www/library/opening.cc").into();
    Snapshot::of(WELCOME, &[TextFile { path: "example.cc".into(), text }])
}
