//! The Compare view.

mod basis_bar;
mod coverage_changes;
mod operator_changes;

use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::{Kept, failure, remark};
use crate::snapshot::Basis;
use crate::state::{Shown, Subject};

#[component]
pub fn Compare(page: &Page) -> Html {
    let Page { session, state } = page;
    let outcome = state.answers.shown.as_ref().map(|it| it.outcome.clone());
    let changes = use_memo(outcome, |outcome| match outcome.as_ref().map(Result::as_deref) {
        Some(Err(why)) => failure(session, why),
        Some(Ok(Shown::Comparison(compared))) => operator_changes::view(session, compared),
        Some(Ok(Shown::CoverageChanges(changes))) => coverage_changes::view(session, changes),
        _ => Html::default(),
    });
    let is_about_operators = state.subject() == Subject::Operators;
    let instruction = match state.basis() {
        Basis::Text(text) if text.trim().is_empty() => {
            Some("Paste the older schema above. The editor has the newer.")
        }
        Basis::Tree(None) => Some("Choose the older tree. The workspace is the newer."),
        _ => None,
    };
    html! {
        <>
            if is_about_operators { <basis_bar::BasisBar ..page.clone() /> }
            <div class="scroller" tabindex="0">
                { instruction.filter(|_| is_about_operators).map_or_else(|| html! { <Kept html={changes} /> }, remark) }
            </div>
        </>
    }
}
