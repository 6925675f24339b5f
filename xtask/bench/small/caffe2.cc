REGISTER_CPU_OPERATOR(Shrinkage, ShrinkageOp<CPUContext>);

OPERATOR_SCHEMA(Shrinkage)
    .NumInputs(1)
    .NumOutputs(1)
    .SetDoc("Moves each element towards zero, and stops at zero.")
    .Arg("amount", "How far each element moves.")
    .Input(0, "X", "The values.")
    .Output(0, "Y", "The moved values.");
