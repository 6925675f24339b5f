//! Replaces the open project. The one before stays in the store, and "Undo" brings it back.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use js_sys::Array;
use opdoc_protocol::Failure;
use opdoc_protocol::lessons::ReadLesson;
use opdoc_protocol::workspace::ListFiles;
use wasm_bindgen::{JsCast, JsValue};

use super::Session;
use crate::engine::{self, Client};
use crate::snapshot::{Snapshot, View};
use crate::state::{Action, Answer, Notice, Offer, Progress, Question};
use crate::{Options, bridge, library, link, store};

const EMBEDDED_TITLE: &str = "Embedded example";

impl Session {
    pub(super) async fn open_first(&self, options: Options) -> Result<(), Failure> {
        self.time("opdoc:first-preview", 0.0);
        let outcome =
            if options.embedded { self.open_options(&options).await } else { self.open_site().await };
        if self.state().serial == 0 && (outcome.is_err() || self.openings.get() == 0) {
            let given = Snapshot::of(EMBEDDED_TITLE, &options.files);
            self.open(if options.embedded { given } else { library::opening() }, None).await?;
        }
        if let Some(view) = options.view.as_deref().and_then(View::named) {
            self.dispatch(Action::Show(view));
        }
        options.notices.into_iter().for_each(|text| self.notify(Notice::error(text)));
        outcome
    }

    async fn open_options(&self, options: &Options) -> Result<(), Failure> {
        if let Some(snapshot) = options.link.as_deref().and_then(link::decode) {
            return self.open(snapshot.map_err(Failure::new)?, None).await;
        }
        let has_saved = options.saved.dyn_ref::<Array>().is_some_and(|files| files.length() > 0);
        let mut snapshot = match &options.lesson {
            Some(lesson) => self.lesson_snapshot(lesson).await?,
            None if options.files.is_empty() && !has_saved && options.notices.is_empty() => {
                library::opening()
            }
            None => Snapshot::of(EMBEDDED_TITLE, &options.files),
        };
        if has_saved {
            snapshot.project.uploads.push(self.hold_upload(bridge::object(&[("files", &options.saved)])));
        }
        self.open(snapshot, None).await
    }

    async fn open_site(&self) -> Result<(), Failure> {
        self.save_on_leaving();
        let follow = self.weakly(|session, ()| session.spawn(async |session| session.open_address().await));
        self.listeners
            .borrow_mut()
            .push(EventListener::new(&window(), "hashchange", move |_| follow.emit(())));
        let from_address = self.open_address().await;
        if let Some(saved) = store::last_workspace().filter(|_| self.state().serial == 0) {
            self.open(saved.snapshot, Some(saved.id)).await?;
        }
        from_address
    }

