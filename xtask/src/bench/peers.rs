//! The tools that people use for the same jobs today.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};
use opdoc_conformance::{Python, read};
use xshell::{Shell, cmd};

use super::inputs::{self, ONNX, Project, Subject};
use crate::setup;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peer {
    GenDoc,
    Sphinx,
    Griffe,
    Pandoc,
}

/// Sphinx, griffe, and what the three projects' docs import.
const REQUIREMENTS: &[&str] = &[
    "sphinx==8.2.3",
    "griffe==2.4.1",
    "flask==3.1.0",
    "click==8.3.1",
    "more-itertools==10.7.0",
    "myst-parser==4.0.1",
    "pallets-sphinx-themes==2.3.0",
    "sphinx-tabs==3.4.7",
    "sphinxcontrib-log-cabinet==1.0.1",
];

impl Peer {
    pub fn name(self) -> &'static str {
        match self {
            Self::GenDoc => "gen_doc.py",
            Self::Sphinx => "Sphinx",
            Self::Griffe => "griffe",
            Self::Pandoc => "pandoc",
        }
    }

    /// The peer's command for the real input. It may write in `out`, which is emptied before each run.
    pub fn command(self, sh: &Shell, subject: Subject, input: &Path, out: &Path) -> Result<Command> {
        Ok(match (self, subject) {
            (Self::GenDoc, _) => ONNX.generator().0.remove(0),
            (Self::Pandoc, _) => {
                setup::PANDOC.ensure(sh)?;
                cmd!(sh, "pandoc --quiet --from rst --to gfm {input}").into()
            }
            (Self::Griffe, Subject::Sphinx(Project { module, .. })) => {
                let python = Python::with("3.11", REQUIREMENTS).program("python");
                let script = format!("import griffe; griffe.load('{module}', allow_inspection=False)");
                cmd!(sh, "{python} -c {script}").into()
            }
            (Self::Sphinx, Subject::Sphinx(project)) => {
                let sphinx = Python::with("3.11", REQUIREMENTS).program("sphinx-build");
                let docs = with_coverage_builder(project, input).join("docs");
                cmd!(sh, "{sphinx} -q -b coverage {docs} {out}").into()
            }
            _ => bail!("{} needs a Sphinx project", self.name()),
        })
    }
}

/// A copy of the project whose settings turn the coverage builder on, and downloads of inventories off.
fn with_coverage_builder(Project { module, version }: Project, input: &Path) -> std::path::PathBuf {
    opdoc_conformance::cached(&format!("{module}-{version}-coverage-builder"), |folder| {
        for file in inputs::files_in(input) {
            inputs::write(
                &folder.join(&file),
                &std::fs::read(input.join(&file)).expect("the cache is readable"),
            );
        }
        let settings = read(input.join("docs/conf.py"))
            + "\nintersphinx_mapping = {}\nextensions.append('sphinx.ext.coverage')\n";
        inputs::write(&folder.join("docs/conf.py"), settings.as_bytes());
    })
}
