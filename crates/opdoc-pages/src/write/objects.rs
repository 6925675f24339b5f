//! Described objects: a heading that holds the signature, then the description.

use opdoc_rst::{Directive, Kind};
use opdoc_sphinx::Scope;

use super::{Renderer, emphasis, shown_text};
use crate::markdown::Line;

/// A longer signature goes below its heading, where it is set smaller.
const LONGEST_IN_HEADING: usize = 72;

impl Renderer<'_> {
    pub(super) fn python_object(&mut self, object: &Directive) {
        for id in object.options.iter().filter(|option| option.name == "id") {
            self.out.anchor(&id.value);
        }
        let text = |name| object.option(name).map(|value| value.as_str());
        let outer = std::mem::replace(
            &mut self.scope,
            Scope { module: text("module").map(Into::into), class: text("class").map(Into::into) },
        );
        self.described(object, text("label").unwrap_or_default(), text("title"));
        self.scope = outer;
    }

    /// An option, an environment variable, or an object of another language.
    pub(super) fn other_object(&mut self, directive: &Directive) {
        let kind = directive.name.rsplit(':').next().unwrap_or_default();
        let is_named = matches!(kind, "class" | "struct" | "union" | "enum" | "type" | "directive" | "role");
        self.described(directive, if is_named { kind } else { "" }, None);
    }

    fn described(&mut self, directive: &Directive, label: &str, title: Option<&str>) {
        let level = self.object_level.unwrap_or(self.section_level.max(1)) + 1;
        let signatures: Vec<&str> = directive.argument.lines().map(str::trim).collect();
        let first = signatures.first().copied().unwrap_or_default();
        let title = title.filter(|_| signatures.len() > 1 || first.len() > LONGEST_IN_HEADING);
        let mut heading = emphasis(label);
        heading.raw(" ");
        heading.code(title.unwrap_or(first));
        let span = directive.span;
        self.out.heading(level, &heading, span);
        for signature in signatures.iter().skip(usize::from(title.is_none())) {
            self.out.paragraph(&Line::of_code(signature), span);
        }
        for (option, name) in [("type", "Type:"), ("default", "Default:")] {
            if let Some(value) = directive.option(option) {
                let mut line = super::strong(name);
                line.raw(" ");
                line.append(&self.argument_line(value, directive.syntax));
                self.out.paragraph(&line, span);
            }
        }
        let outer = self.object_level.replace(level);
        self.blocks(&directive.body);
        self.object_level = outer;
    }

    pub(super) fn glossary(&mut self, directive: &Directive) {
        for block in &directive.body {
            let Kind::Definitions(items) = &block.kind else {
                self.block(block);
                continue;
            };
            self.items(None, items, false, |this, item| {
                let terms = shown_text(&item.term.inlines(&mut Vec::new()));
                terms.split(", ").for_each(|term| this.term_anchor(term));
                this.definition_item(item);
            });
        }
    }
}
