//! ONNX's macros and the methods of `OpSchema`.

use opdoc_cpp::Role::{Builder, Ignored, Spelling, Value};
use opdoc_cpp::{Dialect, Marker, Method};

const fn in_operator_set(name: &'static str) -> Marker {
    Marker { name, arguments: &[Spelling, Value, Builder] }
}

/// A method whose first argument is a function body, and whose last may be an opset.
const fn with_body(name: &'static str) -> Method {
    Method { name, first: Ignored, rest: Value }
}

pub static DIALECT: Dialect = Dialect {
    hints: &["_OPERATOR_SET_SCHEMA", "_OPERATOR_SCHEMA"],
    markers: &[
        in_operator_set("ONNX_OPERATOR_SET_SCHEMA"),
        in_operator_set("ONNX_ML_OPERATOR_SET_SCHEMA"),
        in_operator_set("ONNX_TRAINING_OPERATOR_SET_SCHEMA"),
        in_operator_set("ONNX_PREVIEW_OPERATOR_SET_SCHEMA"),
        in_operator_set("ONNX_PREVIEW_TRAINING_OPERATOR_SET_SCHEMA"),
        Marker {
            name: "ONNX_OPERATOR_SET_SCHEMA_EX",
            arguments: &[Spelling, Ignored, Value, Value, Ignored, Builder],
        },
        Marker { name: "ONNX_OPERATOR_SCHEMA", arguments: &[Spelling] },
        Marker { name: "ONNX_CONTRIB_OPERATOR_SCHEMA", arguments: &[Spelling] },
    ],
    builder_types: &["OpSchema"],
    methods: &[
        Method::recorded("Input"),
        Method::recorded("Output"),
        Method::recorded("Attr"),
        Method::recorded("SetDoc"),
        Method::recorded("TypeConstraint"),
        Method::ignored("TypeAndShapeInferenceFunction"),
        Method::filler("FillUsing"),
        with_body("FunctionBody"),
        with_body("SetContextDependentFunctionBodyBuilder"),
        Method::recorded("Deprecate"),
        Method::recorded("SetSupportLevel"),
        Method::recorded("SetName"),
        Method::recorded("SetDomain"),
        Method::recorded("SinceVersion"),
        Method::ignored("PartialDataPropagationFunction"),
        Method::ignored("AllowUncheckedAttributes"),
        Method::ignored("NumInputs"),
        Method::ignored("NumOutputs"),
        Method::ignored("SetLocation"),
        Method::ignored("SetNodeDeterminism"),
    ],
    documented_fields: &[
        "name_",
        "domain_",
        "doc_",
        "attributes_",
        "inputs_",
        "outputs_",
        "type_constraint_params_",
        "support_",
        "since_version_",
        "deprecated_",
        "opset_version_to_function_body_",
        "opset_version_to_function_builder_",
    ],
    native: &["ToDataTypeString", "ReplaceAll", "GET_OP_DOC_STR", "POPULATE_OP_DOC_STR"],
    common_sources: &["defs/schema.cc"],
};

/// The domain that a registration macro stands for, if it fixes one.
pub fn domain_of(marker: &str) -> Option<&'static str> {
    Some(match marker {
        "ONNX_OPERATOR_SET_SCHEMA" => "",
        "ONNX_ML_OPERATOR_SET_SCHEMA" => "ai.onnx.ml",
        "ONNX_TRAINING_OPERATOR_SET_SCHEMA" => "ai.onnx.training",
        "ONNX_PREVIEW_OPERATOR_SET_SCHEMA" => "ai.onnx.preview",
        "ONNX_PREVIEW_TRAINING_OPERATOR_SET_SCHEMA" => "ai.onnx.preview.training",
        _ => return None,
    })
}
