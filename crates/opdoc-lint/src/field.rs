//! An operator's texts, each with what it describes.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;

use opdoc_schema::{Framework, Known, Operator};
use opdoc_source::{Span, Text};

use crate::markup::{Markup, Syntax};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Summary,
    Doc,
    Input,
    Output,
    Attribute,
    TypeConstraint,
}

pub struct Field<'a> {
    pub role: Role,
    /// The parameter or the constraint that it describes.
    pub name: &'a str,
    pub text: &'a Text,
    /// The declaration that it belongs to.
    pub declaration: Span,
    syntax: Syntax,
    markup: OnceCell<Markup>,
}

impl<'a> Field<'a> {
    /// Every text of `operator` that is known.
    pub fn all(operator: &'a Operator) -> Vec<Self> {
        let mut fields = Vec::new();
        let mut push = |role, name: &'a str, text: &'a Known<Text>, declaration| {
            let syntax = match (operator.framework, role) {
                (Framework::Onnx | Framework::Caffe2, Role::Doc) => Syntax::IndentedMarkdown,
                (Framework::Onnx, _) => Syntax::Html,
                _ => Syntax::Markdown,
            };
            let field = |text| Self { role, name, text, declaration, syntax, markup: OnceCell::new() };
            fields.extend(text.as_ref().ok().map(field));
        };
        push(Role::Summary, "", &operator.summary, operator.span);
        push(Role::Doc, "", &operator.doc, operator.span);
        for (role, parameters) in [(Role::Input, &operator.inputs), (Role::Output, &operator.outputs)] {
            parameters.iter().for_each(|it| push(role, &it.name, &it.description, it.span));
        }
        for attribute in &operator.attributes {
            push(Role::Attribute, &attribute.name, &attribute.description, attribute.span);
        }
        for constraint in &operator.type_constraints {
            push(Role::TypeConstraint, &constraint.name, &constraint.description, constraint.span);
        }
        fields
    }

    pub fn is_description(&self) -> bool {
        !matches!(self.role, Role::Summary | Role::Doc)
    }

    /// How a browser ends up reading it. Most texts never need this.
    pub fn markup(&self) -> &Markup {
        self.markup.get_or_init(|| Markup::read(self.text, self.syntax))
    }

    /// Where a part of it was written, or else its declaration.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        self.text.span_of(range).or(self.text.span()).unwrap_or(self.declaration)
    }

    /// What it describes, as in "attribute `axis`".
    pub fn owner(&self) -> String {
        let noun = match self.role {
            Role::Summary | Role::Doc => return "the operator".into(),
            Role::Input => "input",
            Role::Output => "output",
            Role::Attribute => "attribute",
            Role::TypeConstraint => "type constraint",
        };
        format!("{noun} `{}`", self.name)
    }
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Role::Summary => formatter.write_str("the summary"),
            Role::Doc => formatter.write_str("the doc"),
            _ => write!(formatter, "the description of {}", self.owner()),
        }
    }
}

pub fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The name that `text` starts with. It may be empty.
pub fn leading_name(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_name_part).len()]
}

/// The name that `text` ends with. It may be empty.
pub fn trailing_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_part).len()..]
}

/// Whether a list of words holds this one, in any case.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}
