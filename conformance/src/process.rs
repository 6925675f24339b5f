//! Running opdoc and other programs.

use std::path::PathBuf;
use std::process::Command;

/// How a program ended and what it printed.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output as JSON, whatever the exit status.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("the output is not JSON ({error}):\n{}", self.stderr))
    }
}

/// Runs a command to its end.
#[track_caller]
pub fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap_or_else(|error| panic!("could not start {command:?}: {error}"));
    Run {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// Runs a command that must exit with status 0.
#[track_caller]
pub fn succeed(command: &mut Command) -> Run {
    let run = run(command);
    assert_eq!(run.status, Some(0), "{command:?} failed:\n{}\n{}", run.stdout, run.stderr);
    run
}

/// The binary under test: `OPDOC_BIN`, else the release build.
pub fn opdoc_path() -> PathBuf {
    let release = || format!("target/release/opdoc{}", std::env::consts::EXE_SUFFIX).into();
    let path = crate::repository().join(std::env::var_os("OPDOC_BIN").unwrap_or_else(release));
    assert!(path.is_file(), "{} is missing: run `cargo xtask conformance`, or set OPDOC_BIN", path.display());
    path
}

/// A command that starts the binary under test.
pub fn opdoc() -> Command {
    Command::new(opdoc_path())
}
