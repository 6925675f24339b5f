//! Auto directives as signatures and docstrings.

use std::sync::Arc;

use opdoc_rst::{Block, Directive, Document, Inline, Role, Syntax};
use opdoc_source::{Diagnostic, Span, Text};
use opdoc_sphinx::{Entry, Kind, Unresolved, autodoc, dialect, domain, napoleon};

use super::objects::{Heading, paragraph};
use super::{Expander, block, remark, type_hints};

/// The code of the diagnostic for an entry that the code certainly lacks.
pub const STALE_ENTRY: &str = "stale-entry";

/// Extensions add options of their own, so only a near miss of one of these is reported.
const OPTIONS: [&str; 12] = [
    "members",
    "undoc-members",
    "private-members",
    "special-members",
    "inherited-members",
    "imported-members",
    "exclude-members",
    "member-order",
    "show-inheritance",
    "no-index",
    "noindex",
    "no-index-entry",
];

impl Expander<'_> {
    pub(super) fn autodoc(&mut self, mut directive: Directive, out: &mut Vec<Block>) {
        self.outside_uses += 1;
        let content = std::mem::take(&mut directive.body);
        if directive.syntax == Syntax::Myst {
            let why = "in MyST an auto directive works only inside an `eval-rst` fence";
            self.diagnostics.push(Diagnostic::warning("unexpanded", why, directive.name_span));
            return self.unexpanded(&directive, why, content, out);
        }
        for option in directive.options.iter().filter(|option| !OPTIONS.contains(&option.name.as_str())) {
            let name = if option.name.ends_with("members") {
                option.name.trim_start_matches("no-")
            } else {
                &option.name
            };
            let near = opdoc_source::nearest(name, OPTIONS);
            if let Some(near) = near.filter(|near| *near != name && near.len().abs_diff(name.len()) <= 1) {
                let message = format!("autodoc has no option `:{}:`; did you mean `:{near}:`?", option.name);
                self.diagnostics.push(Diagnostic::warning("syntax", message, option.span));
            }
        }
        match self.project.autodoc(&directive, &self.scope) {
            Ok(entry) => self.entry(&entry, content, &directive, out),
            Err(unresolved) => {
                let why = self.report(&unresolved, directive.argument.span().unwrap_or(directive.span));
                self.unexpanded(&directive, &why, content, out);
            }
        }
    }

    /// Reports an entry that cannot be expanded, and returns why not.
    pub(super) fn report(&mut self, unresolved: &Unresolved, span: Span) -> String {
        let Unresolved { name, reason, is_stale, .. } = unresolved;
        if self.project.layout.roots.packages.is_empty() {
            let message = "entries are not expanded without the Python that they describe";
            self.diagnostics.push(Diagnostic::note("unexpanded", message, span));
            return "its Python source was not given".into();
        }
        let message = format!("`{name}` is not expanded: {reason}");
        self.diagnostics.push(match is_stale {
            true => Diagnostic::warning(STALE_ENTRY, message, span),
            false => Diagnostic::note("unexpanded", message, span),
        });
        reason.clone()
    }

    /// The entry's name and its own content, with a mark where the docstring would be.
    fn unexpanded(&mut self, directive: &Directive, why: &str, content: Vec<Block>, out: &mut Vec<Block>) {
        let (kind, span) = (autodoc::kind_of(&directive.name).unwrap_or(Kind::Data), directive.span);
        let written = directive.argument.trim();
        if kind == Kind::Module {
            self.module(written, span, out);
            out.push(remark(&format!("Not expanded (`automodule` `{written}`): {why}."), span));
            return out.extend(self.blocks(content));
        }
        let (dotted, rest) = written.split_at(written.find('(').unwrap_or(written.len()));
        let own_module = self.scope.module.as_ref().and_then(|module| domain::within(dotted, module));
        let is_called = rest.is_empty() && matches!(kind, Kind::Function | Kind::Method);
        let heading = Heading {
            kind,
            modifiers: Vec::new(),
            signatures: vec![(
                own_module.unwrap_or(dotted).into(),
                if is_called { "(…)" } else { rest }.into(),
            )],
            module: None,
            annotation: None,
            value: None,
            is_decorator: false,
            is_indexed: true,
            span,
        };
        let mark = remark(&format!("Not expanded (`{}`): {why}.", directive.name), span);
        out.push(self.object(&heading, |this| std::iter::once(mark).chain(this.blocks(content)).collect()));
    }

    fn module(&mut self, name: &str, span: Span, out: &mut Vec<Block>) {
        let directive = Directive::made("module", name.into(), span);
        self.enter_module(&directive);
        out.push(block(directive));
    }

    fn entry(
        &mut self,
        entry: &Arc<Entry>,
        content: Vec<Block>,
        directive: &Directive,
        out: &mut Vec<Block>,
    ) {
        if entry.kind == Kind::Module {
            self.module(&entry.module, directive.span, out);
            return out.extend(self.description(entry, content, directive));
        }
        out.push(match content.is_empty() {
            true => self.kept(entry, |this| this.described(entry, content, directive)),
            false => self.described(entry, content, directive),
        });
    }

    fn described(&mut self, entry: &Entry, content: Vec<Block>, directive: &Directive) -> Block {
        let rests = if entry.signatures.is_empty() { &[String::new()][..] } else { &entry.signatures };
        let heading = Heading {
            kind: entry.kind,
            modifiers: entry.modifiers.clone(),
            signatures: rests.iter().map(|rest| (entry.path.clone(), rest.clone())).collect(),
            module: Some(&entry.module),
            annotation: entry.annotation.as_deref(),
            value: entry.value.as_deref(),
            is_decorator: directive.name == "autodecorator",
            is_indexed: !entry.no_index,
            span: entry.span.unwrap_or(directive.span),
        };
        self.object(&heading, |this| this.description(entry, content, directive))
    }

    /// Bases, docstrings, the directive's own content, then members.
    fn description(&mut self, entry: &Entry, content: Vec<Block>, directive: &Directive) -> Vec<Block> {
        let span = entry.span.unwrap_or(directive.span);
        let mut blocks = Vec::new();
        blocks.extend(names_after("Bases: ", &entry.bases, span));
        blocks.extend(names_after("alias of ", entry.alias_of.as_slice(), span));
        let key = format!("docstring of {}", entry.name);
        // Remarks, and what has no definition, stand at the directive.
        let is_at_directive = entry.span.is_none() || !entry.absent.is_empty() || !entry.unknown.is_empty();
        self.outside_uses += usize::from(is_at_directive || self.open.contains(&key));
        if self.open.contains(&key) {
            return vec![remark("Not expanded again: its docstring leads back to it.", span)];
        }
        self.within(key, entry.doc.iter().map(|doc| doc.len()).sum(), directive.span, |this| {
            for doc in &entry.doc {
                let document = this.docstring(doc, entry.kind);
                blocks.extend(this.with_own_sections(|this| this.document(document)));
            }
            let doubt =
                if entry.doc.is_empty() { "Docstring not shown" } else { "Sphinx may show other text" };
            blocks.extend(entry.doc_unknown.as_ref().map(|why| remark(&format!("{doubt}: {why}."), span)));
            blocks.extend(this.with_own_sections(|this| this.blocks(content)));
            type_hints::merge(entry, &this.project.config, &mut blocks, span);
            for member in &entry.members {
                this.entry(member, Vec::new(), directive, &mut blocks);
            }
        });
        for absent in &entry.absent {
            let why = self.report(absent, directive.argument.span().unwrap_or(directive.span));
            blocks.push(remark(&format!("Not expanded (`{}`): {why}.", absent.name), directive.span));
        }
        for alike in entry.unknown.chunk_by(|a, b| a.reason == b.reason) {
            let named = alike.iter().filter(|it| it.name != entry.name);
            let names: Vec<String> = named.map(|it| format!("`{}`", domain::split(&it.name).1)).collect();
            let which = if names.is_empty() { "more members".into() } else { names.join(", ") };
            blocks
                .push(remark(&format!("Sphinx may also show {which}: {}.", alike[0].reason), directive.span));
        }
        blocks
    }

    pub(super) fn docstring(&self, doc: &Text, kind: Kind) -> Document {
        let config = &self.project.config;
        let has_napoleon = config.may_have_extension("sphinx.ext.napoleon");
        let has_numpydoc = config.has_extension("numpydoc") || config.has_extension("numpydoc.numpydoc");
        let options = napoleon::Options {
            google: has_napoleon && config.flag("napoleon_google_docstring") != Some(false),
            numpy: has_napoleon && config.flag("napoleon_numpy_docstring") != Some(false) || has_numpydoc,
            // Under headings of their own, attributes would swallow the rest of the docstring.
            use_ivar: true,
            is_attribute: matches!(kind, Kind::Attribute | Kind::Data | Kind::Property),
        };
        let converted = (options.google || options.numpy).then(|| napoleon::convert(doc, options));
        dialect::parse(converted.as_ref().unwrap_or(doc), Syntax::Rst)
    }
}

/// A paragraph of references to classes.
fn names_after(words: &str, names: &[String], span: Span) -> Option<Block> {
    let each = names.iter().enumerate().flat_map(|(at, name)| {
        [Inline::Text(if at == 0 { words } else { ", " }.into()), reference(name, span)]
    });
    (!names.is_empty()).then(|| paragraph(each.collect(), span))
}

pub fn reference(target: &str, span: Span) -> Inline {
    Inline::Role(Role { name: "py:obj".into(), raw: target.replace('\\', "\\\\"), span })
}
