//! `opdoc lint`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use annotate_snippets::Renderer;
use anyhow::{Result, bail};
use opdoc_engine::review::{print_lint, rules_page};
use opdoc_engine::{Workspace, patch};
use opdoc_protocol::review::{Lint, LintReport, ListRules};
use opdoc_protocol::workspace::FixedFiles;
use opdoc_protocol::{counted, has_errors};
use opdoc_source::Content;

use crate::output::{self, Format, WriteMode};
use crate::{Outcome, input, watch};

/// One fix can uncover another, as a summary that is joined may then hold a tag.
const FIX_PASSES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, wheels, zips or .tar.gz files; - is standard input
    #[arg(required_unless_present_any = ["rules", "explain"], value_name = "PATH")]
    paths: Vec<String>,
    /// Run these rules in place of the default ones; `all` is every rule
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    select: Vec<String>,
    /// Run these rules as well
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    extend_select: Vec<String>,
    /// Do not run these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Lint older versions too, and not only each operator's latest
    #[arg(long)]
    all_versions: bool,
    /// Only this operator
    #[arg(long = "op", value_name = "NAME")]
    operators: Vec<String>,
    /// Apply the safe fixes, and report what remains
    #[arg(long)]
    fix: bool,
    /// Print the safe fixes as a patch, and change nothing
    #[arg(long, conflicts_with_all = ["fix", "format"])]
    diff: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// List the rules
    #[arg(long, conflicts_with = "paths")]
    rules: bool,
    /// Explain one rule, with an example
    #[arg(long, value_name = "RULE", conflicts_with_all = ["paths", "rules"])]
    explain: Option<String>,
    /// Run again whenever a file changes
    #[arg(long, conflicts_with = "fix")]
    watch: bool,
    #[command(flatten)]
    options: input::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    if args.paths.is_empty() {
        return output::print(describe_rules(args)?).map(|()| Outcome::Clean);
    }
    watch::run(args.watch, &args.paths, || run_once(args))
}

fn describe_rules(args: &Args) -> Result<String> {
    if let Some(name) = &args.explain {
        return Ok(opdoc_engine::review::rule_named(name).map_err(anyhow::Error::msg)?.markdown());
    }
    let rules = Workspace::default().ask(ListRules {})?;
    Ok(match args.format {
        Format::Markdown => rules_page(),
        Format::Json => {
            format!("{:#}\n", serde_json::json!({"version": opdoc_protocol::FORMAT_VERSION, "rules": rules}))
        }
        _ => rules.iter().map(|rule| format!("{:28}{}\n", rule.name, rule.summary)).collect(),
    })
}

fn run_once(args: &Args) -> Result<Outcome> {
    if let Some(path) =
        args.paths.iter().find(|path| args.fix && (*path == "-" || opdoc_source::archive::is_archive(path)))
    {
        bail!(
            "`--fix` cannot change {}; `--diff` prints the fixes",
            if path == "-" { "standard input" } else { path }
        );
    }
    let mut workspace = args.options.open(&args.paths)?;
    let mut settings = (*workspace.settings()?).clone();
    let lint = &mut settings.lint;
    if !args.select.is_empty() {
        (lint.select, lint.extend_select, lint.ignore) = (args.select.clone(), Vec::new(), Vec::new());
    }
    lint.ignore.retain(|rule| !args.extend_select.contains(rule));
    lint.extend_select.extend_from_slice(&args.extend_select);
    lint.ignore.extend_from_slice(&args.ignore);
    lint.all_versions |= args.all_versions;
    workspace.configure(settings);

    let query = Lint { operators: args.operators.clone() };
    let mut report = workspace.ask(query.clone())?;
    if args.fix || args.diff {
        let before = workspace.files().clone();
        let (fixed, count) = fix(&mut workspace, &query, &mut report)?;
        if args.diff {
            let patches = fixed
                .iter()
                .map(|(path, new)| patch(path, before.find(path).map(|it| it.bytes()), Some(new)));
            output::print(patches.collect::<String>())?;
            return Ok(Outcome::clean_if(fixed.is_empty()));
        }
        for (path, bytes) in &fixed {
            output::write_file(Path::new(path), bytes, WriteMode::Source)?;
        }
        output::say(format_args!("Fixed {} in {}.", counted(count, "finding"), counted(fixed.len(), "file")));
    }
    print(&workspace, &report, args.format)?;
    let is_whole = !has_errors(&report.problems);
    Ok(Outcome::clean_if(is_whole && report.findings.is_empty()))
}

/// Applies fixes to the workspace until none is left. Returns the changed files and how many findings were fixed.
fn fix(
    workspace: &mut Workspace,
    query: &Lint,
    report: &mut LintReport,
) -> Result<(BTreeMap<String, Vec<u8>>, usize)> {
    let (mut fixed, mut count) = (BTreeMap::new(), 0);
    for _ in 0..FIX_PASSES {
        let fixes: Vec<_> = report.findings.iter().filter_map(|finding| finding.fix.clone()).collect();
        if fixes.is_empty() {
            break;
        }
        count += fixes.len();
        for file in workspace.ask(FixedFiles { fixes })? {
            let language = workspace.file(&file.path)?.language();
            workspace.files_mut().set_as(&file.path, language, Content::Bytes(file.bytes.clone()));
            fixed.insert(file.path, file.bytes);
        }
        *report = workspace.ask(query.clone())?;
    }
    Ok((fixed, count))
}

fn print(workspace: &Workspace, report: &LintReport, format: Format) -> Result<()> {
    output::report(workspace.files(), &report.problems);
    let mut text = Vec::new();
    if format == Format::Text {
        let is_coloured = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
        for finding in &report.findings {
            writeln!(text, "{}\n", output::annotated(workspace.files(), finding, &renderer))?;
        }
    }
    text.extend(print_lint(report, format.into()).bytes());
    output::print(text)
}
