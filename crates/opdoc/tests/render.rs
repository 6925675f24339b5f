use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const SCHEMAS: &str = r#"
#ifndef NO_RAMP
ONNX_OPERATOR_SET_SCHEMA(Ramp, 1, OpSchema().SetDoc("Rises <script>alert(1)</script>."));
#endif
ONNX_OPERATOR_SET_SCHEMA(Step, 1, OpSchema().SetDoc("Jumps."));
"#;

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opdoc"));
    command.current_dir(folder).arg("render").args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit status, standard output and standard error.
fn render(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let mut child = command(folder, arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn tree() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("defs/test")).unwrap();
    fs::write(folder.path().join("defs/ops.cc"), SCHEMAS).unwrap();
    fs::write(folder.path().join("defs/test/own.cc"), "ONNX_OPERATOR_SCHEMA(OnlyInTests);").unwrap();
    folder
}

#[test]
fn a_check_names_the_operator_that_changed() {
    let tree = tree();
    assert_eq!(render(tree.path(), ". --out docs", "").0, 0);
    let page = tree.path().join("docs/Operators.md");
    fs::write(&page, fs::read_to_string(&page).unwrap().replace('\n', "\r\n")).unwrap();
    assert_eq!(render(tree.path(), ". --check", "").0, 0);

    fs::write(tree.path().join("defs/ops.cc"), SCHEMAS.replace("Jumps", "Leaps")).unwrap();
    let (status, named, _) = render(tree.path(), ". --check --out docs", "");
    assert_eq!(
        (status, named.as_str()),
        (1, "docs/Operators.md: Step is out of date\ndocs/Changelog.md: Step-1 is out of date\n")
    );
    assert_eq!(render(tree.path(), ". --check --op Ramp", "").0, 0);
    assert!(fs::read_to_string(page).unwrap().contains("Jumps"));
}

#[test]
fn one_operator_never_replaces_the_docs_of_all() {
    let tree = tree();
    assert_eq!(render(tree.path(), "defs --op Ramp --out docs", "").0, 0);
    assert_eq!(render(tree.path(), "defs --out docs", "").0, 0);
    let (status, _, errors) = render(tree.path(), "defs --op Ramp --out docs", "");
    assert!(status == 2 && errors.contains("also holds Step"), "{errors}");
}

#[test]
fn a_trees_tests_are_skipped_unless_named() {
    let tree = tree();
    assert!(!render(tree.path(), "defs", "").1.contains("OnlyInTests"));
    assert!(render(tree.path(), "defs/test/own.cc", "").1.contains("OnlyInTests"));
}

#[test]
fn a_hole_is_shown_and_is_never_status_zero() {
    let tree = tree();
    let (status, page, errors) = render(tree.path(), "-", &SCHEMAS.replace("\"Jumps.\"", "kJumps"));
    assert_eq!(status, 1);
    assert!(page.contains("[unknown: `kJumps`") && page.contains("Rises"), "{page}");
    assert!(errors.contains("Step: `kJumps` is not defined") && errors.contains("<stdin>:5:53"), "{errors}");
}

#[test]
fn mistakes_name_the_nearest_right_thing() {
    let tree = tree();
    for (arguments, input, message) in [
        ("dfes/ops.cc", "", "did you mean `defs/ops.cc`?"),
        ("defs --op Stpe", "", "did you mean `Step`?"),
        ("defs --op Step-2", "", "the versions of Step are [1]"),
        ("-", "a shopping list", "opdoc reads C++ operator schemas"),
    ] {
        let (status, page, errors) = render(tree.path(), arguments, input);
        assert!(status == 2 && page.is_empty() && errors.contains(message), "{errors}");
    }
}

#[test]
fn macros_come_from_flags_or_settings() {
    let tree = tree();
    assert!(!render(tree.path(), "defs -D NO_RAMP", "").1.contains("Ramp"));
    fs::write(tree.path().join("pyproject.toml"), "[tool.opdoc]\ndefine = ['NO_RAMP']").unwrap();
    let (status, page, _) = render(tree.path(), "defs", "");
    assert!(status == 0 && !page.contains("Ramp"));
}

#[test]
fn a_file_that_cannot_be_decoded_is_never_passed_over() {
    let tree = tree();
    let write = |bytes: &[u8]| fs::write(tree.path().join("defs/more.cc"), bytes).unwrap();
    write(b"// caf\xe9\nONNX_OPERATOR_SCHEMA(More);");
    assert_eq!(render(tree.path(), "defs", "").0, 0);
    write(b"ONNX_OPERATOR_SCHEMA(More).SetDoc(\"caf\xe9\");");
    assert!(render(tree.path(), "defs", "").2.contains("legacy encoding"));
    write(&"ONNX_OPERATOR_SCHEMA(More);".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let (status, _, errors) = render(tree.path(), "defs", "");
    assert!(status == 1 && errors.contains("UTF-16"), "{errors}");
}

#[test]
fn html_runs_nothing() {
    let (_, page, _) = render(tree().path(), "defs --format html", "");
    assert!(page.contains("Rises") && !page.contains("<script"), "{page}");
}

#[cfg(target_os = "linux")]
#[test]
fn faults_of_the_machine_end_cleanly() {
    let tree = tree();
    std::os::unix::fs::symlink("..", tree.path().join("defs/loop")).unwrap();
    std::os::unix::fs::symlink("knot.cc", tree.path().join("defs/knot.cc")).unwrap();
    assert_eq!(render(tree.path(), "defs", "").0, 0);

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = command(tree.path(), "defs").stdout(writer).output().unwrap();
    assert_eq!((closed.status.code(), closed.stderr.len()), (Some(0), 0));

    let full = command(tree.path(), "defs").stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(full.status.code(), Some(2));

    fs::create_dir_all(tree.path().join("docs/Operators.md")).unwrap();
    let (status, _, errors) = render(tree.path(), "defs --out docs", "");
    assert!(status == 2 && errors.contains("cannot write docs/Operators.md"), "{errors}");
    assert!(
        fs::read_dir(tree.path().join("docs")).unwrap().all(|entry| entry
            .unwrap()
            .path()
            .extension()
            .is_some())
    );
}

#[test]
fn a_watch_renders_again_after_a_change() {
    use std::io::BufRead;
    let tree = tree();
    let mut child = command(tree.path(), ". --out docs --watch").spawn().unwrap();
    let mut rounds = std::io::BufReader::new(child.stderr.take().unwrap())
        .lines()
        .filter(|line| line.as_ref().unwrap().contains("watching"));
    rounds.next();
    fs::write(tree.path().join("defs/ops.cc"), SCHEMAS.replace("Jumps", "Leaps")).unwrap();
    let is_fresh = rounds
        .take(3)
        .any(|_| fs::read_to_string(tree.path().join("docs/Operators.md")).unwrap().contains("Leaps"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_fresh);
}
