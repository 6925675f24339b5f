use std::collections::{BTreeMap, BTreeSet};

use opdoc_source::{Edit, Span};

use crate::field::{is_name_part, leading_name};
use crate::rule::{Check, Defect, Example, Rule, Tree};

pub static RULE: Rule = Rule {
    name: "misfiled-example",
    summary: "An ONNX example whose class is named after another operator than the one that it shows.",
    explanation: "
The name of the class alone decides under which operator its examples appear. A class that was copied and not renamed
puts them under the wrong one, and leaves the right one with none.

The fix renames the class, if nothing else in its file uses the name.",
    is_default: true,
    example: Example {
        path: "backend/test/case/node/double.py",
        bad: r#"
class Halve(Base):
    @staticmethod
    def export() -> None:
        node = onnx.helper.make_node("Double", inputs=["x"], outputs=["y"])"#,
        good: r#"
class Double(Base):
    @staticmethod
    def export() -> None:
        node = onnx.helper.make_node("Double", inputs=["x"], outputs=["y"])"#,
        beside: &[(
            "defs.cc",
            r#"
ONNX_OPERATOR_SET_SCHEMA(Double, 1, OpSchema().SetDoc("Multiplies by two."));
ONNX_OPERATOR_SET_SCHEMA(Halve, 1, OpSchema().SetDoc("Divides by two."));"#,
        )],
    },
    check: Check::Tree(check),
};

fn check(tree: &Tree, defects: &mut Vec<(String, Defect)>) {
    let is_operator = |name: &str| tree.registry.operators.iter().any(|operator| operator.name == name);
    for (class, examples) in tree.registry.onnx.examples.iter() {
        let mut by_class: BTreeMap<Span, Vec<&str>> = BTreeMap::new();
        examples.iter().for_each(|it| by_class.entry(it.class_span).or_default().push(&it.code));
        for (span, snippets) in by_class {
            let made = || snippets.iter().flat_map(|code| nodes(code));
            if made().any(|name| name.is_none_or(|name| name == class)) {
                continue;
            }
            let made: BTreeSet<&str> = made().flatten().collect();
            let (Some(&shown), 1, Some(file)) = (made.first(), made.len(), tree.files.get(span.file)) else {
                continue;
            };
            // The classes of whole models are named freely.
            let (operator, place) = match is_operator(class) {
                _ if !is_operator(shown) => continue,
                true => (class.as_str(), format!("appear under {class}")),
                false if file.path().contains("/node/") => (shown, "appear nowhere".into()),
                false => continue,
            };
            let message = format!("these examples show {shown}, but {place}: their class is named `{class}`");
            let edit = Edit { span, text: shown.into() };
            let is_free = uses(file.text(), class) == 1 && uses(file.text(), shown) == 0;
            let defect = Defect::new(span, message).with_fix("Rename the class", is_free.then(|| vec![edit]));
            defects.push((operator.into(), defect));
        }
    }
}

/// The operator of each `make_node` call, if it is a literal.
fn nodes(code: &str) -> impl Iterator<Item = Option<&str>> {
    code.split("make_node(").skip(1).map(|arguments| {
        let first = arguments.trim_start().trim_start_matches("op_type=");
        Some(leading_name(first.strip_prefix(['"', '\''])?))
    })
}

/// How often `name` stands in `source` other than in quotes.
fn uses(source: &str, name: &str) -> usize {
    let is_attached = |it: char| is_name_part(it) || it == '"' || it == '\'';
    let is_free = |(at, _): &(usize, &str)| {
        !source[..*at].ends_with(is_attached) && !source[at + name.len()..].starts_with(is_attached)
    };
    source.match_indices(name).filter(is_free).count()
}
