//! Finds each tool on `PATH`, or installs it into `.tools`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::{path, say};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";

/// A program at a pinned version.
pub struct Tool<'a> {
    pub program: &'a str,
    version: &'a str,
    /// The first whose installer is on this machine is used.
    sources: &'a [Source],
}

/// An installer, and the name of the package there.
enum Source {
    Conda(&'static str),
    Cargo(&'static str),
    Npm(&'static str),
    Pip(&'static str),
}

use Source::{Cargo, Conda, Npm, Pip};

pub const TRUNK: Tool =
    Tool { program: "trunk", version: "0.21.14", sources: &[Conda("trunk"), Cargo("trunk")] };
pub const WASM_OPT: Tool =
    Tool { program: "wasm-opt", version: "121", sources: &[Conda("binaryen"), Npm("binaryen")] };
pub const RUFF: Tool = Tool { program: "ruff", version: "0.16.9", sources: &[Conda("ruff"), Pip("ruff")] };
pub const MYPY: Tool = Tool { program: "mypy", version: "2.3.0", sources: &[Conda("mypy"), Pip("mypy")] };
pub const SHELLCHECK: Tool =
    Tool { program: "shellcheck", version: "0.11.0", sources: &[Conda("shellcheck")] };
pub const ACTIONLINT: Tool =
    Tool { program: "actionlint", version: "1.7.12", sources: &[Conda("actionlint")] };
pub const HYPERFINE: Tool =
    Tool { program: "hyperfine", version: "1.20.0", sources: &[Conda("hyperfine"), Cargo("hyperfine")] };
pub const PANDOC: Tool = Tool { program: "pandoc", version: "3.12.1", sources: &[Conda("pandoc")] };

/// A shell at the top of the repository, in which installed tools come first.
pub fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.change_dir(path(""));
    let ours = [".tools/bin", ".tools/rust/bin", "node_modules/.bin"].map(path);
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited)))?);
    Ok(sh)
}

/// What `program --version` prints, if it runs.
pub fn version_of(sh: &Shell, program: impl AsRef<Path>) -> Option<String> {
    sh.cmd(program).arg("--version").ignore_stderr().read().ok()
}

impl Source {
    fn installer(&self) -> &'static str {
        match self {
            Conda(_) => "micromamba",
            Cargo(_) => "cargo",
            Npm(_) => "npm",
            Pip(_) => "python3",
        }
    }

    /// Installs into `folder`, and returns the folder that then holds the program.
    fn install(&self, sh: &Shell, tool: &Tool, folder: &Path) -> Result<PathBuf> {
        let Tool { program, version, .. } = tool;
        match self {
            Conda(package) => conda(sh, folder, &[format!("{package}={version}")])?,
            // Unoptimised, these build in two minutes instead of seven.
            Cargo(package) => {
                cmd!(sh, "cargo install --locked --root {folder} --bin {program} {package}@{version}")
                    .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
                    .env("CARGO_PROFILE_RELEASE_LTO", "off")
                    .run()?;
            }
            Npm(package) => {
                cmd!(sh, "npm install --no-audit --no-fund --prefix {folder} {package}@{version}").run()?;
                return Ok(folder.join("node_modules/.bin"));
            }
            Pip(package) => {
                cmd!(sh, "python3 -m venv {folder}").run()?;
                cmd!(sh, "{folder}/bin/pip install --quiet {package}=={version}").run()?;
            }
        }
        Ok(folder.join("bin"))
    }
}

fn conda(sh: &Shell, folder: &Path, packages: &[String]) -> Result<()> {
    Ok(cmd!(sh, "micromamba create --yes --quiet --prefix {folder} --channel conda-forge {packages...}")
        .run()?)
}

impl Tool<'_> {
    fn is_present(&self, sh: &Shell) -> bool {
        version_of(sh, self.program)
            .is_some_and(|text| text.split_whitespace().any(|word| word == self.version))
    }

    pub fn ensure(&self, sh: &Shell) -> Result<()> {
        ensure!(self.try_to_get(sh)?, self.advice());
        Ok(())
    }

    /// Whether the tool is there now. Outside CI, one that this machine cannot install is skipped with a note.
    pub fn ensure_or_skip(&self, sh: &Shell) -> Result<bool> {
        Ok(self.try_to_get(sh)? || skip(&self.advice())?)
    }

    fn advice(&self) -> String {
        let installers: Vec<_> = self.sources.iter().map(Source::installer).collect();
        let Self { program, version, .. } = self;
        format!("{program} {version} is missing: put it on PATH, or install {}", installers.join(" or "))
    }

    fn try_to_get(&self, sh: &Shell) -> Result<bool> {
        let Self { program, version, .. } = self;
        if self.is_present(sh) {
            return Ok(true);
        }
        let Some(source) = self.sources.iter().find(|source| version_of(sh, source.installer()).is_some())
        else {
            return Ok(false);
        };
        say(format_args!("installing {program} {version} into .tools with {}", source.installer()));
        let folder = path(".tools").join(program);
        sh.remove_path(&folder)?;
        let installed = source.install(sh, self, &folder)?.join(program);
        let link = sh.create_dir(".tools/bin")?.join(program);
        // Not `remove_path`, which leaves a dangling link.
        std::fs::remove_file(&link).ok();
        #[cfg(unix)]
        std::os::unix::fs::symlink(installed, link)?;
        #[cfg(not(unix))]
        std::fs::copy(installed.with_extension("exe"), link.with_extension("exe"))?;
        ensure!(self.is_present(sh), "{program} was installed into {}, but does not run", folder.display());
        Ok(true)
    }
}

