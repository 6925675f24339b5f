use yew::prelude::*;

use super::rendered::go_to_line;
use crate::bridge;
use crate::components::Page;
use crate::components::parts::{CopyButton, Icon};
use crate::session::Download;
use crate::state::Shown;

/// The docs as text, to copy or download.
#[component]
pub fn Markdown(Page { session, state }: &Page) -> Html {
    let Some((shown, preview)) = state.shown().and_then(|shown| Some((shown, shown.preview()?))) else {
        return html! {};
    };
    let text = AttrValue::from(preview.markdown.clone());
    let (stem, is_operator) = match &**shown {
        Shown::Operator(shown) => (shown.operator.name.as_str(), true),
        Shown::Page(path, _) => {
            (path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or("page"), false)
        }
        _ => return html! {},
    };
    let name = format!("{stem}.md");
    let download = {
        let (name, text) = (name.clone(), text.clone());
        move |_| bridge::download(&name, text.as_bytes())
    };
    let format = state.work.format;
    let download_all =
        session.run(async move |session| session.download(Download::Docs(format, Some(0))).await);
    let on_line = go_to_line(session);
    let onclick = move |event| bridge::clicked_line(&event).into_iter().for_each(|line| on_line.emit(line));
    html! {
        <>
            <div class="controls">
                <CopyButton label="Copy" text={text.clone()} />
                <button onclick={download}>{ Icon::Download.html() }<span class="unseen">{ "Download " }</span>{ name }</button>
                if is_operator {
                    <button onclick={download_all}>{ Icon::Download.html() }<span class="unseen">{ "Download " }</span>{ "All operators" }</button>
                }
            </div>
            <div class="scroller" tabindex="0"><pre class="plain" data-line="1" {onclick}>{ text }</pre></div>
        </>
    }
}
