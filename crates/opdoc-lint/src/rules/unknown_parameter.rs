use opdoc_schema::{Framework, Operator, Part};
use opdoc_source::{did_you_mean, nearest};

use crate::field::{is_among, leading_name, trailing_name};
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "unknown-parameter",
    summary: "Text that names an attribute, an input or an output that the operator does not have.",
    explanation: "
This is a typo, a leftover from a renaming or a copied text, or a parameter that was never declared. A name counts if it
is quoted next to a word such as \"attribute\" or \"input\", or if it has an underscore and stands next to
\"attribute\". Names of types, of groups of parameters and of other operators' parameters do not count.

`opdoc lint` also reports under this rule an argument's doc, in a `.Doc` or an ApiDef, for a name that its op lacks.",
    is_default: true,
    example: Example::cpp(
        r#"
ONNX_OPERATOR_SET_SCHEMA(Scale, 1, OpSchema().SetDoc("Multiplies by the attribute `factors`.")
    .Attr("factor", "The constant.", AttributeProto::FLOAT));"#,
        r#"
ONNX_OPERATOR_SET_SCHEMA(Scale, 1, OpSchema().SetDoc("Multiplies by the attribute `factor`.")
    .Attr("factor", "The constant.", AttributeProto::FLOAT));"#,
    ),
    check: Check::Operator(check),
};

const QUOTES: [char; 3] = ['`', '"', '\''];

/// Nouns that make an adjective of "input" or "output", as in "the 'depth' output dimension".
const NOUNS: &str =
    "axis channel channels dim dimension dimensions format layout mode shape size type types value values";
/// Values and types, which may stand next to "input" without naming one.
const VALUES: &str = "bool double false float float16 float32 float64 bfloat16 int int8 int16 int32 int64 none null \
                      string true uint8";

/// What a word calls the name beside it.
fn noun(word: &str) -> Option<&'static str> {
    const NOUNS: [(&str, &str); 8] = [
        ("attribute", "attribute"),
        ("attributes", "attribute"),
        ("attr", "attribute"),
        ("input", "input"),
        ("output", "output"),
        ("argument", "argument"),
        ("arg", "argument"),
        ("parameter", "parameter"),
    ];
    NOUNS.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(word)).map(|(_, noun)| *noun)
}

struct Mention<'a> {
    noun: &'static str,
    name: &'a str,
}

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    let operator = subject.operator;
    if ![Part::Inputs, Part::Outputs, Part::Attributes].into_iter().all(|part| operator.knows_all(part)) {
        return;
    }
    for field in subject.fields {
        for mention in mentions(field.text) {
            let range = field.text.range_of(mention.name);
            if let Some(complaint) = complaint(operator, &mention)
                && !field.markup().fences.contains(range.start)
            {
                let message = format!("{field} names the {} `{}`, {complaint}", mention.noun, mention.name);
                defects.push(Defect::new(field.span_of(range), message));
            }
        }
    }
}

fn mentions(text: &str) -> Vec<Mention<'_>> {
    let (mut mentions, mut at) = (Vec::new(), 0);
    while let Some(skipped) = text.as_bytes()[at..].iter().position(u8::is_ascii_alphanumeric) {
        let start = at + skipped;
        let word = leading_name(&text[start..]);
        at = start + word.len();
        let Some(noun) = noun(word) else { continue };
        let (before, after) = (&text[..start], &text[at..]);
        if before.ends_with(['_', '-', '`']) || after.starts_with(['-', '`', '/']) || after.starts_with(" =")
        {
            continue;
        }
        let named = name_after(after, noun).or_else(|| Some((name_before(before, noun)?, after)));
        let Some((name, rest)) = named else { continue };
        let next = rest.trim_start();
        let (next_word, later) = next.split_at(leading_name(next).len());
        let is_adjective = noun.ends_with("put") && is_among(NOUNS, next_word);
        if !is_adjective && !is_of_another_operator(next_word, later) {
            mentions.push(Mention { noun, name });
        }
    }
    mentions
}

