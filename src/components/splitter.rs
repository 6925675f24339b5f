use web_sys::Element;
use yew::prelude::*;

use super::Page;
use crate::state::{Action, Pane};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: Pane,
    pub page: Page,
}

/// The edge of a pane, moved by dragging or with the arrow keys.
#[component]
pub fn Splitter(Props { pane, page }: &Props) -> Html {
    let (pane, size) = (*pane, page.state.preferences.size(*pane));
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    };
    let session = page.session.clone();
    let onpointermove = move |event: PointerEvent| {
        let edge = event.target_unchecked_into::<Element>();
        let Some(parent) = edge.parent_element().filter(|_| edge.has_pointer_capture(event.pointer_id()))
        else {
            return;
        };
        let whole = parent.get_bounding_client_rect();
        let share = match pane.is_column() {
            true => (f64::from(event.client_x()) - whole.left()) / whole.width(),
            false => (f64::from(event.client_y()) - whole.top()) / whole.height(),
        };
        session.dispatch(Action::Resize(pane, (share * 100.0).round() as u8));
    };
    let session = page.session.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => -3,
            "ArrowRight" | "ArrowDown" => 3,
            _ => return,
        };
        event.prevent_default();
        session.dispatch(Action::Resize(pane, size.saturating_add_signed(step)));
    };
    html! {
        <div
            class={classes!("splitter", format!("after-{}", pane.name()))}
            role="separator"
            tabindex="0"
            aria-label={format!("Size of the {} pane", pane.name())}
            aria-orientation={if pane.is_column() { "vertical" } else { "horizontal" }}
            aria-valuenow={size.to_string()}
            {onpointerdown}
            {onpointermove}
            {onkeydown}
        />
    }
}
