//! ONNX schemas through the engine's queries. The conformance suite compares whole releases with their generators.

use opdoc_engine::Workspace;
use opdoc_protocol::schemas::*;
use opdoc_protocol::workspace::{ExportAll, ExportEdits, MarkOriginal, Problems, SetText, SpliceText};
use opdoc_source::Files;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TREE: [(&str, &str); 5] = [
    ("defs/help.h", include_str!("tree/defs/help.h")),
    ("defs/help.cc", include_str!("tree/defs/help.cc")),
    ("defs/ops.cc", include_str!("tree/defs/ops.cc")),
    ("defs/old.cc", include_str!("tree/defs/old.cc")),
    ("backend/test/case/node/ramp.py", include_str!("tree/backend/test/case/node/ramp.py")),
];

fn workspace(files: &[(&str, &str)]) -> Workspace {
    Workspace::new(files.iter().copied().collect())
}

fn preview(workspace: &mut Workspace, name: Option<&str>, cursor: Option<(&str, &str)>) -> OperatorPreview {
    let cursor = cursor.map(|(file, before)| {
        let text = workspace.files().find(file).unwrap().text();
        Cursor { file: file.into(), offset: text[..text.find(before).unwrap()].encode_utf16().count() as u32 }
    });
    let operator = name.map(|name| OperatorId { name: name.into(), ..OperatorId::default() });
    workspace.ask(PreviewOperator { operator, cursor, ..PreviewOperator::default() }).unwrap().unwrap()
}

/// The Markdown of a schema that is pasted beside `others`.
fn pasted(chain: &str, others: &[(&str, &str)]) -> String {
    let source = format!("ONNX_OPERATOR_SET_SCHEMA(A, 1, OpSchema(){chain});");
    preview(&mut workspace(&[others, &[("a.cc", &source)]].concat()), Some("A"), None).preview.markdown
}

#[test]
fn a_preview_is_its_section_of_the_page() {
    let mut workspace = workspace(&TREE);
    let rendered = workspace.ask(Render::default()).unwrap();
    assert_eq!(rendered.problems, []);
    let names: Vec<_> = rendered.files.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(names, ["Operators.md", "Changelog.md", "Operators-ml.md", "Changelog-ml.md"]);
    let markdown = preview(&mut workspace, Some("Ramp"), None).preview.markdown;
    assert!(rendered.files[0].text.contains(&markdown));
    for part in [
        "#### Inputs (1 - 2)",
        "float (default is 0.25)",
        "```python\nslope = 9\n\nprint(slope)\n# That is all.\n```",
    ] {
        assert!(markdown.contains(part), "{part} in {markdown}");
    }
    assert!(rendered.files[2].text.contains("int (default is -1)</dt>\n<dd>The axis to fold along.</dd>"));
}

#[test]
fn each_of_many_namesakes_is_found_from_its_own_namespace() {
    let each = (0..40).map(|nth| {
        format!("namespace n{nth} {{ static const char* doc = \"text {nth}.\"; ONNX_OPERATOR_SET_SCHEMA(Op{nth}, 1, OpSchema().SetDoc(doc)); }}\n")
    });
    let source = each.collect::<String>()
        + "const char* doc = \"outer.\";\nONNX_OPERATOR_SET_SCHEMA(Named, 1, OpSchema().SetDoc(n7::doc));\n\
           namespace late { ONNX_OPERATOR_SET_SCHEMA(Early, 1, OpSchema().SetDoc(doc)); const char* doc = \"late.\"; }";
    let mut workspace = workspace(&[("a.cc", &source)]);
    for (name, doc) in [("Op0", "text 0."), ("Op39", "text 39."), ("Named", "text 7."), ("Early", "outer.")] {
        assert!(preview(&mut workspace, Some(name), None).preview.markdown.contains(doc), "{name}");
    }
}

#[test]
fn examples_are_found_in_any_layout() {
    let python = "class Helper:\n  def export(): pass\nclass Shared(base.Base): pass\n\
        class A(  # Base\n\tShared,\n):\n\tdef export_one():\n\t\tx = '''\ndef export_two():'''\n\t\ty = (\n1)\n\
        \tdef other():\n\t\tdef export_inner():\n\t\t\tpass\n";
    let markdown = pasted("", &[("backend/test/case/node/a.py", python)]);
    assert_eq!(markdown.matches("<summary>").count(), 1, "{markdown}");
    assert!(markdown.contains("one</summary>") && markdown.contains("y = (\n1)\n```"), "{markdown}");

    let mut broken =
        workspace(&[TREE[3], ("backend/test/case/a.py", "class A(Base):\n def export():\n  f(\n")]);
    let problems = broken.ask(Render::default()).unwrap().problems;
    assert!(problems.iter().any(|it| it.place.line == 3 && it.message.contains("bracket is never closed")));
}