/// `false` with a note, or an error in CI, where nothing may be skipped.
fn skip(reason: &str) -> Result<bool> {
    ensure!(std::env::var_os("CI").is_none(), "{reason}");
    say(format_args!("SKIPPED a check, because {reason}"));
    Ok(false)
}

/// A Rust with the WebAssembly target, clippy and rustfmt: from rustup, or failing that from conda-forge.
pub fn rust(sh: &Shell) -> Result<()> {
    let is_complete = || {
        let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read();
        libraries.is_ok_and(|folder| sh.path_exists(folder))
            && ["clippy", "fmt"]
                .iter()
                .all(|tool| cmd!(sh, "cargo {tool} --version").ignore_stderr().read().is_ok())
    };
    if !is_complete() && version_of(sh, "rustup").is_some() {
        say("adding the WebAssembly target, clippy and rustfmt with rustup");
        if let Err(error) = cmd!(sh, "rustup component add rust-std-{WASM_TARGET} clippy rustfmt").run() {
            say(error);
        }
    }
    if !is_complete() && version_of(sh, "micromamba").is_some() {
        say(format_args!(
            "installing Rust {CONDA_RUST} with the WebAssembly target into .tools with micromamba"
        ));
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")];
        conda(sh, &path(".tools/rust"), &packages)?;
    }
    ensure!(
        is_complete(),
        "this Rust lacks the {WASM_TARGET} target, clippy or rustfmt: install rustup or micromamba"
    );
    Ok(())
}

/// The wasm-bindgen program, which must be of the same version as the library.
pub fn wasm_bindgen(sh: &Shell) -> Result<()> {
    let package = cmd!(sh, "cargo pkgid --quiet wasm-bindgen").read()?;
    let (_, version) = package.rsplit_once('@').context("Cargo.lock has no wasm-bindgen")?;
    Tool { program: "wasm-bindgen", version, sources: &[Cargo("wasm-bindgen-cli")] }.ensure(sh)
}

/// The packages of `package-lock.json`.
pub fn npm_packages(sh: &Shell) -> Result<()> {
    const INSTALLED: &str = "node_modules/.installed-lock.json";
    let wanted = sh.read_file("package-lock.json")?;
    if sh.read_file(INSTALLED).ok().as_ref() != Some(&wanted) {
        ensure!(version_of(sh, "npm").is_some(), "npm is missing: install Node.js 20 or later");
        say("installing the npm packages into node_modules");
        cmd!(sh, "npm ci --no-audit --no-fund").run()?;
        sh.write_file(INSTALLED, wanted)?;
    }
    Ok(())
}

/// Sets `OPDOC_CHROMIUM`.
pub fn chromium(sh: &Shell) -> Result<()> {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    if let Some(advice) = browser(sh, "OPDOC_CHROMIUM", &names)? {
        bail!(advice);
    }
    Ok(())
}

/// Sets `OPDOC_FIREFOX` if it can. Without it, the one test in Firefox is skipped.
pub fn firefox(sh: &Shell) -> Result<()> {
    if let Some(advice) = browser(sh, "OPDOC_FIREFOX", &["firefox-esr", "firefox"])? {
        skip(&advice)?;
    }
    Ok(())
}

/// Sets `variable` to a browser's path, or returns advice. The first of `names` is also Debian's package.
fn browser(sh: &Shell, variable: &str, names: &[&str]) -> Result<Option<String>> {
    if sh.var_os(variable).is_some() {
        return Ok(None);
    }
    let search_path = sh.var_os("PATH").unwrap_or_default();
    let find = || {
        let places = |name| std::env::split_paths(&search_path).map(move |folder| folder.join(name));
        names.iter().flat_map(places).find(|program| program.is_file())
    };
    let package = names[0];
    let is_root = || cmd!(sh, "id -u").read().is_ok_and(|id| id == "0");
    if find().is_none() && is_root() && version_of(sh, "apt-get").is_some() {
        say(format_args!("installing {package} with apt-get"));
        cmd!(sh, "apt-get update -qq").run()?;
        cmd!(sh, "apt-get install -qq --yes --no-install-recommends {package} fonts-dejavu-core")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .ignore_stdout()
            .run()?;
    }
    let Some(program) = find() else {
        return Ok(Some(format!(
            "{package} is not on PATH: run `sudo apt-get install {package}`, or set {variable} to the browser's path"
        )));
    };
    sh.set_var(variable, program);
    Ok(None)
}
