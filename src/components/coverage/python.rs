use opdoc_protocol::coverage::{CoverageReport, Item, ModuleTotals, Totals};
use yew::prelude::*;

use super::{meter, tally};
use crate::components::parts::{Icon, Mark, fix_button, place_link, remark, with_code};
use crate::components::problems::problem_row;
use crate::session::Session;
use crate::state::Action;

/// The modules with the most gaps get a bar. A longer list would push the gaps themselves out of sight.
const MOST_BARS: usize = 8;

fn gaps(totals: &Totals) -> String {
    tally(&[
        (totals.missing, "missing"),
        (totals.stale, "stale"),
        (totals.empty, "empty"),
        (totals.unknown, "unknown"),
    ])
}

pub fn summary(report: &CoverageReport) -> Html {
    let totals = &report.totals;
    html! { <>{ meter(totals.percent) }<b>{ format!("{}%", totals.percent) }</b><span>{ gaps(totals) }</span></> }
}

pub fn view(session: &Session, report: &CoverageReport, module: Option<&str>) -> Html {
    let chosen = report.modules.iter().find(|it| Some(it.name.as_str()) == module);
    let totals = chosen.map_or(&report.totals, |it| &it.totals);
    let groups = [
        ("Missing", "in the code, not in the docs", Mark::Added, &report.missing, totals.missing),
        ("Stale", "in the docs, not in the code", Mark::Removed, &report.stale, totals.stale),
        ("Empty", "listed, with no text to show", Mark::Changed, &report.empty, totals.empty),
        ("Unknown", "reading cannot decide", Mark::Unknown, &report.unknown, totals.unknown),
    ];
    let group = |(title, meaning, mark, items, total): &(&str, &str, Mark, &Vec<Item>, usize)| {
        html! {
            if !items.is_empty() {
                <h3 class="heading">{ format!("{title} ({total})") }<small>{ *meaning }</small></h3>
                <ul class="diff">{ for items.iter().map(|item| row(session, item, *mark)) }</ul>
                if *total > items.len() { { remark(format!("And {} more. Choose a module to see its own.", total - items.len())) } }
            }
        }
    };
    let mut modules: Vec<_> = report.modules.iter().collect();
    modules.sort_by_key(|it| std::cmp::Reverse(it.totals.missing + it.totals.stale + it.totals.empty));
    let (worst, others) = modules.split_at(modules.len().min(MOST_BARS));
    let bars = |modules: &[&ModuleTotals]| html! { <ul class="modules">{ for modules.iter().map(|it| bar(session, it, module)) }</ul> };
    html! {
        <>
            <ul class="rows">{ for report.problems.iter().map(|problem| problem_row(session, problem)) }</ul>
            if module.is_some() {
                <p class="remark">
                    { format!("Only {}. ", module.unwrap_or_default()) }
                    <button class="link" onclick={session.act(Action::ChooseModule(None))}>{ "Show every module" }</button>
                </p>
            }
            if groups.iter().all(|group| group.4 == 0) {
                <p class="remark good">{ Icon::Check.html() }{ "The docs and the code agree." }</p>
            }
            <div class="gaps">{ for groups.iter().map(group) }</div>
            for unused in &report.unused_ignores {
                <p class="remark">
                    { "The ignore pattern " }<code>{ &unused.pattern }</code>{ " no longer matches anything. " }
                    { for unused.place.iter().map(|place| place_link(session, place)) }
                </p>
            }
            <div class="by-module">
                <h3 class="heading">{ "By module" }</h3>
                { bars(worst) }
                if !others.is_empty() {
                    <details><summary>{ format!("{} more", others.len()) }</summary>{ bars(others) }</details>
                }
            </div>
            { remark(report.chosen.summary.clone()) }
        </>
    }
}

fn bar(session: &Session, module: &ModuleTotals, chosen: Option<&str>) -> Html {
    let (totals, is_chosen) = (&module.totals, chosen == Some(&module.name));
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

fn row(session: &Session, item: &Item, mark: Mark) -> Html {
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
    if item.suspect { Mark::Removed } else { mark }.row(what, buttons)
}
