//! Python environments that hold the real tools.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cache::{cached, fingerprint};
use crate::succeed;

/// A cached virtual environment.
pub struct Python {
    folder: PathBuf,
}

impl Python {
    /// Python `version` (such as "3.11") with `requirements` (such as "sphinx==8.2.3", or an archive's path).
    pub fn with(version: &str, requirements: &[&str]) -> Self {
        let folder = cached(&format!("venv-{version}-{}", fingerprint(requirements)), |folder| {
            succeed(Command::new(interpreter(version)).args(["-m", "venv"]).arg(folder));
            if !requirements.is_empty() {
                let python = Self { folder: folder.to_owned() };
                succeed(python.command().args(["-m", "pip", "install", "--no-compile"]).args(requirements));
            }
        });
        Self { folder }
    }

    /// A command that starts this environment's interpreter.
    pub fn command(&self) -> Command {
        Command::new(self.program("python"))
    }

    /// A program that one of the packages installed, such as "sphinx-build".
    pub fn program(&self, name: &str) -> PathBuf {
        self.folder.join("bin").join(name)
    }

    /// The folder that holds the installed packages.
    pub fn site_packages(&self) -> PathBuf {
        let script = "import sysconfig; print(sysconfig.get_path('purelib'))";
        succeed(self.command().args(["-c", script])).stdout.trim_end().into()
    }
}

/// `pythonVERSION` if it is on `PATH` and starts, else conda-forge's.
fn interpreter(version: &str) -> PathBuf {
    let on_path = PathBuf::from(format!("python{version}"));
    if Command::new(&on_path).arg("--version").output().is_ok_and(|output| output.status.success()) {
        return on_path;
    }
    let install = |folder: &Path| {
        let packages = [&format!("python={version}"), "pip"];
        let mut create = Command::new("micromamba");
        succeed(
            create.args(["create", "-y", "-c", "conda-forge", "-p"]).arg(folder.join("env")).args(packages),
        );
    };
    cached(&format!("python-{version}"), install).join("env/bin/python")
}
