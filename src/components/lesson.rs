use opdoc_protocol::lessons::{self, Check, Step};
use yew::prelude::*;

use super::Page;
use super::parts::{Icon, Prose, icon_button};
use crate::shared::Shared;
use crate::snapshot::View;
use crate::state::{Action, Dialog};

/// The step of the lesson that the learner is on.
#[component]
pub fn Lesson(page: &Page) -> Html {
    let Page { session, state } = page;
    let Some(lesson) = state.answers.lesson.as_deref().filter(|it| !it.steps.is_empty()) else {
        return html! {};
    };
    let (done, total) = (state.work.step.min(lesson.steps.len()), lesson.steps.len());
    let position = if done < total { format!("Step {} of {total}", done + 1) } else { "Finished".into() };
    html! {
        <section class="lesson" aria-label="Lesson">
            <div class="bar">
                { Icon::Book.html() }
                <h2>{ &lesson.title }</h2>
                <progress aria-label="Steps done" max={total.to_string()} value={done.to_string()} />
                <span class="soft">{ position }</span>
                <span class="gap" />
                { icon_button(Icon::Close, "Leave the lesson", session.act(Action::LeaveLesson)) }
            </div>
            { lesson.steps.get(done).map_or_else(|| ending(page, lesson), |it| step(page, it, done + 1 == total)) }
        </section>
    }
}

fn step(Page { session, state }: &Page, step: &Step, is_last: bool) -> Html {
    let number = state.work.step;
    let has_passed = state.answers.passed_step == Some(number);
    let Step { solution, checks, .. } = step.clone();
    let solve = session.run(async move |session| {
        session.solve(&solution)?;
        let views =
            checks.iter().filter_map(|it| if let Check::View(name) = it { View::named(name) } else { None });
        views.for_each(|view| session.dispatch(Action::Show(view)));
        Ok(())
    });
    html! {
        <div class="step">
            <div class="task" aria-live="polite">
                <Prose key="task" html={Shared::<str>::from(step.task.as_str())} />
                <details key={number}><summary>{ "Hint" }</summary><Prose html={Shared::<str>::from(step.hint.as_str())} /></details>
            </div>
            <div class="actions">
                <span role="status" class={if has_passed { "good" } else { "soft" }}>
                    if has_passed { { Icon::Check.html() }{ "Done" } } else { { "Not yet" } }
                </span>
                <button disabled={has_passed || state.is_read_only} onclick={solve}>{ "Show me" }</button>
                <button class="primary" disabled={!has_passed} onclick={session.act(Action::GoToStep(number + 1))}>
                    { if is_last { "Finish" } else { "Next step" } }
                </button>
            </div>
        </div>
    }
}

fn ending(Page { session, state }: &Page, lesson: &lessons::Lesson) -> Html {
    html! {
        <div class="step">
            <div class="task" aria-live="polite">
                <h3 key="heading">{ "In the real project" }</h3>
                <Prose key="afterwards" html={Shared::<str>::from(lesson.afterwards.as_str())} />
            </div>
            if !state.is_embedded {
                <div class="actions">
                    <button class="primary" onclick={session.act(Action::SetDialog(Some(Dialog::Library)))}>{ "More lessons" }</button>
                </div>
            }
        </div>
    }
}
