//! `cargo xtask bench`: times every job, and writes the tables of docs/benchmarks.md.

mod command_line;
mod inputs;
mod jobs;
mod peers;
mod scripts;
mod tables;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use xshell::Shell;

use self::inputs::Size;
use self::jobs::{JOBS, Job, OLDER_ONNX};
use crate::say;
use crate::site::{self, Profile};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// The command line, its peers and the floor
    Cli,
    /// The JavaScript API in Node.js
    Api,
    /// From a drop to each view of the page
    Views,
    /// From a keystroke to the updated page, and the worker's memory
    Keystrokes,
    /// What the page downloads, and the time to its first preview
    Downloads,
}

#[derive(clap::Args)]
pub struct Args {
    /// Only these parts. Only a run of everything writes docs/benchmarks.md
    parts: Vec<Part>,
    /// Only the jobs whose name holds this text
    #[arg(long, value_name = "TEXT")]
    job: Option<String>,
    /// Only inputs of this size
    #[arg(long)]
    size: Option<Size>,
    /// Leave out the other tools
    #[arg(long)]
    no_peers: bool,
    /// Measure dist/ as it stands, without building it
    #[arg(long)]
    no_build: bool,
}

/// A job on one input.
pub struct Case {
    job: &'static Job,
    size: Size,
    input: PathBuf,
    /// What a diff starts from.
    old: Option<PathBuf>,
}

#[derive(Default)]
pub struct Results {
    command_line: Vec<command_line::Measured>,
    api: Vec<scripts::Timed>,
    views: Vec<scripts::Timed>,
    typing: Vec<scripts::Typing>,
    downloads: Option<scripts::Downloads>,
}

impl Args {
    fn wants(&self, part: Part) -> bool {
        self.parts.is_empty() || self.parts.contains(&part)
    }

    fn is_everything(&self) -> bool {
        self.parts.is_empty() && self.job.is_none() && self.size.is_none() && !self.no_peers
    }

    fn cases(&self) -> Vec<Case> {
        let text = self.job.as_deref().unwrap_or_default().to_lowercase();
        let jobs = JOBS.iter().filter(|job| job.name.to_lowercase().contains(&text));
        let sizes = Size::value_variants().iter().filter(|size| self.size.is_none_or(|only| only == **size));
        let case = |job: &'static Job, size| {
            let old = job.arguments.contains("OLD").then(|| OLDER_ONNX.input(size)).flatten();
            Some(Case { job, size, input: job.subject.input(size)?, old })
        };
        jobs.flat_map(|job| sizes.clone().filter_map(move |&size| case(job, size))).collect()
    }
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let cases = args.cases();
    ensure!(!cases.is_empty(), "no job has such a name and an input of that size");
    // Everything is built before anything is timed.
    let mut command_line = args.wants(Part::Cli).then(|| command_line::Bench::new(sh)).transpose()?;
    if args.parts != [Part::Cli] {
        if !args.no_build {
            site::build(sh, Profile::Optimised)?;
        }
        scripts::prepare(sh)?;
    }

    let mut results = Results::default();
    let mut failures = 0;
    let mut attempt = |what: &str, measure: &mut dyn FnMut() -> Result<()>| {
        say(format_args!("timing {what}"));
        // Preparing an input panics when it fails, which must not cost the other rows.
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(measure));
        if let Err(error) =
            outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("its input could not be prepared")))
        {
            say(format_args!("error: {error:#}"));
            failures += 1;
        }
    };
    for case in &cases {
        attempt(&format!("{} ({})", case.job.name, tables::size_name(case.size)), &mut || {
            if let Some(bench) = &mut command_line {
                results.command_line.push(bench.measure(case, !args.no_peers)?);
            }
            if args.wants(Part::Api) {
                results.api.extend(scripts::api(sh, case)?);
            }
            if args.wants(Part::Views) {
                results.views.extend(scripts::view(sh, case)?);
            }
            if args.wants(Part::Keystrokes) {
                results.typing.extend(scripts::typing(sh, case)?);
            }
            Ok(())
        });
    }
    if args.wants(Part::Downloads) {
        attempt("the first visit", &mut || scripts::downloads(sh).map(|it| results.downloads = Some(it)));
    }

    let tables = tables::all(&results);
    tables.iter().for_each(|(name, table)| println!("\n{name}\n\n{table}"));
    if args.is_everything() {
        const PAGE: &str = "docs/benchmarks.md";
        sh.write_file(PAGE, tables::fill_in(&sh.read_file(PAGE)?, &tables)?)?;
        say(format_args!("wrote {PAGE}"));
    }
    ensure!(failures == 0, "{failures} measurements failed, and the tables lack their rows");
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
