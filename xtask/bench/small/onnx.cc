static const char* Shrinkage_ver1_doc = R"DOC(
Moves each element towards zero by `amount`, and stops at zero.
)DOC";

ONNX_OPERATOR_SET_SCHEMA(
    Shrinkage,
    1,
    OpSchema()
        .SetDoc(Shrinkage_ver1_doc)
        .Attr("amount", "How far each element moves.", AttributeProto::FLOAT, 0.5f)
        .Input(0, "X", "The values.", "T")
        .Output(0, "Y", "The moved values.", "T")
        .TypeConstraint("T", {"tensor(float)", "tensor(double)"}, "Floating-point tensors."));
