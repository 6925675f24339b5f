//! What the Preview region can hold.

mod compare;
mod conversion;
mod markdown;
mod migration;
mod operator_bar;
mod rendered;
mod side_by_side;

use opdoc_protocol::schemas::ACCEPTED_INPUT;
use yew::prelude::*;

use super::Page;
use super::parts::{failure, remark};
use crate::snapshot::View;
use crate::state::{Action, Dialog, Shown};

#[component]
pub fn CurrentView(page: &Page) -> Html {
    let Page { session, state } = page;
    if state.view() == View::Compare {
        return html! { <compare::Compare ..page.clone() /> };
    }
    let shown = match state.answers.shown.as_ref().map(|it| &it.outcome) {
        None => return remark("Reading…"),
        Some(Err(why)) => return failure(session, why),
        Some(Ok(shown)) => shown,
    };
    match &**shown {
        Shown::Nothing if state.work.opset.is_some() => remark("No operator is as old as that opset."),
        Shown::Nothing => nothing(page),
        Shown::Comparison(_) | Shown::CoverageChanges(_) => remark("Reading…"),
        Shown::Migration(it) => migration::view(session, it),
        Shown::Conversion(path, it) => conversion::view(page, path, it),
        Shown::Operator(_) | Shown::Page(..) => html! {
            <>
                <operator_bar::OperatorBar ..page.clone() />
                if state.view() == View::Markdown {
                    <markdown::Markdown ..page.clone() />
                } else {
                    <rendered::Rendered ..page.clone() />
                }
            </>
        },
    }
}

fn nothing(Page { session, state }: &Page) -> Html {
    html! {
        <div class="empty">
            <h2>{ "Nothing to preview yet" }</h2>
            <p>{ ACCEPTED_INPUT }</p>
            if !state.is_embedded {
                <p>{ "Paste one over the open file, or drop files, a folder, a wheel or an archive on the page." }</p>
                <button onclick={session.act(Action::SetDialog(Some(Dialog::Library)))}>{ "See the examples" }</button>
            }
        </div>
    }
}
