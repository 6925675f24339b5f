//! The part that Operators.md and the changelog share. Like the generator, it escapes nothing in
//! an ONNX schema, whose text is meant as Markdown and HTML.

use std::fmt::Write;

use opdoc_schema::{Arity, Attribute, Dialect, Framework, Known, Operator, Parameter, Part, Presence};
use opdoc_source::{Order, Text, Unknown};

use super::{ML_DOMAIN, Page, format_default};

/// Other frameworks' text is plain, and their names may hold `>`.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn shown_name(operator: &Operator) -> String {
    let name = operator.full_name();
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.') {
        return name;
    }
    escaped(&name).replace('|', "&#124;").replace('\n', " ")
}

pub fn operator_set(operator: &Operator) -> String {
    match (operator.domain.as_str(), operator.framework) {
        ("", Framework::Onnx) => "the default ONNX operator set".into(),
        ("", _) => "the default operator set".into(),
        (domain, _) => format!("the '{domain}' operator set"),
    }
}

pub fn version_links<'a>(operators: impl Iterator<Item = &'a Operator>) -> String {
    let links = operators.filter_map(|operator| {
        let (version, changelog) =
            (operator.since_version?, Page { is_changelog: true, is_ml: operator.domain == ML_DOMAIN });
        Some(format!(
            "<a href=\"{}#{}-{version}\">{version}</a>",
            changelog.file_name(),
            shown_name(operator)
        ))
    });
    links.collect::<Vec<_>>().join(", ")
}

fn is_python_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// Each line indented by two, as Python's `lstrip`, `splitlines` and `rstrip` leave it.
fn push_doc(out: &mut Text, doc: &Text) {
    let body = doc.trim_start_matches(is_python_space);
    let is_break =
        |it: char| matches!(it, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut after_return = false;
    // Nearly every doc has only plain line ends, which are found much faster.
    let is_plain =
        !body.bytes().fold(false, |found, byte| found | matches!(byte, 0x0b..=0x0d | 0x1c..=0x1e | 0x80..));
    let (mut plain, mut any) = (body.split_inclusive('\n'), body.split_inclusive(is_break));
    let lines: &mut dyn Iterator<Item = &str> = if is_plain { &mut plain } else { &mut any };
    out.push_str(if body.is_empty() { "\n\n" } else { "\n" });
    for line in lines {
        if !std::mem::replace(&mut after_return, line.ends_with('\r')) || line != "\n" {
            let line = line.trim_end_matches(is_python_space);
            out.push_str(if line.is_empty() { "" } else { "  " });
            out.push_slice(doc, doc.range_of(line));
            out.push_str("\n");
        }
    }
}

struct Writer<'a> {
    out: &'a mut Text,
    operator: &'a Operator,
    dialect: Dialect,
}

pub fn push(out: &mut Text, operator: &Operator, older: &[&Operator], dialect: Dialect) {
    let mut writer = Writer { out, operator, dialect };
    writer.gaps(Part::Anything);
    writer.gaps(Part::FunctionBody);
    for doc in [&operator.summary, &operator.doc] {
        match doc {
            Ok(doc) if doc.is_empty() => {}
            Ok(doc) => push_doc(writer.out, doc),
            Err(unknown) if operator.gaps.iter().any(|gap| gap.unknown == *unknown) => {}
            Err(unknown) => writer.notice(unknown),
        }
    }
    writer.version(older);
    if operator.deprecation.is_some() && operator.framework == Framework::Onnx {
        return;
    }
    writer.attributes();
    writer.parameters("Inputs", &operator.inputs, Part::Inputs);
    writer.parameters("Outputs", &operator.outputs, Part::Outputs);
    writer.type_constraints();
}

