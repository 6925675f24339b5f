use yew::prelude::*;

use super::Page;
use super::parts::{FilePicker, Icon, icon_button, tool_button};
use crate::snapshot::Basis;
use crate::state::{Action, Dialog, Theme};
use crate::{bridge, link};

#[component]
pub fn Toolbar(Page { session, state }: &Page) -> Html {
    let playground = use_memo(state.is_embedded.then(|| state.work.clone()), |work| {
        let work = work.as_ref().filter(|work| work.project.uploads.is_empty())?;
        link::encode(&bridge::site_url(), work)
    });
    let dialog = |icon, label, dialog| tool_button(icon, label, session.act(Action::SetDialog(Some(dialog))));
    let on_pick = {
        let session = session.clone();
        move |entries| session.spawn(async |session| session.open_entries(entries).await)
    };
    let (theme, next_theme) = match state.preferences.theme {
        Theme::Auto => ("Theme: as the system", Theme::Dark),
        Theme::Dark => ("Theme: dark", Theme::Light),
        Theme::Light => ("Theme: light", Theme::Auto),
    };
    let is_edited = !state.work.project.edits.is_empty();
    html! {
        <div class="toolbar" role={(!state.is_embedded).then_some("banner")}>
            <button class="quiet drawer-toggle" aria-label="Files and operators" aria-expanded={state.shows_drawer.to_string()} onclick={session.act(Action::ToggleDrawer)}>
                { Icon::Menu.html() }
            </button>
            <@{if state.is_embedded { "span" } else { "h1" }} class="brand">{ Icon::Logo.html() }<span>{ "opdoc" }</span></@>
            <span class="title">{ state.work.title() }</span>
            if is_edited {
                <span class="wide-only">{ tool_button(Icon::Diff, "My edits", session.act(Action::Compare(Basis::Edits))) }</span>
                { tool_button(Icon::Reset, "Reset", session.run(async |session| session.reset().await)) }
            }
            <span class="gap" />
            if let Some(href) = (*playground).clone() {
                <a class="button quiet" {href} target="_blank" rel="noopener">
                    { Icon::External.html() }<span class="label">{ "Open in playground" }</span>
                </a>
            } else if state.is_embedded {
                { dialog(Icon::External, "Open in playground", Dialog::Share) }
            } else {
                <FilePicker session={session.clone()} label="Open files" class="quiet wide-only" {on_pick}>{ Icon::Plus.html() }<span class="label">{ "Add files" }</span></FilePicker>
                { dialog(Icon::Folder, "Open", Dialog::Open) }
                { dialog(Icon::Book, "Learn", Dialog::Library) }
                { dialog(Icon::Download, "Download", Dialog::Download) }
                { dialog(Icon::Link, "Share", Dialog::Share) }
                { dialog(Icon::Code, "Embed", Dialog::Embed) }
                { icon_button(Icon::Theme, theme, session.act(Action::SetTheme(next_theme))) }
            }
        </div>
    }
}
