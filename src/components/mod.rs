//! The page's components, one a file. They draw the state and dispatch actions.

mod app;
mod coverage;
mod dialogs;
mod drop_zone;
mod editor;
mod lesson;
mod notices;
mod parts;
mod problems;
mod result_pane;
mod sidebar;
mod source_pane;
mod splitter;
mod toolbar;
mod views;

use std::rc::Rc;

use yew::Properties;

pub use app::{App, AppProps};

use crate::session::Session;
use crate::state::State;

/// What a pane is drawn from. Long lists take only their own part, so that a keystroke does not redraw them.
#[derive(Clone, Properties)]
pub struct Page {
    pub session: Session,
    pub state: Rc<State>,
}

impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}
