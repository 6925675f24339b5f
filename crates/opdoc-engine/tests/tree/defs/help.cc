#include "defs/help.h"

namespace ONNX_NAMESPACE {
const char kDoc_Ramp[] = R"DOC(
Ramp rises with its input 📈, from `low` on.
)DOC";

std::function<void(OpSchema&)> Fold(const char* name, bool keeps_rank) {
  return [=](OpSchema& schema) {
    std::string doc = "Folds a tensor by {name}.";
    ReplaceAll(doc, "{name}", name);
    schema.SetDoc(doc).Attr("axis", AXIS_DOC, AttributeProto::INT, static_cast<int64_t>(keeps_rank ? 0 : -1));
    schema.Input(0, "data", "What is folded.", "T", OpSchema::Variadic, false, 2);
    schema.Output(0, "folded", "The result.", "T").TypeConstraint("T", OpSchema::all_float_types_ir4(), "Floats.");
  };
}
}
