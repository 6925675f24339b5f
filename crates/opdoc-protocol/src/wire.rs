//! The messages between a page and its worker.
//!
//! The worker handles requests in order. It answers each with [`Event::Started`] and then an outcome, so
//! that silence before the first means a dead worker and silence after it a stuck one.

use serde::{Deserialize, Serialize};

/// From the page. `P` is a query, in the host's form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Request<P> {
    /// The first request: the addresses of an engine's script and of its WebAssembly.
    Load(String, String),
    /// Asks the query called `name`. A workspace exists from its first mention.
    Ask { workspace: u32, name: String, query: P },
    /// Frees a workspace. It has no outcome.
    Close { workspace: u32 },
}

/// From the worker. `P` is an answer, in the host's form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event<P> {
    Loaded,
    Started,
    Answered(P),
    Failed(crate::Failure),
    /// The engine trapped or did not load, and cannot be used again.
    Crashed(String),
}
