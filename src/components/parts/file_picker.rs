use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::bridge::{self, Entry};
use crate::session::Session;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub label: AttrValue,
    #[prop_or_default]
    pub picks_folder: bool,
    #[prop_or_default]
    pub class: Classes,
    pub on_pick: Callback<Vec<Entry>>,
    pub children: Html,
}

/// A button that opens the browser's file dialog.
#[component]
pub fn FilePicker(props: &Props) -> Html {
    let input = use_node_ref();
    let onclick = {
        let (input, session) = (input.clone(), props.session.clone());
        move |_| {
            session.expect_files();
            input.cast::<HtmlElement>().iter().for_each(HtmlElement::click)
        }
    };
    let on_pick = props.on_pick.clone();
    let onchange = move |event: Event| {
        let entries = bridge::picked_entries(&event.target_unchecked_into::<HtmlInputElement>());
        if !entries.is_empty() {
            on_pick.emit(entries);
        }
    };
    html! {
        <>
            <button class={props.class.clone()} {onclick}>{ props.children.clone() }</button>
            <input ref={input} type="file" hidden=true multiple=true webkitdirectory={props.picks_folder} aria-label={props.label.clone()} {onchange} />
        </>
    }
}
