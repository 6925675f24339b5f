//! The command line installs with Cargo alone, and does the main job away from the repository.

use std::fs;
use std::path::Path;
use std::process::Command;

use opdoc_conformance::onnx::Release;
use opdoc_conformance::{repository, succeed};

/// Cargo, outside the repository. Its builds are unoptimised and reuse the tests' compiled dependencies.
fn cargo(folder: &Path) -> Command {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target).env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}

fn renders_onnx(root: &Path) {
    let release = Release("1.22.0");
    let mut opdoc = Command::new(root.join("bin/opdoc"));
    opdoc.current_dir(root).env_clear().arg("render").arg(release.wheel().archive());
    succeed(opdoc.arg("--check").arg("--out").arg(release.generated_docs()));
}

#[test]
fn from_the_last_commit_by_its_git_address() {
    let root = tempfile::tempdir().unwrap();
    let address = format!("file://{}", repository().display());
    // Cargo takes a git checkout never to change, so in a shared folder it would reuse an earlier commit's crates.
    let install = ["install", "--debug", "--locked", "--root", ".", "--git", &address, "opdoc"];
    succeed(cargo(root.path()).env("CARGO_TARGET_DIR", root.path().join("target")).args(install));
    renders_onnx(root.path());
}

#[test]
fn from_the_packaged_crates() {
    let root = tempfile::tempdir().unwrap();
    let metadata =
        succeed(cargo(repository()).args(["metadata", "--no-deps", "--format-version", "1"])).json();
    let published = metadata["packages"].as_array().unwrap().iter().filter(|it| it["publish"].is_null());
    let names: Vec<&str> = published.map(|it| it["name"].as_str().unwrap()).collect();

    let mut package = cargo(repository());
    package.args(["package", "--no-verify", "--allow-dirty", "--target-dir"]).arg(root.path());
    succeed(package.args(names.iter().flat_map(|name| ["-p", name])));

    // The unpacked crates stand in for the registry's copies.
    let folder = |name| format!("{name}-{}", env!("CARGO_PKG_VERSION"));
    let mut patches = String::from("[patch.crates-io]\n");
    for name in names {
        let archive = format!("package/{}.crate", folder(name));
        succeed(Command::new("tar").current_dir(&root).args(["-xzf", &archive]));
        patches += &format!("{name}.path = '{}'\n", root.path().join(folder(name)).display());
    }
    fs::write(root.path().join("patches.toml"), patches).unwrap();
    let install =
        ["install", "--debug", "--config", "patches.toml", "--root", ".", "--path", &folder("opdoc")];
    succeed(cargo(root.path()).args(install));
    renders_onnx(root.path());
}
