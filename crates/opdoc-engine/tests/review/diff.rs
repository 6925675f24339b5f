use opdoc_engine::Workspace;
use opdoc_protocol::review::*;
use opdoc_protocol::schemas::OperatorId;
use opdoc_protocol::workspace::MarkOriginal;
use opdoc_protocol::{ReportFormat, SavedFile};

use crate::{onnx, set, workspace};

fn side(source: Source) -> Side {
    Side { source, ..Side::default() }
}

fn compare(old: &str, new: &str) -> Comparison {
    let [old, new] = [old, new].map(|text| side(Source::Text(text.into())));
    Workspace::default().ask(Compare { old, new }).unwrap()
}

fn names(diffs: &[OperatorDiff]) -> Vec<&str> {
    diffs.iter().map(|diff| diff.name.as_str()).collect()
}

/// Each change's kind and message, with `!` if it breaks users.
fn changes(comparison: &Comparison) -> Vec<String> {
    let all = comparison.changed.iter().flat_map(|diff| &diff.changes);
    all.map(|it| format!("{:?}{}: {}", it.kind, if it.breaking { "!" } else { "" }, it.message)).collect()
}

fn print(comparison: Comparison, format: ReportFormat) -> String {
    Workspace::default().ask(PrintComparison { comparison, format }).unwrap()
}

const CHAIN: &str = r#".SetDoc("Scales X.")
    .Input(0, "X", "In.", "T").Input(1, "S", "Scale.", "T", OpSchema::Optional).Output(0, "Y", "Out.", "T")
    .Attr("axis", "Where.", AttributeProto::INT, static_cast<int64_t>(1))
    .TypeConstraint("T", {"tensor(float)", "tensor(double)"}, "Floats.")"#;

