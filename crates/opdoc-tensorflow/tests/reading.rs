mod support;

use std::sync::Arc;

use opdoc_schema::{Arity, DefaultValue, OddityKind, Presence, Registry};
use opdoc_source::{Files, apply_edits};
use opdoc_tensorflow::Library;
use support::read;

const POOL: &str = r#"
#define NUMBERS "{float, int32}"
const char kDoc[] = R"doc(
Pools `x`.

Takes `size` at a time.

x: The inputs.
size: The window.
)doc";
REGISTER_OP("Demo>Pool")
    .Input("x: N * T")
    .Input("state: Ref(int64)")
    .Output("y: T")
    .Attr("N: int")
    .Attr("T: " NUMBERS " = DT_FLOAT")
    .Attr("size: list(int) >= 2 = [1, 2]")
    .Attr(GetPaddingAttrString())
    .SetIsStateful()
    .SetShapeFn([](InferenceContext* c) { return Unknown(c); })
    .Deprecated(9, "Use PoolV2.")
    .Doc(kDoc);
"#;

/// Each diagnostic as its line, the text that it marks and its message.
fn mistakes(path: &str, text: &str) -> (Vec<(u32, String, String)>, Vec<String>) {
    let files = Files::from_iter([(path, text)]);
    let (_, registry) = read(&files);
    let found = registry.diagnostics.iter();
    let found = found
        .map(|it| (files[it.span.file].line(it.span.start), files.slice(it.span).into(), it.message.clone()));
    (found.collect(), registry.operators.iter().map(|it| it.name.clone()).collect())
}

#[test]
fn a_chain_with_macros_and_constants_gives_types_defaults_and_constraints() {
    let (_, registry) = read(&Files::from_iter([("ops.cc", POOL)]));
    assert_eq!(registry.diagnostics, []);
    let op = &registry.operators[0];
    assert_eq!((op.summary.as_deref(), op.doc.as_deref()), (Ok("Pools `x`."), Ok("Takes `size` at a time.")));
    let inputs: Vec<_> = op.inputs.iter().map(|it| (it.type_name.as_deref().unwrap(), it.arity)).collect();
    assert_eq!(
        inputs,
        [("N * T", Arity::Variadic { min: 1, homogeneous: true }), ("Ref(int64)", Arity::Single)]
    );
    let limits: Vec<_> = op.attributes.iter().map(|it| it.constraint.as_deref().unwrap()).collect();
    assert_eq!(limits, [">= 1", "{float, int32}", ">= 2", "{\"SAME\", \"VALID\"}"]);
    let sizes = DefaultValue::List(vec![DefaultValue::Int(1), DefaultValue::Int(2)]);
    assert_eq!(op.attributes[2].presence, Ok(Presence::Default(sizes)));
    assert_eq!(
        (op.deprecation.as_ref().unwrap().version, &op.traits[..]),
        (Some(9), &["stateful".to_owned()][..])
    );
}

