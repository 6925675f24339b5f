//! Reads TensorFlow ops and ApiDefs, and migrates docs between them.

mod api_def;
mod builder;
mod dtype;
mod library;
pub mod migrate;
mod model;
mod op_def;
mod pbtxt;
mod registrations;
mod text_file;

pub use api_def::ApiDef;
pub use builder::{Call, Op};
use dtype::Dtype;
pub use library::Library;
pub use op_def::OpDef;
use op_def::{ArgDef, AttrDef};
use opdoc_source::did_you_mean;
pub use text_file::{Layer, TextFile};
