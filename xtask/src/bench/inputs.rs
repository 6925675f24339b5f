//! What the jobs read: a few lines, a real package, and ten renamed copies of that package.

use std::fs;
use std::path::{Path, PathBuf};

use opdoc_conformance::onnx::Release;
use opdoc_conformance::{Package, Python, cached, corpus, fingerprint, succeed};
use regex_lite::Regex;
use walkdir::WalkDir;

use crate::path;

pub const ONNX: Release = Release("1.22.0");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Size {
    Small,
    Real,
    Tenfold,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Onnx(Release),
    /// The same files, read from the archive.
    OnnxWheel,
    Horovod,
    OpList,
    Caffe2,
    Sphinx(Project),
    Page,
    Decorated,
}

/// A source distribution with Sphinx docs in `docs/`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Project {
    pub module: &'static str,
    pub version: &'static str,
}

pub const FLASK: Project = Project { module: "flask", version: "3.1.0" };
pub const CLICK: Project = Project { module: "click", version: "8.3.1" };
pub const MORE_ITERTOOLS: Project = Project { module: "more_itertools", version: "10.7.0" };

impl Project {
    pub fn sdist(self) -> Package {
        Package::sdist(&self.module.replace('_', "-"), self.version)
    }
}

impl Subject {
    /// A file or a folder. `None` if there is none of this size, or none on this machine.
    pub fn input(self, size: Size) -> Option<PathBuf> {
        match size {
            Size::Small => self.example().map(|name| path("xtask/bench/small").join(name)),
            Size::Real => self.real(),
            Size::Tenfold => self.tenfold(),
        }
    }

