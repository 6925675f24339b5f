//! The engine in WebAssembly, for workers and Node.js.

use opdoc_engine::{Ask, QueryVisitor};
use opdoc_protocol::Failure;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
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
        opdoc_engine::each_query(&mut call);
        let unknown = || Failure {
            needs_full_engine: !cfg!(feature = "python"),
            ..Failure::new(format!("this engine has no query called `{name}`"))
        };
        call.outcome.unwrap_or_else(|| Err(unknown())).map_err(|failure| to_js(&failure))
    }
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
            let query = serde_wasm_bindgen::from_value::<Q>(self.query.clone())
                .map_err(|error| Failure::new(format!("this is not a `{}` query: {error}", self.name)));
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
