//! Packs the npm package: the library of `npm/`, and the built site for its engine and widget.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{say, target};

/// The package before it is packed.
pub fn folder() -> PathBuf {
    target("npm/opdoc")
}

/// Packs `dist/` as it stands, and sets `OPDOC_PACKAGE` to the tarball.
pub fn pack(sh: &Shell) -> Result<()> {
    let (out, stage) = (target("npm"), folder());
    sh.remove_path(&out)?;
    let site = sh.create_dir(stage.join("site"))?;
    for file in [sh.read_dir("dist")?, sh.read_dir("npm/site")?].concat() {
        sh.copy_file(file, &site)?;
    }
    cmd!(sh, "tsc --project npm --noEmit false --outDir {stage}/lib").run()?;
    sh.copy_file("LICENSE", &stage)?;
    sh.copy_file("docs/javascript.md", stage.join("README.md"))?;

    let mut manifest: serde_json::Value = serde_json::from_str(&sh.read_file("npm/package.json")?)?;
    manifest["version"] = env!("CARGO_PKG_VERSION").into();
    sh.write_file(stage.join("package.json"), format!("{manifest:#}\n"))?;

    let tarball = out.join(cmd!(sh, "npm pack --silent --pack-destination {out} {stage}").read()?);
    say(format_args!("the npm package is {}", tarball.display()));
    sh.set_var("OPDOC_PACKAGE", tarball);
    Ok(())
}
