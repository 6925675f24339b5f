use opdoc_engine::Workspace;
use opdoc_protocol::convert::{Line, Migrate};
use opdoc_protocol::schemas::{Cursor, PreviewOperator};
use opdoc_source::Files;

fn workspace() -> Workspace {
    Workspace::new(Files::from_iter([
        ("ops.cc", "REGISTER_OP(\"A\")\r\n    .Doc(\"S.\");\r\nREGISTER_OP(\"B\");\r\n"),
        ("a_api/api_def_Other.pbtxt", ""),
        ("base_api/api_def_B.pbtxt", "op { graph_op_name: 'B' summary: 'Second.' }"),
    ]))
}

#[test]
fn a_migration_finds_its_folder_and_comes_in_two_columns() {
    let migration = workspace().ask(Migrate { api_defs: None, side_by_side: 9 }).unwrap();
    let paths: Vec<_> = migration.changes.iter().map(|it| (&*it.path, it.is_new)).collect();
    assert_eq!(paths, [("ops.cc", false), ("base_api/api_def_A.pbtxt", true)]);
    let side =
        |line: &Option<Line>| line.as_ref().map_or(String::new(), |it| format!("{} {}", it.number, it.text));
    let rows: Vec<_> = migration.changes[0].hunks[0]
        .iter()
        .map(|it| (side(&it.old), side(&it.new), it.is_changed))
        .collect();
    assert_eq!(
        rows,
        [
            ("1 REGISTER_OP(\"A\")".into(), "1 REGISTER_OP(\"A\");".into(), true),
            ("2     .Doc(\"S.\");".into(), String::new(), true),
            ("3 REGISTER_OP(\"B\");".into(), "2 REGISTER_OP(\"B\");".into(), false),
        ]
    );
}

#[test]
fn a_cursor_in_an_api_def_previews_its_op() {
    let cursor = Some(Cursor { file: "base_api/api_def_B.pbtxt".into(), offset: 9 });
    let shown = workspace().ask(PreviewOperator { cursor, ..PreviewOperator::default() }).unwrap().unwrap();
    assert!(shown.preview.markdown.starts_with("## B\n\nSecond."));
}
