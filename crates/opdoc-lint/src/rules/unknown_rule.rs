use std::collections::BTreeMap;

use crate::rule::{Check, Defect, Example, Rule, Tree};
use crate::{rule_named, silence};

pub static RULE: Rule = Rule {
    name: "unknown-rule",
    summary: "A comment that silences a rule that does not exist.",
    explanation: "A misspelled name silences nothing.",
    is_default: true,
    example: Example::cpp(
        r#"
// opdoc: ignore[glued-word]
OPERATOR_SCHEMA(Halve).SetDoc("Divides by two.");"#,
        r#"
// opdoc: ignore[glued-words]
OPERATOR_SCHEMA(Halve).SetDoc("Divides by two.");"#,
    ),
    check: Check::Tree(check),
};

fn check(tree: &Tree, defects: &mut Vec<(String, Defect)>) {
    let mut by_file = BTreeMap::new();
    for operator in tree.linted {
        for span in operator.sources.iter().chain([&operator.extent]) {
            by_file.entry(span.file).or_insert_with(Vec::new).push((span, &operator.name));
        }
    }
    for (file, parts) in by_file {
        let Some(file) = tree.files.get(file) else { continue };
        for (name, span) in file.derived(silence::comments).0.iter().flat_map(|comment| &comment.rules) {
            if let Some(message) = rule_named(name).err().filter(|_| name != "all") {
                let next = parts.iter().min_by_key(|(part, _)| (part.end < span.start, part.start));
                defects.extend(next.map(|(_, operator)| (operator.to_string(), Defect::new(*span, message))));
            }
        }
    }
}
