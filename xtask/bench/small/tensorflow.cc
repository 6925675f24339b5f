REGISTER_OP("Shrinkage")
    .Input("x: T")
    .Output("y: T")
    .Attr("amount: float = 0.5")
    .Attr("T: {float, double}")
    .Doc(R"doc(
Moves each element towards zero, and stops at zero.

x: The values.
y: The moved values.
amount: How far each element moves.
)doc");
