use opdoc_protocol::schemas::{OperatorEntry, OperatorId};
use yew::prelude::*;

use crate::components::parts::{matches, remark, rove, typed_text, use_current_in_view};
use crate::session::Session;
use crate::shared::Shared;
use crate::state::Action;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub operators: Shared<[OperatorEntry]>,
    /// A domain and a name.
    pub chosen: Option<(String, String)>,
    /// More controls, beside the search.
    pub children: Html,
}

pub fn choose(operator: &OperatorEntry) -> Action {
    Action::ChooseOperator(OperatorId {
        name: operator.name.clone(),
        domain: operator.domain.clone(),
        version: None,
    })
}

#[component]
pub fn OperatorList(Props { session, operators, chosen, children }: &Props) -> Html {
    let search = use_state(String::new);
    let list = use_current_in_view(chosen.clone());
    let found = matches(operators, |operator| &operator.name, &search);
    let is_chosen = |it: &OperatorEntry| {
        chosen.as_ref().is_some_and(|(domain, name)| (domain, name) == (&it.domain, &it.name))
    };
    let tab_stop = found.iter().position(|it| is_chosen(it)).unwrap_or(0);
    let row = |(index, operator): (usize, &&OperatorEntry)| {
        let remarks = [
            (operator.domain.rsplit('.').next().filter(|it| !it.is_empty())),
            operator.deprecated.then_some("deprecated"),
            operator.has_unknowns.then_some("unresolved"),
        ];
        let version = operator.versions.last().map(i64::to_string);
        let detail: Vec<_> = remarks.into_iter().chain([version.as_deref()]).flatten().collect();
        html! {
            <li>
                <button
                    tabindex={if index == tab_stop { "0" } else { "-1" }}
                    aria-current={is_chosen(operator).then_some("true")}
                    aria-description={detail.join(", ")}
                    onclick={session.act(choose(operator))}
                >
                    <span>{ &operator.name }</span><small aria-hidden="true" data-detail={detail.join(" · ")} />
                </button>
            </li>
        }
    };
    let onkeydown = {
        let (session, best) = (session.clone(), found.first().map(|it| choose(it)));
        move |event: KeyboardEvent| {
            best.clone().filter(|_| event.key() == "Enter").into_iter().for_each(|it| session.dispatch(it))
        }
    };
    let set_search = search.setter();
    html! {
        <>
            <div class="filters">
                <input type="search" aria-label="Search operators" placeholder="Search" {onkeydown} oninput={move |event| set_search.set(typed_text(&event))} />
                { children.clone() }
            </div>
            <ul ref={list} class="scroller choices" onkeydown={rove}>{ for found.iter().enumerate().map(row) }</ul>
            if found.is_empty() { { remark("No operator matches.") } }
        </>
    }
}
