use std::ops::Range;

use crate::field::{Field, is_among, is_name_part, trailing_name};
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "accidental-html",
    summary: "Text such as `Tensor<T>` that a browser takes for a tag and hides.",
    explanation: "
Docs are Markdown, which passes anything shaped like a tag to the browser: readers see \"Tensor\" and no `<T>`. In the
description of an ONNX parameter, which is HTML, even backticks do not protect it. Real markup such as `<br>` or a
closed `<b>` is left alone, and so is code.

The fix puts backticks around the phrase, or writes `&lt;` where backticks would not work.",
    is_default: true,
    example: Example::cpp(
        r#"ONNX_OPERATOR_SET_SCHEMA(Halve, 1, OpSchema().SetDoc("Halves a Tensor<T>."));"#,
        r#"ONNX_OPERATOR_SET_SCHEMA(Halve, 1, OpSchema().SetDoc("Halves a `Tensor<T>`."));"#,
    ),
    check: Check::Operator(check),
};

/// Elements that need no end tag.
const UNPAIRED: &str = "br col dd dt hr img li p td th tr wbr";
const PAIRED: &str = "a abbr b big blockquote caption center cite code del details dfn div dl em figcaption figure \
                      font h1 h2 h3 h4 h5 h6 i ins kbd mark ol pre q s samp small span strike strong sub summary \
                      sup table tbody tfoot thead tt u ul var";

/// How far a tag's end is sought.
const REACH: usize = 80;

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    for field in subject.fields {
        let text = field.text.as_str();
        let opens_tag = |at: &usize| text[at + 1..].starts_with(|it: char| it.is_ascii_alphabetic());
        let mut end_tags = None;
        for at in text.match_indices('<').map(|(at, _)| at).filter(opens_tag) {
            if !is_markup(text, at, &mut end_tags) && field.markup().html.contains(at) {
                defects.push(defect(subject, field, at));
            }
        }
    }
}

fn tag_name(rest: &str) -> &str {
    rest.split(|it: char| !is_name_part(it) && it != '-').next().unwrap_or_default()
}

/// The last end tag of each paired element.
type EndTags = Vec<(&'static str, Option<usize>)>;

fn is_markup(text: &str, at: usize, end_tags: &mut Option<EndTags>) -> bool {
    let name = tag_name(&text[at + 1..]);
    // A capital on its own, as in `<P>`, is a type parameter.
    if is_among(UNPAIRED, name) && name != "P" {
        return text[at + 1 + name.len()..].starts_with(['>', '/', ' ', '\n']);
    }
    is_among(PAIRED, name) && {
        let end_tags = end_tags.get_or_insert_with(|| {
            let lower = text.to_ascii_lowercase();
            PAIRED
                .split_whitespace()
                .map(|element| (element, lower.rfind(&format!("</{element}>"))))
                .collect()
        });
        end_tags.iter().any(|(element, last)| element.eq_ignore_ascii_case(name) && *last > Some(at))
    }
}

/// The tag at `at` with the word before it, and whether it has an end.
fn phrase(text: &str, at: usize) -> (Range<usize>, bool) {
    let near = &text[at + 1..text.floor_char_boundary(at + REACH)];
    let end = near.find(['<', '>', '\n']).filter(|end| near[*end..].starts_with('>'));
    let length = end.map_or(tag_name(near).len(), |end| end + 1);
    (at - trailing_name(&text[..at]).len()..at + 1 + length, end.is_some())
}

fn defect(subject: &Subject, field: &Field, at: usize) -> Defect {
    let text = field.text;
    let (range, is_whole) = phrase(text, at);
    let (words, markup) = (&text[range.clone()], field.markup());
    let stands_free = !text[..range.start].ends_with(['`', '<', '\\', ':', '&', ';'])
        && !text[range.end..].starts_with(|it: char| it == '`' || it == '>' || it.is_alphanumeric())
        && !words.contains(['`', '&']);
    let takes_backticks = is_whole && stands_free && markup.tags.contains(at) && !markup.has_stray_backtick;
    let message = format!("a browser takes `{words}` in {field} for a tag, and hides it");
    let quoted = subject.edit(text, range.clone(), format!("`{words}`")).filter(|_| takes_backticks);
    match (quoted, subject.edit(text, at..at + 1, "&lt;")) {
        (Some(edit), _) => Defect::new(edit.span, message).with_fix("Put it in backticks", Some(vec![edit])),
        (None, edit) => {
            let whole = subject.spelling(text, range.clone());
            Defect::new(whole.unwrap_or_else(|| field.span_of(at..range.end)), message)
                .with_fix("Write `<` as `&lt;`", edit.map(|edit| vec![edit]))
        }
    }
}
