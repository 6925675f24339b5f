use opdoc_schema::{Oddity, OddityKind};
use opdoc_source::{Edit, Order, Span};

use crate::field::{is_among, leading_name};
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "ignored-argument-doc",
    summary: "TensorFlow argument docs that are indented, and so never reach their arguments.",
    explanation: "
In a `.Doc`, only `name:` at the very start of a line opens an argument's doc. An indented one stays in the description,
and the argument is left with no text.

The fix takes away the indent, and headings such as \"Arguments\". It is offered if the description ends with such a
list and every name in the list is declared.",
    is_default: true,
    example: Example::cpp(
        r#"
REGISTER_OP("Halve").Input("x: float").Output("y: float").Doc(R"doc(
Divides by two.

Arguments
    x: The numbers.

Output
    y: Their halves.
)doc");"#,
        r#"
REGISTER_OP("Halve").Input("x: float").Output("y: float").Doc(R"doc(
Divides by two.

x: The numbers.
y: Their halves.
)doc");"#,
    ),
    check: Check::Operator(check),
};

const HEADINGS: &str = "args arguments attributes attrs input inputs output outputs parameters returns";

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    let is_undescribed = |oddity: &&Oddity| {
        subject.fields.iter().any(|field| field.name == oddity.subject && field.text.trim().is_empty())
    };
    let ignored: Vec<&Oddity> =
        subject.oddities(OddityKind::IndentedArgumentDoc).filter(is_undescribed).collect();
    let Some(first) = ignored.first() else { return };
    let names = ignored.iter().map(|it| format!("`{}`", it.subject)).collect::<Vec<_>>().join(", ");
    let message = format!("TensorFlow ignores the indented doc of {names}: a name must start its line");
    defects.push(match outdented(subject, &ignored) {
        Some(edit) => Defect::new(edit.span, message).with_fix("Take away the indent", Some(vec![edit])),
        None => Defect::new(first.span, message),
    });
}

fn is_heading(line: &str) -> bool {
    is_among(HEADINGS, line.trim().trim_end_matches(':'))
}

/// Rewrites the description's end, if that is a raw string that holds nothing but the ignored docs.
fn outdented(subject: &Subject, ignored: &[&Oddity]) -> Option<Edit> {
    let doc = subject.operator.doc.as_ref().ok()?;
    let lines: Vec<&str> = doc.lines().collect();
    let place = |line: &str| subject.spelling(doc, doc.range_of(line));
    let opens_entry =
        |line: &str| place(line).is_some_and(|span| ignored.iter().any(|it| span.contains(it.span)));
    let first = lines.iter().position(|line| opens_entry(line))?;
    let list = &lines[first - usize::from(first > 0 && is_heading(lines[first - 1]))..];
    let span = Span { end: place(list.last()?)?.end, ..place(list[0])? };
    if !subject.files.slice(span).lines().map(str::trim_end).eq(list.iter().copied()) {
        return None;
    }
    let (mut kept, mut names, mut margin) = (Vec::new(), Vec::new(), 0);
    for (nth, line) in list.iter().enumerate() {
        let indent = line.len() - line.trim_start().len();
        if opens_entry(line) && (kept.is_empty() || indent <= margin) {
            margin = indent;
            names.push(leading_name(line.trim_start()));
            kept.push(line.trim_start());
        } else if line.is_empty() {
            // It parts two paragraphs of one entry, or else nothing.
            let next = list.get(nth + 1).filter(|next| !opens_entry(next) && !is_heading(next));
            kept.extend(next.map(|_| ""));
        } else if indent > margin && !kept.is_empty() {
            kept.push(line.get(margin..)?);
        } else if !is_heading(line) {
            return None;
        }
    }
    names.order();
    names.dedup();
    (names.len() == ignored.len()).then(|| Edit { span, text: kept.join("\n") })
}
