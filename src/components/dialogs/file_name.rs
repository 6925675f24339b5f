use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::typed_text;
use crate::state::{Action, Dialog};

/// Asks for the path of a new or a renamed file.
#[component]
pub fn FileName(Page { session, state }: &Page) -> Html {
    let is_new = state.dialog == Some(Dialog::NewFile);
    let typed = use_state(|| state.work.open.clone().filter(|_| !is_new).unwrap_or_default());
    let mut path = tidy(&typed);
    if is_new && typed.trim().is_empty() {
        path = (1..)
            .map(|number| format!("file{number}"))
            .find(|path| state.files().iter().all(|it| !it.path.starts_with(path)));
    }
    let objection = match &path {
        None => Some("A path needs a name, and cannot hold “..”."),
        Some(path) if state.has_file(path) && (is_new || state.work.open.as_ref() != Some(path)) => {
            Some("There is a file of that name.")
        }
        Some(_) => None,
    };
    let onsubmit = {
        let session = session.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            match path.clone().filter(|_| objection.is_none()) {
                Some(path) if is_new => session.add_file(path, "".into()),
                Some(path) => session.dispatch(Action::RenameOpenFile(path)),
                None => {}
            }
        }
    };
    let set_typed = typed.setter();
    html! {
        <form {onsubmit}>
            <label>
                { "Path" }
                <input type="text" autofocus=true spellcheck="false" placeholder="docs/api.rst" value={(*typed).clone()} oninput={move |event| set_typed.set(typed_text(&event))} />
            </label>
            <p class="soft" role="status">{ objection.unwrap_or("With no extension, it gets one from what you put in it.") }</p>
            <button class="primary" disabled={objection.is_some()}>{ if is_new { "Create" } else { "Rename" } }</button>
        </form>
    }
}

fn tidy(typed: &str) -> Option<String> {
    let parts: Vec<_> = typed.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    (!parts.is_empty() && !parts.contains(&"..")).then(|| parts.join("/"))
}
