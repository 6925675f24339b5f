use opdoc_schema::{Framework, OddityKind};

use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "dropped-duplicate",
    summary: "A declaration that has no effect, because another of the same name or index wins.",
    explanation: "
ONNX keeps the first of two attributes with one name. ONNX and Caffe2 keep the last of two inputs or outputs with one
index, and TensorFlow the last of two docs for one argument. None of them warns. A helper's parameter that the
registration replaces, or that is declared again under the same name, is taken to be refined on purpose.",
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
        let parameters = || operator.inputs.iter().chain(&operator.outputs);
        let is_attribute = operator.attributes.iter().any(|attribute| *attribute.name == **name);
        let is_refined = parameters().any(|it| *it.name == **name || operator.extent.contains(it.span));
        let is_tensorflow = operator.framework == Framework::TensorFlow;
        if is_attribute || is_tensorflow || operator.extent.contains(oddity.span) || !is_refined {
            let message =
                format!("this declaration of `{name}` is dropped: another of the same name or index wins");
            defects.push(Defect::new(oddity.span, message));
        }
    }
}
