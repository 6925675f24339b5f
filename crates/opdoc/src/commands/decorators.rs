use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use opdoc_protocol::convert::ConvertDecorators;
use opdoc_source::{Content, Files, archive, paths};

use crate::{Outcome, input, output};

const BOM: &str = "\u{feff}";

#[derive(clap::Args)]
pub struct Args {
    /// The Python file to convert
    file: String,
    /// One of the converter's own decorators, in place of AutoGraph's
    #[arg(long, value_name = "QUALIFIED.NAME")]
    drop: Vec<String>,
    /// A folder or wheel in which imports are looked up, after the file's own folder
    #[arg(long, value_name = "DIR")]
    search_path: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: input::Options,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let is_one_file = !Path::new(&args.file).is_dir() && !archive::is_archive(&args.file);
    ensure!(is_one_file, "{} is not a Python file: give one file to convert", args.file);
    let mut files = Files::default();
    let path = input::mount(&mut files, &args.file)?;
    mount_neighbours(&mut files, &path);
    let search_path =
        args.search_path.iter().map(|it| input::mount(&mut files, it)).collect::<Result<_>>()?;
    let mut settings = args.input.settings(&files, &path)?;
    if !args.drop.is_empty() {
        settings.decorators.drop = Some(args.drop.clone());
    }
    let mut workspace = input::workspace(files, settings);
    let has_bom = workspace.file(&path)?.bytes().starts_with(BOM.as_bytes());

    let conversion = workspace.ask(ConvertDecorators { path, search_path })?;
    output::report(workspace.files(), &conversion.problems);
    if conversion.problems.iter().any(|problem| matches!(&*problem.code, "syntax" | "limit")) {
        bail!("cannot convert {}: it does not parse", args.file);
    }
    match args.format {
        Format::Text => output::print(format!("{}{}", if has_bom { BOM } else { "" }, conversion.text))?,
        Format::Json => output::print(format!(
            "{:#}\n",
            serde_json::json!({
                "version": conversion.version,
                "source": conversion.source,
                "imports": conversion.imports,
                "assumed": conversion.assumed,
                "decorators": conversion.decorators,
                "problems": conversion.problems,
            })
        ))?,
    }
    Ok(Outcome::clean_if(conversion.problems.is_empty()))
}

/// Adds what the script could import from where it lies. That folder may be a home folder, so of its
/// subfolders only packages and those that the script names are listed.
fn mount_neighbours(files: &mut Files, script: &str) {
    let text = files.find(script).map(|file| file.text().to_owned()).unwrap_or_default();
    let words: BTreeSet<&str> = text.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    let is_package = |folder: &Path| folder.join("__init__.py").is_file();
    let mut folder = paths::parent(script);
    while !matches!(paths::file_name(folder), "" | "..") && is_package(Path::new(folder)) {
        folder = paths::parent(folder);
    }
    // A neighbour that cannot be read makes imports from it assumed, and nothing worse.
    for entry in Path::new(".").join(folder).read_dir().into_iter().flatten().flatten() {
        let (name, location) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let path = paths::join(folder, &name);
        if location.is_dir() && (is_package(&location) || words.contains(&*name)) {
            let _ = input::mount(files, &path);
        } else if matches!(paths::extension(&name), "py" | "pyi") && location.is_file() && path != script {
            files.set(&path, Content::Lazy(Box::new(move || input::read(&location))));
        }
    }
}
