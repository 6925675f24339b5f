//! One project's workspace in the worker. A new worker is told the whole project again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use opdoc_protocol::review::SetOtherTree;
use opdoc_protocol::workspace::{AddFiles, Detected, MarkOriginal, RemoveFile, SetText, SpliceText};
use opdoc_protocol::{Failure, Query};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::mirror::Mirror;
use super::supervisor::{self, Outcome};
use crate::bridge::{from_js, to_js};
use crate::shared::Shared;
use crate::snapshot::Project;

/// A request survives an upgrade of the engine and a lost worker, but not an endless run of them.
const ATTEMPTS: usize = 4;

/// What a client learns without being asked.
pub enum News {
    Detected { path: String, text: Shared<str>, detected: Detected },
    WorkerWasLost,
}

pub struct Client {
    workspace: u32,
    project: RefCell<Project>,
    /// An `AddFiles` query for each of the project's uploads. The bytes stay outside our memory.
    uploads: Vec<JsValue>,
    /// A `SetOtherTree` query, once there is a tree to compare with.
    other_tree: RefCell<Option<JsValue>>,
    /// The generation of worker that has the project's originals.
    loaded_in: Cell<Option<u32>>,
    load_failure: Rc<RefCell<Option<Failure>>>,
    mirror: RefCell<Mirror>,
    on_news: Callback<News>,
}

impl Client {
    pub fn new(project: Project, uploads: Vec<JsValue>, on_news: Callback<News>) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self {
            workspace: NEXT.fetch_add(1, Ordering::Relaxed),
            project: project.into(),
            uploads,
            other_tree: RefCell::default(),
            loaded_in: Cell::new(None),
            load_failure: Rc::default(),
            mirror: RefCell::default(),
            on_news,
        }
    }

    /// Takes the edits of `project`. They are sent with the next query, so a burst of them is sent once.
    pub fn follow(&self, project: &Project) {
        self.project.borrow_mut().edits.clone_from(&project.edits);
    }

    pub async fn ask<Q: Query>(&self, query: Q) -> Result<Q::Answer, Failure> {
        from_js(self.ask_by_name(Q::NAME, to_js(&query)).await?)
    }

    pub async fn set_other_tree(&self, files: JsValue) -> Result<(), Failure> {
        self.ask_by_name(SetOtherTree::NAME, files.clone()).await?;
        self.other_tree.replace(Some(files));
        Ok(())
    }

    /// For answers that go straight on to JavaScript.
    pub async fn ask_by_name(&self, name: &str, query: JsValue) -> Result<JsValue, Failure> {
        for _ in 0..ATTEMPTS {
            self.catch_up();
            let outcome = supervisor::send(self.workspace, name, query.clone()).await;
            if let Some(failure) = self.load_failure.borrow().clone() {
                return Err(failure);
            }
            match outcome {
                Outcome::Answered(answer) => return Ok(answer),
                Outcome::Failed(failure) if failure.needs_full_engine => drop(supervisor::use_full_engine()),
                Outcome::Failed(failure) => return Err(failure),
                Outcome::Interrupted { was_lost: true } => self.on_news.emit(News::WorkerWasLost),
                Outcome::Interrupted { was_lost: false } => {}
            }
        }
        Err(Failure::new("The engine keeps stopping. Your text is safe, and the next edit tries again."))
    }

    fn catch_up(&self) {
        let project = self.project.borrow();
        let generation = Some(supervisor::generation());
        if self.loaded_in.replace(generation) != generation {
            self.load(&project);
        }
        for update in self.mirror.borrow_mut().catch_up(&project) {
            let (splice, path) = (update.splice(), update.path);
            let Some(text) = update.text else {
                drop(self.send(&RemoveFile { path }));
                continue;
            };
            let (name, query) = match splice {
                Some(splice) => (SpliceText::NAME, to_js(&splice)),
                None => (SetText::NAME, to_js(&SetText { path: path.clone(), text: text.to_string() })),
            };
            let outcome = supervisor::send(self.workspace, name, query);
            let on_news = self.on_news.clone();
            spawn_local(async move {
                if let Outcome::Answered(answer) = outcome.await
                    && let Ok(detected) = from_js(answer)
                {
                    on_news.emit(News::Detected { path, text, detected });
                }
            });
        }
    }

    fn load(&self, project: &Project) {
        self.mirror.take();
        self.load_failure.take();
        for (path, text) in &project.originals {
            drop(self.send(&SetText { path: path.clone(), text: text.to_string() }));
        }
        for files in &self.uploads {
            let outcome = supervisor::send(self.workspace, AddFiles::NAME, files.clone());
            let load_failure = self.load_failure.clone();
            spawn_local(async move {
                if let Outcome::Failed(failure) = outcome.await {
                    load_failure.replace(Some(failure));
                }
            });
        }
        drop(self.send(&MarkOriginal {}));
        if let Some(files) = self.other_tree.borrow().clone() {
            drop(supervisor::send(self.workspace, SetOtherTree::NAME, files));
        }
    }

    fn send<Q: Query>(&self, query: &Q) -> impl Future<Output = Outcome> + use<Q> {
        supervisor::send(self.workspace, Q::NAME, to_js(query))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        supervisor::close(self.workspace);
    }
}
