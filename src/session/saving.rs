//! Keeps the work in the browser's store. An embedded playground keeps nothing.

use std::cell::{Cell, RefCell};

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};

use super::Session;
use crate::library;
use crate::snapshot::Project;
use crate::state::{Notice, State};
use crate::store::{self, Slot};

/// Saving waits for a pause, so as to hold up no keystroke. Leaving the page saves at once.
const DELAY_MS: u32 = 400;
const NOT_SAVED: &str = "This browser's storage is full or turned off, so your work will not survive a reload. \
                         It is still here: use Download to keep it.";

#[derive(Default)]
pub(super) struct Saver {
    slot: RefCell<Option<Slot>>,
    /// While there is no slot, a project that can be had again as it is. It is saved once it differs.
    borrowed: RefCell<Option<Project>>,
    due: RefCell<Option<Timeout>>,
    has_failed: Cell<bool>,
}

impl Session {
    pub(super) fn save_on_leaving(&self) {
        let save = self.weakly(|session, ()| session.save_if_due());
        let leave = self.weakly(|session, ()| {
            // Another tab may take the workspace over. If this page comes back, it works on a copy.
            session.put_away();
            session.saver.borrowed.replace(Some(session.state().work.project.clone()));
        });
        self.listeners.borrow_mut().extend([
            EventListener::new(&document(), "visibilitychange", move |_| save.emit(())),
            EventListener::new(&window(), "pagehide", move |_| leave.emit(())),
        ]);
    }

    pub(super) fn save_soon(&self, before: &State, state: &State) {
        if state.is_embedded {
            return;
        }
        if before.preferences != state.preferences {
            store::save_preferences(state.preferences.clone());
        }
        if before.work != state.work {
            let save = self.weakly(|session, ()| session.save_if_due());
            self.saver.due.replace(Some(Timeout::new(DELAY_MS, move || save.emit(()))));
        }
    }

    /// Saves the open project, lets go of it, and gives its id in the store.
    pub(super) fn put_away(&self) -> Option<String> {
        self.save_if_due();
        self.saver.slot.take().map(|slot| slot.id().into())
    }

    /// Starts to keep the project that was just opened, under `id` if it came from the store.
    pub(super) fn keep(&self, id: Option<&str>) {
        let state = self.state();
        if state.is_embedded {
            return;
        }
        let can_be_had_again = id.is_some() || state.serial == 1 && state.work == library::opening();
        self.saver.slot.replace(id.and_then(Slot::claim));
        self.saver.borrowed.replace(can_be_had_again.then(|| state.work.project.clone()));
        self.saver.has_failed.set(false);
        self.save();
    }

    fn save_if_due(&self) {
        if self.saver.due.take().is_some() {
            self.save();
        }
    }

    fn save(&self) {
        let state = self.state();
        let is_first = self.saver.slot.borrow().is_none();
        if is_first && self.saver.borrowed.borrow().as_ref() == Some(&state.work.project) {
            return;
        }
        let is_saved = self.saver.slot.borrow_mut().get_or_insert_with(Slot::fresh).save(&state.work);
        if !is_saved {
            self.warn();
        } else if is_first {
            let is_used = |(key, _): &(String, _)| state.work.project.uploads.contains(key);
            let uploads: Vec<_> = self.uploads.borrow().clone().into_iter().filter(is_used).collect();
            self.spawn(async move |session| {
                if !store::keep_uploads(&uploads).await {
                    session.warn();
                }
                Ok(())
            });
        }
    }

    /// The id of the open project in the store.
    pub fn saved_id(&self) -> Option<String> {
        self.saver.slot.borrow().as_ref().map(|slot| slot.id().into())
    }

    /// Whether the store has the open project, or will once it is put away.
    pub(super) fn is_kept(&self) -> bool {
        self.save_if_due();
        !self.saver.has_failed.get() && !self.state().is_embedded
    }

    fn warn(&self) {
        if !self.saver.has_failed.replace(true) {
            self.notify(Notice::error(NOT_SAVED));
        }
    }
}
