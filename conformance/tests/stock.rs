//! The type lists that a pasted schema gets without headers, against those of the releases that define them.

use opdoc_conformance::onnx::Release;
use opdoc_conformance::{opdoc, read, succeed};
use serde_json::Value;

fn constraints(output: &Value) -> &Value {
    let operators = output["operators"].as_array().unwrap();
    &operators.iter().find(|operator| operator["name"] == "Lists").unwrap()["type_constraints"]
}

/// A tree's own lists win over the stock ones, and the ONNX suite shows that we read those rightly.
#[test]
fn stock_lists_are_those_of_the_releases() {
    for version in ["1.12.0", "1.22.0"] {
        let tree = Release(version).wheel().unpacked();
        let header = read(tree.join("onnx/defs/schema.h"));
        let declared = header.split("static const std::vector<std::string>&").skip(1);
        let names: Vec<&str> = declared.filter_map(|rest| Some(rest.split_once("()")?.0.trim())).collect();
        assert!(names.len() > 8, "{names:?}");
        let calls: String = names
            .iter()
            .map(|name| format!(".TypeConstraint(\"{name}\", OpSchema::{name}(), \"\")"))
            .collect();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lists.cc");
        let source = format!(
            "#include \"onnx/defs/schema.h\"\nONNX_OPERATOR_SET_SCHEMA(Lists, 1, OpSchema(){calls});"
        );
        std::fs::write(&path, source).unwrap();
        let alone = succeed(opdoc().args(["render", "--format", "json"]).arg(&path)).json();
        let in_tree = succeed(opdoc().args(["render", "--format", "json"]).arg(&path).arg(&tree)).json();
        assert_eq!(constraints(&alone), constraints(&in_tree), "{version}");
    }
}
