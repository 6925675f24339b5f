//! `opdoc coverage`: Sphinx pages against Python code.

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;
use opdoc_engine::coverage::path_of_package;
use opdoc_engine::did_you_mean;
use opdoc_protocol::Failure;
use opdoc_protocol::coverage::{CoverageBaseline, Lack, PrintCoverage};
use opdoc_protocol::settings::Settings;
use opdoc_source::{Files, Language, paths};

use crate::output::{self, WriteMode};
use crate::{Outcome, input};

const DEFAULT_BASELINE: &str = "opdoc-baseline.json";
pub const PROJECT_MARKERS: [&str; 5] = ["pyproject.toml", "setup.py", "setup.cfg", "opdoc.toml", ".git"];

#[derive(clap::Args)]
pub struct Args {
    /// The project: a folder or a source distribution [default: the current folder]
    #[arg(conflicts_with = "schemas")]
    root: Option<String>,
    /// A folder of pages, or one page [default: found within ROOT]
    #[arg(long, value_name = "DIR")]
    docs: Vec<String>,
    /// A package, or a folder or wheel that holds packages [default: found within ROOT]
    #[arg(long, value_name = "DIR", conflicts_with = "schemas")]
    package: Vec<String>,
    /// A folder or wheel of other packages, read for base classes and re-exports
    #[arg(long, value_name = "DIR", conflicts_with = "schemas")]
    search_path: Vec<String>,
    /// Excuse names that match, and all within them; `*` stops at a dot and `**` does not
    #[arg(long, value_name = "PATTERN", conflicts_with = "schemas")]
    ignore: Vec<String>,
    /// Tolerate missing and empty entries while coverage is at least this
    #[arg(long, value_name = "PERCENT", conflicts_with = "schemas")]
    fail_under: Option<f64>,
    /// Fail only on findings that this file does not list
    #[arg(long, value_name = "FILE", conflicts_with = "schemas")]
    baseline: Option<String>,
    /// Record today's findings in the baseline file [default: opdoc-baseline.json]
    #[arg(long, conflicts_with_all = ["schemas", "watch"])]
    write_baseline: bool,
    /// Report what these operator schemas' docs lack, and not a Python project's
    #[arg(long, value_name = "PATH", num_args = 1..)]
    schemas: Vec<String>,
    /// How to print the report; `onnx`, only with --schemas, is the node part of TestCoverage.md
    #[arg(long, default_value = "text", value_parser = ["text", "json", "markdown", "github", "onnx"])]
    format: String,
    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    options: input::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut watched = [&args.schemas[..], &args.docs, &args.package].concat();
    if args.schemas.is_empty() {
        watched.extend(project_folder(args).map(|root| if root.is_empty() { ".".into() } else { root }));
    }
    crate::watch::run(args.watch, &watched, || match args.schemas.is_empty() {
        true => compare(args),
        false => super::operator_coverage::run(&args.schemas, &args.docs, &args.format, &args.options),
    })
}

fn compare(args: &Args) -> Result<Outcome> {
    let Ok(format) = output::Format::from_str(&args.format, false) else {
        bail!("`--format {}` needs `--schemas`", args.format);
    };
    let (mut files, mut settings) = open(args)?;
    let baseline = args.baseline.clone().or(settings.coverage.baseline.take());
    if args.write_baseline {
        let path = baseline.unwrap_or(DEFAULT_BASELINE.into());
        let text = input::workspace(files, settings).ask(CoverageBaseline {}).map_err(with_advice)?;
        refuse_to_overwrite(&path)?;
        output::write_file(Path::new(&path), text.as_bytes(), WriteMode::Source)?;
        output::say(format_args!("Wrote {path}. With `--baseline {path}`, only new findings fail."));
        return Ok(Outcome::Clean);
    }
    if let Some(path) = baseline {
        let hint = |error: anyhow::Error| anyhow::anyhow!("{error} (`--write-baseline` creates a baseline)");
        settings.coverage.baseline = Some(input::mount(&mut files, &path).map_err(hint)?);
    }
    let mut workspace = input::workspace(files, settings);
    let printed = workspace.ask(PrintCoverage { format: format.into() }).map_err(with_advice)?;
    output::say(&printed.chosen.summary);
    output::report(workspace.files(), &printed.problems);
    output::print(printed.text)?;
    Ok(Outcome::clean_if(printed.passed))
}

fn with_advice(mut failure: Failure) -> Failure {
    failure.message += match Lack::of(&failure) {
        Some(Lack::Pages) => "; if the docs are elsewhere, name their folder with --docs",
        Some(Lack::Code) => "; name its folder with --package",
        None => "",
    };
    failure
}

