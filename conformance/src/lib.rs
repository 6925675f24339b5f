//! What the conformance tests and the benchmark share: pinned packages, the real tools, and opdoc itself.
//!
//! Everything here panics with the failing command's output, as a test helper should.

mod cache;
mod compare;
pub mod onnx;
mod process;
mod pypi;
mod python;

use std::path::{Path, PathBuf};

pub use cache::{cached, fingerprint};
pub use compare::assert_same_text;
pub use process::{Run, opdoc, opdoc_path, run, succeed};
pub use pypi::Package;
pub use python::Python;

/// The top of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is inside the repository")
}

/// A file or folder of the results recorded from the real tools, which lie beside the repository.
pub fn corpus(relative: &str) -> PathBuf {
    let path = repository().join("../shared/corpus").join(relative);
    assert!(path.exists(), "{} is missing: see docs/conformance.md", path.display());
    path
}

/// The text of a file, or a panic that names it.
pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
