//! Code and formulas.

use opdoc_rst::{Directive, Inline, Prose};
use opdoc_source::Text;

use super::{Renderer, shown_text};

impl Renderer<'_> {
    /// Without a language, that of the last `highlight` directive.
    pub(super) fn code(&mut self, language: Option<&str>, code: &Text) {
        let is_session = code.starts_with(">>>");
        let language = match language.unwrap_or(&self.language) {
            "default" | "python" | "python3" | "py" | "pycon" | "pycon3" if is_session => "pycon",
            "default" | "python3" | "ipython" | "ipython3" => "python",
            "none" | "text" | "math" => "",
            other => other,
        };
        if language == "pycon" {
            self.out.fence(language, &without_doctest_flags(code));
        } else {
            self.out.fence(language, code);
        }
    }

    /// A directive whose content is code.
    pub(super) fn code_directive(&mut self, directive: &Directive, language: Option<&str>) {
        if directive.option("hide").is_some() {
            return;
        }
        if let Some(caption) = directive.option("caption") {
            self.title(caption, directive);
        }
        if !directive.content.is_empty() {
            self.code(language, &dedented(&directive.content));
        }
    }

    /// Markdown's code has no markup inside it, so only the words are kept.
    pub(super) fn parsed_literal(&mut self, directive: &Directive) {
        let mut words = String::new();
        for inline in Prose::Rst(directive.content.clone()).inlines(self.diagnostics).iter() {
            match inline {
                Inline::Substitution { name, span } if self.may_substitute(name, *span) => {
                    words += &self.substitution_text(name);
                }
                other => words += &shown_text(std::slice::from_ref(other)),
            }
        }
        self.out.fence("", &Text::written(&words, directive.span));
    }

    /// Blank lines part one equation from the next.
    pub(super) fn math(&mut self, directive: &Directive) {
        let mut content = directive.argument.clone();
        content.push_str("\n\n");
        content.push(&directive.content);
        for equation in content.split("\n\n").map(str::trim).filter(|equation| !equation.is_empty()) {
            let is_aligned = equation.contains("\\\\") && !equation.starts_with("\\begin")
                || equation.contains('&') && !equation.contains("\\begin");
            let mut tex = Text::from(if is_aligned { "\\begin{aligned}\n" } else { "" });
            tex.push_slice(&content, content.range_of(equation));
            tex.push_str(if is_aligned { "\n\\end{aligned}" } else { "" });
            self.out.fence("math", &tex);
        }
    }
}

fn map_lines(text: &Text, keep: impl Fn(&str) -> &str) -> Text {
    let mut kept = Text::default();
    for (at, line) in opdoc_rst::lines_of(text).enumerate() {
        kept.push_str(if at > 0 { "\n" } else { "" });
        kept.push_slice(text, text.range_of(keep(line)));
    }
    kept
}

fn without_doctest_flags(session: &Text) -> Text {
    map_lines(session, |line| match line.rsplit_once('#') {
        _ if line.trim() == "<BLANKLINE>" => &line[..0],
        Some((code, comment)) if comment.trim_start().starts_with("doctest:") => code.trim_end(),
        _ => line,
    })
}

fn dedented(code: &Text) -> Text {
    let indents = opdoc_rst::lines_of(code).filter_map(|line| line.bytes().position(|byte| byte != b' '));
    let shared = indents.min().unwrap_or(0);
    map_lines(code, |line| &line[shared.min(line.len())..])
}
