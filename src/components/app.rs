use web_sys::HtmlElement;
use yew::prelude::*;

use super::Page;
use super::dialogs::Dialogs;
use super::lesson::Lesson;
use super::notices::Notices;
use super::parts::focus;
use super::result_pane::ResultPane;
use super::sidebar::Sidebar;
use super::source_pane::SourcePane;
use super::splitter::Splitter;
use super::toolbar::Toolbar;
use crate::bridge;
use crate::session::Session;
use crate::state::{Action, Dialog, Pane};

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub session: Session,
}

#[component]
pub fn App(AppProps { session }: &AppProps) -> Html {
    let (root, redraw, is_dragging) = (use_node_ref(), use_force_update(), use_state_eq(|| false));
    use_effect_with(session.clone(), move |session| {
        redraw.force_update();
        session.watch(Callback::from(move |()| redraw.force_update()));
        let session = session.clone();
        move || session.watch(Callback::noop())
    });
    let state = session.state();
    let page = Page { session: session.clone(), state: state.clone() };

    // Through the style object, since a strict content security policy forbids the attribute.
    let sizes = Pane::ALL.map(|pane| (pane.name(), state.preferences.size(pane)));
    use_effect_with((root.clone(), sizes), |(root, sizes)| {
        for (name, size) in sizes {
            root.cast::<HtmlElement>()
                .map(|it| it.style().set_property(&format!("--{name}"), &format!("{size}%")));
        }
    });
    let answers = &state.answers;
    let drawn =
        (answers.shown.as_ref().map(|it| it.revision), answers.coverage.as_ref().map(|it| it.revision));
    use_effect_with((session.clone(), drawn), |(session, (preview, coverage))| {
        session.has_drawn("preview", preview.unwrap_or(0));
        session.has_drawn("coverage", coverage.unwrap_or(0));
    });

    let onkeydown = {
        let session = session.clone();
        move |event: KeyboardEvent| {
            if (event.ctrl_key() || event.meta_key()) && !event.shift_key() && event.key() == "p" {
                event.prevent_default();
                session.dispatch(Action::SetDialog(Some(Dialog::QuickOpen)));
            }
        }
    };
    let takes_drops = !state.is_read_only;
    let has_files = move |event: &DragEvent| {
        event.data_transfer().filter(|transfer| takes_drops && transfer.types().includes(&"Files".into(), 0))
    };
    let ondragover = {
        let is_dragging = is_dragging.clone();
        move |event: DragEvent| {
            if has_files(&event).is_some() {
                event.prevent_default();
                is_dragging.set(true);
            }
        }
    };
    let ondrop = {
        let (session, is_dragging) = (session.clone(), is_dragging.clone());
        move |event: DragEvent| {
            is_dragging.set(false);
            if let Some(entries) = has_files(&event).as_ref().map(bridge::dropped_entries) {
                event.prevent_default();
                session.spawn(async |session| session.open_entries(entries).await);
            }
        }
    };
    let end_drag = is_dragging.setter();
    let skip = {
        let root = root.clone();
        move |_| root.cast().iter().for_each(|root| focus(root, ".cm-content"))
    };

    let class =
        classes!("opdoc", state.is_embedded.then_some("embedded"), state.shows_drawer.then_some("drawer"));
    html! {
        <div ref={root} {class} data-theme={state.preferences.theme.name()} tabindex="-1" {onkeydown} {ondragover} {ondrop}>
            if !state.is_embedded {
                <button class="skip" onclick={skip}>{ "Skip to the editor" }</button>
            }
            <Toolbar ..page.clone() />
            <Notices ..page.clone() />
            <div class="body" role={(!state.is_embedded).then_some("main")}>
                <Sidebar ..page.clone() />
                <Splitter pane={Pane::Sidebar} page={page.clone()} />
                <div class="desk">
                    <Lesson ..page.clone() />
                    <div class="panes">
                        <SourcePane ..page.clone() />
                        <Splitter pane={Pane::Source} page={page.clone()} />
                        <ResultPane ..page.clone() />
                    </div>
                </div>
            </div>
            <Dialogs ..page />
            if *is_dragging {
                <div class="drop-target" ondragleave={move |_| end_drag.set(false)}>
                    <p>{ "Drop files, a folder, a wheel or an archive" }<small>{ "Nothing leaves your browser." }</small></p>
                </div>
            }
        </div>
    }
}
