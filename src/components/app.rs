use web_sys::HtmlElement;
use yew::prelude::*;

use super::Page;
use super::dialogs::Dialogs;
use super::drop_zone::DropZone;
use super::lesson::Lesson;
use super::notices::Notices;
use super::parts::focus;
use super::result_pane::ResultPane;
use super::sidebar::Sidebar;
use super::source_pane::SourcePane;
use super::splitter::Splitter;
use super::toolbar::Toolbar;
use crate::session::Session;
use crate::state::Pane;

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub session: Session,
}

#[component]
pub fn App(AppProps { session }: &AppProps) -> Html {
    let (root, redraw) = (use_node_ref(), use_force_update());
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

    let skip = {
        let root = root.clone();
        move |_| root.cast().iter().for_each(|root| focus(root, ".cm-content"))
    };

    let class =
        classes!("opdoc", state.is_embedded.then_some("embedded"), state.shows_drawer.then_some("drawer"));
    html! {
        <div ref={root.clone()} {class} data-theme={state.preferences.theme.name()} tabindex="-1">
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
            <DropZone session={session.clone()} {root} />
        </div>
    }
}
