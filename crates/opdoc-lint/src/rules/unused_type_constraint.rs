use opdoc_schema::{Framework, Part};

use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "unused-type-constraint",
    summary: "An ONNX type constraint that no input or output has.",
    explanation: "The docs list types that apply to nothing. Often a parameter names the wrong constraint.",
    is_default: true,
    example: Example::cpp(
        r#"
ONNX_OPERATOR_SET_SCHEMA(Zero, 1, OpSchema().SetDoc("Makes a zero.")
    .Output(0, "Y", "The zero.", "tensor(float)")
    .TypeConstraint("T", {"tensor(float)", "tensor(double)"}, "Any float."));"#,
        r#"
ONNX_OPERATOR_SET_SCHEMA(Zero, 1, OpSchema().SetDoc("Makes a zero.")
    .Output(0, "Y", "The zero.", "T")
    .TypeConstraint("T", {"tensor(float)", "tensor(double)"}, "Any float."));"#,
    ),
    check: Check::Operator(check),
};

fn check(Subject { operator, .. }: &Subject, defects: &mut Vec<Defect>) {
    if operator.framework != Framework::Onnx
        || !operator.knows_all(Part::Inputs)
        || !operator.knows_all(Part::Outputs)
    {
        return;
    }
    for constraint in &operator.type_constraints {
        let name = &constraint.name;
        let mut parameters = operator.inputs.iter().chain(&operator.outputs);
        if parameters.all(|parameter| parameter.type_name.as_ref().is_ok_and(|used| used != name)) {
            let message = format!("no input or output has the type constraint `{name}`");
            defects.push(Defect::new(name.span().unwrap_or(constraint.span), message));
        }
    }
}
