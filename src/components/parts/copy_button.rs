use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::Icon;
use crate::bridge;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub text: AttrValue,
}

#[component]
pub fn CopyButton(Props { label, text }: &Props) -> Html {
    let outcome = use_state(|| None);
    let onclick = {
        let (text, outcome) = (text.clone(), outcome.clone());
        move |_| {
            let (text, outcome) = (text.clone(), outcome.clone());
            spawn_local(async move {
                outcome.set(Some(bridge::copy_text(&text).await.is_ok()));
                TimeoutFuture::new(2500).await;
                outcome.set(None);
            });
        }
    };
    let (icon, label) = match *outcome {
        None => (Icon::Copy, label.as_str()),
        Some(true) => (Icon::Check, "Copied"),
        Some(false) => (Icon::Warning, "Not allowed: select it and copy"),
    };
    html! { <button aria-live="polite" {onclick}>{ icon.html() }{ label }</button> }
}
