mod support;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use support::{Ending, command, opdoc, run};

const SCHEMAS: &str = r#"
#ifndef NO_RAMP
ONNX_OPERATOR_SET_SCHEMA(Ramp, 1, OpSchema().SetDoc("Rises <script>alert(1)</script>."));
#endif
ONNX_OPERATOR_SET_SCHEMA(Step, 1, OpSchema().SetDoc("Jumps."));
"#;

fn render(folder: &Path, arguments: &str, input: &str) -> Ending {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(input.as_bytes()).unwrap();
    drop(writer);
    run(command(folder, &format!("render {arguments}")).stdin(reader))
}

fn tree() -> tempfile::TempDir {
    support::tree(&[("defs/ops.cc", SCHEMAS), ("defs/test/own.cc", "ONNX_OPERATOR_SCHEMA(OnlyInTests);")])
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
    for (source, format) in [(SCHEMAS, "onnx"), (SCHEMAS, "catalogue"), (SCHEMAS, "json"), (SCHEMAS, "html")]
        .into_iter()
        .chain([("OPERATOR_SCHEMA(Ramp); OPERATOR_SCHEMA(Step);", "html")])
    {
        let tree = support::tree(&[("ops.cc", source)]);
        let write = |options| opdoc(&tree, &format!("render ops.cc --out docs --format {format} {options}"));
        assert_eq!(["--op Ramp", "--op Ramp", ""].map(|options| write(options).0), [0; 3], "{format}");
        let (status, _, errors) = write("--op Ramp");
        assert!(status == 2 && errors.contains("also holds Step"), "{format}: {errors}");

        fs::write(tree.path().join("ops.cc"), source.replace("Step", "Stair")).unwrap();
        assert_eq!(
            ["--check --op Ramp", "--check --op Stair"].map(|options| write(options).0),
            [0, 1],
            "{format}"
        );
    }
}

#[test]
fn an_older_version_never_replaces_the_docs_of_a_newer() {
    let tree = support::tree(&[("ops.cc", &SCHEMAS.replace("Step, 1", "Ramp, 2"))]);
    assert_eq!(opdoc(&tree, "render ops.cc --out docs").0, 0);
    let (status, _, errors) = opdoc(&tree, "render ops.cc --out docs --op Ramp-1");
    assert!(status == 2 && errors.contains("also holds Ramp-2"), "{errors}");
}

#[test]
fn a_second_registration_is_reported_once() {
    for source in [r#"REGISTER_OP("A").Doc("First.");"#, r#"ONNX_OPERATOR_SCHEMA(A).SetDoc("First.");"#] {
        let tree = support::tree(&[("a.cc", source), ("b.cc", &source.replace("First", "Second"))]);
        let (_, page, errors) = opdoc(&tree, "render .");
        assert_eq!(errors.matches("is registered already, at a.cc:1").count(), 1, "{errors}");
        assert!(page.contains("First.") && !page.contains("Second."), "{page}");
    }
}

#[test]
fn a_syntax_error_in_a_helper_leaves_its_operators_unresolved() {
    let helper = "void Fill(OpSchema& s) {\n  s.SetDoc(\"Acts.\");\n  s.TypeAndShapeInferenceFunction([] { f('); });\n}\n";
    let source = format!("{helper}ONNX_OPERATOR_SET_SCHEMA(A, 1, OpSchema().FillUsing(Fill));");
    let printed = render(tree().path(), "- --format json", &source).1;
    let document: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(document["unresolved"][0]["operator"], "A", "{printed}");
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

#[test]
fn a_watch_renders_again_after_a_change() {
    use std::io::BufRead;
    let tree = tree();
    let mut child = command(&tree, "render . --out docs --watch").stderr(Stdio::piped()).spawn().unwrap();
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

#[test]
fn a_watch_outlives_its_folder() {
    use std::io::BufRead;
    let tree = tree();
    let mut child = command(&tree, "render defs --out docs --watch").stderr(Stdio::piped()).spawn().unwrap();
    let (sender, rounds) = std::sync::mpsc::channel();
    let lines = std::io::BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    std::thread::spawn(move || {
        lines.filter(|line| line.contains("watching")).try_for_each(|line| sender.send(line))
    });
    let mut rounds = std::iter::from_fn(|| rounds.recv_timeout(std::time::Duration::from_secs(20)).ok());
    rounds.next();
    let defs = tree.path().join("defs");
    fs::remove_dir_all(&defs).unwrap();
    fs::create_dir(&defs).unwrap();
    let is_fresh = ["Leaps", "Bounds"].into_iter().all(|word| {
        fs::write(defs.join("ops.cc"), SCHEMAS.replace("Jumps", word)).unwrap();
        rounds.any(|_| fs::read_to_string(tree.path().join("docs/Operators.md")).unwrap().contains(word))
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_fresh);
}
