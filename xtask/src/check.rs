//! The linters, the tests and the conformance suite.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use opdoc_conformance::onnx::Release;
use opdoc_conformance::{Package, Python, corpus};
use xshell::{Shell, cmd};

use crate::setup::{self, Tool, WASM_TARGET};
use crate::site::{self, Profile};
use crate::{package, say, target};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// Formatters, linters and type checkers
    Lint,
    /// The tests of every crate
    Rust,
    /// The built site and the npm package, in browsers and Node.js
    Browser,
}

/// Each linter, its options, and the files that it reads.
const SCRIPT_LINTERS: [(&Tool, &[&str], &[&str]); 4] = [
    (&setup::RUFF, &["check", "--no-cache", "--force-exclude"], &["*.py"]),
    (&setup::MYPY, &["--strict", "--cache-dir", ".tools/mypy-cache"], &["*.py", ":!:*/tests/*"]),
    (&setup::SHELLCHECK, &[], &[".ci/run", "hooks", "*.sh"]),
    (&setup::ACTIONLINT, &[], &[".github/workflows"]),
];

/// Runs every step even if one fails, so that one run shows all that is wrong.
#[derive(Default)]
struct Steps {
    summary: Vec<String>,
    failures: usize,
}

impl Steps {
    fn run(&mut self, name: &str, step: impl FnOnce() -> Result<()>) {
        say(format_args!("== {name}"));
        let start = Instant::now();
        let result = step().inspect_err(|error| say(format_args!("error: {error:#}")));
        self.failures += usize::from(result.is_err());
        let verdict = if result.is_ok() { "ok" } else { "FAILED" };
        self.summary.push(format!("{verdict:6} {name} ({} s)", start.elapsed().as_secs()));
    }

    fn finish(self) -> Result<()> {
        self.summary.iter().for_each(say);
        ensure!(self.failures == 0, "{} of {} steps failed", self.failures, self.summary.len());
        Ok(())
    }
}

pub fn test(sh: &Shell, parts: &[Part]) -> Result<()> {
    let wants = |part| parts.is_empty() || parts.contains(&part);
    setup::rust(sh)?;
    setup::npm_packages(sh)?;
    if wants(Part::Browser) {
        setup::chromium(sh)?;
        setup::firefox(sh)?;
    }

    let mut steps = Steps::default();
    if wants(Part::Lint) {
        steps.run("rustfmt", || {
            cmd!(sh, "cargo fmt --all --check").run()?;
            Ok(cmd!(sh, "cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?)
        });
        steps.run("Biome and tsc", || Ok(cmd!(sh, "npm run --silent lint").run()?));
        for (linter, options, patterns) in SCRIPT_LINTERS {
            steps.run(linter.program, || lint_files(sh, linter, options, patterns));
        }
        steps.run("clippy", || clippy(sh));
    }
    if wants(Part::Rust) {
        let test = cmd!(sh, "cargo test --workspace --exclude opdoc-conformance --no-fail-fast");
        steps.run("Rust tests", || Ok(test.run()?));
    }
    if wants(Part::Browser) {
        steps.run("browser tests", || {
            site::build(sh, Profile::Optimised)?;
            package::pack(sh)?;
            release_binary(sh)?;
            Ok(cmd!(sh, "npm test").run()?)
        });
    }
    steps.finish()
}

fn clippy(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo clippy --workspace --all-targets --keep-going -- -D warnings").run()?;
    // The fuzz targets are a workspace of their own, which must get the same versions.
    sh.copy_file("Cargo.lock", "fuzz")?;
    let fuzz = ["--manifest-path", "fuzz/Cargo.toml", "--all-targets"];
    cmd!(sh, "cargo clippy {fuzz...} -- -D warnings").env("CARGO_TARGET_DIR", target("")).run()?;
    cmd!(sh, "cargo clippy -p opdoc-playground --target {WASM_TARGET} -- -D warnings").run()?;
    for site::Engine { features, .. } in site::ENGINES {
        cmd!(sh, "cargo clippy -p opdoc-wasm --target {WASM_TARGET} {features...} -- -D warnings").run()?;
    }
    Ok(())
}

/// Runs a linter on the tracked files that match `patterns`.
fn lint_files(sh: &Shell, linter: &Tool, options: &[&str], patterns: &[&str]) -> Result<()> {
    if linter.ensure_or_skip(sh)? {
        let (program, files) = (linter.program, cmd!(sh, "git ls-files {patterns...}").read()?);
        cmd!(sh, "{program} {options...}").args(files.lines()).run()?;
    }
    Ok(())
}

/// Sets `OPDOC_BIN` to a fresh release build, unless it names a binary already.
pub fn release_binary(sh: &Shell) -> Result<PathBuf> {
    if sh.var_os("OPDOC_BIN").is_none() {
        cmd!(sh, "cargo build --release -p opdoc").run()?;
        sh.set_var("OPDOC_BIN", target(&format!("release/opdoc{}", std::env::consts::EXE_SUFFIX)));
    }
    let binary = sh.current_dir().join(sh.var("OPDOC_BIN")?);
    sh.set_var("OPDOC_BIN", &binary);
    Ok(binary)
}

pub fn conformance(sh: &Shell, areas: &[String]) -> Result<()> {
    let (browser, tests): (Vec<_>, Vec<_>) = areas.iter().partition(|area| *area == "browser");
    release_binary(sh)?;
    let mut steps = Steps::default();
    if areas.is_empty() || !tests.is_empty() {
        let tests = tests.iter().flat_map(|test| ["--test", test]);
        let test = cmd!(sh, "cargo test -p opdoc-conformance --no-fail-fast {tests...} -- --show-output");
        steps.run("the command line beside the real tools", || Ok(test.run()?));
    }
    if sh.var_os("OPDOC_CAFFE2").is_some() && (areas.is_empty() || areas.iter().any(|area| area == "caffe2"))
    {
        let test = cmd!(sh, "cargo test -p opdoc-conformance --test caffe2 -- --ignored");
        steps.run("Caffe2's checkout", || Ok(test.run()?));
    }
    if areas.is_empty() || !browser.is_empty() {
        steps.run("real packages and docs sites in the browser", || browser_conformance(sh));
    }
    steps.finish()
}

fn browser_conformance(sh: &Shell) -> Result<()> {
    setup::chromium(sh)?;
    site::build(sh, Profile::Optimised)?;
    package::pack(sh)?;
    let torch = Package::wheel_for("torch", "1.1.0", "3.7", Some("macosx_10_7_x86_64"));
    let site_builders = Python::with("3.11", &["sphinx==8.2.3", "mkdocs==1.6.1"]);
    cmd!(sh, "npm run test:conformance")
        .env("OPDOC_ONNX_WHEEL", Release("1.22.0").wheel().archive())
        .env("OPDOC_TORCH_WHEEL", torch.archive())
        .env("OPDOC_CORPUS", corpus(""))
        .env("OPDOC_SITE_PYTHON", site_builders.program("python"))
        .run()?;
    Ok(())
}
