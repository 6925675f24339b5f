//! `opdoc diff`.

use anyhow::{Result, bail};
use opdoc_engine::{Workspace, review, schemas};
use opdoc_protocol::Severity;
use opdoc_protocol::review::{Compare, Comparison, OperatorDiff, PrintComparison, Side};
use opdoc_protocol::schemas::OperatorId;
use opdoc_source::{Language, parallel, paths};

use crate::input::{self, Opened};
use crate::{Outcome, output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// Any change
    Change,
    /// A change that breaks users, or that edits a released ONNX version in place
    Breaking,
    Never,
}

#[derive(clap::Args)]
pub struct Args {
    /// A file, a folder, a wheel, a zip or a .tar.gz file; - is standard input
    old: String,
    /// The same [default: OLD, for comparing two of its versions or opsets]
    #[arg(required_unless_present_any = ["versions", "opsets"])]
    new: Option<String>,
    /// Only this operator
    #[arg(long = "op", value_name = "NAME")]
    operators: Vec<String>,
    /// Compare these two versions of the operator that --op names
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], requires = "operators", conflicts_with_all = ["new", "opsets"])]
    versions: Option<Vec<i64>>,
    /// Compare ONNX's operators as they stood at these two opsets
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    opsets: Option<Vec<i64>>,
    /// What makes the exit status 1
    #[arg(long, value_enum, default_value = "change")]
    fail_on: FailOn,
    #[arg(long, value_enum, default_value = "text")]
    format: output::Format,
    #[command(flatten)]
    options: input::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let comparison = match &args.new {
        Some(new) => of_two_trees(args, new)?,
        None => within_one_tree(args)?,
    };
    let Comparison { added, removed, changed, .. } = &comparison;
    let is_grave = |diff: &OperatorDiff| diff.breaking || diff.changes.iter().any(|change| change.in_place);
    let mut diffs = added.iter().chain(removed).chain(changed);
    let is_clean = match args.fail_on {
        FailOn::Change => diffs.next().is_none(),
        FailOn::Breaking => !diffs.any(is_grave),
        FailOn::Never => true,
    };
    output::print(Workspace::default().ask(PrintComparison { comparison, format: args.format.into() })?)?;
    Ok(Outcome::clean_if(is_clean))
}

fn open(args: &Args, path: &str) -> Result<Opened> {
    let mut workspace = args.options.open(&[path.to_owned()])?;
    // Examples are not compared, so they need not be parsed.
    let files = workspace.files().clone();
    for file in files
        .iter()
        .filter(|it| it.language() == Language::Python && paths::file_name(it.path()) != "gen_doc.py")
    {
        workspace.files_mut().remove(file.path());
    }
    Ok(workspace)
}

fn opsets(args: &Args) -> [Option<i64>; 2] {
    [0, 1].map(|side| args.opsets.as_ref().map(|opsets| opsets[side]))
}

fn of_two_trees(args: &Args, new: &str) -> Result<Comparison> {
    if args.old == "-" && new == "-" {
        bail!("only one side can be standard input");
    }
    let (old, new) = parallel::join(|| open(args, &args.old), || open(args, new));
    let (mut old, mut new, [old_opset, new_opset]) = (old?, new?, opsets(args));
    let comparison = review::compare((&mut old, old_opset), (&mut new, new_opset))?;
    narrowed(args, comparison, &mut [old, new])
}

fn within_one_tree(args: &Args) -> Result<Comparison> {
    let mut workspace = open(args, &args.old)?;
    let registry = schemas::required_registry(&mut workspace)?;
    let [old, new] = match (&args.versions, &*args.operators) {
        (Some(versions), [typed]) => {
            let (operator, _) = schemas::find(&registry, typed)?;
            let id = |version| OperatorId {
                name: operator.name.clone(),
                domain: operator.domain.clone(),
                version,
            };
            [0, 1].map(|side| Side { operator: Some(id(Some(versions[side]))), ..Side::default() })
        }
        (Some(_), _) => bail!("`--versions` needs exactly one `--op`"),
        (None, _) => opsets(args).map(|opset| Side { opset, ..Side::default() }),
    };
    let comparison = workspace.ask(Compare { old, new })?;
    narrowed(args, comparison, &mut [workspace])
}

/// Keeps the operators of `--op`, and reports what either side could not read.
fn narrowed(args: &Args, mut comparison: Comparison, sides: &mut [Opened]) -> Result<Comparison> {
    let mut registries = Vec::new();
    for workspace in sides {
        let registry = schemas::registry(workspace)?;
        let errors = schemas::findings_in(&registry).into_iter().map(|it| it.locate(workspace.files()));
        output::report(
            workspace.files(),
            &errors.filter(|it| it.severity == Severity::Error).collect::<Vec<_>>(),
        );
        registries.push(registry);
    }
    let mut asked = Vec::new();
    for typed in &args.operators {
        let found = registries.iter().rev().map(|registry| schemas::find(registry, typed)).reduce(Result::or);
        asked.extend(found.transpose()?.map(|(operator, _)| (&operator.name, &operator.domain)));
    }
    let Comparison { added, removed, changed, unknown, .. } = &mut comparison;
    for list in [added, removed, changed, unknown] {
        list.retain(|diff| asked.is_empty() || asked.contains(&(&diff.name, &diff.domain)));
    }
    Ok(comparison)
}
