//! `opdoc render`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use opdoc_engine::Workspace;
use opdoc_protocol::schemas::{self, OutOfDate, Render};
use opdoc_protocol::{TextFile, counted, has_errors};
use opdoc_source::{SourceFile, parallel};

use crate::output::{self, WriteMode};
use crate::{Outcome, input, watch};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// ONNX's Operators.md and Changelog.md
    Onnx,
    /// Caffe2's Operators Catalogue
    Catalogue,
    /// TensorFlow's api_def files
    Apidef,
    /// One page that stands alone
    Html,
    Json,
}

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, wheels, zips or .tar.gz files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Only this operator: Relu, Relu-13 or ai.onnx.ml.Scaler
    #[arg(long = "op", value_name = "NAME")]
    operators: Vec<String>,
    /// Write the layout's files here, under their usual names
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing, and name each operator that is out of date in --out [default: the tree's docs folder]
    #[arg(long)]
    check: bool,
    /// [default: onnx for ONNX, catalogue otherwise]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Show ONNX's operators as they stood at this opset
    #[arg(long, value_name = "VERSION", value_parser = clap::value_parser!(i64).range(1..))]
    opset: Option<i64>,
    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    options: input::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    watch::run(args.watch, &args.paths, || run_once(args))
}

fn run_once(args: &Args) -> Result<Outcome> {
    let mut workspace = args.options.open(&args.paths)?;
    let format = args.format.map(|format| match format {
        Format::Onnx => schemas::Format::Onnx,
        Format::Catalogue => schemas::Format::Catalogue,
        Format::Apidef => schemas::Format::ApiDef,
        Format::Html => schemas::Format::Html,
        Format::Json => schemas::Format::Json,
    });
    // A check compares whole files, and then names only the operators that were asked for.
    let operators = if args.check { Vec::new() } else { args.operators.clone() };
    let main_only = args.out.is_none() && !args.check;
    let rendered = workspace.ask(Render { format, operators, opset: args.opset, main_only })?;
    output::report(workspace.files(), &rendered.problems);
    let is_whole = rendered.unresolved.is_empty() && !has_errors(&rendered.problems);

    let mut is_current = true;
    if args.check {
        is_current = check(args, &mut workspace, rendered.files)?;
    } else if let Some(folder) = &args.out {
        if !args.operators.is_empty() {
            rendered.files.iter().try_for_each(|file| refuse_to_shrink(&mut workspace, folder, file))?;
        }
        let write = |file: &TextFile| {
            output::write_file(&folder.join(&file.path), file.text.as_bytes(), WriteMode::Generated)
        };
        parallel::map(&rendered.files, write).into_iter().collect::<Result<()>>()?;
        output::say(format_args!("wrote {} to {}", counted(rendered.files.len(), "file"), folder.display()));
    } else {
        rendered.files.iter().try_for_each(|file| output::print(&file.text))?;
    }
    if !is_whole {
        output::say("the docs are incomplete: see the errors above");
    }
    Ok(Outcome::clean_if(is_whole && is_current))
}

fn saved_text(path: &Path) -> Result<Option<String>> {
    let shown = input::workspace_path(path);
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => bail!("cannot read {shown}: {error}"),
        Ok(bytes) => {
            let file = SourceFile::alone(&shown, bytes);
            match file.fault() {
                Some(fault) if file.text().is_empty() => bail!("{shown}: {}", fault.message),
                _ => Ok(Some(file.text().into())),
            }
        }
    }
}

/// Fails if the saved file holds an operator or a version that the fresh one lacks.
fn refuse_to_shrink(workspace: &mut Workspace, folder: &Path, fresh: &TextFile) -> Result<()> {
    let path = folder.join(&fresh.path);
    let Some(saved) = saved_text(&path)? else { return Ok(()) };
    // Beside an empty file, every section is out of date.
    let empty = TextFile { path: fresh.path.clone(), text: String::new() };
    let mut sections = |saved| workspace.ask(OutOfDate { fresh: empty.clone(), saved });
    let kept = sections(fresh.text.clone())?;
    if let Some(lost) = sections(saved)?.iter().find(|name| !kept.contains(name)) {
        let path = path.display();
        bail!("{path} also holds {lost}, which this would remove; leave out --op, or name another folder");
    }
    Ok(())
}

/// The folder that holds the saved docs.
fn saved_folder(args: &Args, main: &TextFile) -> Result<PathBuf> {
    let beside = args
        .paths
        .iter()
        .flat_map(|path| ["docs", "../docs", "../../docs", "."].map(|docs| Path::new(path).join(docs)));
    match args.out.clone().or_else(|| beside.into_iter().find(|folder| folder.join(&main.path).is_file())) {
        Some(folder) => Ok(folder),
        None => bail!("found no {} to check; name its folder with --out", main.path),
    }
}

/// Whether `--op` names a section, such as `ai.onnx.ml.Scaler-1`.
fn is_asked(args: &Args, section: &str) -> bool {
    let unversioned = |name: &'_ str| name.rsplit_once('-').map_or(name, |(bare, _)| bare).to_owned();
    let name = unversioned(section);
    args.operators
        .iter()
        .map(|asked| unversioned(asked))
        .any(|asked| name == asked || name.ends_with(&format!(".{asked}")))
}

fn check(args: &Args, workspace: &mut Workspace, fresh: Vec<TextFile>) -> Result<bool> {
    let Some(main) = fresh.first() else { return Ok(true) };
    let folder = saved_folder(args, main)?;
    if !args.operators.is_empty() {
        workspace.ask(Render { operators: args.operators.clone(), main_only: true, ..Render::default() })?;
    }
    let mut report = String::new();
    for fresh in fresh {
        let path = folder.join(&fresh.path);
        let shown = input::workspace_path(&path);
        let Some(saved) = saved_text(&path)? else {
            report += &format!("{shown}: missing\n");
            continue;
        };
        // Both go through the reader, so that a checkout's line ends make no difference.
        let text = SourceFile::alone("", fresh.text).text().to_owned();
        if saved == text {
            continue;
        }
        let names = workspace.ask(OutOfDate { fresh: TextFile { path: fresh.path, text }, saved })?;
        if names.is_empty() && args.operators.is_empty() {
            report += &format!("{shown}: out of date\n");
        }
        for name in names.iter().filter(|name| args.operators.is_empty() || is_asked(args, name)) {
            report += &format!("{shown}: {name} is out of date\n");
        }
    }
    output::print(&report)?;
    if report.is_empty() {
        output::say(format_args!("the docs in {} are up to date", input::workspace_path(&folder)));
    }
    Ok(report.is_empty())
}
