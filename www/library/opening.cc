// Edit any string: the docs follow, with nothing to compile.
// Or paste a schema, an rst page or Python, or drop a project.
static const char* Ramp_doc = R"DOC(
Ramp limits each element of `X` to a range, and then {action}.

It is a cheap stand-in for a *sigmoid*.
)DOC";

// Helpers, lambdas and macros are really evaluated.
std::function<void(OpSchema&)> RampDoc(const char* action) {
  return [=](OpSchema& schema) {
    std::string doc = Ramp_doc;
    ReplaceAll(doc, "{action}", action);
    schema.SetDoc(doc);
    schema.Input(0, "X", "The tensor to limit.", "T");
    schema.Output(0, "Y", "The result, in the shape of X.", "T");
  };
}

ONNX_OPERATOR_SET_SCHEMA(
    Ramp,
    22,
    OpSchema()
        .FillUsing(RampDoc("scales it to lie between 0 and 1"))
        .Attr("ceiling", "The top of the range, c.",
              AttributeProto::FLOAT, 6.0f)
        .TypeConstraint("T", {"tensor(float)", "tensor(double)"},
                        "Floating-point tensors."));
