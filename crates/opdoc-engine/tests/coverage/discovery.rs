use opdoc_protocol::workspace::SetText;

use crate::*;

const F: &str = "def f(): 'F'\ndef g(): 'G'";

#[test]
fn finds_a_src_layout_and_leaves_tests_and_examples_aside() {
    let report = report(&[
        ("p-1.0/README.rst", ".. autofunction:: pkg.g"),
        ("p-1.0/doc/source/conf.py", "exclude_patterns = ['old']"),
        ("p-1.0/doc/source/index.rst", ".. autofunction:: pkg.f"),
        ("p-1.0/doc/source/old/api.rst", ".. autofunction:: pkg.gone"),
        ("p-1.0/examples/demo/__init__.py", F),
        ("p-1.0/setup.py", F),
        ("p-1.0/src/pkg/__init__.py", F),
        ("p-1.0/src/pkg/tests/test_f.py", F),
        ("p-1.0/tests/__init__.py", F),
    ]);
    assert_eq!(
        report.chosen.summary,
        "Compared pkg (p-1.0/src/pkg) with 1 page in p-1.0/doc/source, configured by p-1.0/doc/source/conf.py."
    );
    assert_eq!([names(&report.missing), names(&report.stale)], ["g", ""]);
}

#[test]
fn finds_a_namespace_package() {
    let report = report(&[("docs/a.rst", ".. autofunction:: ns.lib.f"), ("src/ns/lib/__init__.py", F)]);
    assert_eq!([names(&report.documented), names(&report.missing)], ["ns.lib.f", "ns.lib.g"]);
}

#[test]
fn finds_a_single_module() {
    let report = report(&[
        ("docs/a.rst", ".. autofunction:: one.f"),
        ("one.py", F),
        ("noxfile.py", F),
        ("release.py", F),
    ]);
    assert_eq!(names(&report.missing), "one.g");
}

#[test]
fn an_unpacked_wheel_meets_loose_pages() {
    let report = report(&[
        ("api.rst", ".. autofunction:: pkg.f"),
        ("pkg/__init__.py", F),
        ("pkg-1.dist-info/METADATA", ""),
    ]);
    assert_eq!(names(&report.missing), "g");
}

#[test]
fn a_pasted_file_is_the_module_that_the_pasted_page_names() {
    for (page, missing) in [
        (".. currentmodule:: my.lib\n.. autofunction:: f", "my.lib.g"),
        (".. autofunction:: lib.f", "lib.g"),
        (".. autofunction:: f", "two.g"),
    ] {
        let mut workspace = workspace(&[]);
        workspace.ask(SetText { path: "one.cc".into(), text: page.into() }).unwrap();
        workspace.ask(SetText { path: "two.cc".into(), text: F.into() }).unwrap();
        let report = workspace.ask(Coverage::default()).unwrap();
        assert_eq!([names(&report.missing), names(&report.stale), names(&report.unknown)], [missing, "", ""]);
    }
}

#[test]
fn says_what_is_lacking() {
    let message = |files| workspace(files).ask(Coverage::default()).unwrap_err().message;
    assert!(message(&[("a.py", F)]).contains("no Sphinx pages"));
    assert!(
        message(&[("a.py", F), ("README.md", "# A"), ("PKG-INFO", "")])
            .contains("no Sphinx pages: there is no conf.py")
    );
    let by_name = [("a.rst", ""), ("src/shop/__init__.py", F), ("opdoc.toml", "coverage.package = ['shop']")];
    assert!(message(&by_name).ends_with("did you mean `src/shop`?"));
    assert!(message(&[("a.rst", "")]).contains("no Python"));
    assert!(
        message(&[("a.rst", ""), ("a.py", F), ("opdoc.toml", "coverage.include = ['b.*']")])
            .contains("matches no")
    );
    let mistyped = [("docs/a.rst", ""), ("a.py", F), ("opdoc.toml", "coverage.docs = ['dosc']")];
    assert!(message(&mistyped).ends_with("did you mean `docs`?"));
}
