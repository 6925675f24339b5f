//! From a file in the workspace to a file in its repository.

use std::fmt::Write;

use opdoc_schema::{Framework, Operator, json};
use opdoc_source::{Files, archive, paths};

use super::inline;

/// A framework's address, and the folders at the top of its repository that hold schemas.
fn repository(framework: Framework) -> (&'static str, &'static [&'static str]) {
    match framework {
        Framework::Caffe2 => ("https://github.com/caffe2/caffe2/blob/master/", &["caffe2/", "modules/"]),
        Framework::Onnx => ("https://github.com/onnx/onnx/blob/main/", &["onnx/defs/"]),
        Framework::TensorFlow => (
            "https://github.com/tensorflow/tensorflow/blob/master/",
            &["tensorflow/core/", "tensorflow/compiler/", "tensorflow/dtensor/", "tensorflow/lite/"],
        ),
        Framework::Other => ("", &[]),
    }
}

/// The link to an operator's source. A file outside the framework's own tree has no known address,
/// so without `base` it is only named.
pub fn code_link(operator: &Operator, files: &Files, base: Option<&str>) -> String {
    let (path, _) = json::source_of(operator, files);
    let (home, folders) = repository(operator.framework);
    let starts = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
    let tails = starts.map(|at| &path[at..]);
    let own = tails.rev().find(|tail| folders.iter().any(|folder| tail.starts_with(folder)));
    let base = base.or(own.map(|_| home)).unwrap_or_default();
    let path = own.unwrap_or_else(|| portable(&path, files));
    if base.is_empty() {
        return inline::code(path);
    }
    let address = format!("{}/{}", encoded(base.trim_end_matches('/'), "%?#"), encoded(path, ""));
    format!("[{}]({address})", inline::plain(path))
}

/// A path without the part that only says where the sources lie on this machine.
fn portable<'a>(path: &'a str, files: &Files) -> &'a str {
    let is_in_archive = path.match_indices('/').any(|(at, _)| archive::is_archive(&path[..at]));
    if !is_in_archive && !path.starts_with('/') && !path.starts_with("../") {
        return path;
    }
    let mut folder = paths::parent(path);
    for end in [files.iter().next(), files.iter().last()].into_iter().flatten() {
        while folder.len() > 1 && !end.path().strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')) {
            folder = paths::parent(folder);
        }
    }
    path[folder.len()..].trim_start_matches('/')
}

fn encoded(text: &str, kept: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~/:+=&@".contains(&byte) || kept.as_bytes().contains(&byte) {
            encoded.push(byte.into());
        } else {
            let _ = write!(encoded, "%{byte:02X}");
        }
    }
    encoded
}
