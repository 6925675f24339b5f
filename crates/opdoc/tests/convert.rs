//! `opdoc migrate`, `opdoc decorators`, and TensorFlow and JSON through `opdoc render`.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{Ending, opdoc, tree};

const OPS: &str =
    "REGISTER_OP(\"Blur\")\n    .Input(\"x: float\")\n    .Doc(R\"(\nBlurs.\n\nx: An image.\n)\");\n";
const BARE: &str = "REGISTER_OP(\"Blur\")\n    .Input(\"x: float\");\n";
const API_DEF: &str = "op {\n  graph_op_name: \"Blur\"\n  in_arg {\n    name: \"x\"\n    description: <<END\n\
                       An image.\nEND\n  }\n  summary: \"Blurs.\"\n}\n";
const WRITE: &str = "migrate . --api-defs api --write";

struct Project(tempfile::TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        Self(tree(files))
    }

    fn run(&self, arguments: &str) -> Ending {
        opdoc(&self.0, arguments)
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(path)).ok()
    }
}

#[test]
fn migrate_prints_a_patch_and_changes_nothing_until_told_to() {
    let project = Project::new(&[("ops.cc", OPS)]);
    let (status, patch, _) = project.run("migrate ops.cc --api-defs api");
    assert_eq!(
        (status, project.read("ops.cc").unwrap(), project.read("api/api_def_Blur.pbtxt")),
        (0, OPS.into(), None)
    );
    assert!(
        patch.contains("+++ b/ops.cc\n") && patch.contains("--- /dev/null\n+++ b/api/api_def_Blur.pbtxt\n")
    );

    assert_eq!(project.run(WRITE).0, 0);
    assert_eq!(project.read("ops.cc").unwrap(), BARE);
    assert_eq!(project.read("api/api_def_Blur.pbtxt").unwrap(), API_DEF);
    assert_eq!(project.run(WRITE), (0, String::new(), "Nothing to change.\n".into()));
}

#[test]
fn migrate_finishes_an_interrupted_run_and_keeps_a_file_that_differs() {
    for (saved, status, source) in [(API_DEF.to_owned(), 0, BARE), (API_DEF.replace("An", "Any"), 1, OPS)] {
        let project = Project::new(&[("src/ops.cc", OPS), ("api/api_def_Blur.pbtxt", &saved)]);
        let (found, _, messages) = project.run("migrate src --api-defs ./api/ --write");
        assert_eq!((found, messages.contains("Blur: this doc stays")), (status, status == 1));
        assert_eq!(project.read("src/ops.cc").unwrap(), source);
        assert_eq!(project.read("api/api_def_Blur.pbtxt").unwrap(), saved);
    }
}

#[test]
fn migrate_touches_no_source_if_a_new_file_cannot_be_written() {
    let project = Project::new(&[("ops.cc", OPS), ("api/api_def_Blur.pbtxt/in-the-way", "")]);
    assert_eq!((project.run(WRITE).0, project.read("ops.cc").unwrap()), (2, OPS.into()));
}

#[test]
fn migrate_takes_its_folder_and_exclusions_from_the_settings() {
    let settings = "[migrate]\napi-defs = 'defs'\nexclude = ['Kept']";
    let project = Project::new(&[
        ("lib/ops.cc", &format!("{OPS}REGISTER_OP(\"Kept\");")),
        ("lib/opdoc.toml", settings),
    ]);
    assert!(project.run("migrate lib --exclude blur --write").2.contains("did you mean `Blur`?"));
    assert_eq!(project.run("migrate lib --write").0, 0);
    assert!(
        project.read("lib/defs/api_def_Blur.pbtxt").is_some()
            && project.read("lib/defs/api_def_Kept.pbtxt").is_none()
    );
}

#[test]
fn an_ops_name_cannot_lead_out_of_the_folder() {
    let project = Project::new(&[("ops.cc", "REGISTER_OP(\"_/../../out\");"), ("api/api_def__/keep", "")]);
    assert_eq!(project.run(WRITE).0, 1);
    assert_eq!(project.run("render ops.cc --format apidef --out api").0, 0);
    assert!(
        project.read("out.pbtxt").is_none() && project.read("api/api_def__%2F..%2F..%2Fout.pbtxt").is_some()
    );
}

#[test]
fn any_schema_renders_in_any_layout_and_json_is_an_input() {
    let project = Project::new(&[("ops.cc", OPS)]);
    assert_eq!(project.run("render ops.cc --format apidef").1, API_DEF);
    assert_eq!(project.run("render ops.cc --format json --out dump").0, 0);
    for format in ["catalogue", "onnx", "apidef", "json"] {
        let direct = project.run(&format!("render ops.cc --format {format}"));
        assert!(direct.1.contains("Blurs.") && direct.1.contains("An image."), "{format}");
        assert_eq!(project.run(&format!("render dump --format {format}")), direct);
    }
}

#[test]
fn decorators_follows_imports_beside_the_file_and_on_the_search_path() {
    let script = "from near import a, b\r\n@a\r\n@b\r\ndef f(): pass\r\n";
    let project = Project::new(&[
        ("app/main.py", script),
        ("app/near.py", "from far import a, b"),
        ("site/far/__init__.py", "def a(f): return f\ndef b(f): return f"),
    ]);
    let command = "decorators app/main.py --drop far.a --search-path site";
    assert_eq!(
        project.run(command).1,
        "from near import a, b\r\nfrom far import b\r\n@b\r\ndef f(): pass\r\n"
    );
    let answer: Value = serde_json::from_str(&project.run(&format!("{command} --format json")).1).unwrap();
    assert_eq!(
        ["version", "source", "imports", "assumed"].map(|key| &answer[key]),
        [&json!(1), &json!(script.replace("@a\r\n", "")), &json!(["from far import b"]), &json!([])]
    );
}

#[test]
fn decorators_tells_findings_from_input_that_it_cannot_use() {
    let project =
        Project::new(&[("a.py", "@nowhere\ndef f(): pass"), ("broken.py", "def f(:"), ("ops.cc", OPS)]);
    for (arguments, status, message) in [
        ("a.py", 1, "could not resolve symbol \"nowhere\""),
        ("a.py --drop convert", 2, "give a qualified name"),
        ("broken.py", 2, "broken.py:1"),
        ("ops.cc", 2, "is not Python"),
        (".", 2, "give one file"),
    ] {
        let (found, _, messages) = project.run(&format!("decorators {arguments}"));
        assert!(found == status && messages.contains(message), "{arguments}: {messages}");
    }
}
