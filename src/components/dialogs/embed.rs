use yew::prelude::*;

use super::{share, use_loaded};
use crate::components::Page;
use crate::components::parts::CopyButton;
use crate::state::Theme;
use crate::{bridge, link};

const HEIGHT: u32 = 520;

/// The HTML that puts this playground in another page.
#[component]
pub fn Embed(page: &Page) -> Html {
    let (sharing, is_read_only) =
        (use_loaded(page, async |session| session.sharing().await), use_state(|| false));
    let Some(sharing) = &*sharing else { return html! {} };
    let (state, theme) = (&page.state, page.state.preferences.theme);
    let lesson = state.work.lesson.clone().filter(|name| !name.contains('\n'));
    let files = if lesson.is_some() { &[][..] } else { &sharing.files };
    let attributes = [
        Some(("view", state.view().name())),
        (theme != Theme::Auto).then(|| ("theme", theme.name().into())),
        is_read_only.then(|| ("read-only", String::new())),
        lesson.map(|name| ("lesson", name)),
    ];
    let snippet = AttrValue::from(link::snippet(
        &bridge::site_url(),
        &Vec::from_iter(attributes.into_iter().flatten()),
        files,
    ));
    let frame = |link: &String| {
        format!("<iframe title=\"opdoc\" src=\"{link}\" width=\"100%\" height=\"{HEIGHT}\"></iframe>")
    };
    let toggle = is_read_only.clone();
    html! {
        <>
            { share::scope(sharing) }
            <textarea readonly=true rows="12" aria-label="Snippet" value={snippet.clone()} />
            <div class="buttons">
                <CopyButton label="Copy the snippet" text={snippet} />
                if let Some(frame) = sharing.link.as_ref().map(frame) { <CopyButton label="Copy as an iframe" text={frame} /> }
                <label class="check"><input type="checkbox" checked={*is_read_only} onchange={move |_| toggle.set(!*toggle)} />{ "Read-only" }</label>
            </div>
        </>
    }
}
