use opdoc_protocol::coverage::{Change, Changes, Status};
use yew::prelude::*;

use crate::components::parts::{Mark, place_link};
use crate::session::Session;

/// What the user's edits have done to the coverage of Python.
pub fn view(session: &Session, Changes { before, after, changes }: &Changes) -> Html {
    let row = |change: &Change| {
        let mark = match change.after {
            None | Some(Status::Documented) => Mark::Closed,
            Some(Status::Unknown) => Mark::Unknown,
            Some(_) => Mark::Changed,
        };
        let story = format!("was {}, is {}", word(change.before), word(change.after));
        let what = html! { <><code>{ &change.name }</code>{ " " }<small>{ story }</small></> };
        mark.row(what, change.place.iter().map(|place| place_link(session, place)).collect())
    };
    let verdict = match changes.is_empty() {
        true => "Your edits have not changed the coverage.".into(),
        false => format!("Your edits take the coverage from {}% to {}%.", before.percent, after.percent),
    };
    html! { <><div class="verdict"><b>{ verdict }</b></div><ul class="diff">{ for changes.iter().map(row) }</ul></> }
}

fn word(status: Option<Status>) -> &'static str {
    match status {
        None => "not listed",
        Some(Status::Documented) => "documented",
        Some(Status::Unknown) => "unknown",
        Some(Status::Empty) => "empty",
        Some(Status::Missing) => "missing",
        Some(Status::Stale) => "stale",
    }
}
