//! Builds, tests and benchmarks opdoc. Each command installs what it needs into `.tools`.

mod bench;
mod check;
mod package;
mod serve;
mod setup;
mod site;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::site::Profile;

/// Builds, tests and benchmarks opdoc. Each command installs what it needs into .tools.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the playground and serve it on this machine
    Serve {
        #[arg(long, default_value_t = 8080)]
        port: u16,
        /// Build without optimising, and again after each change
        #[arg(long)]
        dev: bool,
    },
    /// Write the static site
    Dist {
        /// Build without optimising
        #[arg(long)]
        dev: bool,
    },
    /// Pack the npm package
    Npm,
    /// Run the linters and all tests, browser tests included
    Test {
        /// Only these parts
        parts: Vec<check::Part>,
    },
    /// Compare opdoc with the real tools on real packages
    Conformance {
        /// Only these: the names of files in conformance/tests, or `browser`
        areas: Vec<String>,
    },
    /// Time every job beside its peers, and write the tables of docs/benchmarks.md
    Bench(bench::Args),
}

fn run(task: Task) -> anyhow::Result<()> {
    let sh = &setup::shell()?;
    match task {
        Task::Serve { port, dev } => serve::run(sh, port, Profile::dev_if(dev)),
        Task::Dist { dev } => site::build(sh, Profile::dev_if(dev)),
        Task::Npm => site::build(sh, Profile::Optimised).and_then(|()| package::pack(sh)),
        Task::Bench(args) => bench::run(sh, &args),
        Task::Test { parts } => check::test(sh, &parts),
        Task::Conformance { areas } => check::conformance(sh, &areas),
    }
}

/// A path inside the repository.
fn path(relative: &str) -> PathBuf {
    opdoc_conformance::repository().join(relative)
}

/// Cargo's folder of build output.
fn target(relative: &str) -> PathBuf {
    path(&std::env::var("CARGO_TARGET_DIR").unwrap_or_else(|_| "target".into())).join(relative)
}

fn say(message: impl std::fmt::Display) {
    eprintln!("xtask: {message}");
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
