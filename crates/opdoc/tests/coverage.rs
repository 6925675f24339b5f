mod support;

use std::fs;

use support::{Ending, opdoc, tree};
use tempfile::TempDir;

fn project() -> TempDir {
    tree(&[
        ("lib/pyproject.toml", ""),
        ("lib/API.rst", ".. autoclass:: pkg.Kept\n   :inherited-members:\n"),
        ("lib/docs/index.rst", ".. include:: ../API.rst\n.. include:: ../../outside.rst\n"),
        ("lib/src/pkg/__init__.py", "import dep\nclass Kept(dep.Base):\n    'K'\ndef gap():\n    'G'\n"),
        ("outside.rst", ".. function:: leaked\n"),
        ("site/dep.py", "class Base:\n    def inherited(self):\n        'I'\n"),
    ])
}

fn run(project: &TempDir, within: &str, arguments: &str) -> Ending {
    opdoc(project.path().join(within), &format!("coverage {arguments}"))
}

#[test]
fn prints_the_diff_and_says_what_it_chose() {
    let (status, out, errors) = run(&project(), "lib", "--search-path ../site");
    assert_eq!(status, 1);
    assert!(errors.starts_with("Compared pkg (src/pkg) with 1 page in docs.\n"), "{errors}");
    assert_eq!(
        out,
        "Missing (1)
+ pkg.gap (function)  src/pkg/__init__.py:4
    add `.. autofunction:: pkg.gap` to API.rst

Module  Covered  Missing  Stale  Empty  Unknown       %
pkg           1        1      0      0        0    50.0

50.0% covered (1 of 2 public objects): 1 missing, 0 stale, 0 empty, 0 unknown.
"
    );
}

#[test]
fn every_way_of_naming_the_project_gives_the_same_entries() {
    let project = project();
    let top = project.path().display();
    for (within, arguments) in [
        ("", "lib --search-path site".to_owned()),
        ("", "lib --docs docs --search-path site".into()),
        ("", "--docs lib/docs --package lib/src/pkg --search-path site".into()),
        ("", "--docs lib/docs/index.rst --package lib/src --search-path site/".into()),
        ("lib", "./ --search-path ../site".into()),
        ("lib/docs", ".. --search-path ../../site".into()),
        ("lib/docs", "--docs . --package ../src/pkg --search-path ../../site".into()),
        ("site", format!("--docs {top}/lib/docs --search-path .")),
        ("site", format!("{top}/lib --search-path {top}/site")),
    ] {
        let (_, out, errors) = run(&project, within, &format!("{arguments} --format json"));
        let json: serde_json::Value = serde_json::from_str(&out).expect(&errors);
        let names = |list: &str| {
            json[list].as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(names("documented"), ["pkg.Kept", "pkg.Kept.inherited"], "{arguments}");
        assert_eq!(names("missing"), ["pkg.gap"], "{arguments}");
    }
}

#[test]
fn finds_the_project_from_within_its_docs() {
    let project = project();
    fs::write(project.path().join("lib/docs/conf.py"), "").unwrap();
    let (status, out, _) = run(&project, "lib/docs", "");
    assert!(status == 1 && out.contains("+ pkg.gap"), "{out}");
}

#[test]
fn flags_decide_the_exit_status() {
    let project = project();
    let status = |arguments| run(&project, "lib", arguments).0;
    assert_eq!(["--fail-under 50", "--fail-under 51", "--fail-under 101"].map(status), [0, 1, 2]);
    assert_eq!(
        ["--ignore pkg.gap", "--ignore pkg.gap --ignore pkg.gone", "--format onnx"].map(status),
        [0, 1, 2]
    );
    assert_eq!(
        ["--baseline b.json", "--baseline b.json --write-baseline", "--baseline b.json"].map(status),
        [2, 0, 0]
    );
}

#[test]
fn writing_a_baseline_destroys_no_other_file() {
    let project = project();
    assert_eq!(run(&project, "lib", "--write-baseline --baseline API.rst").0, 2);
    assert!(fs::read_to_string(project.path().join("lib/API.rst")).unwrap().contains("autoclass"));
}

#[test]
fn a_wrong_path_names_the_right_one() {
    let (status, _, errors) = run(&project(), "lib", "--docs dosc");
    assert_eq!((status, errors.as_str()), (2, "error: dosc does not exist; did you mean `docs`?\n"));
}

#[test]
fn a_package_given_by_its_name_is_answered_with_its_path() {
    let project = support::tree(&[("setup.py", ""), ("docs/a.rst", ""), ("src/shop/__init__.py", "")]);
    for command in ["coverage", "preview docs/a.rst"] {
        let (status, _, errors) = support::opdoc(&project, &format!("{command} --package shop"));
        assert!(status == 2 && errors.ends_with("did you mean `src/shop`?\n"), "{errors}");
    }
}
