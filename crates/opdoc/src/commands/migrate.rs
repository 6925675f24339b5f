use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use opdoc_protocol::convert::{Migrate, Migration};
use opdoc_protocol::{counted, has_errors};
use opdoc_source::{Files, parallel};

use crate::output::{self, WriteMode};
use crate::{Outcome, input};

#[derive(clap::Args)]
pub struct Args {
    /// C++ files or folders that register ops
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
    /// The folder of api_def_*.pbtxt files
    #[arg(long, value_name = "DIR")]
    api_defs: Option<String>,
    /// Leave this op alone
    #[arg(long, value_name = "OP", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Make the changes, and print no patch
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    input: input::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut workspace = args.input.open(&args.paths)?;
    let mut settings = (*workspace.settings()?).clone();
    let folder = args.api_defs.clone().or(settings.migrate.api_defs.clone());
    let folder = folder.context("say where the ApiDef files belong, with --api-defs DIR")?;
    let folder = input::workspace_path(Path::new(&folder));
    let on_disk = Path::new(".").join(&folder);
    if on_disk.exists() {
        ensure!(on_disk.is_dir(), "{folder} is not a folder");
        input::mount(workspace.files_mut(), &folder)?;
    }
    settings.migrate.exclude.extend(args.exclude.iter().cloned());
    workspace.configure(settings);

    let migration = workspace.ask(Migrate { api_defs: Some(folder), side_by_side: 0 })?;
    output::report(workspace.files(), &migration.problems);
    if args.write {
        write(workspace.files(), &migration)?;
    } else {
        output::print(&migration.patch)?;
    }
    output::say(summary(&migration, args.write));
    Ok(Outcome::clean_if(!has_errors(&migration.problems)))
}

/// No source loses a doc before every new file is on disk.
fn write(files: &Files, migration: &Migration) -> Result<()> {
    let check_unchanged = |path: &str| {
        let Ok(saved) = fs::read(path) else {
            bail!("cannot rewrite {path}: it is not a file on disk; unpack or save it first");
        };
        ensure!(files.find(path).is_some_and(|file| file.bytes() == saved), "{path} has changed; run again");
        Ok(())
    };
    migration.edited.iter().try_for_each(|file| check_unchanged(&file.path))?;
    parallel::map(&migration.created, |file| {
        output::write_file(Path::new(&file.path), &file.bytes, WriteMode::New)
    })
    .into_iter()
    .collect::<Result<()>>()?;
    for file in &migration.edited {
        check_unchanged(&file.path)?;
        output::write_file(Path::new(&file.path), &file.bytes, WriteMode::Source)?;
    }
    Ok(())
}

fn summary(migration: &Migration, is_written: bool) -> String {
    if migration.created.is_empty() && migration.edited.is_empty() {
        return "Nothing to change.".into();
    }
    let (files, docs) =
        (counted(migration.created.len(), "ApiDef file"), counted(migration.moved.len(), "doc"));
    let sources = counted(migration.edited.len(), "source");
    if is_written {
        format!("Created {files} and removed {docs} from {sources}.")
    } else {
        format!("With --write, this creates {files} and removes {docs} from {sources}.")
    }
}
