//! Times whole processes: opdoc, its peers, and the floor under them all.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::inputs::{self, Size};
use super::jobs::{Job, OLDER_ONNX};
use super::peers::Peer;
use super::{Case, median};
use crate::{check, setup};

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

pub struct Measured {
    pub job: &'static Job,
    pub size: Size,
    pub input_bytes: u64,
    pub opdoc: Cost,
    pub floor_milliseconds: f64,
    pub peers: Vec<(Peer, Cost)>,
}

pub struct Bench<'a> {
    sh: &'a Shell,
    opdoc: PathBuf,
    scratch: xshell::TempDir,
    start_up_milliseconds: f64,
    /// By command, since jobs share peers.
    peer_costs: BTreeMap<String, Cost>,
}

impl<'a> Bench<'a> {
    pub fn new(sh: &'a Shell) -> Result<Self> {
        setup::HYPERFINE.ensure(sh)?;
        let (opdoc, scratch) = (check::release_binary(sh)?, sh.create_temp_dir()?);
        let mut bench = Self { sh, opdoc, scratch, start_up_milliseconds: 0.0, peer_costs: BTreeMap::new() };
        bench.start_up_milliseconds = bench.time(&cmd!(sh, "true").into(), 20)?.milliseconds;
        Ok(bench)
    }

    fn out(&self) -> PathBuf {
        self.scratch.path().join("out")
    }

    pub fn measure(
        &mut self,
        &Case { job, size, ref input, ref old }: &Case,
        with_peers: bool,
    ) -> Result<Measured> {
        let out = self.out();
        let mut command = Command::new(&self.opdoc);
        command.args(job.arguments.split(' ').map(|word| match (word, old) {
            ("IN", _) => input.into(),
            ("OLD", Some(old)) => old.into(),
            ("OUT", _) => out.clone().into(),
            _ => OsString::from(word),
        }));

        // Findings are normal here, but a run that gave up early would be timed as a fast one.
        self.sh.remove_path(&out)?;
        let start = Instant::now();
        let trial = opdoc_conformance::run(&mut command);
        let runs = (1.0 / start.elapsed().as_secs_f64()).clamp(3.0, 30.0) as u32;
        let written: u64 = inputs::files_in(&out).iter().map(|file| length(&out.join(file))).sum();
        let output_bytes = written + trial.stdout.len() as u64;
        ensure!(
            matches!(trial.status, Some(0 | 1)) && output_bytes > 0,
            "{command:?} failed:\n{}",
            trial.stderr
        );

        let mut sources = job.subject.sources(input);
        sources.extend(old.iter().flat_map(|old| OLDER_ONNX.sources(old)));
        let mut measured = Measured {
            job,
            size,
            input_bytes: sources.iter().map(|file| length(file)).sum(),
            opdoc: self.time(&command, runs)?,
            floor_milliseconds: self.floor(&sources, output_bytes)?,
            peers: Vec::new(),
        };
        for &peer in job.peers.iter().filter(|_| with_peers && size == Size::Real) {
            let mut command = peer.command(self.sh, job.subject, input, &out)?;
            let key = format!("{command:?}");
            if !self.peer_costs.contains_key(&key) {
                // This run also fills Python's bytecode cache.
                opdoc_conformance::succeed(&mut command);
                self.peer_costs.insert(key.clone(), self.time(&command, 3)?);
            }
            measured.peers.push((peer, self.peer_costs[&key]));
        }
        Ok(measured)
    }

    /// The median time and the peak memory of new processes.
    fn time(&self, command: &Command, runs: u32) -> Result<Cost> {
        let quoted = |word: &std::ffi::OsStr| format!("'{}'", word.to_string_lossy().replace('\'', r"'\''"));
        let words: Vec<_> =
            [command.get_program()].into_iter().chain(command.get_args()).map(quoted).collect();
        let (line, runs) = (words.join(" "), runs.to_string());
        let (report, clear) =
            (self.scratch.path().join("time.json"), format!("rm -rf {}", quoted(self.out().as_ref())));
        let options = ["--shell=none", "--style=none", "--ignore-failure", "--output=pipe"];
        cmd!(self.sh, "hyperfine {options...} --runs {runs} --prepare {clear} --export-json {report} {line}")
            .quiet()
            .ignore_stderr()
            .run()?;
        let report: serde_json::Value = serde_json::from_str(&self.sh.read_file(report)?)?;
        let result = &report["results"][0];
        let peak = result["memory_usage_byte"].as_array().and_then(|runs| runs.last()?.as_f64());
        Ok(Cost {
            milliseconds: result["median"].as_f64().context("hyperfine gave no time")? * 1e3,
            megabytes: peak.context("hyperfine gave no memory")? / 1e6,
        })
    }

    /// Starting a process, reading the sources on one thread, and writing as many bytes as opdoc does.
    fn floor(&self, sources: &[PathBuf], output_bytes: u64) -> Result<f64> {
        let output = vec![b'x'; output_bytes as usize];
        let once = |run| {
            let start = Instant::now();
            sources.iter().try_for_each(|file| fs::read(file).map(drop))?;
            let file = self.scratch.path().join(format!("floor-{run}"));
            fs::write(&file, &output)?;
            let milliseconds = start.elapsed().as_secs_f64() * 1e3;
            fs::remove_file(file).map(|()| milliseconds)
        };
        Ok(self.start_up_milliseconds + median((0..5).map(once).collect::<std::io::Result<_>>()?))
    }
}

fn length(file: &Path) -> u64 {
    fs::metadata(file).map_or(0, |metadata| metadata.len())
}
