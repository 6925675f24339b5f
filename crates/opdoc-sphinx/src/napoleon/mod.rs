//! Google and NumPy docstring sections, rewritten as the reStructuredText that `sphinx.ext.napoleon` makes.

mod entries;
mod sections;

use opdoc_source::Text;

use self::entries::{Entry, split_at_colon};
use self::sections::{Section, Style};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub google: bool,
    pub numpy: bool,
    /// Attributes become fields, not entries of their own.
    pub use_ivar: bool,
    /// The docstring is an attribute's or a property's, which may start with `type: `.
    pub is_attribute: bool,
}

/// Sections within the descriptions of a section are rewritten down to this depth.
const NESTING_LIMIT: usize = 8;

pub fn convert(docstring: &Text, options: Options) -> Text {
    let mut lines: Vec<Line> = docstring.split('\n').map(Line::new).collect();
    let mut writer = Rewriter { source: docstring, options, depth: 0, rst: Text::default() };
    let typed =
        lines.first().and_then(|first| split_at_colon(first.words)).filter(|(_, rest)| !rest.is_empty());
    let typed = typed.filter(|(kind, _)| options.is_attribute && options.google && !kind.is_empty());
    if let Some((_, description)) = typed {
        lines[0].words = description;
    }
    writer.body(&lines, 0);
    if let Some((kind, _)) = typed {
        writer.blank();
        writer.line(0, &[":type: ", kind]);
    }
    writer.rst
}

#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    words: &'a str,
}

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Self {
        Self { indent: line.len() - line.trim_start_matches(' ').len(), words: line.trim() }
    }

    fn is_blank(&self) -> bool {
        self.words.is_empty()
    }
}

fn margin(lines: &[Line]) -> usize {
    lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min().unwrap_or(0)
}

struct Rewriter<'a> {
    source: &'a Text,
    options: Options,
    depth: usize,
    rst: Text,
}

impl<'a> Rewriter<'a> {
    /// Writes `lines` with their margin at `indent`, and the sections among them rewritten.
    fn body(&mut self, mut lines: &[Line<'a>], indent: usize) {
        let margin = margin(lines);
        self.depth += 1;
        while let Some(first) = lines.first() {
            let found = (self.depth <= NESTING_LIMIT && first.indent == margin)
                .then(|| sections::at_start(lines, self.options))
                .flatten();
            match found {
                Some((section, style, content)) => {
                    self.blank();
                    self.section(
                        section,
                        style,
                        first.words.trim_end_matches(':'),
                        &lines[content.clone()],
                        indent,
                    );
                    self.blank();
                    lines = &lines[content.end..];
                }
                None => {
                    self.line(indent + first.indent.saturating_sub(margin), &[first.words]);
                    lines = &lines[1..];
                }
            }
        }
        self.depth -= 1;
    }

    fn section(&mut self, section: Section, style: Style, title: &'a str, lines: &[Line<'a>], indent: usize) {
        match section {
            Section::Parameters(field, type_field) => {
                for entry in entries::named(lines, style) {
                    self.parameter(field, type_field, &entry, indent);
                }
            }
            Section::Attributes if self.options.use_ivar => {
                self.section(Section::Parameters("attribute", "vartype"), style, title, lines, indent);
            }
            Section::Attributes => {
                for entry in entries::named(lines, style) {
                    self.line(indent, &[".. attribute:: ", entry.name]);
                    if !entry.kind.is_empty() {
                        self.line(indent + 3, &[":type: ", entry.kind]);
                    }
                    self.blank();
                    self.description(&entry, indent + 3);
                    self.blank();
                }
            }
            Section::Methods => {
                for entry in entries::untyped(lines, style) {
                    self.line(indent, &[".. method:: ", entry.name]);
                    self.blank();
                    self.description(&entry, indent + 3);
                    self.blank();
                }
            }
            Section::Raises(field) => {
                for entry in entries::untyped(lines, style) {
                    let name = entry.name.strip_suffix('`').and_then(|role| role.split_once('`'));
                    self.line(indent, &[":", field, " ", &escaped(name.map_or(entry.name, |it| it.1)), ":"]);
                    self.description(&entry, indent + 3);
                }
            }
            Section::Results(field) => self.results(field, &entries::results(lines, style), indent),
            Section::SeeAlso if style == Style::Numpy && entries::are_names(lines) => {
                self.see_also(lines, indent)
            }
            Section::SeeAlso => self.section(Section::Admonition("seealso"), style, title, lines, indent),
            Section::Admonition(name) => {
                self.line(indent, &[".. ", name, "::"]);
                self.blank();
                self.body(lines, indent + 3);
            }
            Section::Rubric => {
                self.line(indent, &[".. rubric:: ", title]);
                self.blank();
                self.body(lines, indent);
            }
        }
    }

