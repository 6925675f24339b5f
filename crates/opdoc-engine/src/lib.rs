//! A workspace of files and the queries on it. It does no I/O and reads no clock.

pub mod convert;
#[cfg(feature = "python")]
pub mod coverage;
mod files;
pub mod github;
mod lessons;
pub mod locate;
#[cfg(feature = "python")]
pub mod pages;
mod problems;
pub mod review;
pub mod schemas;
pub mod settings;
mod workspace;

use opdoc_protocol::{Failure, Query};

pub use files::patch;
pub use opdoc_source::did_you_mean;
pub use problems::Finding;
pub use workspace::Workspace;

/// A query that this engine answers.
pub trait Ask: Query {
    fn answer(self, workspace: &mut Workspace) -> Result<Self::Answer, Failure>;
}

/// Something done for each kind of query, such as finding the one that a message names.
pub trait QueryVisitor {
    fn visit<Q: Ask>(&mut self);
}

/// Visits every kind of query that this build answers.
pub fn each_query(visitor: &mut impl QueryVisitor) {
    files::each_query(visitor);
    visitor.visit::<opdoc_protocol::settings::Configure>();
    visitor.visit::<opdoc_protocol::workspace::Problems>();
    lessons::each_query(visitor);
    schemas::each_query(visitor);
    review::each_query(visitor);
    convert::each_query(visitor);
    #[cfg(feature = "python")]
    {
        coverage::each_query(visitor);
        pages::each_query(visitor);
    }
}

/// Compiles the reader that the guide shows.
#[cfg(doctest)]
#[doc = include_str!("../../../CONTRIBUTING.md")]
struct Guide;
