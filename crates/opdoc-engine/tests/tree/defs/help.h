#pragma once
#define AXIS_DOC "The axis to " VERB " along."
#define VERB "fold"

namespace ONNX_NAMESPACE {
extern const char kDoc_Ramp[];
std::function<void(OpSchema&)> Fold(const char* name, bool keeps_rank = true);
}
