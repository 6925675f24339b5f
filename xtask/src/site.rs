//! Builds the static site: the page, the two engines, the scripts and the offline list.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET};
use crate::{path, say, target};

/// A build of opdoc-wasm.
pub struct Engine {
    name: &'static str,
    pub features: &'static [&'static str],
    cargo_profile: &'static str,
    wasm_opt_level: &'static str,
}

/// The first is loaded before the first preview, so it is built for size.
pub const ENGINES: [Engine; 2] = [
    Engine { name: "engine-small", features: &[], cargo_profile: "wasm-small", wasm_opt_level: "-Oz" },
    Engine {
        name: "engine-full",
        features: &["--features", "python"],
        cargo_profile: "wasm",
        wasm_opt_level: "-Os",
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Dev,
    Optimised,
}

impl Profile {
    pub fn dev_if(dev: bool) -> Self {
        if dev { Self::Dev } else { Self::Optimised }
    }
}

/// Writes `dist/`. The old site stays until the new one is whole.
pub fn build(sh: &Shell, profile: Profile) -> Result<()> {
    setup::rust(sh)?;
    setup::npm_packages(sh)?;
    setup::TRUNK.ensure(sh)?;
    setup::WASM_OPT.ensure(sh)?;
    setup::wasm_bindgen(sh)?;

    let stage = path(".tools/site");
    let optimise: &[&str] =
        if profile == Profile::Dev { &[] } else { &["--release", "--cargo-profile", "wasm-small"] };
    cmd!(sh, "trunk build --offline --dist {stage} {optimise...}").run()?;
    for engine in &ENGINES {
        build_engine(sh, profile, engine, &stage)?;
    }
    cmd!(sh, "npm run --silent bundle -- --outdir={stage}").run()?;
    list_for_offline_use(sh, profile, &stage)?;

    sh.remove_path("dist")?;
    std::fs::rename(stage, path("dist"))?;
    say("the site is in dist/");
    Ok(())
}

fn build_engine(sh: &Shell, profile: Profile, engine: &Engine, site: &Path) -> Result<()> {
    let &Engine { name, features, cargo_profile, wasm_opt_level: level } = engine;
    let (cargo_profile, folder) =
        if profile == Profile::Dev { ("dev", "debug") } else { (cargo_profile, cargo_profile) };
    cmd!(sh, "cargo build -p opdoc-wasm --target {WASM_TARGET} --profile {cargo_profile} {features...}")
        .run()?;
    let built = target(&format!("{WASM_TARGET}/{folder}/opdoc-wasm.wasm"));

    // Binding and optimising take longer than a build with nothing to do, so the last result is kept.
    let bound = target(&format!("{WASM_TARGET}/{folder}/{name}"));
    let (stamp, digest) = (bound.with_extension("digest"), digest(&sh.read_binary_file(&built)?));
    if sh.read_file(&stamp).ok().as_ref() != Some(&digest) {
        sh.remove_path(&stamp)?;
        cmd!(sh, "wasm-bindgen --target web --no-typescript --out-name {name} --out-dir {bound} {built}")
            .run()?;
        if profile == Profile::Optimised {
            let module = bound.join(format!("{name}_bg.wasm"));
            let features = ["--enable-simd", "--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
            // Inlining makes the module smaller, but its compressed form larger.
            let skip = "--skip-pass=inlining-optimizing";
            cmd!(
                sh,
                "wasm-opt {level} {skip} --strip-debug --strip-producers {features...} {module} -o {module}"
            )
            .run()?;
        }
        sh.write_file(stamp, digest)?;
    }
    for file in sh.read_dir(bound)? {
        sh.copy_file(file, site)?;
    }
    Ok(())
}

/// In the form of Subresource Integrity.
fn digest(bytes: &[u8]) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(bytes)))
}

/// Puts each file's digest at the top of the service worker, so that any change makes a new worker.
fn list_for_offline_use(sh: &Shell, profile: Profile, site: &Path) -> Result<()> {
    let worker = site.join("service-worker.js");
    let mut files = BTreeMap::new();
    // While developing nothing is kept, so that a reload always shows the last build.
    if profile == Profile::Optimised {
        for file in sh.read_dir(site)?.into_iter().filter(|file| *file != worker) {
            let name = file.strip_prefix(site)?.to_string_lossy().into_owned();
            files.insert(name, digest(&sh.read_binary_file(file)?));
        }
    }
    let release = serde_json::json!({ "id": digest(&serde_json::to_vec(&files)?), "files": files });
    Ok(sh.write_file(&worker, format!("const RELEASE = {release};\n{}", sh.read_file(&worker)?))?)
}
