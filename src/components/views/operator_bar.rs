use opdoc_protocol::schemas::{Format, Framework, OperatorId};
use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::{Icon, picker, place_link, with_code};
use crate::state::{Action, Shown};

const LAYOUTS: [(&str, Option<Format>); 4] = [
    ("Usual layout", None),
    ("ONNX layout", Some(Format::Onnx)),
    ("Catalogue", Some(Format::Catalogue)),
    ("ApiDef", Some(Format::ApiDef)),
];

/// Which operator is on show, in which version and layout, and what of it could not be worked out.
#[component]
pub fn OperatorBar(page: &Page) -> Html {
    let Page { session, state } = page;
    let Some(Shown::Operator(shown)) = state.shown().map(|shown| &**shown) else { return html! {} };
    let entry = state.operator_entry();
    let has_api_def = state.work.format == Some(Format::ApiDef)
        || entry.is_some_and(|it| it.framework == Framework::TensorFlow);
    let layouts = &LAYOUTS[..if has_api_def { 4 } else { 3 }];
    let layout = layouts.iter().position(|(_, format)| *format == state.work.format).unwrap_or(0);
    let layouts = layouts.iter().map(|(label, format)| (label.to_string(), Action::ChooseFormat(*format)));
    html! {
        <>
            <div class="controls">
                { version_picker(page) }
                { picker(session, "Layout", layouts.collect(), layout) }
                <span class="gap" />
                { place_link(session, &shown.place) }
            </div>
            if !shown.unresolved.is_empty() {
                <ul class="unresolved">
                    for it in &shown.unresolved {
                        <li>{ Icon::Warning.html() }<span><b>{ "Unresolved: " }</b>{ with_code(&it.reason) }{ " " }{ place_link(session, &it.place) }</span></li>
                    }
                </ul>
            }
        </>
    }
}

pub fn version_picker(Page { session, state }: &Page) -> Html {
    let Some((id, shown)) = state.work.operator.as_ref().and_then(|id| Some((id, id.version?))) else {
        return html! {};
    };
    let mut versions: Vec<_> =
        state.operator_entry().iter().flat_map(|it| it.versions.iter().rev().copied()).collect();
    // The list lags a little behind the typing.
    let chosen = versions.iter().position(|version| *version == shown).unwrap_or_else(|| {
        versions.push(shown);
        versions.len() - 1
    });
    let option = |it: i64| {
        (format!("Version {it}"), Action::ChooseOperator(OperatorId { version: Some(it), ..id.clone() }))
    };
    picker(session, "Version", versions.into_iter().map(option).collect(), chosen)
}
