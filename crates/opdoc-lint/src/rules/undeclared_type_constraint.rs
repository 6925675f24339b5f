use opdoc_schema::{Framework, Part};

use crate::field::is_name_part;
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "undeclared-type-constraint",
    summary: "An ONNX parameter whose type is neither a type constraint nor a type.",
    explanation: "The docs show a name that leads nowhere, and ONNX refuses the schema when it is registered.",
    is_default: true,
    example: Example::cpp(
        r#"
ONNX_OPERATOR_SET_SCHEMA(Zero, 1, OpSchema().SetDoc("Makes a zero.")
    .Output(0, "Y", "The zero.", "T"));"#,
        r#"
ONNX_OPERATOR_SET_SCHEMA(Zero, 1, OpSchema().SetDoc("Makes a zero.")
    .Output(0, "Y", "The zero.", "T")
    .TypeConstraint("T", {"tensor(float)"}, "Floats only."));"#,
    ),
    check: Check::Operator(check),
};

/// How the names of element types start. ONNX takes a bare one for a scalar.
const ELEMENT_TYPES: [&str; 8] = ["bfloat", "bool", "complex", "double", "float", "int", "string", "uint"];

fn check(Subject { operator, .. }: &Subject, defects: &mut Vec<Defect>) {
    if operator.framework != Framework::Onnx || !operator.knows_all(Part::TypeConstraints) {
        return;
    }
    for parameter in operator.inputs.iter().chain(&operator.outputs) {
        let Ok(name) = &parameter.type_name else { continue };
        let is_type = !name.chars().all(is_name_part) || ELEMENT_TYPES.iter().any(|it| name.starts_with(it));
        if !is_type && operator.type_constraints.iter().all(|constraint| constraint.name != *name) {
            let message =
                format!("`{}` has the type `{name}`, which no type constraint declares", parameter.name);
            defects.push(Defect::new(name.span().unwrap_or(parameter.span), message));
        }
    }
}
