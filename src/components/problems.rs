use opdoc_protocol::workspace::ProblemList;
use opdoc_protocol::{Problem, Severity};
use yew::prelude::*;

use super::Page;
use super::parts::{Icon, Kept, failure, file_name, fix_button, remark, with_code};
use crate::session::{Session, combine};
use crate::state::{Action, Dialog};

#[component]
pub fn Problems(Page { session, state }: &Page) -> Html {
    let answer = state.answers.problems.as_ref();
    let outcome = answer.map(|it| it.outcome.clone());
    let total = outcome.iter().flatten().map(|list| list.total).next();
    let fix_all = use_memo(outcome.clone(), |outcome| {
        let problems = outcome.iter().flatten().flat_map(|list| &list.problems);
        let fixes: Vec<_> = problems.filter_map(|problem| problem.fix.as_ref()).collect();
        (fixes.len() > 1).then(|| fix_button(session, "Fix all", &combine(fixes.into_iter()), revision))
    });
    let body = use_memo(outcome, |outcome| match outcome {
        None => Html::default(),
        Some(Err(why)) => failure(session, why),
        Some(Ok(list)) => list_of(session, list),
    });
    let is_stale = answer.is_some_and(|it| it.revision != state.revision);
    html! {
        <section class="panel problems" aria-label="Problems">
            <div class="bar">
                <h2>{ "Problems" }</h2>
                <span class="badge" aria-live="polite">{ total.filter(|total| *total > 0) }</span>
                <span class="gap" />
                <span aria-disabled={is_stale.then_some("true")}>{ (*fix_all).clone() }</span>
            </div>
            <div class="scroller" aria-disabled={is_stale.then_some("true")}><Kept html={body} /></div>
        </section>
    }
}

fn revision(session: &Session) -> Option<u32> {
    Some(session.state().answers.problems.as_ref()?.revision)
}

fn list_of(session: &Session, list: &ProblemList) -> Html {
    html! {
        if list.total == 0 {
            { remark("Nothing to report.") }
        } else {
            <ul class="rows">{ for list.problems.iter().map(|problem| problem_row(session, problem)) }</ul>
            if list.total > list.problems.len() {
                { remark(format!("And {} more. Those of the open file come first.", list.total - list.problems.len())) }
            }
        }
    }
}

pub fn problem_row(session: &Session, problem: &Problem) -> Html {
    let (icon, severity) = match problem.severity {
        Severity::Error => (Icon::Error, "error"),
        Severity::Warning => (Icon::Warning, "warning"),
        Severity::Note => (Icon::Note, "note"),
    };
    let place = &problem.place;
    let name = file_name(&place.file);
    // What the readers say about an operator is an error or a note.
    let is_lint = problem.severity == Severity::Warning && problem.operator.is_some();
    let explain = || session.act(Action::SetDialog(Some(Dialog::Rule(problem.code.as_str().into()))));
    html! {
        <li>
            <button class={classes!("problem", severity)} title={place.file.clone()} onclick={session.act(Action::GoTo(place.clone()))}>
                { icon.html() }
                <span class="unseen">{ severity }{ ": " }</span>
                <span>
                    if let Some(operator) = problem.operator.as_ref().filter(|it| !problem.message.contains(*it)) {
                        <b>{ operator }{ ": " }</b>
                    }
                    { with_code(&problem.message) }{ " " }
                    <small>{ format!("{} · {name}:{}", problem.code, place.line) }</small>
                </span>
            </button>
            if is_lint {
                <button class="small" aria-label={format!("Why? About {}", problem.code)} onclick={explain()}>{ "Why?" }</button>
            }
            { for problem.fix.iter().map(|fix| fix_button(session, "Fix", fix, revision)) }
        </li>
    }
}