    fn example(self) -> Option<&'static str> {
        match self {
            Self::Onnx(_) => Some("onnx.cc"),
            Self::Horovod => Some("tensorflow.cc"),
            Self::Caffe2 => Some("caffe2.cc"),
            Self::Sphinx(FLASK) => Some("project"),
            Self::Page => Some("project/docs/index.rst"),
            Self::Decorated => Some("project/src/gauge/__init__.py"),
            Self::OnnxWheel | Self::OpList | Self::Sphinx(_) => None,
        }
    }

    fn real(self) -> Option<PathBuf> {
        Some(match self {
            Self::Onnx(release) => release.wheel().unpacked(),
            Self::OnnxWheel => ONNX.wheel().archive().into(),
            Self::Horovod => Package::sdist("horovod", "0.28.1").unpacked().join("horovod"),
            Self::OpList => path("../shared/corpus").exists().then(|| corpus("tensorflow/ops.pbtxt"))?,
            Self::Caffe2 => std::env::var_os("OPDOC_CAFFE2")?.into(),
            Self::Sphinx(project) => project.sdist().unpacked(),
            Self::Page => {
                Package::sdist("docutils", "0.22.2").unpacked().join("docs/ref/rst/restructuredtext.rst")
            }
            Self::Decorated => FLASK.sdist().unpacked().join("src/flask/sansio/scaffold.py"),
        })
    }

    /// Patterns and their replacements, which give copy number `#` its own paths and names.
    fn renaming(self) -> Option<&'static [(&'static str, &'static str)]> {
        Some(match self {
            Self::Onnx(_) => &[
                (r"onnx/defs/", "onnx/defs/copy#/"),
                (r"test/case/node/", "test/case/node/copy#/"),
                (r"\bONNX_NAMESPACE\b", "onnx#"),
                // Protobuf's generated names have no copies.
                (r"onnx#::TensorProto", "ONNX_NAMESPACE::TensorProto"),
                (r"(OPERATOR_SET_SCHEMA\(\s*[A-Z]\w*)", "${1}_#"),
                (r"(SCHEMA_CLASS_NAME\([^()]*, [A-Z]\w*)\)", "${1}_#)"),
                (r"(class \w+)\(Base\)", "${1}_#(Base)"),
            ],
            Self::Horovod => &[(r"^", "copy#/"), (r#"(REGISTER_OP\("\w+)"#, "${1}V#")],
            Self::OpList => &[(r#"(op \{\s*name: "\w+)"#, "${1}Copy#")],
            Self::Caffe2 => &[
                (r"caffe2/", "caffe2/copy#/"),
                (r"\bnamespace caffe2\b", "namespace caffe2_#"),
                (
                    r"((?:OPERATOR_SCHEMA|REGISTER_\w+_OPERATOR\w*|SCHEMA_FOR_\w+)\(\s*(?:[A-Z]|rnn_)\w*)",
                    "${1}V#",
                ),
                (r#"(\bbasename = "[A-Z]\w*)""#, r#"${1}V#""#),
            ],
            Self::Sphinx(FLASK) => &[(r"^docs/", "docs/copy#/"), (r"\bflask\b", "flask#")],
            Self::Page => &[(r"(?m)^(\.\. \|[^|]+)\|", "${1}#|")],
            Self::Decorated => &[(r"\bScaffold\b", "Scaffold#"), (r"from __future__ .*", "")],
            Self::OnnxWheel | Self::Sphinx(_) => return None,
        })
    }

    /// Whether a job on this subject needs the file at this path within its folder.
    fn reads(self, file: &str) -> bool {
        let is = |extensions: &[&str]| extensions.iter().any(|extension| file.ends_with(extension));
        match self {
            Self::Onnx(_) => {
                file.starts_with("onnx/defs/") && is(&[".cc", ".h"])
                    || file.starts_with("onnx/backend/test/case/") && is(&[".py"])
            }
            Self::Horovod | Self::Caffe2 => is(&[".cc", ".h", ".cu"]),
            Self::Sphinx(_) => {
                !file.starts_with("tests/")
                    && !file.starts_with("examples/")
                    && is(&[".py", ".pyi", ".rst", ".md"])
            }
            _ => true,
        }
    }

    /// The files of `input` that any tool would have to read.
    pub fn sources(self, input: &Path) -> Vec<PathBuf> {
        let files = files_in(input).into_iter();
        files.filter(|file| input.is_file() || self.reads(file)).map(|file| within(input, &file)).collect()
    }

    fn tenfold(self) -> Option<PathBuf> {
        let (real, rules) = (self.real()?, self.renaming()?);
        let name = format!("tenfold-{}-{}", real.file_name()?.display(), fingerprint((&real, rules)));
        let folder = cached(&name, |folder| write_tenfold(self, &real, rules, folder));
        Some(if real.is_file() { folder.join(real.file_name()?) } else { folder })
    }
}

/// Writes `real` and nine renamed copies of its sources: in one file if it is a file, else side by side.
fn write_tenfold(subject: Subject, real: &Path, rules: &[(&str, &str)], folder: &Path) {
    // It stands for the copy's number, since sources have `#` of their own.
    const NUMBER: &str = "\u{1}";
    let compile = |&(pattern, to): &(&str, &str)| {
        (Regex::new(&pattern.replace('#', NUMBER)).expect("a valid pattern"), to.replace('#', NUMBER))
    };
    let rules: Vec<_> = rules.iter().map(compile).collect();
    let copies = |text: &str, is_path: bool| {
        // A pattern that starts with `^` is for paths alone.
        let rules = rules.iter().filter(|(pattern, _)| is_path || !pattern.as_str().starts_with('^'));
        let marked = rules.fold(text.to_owned(), |text, (pattern, to)| pattern.replace_all(&text, to).into());
        (1..10).map(|copy| marked.replace(NUMBER, &copy.to_string())).collect::<Vec<_>>()
    };
    for file in files_in(real) {
        let bytes = fs::read(within(real, &file)).expect("the input is readable");
        let text = String::from_utf8_lossy(&bytes);
        if real.is_file() {
            write(&folder.join(&file), format!("{text}\n{}", copies(&text, false).join("\n")).as_bytes());
            continue;
        }
        if subject.reads(&file) && !file.ends_with("conf.py") {
            for (name, copy) in copies(&file, true).iter().zip(copies(&text, false)) {
                write(&folder.join(name), copy.as_bytes());
            }
        }
        // Last, since a path that no rule renames has just been written over.
        write(&folder.join(&file), &bytes);
    }
}

/// One file that holds `input`, to drop on the page.
pub fn droppable(input: &Path) -> PathBuf {
    if input.is_file() {
        return input.into();
    }
    let folder = cached(&format!("zip-{}", fingerprint(input)), |folder| {
        let mut python = Python::with("3.11", &[]).command();
        // A source distribution may date its files before 1980, which a zip cannot.
        let script = "import pathlib, sys, zipfile\n\
            with zipfile.ZipFile(sys.argv[1], 'w', zipfile.ZIP_DEFLATED, strict_timestamps=False) as out:\n \
            [out.write(it, it.relative_to(sys.argv[2])) for it in sorted(pathlib.Path(sys.argv[2]).rglob('*'))]";
        succeed(python.args(["-c", script]).arg(folder.join("input.zip")).arg(input));
    });
    folder.join("input.zip")
}

/// Paths within a folder, or a file's own name.
pub fn files_in(input: &Path) -> Vec<String> {
    let top = if input.is_file() { input.parent().unwrap_or(input) } else { input };
    let files = WalkDir::new(input).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| Some(entry.path().strip_prefix(top).ok()?.to_str()?.to_owned())).collect()
}

fn within(input: &Path, file: &str) -> PathBuf {
    if input.is_file() { input.into() } else { input.join(file) }
}

pub fn write(file: &Path, bytes: &[u8]) {
    let folder = file.parent().expect("a file is in a folder");
    fs::create_dir_all(folder).and_then(|()| fs::write(file, bytes)).expect("the cache is writable");
}
