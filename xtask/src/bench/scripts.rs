//! Runs the scripts of `xtask/bench`, which time the JavaScript API and the page.

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use xshell::{Shell, cmd};

use super::inputs::{self, Size};
use super::jobs::Job;
use super::{Case, median};
use crate::{package, setup};

/// Beside `node_modules`, so that the scripts find their packages.
const SCRIPTS: &str = ".tools/bench";

pub struct Timed {
    pub job: &'static Job,
    pub size: Size,
    pub milliseconds: f64,
}

#[derive(Deserialize)]
pub struct Typing {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub goal_milliseconds: Option<f64>,
    pub keystrokes: u32,
    pub median: f64,
    pub percentile_95: f64,
    /// The worker's WebAssembly memory and the part in use, once the typing is under way and at its end.
    pub bytes_before: [f64; 2],
    pub bytes_after: [f64; 2],
}

#[derive(Deserialize)]
pub struct Downloads {
    pub bytes_to_first_preview: f64,
    pub bytes_in_all: f64,
    pub milliseconds_to_first_preview: f64,
}

pub fn prepare(sh: &Shell) -> Result<()> {
    setup::npm_packages(sh)?;
    setup::chromium(sh)?;
    package::pack(sh)?;
    let options =
        ["--bundle", "--platform=node", "--format=esm", "--packages=external", "--log-level=warning"];
    Ok(cmd!(sh, "esbuild xtask/bench/api.ts xtask/bench/page.ts {options...} --outdir={SCRIPTS}").run()?)
}

fn script<T: DeserializeOwned>(sh: &Shell, name: &str, plan: &serde_json::Value) -> Result<T> {
    let plan = plan.to_string();
    Ok(serde_json::from_str(&cmd!(sh, "node {SCRIPTS}/{name}.js {plan}").read()?)?)
}

/// Fewer runs where each takes seconds.
fn runs(size: Size) -> usize {
    if size == Size::Tenfold { 1 } else { 3 }
}

pub fn api(sh: &Shell, &Case { job, size, ref input, ref old }: &Case) -> Result<Option<Timed>> {
    let Some(call) = job.api else { return Ok(None) };
    let plan = serde_json::json!({ "package": package::folder(), "call": call, "input": input, "old": old });
    let times = (0..runs(size)).map(|_| script(sh, "api", &plan)).collect::<Result<_>>()?;
    Ok(Some(Timed { job, size, milliseconds: median(times) }))
}

pub fn view(sh: &Shell, &Case { job, size, ref input, ref old }: &Case) -> Result<Option<Timed>> {
    let Some(view) = job.view else { return Ok(None) };
    let old = old.as_deref().map(inputs::droppable);
    let plan = serde_json::json!({
        "measure": "view", "view": view, "input": inputs::droppable(input), "old": old, "runs": runs(size),
    });
    Ok(Some(Timed { job, size, milliseconds: median(script(sh, "page", &plan)?) }))
}

pub fn typing(sh: &Shell, case: &Case) -> Result<Vec<Typing>> {
    let input = || inputs::droppable(&case.input);
    let edits = super::jobs::EDITS.iter().filter(|edit| edit.job == case.job.name && edit.size == case.size);
    edits
        .map(|edit| {
            let plan = serde_json::json!({
                "measure": "typing", "input": input(), "view": case.job.view,
                "file": edit.file, "after": edit.after, "keystrokes": edit.keystrokes, "pause": edit.pause_milliseconds,
            });
            let measured = script(sh, "page", &plan)?;
            Ok(Typing { name: edit.name.into(), goal_milliseconds: edit.goal_milliseconds, ..measured })
        })
        .collect()
}

pub fn downloads(sh: &Shell) -> Result<Downloads> {
    script(sh, "page", &serde_json::json!({ "measure": "downloads" }))
}
