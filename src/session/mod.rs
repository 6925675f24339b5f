//! One playground at work: it holds the state, and does whatever takes time or touches the browser.

mod dropping;
mod editing;
mod exporting;
mod opening;
mod refreshing;
mod saving;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::events::EventListener;
use opdoc_protocol::workspace::Detected;
use opdoc_protocol::{Failure, Query};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

pub use editing::combine;
pub use exporting::{Download, Sharing};

use crate::engine::{Client, News};
use crate::snapshot::{Project, Snapshot};
use crate::state::{Action, Notice, State, Theme, sentence};
use crate::{Options, store};

#[derive(Clone)]
pub struct Session(Rc<Inner>);

pub struct Inner {
    state: RefCell<Rc<State>>,
    /// Redraws the page.
    on_change: RefCell<Callback<()>>,
    client: RefCell<Rc<Client>>,
    /// The dropped files of this project and of the one before it, as `AddFiles` queries.
    uploads: RefCell<BTreeMap<String, JsValue>>,
    /// What "Undo" goes back to, and its id in the store.
    previous: RefCell<Option<(Snapshot, Option<String>)>>,
    /// Counts attempts to open a project, so that a slow one cannot replace a later one.
    openings: Cell<u32>,
    refresher: refreshing::Refresher,
    saver: saving::Saver,
    listeners: RefCell<Vec<EventListener>>,
}

impl std::ops::Deref for Session {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Session {
    pub(crate) fn start(options: Options) -> Self {
        let mut state = State {
            is_embedded: options.embedded,
            is_read_only: options.read_only.unwrap_or_default(),
            preferences: if options.embedded { Default::default() } else { store::preferences() },
            ..State::default()
        };
        if let Some(theme) = &options.theme {
            state.preferences.theme = Theme::named(theme);
        }
        let session = Self(Rc::new(Inner {
            state: Rc::new(state).into(),
            on_change: RefCell::default(),
            client: Rc::new(Client::new(Project::default(), Vec::new(), Callback::noop())).into(),
            uploads: RefCell::default(),
            previous: RefCell::default(),
            openings: Cell::new(0),
            refresher: refreshing::Refresher::default(),
            saver: saving::Saver::default(),
            listeners: RefCell::default(),
        }));
        session.spawn(async |session| session.open_first(options).await);
        session
    }

    pub fn state(&self) -> Rc<State> {
        self.state.borrow().clone()
    }

    pub fn watch(&self, on_change: Callback<()>) {
        self.on_change.replace(on_change);
    }

    pub fn dispatch(&self, action: Action) {
        let before = self.state();
        Rc::make_mut(&mut self.state.borrow_mut()).reduce(action);
        let state = self.state();
        if state.revision != before.revision {
            self.client().follow(&state.work.project);
        }
        self.refresh(&before, &state);
        self.save_soon(&before, &state);
        let on_change = self.on_change.borrow().clone();
        on_change.emit(());
    }

    /// A callback that dispatches `action`.
    pub fn act<E>(&self, action: Action) -> Callback<E> {
        let session = self.clone();
        Callback::from(move |_| session.dispatch(action.clone()))
    }

    /// A callback that dispatches what `action` makes of its event.
    pub fn on<E>(&self, action: impl Fn(E) -> Action + 'static) -> Callback<E> {
        let session = self.clone();
        Callback::from(move |event| session.dispatch(action(event)))
    }

    /// A callback that starts `task`.
    pub fn run<E>(
        &self,
        task: impl AsyncFnOnce(Self) -> Result<(), Failure> + Clone + 'static,
    ) -> Callback<E> {
        let session = self.clone();
        Callback::from(move |_| session.spawn(task.clone()))
    }

    /// Starts `task`. If it fails, the user is told.
    pub fn spawn(&self, task: impl AsyncFnOnce(Self) -> Result<(), Failure> + 'static) {
        let session = self.clone();
        spawn_local(async move {
            if let Err(failure) = task(session.clone()).await {
                session.dispatch(Action::SetDialog(None));
                session.notify(Notice::error(sentence(&failure)));
            }
        });
    }

    pub fn notify(&self, notice: Notice) {
        self.dispatch(Action::Notify(notice));
    }

    pub async fn ask<Q: Query>(&self, query: Q) -> Result<Q::Answer, Failure> {
        self.client().ask(query).await
    }

    fn client(&self) -> Rc<Client> {
        self.client.borrow().clone()
    }

    /// Makes a callback for something that the session owns, which must not keep it alive in turn.
    fn weakly<E>(&self, handle: impl Fn(&Self, E) + 'static) -> Callback<E> {
        let weak = Rc::downgrade(&self.0);
        Callback::from(move |event| {
            if let Some(inner) = weak.upgrade() {
                handle(&Self(inner), event);
            }
        })
    }

    fn hear(&self, news: News) {
        match news {
            // After most keystrokes there is nothing new in it, and nothing to redraw.
            News::Detected { path, detected: Detected { language, better_path: None }, .. }
                if self.state().language_of(&path) == Some(language) => {}
            News::Detected { path, text, detected } => {
                self.dispatch(Action::Detected { path, text, detected })
            }
            News::WorkerWasLost => {
                self.notify(Notice::info("The engine stopped and was restarted. Nothing was lost.", &[]));
            }
        }
    }
}
