//! The files in `cases` hold their own expectations. The conformance suite has g++ confirm each `SAME`.

use opdoc_cpp::{Dialect, Evaluation, Marker, Method, Reading, Role, Step};
use opdoc_source::{Diagnostic, Files};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

static DIALECT: Dialect = Dialect {
    hints: &["SAME", "UNKNOWN", "SCHEMA"],
    markers: &[
        Marker { name: "SAME", arguments: &[Role::Value, Role::Value] },
        Marker { name: "UNKNOWN", arguments: &[Role::Value, Role::Value] },
        Marker { name: "SCHEMA", arguments: &[Role::Spelling] },
    ],
    builder_types: &["Schema"],
    methods: &[Method::recorded("Input"), Method::ignored("Infer"), Method::filler("Fill")],
    documented_fields: &["inputs_"],
    native: &[],
    common_sources: &[],
};

const CASES: [(&str, &str); 5] = [
    ("preprocessor.cc", include_str!("cases/preprocessor.cc")),
    ("numbers.cc", include_str!("cases/numbers.cc")),
    ("functions.cc", include_str!("cases/functions.cc")),
    ("containers.cc", include_str!("cases/containers.cc")),
    ("doubt.cc", include_str!("cases/doubt.cc")),
];

fn evaluate(files: &Files) -> (Evaluation, Vec<Diagnostic>) {
    let (mut all, mut diagnostics) = (Evaluation::default(), Vec::new());
    for result in Reading::new(files, &DIALECT, "", &[], None).all(|evaluation| evaluation) {
        all.registrations.extend(result.value.registrations.iter().cloned());
        all.lost.extend(result.value.lost.iter().cloned());
        diagnostics.extend(result.diagnostics.iter().cloned());
    }
    (all, diagnostics)
}

/// Each schema as `Name(input, ?reason)`, then what was lost and the diagnostics.
fn summary(files: &[(&str, &str)]) -> Vec<String> {
    let (evaluation, diagnostics) = evaluate(&files.iter().copied().collect());
    let schemas = evaluation.registrations.iter().map(|registration| {
        let steps = registration.steps.iter().filter_map(|step| match step {
            Step::Call(call) if call.name == "Infer" => None,
            Step::Call(call) => {
                Some(call.text(0).map_or_else(|why| format!("?{}", why.reason), |text| text.to_string()))
            }
            Step::Gap(why) => Some(format!("gap: {}", why.reason)),
        });
        format!("{}({})", registration.marker.text(0).unwrap(), steps.collect::<Vec<_>>().join(", "))
    });
    let lost = evaluation.lost.iter().map(|why| format!("lost: {}", why.reason));
    schemas.chain(lost).chain(diagnostics.into_iter().map(|it| it.message)).collect()
}

