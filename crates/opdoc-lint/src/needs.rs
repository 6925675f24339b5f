//! What needs a text at all. Lint and operator coverage agree on this.

use opdoc_schema::{Framework, Operator};

use crate::field::is_name_part;

/// Whether an operator is meant for users. TensorFlow's own start with `_`, or have an ApiDef that skips them.
pub fn needs_docs(operator: &Operator) -> bool {
    let is_internal = operator.name.starts_with('_') || operator.traits.iter().any(|it| it == "skipped");
    !(operator.private || operator.framework == Framework::TensorFlow && is_internal)
}

/// ONNX's docs end a deprecated operator before its parameters.
pub fn shows_parameters(operator: &Operator) -> bool {
    operator.framework != Framework::Onnx || operator.deprecation.is_none()
}

/// Whether TensorFlow works an attribute out from the inputs, so that users never see it.
pub fn is_inferred(operator: &Operator, attribute: &str) -> bool {
    let mentions = |type_name: &str| type_name.split(|it| !is_name_part(it)).any(|word| word == attribute);
    operator.framework == Framework::TensorFlow
        && operator.inputs.iter().any(|input| input.type_name.as_ref().map_or(true, |name| mentions(name)))
}
