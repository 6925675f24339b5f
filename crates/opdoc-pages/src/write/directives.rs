//! What each directive shows.

use opdoc_rst::{Directive, Inline, Kind, Prose, Style, Syntax};
use opdoc_source::{Diagnostic, Text};
use opdoc_sphinx::dialect;

use super::fields::capitalised;
use super::{Renderer, emphasis, strong};
use crate::index::anchor_name;
use crate::markdown::Line;

impl Renderer<'_> {
    pub(super) fn directive(&mut self, directive: &Directive) {
        if let Some(name) = anchor_name(directive) {
            self.out.anchor(&name);
        }
        let argument = directive.argument.trim();
        let first_word = argument.split_whitespace().next();
        match directive.name.as_str() {
            _ if !directive.known => self.unknown(directive),
            name @ ("note" | "tip" | "important" | "warning" | "caution") if self.out.is_at_top() => {
                self.out.open_quote();
                self.out.written("", &format!("[!{}]", name.to_uppercase()), "", directive.name_span);
                if !matches!(directive.body.first().map(|first| &first.kind), Some(Kind::Paragraph(_))) {
                    self.out.end_block();
                }
                self.blocks(&directive.body);
                self.out.close();
            }
            name @ ("note" | "tip" | "important" | "warning" | "caution" | "attention" | "danger"
            | "error" | "hint" | "todo") => self.aside(&capitalised(name).into(), directive),
            "seealso" => self.aside(&"See also".into(), directive),
            "admonition" | "topic" | "sidebar" | "card" | "grid-item-card" | "dropdown" => {
                self.aside(&directive.argument, directive);
            }
            "rubric" | "centered" | "table" | "tab" | "tab-item" | "group-tab" => {
                self.title(&directive.argument, directive);
                self.blocks(&directive.body);
            }
            "versionadded" => self.version("Added in", directive),
            "versionchanged" => self.version("Changed in", directive),
            "versionremoved" => self.version("Removed in", directive),
            "deprecated" => self.version("Deprecated since", directive),
            "code" | "code-block" | "sourcecode" | "code-tab" | "code-cell" => {
                self.code_directive(directive, first_word)
            }
            name @ ("plot" | "graphviz" | "mermaid" | "inheritance-diagram")
                if directive.content.is_empty() =>
            {
                self.remark(&format!("Not drawn (`{name}`): `{argument}`"), directive.span);
            }
            "productionlist" => self.out.fence("", &directive.argument),
            "epigraph" | "highlights" | "pull-quote" => {
                self.out.open_quote();
                self.blocks(&directive.body);
                self.out.close();
            }
            "include" => self.has_entities = true,
            "doctest" | "testcode" | "ipython" | "jupyter-execute" | "plot" => {
                self.code_directive(directive, Some("python"))
            }
            "testoutput" => self.code_directive(directive, Some("text")),
            "graphviz" | "graph" | "digraph" => self.code_directive(directive, Some("dot")),
            "mermaid" => self.code_directive(directive, Some("mermaid")),
            "parsed-literal" | "line-block" => self.parsed_literal(directive),
            "math" => self.math(directive),
            "image" | "figure" => self.figure(directive),
            "raw" if argument.split_whitespace().any(|format| format == "html") => {
                self.html(&directive.content)
            }
            "toctree" => self.toctree(directive),
            "contents" => self.contents(directive),
            "highlight" => self.language = first_word.unwrap_or("default").into(),
            "default-role" => self.default_role = argument.to_lowercase(),
            "role" => {
                let definition = directive.content.lines().next().unwrap_or_default().to_lowercase();
                let (name, base) = definition.split_once('(').unwrap_or((&definition, "text"));
                self.roles.insert(name.trim().into(), base.trim_end_matches(')').trim().into());
            }
            crate::expand::REMARK => self.remark(argument, directive.span),
            crate::expand::OBJECT => self.python_object(directive),
            "module" | "py:module" | "currentmodule" | "py:currentmodule" => {
                self.scope.enter_module(argument);
                self.out.anchor(argument);
                self.blocks(&directive.body);
            }
            "glossary" => self.glossary(directive),
            "describe" | "object" | "option" | "cmdoption" | "envvar" | "confval" => {
                self.other_object(directive)
            }
            name if name.contains(':') && !name.contains("namespace") && !name.ends_with(":module") => {
                self.other_object(directive);
            }
            // Containers show their content. The rest have none: they only instruct a builder.
            _ => self.blocks(&directive.body),
        }
    }

    /// An argument or an option that holds inline markup.
    pub(super) fn argument_line(&mut self, text: &Text, syntax: Syntax) -> Line {
        let blocks = if syntax == Syntax::Myst { dialect::parse(text, syntax).blocks } else { Vec::new() };
        match blocks.first().map(|first| &first.kind) {
            Some(Kind::Paragraph(prose)) => self.line(prose),
            _ => self.line(&Prose::Rst(text.clone())),
        }
    }

    pub(super) fn title(&mut self, title: &Text, directive: &Directive) {
        let words = self.argument_line(title, directive.syntax);
        let is_styled = words.as_str().starts_with('*');
        self.out.paragraph(
            &if is_styled { words } else { Line::of_styled(Style::Strong, &words) },
            directive.span,
        );
    }

    fn aside(&mut self, title: &Text, directive: &Directive) {
        self.out.open_quote();
        self.title(title, directive);
        if let Some(subtitle) = directive.option("subtitle") {
            self.title(subtitle, directive);
        }
        self.blocks(&directive.body);
        self.out.close();
    }

    /// The argument is the version, and then perhaps the first paragraph.
    fn version(&mut self, what: &str, directive: &Directive) {
        let argument = &directive.argument;
        let (version, words) = argument.split_once(char::is_whitespace).unwrap_or((argument, &argument[..0]));
        let stop = if words.is_empty() && directive.body.is_empty() { '.' } else { ':' };
        let mut label = emphasis(&format!("{what} version {version}{stop}"));
        if words.is_empty() {
            return self.blocks_after(label, " ", directive.span, &directive.body);
        }
        label.raw(" ");
        label.append(&self.argument_line(&argument.slice(argument.range_of(words.trim())), directive.syntax));
        self.out.paragraph(&label, directive.span);
        self.blocks(&directive.body);
    }

    fn figure(&mut self, directive: &Directive) {
        let mut line = Line::default();
        self.image(directive, "", &mut line);
        self.out.paragraph(&line, directive.span);
        match directive.body.split_first() {
            Some((first, legend)) if let Kind::Paragraph(caption) = &first.kind => {
                let words = self.line(caption);
                let is_styled =
                    caption.inlines(&mut Vec::new()).iter().any(|it| matches!(it, Inline::Styled(..)));
                self.out.paragraph(
                    &if is_styled { words } else { Line::of_styled(Style::Emphasis, &words) },
                    first.span,
                );
                self.blocks(legend);
            }
            _ => self.blocks(&directive.body),
        }
    }

    pub(super) fn image(&mut self, directive: &Directive, name: &str, line: &mut Line) {
        let uri: String = directive.argument.lines().map(str::trim).collect();
        let mut image = Line::default();
        image.image(directive.option("alt").map_or(name, Text::as_str), &self.file_address(&uri));
        let target = directive.option("target").map(|target| opdoc_rst::link(target));
        match target.and_then(|link| self.address(&link, directive.span)) {
            Some(address) => line.link(&image, &address),
            None => line.append(&image),
        }
    }

    fn unknown(&mut self, directive: &Directive) {
        let name = &directive.name;
        let near = opdoc_source::nearest(name, COMMON.split(' ').filter(|it| name.starts_with(&it[..1])))
            .map(|near| format!("; did you mean `{near}`?"));
        let message = format!(
            "unknown directive `{name}`{}",
            near.as_deref().unwrap_or(": its content is shown as it is")
        );
        self.diagnostics.push(Diagnostic::note("unknown-directive", message, directive.name_span));
        let mut label = strong("Unknown directive");
        label.raw(" ");
        label.code(name);
        let options = directive.options.iter().map(|option| format!(":{}: {}", option.name, option.value));
        for part in
            std::iter::once(directive.argument.to_string()).chain(options).filter(|part| !part.is_empty())
        {
            label.raw(" ");
            label.code(part.trim());
        }
        self.out.open_quote();
        self.out.paragraph(&label, directive.span);
        if directive.body.is_empty() && !directive.content.is_empty() {
            self.out.fence("", &directive.content);
        }
        self.blocks(&directive.body);
        self.out.close();
    }
}

/// The directives that a misspelt one most likely means.
const COMMON: &str = "admonition attribute autoattribute autoclass autodata autoexception autofunction automethod \
                      automodule autosummary class code-block contents csv-table currentmodule deprecated figure \
                      function image important include list-table literalinclude math method module note rubric \
                      seealso toctree versionadded versionchanged warning";
