use web_sys::Element;
use yew::prelude::*;

use crate::bridge;
use crate::shared::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Sanitised by the engine.
    pub html: Shared<str>,
    /// The line of Markdown to mark and keep in view.
    #[prop_or_default]
    pub followed: Option<u32>,
    /// A click on the words of a line of Markdown.
    #[prop_or_default]
    pub on_line: Callback<u32>,
    /// A click on a link that leads neither within this text nor to another site.
    #[prop_or_default]
    pub on_link: Callback<String>,
}

/// Rendered Markdown.
#[component]
pub fn Prose(props: &Props) -> Html {
    let (node, prose) = (use_node_ref(), use_mut_ref(|| None));
    {
        let (node, prose) = (node.clone(), prose.clone());
        use_effect_with(props.html.clone(), move |html| {
            if let Some(element) = node.cast::<Element>() {
                prose.borrow_mut().get_or_insert_with(|| bridge::Prose::new(&element)).show(html);
            }
        });
    }
    {
        let prose = prose.clone();
        use_effect_with((props.html.clone(), props.followed), move |(_, followed)| {
            prose.borrow().iter().for_each(|prose| prose.follow(*followed));
        });
    }
    let (on_line, on_link) = (props.on_line.clone(), props.on_link.clone());
    let onclick = move |event: MouseEvent| match bridge::clicked_link(&event) {
        Some(link) if ["http://", "https://", "mailto:"].iter().any(|scheme| link.starts_with(scheme)) => {}
        Some(link) => {
            event.prevent_default();
            let is_here = |id| prose.borrow().as_ref().is_some_and(|prose| prose.go_to(id));
            if !link.strip_prefix('#').is_some_and(is_here) {
                on_link.emit(link);
            }
        }
        None => bridge::clicked_line(&event).into_iter().for_each(|line| on_line.emit(line)),
    };
    html! { <div ref={node} class="prose" {onclick} /> }
}
