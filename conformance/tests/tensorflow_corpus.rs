//! The builder, the text formats and the merge, against results recorded from TensorFlow 2.22.1.

use std::sync::Arc;

use opdoc_conformance::{assert_same_text, corpus, read};
use opdoc_schema::{Deprecation, Registry};
use opdoc_source::{Diagnostic, Files, Severity, Span};
use opdoc_tensorflow::{ApiDef, Call, Library, Op, TextFile};
use serde_json::Value;

fn recorded(name: &str) -> String {
    read(corpus(&format!("tensorflow/{name}")))
}

fn parsed(text: &str) -> Arc<TextFile> {
    TextFile::of(Files::from_iter([("a.pbtxt", text)]).find("a.pbtxt").unwrap())
}

fn call(pair: &Value) -> (Call, Span) {
    let argument = pair[1].as_str().unwrap();
    let call = match pair[0].as_str().unwrap() {
        "Attr" => Call::Attr(Ok(argument.into())),
        "Input" => Call::Input(Ok(argument.into())),
        "Output" => Call::Output(Ok(argument.into())),
        "Doc" => Call::Doc(Ok(argument.into())),
        "Deprecated" => {
            let (version, explanation) = argument.split_once(' ').unwrap();
            Call::Deprecated(Ok(Deprecation {
                version: version.parse().ok(),
                explanation: explanation.into(),
            }))
        }
        flag => Call::flag(flag).unwrap(),
    };
    (call, Span::default())
}

/// A message without the hint that opdoc adds to TensorFlow's words.
fn words(diagnostic: &Diagnostic) -> &str {
    diagnostic.message.split("; ").next().unwrap()
}

/// An error without the context that TensorFlow adds and opdoc gives as a place.
fn without_context(error: &str) -> &str {
    let ends = [" from Attr(", " from Input(", " from Output(", " from Doc(", " for Op ", "\n"];
    &error[..ends.iter().filter_map(|end| error.find(end)).min().unwrap_or(error.len())]
}

#[test]
fn builder_cases() {
    let cases: Vec<Value> = serde_json::from_str(&recorded("builder_cases.json")).unwrap();
    assert_eq!(cases.len(), 145);
    for case in &cases {
        let calls: Vec<_> = case["calls"].as_array().unwrap().iter().map(call).collect();
        let op = Op::build(case["op"].as_str().unwrap().into(), Span::default(), Span::default(), &calls);
        let errors = case["finalize_error"].as_str().into_iter().flat_map(str::lines);
        let expected: Vec<&str> =
            errors.chain(case["validate_error"].as_str()).map(without_context).collect();
        let mut found: Vec<&str> = op.diagnostics.iter().map(words).collect();
        // TensorFlow stops validating at the first mistake.
        found.truncate(if case["validate_error"].is_string() { 1 } else { usize::MAX });
        assert_eq!(found, expected, "{case}");
        if let Some(op_def) = case["op_def"].as_str() {
            assert_eq!(
                op.def,
                parsed(op_def).ops.first().map(|op| op.def.clone()).unwrap_or_default(),
                "{case}"
            );
        }
        if let Some(api_def) = case["api_def"].as_str() {
            assert_eq!(ApiDef::docs_of(&op.def).text().as_str(), api_def, "{case}");
        }
    }
}

fn library(files: &Files) -> (Library, Registry) {
    let (library, mut registry) = (Library::read(files, &[], None), Registry::default());
    library.fill(&mut registry);
    (library, registry)
}

#[test]
fn merge_cases() {
    let all: Value = serde_json::from_str(&recorded("merge_cases.json")).unwrap();
    let cases = all["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 22);
    for case in cases {
        // An op with no layer is printed as its docs alone; an empty layer changes nothing else.
        let mut files = Files::from_iter([
            ("ops.pbtxt", all["op_list"].as_str().unwrap()),
            ("empty.pbtxt", "op { graph_op_name: 'X' }"),
        ]);
        for (nth, layer) in case["layers"].as_array().unwrap().iter().enumerate() {
            files.set(&format!("{nth}.pbtxt"), layer.as_str().unwrap());
        }
        let (library, registry) = library(&files);
        let errors: Vec<_> =
            registry.diagnostics.iter().filter(|it| it.severity == Severity::Error).collect();
        let Some(expected) = case["error"].as_str() else {
            assert!(errors.is_empty(), "{case}: {errors:?}");
            assert_same_text(
                &case["name"].to_string(),
                case["merged"].as_str().unwrap(),
                &library.api_def("X").unwrap(),
            );
            continue;
        };
        // TensorFlow places a syntax error in the text as it rewrote it. These are the lines as typed.
        let typed_line = match case["name"].as_str().unwrap() {
            "unknown_field" | "heredoc_unclosed" | "heredoc_in_comment" => 3,
            "heredoc_prefix_line" => 5,
            _ => {
                assert_eq!(words(errors[0]), expected);
                continue;
            }
        };
        assert_eq!(files[errors[0].span.file].line(errors[0].span.start), typed_line, "{case}");
    }
}

#[test]
fn the_registry_is_read_and_its_documented_ops_give_the_recorded_api_defs() {
    let text = recorded("ops.pbtxt");
    let (_, registry) = library(&Files::from_iter([("ops.pbtxt", &*text)]));
    assert_eq!((registry.operators.len(), &registry.diagnostics[..]), (1909, &[][..]));

    let listed = parsed(&text);
    let documented = listed.ops.iter().filter(|op| !op.def.summary.is_empty());
    let texts: Vec<String> = documented.map(|op| ApiDef::docs_of(&op.def).text().into_string()).collect();
    assert_eq!(texts.len(), 171);
    assert_same_text("ApiDefs", &recorded("ops_with_docs.api_defs.pbtxt"), &texts.concat());
}

#[test]
fn merged_files() {
    let mut files = Files::from_iter([("ops.pbtxt", &*recorded("ops.pbtxt"))]);
    let mut compared = 0;
    for layer in ["base", "java"] {
        let mut ops = Vec::new();
        for entry in corpus(&format!("tensorflow/{layer}_api")).read_dir().unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let path = format!("{layer}_api/{name}");
            files.set(&path, &*recorded(&path));
            ops.push(name["api_def_".len()..name.len() - ".pbtxt".len()].to_owned());
        }
        let (library, registry) = library(&files);
        assert_eq!(registry.diagnostics, []);
        for op in ops {
            assert_same_text(
                &op,
                &recorded(&format!("merged/{op}.{layer}.pbtxt")),
                &library.api_def(&op).unwrap(),
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 36);
}
