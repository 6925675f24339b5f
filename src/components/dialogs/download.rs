use opdoc_protocol::schemas::{Format, ListDocs};
use yew::prelude::*;

use super::use_loaded;
use crate::components::Page;
use crate::components::parts::Icon;
use crate::session::Download;

/// A layout with more files than this is offered only as a zip.
const MOST_LISTED: usize = 6;

#[component]
pub fn Downloads(page: &Page) -> Html {
    let Page { session, state } = page;
    let (format, opset, has_operators) =
        (state.work.format, state.work.opset, !state.answers.operators.is_empty());
    let names = use_loaded(page, async move |session| {
        let names = if has_operators { session.ask(ListDocs { format, opset }).await.ok() } else { None };
        Ok(names.unwrap_or_default())
    });
    let names = names.as_deref().unwrap_or_default();
    let button = |label: &str, download: Download| {
        let onclick = session.run(async move |session| session.download(download).await);
        html! { <button {onclick}>{ Icon::Download.html() }{ label }</button> }
    };
    html! {
        <>
            if has_operators {
                <h3>{ "The operators’ docs" }<small>{ "as the command line writes them" }</small></h3>
                <div class="buttons">
                    if names.len() <= MOST_LISTED {
                        { for names.iter().enumerate().map(|(at, name)| button(name, Download::Docs(format, Some(at)))) }
                    }
                    if names.len() > 1 { { button("All as a zip", Download::Docs(format, None)) } }
                    { button("HTML", Download::Docs(Some(Format::Html), None)) }
                    { button("JSON", Download::Docs(Some(Format::Json), None)) }
                    if state.answers.newest_opset.is_some() { { button("TestCoverage.md", Download::TestCoverage) } }
                </div>
            }
            <h3>{ "Your edits" }</h3>
            if state.work.project.edits.is_empty() {
                <p class="soft">{ "You have not changed anything." }</p>
            } else {
                <div class="buttons">{ button("As a patch", Download::Patch) }{ button("As files", Download::EditedFiles) }</div>
            }
            <h3>{ "Everything" }</h3>
            <div class="buttons">{ button("All the files", Download::AllFiles) }</div>
        </>
    }
}
