//! `opdoc preview`: what it finds around a page, and what it refuses to read.

mod support;

use std::fs;
use std::path::Path;

use support::{Ending, opdoc, tree};

const CODE: &str = "def ebb(hours=6):\n    \"\"\"The water falls.\"\"\"\n";
const PAGE: &str = ".. autofunction:: tide.ebb\n";
const SHOWN: &str = "## `tide.ebb(hours=6)`\n\nThe water falls.\n";

fn preview(within: impl AsRef<Path>, arguments: &str) -> Ending {
    opdoc(within, &format!("preview {arguments}"))
}

#[test]
fn finds_the_code_and_the_includes_from_any_folder() {
    let project = tree(&[
        ("pyproject.toml", ""),
        ("docs/conf.py", ""),
        ("docs/api/ebb.rst", ".. include:: ../../README.rst"),
        ("README.rst", PAGE),
        ("src/tide/__init__.py", CODE),
    ]);
    for (within, page) in [("", "docs/api/ebb.rst"), ("docs/api", "ebb.rst"), ("src", "../docs/api/ebb.rst")]
    {
        assert_eq!(preview(project.path().join(within), page), (0, SHOWN.into(), String::new()));
    }
}

#[test]
fn a_lone_page_finds_the_module_beside_it_or_the_one_given() {
    let beside = tree(&[("page.rst", PAGE), ("tide.py", CODE)]);
    assert_eq!(preview(&beside, "page.rst").1, SHOWN);
    let apart = tree(&[("pages/page.rst", PAGE), ("code/tide/__init__.py", CODE)]);
    assert_eq!(preview(&apart, "pages/page.rst --package code/tide").1, SHOWN);
    assert_eq!(preview(apart.path().join("pages"), "page.rst --package ../code").1, SHOWN);
    let (status, markdown, _) = preview(&apart, "pages/page.rst");
    assert!(status == 0 && markdown.contains("Not expanded"));
}

#[test]
fn reads_nothing_outside_the_project() {
    let all = tree(&[("private.txt", "hidden words"), ("project/setup.py", ""), ("project/conf.py", "")]);
    let (project, private) = (all.path().join("project"), all.path().join("private.txt"));
    #[cfg(unix)]
    std::os::unix::fs::symlink(&private, project.join("link.txt")).unwrap();
    for name in ["../private.txt", "/../private.txt", private.to_str().unwrap(), "link.txt"] {
        for opening in [".. include::", ".. literalinclude::", ".. raw:: html\n   :file:"] {
            fs::write(project.join("page.rst"), format!("{opening} {name}\n\n{PAGE}")).unwrap();
            let (status, markdown, errors) = preview(&project, "page.rst");
            assert!(
                markdown.contains("Not included") && !(markdown + &errors).contains("hidden"),
                "{opening} {name}"
            );
            assert_eq!(status, 1);
        }
    }
}

#[test]
fn warnings_fail_only_when_strict() {
    let project = tree(&[("page.rst", "See nowhere_.")]);
    let (status, markdown, errors) = preview(&project, "page.rst");
    assert!(status == 0 && markdown == "See nowhere.\n" && errors.contains("page.rst:1:5"), "{errors}");
    assert_eq!(preview(&project, "page.rst --strict").0, 1);
}

#[test]
fn names_a_wrong_path_and_the_nearest_right_one() {
    let project = tree(&[("docs/index.rst", ""), ("tide.py", CODE)]);
    for (page, message) in
        [("doc/index.rst", "did you mean `docs/index.rst`"), ("docs", "not a page"), ("tide.py", "not a")]
    {
        let (status, _, errors) = preview(&project, page);
        assert!(status == 2 && errors.contains(message), "{errors}");
    }
}
