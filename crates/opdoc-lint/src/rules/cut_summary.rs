use opdoc_source::{Edit, Span, Text};

use crate::field::{leading_name, trailing_name};
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "cut-summary",
    summary: "A TensorFlow summary that stops in mid-sentence.",
    explanation: "
TensorFlow takes the first line of a `.Doc` as the summary, wherever the sentence ends. Indexes and docstrings then show
half a sentence, and the description opens with the other half.

The fix ends the line after its first sentence, or else joins the next line to it if that one ends the sentence.",
    is_default: true,
    example: Example::cpp(
        r#"
REGISTER_OP("Barrier").Doc(R"doc(
Waits until every worker
has arrived.
)doc");"#,
        r#"
REGISTER_OP("Barrier").Doc(R"doc(
Waits until every worker has arrived.
)doc");"#,
    ),
    check: Check::Operator(check),
};

/// Words that no sentence ends with.
const OPEN_WORDS: &str =
    "an and are as at by for from if in into is of or than that the to when where which with";

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    let (Ok(summary), Ok(doc)) = (&subject.operator.summary, &subject.operator.doc) else { return };
    let (line, next) = (summary.trim_end(), doc.lines().next().unwrap_or_default());
    if line.is_empty() || next.trim().is_empty() || ends_sentence(line) || line.ends_with(':') {
        return;
    }
    let (Some(first), Some(second)) = (summary.span(), doc.span()) else { return };
    let last = summary.pieces().last().map_or(first, |piece| piece.span);
    let between = Span { start: last.end, end: second.start, ..last };
    let gap = if last.file == second.file { subject.files.slice(between) } else { "" };
    let is_paragraph_break = gap.matches('\n').count() > 1 && gap.trim().is_empty() || gap.contains("\\n\\n");
    let last_word = trailing_name(line);
    let is_left_open = line.ends_with(',') || OPEN_WORDS.split(' ').any(|word| word == last_word);
    let opening = leading_name(next.trim_start());
    let is_plain_word = !opening.is_empty() && opening.chars().all(|it| it.is_ascii_lowercase());
    let is_formula = next.trim_start()[opening.len()..].trim_start().starts_with(['=', '[', '(', ':']);
    let is_next_line = gap.trim_start_matches([' ', '\t']) == "\n";
    let runs_on = is_plain_word && !is_formula || is_next_line && sentence_end(line).is_some();
    if is_left_open || runs_on && !is_paragraph_break {
        let tail =
            line.rsplitn(5, ' ').take(4).last().map_or(line, |word| &line[summary.range_of(word).start..]);
        let message =
            format!("the summary stops in mid-sentence, after \"{tail}\": only the first line is taken");
        let defect = Defect::new(if is_next_line { first.to(between) } else { first }, message);
        defects.push(match is_next_line {
            true => with_fix(defect, subject, summary, next, between),
            false => defect,
        });
    }
}

fn ends_sentence(line: &str) -> bool {
    line.trim_end().trim_end_matches([')', '"', '\'', '`', '*']).ends_with(['.', '!', '?', '。'])
}

/// The space after the first sentence of `line`, if another follows.
fn sentence_end(line: &str) -> Option<usize> {
    let (at, _) = line.match_indices(". ").find(|(at, _)| {
        let word = trailing_name(&line[..*at]);
        let is_abbreviation = word.len() < 2 && !line[..*at].ends_with(['`', ')'])
            || ["al", "cf", "eg", "etc", "ie", "resp", "vs"].contains(&word);
        !is_abbreviation && line[at + 1..].trim_start().starts_with(char::is_uppercase)
    })?;
    Some(at + 1)
}

fn with_fix(defect: Defect, subject: &Subject, summary: &Text, next: &str, line_break: Span) -> Defect {
    match sentence_end(summary) {
        Some(at) => {
            let rest = summary[at..].trim_start();
            // A word and a colon at the start of a line would open an argument's doc.
            let opens_entry = rest[leading_name(rest).len()..].trim_start().starts_with(':');
            let edit = subject.edit(summary, at..summary.len() - rest.len(), "\n\n").filter(|_| !opens_entry);
            defect.with_fix("End the summary after its first sentence", edit.map(|edit| vec![edit]))
        }
        None => {
            let edit = Edit { span: line_break, text: " ".into() };
            defect.with_fix("Join the two lines", ends_sentence(next).then(|| vec![edit]))
        }
    }
}
