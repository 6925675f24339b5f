use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::EventTarget;
use yew::prelude::*;

use crate::bridge;
use crate::session::Session;
use crate::state::{Action, Dialog};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub root: NodeRef,
}

/// Takes dropped files and the quick-open key: in the whole window, or only within an embedded playground.
#[component]
pub fn DropZone(Props { session, root }: &Props) -> Html {
    let is_dragging = use_state_eq(|| false);
    let set_dragging = is_dragging.setter();
    use_effect_with((session.clone(), root.clone()), move |(session, root)| {
        let root = root.get().filter(|_| session.state().is_embedded);
        let target: EventTarget = root.map_or_else(|| gloo::utils::window().into(), Into::into);
        let listeners = ["dragenter", "dragover", "drop", "keydown"].map(|kind| {
            let (session, set_dragging) = (session.clone(), set_dragging.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&target, kind, options, move |event| match event.dyn_ref() {
                Some(key) => press(&session, key),
                None => set_dragging.set(drag(&session, event.unchecked_ref())),
            })
        });
        move || drop(listeners)
    });
    let end = is_dragging.setter();
    html! {
        if *is_dragging {
            <div class="drop-target" ondragleave={move |_| end.set(false)}>
                <p>{ "Drop files, a folder, a wheel or an archive" }<small>{ "Nothing leaves your browser." }</small></p>
            </div>
        }
    }
}

fn press(session: &Session, event: &KeyboardEvent) {
    if (event.ctrl_key() || event.meta_key())
        && !event.shift_key()
        && event.key() == "p"
        && !event.default_prevented()
    {
        event.prevent_default();
        session.dispatch(Action::SetDialog(Some(Dialog::QuickOpen)));
    }
}

/// Says whether files are still being held over the page.
fn drag(session: &Session, event: &DragEvent) -> bool {
    let transfer = event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0));
    let Some(transfer) = transfer.filter(|_| !session.state().is_read_only) else { return false };
    event.prevent_default();
    let is_held = event.type_() != "drop";
    if is_held {
        session.expect_files();
    } else {
        let entries = bridge::dropped_entries(&transfer);
        session.spawn(async |session| session.open_entries(entries).await);
    }
    is_held
}
