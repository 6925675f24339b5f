mod file_tree;
pub mod operator_list;

use yew::prelude::*;

use super::Page;
use super::parts::{Icon, icon_button, picker};
use crate::state::{Action, Dialog};
use file_tree::FileTree;
use operator_list::OperatorList;

/// Opsets beyond this come from a half-typed version, and are not offered one by one.
const MOST_OPSETS: i64 = 200;

/// Newest first.
pub fn opsets(newest: i64) -> impl Iterator<Item = i64> {
    (1..=newest.min(MOST_OPSETS)).rev()
}

#[component]
pub fn Sidebar(Page { session, state }: &Page) -> Html {
    let answers = &state.answers;
    let opset_picker = use_memo((answers.newest_opset, state.work.opset), |(newest, chosen)| {
        let newest = newest.or(*chosen)?;
        let opsets: Vec<_> = [None].into_iter().chain(opsets(newest).map(Some)).collect();
        let label = |opset: Option<i64>| opset.map_or("Latest opset".into(), |it| format!("Opset {it}"));
        let options = opsets.iter().map(|opset| (label(*opset), Action::ChooseOpset(*opset))).collect();
        Some(picker(session, "Opset", options, opsets.iter().position(|it| it == chosen).unwrap_or(0)))
    });
    let edited: Vec<_> = state.work.project.edits.keys().cloned().collect();
    let chosen = state.work.operator.as_ref().map(|it| (it.domain.clone(), it.name.clone()));
    html! {
        <div class="sidebar">
            if !answers.operators.is_empty() || state.work.opset.is_some() {
                <nav class="operators" aria-label="Operators">
                    <div class="bar">
                        <h2>{ "Operators" }</h2><span class="badge">{ answers.operators.len() }</span>
                    </div>
                    <OperatorList session={session.clone()} operators={answers.operators.clone()} {chosen}>
                        { (*opset_picker).clone().unwrap_or_default() }
                    </OperatorList>
                </nav>
            }
            <nav class="files" aria-label="Files">
                <div class="bar">
                    <h2>{ "Files" }</h2><span class="badge">{ state.files().len() }</span>
                    <span class="gap" />
                    { icon_button(Icon::Search, "Quick open (Ctrl+P)", session.act(Action::SetDialog(Some(Dialog::QuickOpen)))) }
                </div>
                if let Some(files) = answers.files.clone() {
                    <FileTree key={state.serial} session={session.clone()} {files} open={state.work.open.clone()} {edited} />
                }
            </nav>
        </div>
    }
}
