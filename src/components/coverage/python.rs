use opdoc_protocol::coverage::{CoverageReport, Item, ModuleTotals};
use yew::prelude::*;

use super::meter;
use super::rows::{Bar, Row, gaps};
use crate::components::parts::{Icon, Mark, place_link, remark};
use crate::components::problems::problem_row;
use crate::session::Session;
use crate::state::Action;

/// The modules with the most gaps get a bar. A longer list would push the gaps themselves out of sight.
const MOST_BARS: usize = 8;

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
                { rows(session, items, *mark) }
                if *total > items.len() { { remark(format!("And {} more. Choose a module to see its own.", total - items.len())) } }
            }
        }
    };
    let mut modules: Vec<_> = report.modules.iter().collect();
    modules.sort_by_key(|it| std::cmp::Reverse(it.totals.missing + it.totals.stale + it.totals.empty));
    let (worst, others) = modules.split_at(modules.len().min(MOST_BARS));
    let bar = |it: &&ModuleTotals| {
        let is_chosen = module == Some(&it.name);
        html! { <Bar key={it.name.as_str()} session={session.clone()} module={(*it).clone()} {is_chosen} /> }
    };
    let bars = |modules: &[&ModuleTotals]| html! { <ul class="modules">{ for modules.iter().map(bar) }</ul> };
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

fn rows(session: &Session, items: &[Item], mark: Mark) -> Html {
    // The items of one name stand together.
    let numbered = items.chunk_by(|a, b| a.name == b.name).flat_map(|alike| alike.iter().enumerate());
    let row = |(nth, item): (usize, &Item)| {
        html! { <Row key={format!("{nth} {} {}", item.module, item.name)} session={session.clone()} item={item.clone()} {mark} /> }
    };
    html! { <ul class="diff">{ for numbered.map(row) }</ul> }
}