    /// Opens the link or the built-in lesson that the address names, if any.
    async fn open_address(&self) -> Result<(), Failure> {
        let location = window().location();
        let fragment = location.hash().unwrap_or_default();
        let snapshot = match (link::decode(&fragment), fragment.strip_prefix("#open=")) {
            (Some(snapshot), _) => snapshot.map_err(Failure::new),
            (None, Some(name)) => self.lesson_snapshot(name).await,
            (None, None) => return Ok(()),
        };
        // Otherwise a reload would open the link again, in place of what has been done since.
        let address = location.pathname().unwrap_or_default() + &location.search().unwrap_or_default();
        window().history().and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&address))).ok();
        self.replace(snapshot?, None, &[]).await
    }

    async fn lesson_snapshot(&self, lesson: &str) -> Result<Snapshot, Failure> {
        let text = library::text(lesson);
        if !text.contains('\n') {
            return Err(Failure::new(format!("There is no lesson or example called “{lesson}”.")));
        }
        let read = self.ask(ReadLesson { text: text.into() }).await?;
        Ok(Snapshot {
            view: read.view.as_deref().and_then(View::named).unwrap_or_default(),
            lesson: (!read.steps.is_empty()).then(|| lesson.into()),
            ..Snapshot::of(&read.title, &read.files)
        })
    }

    /// Opens an example, or a lesson where the learner left it.
    pub async fn open_lesson(&self, lesson: &str) -> Result<(), Failure> {
        let is_resumable = self.is_kept() && !self.state().preferences.finished_lessons.contains(lesson);
        let saved = if is_resumable { store::workspaces() } else { Vec::new() };
        match saved.into_iter().find(|saved| saved.snapshot.lesson.as_deref() == Some(lesson)) {
            Some(saved) => self.open(saved.snapshot, Some(saved.id)).await,
            None => self.replace(self.lesson_snapshot(lesson).await?, None, &[]).await,
        }
    }

    pub async fn reset(&self) -> Result<(), Failure> {
        let mut snapshot = Snapshot { step: 0, ..self.state().work.clone() };
        snapshot.project.edits.clear();
        self.open(snapshot, None).await?;
        self.notify(Notice::info("The files are back as they were opened.", &[Offer::Undo]));
        Ok(())
    }

    pub async fn accept(&self, offer: Offer) -> Result<(), Failure> {
        let previous = self.previous.borrow().clone();
        match (offer, previous) {
            (Offer::Restore(path, text), _) => self.add_file(path, text),
            (Offer::Undo, Some((snapshot, id))) => self.replace(snapshot, id, &[]).await?,
            (Offer::Join, Some((mut snapshot, _))) => {
                for key in &self.state().work.project.uploads {
                    snapshot.project.add_upload(key.clone(), &[]);
                }
                self.open(snapshot, None).await?;
            }
            (_, None) => {}
        }
        Ok(())
    }

    /// Opens a project, and offers the way back if the last one had anything to lose.
    pub async fn replace(
        &self,
        snapshot: Snapshot,
        id: Option<String>,
        offers: &[Offer],
    ) -> Result<(), Failure> {
        let (left, title) = (self.state().work.clone(), snapshot.title().to_owned());
        let fate =
            if self.is_kept() { "is kept under Open" } else { "is not stored, so only Undo brings it back" };
        self.open(snapshot, id).await?;
        if !left.project.edits.is_empty() || !left.project.uploads.is_empty() {
            let text = format!("Opened “{title}”. Your work on “{}” {fate}.", left.title());
            self.notify(Notice::info(text, &[&[Offer::Undo], offers].concat()));
        }
        Ok(())
    }

    /// After a failure, the open project is as it was.
    pub(super) async fn open(&self, mut snapshot: Snapshot, id: Option<String>) -> Result<(), Failure> {
        let opening = self.openings.get() + 1;
        self.openings.set(opening);
        let wanted = snapshot.project.uploads.len();
        let uploads = self.fetch_uploads(&mut snapshot.project.uploads).await;
        let is_whole = uploads.len() == wanted;
        let client = Client::new(snapshot.project.clone(), uploads, self.weakly(Self::hear));
        let mut files = None;
        if !snapshot.project.uploads.is_empty() {
            self.report(format!("Opening {}…", snapshot.title()), None);
            engine::use_full_engine();
            let listed = client.ask(ListFiles {}).await;
            self.dispatch(Action::SetProgress(None));
            files = Some(listed?);
        }
        if self.openings.get() != opening {
            return Ok(());
        }
        let left = self.state().work.clone();
        self.previous.replace(Some((left.clone(), self.put_away())));
        let is_needed =
            |key: &String| left.project.uploads.contains(key) || snapshot.project.uploads.contains(key);
        self.uploads.borrow_mut().retain(|key, _| is_needed(key));
        self.client.replace(Rc::new(client));
        self.dispatch(Action::OpenProject(snapshot.into()));
        if let Some(files) = files {
            self.take_as_asked(Question::Files, Answer::Files(files.into()));
        }
        self.keep(id.as_deref());
        if !is_whole {
            let text =
                "This browser no longer has the files that you dropped. Those that you edited are here.";
            self.notify(Notice::error(text));
        }
        Ok(())
    }

    pub(super) fn report(&self, text: String, share: Option<f64>) {
        self.dispatch(Action::SetProgress(Some(Progress { text, share })));
    }

    /// Holds an `AddFiles` query, and gives its key.
    pub(super) fn hold_upload(&self, files: JsValue) -> String {
        let key = store::new_id();
        self.uploads.borrow_mut().insert(key.clone(), files);
        key
    }

    /// The uploads with these keys. Keys of those that are gone are removed.
    async fn fetch_uploads(&self, keys: &mut Vec<String>) -> Vec<JsValue> {
        for key in keys.iter() {
            let is_held = self.uploads.borrow().contains_key(key);
            if !is_held && let Some(files) = store::upload(key).await {
                self.uploads.borrow_mut().insert(key.clone(), files);
            }
        }
        let held = self.uploads.borrow();
        keys.retain(|key| held.contains_key(key));
        keys.iter().map(|key| held[key].clone()).collect()
    }
}
