use std::collections::BTreeSet;

use opdoc_schema::{Registry, json};
use opdoc_source::Files;
use serde_json::{Value, json};

fn read(text: &str) -> (Files, Registry) {
    let files = Files::from_iter([("ops.json", text)]);
    let document = json::read(files.find("ops.json").unwrap()).unwrap();
    let registry = Registry {
        operators: document.operators.clone(),
        diagnostics: document.diagnostics.clone(),
        unresolved: document.unresolved.clone(),
        ..Registry::default()
    };
    (files, registry)
}

fn rewritten(text: &str) -> Value {
    let (files, registry) = read(text);
    assert_eq!(registry.diagnostics, []);
    serde_json::from_str(&json::write(&registry, &files)).unwrap()
}

fn everything() -> Value {
    json!({"version": 1, "operators": [{
        "name": "Blur", "domain": "img", "since_version": 3, "framework": "tensorflow",
        "summary": "Blurs.", "doc": "Blurs.\n\nGently: 模糊.", "file": "src/blur.cc", "line": 12,
        "inputs": [{"name": "x", "description": null, "index": 1, "type": "T", "arity": "variadic",
                    "min_arity": 2, "homogeneous": false, "differentiable": true}],
        "outputs": [],
        "attributes": [{"name": "k", "description": "Sizes.", "type": "list", "required": false,
                        "default": [1, 1.0, 0.1, "a", true, {"symbol": "DT_HALF"}, {"symbol": "-inf"}],
                        "constraint": ">= 1"}],
        "type_constraints": [{"name": "T", "description": "", "types": ["float"]}],
        "deprecation": {"version": 4, "explanation": "Use Smooth."},
        "experimental": true, "private": true, "has_schema": true, "priority": 2, "function_opsets": [3],
        "endpoints": [{"name": "image.blur", "deprecated": true}], "traits": ["stateful"],
        "implementations": [{"device": "CUDA", "engine": "CUDNN"}],
    }], "unresolved": [{"operator": "Blur", "domain": "img", "since_version": 3,
        "fields": ["outputs", "inputs/0/description"], "reason": "`Doc` is not defined",
        "file": "ops.json", "line": 1}]})
}

#[test]
fn every_field_survives_a_round_trip() {
    assert_eq!(rewritten(&everything().to_string()), everything());
    let (_, registry) = read(&everything().to_string());
    assert_eq!(registry.operators[0].doc.as_deref(), Ok("Gently: 模糊."));
}

#[test]
fn the_published_schema_names_exactly_the_keys_that_are_written() {
    let schema: Value = serde_json::from_str(include_str!("../../../docs/operators.schema.json")).unwrap();
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let written = rewritten(&everything().to_string());
    assert_eq!(keys(&written), keys(&schema["properties"]));
    for (definition, pointer) in [
        ("operator", "/operators/0"),
        ("parameter", "/operators/0/inputs/0"),
        ("attribute", "/operators/0/attributes/0"),
        ("type_constraint", "/operators/0/type_constraints/0"),
        ("endpoint", "/operators/0/endpoints/0"),
        ("implementation", "/operators/0/implementations/0"),
        ("unresolved", "/unresolved/0"),
    ] {
        assert_eq!(keys(written.pointer(pointer).unwrap()), keys(&schema["$defs"][definition]["properties"]));
    }
}

#[test]
fn a_null_that_nothing_explains_is_empty() {
    let written = rewritten(r#"{"version": 1.0, "operators": [{"name": "A", "doc": null}]}"#);
    assert_eq!((&written["operators"][0]["doc"], &written["unresolved"]), (&json!(""), &json!([])));
}

#[test]
fn no_unresolved_entry_is_lost() {
    let written = rewritten(
        r#"{"version": 1, "operators": [{"name": "A", "doc": null}, {"name": "B"}], "unresolved": [
            {"operator": "A", "reason": "a"}, {"operator": "B", "reason": "b"}, {"operator": "C", "reason": "c"}]}"#,
    );
    let fields: Vec<&Value> =
        written["unresolved"].as_array().unwrap().iter().map(|it| &it["fields"]).collect();
    assert_eq!(fields, [&json!(["doc"]), &json!(["*"]), &json!([])]);
}

#[test]
fn mistakes_are_placed_and_spare_the_other_operators() {
    let (files, registry) = read(
        r#"{"version": 1, "operators": [
            {"name": "A", "inputs": [{"name": 7}]},
            {"name": "B", "input": []},
            {"name": "B"},
            {"doc": "é"}]}"#,
    );
    let found: Vec<_> = registry.diagnostics.iter().map(|it| (files.slice(it.span), &*it.message)).collect();
    assert_eq!(
        found,
        [
            ("7", "expected a string"),
            ("[]", "unknown key `input`; did you mean `inputs`?"),
            ("\"B\"", "`B` is listed twice with the same domain and version"),
            ("{\"doc\": \"é\"}", "this object needs a `name`"),
        ]
    );
    assert_eq!(registry.operators.len(), 1);
}

#[test]
fn broken_and_newer_documents_are_refused_at_their_place() {
    for (text, place) in [("{\"version\": 2, \"operators\": []}", "2"), ("{\"operators\": [\n\"é\" é]}", "é")]
    {
        let (files, registry) = read(text);
        assert_eq!(files.slice(registry.diagnostics[0].span), place);
    }
}

#[test]
fn other_json_is_not_ours() {
    let files = Files::from_iter([("package.json", r#"{"keywords": ["operators"]}"#)]);
    assert!(json::read(files.find("package.json").unwrap()).is_none());
}
