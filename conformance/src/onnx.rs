//! ONNX's releases, each with its own generator.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::{Package, Python, cached, succeed};

/// What the generator writes.
pub const FILES: [&str; 4] = ["Operators.md", "Changelog.md", "Operators-ml.md", "Changelog-ml.md"];

/// A release of ONNX, by its version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Release(pub &'static str);

impl Release {
    fn minor(self) -> u32 {
        self.0.split('.').nth(1).and_then(|minor| minor.parse().ok()).expect("a version such as 1.22.0")
    }

    fn python_version(self) -> &'static str {
        if self.minor() < 13 { "3.10" } else { "3.11" }
    }

    pub fn wheel(self) -> Package {
        Package::wheel_for("onnx", self.0, self.python_version(), None)
    }

    /// An environment in which this release can be imported.
    pub fn python(self) -> Python {
        let wheel = self.wheel();
        let mut requirements = vec![wheel.archive().to_str().expect("the cache's path is UTF-8")];
        requirements.extend(match self.minor() {
            ..15 => ["numpy==1.23.5", "protobuf<4"].as_slice(),
            15..19 => &["numpy==1.26.4", "protobuf==4.25.8", "pillow==11.3.0"],
            19.. => &["numpy==2.3.5", "protobuf==6.33.1", "ml_dtypes==0.5.4", "pillow==11.3.0"],
        });
        Python::with(self.python_version(), &requirements)
    }

    /// The runs of `gen_doc.py` that write all four files, and the folder that they write in.
    pub fn generator(self) -> (Vec<Command>, PathBuf) {
        let python = self.python();
        let top = python.site_packages();
        let docs = top.join("docs");
        fs::create_dir_all(&docs).expect("the cache is writable");
        // Before 1.15 a run writes one pair of files.
        let settings: &[&str] = if self.minor() < 15 { &["0", "1"] } else { &["1"] };
        let runs = settings.iter().map(|ml| {
            let mut command = python.command();
            command.arg(top.join("onnx/defs/gen_doc.py")).env("ONNX_ML", ml);
            command
        });
        (runs.collect(), docs)
    }

    /// A folder with the four files as this release's generator writes them.
    pub fn generated_docs(self) -> PathBuf {
        cached(&format!("onnx-{}-docs", self.0), |folder| {
            let (runs, docs) = self.generator();
            for mut run in runs {
                succeed(&mut run);
            }
            for file in FILES {
                fs::rename(docs.join(file), folder.join(file)).expect("the generator writes four files");
            }
        })
    }
}
