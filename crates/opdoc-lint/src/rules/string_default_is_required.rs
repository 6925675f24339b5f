use opdoc_schema::OddityKind;
use opdoc_source::Edit;

use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "string-default-is-required",
    summary: "A string literal that is meant as an ONNX attribute's default, but makes the attribute required.",
    explanation: "
C++ converts a bare literal to `bool` sooner than to `std::string`, so it picks the overload of `Attr` whose last
parameter is `required`. From ONNX 1.21 this happens only if the name or the description is not a literal.

The fix wraps the literal in `std::string`. That changes the schema, not only its docs: the attribute gets its default.",
    is_default: true,
    example: Example::cpp(
        r#"
ONNX_OPERATOR_SET_SCHEMA(Round, 1, OpSchema().SetDoc("Rounds each element.")
    .Attr("mode", std::string("Where halves go."), AttributeProto::STRING, "even"));"#,
        r#"
ONNX_OPERATOR_SET_SCHEMA(Round, 1, OpSchema().SetDoc("Rounds each element.")
    .Attr("mode", std::string("Where halves go."), AttributeProto::STRING, std::string("even")));"#,
    ),
    check: Check::Operator(check),
};

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    for oddity in subject.oddities(OddityKind::StringBoundToRequired) {
        let (name, span, source) = (&oddity.subject, oddity.span, subject.files.slice(oddity.span));
        let message = format!("C++ takes this string for `required = true`, so `{name}` has no default");
        // In a macro's argument, the literal may have other uses.
        let is_own = subject.operator.attributes.iter().any(|it| {
            *it.name == **name && it.span.contains(span) && it.type_name.as_deref() == Ok("string")
        });
        let is_literal = source.starts_with('"') && source.ends_with('"');
        let edits =
            (is_own && is_literal).then(|| vec![Edit { span, text: format!("std::string({source})") }]);
        defects.push(Defect::new(span, message).with_fix("Wrap it in `std::string`", edits));
    }
}
