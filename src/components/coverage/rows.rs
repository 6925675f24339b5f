//! The rows of a Python project's coverage. A keystroke changes few of them, and only those are drawn again.

use opdoc_protocol::coverage::{Item, ModuleTotals, Totals};
use yew::prelude::*;

use super::{meter, tally};
use crate::components::parts::{Mark, fix_button, place_link, with_code};
use crate::session::Session;
use crate::state::Action;

pub fn gaps(totals: &Totals) -> String {
    tally(&[
        (totals.missing, "missing"),
        (totals.stale, "stale"),
        (totals.empty, "empty"),
        (totals.unknown, "unknown"),
    ])
}

#[derive(PartialEq, Properties)]
pub struct BarProps {
    pub session: Session,
    pub module: ModuleTotals,
    pub is_chosen: bool,
}

#[component]
pub fn Bar(BarProps { session, module, is_chosen }: &BarProps) -> Html {
    let totals = &module.totals;
    let onclick = session.act(Action::ChooseModule((!is_chosen).then(|| module.name.clone())));
    html! {
        <li>
            <button class="module" aria-pressed={is_chosen.to_string()} title={gaps(totals)} {onclick}>
                <code>{ &module.name }</code>
                { meter(totals.percent) }
                <small>{ format!("{} of {}", totals.covered, totals.covered + totals.missing) }</small>
            </button>
        </li>
    }
}

#[derive(PartialEq, Properties)]
pub struct RowProps {
    pub session: Session,
    pub item: Item,
    pub mark: Mark,
}

#[component]
pub fn Row(RowProps { session, item, mark }: &RowProps) -> Html {
    let revision = |session: &Session| Some(session.state().answers.coverage.as_ref()?.revision);
    let what = html! {
        <>
            <code>{ &item.name }</code>{ " " }
            <small>{ item.kind.name() }{ item.baselined.then_some(", in the baseline") }{ item.suspect.then_some(", probably stale") }</small>{ " " }
            if let Some(directive) = &item.directive {
                <span class="detail"><code>{ directive }</code>{ item.page.as_ref().map(|page| format!(" in {page}")) }</span>
            }
            if let Some(rename) = &item.rename { <span class="detail">{ "Probably renamed to " }<code>{ rename }</code></span> }
            if let Some(reason) = &item.reason { <span class="detail">{ with_code(reason) }</span> }
        </>
    };
    let fix = item.fix.iter().map(|fix| fix_button(session, "Fix", fix, revision));
    let buttons = [place_link(session, &item.place)].into_iter().chain(fix).collect();
    if item.suspect { Mark::Removed } else { *mark }.row(what, buttons)
}
