use opdoc_protocol::review::{OperatorCoverageReport, OperatorItem, Share};
use yew::prelude::*;

use super::{meter, tally};
use crate::components::parts::{Icon, Mark, place_link, remark, with_code};
use crate::session::Session;

const MOST_LISTED: usize = 200;
/// In the order of the report's findings.
const MARKS: [Mark; 6] =
    [Mark::Added, Mark::Removed, Mark::Changed, Mark::Changed, Mark::Changed, Mark::Unknown];

pub fn summary(report: &OperatorCoverageReport) -> Html {
    let findings = report.findings().map(|(title, items)| (items.len(), title.to_lowercase()));
    html! { <span>{ tally(&findings.each_ref().map(|(count, title)| (*count, title.as_str()))) }</span> }
}

pub fn view(session: &Session, report: &OperatorCoverageReport) -> Html {
    let group = |((title, items), mark): ((&str, &[OperatorItem]), Mark)| {
        let rows =
            items.iter().take(MOST_LISTED).map(|it| item_row(mark, it, place_link(session, &it.place)));
        html! {
            if !items.is_empty() {
                <h3 class="heading">{ format!("{title} ({})", items.len()) }</h3>
                <ul class="diff">{ for rows }</ul>
                if items.len() > MOST_LISTED { { remark(format!("And {} more.", items.len() - MOST_LISTED)) } }
            }
        }
    };
    let share = |Share { title, covered, total, .. }: &Share| {
        let percent = if *total == 0 { 100.0 } else { 100.0 * *covered as f64 / *total as f64 };
        html! { <li class="module"><span>{ title }</span>{ meter(percent) }<small>{ format!("{covered} of {total}") }</small></li> }
    };
    html! {
        <>
            if report.findings().iter().all(|(_, items)| items.is_empty()) {
                <p class="remark good">{ Icon::Check.html() }{ "The operators’ docs lack nothing." }</p>
            }
            { for report.findings().into_iter().zip(MARKS).map(group) }
            <ul class="modules">{ for report.totals.iter().map(share) }</ul>
        </>
    }
}

pub fn item_row(mark: Mark, item: &OperatorItem, buttons: Html) -> Html {
    mark.row(html! { <><code>{ &item.name }</code>{ " " }{ with_code(&item.reason) }</> }, buttons)
}
