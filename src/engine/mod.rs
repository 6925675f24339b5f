//! The engine, as the page sees it: a worker that may be replaced at any time, and workspaces that survive that.

mod client;
mod mirror;
mod supervisor;

pub use client::{Client, News};
pub use supervisor::use_full_engine;
