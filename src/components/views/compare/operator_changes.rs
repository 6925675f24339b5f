use opdoc_protocol::review::{Action, Change, OperatorDiff, Words};
use yew::prelude::*;

use crate::components::coverage::operators::item_row;
use crate::components::parts::{CopyButton, Mark, place_link, with_code};
use crate::session::Session;
use crate::state::Compared;

/// What changed, operator by operator.
pub fn view(session: &Session, Compared { comparison, markdown, coverage }: &Compared) -> Html {
    let whole = |mark: Mark, word: &'static str, operators: &[OperatorDiff]| {
        let row = |it: &OperatorDiff| {
            mark.row(html! { <><code>{ it.full_name() }</code>{ " " }<small>{ word }</small>{ flag(it.breaking, "breaking") }</> }, place_link(session, &it.place))
        };
        html! { <ul class="diff">{ for operators.iter().map(row) }</ul> }
    };
    let lists = [&comparison.added, &comparison.removed, &comparison.changed, &comparison.unknown];
    html! {
        <>
            <div class="verdict">
                <b>{ &comparison.summary }</b>
                if lists.iter().any(|list| !list.is_empty()) { <CopyButton label="Copy for a pull request" text={markdown.clone()} /> }
            </div>
            { whole(Mark::Added, "added", &comparison.added) }
            { whole(Mark::Removed, "removed", &comparison.removed) }
            for operator in comparison.changed.iter().chain(&comparison.unknown) {
                <h2 class="heading">{ operator.full_name() }</h2>
                <ul class="diff">{ for operator.changes.iter().map(|it| change_row(session, it)) }</ul>
            }
            if !coverage.introduced.is_empty() {
                <h2 class="heading">{ "New gaps in the docs" }</h2>
                <ul class="diff">{ for coverage.introduced.iter().map(|it| item_row(Mark::Changed, it, place_link(session, &it.place))) }</ul>
            }
            if !coverage.resolved.is_empty() {
                <h2 class="heading">{ "Gaps closed" }<small>{ "these are no longer so" }</small></h2>
                <ul class="diff">{ for coverage.resolved.iter().map(|it| item_row(Mark::Closed, it, Html::default())) }</ul>
            }
        </>
    }
}

fn flag(is_set: bool, text: &'static str) -> Html {
    html! { if is_set { { " " }<span class="flag">{ text }</span> } }
}

fn change_row(session: &Session, change: &Change) -> Html {
    let mark = match change.action {
        Action::Added => Mark::Added,
        Action::Removed => Mark::Removed,
        Action::Changed => Mark::Changed,
        Action::Unknown => Mark::Unknown,
    };
    let words = |words: &Words| match words {
        Words::Same(text) => html! { { text } },
        Words::Removed(text) => html! { <del>{ text }</del> },
        Words::Added(text) => html! { <ins>{ text }</ins> },
    };
    let what = html! {
        <>
            { with_code(&change.message) }
            if let Some(version) = change.new_version.filter(|new| change.old_version == Some(*new)) {
                { " " }<small>{ format!("in version {version}") }</small>
            }
            { flag(change.breaking, "breaking") }
            { flag(change.in_place, "edited in place") }
            if !change.words.is_empty() { <span class="wording">{ for change.words.iter().map(words) }</span> }
        </>
    };
    mark.row(what, place_link(session, &change.place))
}
