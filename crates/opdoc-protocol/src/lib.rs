//! The engine's queries and answers, as plain serde types.
//!
//! The page, the JavaScript API and the command line all ask these, so their answers cannot differ.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The `version` of every JSON document.
pub const FORMAT_VERSION: u32 = 1;

/// A question about a workspace, or a change to it.
pub trait Query: Serialize + DeserializeOwned {
    /// Its name on the wire.
    const NAME: &'static str;
    type Answer: Serialize + DeserializeOwned;
}

macro_rules! query {
    ($name:literal: $query:ty => $answer:ty) => {
        impl $crate::Query for $query {
            const NAME: &'static str = $name;
            type Answer = $answer;
        }
    };
}

mod common;
pub mod convert;
pub mod coverage;
pub mod lessons;
mod packed_origins;
pub mod pages;
pub mod review;
pub mod schemas;
pub mod settings;
pub mod wire;
pub mod workspace;

pub use common::*;

/// Why a query could not be answered at all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    pub place: Option<Place>,
    /// This engine was built without the `python` feature, and the full one would answer.
    pub needs_full_engine: bool,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.place {
            Some(place) => write!(formatter, "{}:{}: {}", place.file, place.line, self.message),
            None => formatter.write_str(&self.message),
        }
    }
}

impl std::error::Error for Failure {}
