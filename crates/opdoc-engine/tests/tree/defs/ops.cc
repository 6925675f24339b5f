#include "defs/help.h"

namespace ONNX_NAMESPACE {
ONNX_OPERATOR_SET_SCHEMA(
    Ramp,
    3,
    OpSchema()
        .SetDoc(kDoc_Ramp)
        .Attr("low", "Where it starts.", AttributeProto::FLOAT, 0.25f)
        .Input(0, "X", "Input.", "T", OpSchema::Single, true, 1, OpSchema::Differentiable)
        .Input(1, "slope", "How fast.", "T", OpSchema::Optional)
        .Output(0, "Y", "Output.", "T")
        .TypeConstraint("T", {"tensor(float)"}, "Floats.")
        .FunctionBody("{ Y = Identity(X) }", 18));

ONNX_OPERATOR_SET_SCHEMA(FoldSum, 2, OpSchema().FillUsing(Fold("sum")));
ONNX_ML_OPERATOR_SET_SCHEMA(FoldMax, 1, OpSchema().FillUsing(Fold("maximum", false)));
}
