//! Small pieces that several panes use.

mod copy_button;
mod file_picker;
mod icon;
mod kept;
mod mark;
mod prose;

use opdoc_protocol::{Failure, Fix, Place};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

pub use copy_button::CopyButton;
pub use file_picker::FilePicker;
pub use icon::Icon;
pub use kept::Kept;
pub use mark::Mark;
pub use prose::Prose;

use crate::session::Session;
use crate::state::{Action, sentence};

/// A button that shows only an icon.
pub fn icon_button(icon: Icon, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="quiet" aria-label={label} title={label} {onclick}>{ icon.html() }</button> }
}

/// A button whose label gives way to its icon where room is short.
pub fn tool_button(icon: Icon, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="quiet" {onclick}>{ icon.html() }<span class="label">{ label }</span></button> }
}

/// A button that goes to a place in the source.
pub fn place_link(session: &Session, place: &Place) -> Html {
    let name = file_name(&place.file);
    html! {
        if !name.is_empty() {
            <button class="link place" title={place.file.clone()} onclick={session.act(Action::GoTo(place.clone()))}>
                { format!("{name}:{}", place.line) }
            </button>
        }
    }
}

/// A button that applies a fix worked out at the revision that `revision` reads from the state.
pub fn fix_button(
    session: &Session,
    label: &'static str,
    fix: &Fix,
    revision: fn(&Session) -> Option<u32>,
) -> Html {
    let (title, fix) = (fix.title.clone(), fix.clone());
    let onclick =
        session.run(async move |session| session.apply_fix(fix, revision(&session).unwrap_or(0)).await);
    html! {
        if !session.state().is_read_only {
            <button class="small" aria-label={format!("{label}: {title}")} {title} {onclick}>{ label }</button>
        }
    }
}

/// A drop-down list of `options`, each a label and what choosing it does.
pub fn picker(session: &Session, label: &'static str, options: Vec<(String, Action)>, chosen: usize) -> Html {
    let (labels, actions): (Vec<_>, Vec<_>) = options.into_iter().unzip();
    let onchange = session.on(move |event: Event| {
        actions[event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize].clone()
    });
    // Once the user has chosen, the attribute no longer selects, so a changed option is made anew.
    let option = |(index, label): (usize, String)| {
        let selected = index == chosen;
        html! { <option key={format!("{index}{label}{selected}")} {selected}>{ label }</option> }
    };
    html! { <select aria-label={label} title={label} {onchange}>{ for labels.into_iter().enumerate().map(option) }</select> }
}

/// What a region says when it has nothing else to show.
pub fn remark(text: impl Into<AttrValue>) -> Html {
    html! { <p class="remark">{ text.into() }</p> }
}

pub fn failure(session: &Session, failure: &Failure) -> Html {
    let text = sentence(&Failure::new(&failure.message));
    html! { <p class="remark">{ with_code(&text) }{ " " }{ for failure.place.iter().map(|it| place_link(session, it)) }</p> }
}

/// Plain text in which names stand in backticks.
pub fn with_code(text: &str) -> Html {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    let piece = |(index, piece): (usize, &str)| html! { if index % 2 == 1 { <code>{ piece }</code> } else { { piece } } };
    if is_balanced {
        text.split('`').enumerate().map(piece).collect()
    } else {
        html! { { text } }
    }
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn typed_text(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Moves the focus among a list's buttons with the arrow keys, so that the list is one stop for Tab.
pub fn rove(event: KeyboardEvent) {
    let Some(item) = event.target_unchecked_into::<Element>().closest("li").ok().flatten() else { return };
    let next = match event.key().as_str() {
        "ArrowDown" => item.next_element_sibling(),
        "ArrowUp" => item.previous_element_sibling(),
        "Home" => item.parent_element().and_then(|list| list.first_element_child()),
        "End" => item.parent_element().and_then(|list| list.last_element_child()),
        _ => return,
    };
    event.prevent_default();
    next.into_iter().for_each(|item| focus(&item, "button"));
}

/// A reference for a list, which is scrolled to its current entry whenever `current` changes.
#[hook]
pub fn use_current_in_view<T>(current: T) -> NodeRef
where
    T: PartialEq + 'static,
{
    let node = use_node_ref();
    use_effect_with((node.clone(), current), |(node, _)| {
        let Some(list) = node.cast::<Element>() else { return };
        let Ok(Some(entry)) = list.query_selector("li:has([aria-current])") else { return };
        let top = entry.unchecked_ref::<HtmlElement>().offset_top();
        if !(0..list.client_height() - entry.client_height()).contains(&(top - list.scroll_top())) {
            list.set_scroll_top(top - list.client_height() / 2);
        }
    });
    node
}

/// Focuses the first match of `selector` within `scope`.
pub fn focus(scope: &Element, selector: &str) {
    if let Ok(Some(found)) = scope.query_selector(selector) {
        found.unchecked_ref::<HtmlElement>().focus().ok();
    }
}

/// The entries whose text holds every word of `search`, best first: an exact name, its start, any part.
pub fn matches<'a, T>(entries: &'a [T], text: impl Fn(&T) -> &str, search: &str) -> Vec<&'a T> {
    let search = search.trim().to_lowercase();
    let rank = |entry: &'a T| {
        let text = text(entry).to_lowercase();
        let name = file_name(&text);
        let rank = (name != search, !name.starts_with(&search), !name.contains(&search));
        search.split(' ').all(|word| text.contains(word)).then_some((rank, entry))
    };
    let mut found: Vec<_> = entries.iter().filter_map(rank).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, entry)| entry).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_closest_name_comes_first() {
        let names = ["LeakyRelu", "relu/defs.cc", "Relu6", "Abs", "Relu"];
        assert_eq!(
            super::matches(&names, |it| it, " relu"),
            [&"Relu", &"Relu6", &"LeakyRelu", &"relu/defs.cc"]
        );
        assert_eq!(super::matches(&names, |it| it, "defs rel"), [&"relu/defs.cc"]);
    }
}
