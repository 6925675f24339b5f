//! Everything that is timed, as data.

use opdoc_conformance::onnx::Release;

use super::inputs::{CLICK, FLASK, MORE_ITERTOOLS, ONNX, Size, Subject};
use super::peers::Peer;

pub struct Job {
    pub name: &'static str,
    pub subject: Subject,
    /// The arguments of `opdoc`. `IN` is the input, `OLD` is [`OLDER_ONNX`] and `OUT` is an empty folder.
    pub arguments: &'static str,
    pub peers: &'static [Peer],
    /// The name of the same job in `xtask/bench/api.ts`.
    pub api: Option<&'static str>,
    /// The view of the page that shows the same job.
    pub view: Option<&'static str>,
}

/// What a diff starts from.
pub const OLDER_ONNX: Subject = Subject::Onnx(Release("1.21.0"));

const fn job(name: &'static str, subject: Subject, arguments: &'static str) -> Job {
    Job { name, subject, arguments, peers: &[], api: None, view: None }
}

const COVERAGE_PEERS: &[Peer] = &[Peer::Sphinx, Peer::Griffe];
const ONNX_TREE: Subject = Subject::Onnx(ONNX);

#[rustfmt::skip]
pub const JOBS: &[Job] = &[
    Job { peers: &[Peer::GenDoc], api: Some("render"), view: Some("Preview"), ..job("render ONNX", ONNX_TREE, "render IN --out OUT") },
    Job { peers: &[Peer::GenDoc], api: Some("render"), view: Some("Download"), ..job("render ONNX's wheel", Subject::OnnxWheel, "render IN --out OUT") },
    job("render ONNX as HTML", ONNX_TREE, "render IN --format html"),
    job("render ONNX as JSON", ONNX_TREE, "render IN --format json"),
    Job { api: Some("render"), view: Some("Preview"), ..job("render Horovod", Subject::Horovod, "render IN --out OUT") },
    Job { api: Some("render"), view: Some("Preview"), ..job("render TensorFlow's OpList", Subject::OpList, "render IN --out OUT") },
    Job { api: Some("render"), view: Some("Preview"), ..job("render Caffe2", Subject::Caffe2, "render IN --out OUT") },
    Job { api: Some("lint"), ..job("lint ONNX", ONNX_TREE, "lint IN") },
    Job { api: Some("diff"), view: Some("Compare"), ..job("diff ONNX", ONNX_TREE, "diff OLD IN") },
    Job { view: Some("Coverage"), ..job("coverage of ONNX's schemas", ONNX_TREE, "coverage --schemas IN") },
    Job { peers: COVERAGE_PEERS, api: Some("coverage"), view: Some("Coverage"), ..job("coverage of Flask", Subject::Sphinx(FLASK), "coverage IN") },
    Job { peers: COVERAGE_PEERS, ..job("coverage of Click", Subject::Sphinx(CLICK), "coverage IN") },
    Job { peers: COVERAGE_PEERS, ..job("coverage of more-itertools", Subject::Sphinx(MORE_ITERTOOLS), "coverage IN") },
    Job { peers: &[Peer::Pandoc], api: Some("preview"), view: Some("Preview"), ..job("preview rst", Subject::Page, "preview IN") },
    Job { view: Some("Migration"), ..job("migrate Horovod", Subject::Horovod, "migrate IN --api-defs OUT") },
    Job { view: Some("Decorators"), ..job("decorators", Subject::Decorated, "decorators IN") },
];

/// Typing into one file of a job's input, with that job's view open.
pub struct Edit {
    pub name: &'static str,
    pub job: &'static str,
    pub size: Size,
    pub file: &'static str,
    /// The cursor goes after the first occurrence of this text.
    pub after: &'static str,
    pub keystrokes: u32,
    /// A fast typist's pause, in which the page starts its less urgent work.
    pub pause_milliseconds: u32,
    pub goal_milliseconds: Option<f64>,
}

pub const PREVIEW_GOAL: f64 = 16.0;
pub const COVERAGE_GOAL: f64 = 50.0;

const fn onnx_edit(name: &'static str, file: &'static str, after: &'static str) -> Edit {
    let (job, size, goal_milliseconds) = ("render ONNX", Size::Real, Some(PREVIEW_GOAL));
    Edit { name, job, size, file, after, keystrokes: 60, pause_milliseconds: 100, goal_milliseconds }
}

const fn flask_edit(name: &'static str, file: &'static str, after: &'static str) -> Edit {
    let (job, size, goal_milliseconds) = ("coverage of Flask", Size::Tenfold, Some(COVERAGE_GOAL));
    Edit { job, size, goal_milliseconds, ..onnx_edit(name, file, after) }
}

#[rustfmt::skip]
pub const EDITS: &[Edit] = &[
    onnx_edit("ONNX: one operator's doc", "onnx/defs/math/defs.cc", "Absolute takes one"),
    Edit { keystrokes: 1000, pause_milliseconds: 0, ..onnx_edit("ONNX: the same, without pauses", "onnx/defs/math/defs.cc", "Absolute takes one") },
    onnx_edit("ONNX: the largest file", "onnx/defs/tensor/old.cc", "The operator casts"),
    onnx_edit("ONNX: a shared helper", "onnx/defs/reduction/utils.cc", "Computes the {name}"),
    onnx_edit("ONNX: the file of shared doc strings", "onnx/defs/doc_strings.cc", "Relu takes one"),
    flask_edit("Ten Flasks: a page", "docs/api.rst", ".. autofunction:: url_for"),
    flask_edit("Ten Flasks: a module", "src/flask/helpers.py", "def url_for"),
    Edit { job: "preview rst", goal_milliseconds: None, ..onnx_edit("The rst specification", "restructuredtext.rst", "plaintext that uses simple") },
];