#[test]
fn onnx_changes_are_typed_and_marked() {
    for (from, to, expected) in [
        ("(1))", "(-1))", "Default!: attribute `axis` is `-1` by default; it was `1` by default"),
        (", static_cast<int64_t>(1)", "", "Default!: attribute `axis` is required; it was `1` by default"),
        (", OpSchema::Optional", "", "Arity!: input `S` is required; it was optional"),
        (
            r#""In.", "T""#,
            r#""In.", "T", OpSchema::Optional"#,
            "Arity: input `X` is optional; it was required",
        ),
        (r#", "tensor(double)""#, "", "AllowedType!: type constraint `T` no longer allows `tensor(double)`"),
        ("{", r#"{"tensor(int8)", "#, "AllowedType: type constraint `T` also allows `tensor(int8)`"),
        (r#""S""#, r#""scale""#, "Parameter: input `scale` was named `S`"),
        (".Output", r#".Input(2, "B", "Bias.", "T").Output"#, "Parameter!: input `B` is new (required)"),
        (
            ".Output",
            r#".Attr("up", "U.", AttributeProto::INT, false).Output"#,
            "Parameter: attribute `up` is new (optional)",
        ),
        (r#".Input(1, "S", "Scale.", "T", OpSchema::Optional)"#, "", "Parameter!: input `S` is gone"),
        (".Output", ".Deprecate().Output", "Deprecation!: is deprecated"),
        ("Where.", "Along which.", "Wording: the description of attribute `axis` is reworded"),
        ("Scales X", "Scales  X", "Wording: the doc differs only in its spacing"),
    ] {
        assert_eq!(
            changes(&compare(&onnx("A", 1, CHAIN), &onnx("A", 1, &CHAIN.replace(from, to)))),
            [expected]
        );
    }
}

#[test]
fn tensorflow_changes_are_typed_and_marked() {
    let op = r#"REGISTER_OP("A").Input("x: float").Attr("mode: {'a', 'b'} = 'a'").Attr("k: int >= 1");"#;
    for (from, to, expected) in [
        ("x: ", "y: ", vec!["Parameter!: input `y` was named `x`"]),
        (", 'b'", "", vec!["AllowedType!: attribute `mode` no longer allows `\"b\"`"]),
        (">= 1", ">= 0", vec!["Arity: the minimum of attribute `k` is 0, not 1"]),
        (
            r#"float")"#,
            r#"T").Attr("T: {float, double}")"#,
            vec![
                "AllowedType: input `x` has the type `T`, not `float`",
                "AllowedType: input `x` also allows `double`",
                "Parameter: attribute `T` is new (required)",
            ],
        ),
    ] {
        assert_eq!(changes(&compare(op, &op.replace(from, to))), expected);
    }
}

#[test]
fn a_new_version_is_a_change_and_an_edit_to_an_old_one_is_marked() {
    let narrower = CHAIN.replace(r#", "tensor(double)""#, "");
    let old = onnx("A", 1, CHAIN) + &onnx("Gone", 1, "");
    let proper = compare(&old, &[onnx("A", 1, CHAIN), onnx("A", 2, &narrower), onnx("New", 2, "")].concat());
    assert_eq!(
        [&proper.added, &proper.removed, &proper.changed].map(|it| names(it)),
        [["New"], ["Gone"], ["A"]]
    );
    assert_eq!(proper.summary, "1 operator added, 1 removed, 1 changed; 2 breaking");
    let in_place = |it: &Comparison| it.changed[0].changes.iter().map(|it| it.in_place).collect::<Vec<_>>();
    assert_eq!(in_place(&proper), [false, false]);
    assert_eq!(
        in_place(&compare(&old, &old.replace(CHAIN, &narrower.replace("Scales", "Grows")))),
        [true, false]
    );
}

#[test]
fn a_version_that_is_not_released_yet_may_be_edited() {
    let header = ("defs/schema.h", "// last_release_version_map_[ONNX_DOMAIN] = 4;");
    for (version, is_in_place) in [(4, true), (5, false)] {
        let mut workspace = workspace(&[header, ("defs/a.cc", &onnx("A", version, CHAIN))]);
        workspace.ask(MarkOriginal {}).unwrap();
        set(&mut workspace, "defs/a.cc", &onnx("A", version, &CHAIN.replace("(1))", "(2))")));
        let mine = workspace.ask(Compare { old: side(Source::Original), new: Side::default() }).unwrap();
        assert_eq!(mine.changed[0].changes[0].in_place, is_in_place);
    }
}

#[test]
fn the_unknown_is_never_a_change() {
    let whole =
        onnx("A", 1, CHAIN) + &onnx("B", 1, "") + &onnx("C", 1, "") + &onnx("C", 2, r#".SetDoc("New.")"#);
    for (from, to, operator) in [
        (r#""Scales X.""#, "kUnseen", "A"),
        ("static_cast<int64_t>(1)", "kUnseen", "A"),
        (r#"{"tensor(float)", "tensor(double)"}"#, "Unseen()", "A"),
        ("OpSchema::Optional", "kUnseen", "A"),
        (r#""axis""#, "kUnseen", "A"),
        (r#""S","#, r#""S,"#, "A"),
        (CHAIN, ".FillUsing(Unseen())", "A"),
        ("(B, 1", "(B, kUnseen", "B"),
        ("(C, 2", "(C, kUnseen", "C"),
    ] {
        let broken = whole.replace(from, to);
        for comparison in [compare(&whole, &broken), compare(&broken, &whole)] {
            assert_eq!(
                (&*comparison.summary, names(&comparison.unknown)),
                ("No changes; 1 partly unknown", vec![operator]),
                "{broken}"
            );
        }
    }
}

#[test]
fn no_half_typed_file_loses_or_changes_an_operator_that_follows() {
    let (first, second) = (onnx("A", 1, r#".SetDoc(R"(Acts.)")"#), onnx("B", 1, CHAIN));
    for end in 0..first.len() {
        let typed = format!("{}{}\n{second}", onnx("Z", 1, ""), &first[..end]);
        let comparison = compare(&(onnx("Z", 1, "") + &second), &typed);
        assert_eq!((names(&comparison.removed), names(&comparison.changed)), (vec![], vec![]), "{typed}");
    }
}

#[test]
fn line_ends_and_the_order_of_types_are_no_change() {
    let source = onnx("A", 1, &format!("{CHAIN}.SetDoc(R\"(One\ntwo)\")"));
    let reordered =
        source.replace(r#""tensor(float)", "tensor(double)""#, r#""tensor(double)", "tensor(float)""#);
    assert_eq!(compare(&source, &reordered.replace('\n', "\r\n")).summary, "No changes");
}

#[test]
fn sides_come_from_versions_opsets_paths_and_another_tree() {
    let (one, two) = (onnx("A", 1, r#".SetDoc("Was slow.")"#), onnx("A", 7, r#".SetDoc("Is slow.")"#));
    let mut workspace = workspace(&[("old/a.cc", &one), ("new/a.cc", &two)]);
    workspace
        .ask(SetOtherTree { files: vec![SavedFile { path: "a.cc".into(), bytes: one.into_bytes() }] })
        .unwrap();
    set(&mut workspace, "notes.cc", "// An edit does not lose the other tree.");
    let version = |it| Side {
        operator: Some(OperatorId { name: "A".into(), version: Some(it), ..Default::default() }),
        ..Side::default()
    };
    for (old, new) in [
        (version(1), version(7)),
        (Side { opset: Some(6), ..Side::default() }, Side::default()),
        (side(Source::Path("old".into())), side(Source::Path("new/a.cc".into()))),
        (side(Source::Other), Side::default()),
    ] {
        let found = workspace.ask(Compare { old, new }).unwrap().changed.remove(0).changes;
        let words = [Words::Removed("Was ".into()), Words::Added("Is ".into()), Words::Same("slow.".into())];
        assert_eq!((found.len(), found[0].kind, &*found[1].words), (2, ChangeKind::Version, &words[..]));
    }
    let failure = workspace.ask(Compare { old: version(2), new: version(7) }).unwrap_err();
    assert_eq!(failure.message, "on the old side: there is no `A-2`; the versions of A are [1, 7]");
}

#[test]
fn the_markdown_form_fits_a_comment_and_keeps_text_as_text() {
    let tree = |word: &str| {
        let doc = format!(".SetDoc(\"{}\")", word.repeat(60));
        (0..300).map(|nth| onnx(&format!("Op{nth}"), 1, &doc)).collect::<String>()
    };
    let comment =
        print(compare(&(tree("old ") + &onnx("Zed", 1, "")), &tree("<img> @all ")), ReportFormat::Markdown);
    assert!(comment.chars().count() < 65_536 && comment.contains("more, which do not fit"));
    assert!(comment.contains("- `Zed`") && !comment.contains("@all"));
    assert!(!opdoc_html::fragment(&comment).contains("<img"));
}

#[test]
fn reports_read_well() {
    let new = onnx("A", 1, &CHAIN.replace("Scales X", "Scales each X").replace("(1))", "(0))"))
        + &onnx("New", 1, "");
    let comparison = compare(&(onnx("A", 1, CHAIN) + &onnx("Gone", 1, "")), &new);
    let formats = [ReportFormat::Text, ReportFormat::Markdown, ReportFormat::Github];
    insta::assert_snapshot!(formats.map(|format| print(comparison.clone(), format)).join("\n=====\n"));
}
