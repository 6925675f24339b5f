use std::mem::discriminant;

use opdoc_protocol::workspace::Language;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::components::Page;
use crate::components::parts::{FilePicker, picker};
use crate::components::sidebar::opsets;
use crate::components::views::operator_bar::version_picker;
use crate::snapshot::Basis;
use crate::state::Action;

/// Chooses the two sides of a comparison.
#[component]
pub fn BasisBar(page: &Page) -> Html {
    let Page { session, state } = page;
    let (basis, newest_opset) = (state.basis(), state.work.opset.or(state.answers.newest_opset));
    let versions = state.operator_entry().map_or(&[][..], |entry| &entry.versions);
    let schemas = state
        .files()
        .iter()
        .filter(|it| matches!(it.language, Language::Cpp | Language::Pbtxt | Language::Json));
    let mut others = schemas.map(|file| &file.path).filter(|path| Some(*path) != state.work.open.as_ref());
    let offered = [
        Some(("My edits", Basis::Edits)),
        (versions.len() > 1).then_some(("Two versions", Basis::Version(None))),
        newest_opset.map(|newest| ("Two opsets", Basis::Opset((newest - 1).max(1)))),
        others.clone().next().map(|path| ("Two files", Basis::File(path.clone()))),
        Some(("A pasted schema", Basis::Text(String::new()))),
        Some(("Another tree", Basis::Tree(None))),
    ];
    let mut offered: Vec<_> = offered.into_iter().flatten().collect();
    let chosen =
        offered.iter().position(|(_, it)| discriminant(it) == discriminant(&basis)).unwrap_or_else(|| {
            offered.push(("As chosen before", basis.clone()));
            offered.len() - 1
        });
    let choose = |label, options: Vec<(String, Basis)>, chosen: &Basis| {
        let at = options.iter().position(|(_, it)| it == chosen).unwrap_or(0);
        picker(
            session,
            label,
            options.into_iter().map(|(label, it)| (label, Action::Compare(it))).collect(),
            at,
        )
    };
    let kind = offered[chosen].1.clone();
    let sides = match &basis {
        Basis::Edits => html! { <span class="soft">{ "since the files were opened" }</span> },
        Basis::Version(wanted) => {
            let options =
                versions.iter().rev().map(|it| (format!("Version {it}"), Basis::Version(Some(*it))));
            let old = choose("Older version", options.collect(), &Basis::Version(state.old_version(*wanted)));
            html! { <>{ old }{ "to" }{ version_picker(page) }</> }
        }
        Basis::Opset(_) => {
            let options = opsets(state.answers.newest_opset.unwrap_or(1))
                .map(|it| (format!("Opset {it}"), Basis::Opset(it)));
            html! { <>{ choose("Older opset", options.collect(), &basis) }{ newest_opset.map(|it| format!("to opset {it}")) }</> }
        }
        Basis::File(old) => {
            let options = [old].into_iter().chain(others.by_ref().filter(|path| *path != old));
            let options = options.map(|path| (path.clone(), Basis::File(path.clone())));
            html! { <>{ choose("Older file", options.collect(), &basis) }{ "to the open file" }</> }
        }
        Basis::Text(text) => {
            let oninput = session.on(|event: InputEvent| {
                Action::Compare(Basis::Text(event.target_unchecked_into::<HtmlTextAreaElement>().value()))
            });
            html! { <textarea rows="4" spellcheck="false" aria-label="Older schema" value={text.clone()} {oninput} /> }
        }
        Basis::Tree(title) => {
            let picking = session.clone();
            let on_pick =
                Callback::from(move |entries| picking.spawn(async |it| it.compare_with(entries).await));
            html! {
                <>
                    <FilePicker session={session.clone()} label="Older files or archive" on_pick={on_pick.clone()}>{ "Files or an archive…" }</FilePicker>
                    <FilePicker session={session.clone()} label="Older folder" picks_folder=true {on_pick}>{ "A folder…" }</FilePicker>
                    <span class="soft">{ title.clone() }</span>
                </>
            }
        }
    };
    let offered = offered.into_iter().map(|(label, basis)| (label.into(), basis)).collect();
    html! { <div class="controls">{ choose("What to compare", offered, &kind) }{ sides }</div> }
}
