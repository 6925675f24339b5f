use std::ops::Range;

use opdoc_schema::Framework;
use opdoc_source::Edit;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::field::Field;
use crate::rule::{Check, Defect, Example, Rule, Subject};

pub static RULE: Rule = Rule {
    name: "literal-markdown",
    summary: "Markdown in an ONNX description, where it is shown as typed.",
    explanation: "
ONNX puts the descriptions of parameters and type constraints inside HTML, where Markdown is not read: readers see the
backticks, the asterisks and the brackets of a link. Each description is reported once.

The fix writes the same markup as HTML.",
    is_default: true,
    example: Example::cpp(
        r#"
ONNX_OPERATOR_SET_SCHEMA(Halve, 1, OpSchema().SetDoc("Divides by two.")
    .Output(0, "Y", "Half of `X`.", "tensor(float)"));"#,
        r#"
ONNX_OPERATOR_SET_SCHEMA(Halve, 1, OpSchema().SetDoc("Divides by two.")
    .Output(0, "Y", "Half of <code>X</code>.", "tensor(float)"));"#,
    ),
    check: Check::Operator(check),
};

/// One piece of Markdown: its two delimiters, and the HTML that would replace each.
struct Construct {
    noun: &'static str,
    ends: [Range<usize>; 2],
    html: Option<[String; 2]>,
}

fn check(subject: &Subject, defects: &mut Vec<Defect>) {
    if subject.operator.framework != Framework::Onnx {
        return;
    }
    let may_have_markdown = |text: &str| text.contains('`') || text.contains("**") || text.contains("](");
    for field in subject.fields.iter().filter(|field| field.is_description() && may_have_markdown(field.text))
    {
        defects.extend(defect(subject, field));
    }
}

fn defect(subject: &Subject, field: &Field) -> Option<Defect> {
    let constructs = constructs(&field.text[..field.markup().raw_end]);
    let first = constructs.first()?;
    let ends = constructs.iter().flat_map(|it| &it.ends).map(|end| field.span_of(end.clone()));
    let span = ends.reduce(|whole, end| whole.to(end))?;
    let shown = field.text[first.ends[0].start..first.ends[1].end].replace('\n', " ");
    let message = format!("{field} is HTML, so readers see the {} of {shown}", first.noun);
    let edits = constructs.iter().flat_map(|it| {
        [0, 1].map(|side| subject.edit(field.text, it.ends[side].clone(), &it.html.as_ref()?[side]))
    });
    Some(Defect::new(span, message).with_fix("Write it as HTML", edits.collect::<Option<Vec<Edit>>>()))
}

fn constructs(text: &str) -> Vec<Construct> {
    // As one line after a letter, the text is one paragraph, whatever it starts with.
    let paragraph = format!("x {}", text.replace(['\n', '\r'], " "));
    let events = Parser::new_ext(&paragraph, Options::empty()).into_offset_iter();
    let constructs = events.filter_map(|(event, range)| {
        let (start, end) = (range.start.checked_sub(2)?, range.end - 2);
        let source = text.get(start..end)?;
        let tags = |name: &str| Some([format!("<{name}>"), format!("</{name}>")]);
        let (noun, open, close, html) = match event {
            Event::Code(_) => {
                let ticks = source.len() - source.trim_start_matches('`').len();
                ("backticks", ticks, ticks, tags("code"))
            }
            // Between two operands, `**` is a power.
            Event::Start(Tag::Strong)
                if source.starts_with('*')
                    && !text[..start].ends_with(|it: char| it.is_alphanumeric() || it == ')') =>
            {
                ("asterisks", 2, 2, tags("b"))
            }
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. })
                if dest_url.contains(['/', '#']) =>
            {
                let close = source.len() - source.rfind("](")?;
                let is_plain = close == dest_url.len() + 3 && !dest_url.contains(['"', '\'', '\\', '<', '>']);
                ("brackets", 1, close, is_plain.then(|| [format!("<a href='{dest_url}'>"), "</a>".into()]))
            }
            _ => return None,
        };
        Some(Construct { noun, ends: [start..start + open, end - close..end], html })
    });
    constructs.collect()
}
