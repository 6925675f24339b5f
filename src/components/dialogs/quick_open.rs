use web_sys::Element;
use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::{focus, matches, remark, rove, typed_text};
use crate::components::sidebar::operator_list::choose;
use crate::state::Action;

const MOST_OF_EACH: usize = 20;

/// Finds an operator or a file by part of its name.
#[component]
pub fn QuickOpen(Page { session, state }: &Page) -> Html {
    let (search, list) = (use_state(String::new), use_node_ref());
    let operators = matches(&state.answers.operators, |it| &it.name, &search).into_iter().take(MOST_OF_EACH);
    let files = matches(state.files(), |it| &it.path, &search).into_iter().take(MOST_OF_EACH);
    let found: Vec<_> = operators
        .map(|it| (it.name.as_str(), "operator", choose(it)))
        .chain(files.map(|it| (it.path.as_str(), "file", Action::OpenFile(it.path.clone()))))
        .collect();
    let onkeydown = {
        let (session, list, best) = (session.clone(), list.clone(), found.first().map(|it| it.2.clone()));
        move |event: KeyboardEvent| {
            match (event.key().as_str(), &best, list.cast::<Element>()) {
                ("Enter", Some(best), _) => session.dispatch(best.clone()),
                ("ArrowDown", _, Some(list)) => focus(&list, "button"),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let set_search = search.setter();
    html! {
        <>
            <input type="text" autofocus=true aria-label="Name of a file or an operator" placeholder="Name of a file or an operator" {onkeydown} oninput={move |event| set_search.set(typed_text(&event))} />
            <ul ref={list} class="choices found" onkeydown={rove}>
                for (name, kind, action) in &found {
                    <li><button onclick={session.act(action.clone())}><span>{ *name }</span><small>{ *kind }</small></button></li>
                }
            </ul>
            if found.is_empty() { { remark("Nothing matches.") } }
        </>
    }
}
