//! The one modal dialog, and what it can hold.

mod download;
mod embed;
mod file_name;
mod library;
mod open;
mod quick_open;
mod rule;
mod share;

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::Page;
use super::parts::{Icon, focus, icon_button};
use crate::state::{Action, Dialog};

#[component]
pub fn Dialogs(page: &Page) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), page.state.dialog.clone()), |(node, dialog)| {
        let Some(element) = node.cast::<HtmlDialogElement>() else { return };
        element.close();
        if dialog.is_some() && element.show_modal().is_ok() {
            focus(&element, "[autofocus]");
        }
    });
    let close = page.session.act::<()>(Action::SetDialog(None));
    let content = page.state.dialog.as_ref().map(|dialog| {
        let page = page.clone();
        match dialog {
            Dialog::QuickOpen => ("Quick open", html! { <quick_open::QuickOpen ..page /> }),
            Dialog::Library => ("Lessons and examples", html! { <library::Library ..page /> }),
            Dialog::Open => ("Open", html! { <open::Open ..page /> }),
            Dialog::Share => ("Share", html! { <share::Share ..page /> }),
            Dialog::Embed => ("Embed", html! { <embed::Embed ..page /> }),
            Dialog::Download => ("Download", html! { <download::Downloads ..page /> }),
            Dialog::Rule(_) => ("About this rule", html! { <rule::Rule ..page /> }),
            Dialog::NewFile => ("New file", html! { <file_name::FileName ..page /> }),
            Dialog::RenameFile => ("Rename file", html! { <file_name::FileName ..page /> }),
        }
    });
    // Only the backdrop is the dialog element itself: its content fills the rest.
    let onmousedown = {
        let (node, close) = (node.clone(), close.clone());
        move |event: MouseEvent| {
            if event.target() == node.get().map(Into::into) {
                close.emit(());
            }
        }
    };
    html! {
        <dialog ref={node} aria-label={content.as_ref().map(|it| it.0)} oncancel={close.reform(drop)} {onmousedown}>
            if let Some((title, body)) = content {
                <div class="bar">
                    <h2>{ title }</h2><span class="gap" />{ icon_button(Icon::Close, "Close", close.reform(drop)) }
                </div>
                <div class="content">{ body }</div>
            }
        </dialog>
    }
}

/// What `load` gives, once it has. It runs when the dialog opens.
#[hook]
fn use_loaded<T, F>(page: &Page, load: F) -> UseStateHandle<Option<T>>
where
    T: 'static,
    F: AsyncFnOnce(crate::session::Session) -> Result<T, opdoc_protocol::Failure> + 'static,
{
    let loaded = use_state(|| None);
    let setter = loaded.setter();
    use_effect_with(page.session.clone(), move |session| {
        session.spawn(async move |session| load(session).await.map(|value| setter.set(Some(value))));
    });
    loaded
}
