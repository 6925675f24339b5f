//! `--watch`.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use notify::{Event, RecursiveMode, Watcher};
use opdoc_source::{Language, archive, paths};

use crate::{Outcome, input, output};

static IS_WATCHING: AtomicBool = AtomicBool::new(false);

/// An editor's save is several events.
const QUIET: Duration = Duration::from_millis(40);

pub fn is_watching() -> bool {
    IS_WATCHING.load(Ordering::Relaxed)
}

/// Runs `job`, and with `is_wanted` runs it again after each change below `watched`, until interrupted.
pub fn run(is_wanted: bool, watched: &[String], job: impl Fn() -> Result<Outcome>) -> Result<Outcome> {
    if !is_wanted {
        return job();
    } else if watched.iter().any(|path| path == "-") {
        bail!("--watch cannot watch standard input");
    }
    IS_WATCHING.store(true, Ordering::Relaxed);
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)?;
    let mut roots = Vec::new();
    for typed in watched {
        let root = std::fs::canonicalize(Path::new(".").join(typed))
            .with_context(|| format!("cannot watch {typed}"))?;
        // What is replaced by a rename, or removed and made again, is only seen from its folder.
        let above = root.parent().map(|parent| watcher.watch(parent, RecursiveMode::NonRecursive));
        if root.is_file() {
            above.transpose().with_context(|| format!("cannot watch {typed}"))?;
        }
        roots.push(root);
    }
    let mut watch_folders = || {
        roots.iter().filter(|root| root.is_dir()).try_for_each(|root| {
            watcher
                .watch(root, RecursiveMode::Recursive)
                .with_context(|| format!("cannot watch {}", root.display()))
        })
    };
    watch_folders()?;
    let is_input = |path: &Path| {
        roots.iter().filter_map(|root| path.strip_prefix(root).ok()).map(input::workspace_path).any(
            |within| {
                let is_read = Language::of_path(&within) != Language::Other || archive::is_archive(&within);
                within.is_empty() || is_read && !paths::is_skipped(&within)
            },
        )
    };
    let is_change = |event: &Event| !event.kind.is_access() && event.paths.iter().any(|path| is_input(path));
    loop {
        if let Err(error) = job() {
            output::say(format_args!("error: {error:#}"));
        }
        output::say("watching for changes; press Ctrl-C to stop");
        let mut burst = Vec::new();
        while burst.is_empty() {
            burst.extend(Some(events.recv()??).filter(is_change));
        }
        burst.extend(std::iter::from_fn(|| events.recv_timeout(QUIET).ok()).flatten().filter(is_change));
        // A folder that was made again is a new one to the system.
        if burst.iter().flat_map(|event| &event.paths).any(|path| roots.contains(path))
            && let Err(error) = watch_folders()
        {
            output::say(format_args!("error: {error:#}"));
        }
    }
}
