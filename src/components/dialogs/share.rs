use yew::prelude::*;

use super::use_loaded;
use crate::components::Page;
use crate::components::parts::{CopyButton, Icon};
use crate::session::{Download, Sharing};

#[component]
pub fn Share(page: &Page) -> Html {
    let sharing = use_loaded(page, async |session| session.sharing().await);
    let Some(sharing) = &*sharing else { return html! {} };
    let download = page.session.run(async |session| session.download(Download::AllFiles).await);
    html! {
        <>
            { scope(sharing) }
            if let Some(link) = sharing.link.clone().map(AttrValue::from) {
                <input type="text" readonly=true aria-label="Link" value={link.clone()} />
                <div class="buttons">
                    <CopyButton label="Copy the link" text={link.clone()} />
                    <a class="button" href={link} target="_blank" rel="noopener">{ Icon::External.html() }{ "Open in a new tab" }</a>
                </div>
            }
            if sharing.is_partial {
                <div class="buttons"><button onclick={download}>{ Icon::Download.html() }{ "Download all the files instead" }</button></div>
            }
        </>
    }
}

/// Says which files are passed on.
pub fn scope(sharing: &Sharing) -> Html {
    let paths: Vec<_> = sharing.files.iter().map(|file| file.path.as_str()).collect();
    let text = match (&sharing.link, sharing.is_partial) {
        (_, false) => "The files and the view travel in the text below. No server holds them.".into(),
        (Some(_), true) => format!(
            "This workspace is too large for a link. The text below has only the files behind the open view: {}.",
            paths.join(", ")
        ),
        (None, true) => {
            format!("This workspace is too large for a link, and so is {} alone.", paths.join(", "))
        }
    };
    html! { <p>{ text }</p> }
}
