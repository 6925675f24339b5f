//! The browser glue in `www/entries/bridge.ts`, and values on their way to and from JavaScript.

use js_sys::{Array, Object, Promise, Reflect};
use opdoc_protocol::Failure;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, HtmlInputElement, MouseEvent, Worker};

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = startWorker)]
    pub fn start_worker(full: bool) -> Result<Worker, JsValue>;
    #[wasm_bindgen(js_name = siteUrl)]
    pub fn site_url() -> String;
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<(), JsValue>;
    pub fn measure(name: &str, start: f64);

    #[wasm_bindgen(catch, js_name = getStored)]
    pub async fn get_stored(key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = setStored)]
    pub async fn set_stored(key: &str, value: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = deleteStored)]
    pub async fn delete_stored(key: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = storedKeys)]
    pub async fn stored_keys() -> Result<JsValue, JsValue>;

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, read_only: bool, handlers: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, key: &str, text: &str);
    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, name: JsValue);
    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, problems: JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, offset: u32, focus: bool);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    pub type Prose;
    #[wasm_bindgen(constructor)]
    pub fn new(element: &Element) -> Prose;
    #[wasm_bindgen(method)]
    pub fn show(this: &Prose, html: &str);
    #[wasm_bindgen(method)]
    pub fn follow(this: &Prose, line: Option<u32>);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Prose, id: &str) -> bool;
    #[wasm_bindgen(js_name = clickedLine)]
    pub fn clicked_line(event: &MouseEvent) -> Option<u32>;
    #[wasm_bindgen(js_name = clickedLink)]
    pub fn clicked_link(event: &MouseEvent) -> Option<String>;

    #[derive(Clone)]
    pub type Entry;
    #[wasm_bindgen(js_name = droppedEntries)]
    pub fn dropped_entries(transfer: &DataTransfer) -> Vec<Entry>;
    #[wasm_bindgen(js_name = pickedEntries)]
    pub fn picked_entries(input: &HtmlInputElement) -> Vec<Entry>;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Entry) -> String;
    #[wasm_bindgen(method, getter, js_name = isFolder)]
    pub fn is_folder(this: &Entry) -> bool;
    #[wasm_bindgen(method)]
    pub fn children(this: &Entry) -> Promise;
    #[wasm_bindgen(method)]
    pub fn bytes(this: &Entry, limit: u32) -> Promise;
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_else(JsValue::from)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Failure> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|_| Failure::new("The page and its engine are of different releases. Reload the page."))
}

pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        // Setting a field of a new plain object cannot fail.
        let _ = Reflect::set(&object, &JsValue::from_str(name), value);
    }
    object.into()
}

/// Waits for promises that run side by side.
pub async fn all(promises: impl Iterator<Item = Promise>) -> Result<Array, JsValue> {
    Ok(wasm_bindgen_futures::JsFuture::from(Promise::all(&promises.collect::<Array>()))
        .await?
        .unchecked_into())
}

/// What a thrown value has to say.
pub fn describe(thrown: &JsValue) -> String {
    let message = Reflect::get(thrown, &JsValue::from_str("message")).ok();
    message.and_then(|it| it.as_string()).unwrap_or_else(|| "no reason was given".into())
}

/// Milliseconds since the page began to load.
pub fn now() -> f64 {
    gloo::utils::window().performance().map_or(0.0, |performance| performance.now())
}