#[test]
fn cases_give_what_they_state() {
    let mut failures = Vec::new();
    for (name, text) in CASES {
        let files = Files::from_iter([(name, text)]);
        let (evaluation, diagnostics) = evaluate(&files);
        assert_eq!(diagnostics, []);
        let stated =
            text.lines().filter(|line| line.starts_with("SAME(") || line.starts_with("UNKNOWN(")).count();
        assert_eq!(evaluation.registrations.len(), stated, "{name}");
        for case in evaluation.registrations {
            let (actual, expected) = (case.marker.text(0), case.marker.text(1).unwrap());
            let is_right = match &actual {
                Ok(text) => case.marker.name == "SAME" && *text == expected,
                Err(why) => case.marker.name == "UNKNOWN" && why.reason.contains(expected.as_str()),
            };
            if !is_right {
                failures.push(format!("{}\n    gave {actual:?}", files.slice(case.extent)));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn statics_are_per_file_and_the_rest_links() {
    let files = [
        (
            "lib/help.h",
            "#pragma once\n#define WRAP(name) SCHEMA(name).Input(#name)\nconst char* Help(bool loud = true);",
        ),
        (
            "lib/impl.cc",
            "static const char* kDoc = \"impl\";\nconst char* Help(bool loud) { return loud ? kDoc : \"\"; }",
        ),
        ("docs.cc", "extern const char kShared[] = \"shared\";"),
        (
            "a.cc",
            "#include \"lib/help.h\"\nstatic const char* kDoc = \"a\";\nWRAP(A).Input(kDoc).Input(Help());",
        ),
        ("b.cc", "extern const char kShared[];\nSCHEMA(B).Input(kShared).Input(kDoc);"),
    ];
    assert_eq!(summary(&files), ["A(A, a, impl)", "B(shared, ?`kDoc` is not defined in the supplied files)"]);
}

#[test]
fn a_fragment_sees_the_macros_of_its_includer() {
    let files =
        [("ops.def", "OP(A)\nOP(B)\n"), ("ops.cc", "#define OP(name) SCHEMA(name);\n#include \"ops.def\"\n")];
    assert_eq!(summary(&files), ["A()", "B()"]);
}

#[test]
fn no_break_spaces_are_spaces() {
    assert_eq!(summary(&[("a.cc", "const\u{a0}char* é\u{a0}= \"a\";\nSCHEMA(A).Input(é);")]), ["A(a)"]);
}

#[test]
fn nothing_goes_missing_without_a_word() {
    for (text, word) in [
        (r#"SCHEMA(A).Input("a") Input("b");"#, "gap"),
        (r#"SCHEMA(A).Input("a"); .Input("b");"#, "gap"),
        ("SCHEMA(A).Input(\"a)\n.Input(\"b\");", "gap"),
        (r#"void All() { SCHEMA(A).Input("a"); .Input("b"); }"#, "gap"),
        (r#"void More(Schema& s) { s.Input("a"); COMMON; } SCHEMA(A).Fill(More);"#, "`COMMON`"),
        (r#"SCHEMA(A); SHEMA(B).Input("b");"#, "did you mean `SCHEMA`"),
        (r#"SCHEMA(A); static Once once = Schema("B");"#, "without a registration macro"),
        ("#define OP(name) SCHEMA(name);\n#include \"ops.def\"", "`ops.def`"),
        ("#if WITH_GPU\nSCHEMA(A);\n#endif", "`WITH_GPU`"),
    ] {
        let summary = summary(&[("a.cc", text)]).join("\n");
        assert!(summary.contains(word), "{text}: {summary}");
    }
}

#[test]
fn a_fragment_is_read_once_for_each_include() {
    let twice = "#define DOC \"a\"\n#include \"op.inc\"\n#undef DOC\n#define DOC \"b\"\n#include \"op.inc\"";
    assert_eq!(summary(&[("op.inc", "SCHEMA(A).Input(DOC);"), ("a.cc", twice)]), ["A(a)", "A(b)"]);
}

#[test]
fn include_cycles_end() {
    let files = [
        ("a.h", "#include \"b.h\"\nconst char* const kA = \"a\";"),
        ("b.h", "#include \"a.h\"\nconst char* const kB = \"b\";"),
        ("main.cc", "#include \"a.h\"\nSCHEMA(X).Input(kA).Input(kB);"),
    ];
    assert_eq!(summary(&files), ["X(a, b)"]);
}

#[test]
fn registering_functions_run_once() {
    let text = r#"
        bool One(const char* doc) { SCHEMA(A).Input(doc); return true; }
        static bool done = One("given");
        void Inner() { const char* doc = "local"; SCHEMA(B).Input(doc); }
        void All() { Inner(); }
        void Never(int n) { SCHEMA(C); }"#;
    let never = "lost: `Never` registers an operator, but nothing in this file calls it";
    assert_eq!(summary(&[("a.cc", text)]), ["A(given)", "B(local)", never]);
}

#[test]
fn a_builder_keeps_what_was_known_before_a_gap() {
    let text =
        r#"SCHEMA(A).Input("a").Fill(Missing()).Inpt("b").Infer([](Context& c) { new what; }).Input("c");"#;
    let expected = "A(a, gap: `Missing` is not defined in the supplied files, \
                    gap: the builder has no method `Inpt`; did you mean `Input`?, c)";
    assert_eq!(summary(&[("a.cc", text)]), [expected]);
}

#[test]
fn methods_that_the_tree_adds_are_run_or_passed_over() {
    let header = r#"#pragma once
        class Schema {
         public:
          Schema& Both() { Input("x"); return Input("y"); }
          Schema& Speed(int n) { speed_ = n; return *this; }
          Schema& Wipe() { inputs_.clear(); return *this; }
        };"#;
    let files = [
        ("schema.h", header),
        ("a.cc", "#include \"schema.h\"\nSCHEMA(A).Both().Speed(1);\nSCHEMA(B).Wipe();"),
    ];
    assert_eq!(
        summary(&files),
        ["A(x, y)", "B(gap: `Wipe` reaches into the builder, which opdoc does not model)"]
    );
}

#[test]
fn a_half_typed_statement_spoils_no_other() {
    for broken in [
        "SCHEMA(B).Input(\"b\"",
        "SCHEMA(B).Input(\"b);",
        "SCHEMA(B).",
        "SCHEMA(B).Infer([] { if (x) {);",
        "SCHEMA(B).Input(R\"DOC(b);",
        "static const char* kHalf = ",
        "void Half(Schema& s) {",
        "SCHEMA(B).Input(\"b\")));",
    ] {
        let text = format!(
            "namespace n {{\nSCHEMA(A).Input(\"a\");\n{broken}\nstatic const char* kC = \"c\";\nSCHEMA(C).Input(kC);\n}}"
        );
        let summary = summary(&[("a.cc", &text)]);
        assert!(
            summary.contains(&"A(a)".into()) && summary.contains(&"C(c)".into()),
            "{broken}: {summary:?}"
        );
        assert!(
            summary.len() > 2 && !summary.contains(&"B(b)".into())
                || broken.starts_with("static")
                || broken.ends_with(")));"),
            "{summary:?}"
        );
    }
}

#[test]
fn a_version_macro_is_newest_unless_defined() {
    let files =
        Files::from_iter([("a.cc", "#if LIB_VERSION >= 200\nSCHEMA(New);\n#else\nSCHEMA(Old);\n#endif")]);
    for (defines, name, notes) in [(vec![], "New", 1), (vec!["LIB_VERSION=100".to_owned()], "Old", 0)] {
        let reading = Reading::new(&files, &DIALECT, "", &defines, None);
        let result = &reading.all(|it| it.registrations[0].marker.text(0).unwrap())[0];
        assert_eq!((result.value.as_str(), result.diagnostics.len()), (name, notes));
    }
}

#[test]
fn text_remembers_its_literals() {
    let text = "#define WHO \"wörld\"\nstd::string Doc() { return std::string(\"hello\\n\") + WHO; }\nSCHEMA(A).Input(Doc());";
    let files = Files::from_iter([("a.cc", text)]);
    let Step::Call(call) = &evaluate(&files).0.registrations[0].steps[0] else { panic!() };
    let doc = call.text(0).unwrap();
    assert_eq!(doc.pieces().iter().map(|piece| files.slice(piece.span)).collect::<String>(), "hello\\nwörld");
}

#[test]
fn deep_and_runaway_input_ends_on_a_small_stack() {
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    let deep = |open: &str, close: &str| format!("{}\"a\"{}", open.repeat(5000), close.repeat(5000));
    let helper = |body: &str| format!("std::string F(int n) {{ {body} }}\nSCHEMA(A).Input(F(0));");
    let inputs = [
        format!("#define M0 \"a\"\n{doubling}SCHEMA(A).Input(M40);"),
        format!("#define I(x) x\nSCHEMA(A).Input({});", deep("I(", ")")),
        format!("SCHEMA(A).Input({});", deep("(", ")")),
        format!("SCHEMA(A).Input({});", deep("!", "")),
        format!("SCHEMA(A).Input({});", deep("[] { return ", "; }()")),
        format!("{}SCHEMA(A).Input(\"a\");", "namespace n {".repeat(5000)),
        helper(&format!("{} return \"a\";", "if (true) ".repeat(5000))),
        helper("return F(n + 1);"),
helper("while (true) {} return \"a\";"),
        helper("std::vector<std::string> all; for (;;) all.push_back(std::string(1000000, 'a')); return all[0];"),
        helper("auto f = [] {}; std::function<void()> g = f; for (;;) g = [g] { g(); }; return g ? \"a\" : \"\";"),
        "template <int N> struct T { static const int n = T<N + 1>::n + T<N + 2>::n; };\nSCHEMA(A).Input(T<0>::n);".into(),
        "using A = B; using B = A;\nSCHEMA(A).Input(A(\"a\"));".into(),
    ];
    for input in inputs {
        let start: String = input.chars().take(80).collect();
        // WebAssembly has 1 MiB, and an unoptimised build takes several times the stack.
        let run = std::thread::Builder::new().stack_size(4 << 20).spawn(move || summary(&[("a.cc", &input)]));
        let summary = run.unwrap().join().unwrap().join("\n");
        assert!(summary.contains("limit") || summary.contains("does not know"), "{start}: {summary}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_source_yields_places_within_it(case in 0..4usize, cuts in prop::collection::vec((any::<prop::sample::Index>(), 1..30usize), 1..6)) {
        let mut text: Vec<char> = CASES[case].1.chars().collect();
        for (at, length) in cuts {
            let at = at.index(text.len());
            text.drain(at..(at + length).min(text.len()));
        }
        let text: String = text.into_iter().collect();
        let (evaluation, diagnostics) = evaluate(&Files::from_iter([("a.cc", text.as_str())]));
        let unknowns = evaluation.registrations.iter().filter_map(|it| it.marker.text(0).err()).map(|why| why.span);
        for span in unknowns.chain(diagnostics.iter().map(|it| it.span)) {
            prop_assert!(text.get(span.range()).is_some(), "{span:?}");
        }
    }
}