#[test]
fn all_files_leave_with_the_line_ends_that_they_came_with() {
    let mut workspace = workspace(&[("a.cc", "one\r\ntwo\r\n"), ("b.cc", "kept\r\n")]);
    workspace.ask(MarkOriginal {}).unwrap();
    workspace.ask(SetText { path: "a.cc".into(), text: "one\n2\n".into() }).unwrap();
    let mut files = Files::default();
    opdoc_source::archive::unpack(&mut files, "", workspace.ask(ExportAll {}).unwrap().bytes).unwrap();
    assert_eq!(
        files.iter().map(|file| file.bytes()).collect::<Vec<_>>(),
        [&b"one\r\n2\r\n"[..], b"kept\r\n"]
    );
}

#[test]
fn a_splice_edits_the_last_text_or_nothing() {
    let mut workspace = workspace(&[("a.cc", "één")]);
    let mut splice =
        |start, end| workspace.ask(SpliceText { path: "a.cc".into(), start, end, text: "e".into() }).is_ok();
    assert_eq!([splice(1, 2), splice(0, 9), splice(0, 2)], [false, false, true]);
    assert_eq!(workspace.files().find("a.cc").unwrap().text(), "eén");
}

#[test]
fn the_preview_follows_the_cursor_into_constants_and_helpers() {
    let mut workspace = workspace(&TREE);
    let mut shown = |name, cursor| {
        let id = preview(&mut workspace, name, Some(cursor)).operator;
        format!("{}-{}", id.name, id.version.unwrap())
    };
    assert_eq!(shown(Some("FoldSum"), ("defs/help.cc", "from `low`")), "Ramp-3");
    assert_eq!(shown(Some("FoldSum"), ("defs/help.cc", "What is folded")), "FoldSum-2");
    assert_eq!(shown(Some("Ramp"), ("defs/old.cc", "first ramp")), "Ramp-1");
    assert_eq!(shown(None, ("backend/test/case/node/ramp.py", "gentle")), "Ramp-3");
}

#[test]
fn a_line_leads_to_its_literal_in_any_script() {
    let mut workspace = workspace(&TREE);
    let shown = preview(&mut workspace, Some("Ramp"), None).preview;
    let line = shown.markdown.lines().position(|line| line.contains("rises")).unwrap() as u32 + 1;
    let place = &shown.origins.iter().find(|origin| origin.line == line).unwrap().place;
    let source: Vec<u16> = TREE[1].1.encode_utf16().collect();
    let words = String::from_utf16(&source[place.from as usize..place.to as usize]).unwrap();
    assert_eq!(
        (place.file.as_str(), words.as_str()),
        ("defs/help.cc", "Ramp rises with its input 📈, from `low` on.")
    );
}

