//! The command line: it finds files, asks the engine, and prints or writes the answers.

mod commands;
mod input;
mod memory;
mod output;
mod watch;

use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};

/// Reference docs and docs coverage from source text, with nothing compiled or imported.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 clean, 1 findings or out-of-date files, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print, write or check operator docs
    Render(commands::render::Args),
    /// Compare docs with code
    Coverage(commands::coverage::Args),
    /// Print an rst or MyST page as Markdown, with autodoc expanded
    Preview(commands::preview::Args),
    /// Find defects in operator docs
    Lint(commands::lint::Args),
    /// Show what changed between two trees, operator by operator
    Diff(commands::diff::Args),
    /// Move TensorFlow's .Doc text into ApiDef files
    Migrate(commands::migrate::Args),
    /// Convert a Python file's decorators and find the imports that they need
    Decorators(commands::decorators::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command that could run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Clean,
    Findings,
}

impl Outcome {
    fn clean_if(is_clean: bool) -> Self {
        if is_clean { Self::Clean } else { Self::Findings }
    }
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    opdoc_source::parallel::work_on_this_thread().context("cannot start threads")?;
    match command {
        Command::Render(args) => commands::render::run(&args),
        Command::Coverage(args) => commands::coverage::run(&args),
        Command::Preview(args) => commands::preview::run(&args),
        Command::Lint(args) => commands::lint::run(&args),
        Command::Diff(args) => commands::diff::run(&args),
        Command::Migrate(args) => commands::migrate::run(&args),
        Command::Decorators(args) => commands::decorators::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "opdoc", &mut script);
            output::print(script).map(|()| Outcome::Clean)
        }
    }
}

fn main() -> ExitCode {
    memory::share_c_heap();
    match run(Cli::parse().command) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            output::say(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
