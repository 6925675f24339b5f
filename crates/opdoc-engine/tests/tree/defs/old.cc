static const char* kOld = "The first ramp.";
ONNX_OPERATOR_SET_SCHEMA(Ramp, 1, OpSchema().SetDoc(kOld).Input(0, "X", "Input.", "tensor(float)"));
