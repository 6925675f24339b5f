use yew::prelude::*;

use super::Page;
use super::editor::Editor;
use super::parts::{Icon, file_name, icon_button};
use super::problems::Problems;
use super::splitter::Splitter;
use crate::state::{Action, Dialog, Pane};

/// With more files than this, only the open one has a tab.
const MOST_TABS: usize = 5;

#[component]
pub fn SourcePane(page: &Page) -> Html {
    let Page { session, state } = page;
    let dialog = |dialog| session.act(Action::SetDialog(Some(dialog)));
    let tab = |path: &str| {
        let is_open = state.work.open.as_deref() == Some(path);
        let label = if state.files().len() > MOST_TABS { path } else { file_name(path) };
        html! {
            <button class="tab" title={path.to_string()} aria-current={is_open.then_some("true")} onclick={session.act(Action::OpenFile(path.into()))}>
                { label }
            </button>
        }
    };
    html! {
        <div class="source">
            <div class="editor-pane">
                <div class="bar">
                    <div class="tabs">
                        if (1..=MOST_TABS).contains(&state.files().len()) {
                            { for state.files().iter().map(|file| tab(&file.path)) }
                        } else {
                            { for state.work.open.as_deref().map(tab) }
                        }
                    </div>
                    if !state.is_read_only {
                        { icon_button(Icon::Plus, "New file", dialog(Dialog::NewFile)) }
                        { icon_button(Icon::Pencil, "Rename file", dialog(Dialog::RenameFile)) }
                        { icon_button(Icon::Trash, "Remove file", session.act(Action::RemoveOpenFile)) }
                    }
                </div>
                <Editor ..page.clone() />
            </div>
            <Splitter pane={Pane::Editor} page={page.clone()} />
            <Problems ..page.clone() />
        </div>
    }
}
