use opdoc_protocol::schemas::{OperatorId, OperatorList, OperatorPreview};
use opdoc_protocol::workspace::Detected;
use opdoc_protocol::{Origin, Place, TextFile};

use super::*;

fn opened(files: &[(&str, Language)]) -> State {
    let texts: Vec<_> =
        files.iter().map(|(path, _)| TextFile { path: path.to_string(), text: "text".into() }).collect();
    let mut state = State::default();
    state.reduce(Action::OpenProject(Snapshot::of("Test", &texts).into()));
    list(&mut state, files);
    answer(&mut state, Question::Operators(None), Answer::Operators(OperatorList::default()));
    state
}

fn list(state: &mut State, files: &[(&str, Language)]) {
    let files =
        files.iter().map(|(path, language)| FileEntry { path: path.to_string(), language: *language });
    answer(state, Question::Files, Answer::Files(Vec::from_iter(files).into()));
}

fn answer(state: &mut State, question: Question, answer: Answer) {
    state.reduce(Action::Answered { revision: question.revision(state), question: question.into(), answer });
}

fn main_question(state: &State) -> Question {
    state.main_question(state.subject()).unwrap()
}

fn id(name: &str) -> OperatorId {
    OperatorId { name: name.into(), ..OperatorId::default() }
}

fn place(file: &str, from: u32) -> Place {
    Place { file: file.into(), from, to: from + 10, ..Place::default() }
}

fn operator(name: &str, file: &str) -> Answer {
    let origins =
        vec![Origin { line: 3, place: place(file, 100) }, Origin { line: 20, place: place(file, 500) }];
    let preview = Preview { origins, ..Preview::default() };
    let shown =
        OperatorPreview { operator: id(name), place: place(file, 7), preview, unresolved: Vec::new() };
    Answer::Shown(Shared::new(Shown::Operator(shown)))
}

fn show(state: &mut State, shown: Answer) {
    answer(state, main_question(state), shown);
}

#[test]
fn the_preview_is_asked_for_before_what_can_wait() {
    let questions = opened(&[("a.cc", Language::Cpp)]).questions();
    let urgent: Vec<_> = questions.iter().filter(|(_, urgency)| *urgency == Urgency::Now).collect();
    assert!(matches!(urgent[..], [(Question::Files, _), (Question::Operator(_), _)]), "{urgent:?}");
    assert!(questions.iter().any(|(question, _)| matches!(question, Question::Problems(_))));
}

#[test]
fn pasting_a_page_over_a_schema_renames_the_file_and_keeps_its_history() {
    let mut state = opened(&[("a.cc", Language::Cpp)]);
    let (key, text) = (state.document.clone().unwrap().key, Shared::<str>::from("Title\n====="));
    state.reduce(Action::Edited(Some(text.clone()), 0));
    let detected = Detected { language: Language::Rst, better_path: Some("a.rst".into()) };
    state.reduce(Action::Detected { path: "a.cc".into(), text: text.clone(), detected });
    list(&mut state, &[("a.rst", Language::Rst)]);
    assert_eq!(state.subject(), Subject::Page("a.rst".into()));
    assert_eq!(state.document, Some(Document { key, path: "a.rst".into(), text }));
    assert!(!state.has_file("a.cc"));
}

#[test]
fn a_page_stays_on_show_while_its_python_is_edited() {
    let files = [("b.rst", Language::Rst), ("api.rst", Language::Rst), ("m.py", Language::Python)];
    let mut state = opened(&files);
    state.reduce(Action::OpenFile("m.py".into()));
    assert_eq!(state.subject(), Subject::Page("b.rst".into()));
    assert_eq!(opened(&files[2..]).subject(), Subject::Python("m.py".into()));
}

#[test]
fn choosing_an_operator_opens_its_file_and_drops_the_answer_in_flight() {
    let mut state = opened(&[("a.cc", Language::Cpp), ("b.cc", Language::Cpp)]);
    let in_flight = main_question(&state);
    state.reduce(Action::ChooseOperator(id("B")));
    answer(&mut state, in_flight, operator("A", "a.cc"));
    assert!(state.shown().is_none());
    show(&mut state, operator("B", "b.cc"));
    assert_eq!((state.work.open.as_deref(), state.jump.map(|jump| jump.offset)), (Some("b.cc"), Some(7)));
}

#[test]
fn an_answer_about_older_text_is_shown_while_typing_goes_on() {
    let mut state = opened(&[("a.cc", Language::Cpp)]);
    let (question, revision) = (main_question(&state), state.revision);
    state.reduce(Action::Edited(Some("more".into()), 4));
    state.reduce(Action::Answered { question: question.into(), revision, answer: operator("A", "a.cc") });
    assert_eq!(state.answers.shown.map(|shown| shown.revision), Some(revision));
}

#[test]
fn opening_a_helper_keeps_the_operator_and_opening_a_schema_does_not() {
    let mut state = opened(&[("a.cc", Language::Cpp), ("b.cc", Language::Cpp), ("helper.h", Language::Cpp)]);
    state.reduce(Action::OpenFile("b.cc".into()));
    show(&mut state, operator("B", "b.cc"));
    state.reduce(Action::OpenFile("helper.h".into()));
    show(&mut state, operator("A", "a.cc"));
    assert_eq!(state.work.operator, Some(id("B")));
    state.reduce(Action::OpenFile("a.cc".into()));
    show(&mut state, operator("A", "a.cc"));
    assert_eq!(state.work.operator, Some(id("A")));
}

#[test]
fn origins_lead_both_ways() {
    let mut state = opened(&[("a.cc", Language::Cpp)]);
    show(&mut state, operator("A", "a.cc"));
    for (line, offset) in [(19, 500), (3, 100), (10, 7)] {
        state.reduce(navigation::source_of_line(&state, line).unwrap());
        assert_eq!(state.cursor, Some(offset));
    }
    for (cursor, line) in [(105, Some(3)), (495, Some(20)), (300, None)] {
        state.reduce(Action::Edited(None, cursor));
        assert_eq!(navigation::followed_line(&state), line);
    }
}

#[test]
fn removing_the_last_file_leaves_somewhere_to_paste_and_a_way_back() {
    let mut state = opened(&[("a.cc", Language::Cpp)]);
    state.reduce(Action::RemoveOpenFile);
    list(&mut state, &[]);
    assert_eq!(state.document.unwrap().path, "untitled");
    assert_eq!(state.notices[0].offers, [Offer::Restore("a.cc".into(), "text".into())]);
}

#[test]
fn a_rename_never_overwrites() {
    let mut state = opened(&[("a.cc", Language::Cpp), ("b.cc", Language::Cpp)]);
    state.reduce(Action::RenameOpenFile("b.cc".into()));
    assert!(state.work.project.edits.is_empty());
}
