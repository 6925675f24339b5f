use opdoc_protocol::review::ListRules;
use yew::prelude::*;

use super::use_loaded;
use crate::components::Page;
use crate::components::parts::Prose;
use crate::shared::Shared;
use crate::state::Dialog;

/// Why a lint rule exists, with its examples.
#[component]
pub fn Rule(page: &Page) -> Html {
    let rules = use_loaded(page, async |session| session.ask(ListRules {}).await);
    let Some(Dialog::Rule(name)) = &page.state.dialog else { return html! {} };
    let rule = rules.iter().flatten().find(|rule| rule.name == **name);
    html! { if let Some(rule) = rule { <Prose html={Shared::<str>::from(rule.html.as_str())} /> } }
}
