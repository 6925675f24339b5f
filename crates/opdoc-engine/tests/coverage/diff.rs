use opdoc_protocol::coverage::{CoverageBaseline, CoverageChanges, PrintCoverage, Status};
use opdoc_protocol::workspace::{AddFiles, FixedFiles, MarkOriginal, SetText};
use opdoc_protocol::{Fix, ReportFormat};

use crate::*;

const CODE: &str = "def a(): 'A'\ndef b(): 'B'\ndef c(): 'C'\nclass K:\n    'K'\n    def m(self): 'M'\n    def n(self): 'N'\n";

fn apply(workspace: &mut Workspace, fix: Fix) -> String {
    let files = workspace.ask(FixedFiles { fixes: vec![fix] }).unwrap();
    let text = String::from_utf8(files[0].bytes.clone()).unwrap();
    workspace.ask(AddFiles { files }).unwrap();
    text
}

#[test]
fn an_entry_under_any_name_covers_the_object() {
    let report = report(&[
        ("docs/index.rst", ".. autofunction:: pkg.core.f\n.. autodata:: pkg.core.LIMIT"),
        ("pkg/__init__.py", "from .core import f as alias, g, LIMIT"),
        ("pkg/core.py", "def f(): 'F'\ndef g(): 'G'\nLIMIT = 1"),
    ]);
    assert_eq!(names(&report.missing), "g");
    assert_eq!((report.missing[0].file.as_str(), report.missing[0].line), ("pkg/core.py", 2));
}

#[test]
fn an_override_is_covered_by_its_base() {
    let code = format!("{CODE}class L(K):\n    'L'\n    def m(self): 'M2'\n    def own(self): 'O'\n");
    let report = report_on(".. automodule:: pkg\n   :members: a, b, c, K\n\n.. autoclass:: L", &code);
    assert_eq!(names(&report.missing), "L.own");
}

#[test]
fn every_fix_closes_its_gap_in_every_style_of_page() {
    for (path, page) in [
        ("a.rst", ".. module:: pkg\n\n.. autofunction:: a\n.. autofunction:: c\n\nText."),
        ("a.rst", ".. autofunction:: pkg.a\r\n\r\n.. autoclass:: pkg.K\r\n    :show-inheritance:"),
        ("a.rst", ".. module:: pkg\n.. class:: K\n\n\t.. automethod:: m\n"),
        ("a.rst", ".. currentmodule:: pkg\n.. autosummary::\n   :toctree: api\n\n   ~a\n\nText."),
        ("a.rst", ".. automodule:: pkg\n   :members: a\n\n.. currentmodule:: other\n"),
        ("a.rst", "* item\n\n  .. autofunction:: pkg.a\n\n* .. autofunction:: pkg.b\n"),
        ("a.rst", "Nothing\n=======\n\nAn example::\n\n   x\n"),
        ("a.md", "# API\n\n```{eval-rst}\n.. autofunction:: pkg.a\n```\n"),
        ("a.md", "```{py:function} pkg.a()\nText.\n```\n\n```{py:class} pkg.K\n```\n"),
        ("a.md", "# Nothing"),
    ] {
        let mut workspace = workspace(&[(path, page), ("pkg/__init__.py", CODE)]);
        while let Some(gap) = workspace.ask(Coverage::default()).unwrap().missing.pop() {
            let text = apply(&mut workspace, gap.fix.unwrap());
            let after = workspace.ask(Coverage::default()).unwrap();
            assert!(after.documented.iter().any(|it| it.name == gap.name), "{} in\n{text}", gap.name);
            assert_eq!([names(&after.stale), names(&after.unknown)], ["", ""], "{text}");
        }
    }
}

#[test]
fn a_new_entry_goes_among_its_siblings() {
    let page = ".. module:: pkg\n\n.. autofunction:: a\n\n.. autofunction:: c\n";
    let mut workspace = workspace(&[("api.rst", page), ("index.rst", "Hello"), ("pkg/__init__.py", CODE)]);
    let gap = workspace.ask(Coverage::default()).unwrap().missing.pop().unwrap();
    assert_eq!(
        apply(&mut workspace, gap.fix.unwrap()),
        page.replace("a\n\n", "a\n\n.. autofunction:: b\n\n")
    );
}

#[test]
fn a_stale_entry_names_its_likely_rename() {
    let mut workspace = workspace(&[
        (
            "a.rst",
            ".. module:: pkg\n.. autofunction:: read_row\n.. autofunction:: moved\n.. autofunction:: gone\n",
        ),
        ("pkg/__init__.py", "def read_rows(): 'R'"),
        ("pkg/sub.py", "def moved(): 'M'"),
    ]);
    let stale = workspace.ask(Coverage::default()).unwrap().stale;
    let renames: Vec<_> = stale.iter().map(|it| it.rename.as_deref()).collect();
    assert_eq!(renames, [None, Some("pkg.sub.moved"), Some("pkg.read_rows")]);
    assert!(apply(&mut workspace, stale[2].fix.clone().unwrap()).contains(":: read_rows\n"));
}

