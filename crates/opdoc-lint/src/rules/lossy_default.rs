use opdoc_render::onnx::format_default;
use opdoc_schema::{DefaultValue, Dialect, Framework, Presence};

use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "lossy-default",
    summary: "A default that ONNX's docs print as a different number.",
    explanation: "
ONNX's generator rounds defaults to five decimals, and before 1.24 it prints `1e-6` as `0.0`. A default is reported if
the printed number is more than 1% off. The tree's own `gen_doc.py` decides; a schema that comes without one is checked
against the older generators too. Stating the value in the description settles the finding.",
    is_default: true,
    example: Example::cpp(
        r#"
ONNX_OPERATOR_SET_SCHEMA(Invert, 1, OpSchema().SetDoc("Computes 1 / (x + epsilon).")
    .Attr("epsilon", "Keeps the divisor from zero.", AttributeProto::FLOAT, 1e-7f));"#,
        r#"
ONNX_OPERATOR_SET_SCHEMA(Invert, 1, OpSchema().SetDoc("Computes 1 / (x + epsilon).")
    .Attr("epsilon", "Keeps the divisor from zero. Defaults to 1e-7.", AttributeProto::FLOAT, 1e-7f));"#,
    ),
    check: Check::Operator(check),
};

fn is_close(printed: &str, value: f32) -> bool {
    printed.parse::<f32>().is_ok_and(|number| (number - value).abs() <= value.abs() / 100.0)
}

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    if subject.operator.framework != Framework::Onnx {
        return;
    }
    let dialect = subject.generator.unwrap_or(Dialect { exact_small_floats: false, ..Dialect::default() });
    for attribute in &subject.operator.attributes {
        let (Ok(Presence::Default(default)), Ok(description)) = (&attribute.presence, &attribute.description)
        else {
            continue;
        };
        let items =
            if let DefaultValue::List(items) = default { items } else { std::slice::from_ref(default) };
        let lost = items.iter().find_map(|item| {
            let DefaultValue::Float(value) = *item else { return None };
            let printed = format_default(item, dialect);
            let mut words = description.split([' ', '\n', '(', ')', '[', ']', '`', ',', '<', '>']);
            let is_told = is_close(printed.trim_matches(['(', ')']), value)
                || words.any(|word| is_close(word.trim_end_matches(['.', 'f']), value));
            (value.is_finite() && !is_told).then_some((value, printed))
        });
        if let Some((value, printed)) = lost {
            let is_of_older = subject.generator.is_none() && is_close(&printed, 0.0);
            let printer = if is_of_older { "ONNX before 1.24 prints" } else { "the docs print" };
            let message =
                format!("the default of `{}` is {value:e}, but {printer} {printed}", attribute.name);
            defects.push(Defect::new(attribute.span, message));
        }
    }
}
