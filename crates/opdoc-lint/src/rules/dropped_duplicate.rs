use opdoc_schema::OddityKind;

use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "dropped-duplicate",
    summary: "A declaration that has no effect, because another of the same name or index wins.",
    explanation: "
ONNX keeps the first of two attributes with one name. ONNX and Caffe2 keep the last of two inputs or outputs with one
index, and TensorFlow the last of two docs for one argument. None of them warns. A registration that replaces a
parameter of its helper is taken to mean it.",
    is_default: true,
    example: Example::cpp(
        r#"
OPERATOR_SCHEMA(Scale).SetDoc("Multiplies X by a factor.")
    .Input(0, "X", "The tensor.")
    .Input(0, "factor", "The factor.");"#,
        r#"
OPERATOR_SCHEMA(Scale).SetDoc("Multiplies X by a factor.")
    .Input(0, "X", "The tensor.")
    .Input(1, "factor", "The factor.");"#,
    ),
    check: Check::Operator(check),
};

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    let operator = subject.operator;
    for oddity in subject.oddities(OddityKind::DroppedDuplicate) {
        let name = &oddity.subject;
        let is_attribute = operator.attributes.iter().any(|attribute| *attribute.name == **name);
        let has_own =
            operator.inputs.iter().chain(&operator.outputs).any(|it| operator.extent.contains(it.span));
        if is_attribute || operator.extent.contains(oddity.span) || !has_own {
            let message =
                format!("this declaration of `{name}` is dropped: another of the same name or index wins");
            defects.push(Defect::new(oddity.span, message));
        }
    }
}
