use opdoc_schema::Part;

use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "index-gap",
    summary: "Inputs or outputs whose indices skip a number.",
    explanation: "
The docs list parameters without their indices, so those after a gap appear in the wrong position. Caffe2's generator
prints a row of `None` for the gap, and ONNX refuses the schema when it is registered.",
    is_default: true,
    example: Example::cpp(
        r#"
OPERATOR_SCHEMA(Scale).SetDoc("Multiplies X by a factor.")
    .Input(0, "X", "The tensor.")
    .Input(2, "factor", "The factor.");"#,
        r#"
OPERATOR_SCHEMA(Scale).SetDoc("Multiplies X by a factor.")
    .Input(0, "X", "The tensor.")
    .Input(1, "factor", "The factor.");"#,
    ),
    check: Check::Operator(check),
};

fn check(Subject { operator, .. }: &Subject, defects: &mut Vec<Defect>) {
    let lists = [("input", &operator.inputs, Part::Inputs), ("output", &operator.outputs, Part::Outputs)];
    for (noun, parameters, _) in lists.into_iter().filter(|(.., part)| operator.knows_all(*part)) {
        let mut expected = 0;
        for parameter in parameters {
            let (name, index) = (&parameter.name, parameter.index);
            if index > expected {
                let message = format!("{noun} `{name}` has index {index}, but there is no {noun} {expected}");
                defects.push(Defect::new(parameter.span, message));
            }
            expected = index.saturating_add(1);
        }
    }
}
