use opdoc_protocol::schemas::{Complete, Cursor};

use crate::*;

const CODE: &str = "def f(): 'F'\ndef g(): 'G'\nclass C:\n    'C'\n    def m(self): 'M'\n";

#[test]
fn directives_in_comments_and_code_do_not_count() {
    let page = ".. module:: pkg\n\n..\n   .. autofunction:: f\n\n::\n\n   .. autoclass:: C\n\n.. only:: html\n\n   .. autofunction:: g\n";
    assert_eq!(names(&report_on(page, CODE).documented), "pkg g");
}

#[test]
fn a_native_myst_fence_registers_nothing_and_says_so() {
    let report = report(&[("docs/api.md", "```{autofunction} pkg.f\n```\n"), ("pkg/__init__.py", CODE)]);
    assert_eq!(names(&report.documented), "");
    assert_eq!(report.problems[0].code, "myst-autodoc");
}

#[test]
fn includes_end_and_stay_within_the_project() {
    let report = report(&[
        ("p/docs/index.rst", ".. include:: a.inc\n.. include:: ../../secret.rst\n"),
        (
            "p/docs/a.inc",
            ".. autofunction:: pkg.f\n.. include:: a.inc\n.. include:: a.inc\n   :start-line: 0\n",
        ),
        ("p/pkg/__init__.py", CODE),
    ]);
    assert_eq!(names(&report.documented), "f");
    let messages: Vec<&str> = report.problems.iter().map(|it| it.message.as_str()).collect();
    for part in ["outside the project", "includes itself", "limit"] {
        assert!(messages.iter().any(|it| it.contains(part)), "{part} in {messages:?}");
    }
}

#[test]
fn a_base_in_another_package_is_unknown_until_it_is_on_the_search_path() {
    let files = [
        ("docs/index.rst", ".. autoclass:: pkg.C\n   :members:\n   :inherited-members:\n"),
        ("pkg/__init__.py", "from other import Base\nclass C(Base):\n    'C'\n    def over(self): pass\n"),
        ("opdoc.toml", "coverage.search-path = ['deps']"),
        ("deps/other.py", "class Base:\n    def over(self): 'O'\n    def more(self): 'M'\n"),
    ];
    let without = report(&files[..2]);
    assert_eq!(
        [&without.documented, &without.unknown, &without.missing].map(|it| names(it)),
        ["C", "C C.over", ""]
    );
    assert_eq!(names(&report(&files).documented), "C C.more C.over");
}

#[test]
fn completes_names_that_lack_an_entry_first() {
    let complete = |page: &str| {
        let mut workspace = workspace(&[("index.rst", page), ("pkg/__init__.py", CODE)]);
        let found = workspace
            .ask(Complete { cursor: Cursor { file: "index.rst".into(), offset: page.len() as u32 } })
            .unwrap();
        found.options.into_iter().map(|it| it.label).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(complete(".. module:: pkg\n.. autofunction:: f\n.. autofunction:: "), "g f");
    assert_eq!(complete(".. autoclass:: pkg.C\n\n   .. automethod:: "), "m");
    assert_eq!(complete(".. autoclass:: pkg."), "C");
    assert_eq!(complete(".. automodule:: "), "pkg");
    assert_eq!(complete("Prose "), "");
}
