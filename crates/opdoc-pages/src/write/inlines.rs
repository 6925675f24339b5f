//! Running text.

use opdoc_rst::{Directive, Inline, Prose, Syntax, normalize_name};
use opdoc_source::{Diagnostic, Span};
use opdoc_sphinx::dialect;

use super::{Renderer, shown_text};
use crate::index::Footnote;
use crate::limits;
use crate::markdown::Line;

impl<'a> Renderer<'a> {
    pub(super) fn line(&mut self, prose: &Prose) -> Line {
        let mut line = Line::default();
        self.prose(prose, &mut line);
        line
    }

    pub(super) fn prose(&mut self, prose: &Prose, line: &mut Line) {
        for inline in prose.inlines(self.diagnostics).iter() {
            self.inline(inline, line);
        }
    }

    pub(super) fn nested(&mut self, inlines: &[Inline]) -> Line {
        let mut line = Line::default();
        inlines.iter().for_each(|inline| self.inline(inline, &mut line));
        line
    }

    pub(super) fn inline(&mut self, inline: &Inline, line: &mut Line) {
        // A long address can be repeated without end in one paragraph.
        let before = line.len();
        if self.inline_bytes <= limits::MARKDOWN_BYTES {
            self.markup(inline, line);
            self.inline_bytes += line.len().saturating_sub(before);
        }
    }

    fn markup(&mut self, inline: &Inline, line: &mut Line) {
        match inline {
            Inline::Text(text) => line.text(text),
            Inline::Styled(style, content) => line.styled(*style, &self.nested(content)),
            Inline::Literal(code) => line.code(code),
            Inline::Role(role) => self.role(role, line),
            Inline::Reference { content, link, span, .. } => self.reference(content, link, *span, line),
            Inline::Target(words) => {
                self.out.anchor(&normalize_name(words));
                line.text(words);
            }
            Inline::Footnote { label, span } => self.footnote(label, *span, line),
            Inline::Substitution { name, span } => self.substitution(name, *span, line),
            Inline::Image { alt, uri } => line.image(alt, &self.file_address(uri)),
            Inline::Math(tex) => line.math(tex),
            Inline::Html(html) => line.raw(&html.replace('\n', " ")),
            Inline::Break => line.raw("<br>"),
            Inline::Checkbox(is_checked) => line.raw(if *is_checked { "☑ " } else { "☐ " }),
        }
    }

    fn footnote(&mut self, label: &str, span: Span, line: &mut Line) {
        let words = Line::of_text(&format!("[{label}]"));
        if let Some(Footnote { number, label }) = self.context.index.footnote(label, span) {
            return match label {
                Some(label) => line.link(
                    &Line::of_text(&format!("[{label}]")),
                    &self.out.link_to(&format!("note-{number}")),
                ),
                None => line.footnote(&number.to_string()),
            };
        }
        if self.context.index.citations.contains_key(&label.to_lowercase()) {
            return line.link(&words, &self.out.link_to(&label.to_lowercase()));
        }
        // A citation may be on any page.
        if label.starts_with(['#', '*']) || label.bytes().all(|byte| byte.is_ascii_digit()) {
            self.diagnostics.push(Diagnostic::warning(
                "unknown-target",
                format!("no footnote `[{label}]`"),
                span,
            ));
        }
        line.append(&words);
    }

    fn definition(&self, name: &str) -> Option<&'a Directive> {
        let all = &self.context.index.substitutions;
        all.get(name).or_else(|| all.get(&name.to_lowercase())).map(|it| &**it)
    }

    pub(super) fn substitution(&mut self, name: &str, span: Span, line: &mut Line) {
        let Some(definition) = self.definition(name) else {
            if let Some(character) = entity(name).filter(|_| self.has_entities) {
                return line.text(&character);
            }
            if !matches!(name, "version" | "release" | "today") {
                let message = format!("no substitution `|{name}|` is defined where opdoc can read it");
                self.diagnostics.push(Diagnostic::note("unknown-substitution", message, span));
            }
            return line.text(&self.substitution_text(name));
        };
        if self.substituting.iter().any(|open| open == name) {
            let message = format!("the substitution `|{name}|` refers to itself");
            self.diagnostics.push(Diagnostic::error("cycle", message, definition.span));
            return line.text(&format!("|{name}|"));
        }
        if !self.may_substitute(name, span) {
            return line.text(&format!("|{name}|"));
        }
        self.substituting.push(name.into());
        match definition.name.as_str() {
            "replace" => self.prose(&Prose::Rst(definition.content.clone()), line),
            "image" => self.image(definition, name, line),
            "raw" if definition.argument.contains("html") => {
                line.raw(&definition.content.as_str().replace('\n', " "))
            }
            "raw" => {}
            _ => line.text(&self.substitution_text(name)),
        }
        self.substituting.pop();
    }

    /// Counts one use against the limits.
    pub(super) fn may_substitute(&mut self, name: &str, span: Span) -> bool {
        self.substituted_bytes +=
            self.definition(name).map_or(0, |definition| definition.span.len() + definition.content.len());
        let is_within = self.substituting.len() < limits::EXPANSION_DEPTH
            && self.substituted_bytes <= limits::SUBSTITUTED_BYTES;
        if !is_within {
            limits::report(self.diagnostics, limits::too_many_substitutions(span));
        }
        is_within
    }

    /// What a substitution stands for, in plain words.
    pub(super) fn substitution_text(&self, name: &str) -> String {
        let text = match self.definition(name) {
            Some(definition) if definition.name == "unicode" => Some(characters(&definition.argument)),
            Some(definition) if definition.name == "replace" => {
                Some(shown_text(&Prose::Rst(definition.content.clone()).inlines(&mut Vec::new())))
            }
            None if matches!(name, "version" | "release" | "today") => {
                self.context.config.text(name).map(String::from)
            }
            _ => None,
        };
        text.unwrap_or_else(|| format!("|{name}|"))
    }
}

/// docutils names characters as HTML does, and Markdown knows HTML's names.
fn entity(name: &str) -> Option<String> {
    let written = name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then(|| format!("&{name};"))?;
    let blocks = dialect::parse(&written.as_str().into(), Syntax::Myst).blocks;
    let character = Inline::plain(&blocks.first()?.prose().next()?.inlines(&mut Vec::new()));
    (character != written).then_some(character)
}

/// The argument of `unicode`: character codes and plain words, then perhaps a comment.
fn characters(codes: &str) -> String {
    let decode = |code: &str| {
        let lower = code.to_lowercase();
        let digits =
            ["0x", "x", "\\x", "u+", "u", "\\u", "&#x"].iter().find_map(|prefix| lower.strip_prefix(prefix));
        let number =
            digits.map_or(code.parse(), |digits| u32::from_str_radix(digits.trim_end_matches(';'), 16));
        number.ok().and_then(char::from_u32).map_or(code.into(), String::from)
    };
    codes.split_whitespace().take_while(|code| *code != "..").map(decode).collect()
}
