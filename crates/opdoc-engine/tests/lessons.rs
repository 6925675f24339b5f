use opdoc_engine::Workspace;
use opdoc_protocol::lessons::{CheckStep, ReadLesson};
use opdoc_protocol::workspace::SetText;

fn the_manuals_lesson() -> String {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/lessons.md")).unwrap();
    manual.split("```").nth(1).unwrap().trim_start_matches("toml\n").into()
}

#[test]
fn a_step_holds_only_after_its_solution_however_the_lesson_was_saved() {
    let mut workspace = Workspace::default();
    let text = format!("\u{feff}{}", the_manuals_lesson().replace('\n', "\r\n"));
    let lesson = workspace.ask(ReadLesson { text }).unwrap();
    let (file, step) = (&lesson.files[0], &lesson.steps[0]);
    assert!(step.task.contains("<strong>third power</strong>"));
    for (text, is_done) in [(file.text.clone(), false), (step.solution[0].apply(&file.text).unwrap(), true)] {
        workspace.ask(SetText { path: file.path.clone(), text }).unwrap();
        assert_eq!(
            workspace.ask(CheckStep { checks: step.checks.clone(), view: String::new() }),
            Ok(is_done)
        );
    }
}

#[test]
fn every_kind_of_line_end_gives_the_same_lesson() {
    let read =
        |end| Workspace::default().ask(ReadLesson { text: the_manuals_lesson().replace('\n', end) }).unwrap();
    assert_eq!([read("\r\n"), read("\r")], [read("\n"), read("\n")]);
}

#[test]
fn a_faulty_lesson_says_where() {
    for (old, new, message) in [
        ("summary", "sumary", "line 3: unknown field `sumary`"),
        ("v", "v\0", "UTF-16"),
        ("version = 1", "version = 2", "of version 2"),
    ] {
        let failure = Workspace::default().ask(ReadLesson { text: the_manuals_lesson().replace(old, new) });
        assert!(failure.as_ref().unwrap_err().message.contains(message), "{failure:?}");
    }
}
