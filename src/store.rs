//! What the browser keeps between visits: workspaces and preferences as text, dropped files as bytes.

use gloo::utils::window;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::Storage;

use crate::bridge;
use crate::snapshot::{Snapshot, VERSION};
use crate::state::Preferences;

const WORKSPACE: &str = "opdoc.workspace.";
/// Marks a workspace that some tab is writing to.
const HELD: &str = "opdoc.held.";
const PREFERENCES: &str = "opdoc.preferences";
/// In session storage: the workspace that this tab shows.
const CURRENT: &str = "opdoc.current";
const UPLOAD: &str = "opdoc.upload.";
/// Workspaces without edits can be opened again from where they came, so only the newest few are kept.
const UNEDITED_KEPT: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    #[serde(skip)]
    pub id: String,
    /// Milliseconds since 1970.
    pub saved_at: f64,
    pub snapshot: Snapshot,
}

fn local() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

fn session() -> Option<Storage> {
    window().session_storage().ok().flatten()
}

fn read<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&local()?.get_item(key).ok()??).ok()
}

fn write(key: &str, value: &impl Serialize) -> Option<()> {
    local()?.set_item(key, &serde_json::to_string(value).ok()?).ok()
}

fn remove(key: &str) {
    local().and_then(|storage| storage.remove_item(key).ok());
}

pub fn new_id() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e12) as u64)
}

pub fn preferences() -> Preferences {
    read(PREFERENCES).unwrap_or_default()
}

pub fn save_preferences(mut chosen: Preferences) {
    // Another tab may have finished a lesson meanwhile.
    chosen.finished_lessons.extend(preferences().finished_lessons);
    // If this fails, so does saving the work, which says so.
    write(PREFERENCES, &chosen);
}

/// The saved workspaces that this release can read, newest first.
pub fn workspaces() -> Vec<Saved> {
    let keys = local().map(|storage| js_sys::Object::keys(&storage)).unwrap_or_default();
    let read = |key: JsValue| {
        let key = key.as_string()?;
        let saved = Saved { id: key.strip_prefix(WORKSPACE)?.into(), ..read(&key)? };
        (saved.snapshot.version <= VERSION).then_some(saved)
    };
    let mut all: Vec<_> = keys.iter().filter_map(read).collect();
    all.sort_by_key(|saved| std::cmp::Reverse(saved.saved_at as u64));
    all
}

/// What this tab showed before a reload, or else the latest work of any tab.
pub fn last_workspace() -> Option<Saved> {
    let current = session().and_then(|storage| storage.get_item(CURRENT).ok()?);
    let all = workspaces();
    all.iter().find(|saved| Some(&saved.id) == current.as_ref()).or(all.first()).cloned()
}

pub fn delete_workspace(id: &str) {
    remove(&format!("{WORKSPACE}{id}"));
    remove(&format!("{HELD}{id}"));
}

/// The right to write one workspace, which only one tab has at a time.
pub struct Slot(String);

impl Slot {
    pub fn fresh() -> Self {
        Self::take(new_id())
    }

    /// The slot of a saved workspace, unless another tab has it.
    pub fn claim(id: &str) -> Option<Self> {
        session().and_then(|storage| storage.set_item(CURRENT, id).ok());
        read::<bool>(&format!("{HELD}{id}")).is_none().then(|| Self::take(id.into()))
    }

    fn take(id: String) -> Self {
        write(&format!("{HELD}{id}"), &true);
        session().and_then(|storage| storage.set_item(CURRENT, &id).ok());
        Self(id)
    }

    pub fn id(&self) -> &str {
        &self.0
    }

    /// Whether it was saved.
    pub fn save(&self, snapshot: &Snapshot) -> bool {
        let saved = Saved { id: String::new(), saved_at: js_sys::Date::now(), snapshot: snapshot.clone() };
        write(&format!("{WORKSPACE}{}", self.0), &saved).is_some()
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        remove(&format!("{HELD}{}", self.0));
    }
}

pub async fn upload(key: &str) -> Option<JsValue> {
    bridge::get_stored(&format!("{UPLOAD}{key}")).await.ok().filter(JsValue::is_object)
}

/// Stores those of `uploads` that are new, and drops what is no longer needed. Says whether that worked.
pub async fn keep_uploads(uploads: &[(String, JsValue)]) -> bool {
    let is_disposable = |saved: &Saved| saved.snapshot.project.edits.is_empty();
    for saved in workspaces().into_iter().filter(is_disposable).skip(UNEDITED_KEPT) {
        if read::<bool>(&format!("{HELD}{}", saved.id)).is_none() {
            delete_workspace(&saved.id);
        }
    }
    let Ok(Ok(stored)) = bridge::stored_keys().await.map(bridge::from_js::<Vec<String>>) else {
        return uploads.is_empty();
    };
    let stored: Vec<_> = stored.iter().filter_map(|key| key.strip_prefix(UPLOAD)).collect();
    let needed: Vec<_> = workspaces().into_iter().flat_map(|saved| saved.snapshot.project.uploads).collect();
    let mut is_kept = true;
    for key in stored.iter().filter(|key| !needed.iter().any(|needed| needed == *key)) {
        is_kept &= bridge::delete_stored(&format!("{UPLOAD}{key}")).await.is_ok();
    }
    for (key, files) in uploads.iter().filter(|(key, _)| !stored.contains(&key.as_str())) {
        is_kept &= bridge::set_stored(&format!("{UPLOAD}{key}"), files).await.is_ok();
    }
    is_kept
}
