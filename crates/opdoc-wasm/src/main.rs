//! The engine in WebAssembly, for workers and Node.js.

#[cfg(target_family = "wasm")]
mod memory;

#[cfg(feature = "python")]
use opdoc_engine::each_query;
use opdoc_engine::{Ask, QueryVisitor};
use opdoc_protocol::settings::Configure;
use opdoc_protocol::{Failure, Query};
use serde::Serialize;
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;

/// Files, and the queries on them. Any number can exist at once.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workspace(opdoc_engine::Workspace);

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers the query called `name`, or throws a `Failure`.
    pub fn ask(&mut self, name: &str, query: JsValue) -> Result<JsValue, JsValue> {
        let mut call = Call { workspace: &mut self.0, name, query, outcome: None };
        each_query(&mut call);
        let unknown = || Failure {
            needs_full_engine: !cfg!(feature = "python"),
            ..Failure::new(format!("this engine has no query called `{name}`"))
        };
        call.outcome.unwrap_or_else(|| Err(unknown())).map_err(|failure| to_js(&failure))
    }
}

/// The small engine previews and checks pasted schemas, and links nothing else. Any other query fails with
/// `needs_full_engine`.
#[cfg(not(feature = "python"))]
fn each_query(visitor: &mut impl QueryVisitor) {
    use opdoc_protocol::{lessons, review, schemas, workspace};
    visitor.visit::<workspace::SetText>();
    visitor.visit::<workspace::SpliceText>();
    visitor.visit::<workspace::RemoveFile>();
    visitor.visit::<workspace::MarkOriginal>();
    visitor.visit::<workspace::ListFiles>();
    visitor.visit::<workspace::Problems>();
    visitor.visit::<schemas::ListOperators>();
    visitor.visit::<schemas::PreviewOperator>();
    visitor.visit::<schemas::Complete>();
    visitor.visit::<review::OperatorCoverage>();
    visitor.visit::<lessons::ReadLesson>();
    visitor.visit::<lessons::CheckStep>();
}

struct Call<'a> {
    workspace: &'a mut opdoc_engine::Workspace,
    name: &'a str,
    query: JsValue,
    outcome: Option<Result<JsValue, Failure>>,
}

impl QueryVisitor for Call<'_> {
    fn visit<Q: Ask>(&mut self) {
        if Q::NAME == self.name {
            // Only by way of JSON is an unknown key noticed, and in settings that is a typing mistake.
            let query: Result<Q, _> = if Q::NAME == Configure::NAME {
                let json = from_value(self.query.clone()).map_err(|error| error.to_string());
                json.and_then(|json| serde_json::from_value(json).map_err(|error| error.to_string()))
            } else {
                from_value(self.query.clone()).map_err(|error| error.to_string())
            };
            let query =
                query.map_err(|why| Failure::new(format!("this is not a `{}` query: {why}", self.name)));
            self.outcome = Some(query.and_then(|query| self.workspace.ask(query)).map(|it| to_js(&it)));
        }
    }
}

/// A value as it would be in JSON, except that bytes are a `Uint8Array`.
fn to_js(value: &impl Serialize) -> JsValue {
    const SERIALIZER: Serializer =
        Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true);
    value.serialize(&SERIALIZER).unwrap_or_else(JsValue::from)
}

fn main() {}