impl Writer<'_> {
    fn notice(&mut self, unknown: &Unknown) {
        self.out.push_str("\n");
        self.out.push(&crate::unknown(unknown));
        self.out.push_str("\n");
    }

    fn gaps(&mut self, part: Part) {
        let mut gaps: Vec<_> = self.operator.gaps.iter().filter(|gap| gap.part == part).collect();
        gaps.dedup();
        gaps.into_iter().for_each(|gap| self.notice(&gap.unknown));
    }

    fn text(&mut self, text: &Text) {
        if self.operator.framework == Framework::Onnx {
            self.out.push(text);
        } else {
            // A blank line would end the HTML block.
            let entities = [("&", "&amp;"), ("<", "&lt;"), ("\n\n", "<br><br>")];
            self.out.push(
                &entities.iter().fold(text.clone(), |text, (from, to)| text.replace(from, &(*to).into())),
            );
        }
    }

    fn field(&mut self, field: &Known<Text>) {
        match field {
            Ok(text) => self.text(text),
            // Markdown is not read inside the HTML of a list.
            Err(unknown) => self
                .out
                .push_written(&format!("<b>[unknown: {}]</b>", escaped(&unknown.reason)), unknown.span),
        }
    }

    /// A `<dl>`, unless there are no items. `term` writes what follows the name.
    fn list<T>(
        &mut self,
        items: &[T],
        parts: impl Fn(&T) -> (&Text, &Known<Text>),
        term: impl Fn(&mut Self, &T),
    ) {
        for (nth, item) in items.iter().enumerate() {
            let (name, description) = parts(item);
            self.out.push_str(if nth == 0 { "<dl>\n<dt><tt>" } else { "<dt><tt>" });
            self.text(name);
            self.out.push_str("</tt>");
            term(self, item);
            self.out.push_str("</dt>\n<dd>");
            self.field(description);
            self.out.push_str(if nth + 1 == items.len() { "</dd>\n</dl>\n" } else { "</dd>\n" });
        }
    }

    fn version(&mut self, older: &[&Operator]) {
        let operator = self.operator;
        let state = if operator.deprecation.is_some() { "deprecated" } else { "available" };
        match (operator.since_version, &operator.deprecation) {
            _ if operator.experimental => {
                self.out.push_str("\n#### Version\n\nNo versioning maintained for experimental ops.")
            }
            (Some(version), _) => {
                let set = operator_set(operator);
                let _ = writeln!(
                    self.out,
                    "\n#### Version\n\nThis version of the operator has been {state} since version {version} of {set}."
                );
                if !older.is_empty() {
                    let _ = writeln!(
                        self.out,
                        "\nOther versions of this operator: {}",
                        version_links(older.iter().copied())
                    );
                }
            }
            (None, Some(deprecation)) => {
                let since = deprecation
                    .version
                    .map(|version| format!(" since version {version}"))
                    .unwrap_or_default();
                let notice = format!(
                    "This operator has been deprecated{since}. {}",
                    escaped(&deprecation.explanation)
                );
                let _ = writeln!(self.out, "\n#### Version\n\n{}", notice.trim_end());
            }
            (None, None) => {}
        }
    }

    fn attributes(&mut self) {
        let mut attributes: Vec<&Attribute> = self.operator.attributes.iter().collect();
        attributes.order_by_key(|attribute| attribute.name.as_str());
        if !attributes.is_empty() || self.operator.gaps.iter().any(|gap| gap.part == Part::Attributes) {
            self.out.push_str("\n#### Attributes\n\n");
        }
        self.list(&attributes, |it| (&it.name, &it.description), |writer, it| writer.attribute_term(it));
        self.gaps(Part::Attributes);
    }

    fn attribute_term(&mut self, attribute: &Attribute) {
        let type_name = attribute.type_name.clone().map(|name| {
            let prefix = if name.ends_with('s') && self.operator.framework == Framework::Onnx {
                "list of "
            } else {
                ""
            };
            let constraint = attribute.constraint.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
            Text::from(format!("{prefix}{name}{constraint}"))
        });
        self.typed(&type_name);
        let presence = match &attribute.presence {
            Ok(Presence::Optional) => return,
            Ok(Presence::Required) => Ok("required".into()),
            Ok(Presence::Default(value)) => {
                Ok(format!("default is {}", format_default(value, self.dialect)).into())
            }
            Err(unknown) if attribute.type_name.as_ref().err() == Some(unknown) => return,
            Err(unknown) => Err(unknown.clone()),
        };
        self.out.push_str(" (");
        self.field(&presence);
        self.out.push_str(")");
    }

    fn typed(&mut self, type_name: &Known<Text>) {
        if self.operator.framework == Framework::Onnx || !type_name.as_ref().is_ok_and(|name| name.is_empty())
        {
            self.out.push_str(" : ");
            self.field(type_name);
        }
    }

    fn parameters(&mut self, title: &str, parameters: &[Parameter], part: Part) {
        let _ = write!(self.out, "\n#### {title}");
        let (mut least, mut most) = (0_i64, Some(0_i64));
        for parameter in parameters {
            (least, most) = match parameter.arity {
                Arity::Single => (most.unwrap_or(least) + 1, most.map(|most| most + 1)),
                Arity::Optional => (least, most.map(|most| most + 1)),
                Arity::Variadic { min, .. } => {
                    (most.unwrap_or(least).saturating_add(min.min(i32::MAX.into())), None)
                }
            };
        }
        if most != Some(least) && self.operator.knows_all(part) {
            let _ = write!(
                self.out,
                " ({least} - {})",
                most.map_or("&#8734;".into(), |most: i64| most.to_string())
            );
        }
        self.out.push_str("\n\n");
        self.list(parameters, |it| (&it.name, &it.description), Self::parameter_term);
        self.gaps(part);
    }

    fn parameter_term(&mut self, parameter: &Parameter) {
        let arity = match parameter.arity {
            Arity::Single => None,
            Arity::Optional => Some("optional"),
            Arity::Variadic { homogeneous, .. } => {
                Some(if homogeneous { "variadic" } else { "variadic, heterogeneous" })
            }
        };
        let differentiable =
            parameter.differentiable.map(|it| if it { "differentiable" } else { "non-differentiable" });
        let tags: Vec<_> = arity.into_iter().chain(differentiable).collect();
        if !tags.is_empty() {
            let _ = write!(self.out, " ({})", tags.join(", "));
        }
        self.typed(&parameter.type_name);
    }

    fn type_constraints(&mut self) {
        let constraints = &self.operator.type_constraints;
        if self.operator.framework == Framework::Onnx || !constraints.is_empty() {
            self.out.push_str("\n#### Type Constraints\n\n");
        }
        self.list(
            constraints,
            |it| (&it.name, &it.description),
            |writer, constraint| {
                writer.typed(
                    &constraint.types.as_ref().map(|types| types.join(", ").into()).map_err(Clone::clone),
                );
            },
        );
        self.gaps(Part::TypeConstraints);
    }
}
