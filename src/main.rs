//! The playground: a Yew page over the engine's worker.
//!
//! [`state`] is plain data and a reducer. [`session`] does everything that takes time or touches the
//! browser, through [`engine`] and [`store`]. [`components`] draw the state.

mod bridge;
mod components;
mod engine;
mod library;
mod link;
mod session;
mod shared;
mod snapshot;
mod state;
mod store;

use opdoc_protocol::TextFile;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use components::{App, AppProps};
use session::Session;

/// What `www/app.ts` describes as `MountOptions`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    embedded: bool,
    files: Vec<TextFile>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    saved: JsValue,
    link: Option<String>,
    view: Option<String>,
    theme: Option<String>,
    read_only: Option<bool>,
    lesson: Option<String>,
    notices: Vec<String>,
}

#[wasm_bindgen]
pub struct Mounted {
    app: yew::AppHandle<App>,
    session: Session,
}

#[wasm_bindgen]
impl Mounted {
    pub fn unmount(self) {
        self.app.destroy();
    }

    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(&self, theme: &str) {
        self.session.dispatch(state::Action::SetTheme(state::Theme::named(theme)));
    }
}

/// Puts a playground in `container`. A page may hold any number.
#[wasm_bindgen]
pub fn mount(container: web_sys::Element, options: JsValue) -> Result<Mounted, JsError> {
    let session = Session::start(serde_wasm_bindgen::from_value(options)?);
    let app =
        yew::Renderer::<App>::with_root_and_props(container, AppProps { session: session.clone() }).render();
    Ok(Mounted { app, session })
}

fn main() {}
