use opdoc_engine::Workspace;
use opdoc_protocol::review::*;
use opdoc_protocol::schemas::Render;
use opdoc_protocol::workspace::MarkOriginal;

use crate::{onnx, set, workspace};

/// Each finding as its list, its kind and its operator.
fn findings(workspace: &mut Workspace) -> Vec<String> {
    let report = workspace.ask(OperatorCoverage::default()).unwrap();
    let lists = report.findings().into_iter();
    lists
        .flat_map(|(title, items)| items.iter().map(move |it| format!("{title}: {:?} {}", it.kind, it.name)))
        .collect()
}

const EXAMPLE: (&str, &str) =
    ("backend/test/case/node/a.py", "class A(Base):\n    def export():\n        pass\n");

#[test]
fn docs_descriptions_and_examples_are_counted() {
    let source = [
        onnx("A", 1, ""),
        onnx("A", 2, r#".SetDoc("Acts.").Input(0, "X", "", "T").Output(0, "Y", "Out.", "T")"#),
        onnx("B", 1, ""),
        onnx("Multinomial", 1, ".SetDoc(kUnseen)"),
    ];
    let mut workspace = workspace(&[("defs.cc", &source.concat()), EXAMPLE]);
    let expected = [
        "Missing: Doc B",
        "Without a description: Input A",
        "Without an example: Example B",
        "Unknown: Doc Multinomial",
    ];
    assert_eq!(findings(&mut workspace), expected);
    let report = workspace.ask(OperatorCoverage::default()).unwrap();
    let totals: Vec<_> = report.totals.iter().map(|it| (it.covered, it.total)).collect();
    assert_eq!(
        (totals, report.documented.len(), report.passed),
        (vec![(1, 2), (0, 1), (1, 1), (1, 2)], 1, false)
    );

    set(
        &mut workspace,
        "opdoc.toml",
        "[operator-coverage]\nignore = ['Multi*']\noptional = ['input', 'example']\n",
    );
    assert_eq!(findings(&mut workspace), ["Missing: Doc B"]);
}

#[test]
fn api_defs_are_matched_with_ops() {
    let ops = r#"REGISTER_OP("A").Input("x: T").Attr("T: type"); REGISTER_OP("B").Doc("Acts."); REGISTER_OP("_Own");"#;
    let defs = r#"op { graph_op_name: "A" summary: "Acts." in_arg { name: "x" description: "In." } } op { graph_op_name: "Old" }"#;
    assert_eq!(
        findings(&mut workspace(&[("ops.cc", ops), ("api_def.pbtxt", defs)])),
        ["Missing: ApiDef B", "Stale: ApiDef Old"]
    );
}

#[test]
fn generated_pages_are_current_until_a_schema_changes() {
    let onnx_op =
        |name: &str| onnx(name, 1, &format!(r#".SetDoc("Does {name}.").Input(0, "X", "In.", "T")"#));
    let caffe2_op =
        |name: &str| format!(r#"OPERATOR_SCHEMA({name}).SetDoc("Does {name}.").Input(0, "X", "In.");"#);
    for op in [&onnx_op as &dyn Fn(&str) -> String, &caffe2_op] {
        let mut workspace = workspace(&[("defs.cc", &["Kept", "Edited", "Gone"].map(op).concat())]);
        let page = workspace.ask(Render { main_only: true, ..Render::default() }).unwrap().files.remove(0);
        workspace.files_mut().set(&page.path, page.text.replace('\n', "\r\n").as_str());
        assert_eq!(findings(&mut workspace), [""; 0]);
        set(
            &mut workspace,
            "defs.cc",
            &["Kept", "Edited", "New"].map(op).concat().replace("Does Edited", "Does"),
        );
        assert_eq!(
            findings(&mut workspace),
            ["Missing: Page New", "Stale: Page Gone", "Out of date: Page Edited"]
        );
    }
}

#[test]
fn written_pages_are_held_to_names() {
    let source = ["Kept", "Edited", "New"]
        .map(|name| onnx(name, 1, r#".SetDoc("Acts.").Input(0, "X", "In.", "T")"#))
        .concat();
    let markdown = "# Guide\n## Overview\n## Kept\n- `X`: any words\n\nNotes:\n- `float32`: works\n### Pitfalls\n## `Edited`\n- `X`: a\n- `bias`: b\n## Gone\n";
    let rst = "Guide\n=====\n\nUsage\n-----\n\nKept\n----\n\nEdited\n------\n\n:param X: a\n:param bias: b\n\nGone\n----\n";
    for page in [("ops.md", markdown), ("ops.rst", rst)] {
        let found =
            findings(&mut workspace(&[("defs.cc", &source), page, ("README.md", "# Project\n## Roadmap\n")]));
        assert_eq!(
            found,
            ["Missing: Page New", "Stale: Page Gone", "Out of date: Page Edited"],
            "{}",
            page.0
        );
    }
}

#[test]
fn a_page_for_an_operator_that_could_not_be_read_is_not_stale() {
    let source =
        onnx("Kept", 1, r#".SetDoc("Acts.")"#) + "ONNX_OPERATOR_SET_SCHEMA(Lost, kUnseen, OpSchema());";
    assert_eq!(
        findings(&mut workspace(&[("defs.cc", &source), ("ops.md", "## Kept\n## Lost\n")])),
        ["Unknown: Page Lost"]
    );
}

#[test]
fn my_edits_resolve_and_introduce_findings() {
    let mut workspace = workspace(&[("defs.cc", &onnx("A", 1, ""))]);
    workspace.ask(MarkOriginal {}).unwrap();
    set(&mut workspace, "defs.cc", &(onnx("B", 1, "") + &onnx("A", 1, r#".SetDoc("Acts.")"#)));
    let OperatorChanges { resolved, introduced, .. } = workspace.ask(OperatorCoverageChanges {}).unwrap();
    assert_eq!(
        [resolved, introduced].map(|list| list.into_iter().map(|it| it.name).collect::<Vec<_>>()),
        [["A"], ["B"]]
    );
}

#[test]
fn the_test_report_leaves_generators_out_of_its_share() {
    let source = ["A", "B", "C", "Multinomial"].map(|name| onnx(name, 1, "")).concat();
    let page = workspace(&[("defs.cc", &source), EXAMPLE]).ask(TestCoverage::default()).unwrap();
    assert!(page.contains("covered 1/3 (33.33%, 1 generators excluded) common"), "{page}");
    assert!(page.contains("### C (call for test cases)\n\n\n### Multinomial (random generator operator)\n"));
}
