//! What each role shows.

use opdoc_rst::{Inline, Role, Style, normalize_name};
use opdoc_source::Diagnostic;

use super::{Renderer, emphasis, strong};
use crate::markdown::Line;

const PYTHON_ROLES: [&str; 11] =
    ["mod", "func", "data", "const", "class", "meth", "attr", "type", "exc", "obj", "deco"];

/// The words that `inlines` show, with no markup.
pub fn shown_text(inlines: &[Inline]) -> String {
    let words = inlines.iter().map(|inline| match inline {
        Inline::Role(role) if !role.name.is_empty() => {
            let (title, target) = role.title_and_target();
            title.unwrap_or_else(|| short_name(&target).into())
        }
        other => Inline::plain(std::slice::from_ref(other)),
    });
    words.collect()
}

/// A target as it is shown: `~` keeps only its last part, and `!` and `.` only steer the link.
fn short_name(target: &str) -> &str {
    let name = target.trim_start_matches('!');
    match name.strip_prefix('~') {
        Some(name) => name.rsplit(['.', ':']).next().unwrap_or(name),
        None if name.starts_with("..") => name,
        None => name.trim_start_matches('.'),
    }
}

impl Renderer<'_> {
    pub(super) fn role(&mut self, role: &Role, line: &mut Line) {
        let name = if role.name.is_empty() { &self.default_role } else { &role.name };
        let name = self.roles.get(name).unwrap_or(name).clone();
        // `external:` and `external+project:` only say where to look.
        let name =
            name.strip_prefix("external").and_then(|rest| rest.split_once(':')).map_or(&*name, |it| it.1);
        let name = name.strip_prefix("std:").unwrap_or(name);
        if !role.name.starts_with("external") {
            self.check_target(name, role);
        }
        if !self.markup_role(name, role, line) && !self.reference_role(name, role, line) {
            let message = format!("unknown role `{name}`: its text is shown as it is");
            self.diagnostics.push(Diagnostic::note("unknown-role", message, role.span));
            let (title, target) = role.title_and_target();
            line.text(&title.unwrap_or(target));
        }
    }

    /// Only a note, since an extension may generate the page or a docstring define the label.
    fn check_target(&mut self, name: &str, role: &Role) {
        let config = self.context.config;
        if !matches!(name, "doc" | "ref") || config.span.is_none() {
            return;
        }
        let (_, target) = role.title_and_target();
        let (is_found, what) = match name {
            "doc" => (self.context.site.page(&target).is_some(), "page"),
            _ => (
                config.may_have_extension("sphinx.ext.intersphinx") || self.label(&target).is_some(),
                "label",
            ),
        };
        if !is_found && !target.contains(':') && !target.starts_with('!') {
            let message = format!("found no {what} `{target}` in this project");
            self.diagnostics.push(Diagnostic::note("unknown-target", message, role.span));
        }
    }

    /// The roles that only style their text.
    fn markup_role(&mut self, name: &str, role: &Role, line: &mut Line) -> bool {
        let text = role.text();
        match name {
            "" | "title-reference" | "title" | "t" | "emphasis" | "dfn" | "mailheader" | "mimetype"
            | "newsgroup" | "manpage" => line.styled(Style::Emphasis, &Line::of_text(&text)),
            "strong" | "command" | "program" | "makevar" => line.styled(Style::Strong, &Line::of_text(&text)),
            "guilabel" | "menuselection" => {
                let label = text.split("&&").map(without_accelerator).collect::<Vec<_>>().join("&");
                line.append(&strong(&label.replace("-->", "→")));
            }
            "literal" | "regexp" => line.code(&text),
            "code" => line.code(&role.raw),
            "file" | "samp" => line.code(&text),
            "sub-ref" => self.substitution(&text, role.span, line),
            "math" => line.math(&role.raw),
            "sub" | "subscript" => line.tagged("sub", &Line::of_text(&text)),
            "sup" | "superscript" => line.tagged("sup", &Line::of_text(&text)),
            "kbd" => line.tagged("kbd", &Line::of_text(&text)),
            "text" | "raw" | "abbr" | "abbreviation" | "ab" | "acronym" | "ac" => line.text(&text),
            _ => return false,
        }
        true
    }

    /// The roles that are written `target` or `title <target>`.
    fn reference_role(&mut self, name: &str, role: &Role, line: &mut Line) -> bool {
        let (title, target) = role.title_and_target();
        let title = title.as_deref();
        let shown = title.unwrap_or(target.trim_start_matches('!'));
        let (number, fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
        let mut link =
            |words: String, address: String| line.link(&Line::of_text(title.unwrap_or(&words)), &address);
        match name.strip_prefix("py:").unwrap_or(name) {
            name if let Some((address, caption)) = self.context.config.extlink(name) => {
                link(caption.unwrap_or(address).replace("%s", &target), address.replace("%s", &target));
            }
            "pep" | "pep-reference" => {
                link(format!("PEP {number}"), format!("https://peps.python.org/pep-{number:0>4}/{fragment}"))
            }
            "rfc" | "rfc-reference" => {
                link(
                    format!("RFC {number}"),
                    format!("https://datatracker.ietf.org/doc/html/rfc{number}.html{fragment}"),
                );
            }
            "cve" => link(format!("CVE {number}"), format!("https://www.cve.org/CVERecord?id=CVE-{number}")),
            "cwe" => {
                link(format!("CWE {number}"), format!("https://cwe.mitre.org/data/definitions/{number}.html"))
            }
            "ref" | "numref" | "eq" | "any" if let Some((address, caption)) = self.label(&target) => {
                link(caption, address)
            }
            "term" if let Some(address) = self.term_address(&target) => link(target.clone(), address),
            "download" => line.link(&Line::of_code(shown), &self.file_address(&target)),
            "doc" => line.append(&self.document_reference(title, &target)),
            "any" if self.context.site.page(&target).is_some() => {
                line.append(&self.document_reference(title, &target))
            }
            "ref" | "numref" | "eq" | "index" => line.text(shown),
            "term" => line.append(&emphasis(shown)),
            "issue" | "pr" => line.text(title.unwrap_or(&format!("#{}", target.trim_start_matches('#')))),
            "envvar" | "option" | "confval" | "keyword" | "token" => line.code(shown),
            name if name == "any" || PYTHON_ROLES.contains(&name) => {
                self.python_reference(name, title, &target, line)
            }
            name if matches!(name.split_once(':'), Some(("c" | "cpp" | "js" | "rst", _))) => {
                line.code(title.unwrap_or(short_name(&target)));
            }
            _ => return false,
        }
        true
    }

    /// The name as code, linked if this page describes the object.
    pub(super) fn python_reference(
        &mut self,
        role: &str,
        title: Option<&str>,
        target: &str,
        line: &mut Line,
    ) {
        let name = short_name(target);
        let adds_parentheses = self.context.config.flag("add_function_parentheses") != Some(false);
        let words = Line::of_code(&match (title, role) {
            (Some(title), _) => title.into(),
            (None, "func" | "meth") if adds_parentheses => format!("{}()", name.trim_end_matches("()")),
            (None, "deco") => format!("@{name}"),
            (None, _) => name.into(),
        });
        match self.context.objects.find(target.trim_start_matches('~').trim_end_matches("()"), &self.scope) {
            Some(full_name) => line.link(&words, &self.out.link_to(full_name)),
            None => line.append(&words),
        }
    }

    pub(super) fn term_anchor(&mut self, term: &str) {
        self.out.anchor(&format!("term-{}", normalize_name(term)));
    }
}

/// `&Open` marks the key that opens a menu item.
fn without_accelerator(label: &str) -> String {
    label.split("& ").map(|part| part.replace('&', "")).collect::<Vec<_>>().join("& ")
}
