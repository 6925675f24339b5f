//! The Coverage region: what the docs lack or have too much of, as a diff.

pub mod operators;
mod python;

use std::rc::Rc;

use yew::prelude::*;

use super::Page;
use super::parts::{Kept, failure};
use crate::state::Covered;

#[component]
pub fn Coverage(Page { session, state }: &Page) -> Html {
    let answer = state.answers.coverage.as_ref();
    let drawn = use_memo((answer.map(|it| it.outcome.clone()), state.module.clone()), |(outcome, module)| {
        let (summary, body) = match outcome.as_ref().map(Result::as_deref) {
            None => Default::default(),
            Some(Err(why)) => (Html::default(), failure(session, why)),
            Some(Ok(Covered::Operators(report))) => {
                (operators::summary(report), operators::view(session, report))
            }
            Some(Ok(Covered::Python(report))) => {
                (python::summary(report), python::view(session, report, module.as_deref()))
            }
        };
        (summary, Rc::new(body))
    });
    let is_stale = answer.is_some_and(|it| it.revision != state.revision);
    html! {
        <section class="panel coverage" aria-label="Coverage">
            <div class="bar"><h2>{ "Coverage" }</h2><span class="summary" aria-live="polite">{ drawn.0.clone() }</span></div>
            <div class="scroller" tabindex="0" aria-disabled={is_stale.then_some("true")}><Kept html={drawn.1.clone()} /></div>
        </section>
    }
}

/// A share as a bar, always beside the same in figures.
fn meter(percent: f64) -> Html {
    html! { <progress aria-hidden="true" max="100" value={percent.to_string()} /> }
}

/// Counts with their words, leaving out those that are nought.
fn tally(counts: &[(usize, &str)]) -> String {
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(" · ")
}
