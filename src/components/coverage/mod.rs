//! The Coverage region: what the docs lack or have too much of, as a diff.

pub mod operators;
mod python;
mod rows;

use std::rc::Rc;

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::Lack;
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
            Some(Err(why)) => (Html::default(), failure(session, &with_advice(why))),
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

fn with_advice(why: &Failure) -> Failure {
    let advice = match Lack::of(why) {
        Some(Lack::Pages) => {
            ". Add a page with an entry such as `.. automodule::`, or drop a folder that holds the docs"
        }
        Some(Lack::Code) => ". Add a Python file, or drop a folder or a wheel that holds the package",
        None => "",
    };
    Failure { message: format!("{}{advice}", why.message), ..why.clone() }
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