#[test]
fn a_name_that_compiled_code_could_have_is_never_stale() {
    let files = [
        (
            "a.rst",
            ".. module:: pkg\n.. autofunction:: declared\n.. autofunction:: used\n.. autofunction:: invented",
        ),
        ("pkg/__init__.py", "from ._C import *\ndef _f(): used()"),
        ("pkg/_C.so", ""),
        ("pkg/__init__.pyi", "def declared(): ..."),
    ];
    let suspects = |report: &CoverageReport| {
        report.unknown.iter().filter(|it| it.suspect).map(|it| it.name.clone()).collect::<Vec<_>>()
    };
    let (without_stub, with_stub) = (report(&files[..3]), report(&files));
    assert_eq!(names(&without_stub.unknown), "pkg declared invented used");
    assert!(without_stub.passed && without_stub.stale.is_empty());
    assert_eq!(
        (names(&with_stub.documented), suspects(&with_stub)),
        ("pkg declared".into(), vec!["pkg.invented".to_owned()])
    );
    assert!(!with_stub.passed);
}

#[test]
fn slips_of_the_hand_fail_the_check() {
    let page = ".. autofunction:: pgk.a\n.. autoclass:: pkg.K\n   :memebrs:\n.. autofunction:: pkg.main\n.. autofunction:: other.a";
    let report = report_on(page, &format!("{CODE}if __name__ == '__main__':\n    def main(): 'M'"));
    assert_eq!(names(&report.stale), "K main");
    let unknown: Vec<_> = report.unknown.iter().map(|it| (it.suspect, it.rename.as_deref())).collect();
    assert_eq!(unknown, [(false, None), (true, Some("pkg.a"))]);
}

#[test]
fn settings_choose_what_counts() {
    let with = |settings: &str| {
        let code = format!("{CODE}def bare(): pass");
        report(&[
            ("a.rst", ".. autofunction:: pkg.a"),
            ("pkg/__init__.py", &code),
            ("opdoc.toml", &format!("[coverage]\n{settings}")),
        ])
    };
    assert_eq!(names(&with("").missing), "K b bare c");
    assert_eq!(names(&with("kinds = ['function']\nonly-with-docstring = true").missing), "b c");
    assert_eq!(names(&with("include = ['pkg.b*']").missing), "b bare");
    assert!(with("ignore = ['pkg']").passed);
    let idle = with("ignore = ['pkg.*', 'pkg.gone']");
    assert_eq!((idle.passed, idle.unused_ignores[0].pattern.as_str()), (false, "pkg.gone"));
    assert_eq!(idle.unused_ignores[0].place.as_ref().unwrap().line, 2);
    assert_eq!([with("fail-under = 20").passed, with("fail-under = 20.1").passed], [true, false]);
}

#[test]
fn a_baseline_lets_only_new_findings_fail() {
    let mut workspace = workspace(&[("a.rst", ".. autofunction:: pkg.gone"), ("pkg/__init__.py", CODE)]);
    let baseline = workspace.ask(CoverageBaseline {}).unwrap();
    workspace.files_mut().set("known.json", baseline.as_str());
    workspace.files_mut().set("opdoc.toml", "coverage.baseline = 'known.json'");
    assert!(workspace.ask(Coverage::default()).unwrap().passed);

    workspace.files_mut().set("pkg/__init__.py", format!("def new(): 'N'\n{CODE}").as_str());
    let printed = workspace.ask(PrintCoverage { format: ReportFormat::Text }).unwrap();
    assert!(!printed.passed && printed.text.contains("pkg.new") && !printed.text.contains("pkg.K"));

    workspace.files_mut().set("known.json", "{\"version\": 2}");
    assert!(workspace.ask(Coverage::default()).unwrap_err().message.contains("newer opdoc"));
}

#[test]
fn edits_are_measured_from_the_original() {
    let mut workspace = workspace(&[("a.rst", ".. autofunction:: pkg.a"), ("pkg/__init__.py", CODE)]);
    workspace.ask(MarkOriginal {}).unwrap();
    workspace.ask(SetText { path: "a.rst".into(), text: ".. autofunction:: pkg.z".into() }).unwrap();
    let changes = workspace.ask(CoverageChanges {}).unwrap().changes;
    let changes: Vec<_> = changes.iter().map(|it| (it.name.as_str(), it.before, it.after)).collect();
    assert_eq!(
        changes,
        [("pkg.a", Some(Status::Documented), Some(Status::Missing)), ("pkg.z", None, Some(Status::Stale))]
    );
}

#[test]
fn a_series_of_edits_gives_what_a_fresh_start_does() {
    let mut edited = workspace(&[("a.rst", ".. autoclass:: pkg.K"), ("pkg/__init__.py", CODE)]);
    for (path, text) in [
        ("a.rst", ".. autoclass:: pkg.K\n   :members:"),
        ("pkg/__init__.py", "class K:\n    'K'\n    def other(self): 'O'"),
        ("conf.py", "autodoc_default_options = {'exclude-members': 'other'}"),
        ("a.rst", "\n\n.. autoclass:: pkg.K\n   :members:"),
    ] {
        edited.ask(Coverage::default()).unwrap();
        edited.files_mut().set(path, text);
        let fresh = Workspace::new(edited.files().clone()).ask(Coverage::default());
        assert_eq!(edited.ask(Coverage::default()), fresh, "{text}");
    }
}

#[test]
fn reports_keep_users_text_as_text() {
    let mut workspace =
        workspace(&[("a|`<b>.rst", ".. autofunction:: `|<img src=x>%0A"), ("pkg/__init__.py", "")]);
    let mut print = |format| workspace.ask(PrintCoverage { format }).unwrap().text;
    let html = opdoc_html::fragment(&print(ReportFormat::Markdown));
    assert!(!html.contains("<img") && !html.contains("<b>") && html.contains("img src=x"), "{html}");
    assert!(print(ReportFormat::Github).contains("%250A"));
}
