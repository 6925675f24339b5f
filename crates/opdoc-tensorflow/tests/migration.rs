mod support;

use opdoc_schema::{OddityKind, json};
use opdoc_source::{Content, Files, Severity};
use opdoc_tensorflow::migrate::{Options, Plan, plan};
use support::read;

fn planned(files: &Files) -> Plan {
    plan(files, &read(files).0, &Options { folder: "api", exclude: &["Mine".into()], defines: &[] })
}

fn applied(files: &Files, plan: &Plan) -> Files {
    let mut after = files.clone();
    for (path, text) in &plan.created {
        after.set(path, text.as_str());
    }
    for (id, bytes) in &plan.edited {
        after.set(files[*id].path(), Content::Bytes(bytes.clone()));
    }
    after
}

fn errors(plan: &Plan) -> Vec<&str> {
    plan.problems
        .iter()
        .filter(|(_, it)| it.severity == Severity::Error)
        .map(|(_, it)| &*it.message)
        .collect()
}

/// The source after a migration that has no problem.
fn migrated(source: &str) -> String {
    let files = Files::from_iter([("ops.cc", source)]);
    let plan = planned(&files);
    assert_eq!(errors(&plan), [""; 0], "{source}");
    String::from_utf8(applied(&files, &plan).find("ops.cc").unwrap().bytes().to_vec()).unwrap()
}

#[test]
fn a_doc_that_describes_an_argument_twice_stays() {
    let source = r#"REGISTER_OP("A").Input("x: float").Doc("Adds.\nx: first\nx: second");"#;
    let plan = planned(&Files::from_iter([("ops.cc", source)]));
    assert!(plan.edited.is_empty() && errors(&plan)[0].contains("`x` twice"));
}

#[test]
fn the_semicolon_stays_out_of_comments_and_directives() {
    for (chain, expected) in [
        ("\n    .Doc(\"S.\");\n", ";\n"),
        ("  // why\n    .Doc(\"S.\");\n", ";  // why\n"),
        ("  // why\n    .Doc(\"S.\");  // NOLINT\n", ";  // why\n    // NOLINT\n"),
        ("  // why\n    .Doc(\"S.\")\n    .SetIsStateful();", "  // why\n    .SetIsStateful();"),
        ("  // why\n    .Doc(\"S.\").SetIsStateful();", "  // why\n    .SetIsStateful();"),
        (
            "\n#if 1\n    .SetIsStateful()\n#endif\n    .Doc(\"S.\");",
            "\n#if 1\n    .SetIsStateful()\n#endif\n    ;",
        ),
        ("\n#if 1\n    .Doc(\"S.\")\n#endif\n    ;", "\n#if 1\n#endif\n    ;"),
        ("\n    .Doc(  // inside\n  \"S. // not\");", "\n    // inside\n    ;"),
        (".Attr(\"s: string = '//'\")\n    .Doc(\"S.\");", ".Attr(\"s: string = '//'\");"),
    ] {
        assert_eq!(migrated(&format!("REGISTER_OP(\"A\"){chain}")), format!("REGISTER_OP(\"A\"){expected}"));
    }
}

#[test]
fn an_op_never_takes_a_later_ops_doc() {
    let later = "REGISTER_OP(\"Mine\").Doc(R\"doc(S.)doc\");";
    assert_eq!(
        migrated(&format!("REGISTER_OP(\"A\").Doc(\"S.\");\n{later}")),
        format!("REGISTER_OP(\"A\");\n{later}")
    );
}

#[test]
fn a_commented_out_registration_is_not_edited() {
    let live = "REGISTER_OP(\"A\").Doc(R\"doc(S.)doc\");";
    let dead = format!("// {live}\n/* {live} */\n#if 0\n{live}\n#endif\n");
    assert_eq!(migrated(&format!("{dead}{live}")), format!("{dead}REGISTER_OP(\"A\");"));
}

#[test]
fn a_doc_in_a_branch_that_is_off_is_pointed_out() {
    let source = "REGISTER_OP(\"A\").Doc(\"S.\");\n#ifdef GPU\nREGISTER_OP(\"B\").Doc(\"S.\");\n#endif";
    let files = Files::from_iter([("ops.cc", source)]);
    let [(_, note)] = &planned(&files).problems[..] else { panic!("expected one note") };
    assert_eq!((note.severity, files[note.span.file].line(note.span.start)), (Severity::Note, 3));
}

#[test]
fn a_doc_goes_however_it_is_written() {
    let head = "#define TEXT \"S.\"\nconstexpr char kDoc[] = \"S.\";\nREGISTER_OP(\"A\")";
    for text in [
        "R\"(S.)\"",
        "R\"x(S. )doc\") // )x\"",
        "\"S\" \".\"",
        "kDoc",
        "TEXT",
        "std::string(kDoc) + \"!\"",
        "\"\"",
    ] {
        assert_eq!(migrated(&format!("{head} . Doc ({text});")), format!("{head};"));
    }
    let plan = planned(&Files::from_iter([("ops.cc", &*format!("{head}.Doc(kDoc);"))]));
    assert!(plan.problems[0].1.message.contains("no longer uses `kDoc`"));
}

#[test]
fn line_ends_and_a_bom_survive() {
    let source = "\u{feff}// é\r\nREGISTER_OP(\"A\")\n    .Doc(R\"(\r\nS.\r\n)\");\r\n// end";
    assert_eq!(migrated(source), "\u{feff}// é\r\nREGISTER_OP(\"A\");\r\n// end");
}

