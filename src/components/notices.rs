use yew::prelude::*;

use super::Page;
use super::parts::{Icon, icon_button};
use crate::session::Session;
use crate::state::{Action, Notice, Offer};

/// Messages and progress. They take a line of their own, so that they cover nothing.
#[component]
pub fn Notices(Page { session, state }: &Page) -> Html {
    html! {
        <div class="notices" role="status">
            if let Some(progress) = &state.progress {
                <div class="notice">
                    <span>{ &progress.text }</span>
                    <progress key={progress.share.is_some().to_string()} aria-label="Progress" value={progress.share.map(|it| it.to_string())} />
                </div>
            }
            { for state.notices.iter().map(|it| notice(session, it)) }
        </div>
    }
}

fn notice(session: &Session, notice: &Notice) -> Html {
    let button = |offer: &Offer| {
        let label = if *offer == Offer::Join { "Add to that work instead" } else { "Undo" };
        let (offer, notice) = (offer.clone(), notice.clone());
        let onclick = session.run(async move |session| {
            session.dispatch(Action::Dismiss(notice));
            session.accept(offer).await
        });
        html! { <button class="small" {onclick}>{ label }</button> }
    };
    html! {
        <div class={classes!("notice", notice.is_error.then_some("is-error"))} role={notice.is_error.then_some("alert")}>
            { if notice.is_error { Icon::Warning } else { Icon::Note }.html() }
            <span>{ &notice.text }</span>
            { for notice.offers.iter().map(button) }
            <span class="gap" />
            { icon_button(Icon::Close, "Dismiss", session.act(Action::Dismiss(notice.clone()))) }
        </div>
    }
}
