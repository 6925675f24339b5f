//! Pinned wheels and source distributions.

use std::path::{Path, PathBuf};

use crate::cache::{cached, fingerprint};
use crate::{Python, succeed};

/// One downloaded release of a package on PyPI.
pub struct Package {
    key: String,
    archive: PathBuf,
}

impl Package {
    /// The wheel for this platform and Python 3.11.
    pub fn wheel(name: &str, version: &str) -> Self {
        Self::wheel_for(name, version, "3.11", None)
    }

    /// The wheel for another Python and, if given, another platform (such as "macosx_10_7_x86_64").
    pub fn wheel_for(name: &str, version: &str, python: &str, platform: Option<&str>) -> Self {
        let mut options = vec!["--only-binary", ":all:", "--python-version", python];
        options.extend(platform.into_iter().flat_map(|platform| ["--platform", platform]));
        Self::download(name, version, &options)
    }

    /// The source distribution.
    pub fn sdist(name: &str, version: &str) -> Self {
        Self::download(name, version, &["--no-binary", name])
    }

    fn download(name: &str, version: &str, options: &[&str]) -> Self {
        let key = format!("{name}-{version}-{}", fingerprint(options));
        let folder = cached(&key, |folder| {
            let mut pip = Python::with("3.11", &[]).command();
            pip.args(["-m", "pip", "download", "--no-deps", "--dest"]).arg(folder);
            succeed(pip.args(options).arg(format!("{name}=={version}")));
        });
        Self { key, archive: only_entry(&folder) }
    }

    /// The `.whl` or `.tar.gz` file.
    pub fn archive(&self) -> &Path {
        &self.archive
    }

    /// The unpacked files: a wheel's top, or the folder that a source distribution wraps its files in.
    ///
    /// Every test shares this copy, so none may write in it.
    pub fn unpacked(&self) -> PathBuf {
        let extension = self.archive.extension().unwrap_or_default();
        let folder = cached(&format!("{}-unpacked", self.key), |folder| {
            let module = if extension == "gz" { "tarfile" } else { "zipfile" };
            let mut python = Python::with("3.11", &[]).command();
            succeed(python.args(["-m", module, "--extract"]).arg(&self.archive).arg(folder));
        });
        if extension == "whl" { folder } else { only_entry(&folder) }
    }
}

fn only_entry(folder: &Path) -> PathBuf {
    let entries: Vec<_> = std::fs::read_dir(folder).expect("the cache is readable").flatten().collect();
    assert_eq!(entries.len(), 1, "{} should hold one entry", folder.display());
    entries[0].path()
}
