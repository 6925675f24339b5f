//! Caffe2's macros and the methods of its `OpSchema`.

use opdoc_cpp::Role::{Spelling, Value};
use opdoc_cpp::{Dialect, Marker, Method};

pub const STOCK: &str = "#define CAFFE2_API\n#define TORCH_API\n";

const fn named(name: &'static str) -> Marker {
    Marker { name, arguments: &[Spelling] }
}

const fn named_by_string(name: &'static str) -> Marker {
    Marker { name, arguments: &[Value] }
}

const fn with_engine(name: &'static str) -> Marker {
    Marker { name, arguments: &[Spelling, Spelling] }
}

pub static DIALECT: Dialect = Dialect {
    hints: &["OPERATOR"],
    markers: &[
        named("OPERATOR_SCHEMA"),
        named("GRADIENT_OPERATOR_SCHEMA"),
        named_by_string("OPERATOR_SCHEMA_STR"),
        named("REGISTER_CPU_OPERATOR"),
        named("REGISTER_CPU_GRADIENT_OPERATOR"),
        named("REGISTER_CUDA_OPERATOR"),
        named("REGISTER_CUDNN_OPERATOR"),
        named("REGISTER_HIP_OPERATOR"),
        named("REGISTER_MIOPEN_OPERATOR"),
        named("REGISTER_MKL_OPERATOR"),
        named("REGISTER_IDEEP_OPERATOR"),
        named("REGISTER_GL_OPERATOR"),
        named_by_string("REGISTER_CPU_OPERATOR_STR"),
        named_by_string("REGISTER_CUDA_OPERATOR_STR"),
        named_by_string("REGISTER_HIP_OPERATOR_STR"),
        named_by_string("REGISTER_MKL_OPERATOR_STR"),
        named_by_string("REGISTER_IDEEP_OPERATOR_STR"),
        named_by_string("REGISTER_GL_OPERATOR_STR"),
        with_engine("REGISTER_CPU_OPERATOR_WITH_ENGINE"),
        with_engine("REGISTER_CUDA_OPERATOR_WITH_ENGINE"),
        with_engine("REGISTER_HIP_OPERATOR_WITH_ENGINE"),
        with_engine("REGISTER_MKL_OPERATOR_WITH_ENGINE"),
        with_engine("REGISTER_IDEEP_OPERATOR_WITH_ENGINE"),
        with_engine("REGISTER_GL_OPERATOR_WITH_ENGINE"),
    ],
    builder_types: &["OpSchema"],
    methods: &[
        Method::recorded("Input"),
        Method::recorded("Output"),
        Method::recorded("Arg"),
        Method::recorded("ArgIsTest"),
        Method::recorded("SetDoc"),
        Method::recorded("Private"),
        Method::filler("FillUsing"),
        Method::ignored("NumInputs"),
        Method::ignored("NumOutputs"),
        Method::ignored("NumInputsOutputs"),
        Method::ignored("OutputCalculator"),
        Method::ignored("SameNumberOfOutput"),
        Method::ignored("AllowInplace"),
        Method::ignored("AllowOneToOneInplace"),
        Method::ignored("EnforceInplace"),
        Method::ignored("EnforceOneToOneInplace"),
        Method::ignored("TensorInferenceFunction"),
        Method::ignored("CostInferenceFunction"),
        Method::ignored("DeviceInferenceFunction"),
        Method::ignored("IdenticalTypeAndShape"),
        Method::ignored("IdenticalTypeAndShapeOfInput"),
        Method::ignored("IdenticalTypeAndShapeOfInputDim"),
        Method::ignored("IdenticalTypeAndShapeOfMultipleInputs"),
        Method::ignored("ScalarType"),
        Method::ignored("InputsCanCrossDevices"),
        Method::ignored("InheritOnnxSchema"),
        Method::ignored("ValueKeyLengthInputFillers"),
        Method::ignored("WeightedValueKeyLengthInputFillers"),
        Method::ignored("ValueLengthInputFillers"),
        Method::ignored("DisallowInputFillers"),
    ],
    documented_fields: &["doc_", "args_", "input_desc_", "output_desc_", "private_"],
    native: &["ReplaceAll"],
    common_sources: &[],
};
