use opdoc_protocol::counted;
use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::{FilePicker, Icon, icon_button};
use crate::snapshot::{Snapshot, UNTITLED};
use crate::store::{self, Saved};

/// Files from the disk, a blank start, and the work that this browser has kept.
#[component]
pub fn Open(Page { session, .. }: &Page) -> Html {
    let (saved, doomed) = (use_state(store::workspaces), use_state(|| None::<String>));
    let on_pick = Callback::from({
        let session = session.clone();
        move |entries| session.spawn(async |session| session.open_entries(entries).await)
    });
    let start_blank =
        session.run(async |session| session.replace(Snapshot::of(UNTITLED, &[]), None, &[]).await);
    let row = |it: &Saved| {
        let Saved { id, saved_at, snapshot } = it.clone();
        let when = js_sys::Date::new(&saved_at.into()).to_locale_string("default", &Default::default());
        let detail =
            format!("{} edited · {}", counted(snapshot.project.edits.len(), "file"), String::from(when));
        let (is_doomed, title) = (doomed.as_ref() == Some(&id), snapshot.title().to_owned());
        let delete = {
            let (saved, doomed, id) = (saved.setter(), doomed.setter(), id.clone());
            Callback::from(move |_| {
                if is_doomed {
                    store::delete_workspace(&id);
                    saved.set(store::workspaces());
                }
                doomed.set(Some(id.clone()));
            })
        };
        let open = session.run(async move |session| session.replace(snapshot, Some(id), &[]).await);
        html! {
            <li>
                <button onclick={open}><span>{ title }</span><small>{ detail }</small></button>
                if is_doomed {
                    <button class="small" onclick={delete}>{ "Delete for good" }</button>
                } else {
                    { icon_button(Icon::Trash, "Delete", delete) }
                }
            </li>
        }
    };
    let others: Vec<_> = saved.iter().filter(|it| Some(&it.id) != session.saved_id().as_ref()).collect();
    html! {
        <>
            <div class="buttons">
                <FilePicker session={session.clone()} label="Files or an archive" on_pick={on_pick.clone()}>{ Icon::Plus.html() }{ "Files or an archive…" }</FilePicker>
                <FilePicker session={session.clone()} label="A folder" picks_folder=true {on_pick}>{ Icon::Folder.html() }{ "A folder…" }</FilePicker>
                <button onclick={start_blank}>{ Icon::Pencil.html() }{ "A blank page" }</button>
            </div>
            <p class="soft">{ "You can also drop them anywhere on the page. They are read here, and nothing leaves your browser." }</p>
            if !others.is_empty() {
                <h3>{ "Recent work" }</h3>
                <ul class="choices recent">{ for others.into_iter().map(row) }</ul>
            }
        </>
    }
}
