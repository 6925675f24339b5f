use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::Prose;
use crate::session::Session;
use crate::shared::Shared;
use crate::state::{Shown, navigation};

/// The docs as their readers will see them.
#[component]
pub fn Rendered(Page { session, state }: &Page) -> Html {
    let html = use_memo(state.shown().cloned(), |shown| {
        Some(Shared::<str>::from(shown.as_ref()?.preview()?.html.as_str()))
    });
    let (Some(shown), Some(html)) = (state.shown(), (*html).clone()) else { return html! {} };
    // A new key starts another operator or page from its top.
    let key = match &**shown {
        Shown::Operator(shown) => format!("{}/{}", shown.operator.domain, shown.operator.name),
        Shown::Page(path, _) => path.clone(),
        _ => String::new(),
    };
    let on_link = {
        let session = session.clone();
        move |link: String| session.dispatch(navigation::follow_link(&session.state(), &link))
    };
    html! {
        // A key counts only within a list.
        <>
            <div {key} class="scroller sheet" tabindex="0">
                <Prose {html} followed={navigation::followed_line(state)} on_line={go_to_line(session)} {on_link} />
            </div>
        </>
    }
}

/// Goes to where a line of the Markdown on show was written.
pub fn go_to_line(session: &Session) -> Callback<u32> {
    let session = session.clone();
    Callback::from(move |line| {
        navigation::source_of_line(&session.state(), line).into_iter().for_each(|it| session.dispatch(it))
    })
}
