use opdoc_schema::{Framework, OddityKind};

use crate::field::{Field, Role};
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "missing-description",
    summary: "An operator, a parameter or a type constraint with no text.",
    explanation: "
Readers are left with a name. A TensorFlow op with no docs at all is reported once, and the attributes that TensorFlow
infers from the inputs, such as `T` and `N`, need no text. Nor do the parameters of a deprecated ONNX operator, which
the docs do not show.",
    is_default: true,
    example: Example::cpp(
        r#"
ONNX_OPERATOR_SET_SCHEMA(Scale, 1, OpSchema().SetDoc("Multiplies by a constant.")
    .Attr("factor", "", AttributeProto::FLOAT));"#,
        r#"
ONNX_OPERATOR_SET_SCHEMA(Scale, 1, OpSchema().SetDoc("Multiplies by a constant.")
    .Attr("factor", "The constant.", AttributeProto::FLOAT));"#,
    ),
    check: Check::Operator(check),
};

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    let operator = subject.operator;
    if !crate::needs_docs(operator) {
        return;
    }
    let is_blank = |field: &Field| field.text.trim().is_empty();
    if subject.fields.iter().filter(|field| !field.is_description() && is_blank(field)).count() == 2 {
        let is_tensorflow = operator.framework == Framework::TensorFlow;
        let hint = if is_tensorflow { ", in a `.Doc` or in any ApiDef that was given" } else { "" };
        defects.push(Defect::new(operator.span, format!("the operator has no doc{hint}")));
        if is_tensorflow && subject.fields.iter().all(is_blank) {
            return;
        }
    }
    if !crate::shows_parameters(operator) {
        return;
    }
    for field in subject.fields.iter().filter(|field| field.is_description() && is_blank(field)) {
        let is_ignored = subject.oddities(OddityKind::IndentedArgumentDoc).any(|it| it.subject == field.name);
        if !(is_ignored || field.role == Role::Attribute && crate::is_inferred(operator, field.name)) {
            defects.push(Defect::new(field.span_of(0..0), format!("{} has no description", field.owner())));
        }
    }
}
