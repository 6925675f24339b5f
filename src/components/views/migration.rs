use opdoc_protocol::convert::Migration;
use opdoc_protocol::counted;
use yew::prelude::*;

use super::side_by_side;
use crate::bridge;
use crate::components::parts::{CopyButton, Icon, remark};
use crate::components::problems::problem_row;
use crate::session::Session;

/// What moving `.Doc` text into ApiDef files would change.
pub fn view(session: &Session, migration: &Migration) -> Html {
    let files = [migration.created.clone(), migration.edited.clone()].concat();
    let (total, patch) = (files.len(), AttrValue::from(migration.patch.clone()));
    let download_files =
        session.run(async move |session| session.download_files("migration.zip", files).await);
    let download_patch = {
        let patch = patch.clone();
        move |_| bridge::download("migration.patch", patch.as_bytes())
    };
    let summary = format!(
        "Moves the docs of {}, and creates {} in {}.",
        counted(migration.moved.len(), "op"),
        counted(migration.created.len(), "file"),
        migration.api_defs
    );
    html! {
        <>
            if total > 0 {
                <div class="controls">
                    <button class="primary" onclick={download_files}>{ Icon::Download.html() }{ "Download the files" }</button>
                    <button onclick={download_patch}>{ Icon::Download.html() }{ "Download the patch" }</button>
                    <CopyButton label="Copy the patch" text={patch} />
                </div>
            }
            <div class="scroller" tabindex="0">
                { remark(if total > 0 { summary } else { "There is nothing to move.".into() }) }
                <ul class="rows">{ for migration.problems.iter().map(|problem| problem_row(session, problem)) }</ul>
                { for migration.changes.iter().map(side_by_side::view) }
                if total > migration.changes.len() {
                    { remark(format!("And {} more, in the download.", counted(total - migration.changes.len(), "file"))) }
                }
            </div>
        </>
    }
}
