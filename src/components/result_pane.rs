use yew::prelude::*;

use super::Page;
use super::coverage::Coverage;
use super::splitter::Splitter;
use super::views::CurrentView;
use crate::snapshot::View;
use crate::state::{Action, Pane, Subject};

/// The chosen view, with the coverage below it. The Coverage view gives the coverage the whole pane.
#[component]
pub fn ResultPane(page: &Page) -> Html {
    let Page { session, state } = page;
    let current = state.view();
    let tab = |view: View| {
        html! {
            <button class="tab" aria-current={(view == current).then_some("true")} onclick={session.act(Action::Show(view))}>
                { view.title() }
            </button>
        }
    };
    let is_about_page = matches!(state.subject(), Subject::Page(_));
    html! {
        <div class={classes!("result", is_about_page.then_some("of-page"))}>
            <div class="bar"><div class="tabs" role="group" aria-label="View">{ for state.views().map(tab) }</div></div>
            if current != View::Coverage {
                <section class="preview" aria-label="Preview"><CurrentView ..page.clone() /></section>
                <Splitter pane={if is_about_page { Pane::Page } else { Pane::Result }} page={page.clone()} />
            }
            <Coverage ..page.clone() />
        </div>
    }
}
