use opdoc_protocol::counted;
use opdoc_protocol::lessons::{Lesson, ReadLesson};
use yew::prelude::*;

use super::use_loaded;
use crate::components::Page;
use crate::components::parts::Icon;
use crate::library;

/// The tour and the gallery.
#[component]
pub fn Library(page: &Page) -> Html {
    let all = use_loaded(page, async |session| {
        let mut all = Vec::new();
        for (name, text) in library::ALL {
            all.push((*name, session.ask(ReadLesson { text: text.to_string() }).await?));
        }
        Ok(all)
    });
    let card = |(name, lesson): &(&'static str, Lesson)| {
        let name = *name;
        html! {
            <li>
                <button onclick={page.session.run(async move |session| session.open_lesson(name).await)}>
                    <b>{ &lesson.title }</b>
                    <span>{ &lesson.summary }</span>
                    if page.state.preferences.finished_lessons.contains(name) {
                        <small class="good">{ Icon::Check.html() }{ "Finished" }</small>
                    } else if !lesson.steps.is_empty() {
                        <small>{ counted(lesson.steps.len(), "step") }</small>
                    }
                </button>
            </li>
        }
    };
    let (examples, lessons): (Vec<_>, Vec<_>) = all.iter().flatten().partition(|(_, it)| it.steps.is_empty());
    html! {
        <>
            <h3>{ "The tour" }<small>{ "real tasks, checked as you type" }</small></h3>
            <ol class="cards">{ for lessons.into_iter().map(card) }</ol>
            <h3>{ "Gallery" }<small>{ "one example of each thing that opdoc does" }</small></h3>
            <ul class="cards">{ for examples.into_iter().map(card) }</ul>
        </>
    }
}
