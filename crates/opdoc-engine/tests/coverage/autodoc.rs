//! Each case is a folder of `conformance/tests/sphinx/cases`, whose list the conformance suite checks against Sphinx.

use std::path::Path;

use opdoc_engine::Workspace;
use opdoc_protocol::coverage::Coverage;
use opdoc_source::Files;

fn add(files: &mut Files, folder: &Path, path: &str) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let path = opdoc_source::paths::join(path, entry.file_name().to_str().unwrap());
        match entry.path().is_dir() {
            true => add(files, &entry.path(), &path),
            false => _ = files.set(&path, opdoc_source::Content::Bytes(std::fs::read(entry.path()).unwrap())),
        }
    }
}

pub fn cases() -> Vec<(String, Files)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/tests/sphinx/cases");
    let mut cases = Vec::new();
    for case in folder.read_dir().unwrap().map(Result::unwrap) {
        let mut files = Files::default();
        add(&mut files, &case.path(), "");
        cases.push((case.file_name().into_string().unwrap(), files));
    }
    cases.sort_by(|a, b| a.0.cmp(&b.0));
    cases
}

#[test]
fn registers_what_sphinx_does() {
    let mut diffs = String::new();
    for (name, files) in cases() {
        let expected = files.find("registered.txt").unwrap().text().to_owned();
        let report = Workspace::new(files).ask(Coverage::default()).unwrap();
        let actual: String =
            report.documented.iter().map(|it| format!("{} {}\n", it.name, it.kind.name())).collect();
        diffs += &similar::TextDiff::from_lines(&expected, &actual)
            .unified_diff()
            .header("Sphinx", &name)
            .to_string();
    }
    assert!(diffs.is_empty(), "{diffs}");
}