#[test]
fn an_unknown_spoils_one_field() {
    let markdown =
        pasted(r#".SetDoc(kMissing).Input(0, "X", Describe(), "T").Output(0, "Y", "Known.", "T")"#, &[]);
    assert!(markdown.contains("[unknown: `kMissing` is not defined in the supplied files]"), "{markdown}");
    assert!(
        markdown.contains("<dd><b>[unknown: `Describe` is not defined")
            && markdown.contains("<dd>Known.</dd>")
    );
}

#[test]
fn the_tree_decides_the_dialect() {
    let chain = r#".Attr("mode", "How.", AttributeProto::STRING, "fast").Attr("eps", "Tiny.", AttributeProto::FLOAT, 1e-6f)"#;
    let newest = pasted(chain, &[]);
    assert!(
        newest.contains("(default is fast)") && newest.contains("(default is (1.000000e-06))"),
        "{newest}"
    );
    let old = pasted(
        chain,
        &[("schema.h", "OpSchema& Attr(bool required);"), ("gen_doc.py", "'|**Since version**|'")],
    );
    assert!(old.contains("string (required)") && old.contains("(default is 0.0)"), "{old}");
}

#[test]
fn supplied_files_win_over_the_stock_source() {
    let chain = r#".TypeConstraint("T", OpSchema::all_numeric_types(), "").TypeConstraint("U", {types::Tensor(TensorProto::NEW)}, "")"#;
    let own = r#"std::vector<std::string> OpSchema::all_numeric_types() { return {"tensor(own)"}; }"#;
    let markdown =
        pasted(chain, &[("lists.cc", own), ("onnx.proto", "enum DataType {\n  NEW = 40; // soon\n}")]);
    assert!(markdown.contains(": tensor(own)</dt>") && markdown.contains(": tensor(new)</dt>"), "{markdown}");
}

#[test]
fn the_first_attribute_and_the_last_input_win() {
    let chain = r#".Attr("a", "first", AttributeProto::INT).Attr("a", "second", AttributeProto::INT)
        .Input(0, "X", "third", "T").Input(0, "X", "fourth", "T")"#;
    let markdown = pasted(chain, &[]);
    assert_eq!(
        ["first", "second", "third", "fourth"].map(|word| markdown.contains(word)),
        [true, false, false, true]
    );
}

#[test]
fn an_opset_hides_later_versions() {
    let list = workspace(&TREE).ask(ListOperators { opset: Some(1), known_digest: None }).unwrap();
    let entries: Vec<_> =
        list.operators.unwrap().into_iter().map(|entry| (entry.name, entry.versions)).collect();
    assert_eq!(
        (entries, list.newest_opset),
        (vec![("Ramp".into(), vec![1]), ("FoldMax".into(), vec![1])], Some(3))
    );
}

#[test]
fn edits_come_out_as_the_file_was_saved() {
    let mut workspace = workspace(&[("a.cc", "\u{feff}one\r\ntwo\r\n")]);
    workspace.ask(MarkOriginal {}).unwrap();
    workspace.ask(SetText { path: "a.cc".into(), text: "one\n2\n3\n".into() }).unwrap();
    let edits = workspace.ask(ExportEdits {}).unwrap();
    assert_eq!(edits.files[0].bytes, "\u{feff}one\r\n2\r\n3\r\n".as_bytes());
    assert!(edits.patch.ends_with("-two\r\n+2\r\n+3\r\n"), "{}", edits.patch);
}

fn answers(workspace: &mut Workspace) -> String {
    let ramp = PreviewOperator {
        operator: Some(OperatorId { name: "Ramp".into(), ..OperatorId::default() }),
        ..Default::default()
    };
    let json = Render { format: Some(Format::Json), ..Render::default() };
    format!(
        "{:?}",
        (
            workspace.ask(ramp),
            workspace.ask(json),
            workspace.ask(Render::default()),
            workspace.ask(Problems::default())
        )
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_sequence_of_edits_answers_as_a_fresh_load(
        edits in prop::collection::vec((0..TREE.len(), any::<prop::sample::Index>(), 0..9usize, 0..3u8), 1..8),
    ) {
        let typed = ["", "x", "\"", "\n", ")", "\n#define VERB \"mix\"\n", "\nconst char* kOld = \"other\";\n"];
        let mut edited = workspace(&TREE);
        answers(&mut edited);
        for (nth, at, action, asked) in edits {
            let (path, original) = TREE[nth];
            let text = edited.files().find(path).map_or(original, |file| file.text());
            let at = text.floor_char_boundary(at.index(text.len()));
            match (typed.get(action), action) {
                (Some(typed), _) => {
                    let text = format!("{}{typed}{}", &text[..at], &text[text.ceil_char_boundary(at + 1)..]);
                    edited.files_mut().set(path, text.as_str());
                }
                (None, 7) => drop(edited.files_mut().remove(path)),
                _ => drop(edited.files_mut().set(path, original)),
            }
            // Some edits are followed by no question, or only by the preview, as when typing is fast.
            match asked {
                0 => drop(answers(&mut edited)),
                1 => drop(edited.ask(PreviewOperator { operator: Some(OperatorId { name: "Ramp".into(), ..OperatorId::default() }), ..Default::default() })),
                _ => {}
            }
        }
        // Made from the same set, the files keep their ids, by which problems are ordered.
        let mut files: Files = edited.files().clone();
        for file in edited.files().iter() {
            files.set(file.path(), file.text());
        }
        prop_assert_eq!(answers(&mut edited), answers(&mut Workspace::new(files)));
    }
}
