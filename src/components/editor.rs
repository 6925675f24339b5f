use std::cell::RefCell;
use std::rc::Rc;

use opdoc_protocol::schemas::Completions;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::Element;
use yew::prelude::*;

use super::Page;
use crate::bridge::{self, from_js, to_js};
use crate::session::Session;
use crate::shared::Shared;
use crate::state::{Action, Document, Jump, State};

/// CodeMirror, and what it has been told.
struct Driver {
    editor: bridge::Editor,
    /// Shared with the handler of typing, so that text is not sent back to where it came from.
    document: Rc<RefCell<Option<Document>>>,
    jump: Option<Jump>,
    /// The revision and the number of the problems that are underlined.
    underlined: Option<(u32, usize)>,
    _handlers: [Box<dyn AsRef<JsValue>>; 3],
}

#[component]
pub fn Editor(Page { session, state }: &Page) -> Html {
    let (node, driver) = (use_node_ref(), use_mut_ref(|| None));
    {
        let (node, driver, session, state) = (node.clone(), driver.clone(), session.clone(), state.clone());
        use_effect(move || {
            if let Some(parent) = node.cast::<Element>().filter(|_| state.document.is_some()) {
                driver
                    .borrow_mut()
                    .get_or_insert_with(|| Driver::new(&parent, &session))
                    .show(&session.state());
            }
        });
    }
    use_effect_with((), move |()| move || driver.take().into_iter().for_each(|it| it.editor.destroy()));
    // Until the open file's text arrives, the last one's is still there, and must not be typed in.
    html! { <div ref={node} class="editor" inert={state.document.is_none()} /> }
}

impl Driver {
    fn new(parent: &Element, session: &Session) -> Self {
        let document = Rc::new(RefCell::new(None::<Document>));
        let changed = Closure::<dyn Fn(Option<Vec<u8>>, u32, f64)>::new({
            let (session, document) = (session.clone(), document.clone());
            move |text: Option<Vec<u8>>, cursor, started_at| {
                let text = text.and_then(|bytes| String::from_utf8(bytes).ok()).map(Shared::<str>::from);
                if let (Some(text), Some(document)) = (&text, document.borrow_mut().as_mut()) {
                    document.text = text.clone();
                    session.time("opdoc:keystroke-to-preview", started_at);
                    session.time("opdoc:keystroke-to-coverage", started_at);
                }
                session.dispatch(Action::Edited(text, cursor));
            }
        });
        let complete = Closure::<dyn Fn(u32) -> js_sys::Promise>::new({
            let session = session.clone();
            move |offset| {
                let session = session.clone();
                future_to_promise(async move {
                    Ok(session.complete(offset).await.unwrap_or_else(|| to_js(&Completions::default())))
                })
            }
        });
        let fix = Closure::<dyn Fn(JsValue)>::new({
            let session = session.clone();
            move |fix| {
                let revision = session.state().answers.problems.as_ref().map_or(0, |it| it.revision);
                session.spawn(async move |session| session.apply_fix(from_js(fix)?, revision).await);
            }
        });
        let handlers = bridge::object(&[
            ("changed", changed.as_ref()),
            ("complete", complete.as_ref()),
            ("fix", fix.as_ref()),
        ]);
        let editor = bridge::Editor::new(parent, session.state().is_read_only, &handlers);
        let _handlers: [Box<dyn AsRef<JsValue>>; 3] = [Box::new(changed), Box::new(complete), Box::new(fix)];
        Self { editor, document, jump: None, underlined: None, _handlers }
    }

    fn show(&mut self, state: &State) {
        let Some(document) = &state.document else { return };
        let last = self.document.replace(Some(document.clone()));
        if last.as_ref() != Some(document) {
            self.editor.show(&document.key, &document.text);
            self.underlined = None;
        }
        if last.is_none_or(|last| last.key != document.key) {
            self.jump = None;
        }
        self.editor.set_language(to_js(&state.open_language()));
        if let Some(jump) = state.jump.filter(|jump| self.jump.replace(*jump) != Some(*jump)) {
            self.editor.reveal(jump.offset, jump.takes_focus);
        }
        // Older underlines move with the text until the new ones are known.
        let problems = state.answers.problems.as_ref().filter(|it| it.revision == state.revision);
        if let Some(problems) = problems {
            let all = problems.outcome.iter().flat_map(|list| &list.problems);
            let here: Vec<_> = all.filter(|problem| problem.place.file == document.path).collect();
            let stamp = (problems.revision, here.len());
            if self.underlined.replace(stamp) != Some(stamp) {
                self.editor.set_problems(to_js(&here));
            }
        }
    }
}
