//! `opdoc coverage` against what Sphinx 8.2.3 registers.

mod projects;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use opdoc_conformance::{
    Package, Python, assert_same_text, cached, corpus, opdoc, read, repository, run, succeed,
};
use serde_json::Value;

use self::projects::Group;

/// Differences that are not reported as unknown. `docs/coverage.md` explains each.
const EXPLAINED: [&str; 2] =
    ["pyparsing.pyparsing_unicode.", "celery.backends.database.models.TaskExtended."];

fn coverage(arguments: &[&dyn AsRef<OsStr>]) -> Value {
    run(opdoc().args(["coverage", "--format", "json"]).args(arguments.iter().map(|it| it.as_ref()))).json()
}

fn json(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

/// Each name with its kind, if the list gives one.
fn kinds(list: &Value) -> BTreeMap<&str, &str> {
    let items = list.as_array().into_iter().flatten();
    items
        .map(|it| (it.as_str().or(it["name"].as_str()).unwrap(), it["kind"].as_str().unwrap_or_default()))
        .collect()
}

fn names(list: &Value) -> BTreeSet<&str> {
    kinds(list).into_keys().collect()
}

fn assert_agrees(project: &str, sphinx: &Value, ours: &Value) {
    let (expected, actual) = (kinds(&sphinx["documented"]), kinds(&ours["documented"]));
    let shared = expected.iter().filter(|(name, kind)| actual.get(*name) == Some(kind)).count() as f64;
    let (precision, recall) = (100.0 * shared / actual.len() as f64, 100.0 * shared / expected.len() as f64);
    println!("{project}: {} objects, precision {precision:.2}%, recall {recall:.2}%", expected.len());
    assert!(precision >= 99.0 && recall >= 99.0, "{project}: precision {precision}, recall {recall}");

    let (expected, actual, unknown) =
        (names(&sphinx["documented"]), names(&ours["documented"]), names(&ours["unknown"]));
    let is_accounted_for =
        |name: &&&str| unknown.contains(**name) || EXPLAINED.iter().any(|it| name.starts_with(it));
    let silent: Vec<_> =
        expected.symmetric_difference(&actual).filter(|name| !is_accounted_for(name)).collect();
    assert!(silent.is_empty(), "{project}: differences that are neither unknown nor explained: {silent:?}");
    assert!(
        names(&ours["stale"]).is_disjoint(&expected),
        "{project}: an entry that Sphinx registers is called stale"
    );
}

/// Builds a copy of `project`, since Sphinx writes pages into it.
fn record(python: &Python, project: &Path, docs: &str, out: &Path, is_installed: bool) {
    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path().join("project");
    succeed(Command::new("cp").arg("-R").arg(project).arg(&copy));
    let mut command = python.command();
    if !is_installed {
        command.env("PYTHONPATH", &copy);
    }
    succeed(
        command.arg(repository().join("conformance/tests/sphinx/record.py")).arg(copy.join(docs)).arg(out),
    );
}

fn assert_group_agrees(group: &Group) {
    let pins: Vec<String> = group.projects.iter().map(|it| format!("{}=={}", it.name, it.version)).collect();
    let requirements = group.requirements.split_whitespace().chain(pins.iter().map(String::as_str));
    let python = Python::with("3.11", &requirements.chain(["sphinx==8.2.3"]).collect::<Vec<_>>());
    for project in group.projects {
        let source = Package::sdist(project.name, project.version).unpacked();
        let recorded = cached(&format!("sphinx-{}-{}", project.name, project.version), |folder| {
            record(&python, &source, project.docs, &folder.join("objects.json"), true);
        });
        let ours = coverage(&[&source, &"--search-path", &python.site_packages()]);
        assert_agrees(project.name, &json(recorded.join("objects.json")), &ours);
    }
}

#[test]
fn light_projects() {
    assert_group_agrees(&projects::LIGHT);
}

#[test]
#[ignore = "installs SciPy and Matplotlib, and Sphinx takes minutes"]
fn scientific_projects() {
    assert_group_agrees(&projects::SCIENTIFIC);
}

#[test]
#[ignore = "installs the clients of every broker and backend"]
fn celery() {
    assert_group_agrees(&projects::CELERY);
}

#[test]
fn recorded_projects_and_their_known_gaps() {
    let werkzeug = Package::wheel("werkzeug", "3.1.3");
    for (name, version, module, gaps) in [
        ("flask", "3.1.0", "flask", ""),
        ("click", "8.3.1", "click", "MissingParameter"),
        ("more-itertools", "10.7.0", "more_itertools", "AbortThread UnequalIterablesError raise_"),
    ] {
        let ours =
            coverage(&[&Package::sdist(name, version).archive(), &"--search-path", &werkzeug.archive()]);
        assert_agrees(name, &json(corpus(&format!("sphinx/{name}-{version}.json"))), &ours);
        let missing = names(&ours["missing"]).into_iter().filter_map(|it| it.rsplit_once('.'));
        let at_top: Vec<&str> = missing.filter(|(owner, _)| *owner == module).map(|(_, name)| name).collect();
        assert_eq!(at_top.join(" "), gaps);
        assert!(
            names(&ours["missing"]).iter().all(|it| !it.ends_with("jsonify") && !it.ends_with("padnone"))
        );
        assert_eq!(ours["stale"], Value::Array(Vec::new()));
    }
}

#[test]
fn recorded_cases() {
    for case in ["drift-both-ways", "private-module-reexport", "undoc-members", "unlisted-module"] {
        let folder = corpus(&format!("sphinx/cases/{case}"));
        let (expected, ours) = (json(folder.join("expected.json")), coverage(&[&folder]));
        for list in ["documented", "missing", "stale", "empty", "unknown"] {
            assert_eq!(names(&ours[list]), names(&expected[list]), "{list} of {case}");
        }
    }
}

/// The ordinary tests compare opdoc with these lists.
#[test]
fn our_cases_list_what_sphinx_registers() {
    let python = Python::with("3.11", &["sphinx==8.2.3", "myst-parser==4.0.1"]);
    for case in repository().join("conformance/tests/sphinx/cases").read_dir().unwrap() {
        let (case, out) = (case.unwrap().path(), tempfile::NamedTempFile::new().unwrap());
        record(&python, &case, "docs", out.path(), false);
        let sphinx = json(out.path());
        let lines: String =
            kinds(&sphinx["documented"]).iter().map(|(name, kind)| format!("{name} {kind}\n")).collect();
        assert_same_text(&case.display().to_string(), &lines, &read(case.join("registered.txt")));
    }
}
