use opdoc_protocol::convert::{Conversion, Decorator};
use opdoc_protocol::schemas::ACCEPTED_INPUT;
use yew::prelude::*;

use super::side_by_side;
use crate::bridge;
use crate::components::Page;
use crate::components::parts::{CopyButton, Icon, Mark, file_name, place_link, remark};
use crate::components::problems::problem_row;

/// A Python file with its decorators converted.
pub fn view(Page { session, .. }: &Page, path: &str, conversion: &Conversion) -> Html {
    let problems =
        html! { <ul class="rows">{ for conversion.problems.iter().map(|it| problem_row(session, it)) }</ul> };
    if conversion.decorators.is_empty() {
        let text = "This Python has no decorated function to convert. With a Sphinx page (rst or MyST) beside it, \
                    you get its docs and their coverage.";
        return html! { <div class="scroller">{ remark(text) }{ problems }{ remark(ACCEPTED_INPUT) }</div> };
    }
    let text = AttrValue::from(conversion.text.clone());
    let download = {
        let (name, text) = (file_name(path).to_string(), text.clone());
        move |_| bridge::download(&name, text.as_bytes())
    };
    let row = |decorator: &Decorator| {
        let (mark, fate) =
            if decorator.is_dropped { (Mark::Removed, "dropped") } else { (Mark::Same, "kept") };
        let is_assumed = decorator.import.as_ref().is_some_and(|it| conversion.assumed.contains(it));
        let what = html! {
            <>
                <code>{ &decorator.name }</code>{ " " }<small>{ format!("{fate} on {}", decorator.function) }</small>{ " " }
                if let Some(import) = &decorator.import {
                    <span class="detail">{ "Needs " }<code>{ import }</code>{ is_assumed.then_some(" (assumed: its module is not here)") }</span>
                }
            </>
        };
        mark.row(what, place_link(session, &decorator.place))
    };
    html! {
        <>
            <div class="controls">
                <CopyButton label="Copy the result" text={text.clone()} />
                <button onclick={download}>{ Icon::Download.html() }{ "Download the result" }</button>
            </div>
            <div class="scroller" tabindex="0">
                { problems }
                <h2 class="heading">{ "Converted" }</h2>
                <pre class="plain">{ text }</pre>
                <h2 class="heading">{ "Decorators" }</h2>
                <ul class="diff">{ for conversion.decorators.iter().map(row) }</ul>
                if !conversion.change.hunks.is_empty() { { side_by_side::view(&conversion.change) } }
            </div>
        </>
    }
}
