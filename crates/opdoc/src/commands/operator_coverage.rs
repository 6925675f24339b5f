//! `opdoc coverage --schemas`.

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use opdoc_protocol::has_errors;
use opdoc_protocol::review::{OperatorCoverage, PrintOperatorCoverage, TestCoverage};
use opdoc_source::{Files, Language};

use crate::{Outcome, input, output};

/// `format` is a report format's name, or `onnx`.
pub fn run(schemas: &[String], docs: &[String], format: &str, options: &input::Options) -> Result<Outcome> {
    let mut files = Files::default();
    let docs = docs.iter().map(|path| input::mount(&mut files, path)).collect::<Result<Vec<_>>>()?;
    // Schemas among the docs are examples, not operators.
    for file in files.clone().iter().filter(|file| matches!(file.language(), Language::Cpp | Language::Json))
    {
        files.remove(file.path());
    }
    let schemas = schemas.iter().map(|path| input::mount(&mut files, path)).collect::<Result<Vec<_>>>()?;
    let settings = options.settings(&files, &schemas[0])?;
    let mut workspace = input::workspace(files, settings);

    let report = workspace.ask(OperatorCoverage { docs: Some(docs) })?;
    output::report(workspace.files(), &report.problems);
    if format == "onnx" {
        let registry = opdoc_engine::schemas::registry(&mut workspace)?;
        let ml = registry.operators.iter().all(|operator| operator.domain == "ai.onnx.ml");
        output::print(workspace.ask(TestCoverage { ml })?)?;
        return Ok(Outcome::clean_if(!has_errors(&report.problems)));
    }
    let format = output::Format::from_str(format, false).map_err(|why| anyhow!(why))?.into();
    let passed = report.passed;
    output::print(workspace.ask(PrintOperatorCoverage { report, format })?)?;
    Ok(Outcome::clean_if(passed))
}
