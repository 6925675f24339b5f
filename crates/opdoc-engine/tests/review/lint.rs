use opdoc_engine::Workspace;
use opdoc_lint::{RULES, Rule};
use opdoc_protocol::Problem;
use opdoc_protocol::review::{Lint, Silence};
use opdoc_protocol::workspace::{FixedFiles, Problems};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{onnx, set, workspace};

fn findings(workspace: &mut Workspace) -> Vec<Problem> {
    workspace.ask(Lint::default()).unwrap().findings
}

fn lint(source: &str) -> Vec<Problem> {
    findings(&mut workspace(&[("defs.cc", source)]))
}

fn rules(source: &str) -> Vec<String> {
    lint(source).into_iter().map(|finding| finding.code).collect()
}

/// The file after every fix, if there is any.
fn fixed(workspace: &mut Workspace) -> Option<String> {
    let fixes = findings(workspace).into_iter().filter_map(|finding| finding.fix).collect();
    workspace.ask(FixedFiles { fixes }).unwrap().pop().map(|file| String::from_utf8(file.bytes).unwrap())
}

fn fix(source: &str) -> Option<String> {
    fixed(&mut workspace(&[("defs.cc", source)]))
}

fn with_doc(doc: &str) -> String {
    onnx(
        "A",
        1,
        &format!(
            r#".SetDoc(R"DOC({doc})DOC").Input(0, "X", "In.", "tensor(float)").Attr("mode_a", "How.", AttributeProto::INT)"#
        ),
    )
}

