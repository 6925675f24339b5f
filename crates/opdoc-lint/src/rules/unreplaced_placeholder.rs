use crate::field::{Field, is_name_part, leading_name};
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "unreplaced-placeholder",
    summary: "A placeholder such as `{name}` that reaches the docs.",
    explanation: "
Helpers fill their templates with `ReplaceAll`, which says nothing if a placeholder is misspelled or a text is never
passed to it. Formulas, subscripts such as `x_{max}`, single letters and quoted format strings are left alone.",
    is_default: true,
    example: Example::cpp(
        r#"
std::string Describe(const char* name) {
  std::string doc = "Finds the {name} along an axis.";
  ReplaceAll(doc, "{op}", name);
  return doc;
}
ONNX_OPERATOR_SET_SCHEMA(Median, 1, OpSchema().SetDoc(Describe("median")));"#,
        r#"
std::string Describe(const char* name) {
  std::string doc = "Finds the {name} along an axis.";
  ReplaceAll(doc, "{name}", name);
  return doc;
}
ONNX_OPERATOR_SET_SCHEMA(Median, 1, OpSchema().SetDoc(Describe("median")));"#,
    ),
    check: Check::Operator(check),
};

/// How far back on its line an opening quote is sought.
const REACH: usize = 200;

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    for field in subject.fields {
        let text = field.text.as_str();
        let mut speaks_of_formats = None;
        for (at, _) in text.match_indices('{') {
            let name = leading_name(&text[at + 1..]);
            let end = at + name.len() + 1;
            let is_shaped = name.len() > 1
                && name.starts_with(|it: char| it.is_ascii_alphabetic())
                && text[end..].starts_with('}');
            if is_shaped && !is_notation(field, at, &mut speaks_of_formats) {
                let message = format!("`{{{name}}}` is never replaced in {field}");
                defects.push(Defect::new(field.span_of(at..end + 1), message));
            }
        }
    }
}

fn is_notation(field: &Field, at: usize, speaks_of_formats: &mut Option<bool>) -> bool {
    let text = field.text.as_str();
    let line =
        text[text.ceil_char_boundary(at.saturating_sub(REACH))..at].rsplit('\n').next().unwrap_or_default();
    let is_tex =
        line.ends_with(['_', '^', '$', '}', '{']) || line.trim_end_matches(is_name_part).ends_with('\\');
    let is_quoted = line.matches('"').count() % 2 == 1 || line.matches("f'").count() % 2 == 1;
    is_tex
        || field.markup().formulas.contains(at)
        || is_quoted
            && (field.markup().fences.contains(at)
                || *speaks_of_formats.get_or_insert_with(|| text.contains("format")))
}