/// Whether a name counts without quotes.
fn is_plainly_a_name(name: &str, noun: &str) -> bool {
    noun == "attribute" && name.trim_matches('_').contains('_')
}

/// The name that opens `after`, and what follows it.
fn name_after<'a>(after: &'a str, noun: &str) -> Option<(&'a str, &'a str)> {
    let quoted =
        after.strip_prefix([' ', '\n']).filter(|rest| !rest.starts_with('\n'))?.trim_start_matches(' ');
    let inner = quoted.trim_start_matches(QUOTES);
    let (name, rest) = inner.split_at(leading_name(inner).len());
    let counts = match inner.len() < quoted.len() {
        true => rest.starts_with(QUOTES),
        false => is_plainly_a_name(name, noun) && !rest.starts_with(['*', '/', '{', '<']),
    };
    (counts && !name.is_empty()).then(|| (name, rest.trim_start_matches(QUOTES)))
}

fn name_before<'a>(before: &'a str, noun: &str) -> Option<&'a str> {
    let quoted = before.trim_end_matches(' ');
    let quoted = quoted.strip_suffix('\n').unwrap_or(quoted).trim_end_matches(' ');
    let inner = quoted.trim_end_matches(QUOTES);
    let name = trailing_name(inner);
    let ahead = &inner[..inner.len() - name.len()];
    let counts = match inner.len() < quoted.len() {
        true => ahead.ends_with(QUOTES) && !ahead.trim_end_matches(QUOTES).ends_with("= "),
        false => is_plainly_a_name(name, noun) && !ahead.ends_with(['*', '/', '.']),
    };
    (counts && !name.is_empty() && quoted.len() < before.len()).then_some(name)
}

/// As in "the `shard` input of a matching Save" and "the `axis` attribute for Concat".
fn is_of_another_operator(next_word: &str, later: &str) -> bool {
    let is_own =
        later.split_whitespace().take(2).any(|word| is_among("this op op. operator operator.", word));
    is_among("of when", next_word) && !is_own
        || is_among("for in", next_word)
            && later.trim_start().trim_start_matches('`').starts_with(char::is_uppercase)
}

/// What is wrong with a mention, if anything.
fn complaint(operator: &Operator, &Mention { noun, name }: &Mention) -> Option<String> {
    // Caffe2 has names such as `value (optional)`.
    let inputs = operator.inputs.iter().map(|it| leading_name(&it.name));
    let outputs = operator.outputs.iter().map(|it| leading_name(&it.name));
    let attributes = operator.attributes.iter().map(|it| leading_name(&it.name));
    let is_named = |other: &str| other.eq_ignore_ascii_case(name);
    if attributes.clone().any(is_named) || operator.type_constraints.iter().any(|it| is_named(&it.name)) {
        return None;
    }
    let (is_input, is_output) = (inputs.clone().any(is_named), outputs.clone().any(is_named));
    if is_input || is_output {
        let actual = if is_input { "input" } else { "output" };
        return (noun == "attribute").then(|| format!("but that is an {actual}"));
    }
    let all = inputs.chain(outputs).chain(attributes);
    let is_group =
        all.clone().any(|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('_')));
    let is_type =
        name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && !name.contains('_');
    // A small letter is a variable of the prose, unless the operator names its parameters so.
    let is_letter = name.len() == 1 && name.starts_with(char::is_lowercase);
    let is_variable = is_letter && ("ijkmn".contains(name) || all.clone().all(|other| other.len() > 1));
    let is_index = is_variable || name.starts_with(|it: char| it.is_ascii_digit());
    // Caffe2 need not declare its inputs and outputs.
    let is_undeclared = operator.framework == Framework::Caffe2
        && (noun == "input" && operator.inputs.is_empty() || noun == "output" && operator.outputs.is_empty());
    if is_group || is_type && noun != "attribute" || is_index || is_undeclared || is_among(VALUES, name) {
        return None;
    }
    let near = nearest(name, all).filter(|_| name.len() > 2);
    Some(format!("which the operator does not have{}", did_you_mean(near)))
}