    fn parameter(&mut self, field: &str, type_field: &str, entry: &Entry<'a, '_>, indent: usize) {
        let name = escaped(entry.name);
        self.line(indent, &[":", field, " ", &name, ":"]);
        self.description(entry, indent + 3);
        if !entry.kind.is_empty() {
            self.line(indent, &[":", type_field, " ", &name, ": ", entry.kind]);
        }
    }

    fn results(&mut self, field: &str, entries: &[Entry<'a, '_>], indent: usize) {
        let has_rtype = field == "returns" && entries.len() == 1;
        if entries.iter().any(|entry| !has_rtype || !entry.name.is_empty() || entry.is_described()) {
            self.line(indent, &[":", field, ":"]);
        }
        for entry in entries {
            let kind = if has_rtype { "" } else { entry.kind };
            let tick = if kind.contains('`') { "" } else { "``" };
            let label = match (escaped(entry.name).as_str(), kind) {
                ("", "") => String::new(),
                (name, "") => format!("**{name}**"),
                ("", kind) => format!("{tick}{kind}{tick}"),
                (name, kind) => format!("**{name}** ({tick}{kind}{tick})"),
            };
            let bullet = if entries.len() > 1 { "* " } else { "" };
            if !label.is_empty() {
                self.line(indent + 3, &[bullet, &label, if entry.is_described() { " –" } else { "" }]);
                if entry.starts_with_block() {
                    self.blank();
                }
            }
            self.description(entry, indent + 3 + bullet.len());
        }
        if let [entry] = entries
            && has_rtype
            && !entry.kind.is_empty()
        {
            self.line(indent, &[":rtype: ", entry.kind]);
        }
    }

    fn see_also(&mut self, lines: &[Line<'a>], indent: usize) {
        self.line(indent, &[".. seealso::"]);
        self.blank();
        for entry in entries::untyped(lines, Style::Google) {
            let names = entry.name.split(',').map(str::trim).filter(|name| !name.is_empty());
            let roles =
                names.map(|name| if name.contains('`') { name.into() } else { format!(":py:obj:`{name}`") });
            let dash = if entry.is_described() { " –" } else { "" };
            self.line(indent + 3, &["* ", &roles.collect::<Vec<String>>().join(", "), dash]);
            self.description(&entry, indent + 5);
        }
    }

    fn description(&mut self, entry: &Entry<'a, '_>, indent: usize) {
        if !entry.beside.is_empty() {
            self.line(indent, &[entry.beside]);
        }
        self.body(entry.below, if entry.beside.ends_with("::") { indent + 3 } else { indent });
    }

    /// Parts that are slices of the docstring keep their origins.
    fn line(&mut self, indent: usize, parts: &[&str]) {
        self.rst.push_str(&" ".repeat(indent));
        for part in parts {
            if self.source.as_bytes().as_ptr_range().contains(&part.as_ptr()) {
                self.rst.push_slice(self.source, self.source.range_of(part));
            } else {
                self.rst.push_str(part);
            }
        }
        self.rst.push_str("\n");
    }

    fn blank(&mut self) {
        self.rst.push_str("\n");
    }
}

/// A name such as `*args` or `lambda_`, made safe from inline markup.
fn escaped(name: &str) -> String {
    name.replace("\\*", "*").replace("\\_", "_").replace('*', "\\*").replace('_', "\\_").replace(':', "\\:")
}