/// Refuses a `--package` that gives the name to import, where its path is wanted.
pub fn refuse_import_name(files: &Files, typed: &str) -> Result<()> {
    match path_of_package(files, typed).filter(|_| !Path::new(typed).exists()) {
        Some(path) => bail!("--package takes a path, and {typed} does not exist{}", did_you_mean(Some(path))),
        None => Ok(()),
    }
}

/// A slip of the hand must not turn some other file into a baseline.
fn refuse_to_overwrite(path: &str) -> Result<()> {
    let old = String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
    if !old.trim().is_empty()
        && !["\"version\"", "\"missing\"", "\"stale\""].iter().all(|key| old.contains(key))
    {
        bail!("{path} exists and is not a baseline; remove it, or name another file");
    }
    Ok(())
}

/// ROOT, or else the project around the paths that were given, since pages include files from all over it.
fn project_folder(args: &Args) -> Option<String> {
    let Some(first) = args.docs.first().or(args.package.first()).filter(|_| args.root.is_none()) else {
        // Where `make html` is run, the project is a folder or two above.
        let has_marker =
            |folder: &&str| PROJECT_MARKERS.iter().any(|name| Path::new(folder).join(name).exists());
        let around =
            ["", "..", "../.."].into_iter().filter(|_| Path::new("conf.py").is_file()).find(has_marker);
        let real = around.filter(|it| !it.is_empty()).and_then(|it| Path::new(it).canonicalize().ok());
        return args.root.clone().or(real.map(|it| input::workspace_path(&it))).or(Some(String::new()));
    };
    let first = input::workspace_path(Path::new(first));
    let above = || std::iter::successors(Some(first.clone()), |path| Some(paths::join(path, "..")));
    let is_project =
        |folder: &String| PROJECT_MARKERS.iter().any(|name| Path::new(folder).join(name).exists());
    let is_here = !first.is_empty() && !first.starts_with("..") && Path::new(&first).is_relative();
    let nearby = above().take(if is_here { first.split('/').count() + 1 } else { 4 }).find(is_project);
    // With one of the two left to find, it is looked for here, or else beside the other.
    let fallback = if is_here { Some(String::new()) } else { above().nth(1) };
    nearby.or(fallback.filter(|_| args.docs.is_empty() || args.package.is_empty()))
}

/// A path as the workspace spells it if it lies within `root`, however either was typed.
fn spelled_within(root: &str, path: &str) -> Option<String> {
    let real = |path: &str| Path::new(".").join(path).canonicalize().ok();
    match real(path) {
        Some(path) => Some(paths::join(root, &input::workspace_path(path.strip_prefix(real(root)?).ok()?))),
        None => Some(paths::join(root, path)),
    }
}

fn open(args: &Args) -> Result<(Files, Settings)> {
    let mut files = Files::default();
    let root = project_folder(args).map(|root| input::mount(&mut files, &root)).transpose()?;
    let near = root.clone().or(args.docs.first().cloned()).unwrap_or_default();
    let mut settings = args.options.settings(&files, &near)?;
    let coverage = &mut settings.coverage;
    for (setting, flags) in [(&mut coverage.docs, &args.docs), (&mut coverage.package, &args.package)] {
        if !flags.is_empty() {
            setting.clone_from(flags);
        }
    }
    coverage.search_path.extend(args.search_path.iter().cloned());
    coverage.ignore.extend(args.ignore.iter().cloned());
    coverage.fail_under = args.fail_under.or(coverage.fail_under);
    for path in coverage.docs.iter_mut().chain(&mut coverage.package).chain(&mut coverage.search_path) {
        let known = root.as_ref().and_then(|root| spelled_within(root, path));
        let is_mounted = |known: &String| {
            files.under(known).next().is_some()
                || files.find(known).is_some_and(|it| it.language() != Language::Other)
        };
        *path = match known.filter(is_mounted) {
            Some(known) => known,
            None => {
                if args.package.contains(path) {
                    refuse_import_name(&files, path)?;
                }
                input::mount(&mut files, path)?
            }
        };
    }
    // Pages that lie elsewhere must not widen the search for packages.
    let is_elsewhere = |root: &String| coverage.docs.iter().any(|docs| spelled_within(root, docs).is_none());
    if let Some(root) = root.filter(|root| coverage.package.is_empty() && is_elsewhere(root)) {
        coverage.package.push(root);
    }
    Ok((files, settings))
}