#[test]
fn every_op_gets_a_file_unless_it_is_excluded() {
    let source = ["A", "_Internal", "Addons>B", "Mine", "BigQueryReader"]
        .map(|it| format!("REGISTER_OP(\"{it}\");"))
        .concat();
    let paths: Vec<String> = planned(&Files::from_iter([("ops.cc", &*source)])).created.into_keys().collect();
    assert_eq!(paths, ["api/api_def_A.pbtxt", "api/api_def_Addons>B.pbtxt", "api/api_def__Internal.pbtxt"]);
}

#[test]
fn an_existing_file_is_kept_and_the_doc_goes_only_if_it_holds_the_same() {
    for (saved, is_same) in [
        ("# by hand\nop { graph_op_name: 'A' visibility: HIDDEN summary: 'S.' description: 'D.' }", true),
        ("op { graph_op_name: 'A' summary: 'S.' }", false),
        ("op { graph_op_name: 'A' summary: 'S.' description: 'Other.' }", false),
        ("op { graph_op_name: 'A' summary: 'S.' description: 'D.' typo: 1 }", false),
        ("", false),
    ] {
        let source = "REGISTER_OP(\"A\").Doc(\"S.\\nD.\");";
        let plan = planned(&Files::from_iter([("ops.cc", source), ("api/api_def_A.pbtxt", saved)]));
        assert_eq!(
            (plan.created.len(), plan.edited.len() == 1, errors(&plan).is_empty()),
            (0, is_same, is_same),
            "{saved}"
        );
    }
}

#[test]
fn a_doc_that_cannot_move_is_named_and_nothing_is_lost() {
    for (source, files_made, why) in [
        (&b"REGISTER_OP(\"_/../../A\").Doc(\"S.\");"[..], 0, "its name cannot be part of a file's name"),
        (b"REGISTER_OP(\"A\").Doc(kElsewhere);", 0, "kElsewhere"),
        (b"REGISTER_OP(\"A\").Attr(Elsewhere()).Doc(\"S.\\nk: Doc.\");", 0, "Elsewhere"),
        (b"REGISTER_OP(\"A\").Doc(\"S.\\nNote: n\");", 0, "TensorFlow would refuse"),
        (b"// caf\xe9\nREGISTER_OP(\"A\").Doc(\"S.\");", 0, "not valid UTF-8"),
        (b"#define DOCS .Doc(\"S.\")\nREGISTER_OP(\"A\") DOCS;", 1, "in a macro"),
        (b"REGISTER_OP(\"A\").Doc(\n#if 1\n\"S.\"\n#else\n\"T.\"\n#endif\n);", 1, "directive"),
    ] {
        let mut files = Files::default();
        files.set("ops.cc", Content::Bytes(source.to_vec()));
        let plan = planned(&files);
        assert_eq!((plan.created.len(), plan.edited.len()), (files_made, 0), "{why}");
        let names_it = |(op, problem): &(Option<String>, opdoc_source::Diagnostic)| {
            op.is_some() && problem.message.contains(why)
        };
        assert!(plan.problems.iter().any(names_it), "{:?}", plan.problems);
    }
}

#[test]
fn a_removal_that_would_change_an_op_is_not_made() {
    let source = r#"static bool done = [] {
        std::string spec = "k: int";
        REGISTER_OP("A").Doc(spec += " = 1");
        REGISTER_OP("B").Attr(spec);
        return true;
    }();"#;
    let plan = planned(&Files::from_iter([("ops.cc", source)]));
    assert_eq!(
        errors(&plan),
        ["this doc stays: without this file's docs, its ops would not read back the same"]
    );
    assert!(plan.edited.is_empty());
}

/// Every operator as JSON, less its line.
fn docs(files: &Files) -> Vec<String> {
    let written = json::write(&read(files).1, files);
    written.lines().filter(|line| !line.contains("\"line\":")).map(String::from).collect()
}

proptest::proptest! {
    #![proptest_config(support::seeded())]

    #[test]
    fn migrating_and_then_merging_gives_back_the_original_docs(
        texts in proptest::collection::vec(
            "(\n|\n\n|\nx: |\ny : |\nk:\n|  |\t|END|END0|\nop \\{|\n a: <<END|[\"'\\\\#`é😀}]|//|word ){0,14}", 1..4),
        gap in "( |\n    |  // c\n    | /\\* c \\*/ |\n#if 1\n#endif\n)",
        tail in "(|\n    \\.SetIsStateful\\(\\)| // c\n)",
        line_end in "\r?\n",
    ) {
        let chain = |(nth, text)| format!(
            "REGISTER_OP(\"Op{nth}\").Input(\"x: float\").Output(\"y: float\").Attr(\"k: int = 1\"){gap}.Doc(R\"~({text})~\"){tail};\n"
        );
        let source = texts.iter().enumerate().map(chain).collect::<String>().replace('\n', &line_end);
        let before = Files::from_iter([("ops.cc", &*source)]);
        let registry = read(&before).1;
let mut oddities = registry.operators.iter().flat_map(|op| &op.oddities);
proptest::prop_assume!(registry.diagnostics.is_empty() && oddities.all(|it| it.kind != OddityKind::DroppedDuplicate));
        let plan = planned(&before);
        proptest::prop_assert_eq!(errors(&plan), [""; 0]);
        let after = applied(&before, &plan);
        proptest::prop_assert!(!after.find("ops.cc").unwrap().text().contains(".Doc"));
        proptest::prop_assert_eq!(docs(&after), docs(&before));

        // Interrupted after its first file, it ends the same; finished, it has nothing left to do.
        let mut halfway = before.clone();
        halfway.set("api/api_def_Op0.pbtxt", plan.created["api/api_def_Op0.pbtxt"].as_str());
        proptest::prop_assert_eq!(planned(&halfway).edited, plan.edited);
        let again = planned(&after);
        proptest::prop_assert!(again.created.is_empty() && again.edited.is_empty() && again.problems.is_empty());
    }
}