#[test]
fn an_error_is_placed_inside_its_string_and_spares_other_ops() {
    for (call, marked) in [
        (r#".Attr("k: int32")"#, "32"),
        (r#".Attr("k: " "{\"é\", flaot}")"#, "flaot}"),
        (r#".Attr("k: {int32, flaot}")"#, "flaot"),
        (r#".Attr("k: float = 0.1f")"#, "0.1f"),
        (r#".Attr("k: int >= 2 = 1")"#, "1"),
        (r#".Attr("k: shape = { dim { sise: 1 } }")"#, "sise"),
        (r#".Input("x: T")"#, "T"),
        (r#".Input("x: M * float")"#, "M"),
        (r#".Input("x: float").Output("x: float")"#, "x"),
        (r#".Doc("S.\nNote: n")"#, "Note"),
    ] {
        let (found, names) = mistakes("a.cc", &format!("REGISTER_OP(\"A\")\n{call};\nREGISTER_OP(\"B\");"));
        assert_eq!(
            found.iter().map(|(line, text, _)| (*line, &**text)).collect::<Vec<_>>(),
            [(2, marked)],
            "{call}"
        );
        assert_eq!(names, ["A", "B"]);
    }
}

#[test]
fn a_default_may_hold_a_line_break_that_cpp_has_unescaped() {
    let (_, registry) =
        read(&Files::from_iter([("a.cc", r#"REGISTER_OP("A").Attr("end: string = '\n'");"#)]));
    let expected = Presence::Default(DefaultValue::String("\n".into()));
    assert_eq!(registry.operators[0].attributes[0].presence, Ok(expected));
}

#[test]
fn what_cannot_be_evaluated_is_unknown_and_raises_no_false_error() {
    let source = r#"REGISTER_OP("A").Attr(Elsewhere()).Input("x: T").Doc("S.\nk: Doc.");
                    REGISTER_OP("B").Input("x: float").Doc(kElsewhere);"#;
    let (_, registry) = read(&Files::from_iter([("a.cc", source)]));
    assert_eq!(registry.diagnostics, []);
    assert_eq!(registry.operators[0].gaps.len(), 1);
    assert!(registry.operators[1].doc.is_err() && registry.operators[1].inputs[0].description.is_err());
}

#[test]
fn a_stray_name_in_a_doc_comes_with_a_fix() {
    for line in ["Note: n", "imgae: The image."] {
        let source = format!("REGISTER_OP(\"A\").Input(\"image: float\").Doc(R\"(S.\n{line})\");");
        let files = Files::from_iter([("a.cc", &*source)]);
        let fix = read(&files).1.diagnostics[0].fix.clone().unwrap();
        let fixed = String::from_utf8(apply_edits(files.find("a.cc").unwrap(), &fix.edits).unwrap()).unwrap();
        assert_eq!(mistakes("a.cc", &fixed).0, []);
    }
}

#[test]
fn an_indented_argument_doc_is_noticed() {
    let source = r#"REGISTER_OP("A").Input("x: float").Input("y: float").Doc("S.\n  x: lost\n  y: echo\n  z: no\ny: kept");"#;
    let (_, registry) = read(&Files::from_iter([("a.cc", source)]));
    let found: Vec<_> = registry.operators[0].oddities.iter().map(|it| (it.kind, &*it.subject)).collect();
    assert_eq!(found, [(OddityKind::IndentedArgumentDoc, "x")]);
}

#[test]
fn layers_apply_base_first_and_python_in_preference_to_java() {
    let layer = |fields: &str| format!("op {{ graph_op_name: 'Demo>Pool' {fields} }}");
    let (python, java) = (
        layer(
            "summary: 'Of `x`.' endpoint { name: 'nn.pool' } in_arg { name: 'x' rename_to: 'values' } arg_order: ['state', 'x']",
        ),
        layer("summary: 'Java.'"),
    );
    let (base, stray) = (layer("summary: 'Base.' visibility: HIDDEN"), "op { graph_op_name: 'Gone' }");
    let (_, registry) = read(&Files::from_iter([
        ("ops.cc", POOL),
        ("python_api/a.pbtxt", &*python),
        ("java_api/a.pbtxt", &*java),
        ("base_api/a.pbtxt", &*base),
        ("base_api/b.pbtxt", stray),
        ("graph.pbtxt", "node { op: 'Add' }"),
    ]));
    assert_eq!(
        (&registry.diagnostics[..], registry.operators.len(), registry.api_defs.len()),
        (&[][..], 1, 4)
    );
    let op = &registry.operators[0];
    assert_eq!(
        (op.summary.as_deref(), &*op.endpoints[0].name, &*op.traits[0]),
        (Ok("Of `values`."), "nn.pool", "hidden")
    );
    assert_eq!(op.inputs.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["state", "values"]);
}

const ALONE: &str = "op {\n  graph_op_name: \"A\"\n  in_arg {\n    name: \"x\"\n    description: <<END\nÉtat.\nEND\n  }\n  \
                     summary: \"S.\"\n  deprecation_message: \"Use B.\"\n}\n";

#[test]
fn an_api_def_alone_previews_however_it_was_saved() {
    for text in [ALONE.to_owned(), format!("\u{feff}{}", ALONE.trim_end().replace('\n', "\r\n"))] {
        let files = Files::from_iter([("a.pbtxt", &*text)]);
        let (library, registry) = read(&files);
        let op = &registry.operators[0];
        assert_eq!(files.slice(op.inputs[0].description.as_ref().unwrap().span().unwrap()), "État.");
        assert_eq!(op.deprecation.as_ref().unwrap().explanation, "Use B.");
        assert_eq!(library.api_def("A").unwrap().as_str(), ALONE);
    }
}

#[test]
fn a_mistake_in_an_api_def_is_placed_as_typed_and_spares_the_next() {
    for (broken, line, message) in [
        (
            ALONE.replace("summary", "sumary"),
            9,
            "ApiDef has no field named `sumary`; did you mean `summary`?",
        ),
        (ALONE.replace("\nEND", ""), 5, "this heredoc is not closed: no line of it starts with `END`"),
        (ALONE.replace("État", "ENDIAN"), 6, "this line starts with `END`, so it closes the heredoc"),
        (ALONE.replace("\"S.\"", "\"S."), 9, "this string is not closed on its line"),
        (ALONE.replace("\"S.\"", "\"\\q\""), 9, "this is not a valid escape"),
        (ALONE.replace("\"S.\"", "\"a\" summary: \"b\""), 9, "`summary` is given twice"),
        (ALONE.replace("\n}\n", "\n"), 1, "this bracket is not closed"),
    ] {
        let (found, names) = mistakes("a.pbtxt", &(broken + &ALONE.replace("\"A\"", "\"B\"")));
        assert!(
            matches!(&found[..], [(at, _, text)] if *at == line && text.starts_with(message)),
            "{found:?}"
        );
        assert_eq!(names, ["A", "B"]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let (found, _) = mistakes("a.pbtxt", &format!("op {{ name: 'A' {}", "x { ".repeat(100_000)));
    assert!(found.iter().any(|(.., message)| message.contains("the limit of 64")));
}

#[test]
fn endless_mistakes_are_cut_short() {
    let (found, _) = mistakes("a.pbtxt", &format!("op {{ name: 'A' {}}}", "x: 1 ".repeat(10_000)));
    assert!(found.len() < 210 && found.iter().any(|(.., message)| message.contains("the limit of 200")));
}

#[test]
fn an_edit_to_one_api_def_keeps_the_other_operators() {
    let mut files = Files::from_iter([
        ("a.cc", "REGISTER_OP(\"A\"); REGISTER_OP(\"B\");"),
        ("a.pbtxt", "op { graph_op_name: 'A' }"),
    ]);
    let (library, before) = read(&files);
    files.set("a.pbtxt", "op { graph_op_name: 'A' summary: 'New.' }");
    let mut after = Registry::default();
    Library::read(&files, &[], Some(&library)).fill(&mut after);
    assert_eq!(after.operators[0].summary.as_deref(), Ok("New."));
    assert!(Arc::ptr_eq(&before.operators[1], &after.operators[1]));
}

proptest::proptest! {
    #![proptest_config(support::seeded())]

    #[test]
    fn every_mistake_in_mangled_text_has_a_place(
        cuts in proptest::collection::vec((0..600_usize, 0..9_usize, "[\"'{}<>\\[\\]\\\\:#\né =*]{0,2}"), 1..4)
    ) {
        for (path, text) in [("a.cc", POOL), ("a.pbtxt", ALONE)] {
            let mut text = text.to_owned();
            for (at, len, typed) in &cuts {
                let start = text.floor_char_boundary(at % text.len());
                text.replace_range(start..text.floor_char_boundary(start + len), typed);
            }
            for diagnostic in read(&Files::from_iter([(path, &*text)])).1.diagnostics {
                proptest::prop_assert!(text.get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
            }
        }
    }
}
