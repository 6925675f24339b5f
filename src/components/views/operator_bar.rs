use opdoc_protocol::schemas::{Format, Framework, OperatorId};
use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::{Icon, picker, place_link};
use crate::state::{Action, Shown};

const LAYOUTS: [(&str, Option<Format>); 4] = [
    ("Usual layout", None),
    ("ONNX layout", Some(Format::Onnx)),
    ("Catalogue", Some(Format::Catalogue)),
    ("ApiDef", Some(Format::ApiDef)),
];

/// Which operator is on show, in which version and layout, and what of it could not be worked out.
#[component]
pub fn OperatorBar(Page { session, state }: &Page) -> Html {
    let Some(Shown::Operator(shown)) = state.shown().map(AsRef::as_ref) else { return html! {} };
    let id = &shown.operator;
    let entry = state.answers.operators.iter().find(|it| (&it.name, &it.domain) == (&id.name, &id.domain));
    let mut versions: Vec<_> = entry.iter().flat_map(|it| it.versions.iter().rev().copied()).collect();
    // The list lags a little behind the typing.
    versions.extend(id.version.filter(|version| !versions.contains(version)));
    let version = |it: &i64| {
        (format!("Version {it}"), Action::ChooseOperator(OperatorId { version: Some(*it), ..id.clone() }))
    };
    let chosen = versions.iter().position(|it| Some(*it) == id.version);
    let has_api_def = state.work.format == Some(Format::ApiDef)
        || entry.is_some_and(|it| it.framework == Framework::TensorFlow);
    let layouts = &LAYOUTS[..if has_api_def { 4 } else { 3 }];
    let layout = layouts.iter().position(|(_, format)| *format == state.work.format).unwrap_or(0);
    let layouts = layouts.iter().map(|(label, format)| (label.to_string(), Action::ChooseFormat(*format)));
    html! {
        <>
            <div class="controls">
                { for chosen.map(|chosen| picker(session, "Version", versions.iter().map(version).collect(), chosen)) }
                { picker(session, "Layout", layouts.collect(), layout) }
                <span class="gap" />
                { place_link(session, &shown.place) }
            </div>
            if !shown.unresolved.is_empty() {
                <ul class="unresolved">
                    for it in &shown.unresolved {
                        <li>{ Icon::Warning.html() }<span><b>{ "Unresolved: " }</b>{ &it.reason }{ " " }{ place_link(session, &it.place) }</span></li>
                    }
                </ul>
            }
        </>
    }
}
