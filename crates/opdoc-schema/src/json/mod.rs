//! The model as JSON, both ways. `docs/operators.schema.json` describes it.

mod node;
mod read;
mod write;

use opdoc_source::{Files, Language};
pub use read::{Document, read};
pub use write::write;

use crate::{Framework, Operator, Part};

const VERSION: i64 = 1;

const FRAMEWORKS: [(&str, Framework); 4] = [
    ("onnx", Framework::Onnx),
    ("tensorflow", Framework::TensorFlow),
    ("caffe2", Framework::Caffe2),
    ("other", Framework::Other),
];

/// How `fields` under `unresolved` names a list that may be short.
const PARTS: [(&str, Part); 6] = [
    ("*", Part::Anything),
    ("inputs", Part::Inputs),
    ("outputs", Part::Outputs),
    ("attributes", Part::Attributes),
    ("type_constraints", Part::TypeConstraints),
    ("function_opsets", Part::FunctionBody),
];

fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
    table.iter().find(|(_, it)| it == value).map_or("", |(name, _)| name)
}

/// The file and line that declare an operator. For one that was read from JSON, those that the JSON names.
pub fn source_of(operator: &Operator, files: &Files) -> (String, u32) {
    let Some(file) = files.get(operator.span.file) else { return Default::default() };
    let named = || read(file)?.sources.get(&operator.span.start).cloned();
    (file.language() == Language::Json)
        .then(named)
        .flatten()
        .unwrap_or_else(|| (file.path().into(), file.line(operator.span.start)))
}
