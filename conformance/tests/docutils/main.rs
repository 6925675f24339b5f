//! Our parser against docutils, on every reStructuredText page of real projects.
//!
//! `OPDOC_RST_FOLDER` compares the pages below a folder instead.

mod outline;
#[expect(dead_code, reason = "only the names of the projects are needed here")]
#[path = "../sphinx/projects.rs"]
mod projects;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use opdoc_conformance::{Package, Python, repository, succeed};
use opdoc_source::{Content, Files};
use opdoc_sphinx::dialect;

const CORPUS: [(&str, &str); 3] = [("flask", "3.1.0"), ("click", "8.3.1"), ("more-itertools", "10.7.0")];

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let pages = entries.flat_map(|path| if path.is_dir() { pages_under(&path) } else { vec![path] });
    pages.filter(|path| path.extension().is_some_and(|extension| extension == "rst")).collect()
}

/// docutils' outline of each page, by its path.
fn docutils_outlines(pages: &[PathBuf]) -> serde_json::Value {
    let list = tempfile::NamedTempFile::new().unwrap();
    fs::write(&list, pages.iter().map(|page| format!("{}\n", page.display())).collect::<String>()).unwrap();
    let mut command = Python::with("3.11", &["sphinx==8.2.3", "docutils==0.21.2"]).command();
    command.arg(repository().join("conformance/tests/docutils/outline.py")).stdin(File::open(&list).unwrap());
    succeed(&mut command).json()
}

/// The first place where the two outlines of a page part.
fn difference(page: &Path, expected: &[&str]) -> Option<String> {
    let mut files = Files::default();
    let id = files.set("page.rst", Content::Bytes(fs::read(page).unwrap()));
    let is_foreign =
        |name: &str| expected.iter().any(|line| line.trim().strip_prefix("foreign ") == Some(name));
    let actual = outline::of(&dialect::parse_file(&files[id]).blocks, &is_foreign);
    let pairs = (0..expected.len().max(actual.len())).map(|at| (expected.get(at).copied(), actual.get(at)));
    let (theirs, ours) = pairs.into_iter().find(|(theirs, ours)| *theirs != ours.map(String::as_str))?;
    Some(format!("{}\n  docutils: {theirs:?}\n  opdoc:    {ours:?}", page.display()))
}

#[test]
fn agrees_with_docutils_on_structure_and_text() {
    let folders = match std::env::var_os("OPDOC_RST_FOLDER") {
        Some(folder) => vec![folder.into()],
        None => {
            let further = [projects::LIGHT, projects::SCIENTIFIC, projects::CELERY]
                .map(|group| group.projects)
                .into_iter()
                .flatten();
            let all = CORPUS.into_iter().chain(further.map(|project| (project.name, project.version)));
            all.map(|(name, version)| Package::sdist(name, version).unpacked()).collect()
        }
    };
    let pages: Vec<PathBuf> = folders.iter().flat_map(|folder| pages_under(folder)).collect();
    let outlines = docutils_outlines(&pages);
    let differences = pages.iter().filter_map(|page| {
        let lines = outlines[page.to_str().unwrap()].as_array().unwrap();
        difference(page, &lines.iter().map(|line| line.as_str().unwrap()).collect::<Vec<_>>())
    });
    let differences: Vec<String> = differences.collect();
    println!("{}", differences.join("\n"));
    println!("{} of {} pages agree with docutils", pages.len() - differences.len(), pages.len());
    assert!(!pages.is_empty() && differences.len() * 100 <= pages.len());
}
