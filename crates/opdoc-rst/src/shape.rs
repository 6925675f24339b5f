//! What a directive takes, which its syntax alone does not say.

/// Gives the shape of each directive that exists, by its name in lower case.
pub type Dialect = fn(&str) -> Option<Shape>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Without arguments, text after the `::` is content.
    pub arguments: bool,
    /// Without options, a leading field list is content.
    pub options: bool,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Nested,
    Raw,
}

impl Shape {
    /// As `note`.
    pub const BODY: Self = Self { arguments: false, options: true, content: Content::Nested };
    /// As `topic`.
    pub const TITLED_BODY: Self = Self { arguments: true, ..Self::BODY };
    /// As `parsed-literal`.
    pub const RAW: Self = Self { content: Content::Raw, ..Self::BODY };
    /// As `code`, or `image`, which has no content.
    pub const TITLED_RAW: Self = Self { arguments: true, ..Self::RAW };
}

/// The directives of docutils itself.
pub fn docutils(name: &str) -> Option<Shape> {
    Some(match name {
        "attention" | "caution" | "danger" | "error" | "hint" | "important" | "note" | "tip" | "warning"
        | "compound" => Shape::BODY,
        "epigraph" | "highlights" | "pull-quote" | "header" | "footer" => {
            Shape { options: false, ..Shape::BODY }
        }
        "admonition" | "topic" | "sidebar" | "container" | "figure" | "table" | "list-table" | "class" => {
            Shape::TITLED_BODY
        }
        "parsed-literal" | "math" | "line-block" | "sectnum" | "section-numbering" | "target-notes" => {
            Shape::RAW
        }
        "replace" | "meta" | "role" | "date" => Shape { options: false, ..Shape::RAW },
        "code" | "code-block" | "sourcecode" | "image" | "include" | "raw" | "rubric" | "csv-table"
        | "contents" | "unicode" | "default-role" | "title" => Shape::TITLED_RAW,
        _ => return None,
    })
}
