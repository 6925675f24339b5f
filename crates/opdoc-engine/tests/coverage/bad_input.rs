use std::sync::LazyLock;

use opdoc_protocol::schemas::{Complete, Cursor};
use opdoc_source::Content;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

const PAGE: &str =
    ".. autofunction:: pkg.bad.f\n.. autofunction:: pkg.good.g\n.. autofunction:: pkg.good.gone\n";

#[test]
fn what_a_broken_file_might_define_is_unknown() {
    for (bytes, code) in
        [(&b"def (:\n"[..], "syntax"), (b"# coding: latin-1\nx = '\xe9'\n", "unreadable-file")]
    {
        let mut workspace =
            workspace(&[("a.rst", PAGE), ("pkg/__init__.py", ""), ("pkg/good.py", "def g(): 'G'")]);
        workspace.files_mut().set("pkg/bad.py", Content::Bytes(bytes.into()));
        let report = workspace.ask(Coverage::default()).unwrap();
        assert_eq!(
            [&report.documented, &report.stale, &report.unknown].map(|it| names(it)),
            ["good.g", "good.gone", "bad bad.f"]
        );
        assert_eq!(
            (report.problems[0].code.as_str(), report.problems[0].place.file.as_str()),
            (code, "pkg/bad.py")
        );
    }
}

#[test]
fn a_reexport_is_only_as_good_as_its_source() {
    let with = |core| {
        let report = report(&[
            ("a.rst", ".. autofunction:: pkg.f"),
            ("pkg/__init__.py", "from ._core import f"),
            ("pkg/_core.py", core),
        ]);
        [&report.stale, &report.unknown].map(|it| names(it))
    };
    assert_eq!(with("def renamed(): 'R'"), ["f", ""]);
    assert_eq!(with("def (:"), ["", "f"]);
    assert_eq!(with("def f(:\n    'F'"), ["", "f"]);
}

#[test]
fn cycles_and_deep_chains_end() {
    let mut files =
        vec![("a.rst".to_owned(), ".. automodule:: pkg\n   :members:\n   :imported-members:\n".to_owned())];
    files.push(("pkg/__init__.py".into(), "from .m0 import *\nclass A:\n    'A'\nA.A = A\nA.B = A".into()));
    files.extend((0..500).map(|n| {
        (
            format!("pkg/m{n}.py"),
            format!("from .m{} import *\nfrom pkg import *\ndef f{n}(): 'F'", (n + 1) % 500),
        )
    }));
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    assert!(names(&report(&files).documented).contains("f0"));
}

#[test]
fn code_that_grows_without_bound_ends() {
    let doubling = |first: &str, step: &str| format!("{first}\n{}", format!("{step}\n").repeat(40));
    for code in [
        doubling("x = 'ab'", "x = x + x"),
        doubling("x = ['a']", "x += x"),
        doubling("x = ['a']", "x = [*x, *x]"),
        doubling("x = 'aa'", "x = x.replace('a', x)"),
        doubling("x = '{0}{0}'", "x = x.format(x)"),
        doubling("x = 1", &"x = classmethod(x); ".repeat(100)) + "class C:\n    m = x",
        doubling("import functools\ndef x(): pass", &"x = functools.partial(x); ".repeat(100)),
        doubling("class x: pass", "class x(x): pass\nclass y(x, x): pass"),
        format!("class C:\n    'C'\n{}", (0..3).map(|n| format!("C.a{n} = C\n")).collect::<String>()),
        format!(
            "class A:\n    'A'\n{}",
            (0..4).map(|n| format!("class C{n}(A): pass\nA.C{n} = C{n}\n")).collect::<String>()
        ),
    ] {
        let page = ".. automodule:: pkg\n   :members:\n   :undoc-members:\n   :inherited-members:";
        assert_eq!(report_on(page, &code).documented[0].name, "pkg");
    }
}

#[test]
fn docstrings_that_document_themselves_end() {
    let report = report_on(
        ".. automodule:: pkg",
        "'''\n.. automodule:: pkg\n.. automodule:: pkg\n.. automodule:: pkg\n'''",
    );
    assert_eq!(report.problems[0].code, "limit");
}

/// The files of all the cases that are checked against Sphinx.
static CASES: LazyLock<Vec<Vec<(String, String)>>> = LazyLock::new(|| {
    let text =
        |file: &std::sync::Arc<opdoc_source::SourceFile>| (file.path().to_owned(), file.text().to_owned());
    autodoc::cases().iter().map(|(_, files)| files.iter().map(text).collect()).collect()
});

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn half_typed_projects_never_panic(case: prop::sample::Index, edits in prop::collection::vec(any::<[prop::sample::Index; 4]>(), 1..6)) {
        let mut files = case.get(&CASES).clone();
        let (mut path, mut offset) = (String::new(), 0);
        for [file, at, from, len] in edits {
            let (name, text) = file.get_mut(&mut files);
            let boundary = |offset| text.floor_char_boundary(offset);
            let (at, from, len) = (boundary(at.index(text.len() + 1)), boundary(from.index(text.len() + 1)), len.index(60));
            let (cut, copy) = (at..boundary(at + len / 2), text[from..boundary(from + len % 2 * len)].to_owned());
            text.replace_range(cut, &format!("{copy}{}", ["", "é", "\"", "\n", "(", "\t"][len % 6]));
            (path, offset) = (name.clone(), at as u32);
        }
        let mut workspace = workspace(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>());
        let _ = workspace.ask(Complete { cursor: Cursor { file: path, offset } });
        if let Ok(report) = workspace.ask(Coverage::default()) {
            let mut items = [&report.documented, &report.missing, &report.stale, &report.empty, &report.unknown].into_iter().flatten();
            prop_assert!(items.all(|item| item.line > 0 && workspace.files().find(&item.file).is_some()));
        }
    }
}