fn with_description(literals: &str) -> String {
    onnx("A", 1, &format!(r#".SetDoc("Acts.").Input(0, "X", {literals}, "tensor(float)")"#))
}

/// A rule's example with this text, and with every rule on.
fn example_with(rule: &Rule, text: &str) -> Workspace {
    let own = [(rule.example.path, text), ("opdoc.toml", "lint.select = ['all']")];
    workspace(&[rule.example.beside, &own].concat())
}

#[test]
fn every_rules_example_is_true() {
    for rule in RULES {
        let example = &rule.example;
        let open = |text| example_with(rule, text);
        let report = open(example.bad).ask(Lint::default()).unwrap();
        let found: Vec<_> = report.findings.iter().map(|finding| finding.code.as_str()).collect();
        assert_eq!((found, report.problems), (vec![rule.name], vec![]));
        assert_eq!(findings(&mut open(example.good)), [], "{}", rule.name);
        let promised = rule.explanation.contains("The fix").then(|| example.good.to_owned());
        assert_eq!(fixed(&mut open(example.bad)), promised, "{}", rule.name);
    }
}

#[test]
fn the_rules_page_is_current() {
    let saved = include_str!("../../../../docs/rules.md").replace("\r\n", "\n");
    assert!(saved == opdoc_lint::rules_page(), "run `opdoc lint --rules --format markdown > docs/rules.md`");
}

#[test]
fn near_misses_are_left_alone() {
    for doc in [
        r"Uses x_{max}, e^{ab}, \text{abc}, {N}, ${HOME} and $a {bc}$.",
        "```\nprint(f\"size {size}\")\n```",
        "A `Tensor<T>`, a <b>bold</b> word,<br>a < b, i<n and <https://example.com>.",
        "mode = \"nearest\"\noutput [1, 2]",
        "Prose.\n\n  indented = Code<T>(x)",
        "The input `X`, the `mode_a` attribute, one 'mode' attribute and the input `Tensor`.",
        "The 'depth' output dimension, output `i`, the `axis` attribute of Concat, the `axis` attribute for Concat.",
    ] {
        assert_eq!(lint(&with_doc(doc)), [], "{doc}");
    }
    assert_eq!(lint(&onnx("A", 1, r#".SetDoc("Calls `make" "Row`.")"#)), []);
    for literals in [
        r#""See https://example.com/a" "b.""#,
        r#""A one-" "hot row " "for tf." "concat.""#,
        r#""x**2 + y**2, a[i](j)""#,
        r#""First.\n\nAfter a blank line, `Markdown` is read.""#,
    ] {
        assert_eq!(lint(&with_description(literals)), [], "{literals}");
    }
}

#[test]
fn mentions_are_found_in_their_usual_forms() {
    for (doc, end) in [
        ("Adds the input `Z`.", "`Z`, which the operator does not have"),
        ("See the 'mode_b'\nattribute.", "did you mean `mode_a`?"),
        ("Unless the auto_pad attribute is set.", "does not have"),
        ("Intro.\n\n    Set the attribute \"X\" to 1.", "but that is an input"),
    ] {
        let found = lint(&with_doc(doc));
        assert!(
            matches!(&*found, [it] if it.code == "unknown-parameter" && it.message.ends_with(end)),
            "{found:?}"
        );
    }
}

#[test]
fn a_tensorflow_doc_for_no_argument_is_an_unknown_parameter_and_gets_no_guessed_fix() {
    let found = lint(r#"REGISTER_OP("A").Input("value: float").Doc("Acts.\n\nvalue: In.\nvalues: Odd.");"#);
    assert!(matches!(&*found, [it] if it.code == "unknown-parameter" && it.fix.is_none()), "{found:?}");
}

#[test]
fn backticks_do_not_protect_a_tag_in_html() {
    let source = with_description(r#""A `Seq<T>`, **not** [this](https://example.com/a).""#);
    assert_eq!(rules(&source), ["literal-markdown", "accidental-html"]);
    let mended = r#""A <code>Seq&lt;T></code>, <b>not</b> <a href='https://example.com/a'>this</a>.""#;
    assert_eq!(fix(&source), Some(with_description(mended)));
}

#[test]
fn a_comparison_is_escaped_and_not_quoted() {
    assert_eq!(fix(&with_doc("If a<b and c>d.")), Some(with_doc("If a&lt;b and c>d.")));
}

#[test]
fn a_shared_literal_gives_a_finding_for_each_operator_at_that_literal() {
    let source = format!(
        "const char* kDoc =\n\"Takes a Tensor<T>.\";\n{}{}",
        onnx("A", 1, ".SetDoc(kDoc)"),
        onnx("B", 1, ".SetDoc(kDoc)")
    );
    let found: Vec<_> =
        lint(&source).into_iter().map(|it| (it.operator.unwrap(), it.place.line, it.place.column)).collect();
    assert_eq!(found, [("A".into(), 2, 10), ("B".into(), 2, 10)]);
    assert_eq!(fix(&source), Some(source.replace("Tensor<T>", "`Tensor<T>`")));
}

#[test]
fn a_fix_that_is_wrong_for_another_user_of_the_literal_is_withheld() {
    // Only the older version, which is not linted, uses it as Markdown.
    let newer = onnx("A", 2, r#".SetDoc("Acts.").Input(0, "X", kText, "tensor(float)")"#);
    let source = format!("const char* kText = \"Like `Y`.\";\n{newer}");
    assert!(fix(&source).is_some());
    let shared = source + &onnx("A", 1, ".SetDoc(kText)");
    assert_eq!((rules(&shared), fix(&shared)), (vec!["literal-markdown".into()], None));
}

#[test]
fn text_that_is_not_spelled_out_gets_no_fix() {
    let escaped = onnx("A", 1, r#".SetDoc("A Tensor\074T>.")"#);
    let quoted = "#define DOC(type) \"A \" #type\n".to_owned() + &onnx("A", 1, ".SetDoc(DOC(Tensor<T>))");
    for source in [escaped, quoted] {
        assert_eq!((rules(&source), fix(&source)), (vec!["accidental-html".into()], None), "{source}");
    }
}

#[test]
fn parts_that_may_be_one_word_are_reported_and_not_fixed() {
    for (parts, is_fixed) in [
        ("a broad|cast", false),
        ("a Tensor|Proto", false),
        ("a torch.|Tensor", false),
        ("an onnx.|If(x)", false),
        ("an oper|and", false),
        ("a pro|of", false),
        ("a group|by", false),
        ("a &lt;|b", false),
        ("the size,|or none", true),
        ("a tensor.|If none", true),
        ("a dimension|of two", true),
    ] {
        let source = onnx("A", 1, &format!(".SetDoc(\"{}\")", parts.replace('|', "\" \"")));
        assert_eq!(
            (rules(&source), fix(&source).is_some()),
            (vec!["glued-words".into()], is_fixed),
            "{parts}"
        );
    }
}

#[test]
fn quotes_in_comments_and_characters_do_not_hide_a_literal() {
    let source =
        "/* R\"( */ char c = '\"'; int n = 1'000; ".to_owned() + &onnx("A", 1, ".SetDoc(\"A Tensor<T>.\")");
    assert_eq!(fix(&source), Some(source.replace("Tensor<T>", "`Tensor<T>`")));
}

#[test]
fn indented_docs_are_not_moved_if_tensorflow_would_refuse_or_misread_them() {
    for tail in ["  x: In.\n  other: Not declared.", "  x: In.\n\nA closing remark."] {
        let source = format!("REGISTER_OP(\"A\").Input(\"x: float\").Doc(R\"(\nActs.\n\n{tail}\n)\");");
        assert_eq!((rules(&source), fix(&source)), (vec!["ignored-argument-doc".into()], None));
    }
}

#[test]
fn a_summary_ends_after_its_first_sentence() {
    let source = |doc| format!("REGISTER_OP(\"A\").Doc(R\"(\n{doc}\n)\");");
    assert_eq!(
        fix(&source("Sums it. Every rank\nTakes part.")),
        Some(source("Sums it.\n\nEvery rank\nTakes part."))
    );
    assert_eq!(fix(&source("Sums it. Note: every rank\ntakes part.")), None);
    assert_eq!(lint(&source("Sums it\n\nranks take part.")), []);
}

#[test]
fn what_is_unknown_is_not_reported_as_missing() {
    let chain = r#".SetDoc("Uses the attribute `axis`.").FillUsing(Unseen()).Input(1, "X", kUnseen, "T")"#;
    let report = workspace(&[("defs.cc", &onnx("A", 1, chain))]).ask(Lint::default()).unwrap();
    assert_eq!((report.findings, report.problems.len()), (vec![], 2));
}

#[test]
fn the_trees_own_generator_decides_whether_a_default_is_lost() {
    let source = onnx("A", 1, r#".SetDoc("Acts.").Attr("eps", "Small.", AttributeProto::FLOAT, 1e-6f)"#);
    for (generator, count) in [("# **Since version**", 1), ("# **Since version**\nrounded == 0", 0)] {
        assert_eq!(findings(&mut workspace(&[("defs.cc", &source), ("gen_doc.py", generator)])).len(), count);
    }
}

#[test]
fn settings_select_rules_operators_and_versions() {
    let source = [onnx("A", 1, ""), onnx("A", 2, r#".SetDoc("{old} <T>")"#), onnx("Bee", 1, "")].concat();
    for (settings, expected) in [
        ("", "A:unreplaced-placeholder A:accidental-html Bee:missing-description"),
        ("select = ['accidental-html']", "A:accidental-html"),
        (
            "ignore = ['accidental-html']\nper-operator-ignores = { 'B*' = ['all'] }",
            "A:unreplaced-placeholder",
        ),
        (
            "select = ['missing-description']\nall-versions = true",
            "A:missing-description Bee:missing-description",
        ),
    ] {
        let found =
            findings(&mut workspace(&[("defs.cc", &source), ("opdoc.toml", &format!("[lint]\n{settings}"))]));
        let found: Vec<_> =
            found.into_iter().map(|it| format!("{}:{}", it.operator.unwrap(), it.code)).collect();
        assert_eq!(found.join(" "), expected);
    }
}

#[test]
fn a_misspelled_rule_is_a_problem_at_its_place() {
    let mut workspace =
        workspace(&[("defs.cc", &onnx("A", 1, "")), ("opdoc.toml", "[lint]\nignore = ['index-gaps']")]);
    let problems = workspace.ask(Problems::default()).unwrap().problems;
    assert_eq!(
        (&*problems[0].message, problems[0].place.line),
        ("there is no rule `index-gaps`; did you mean `index-gap`?", 2)
    );
}

#[test]
fn comments_silence_what_they_stand_at() {
    let source = "@1\nconst char* kDoc = R\"(\nOne.\n{two}\n)\";\n@2\nONNX_OPERATOR_SET_SCHEMA(A, 1, OpSchema().SetDoc(kDoc)\n\
                  @3\n.Attr(\"a\",\n\"\", AttributeProto::INT) @4\n.Attr(\"b\", \"\", AttributeProto::INT));\n@5";
    for (slot, comment, left) in [
        ("@1", "// opdoc: ignore[unreplaced-placeholder]\n// It is notation.", vec![11, 12]),
        ("@2", "// opdoc: ignore[index-gap, missing-description]", vec![4]),
        ("@2", "/* opdoc: ignore */", vec![]),
        ("@3", "// opdoc: ignore[missing-description]", vec![4, 11]),
        ("@4", "// opdoc: ignore[missing-description]", vec![4, 11]),
        ("@5", "// opdoc: ignore[missing-description]", vec![4, 10, 11]),
        ("@5", "// opdoc: ignore-file[missing-description]", vec![4]),
    ] {
        let text =
            (1..=5).fold(source.replace(slot, comment), |text, nth| text.replace(&format!("@{nth}"), ""));
        assert_eq!(lint(&text).iter().map(|it| it.place.line).collect::<Vec<u32>>(), left, "{text}");
    }
}

#[test]
fn the_offered_comment_silences_each_rules_example() {
    for rule in RULES.iter().filter(|rule| rule.name != "unknown-rule") {
        let mut workspace = example_with(rule, rule.example.bad);
        let finding = findings(&mut workspace).remove(0);
        let fix = workspace.ask(Silence { finding }).unwrap().unwrap();
        let file = workspace.ask(FixedFiles { fixes: vec![fix] }).unwrap().remove(0);
        set(&mut workspace, &file.path, str::from_utf8(&file.bytes).unwrap());
        assert_eq!(findings(&mut workspace), [], "{}", rule.name);
    }
}

#[test]
fn findings_follow_edits_to_a_constant_in_another_file() {
    let uses = format!("#include \"doc.h\"\n{}", onnx("A", 1, ".SetDoc(kDoc)"));
    let mut workspace = workspace(&[("defs.cc", &uses), ("doc.h", "")]);
    for (text, lines) in [("= \"{gap}\";", vec![1]), ("=\n\"{gap}\";", vec![2]), ("= \"Fine.\";", vec![])] {
        set(&mut workspace, "doc.h", &format!("static const char* kDoc {text}"));
        assert_eq!(findings(&mut workspace).iter().map(|it| it.place.line).collect::<Vec<_>>(), lines);
    }
}

fn fragments() -> impl Strategy<Value = String> {
    let parts = [
        "Tensor<T>",
        "<",
        ">",
        "<b>",
        "</b>",
        "`",
        "``",
        "**",
        "[a](/b)",
        "{name}",
        "word",
        "Word",
        ". ",
        " ",
        "é",
        "\\n",
        "\\n\\n",
        "  ",
        "\" \"",
        "\"\n\"",
        "$",
        "input ",
        "'",
        "x: ",
        "\\t",
        "&",
    ];
    proptest::collection::vec(proptest::sample::select(parts.to_vec()), 0..14)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn fixes_stay_in_their_spans_keep_the_source_readable_and_settle(text in fragments(), framework in 0..4) {
        let mut source = match framework {
            0 => onnx("A", 1, &format!(".SetDoc(\"{text}\")")),
            1 => with_description(&format!("\"{text}\"")),
            2 => format!("OPERATOR_SCHEMA(A).SetDoc(\"{text}\").Input(0, \"X\", \"{text}\");"),
            _ => format!("REGISTER_OP(\"A\").Input(\"x: float\").Doc(R\"doc({})doc\");", text.replace("\\n", "\n")),
        };
        let errors = |source: &str| {
            let report = workspace(&[("defs.cc", source)]).ask(Lint::default()).unwrap();
            report.problems.len() + report.findings.iter().filter(|it| it.message.starts_with("No matching")).count()
        };
        let before = errors(&source);
        for _ in 0..5 {
            for Problem { place, fix, .. } in lint(&source) {
                let mut edits = fix.iter().flat_map(|fix| &fix.edits);
                prop_assert!(edits.all(|edit| place.from <= edit.place.from && edit.place.to <= place.to));
            }
            let Some(next) = fix(&source) else { break };
            source = next;
        }
        prop_assert_eq!((fix(&source), errors(&source)), (None, before), "{}", source);
    }
}
