//! Replaces what a page only points at (files, Python objects) with the blocks that it stands for.
//!
//! Afterwards all prose is parsed, each heading states its level, and each object is an [`OBJECT`].

mod autodoc;
mod autosummary;
mod files;
mod glossary;
mod kept;
mod listing;
mod objects;
mod substitutions;
mod tables;
mod tags;
mod type_hints;

use std::sync::Arc;

use opdoc_rst::{
    Adornment, Block, Directive, DirectiveOption, Document, Kind, NESTING_LIMIT, Outline, Prose, Syntax,
};
use opdoc_source::{Diagnostic, SourceFile, Span, Text};
use opdoc_sphinx::{Name, Project, Scope, dialect, domain};

pub use self::autodoc::STALE_ENTRY;
pub use self::objects::OBJECT;
use crate::limits;

/// A directive that no page can write, whose argument is a remark of ours.
pub const REMARK: &str = "opdoc remark";

/// The blocks, and the full names of the objects that they describe.
pub fn page(
    project: &mut Project,
    page: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Block>, Vec<Name>) {
    let around = |setting| project.config.text(setting).filter(|_| dialect::syntax_of(page) == Syntax::Rst);
    let [prolog, epilog] = ["rst_prolog", "rst_epilog"]
        .map(|setting| dialect::parse(&around(setting).unwrap_or_default().into(), Syntax::Rst).blocks);
    let mut document = crate::needs::take_parse(page);
    drop_metadata(&mut document.blocks, project.config.span.is_some());
    let mut expander = Expander {
        substitutions: substitutions::defined(&project.config, &document),
        scope: project.first_scope(),
        project,
        page,
        diagnostics,
        objects: Vec::new(),
        sections: Sections::default(),
        depth: 0,
        open: vec![page.path().into()],
        expanded_bytes: 0,
        outside_uses: 0,
    };
    let mut blocks = expander.blocks(prolog);
    blocks.extend(expander.document(document));
    blocks.extend(expander.blocks(epilog));
    (blocks, expander.objects)
}

/// A field list at the very top is for the builder. Outside a project only Sphinx's own fields surely are.
fn drop_metadata(blocks: &mut [Block], is_in_project: bool) {
    let first = blocks.iter_mut().find(|block| !matches!(block.kind, Kind::Comment(_) | Kind::Target { .. }));
    if let Some(Block { kind: Kind::Fields(items), .. }) = first {
        let is_for_sphinx =
            |name: &str| matches!(name, "orphan" | "tocdepth" | "nosearch" | "no-search" | "nocomments");
        items.retain(|item| !is_in_project && !matches!(&item.term, Prose::Rst(name) if is_for_sphinx(name)));
    }
}

struct Expander<'a> {
    /// MyST's `{{ name }}`.
    substitutions: substitutions::Definitions,
    project: &'a mut Project,
    page: &'a SourceFile,
    diagnostics: &'a mut Vec<Diagnostic>,
    objects: Vec<Name>,
    scope: Scope,
    sections: Sections,
    depth: usize,
    /// The files and docstrings that are being expanded, outermost first.
    open: Vec<String>,
    expanded_bytes: usize,
    /// Counts what is taken from the page, from a file or from another directive, which any edit may change.
    outside_uses: usize,
}

#[derive(Default)]
struct Sections {
    outline: Outline,
    /// The level below which this outline starts.
    base: usize,
    current: usize,
}

impl Expander<'_> {
    fn document(&mut self, document: Document) -> Vec<Block> {
        self.diagnostics.extend(document.diagnostics);
        self.blocks(document.blocks)
    }

    fn blocks(&mut self, blocks: Vec<Block>) -> Vec<Block> {
        let mut expanded = Vec::with_capacity(blocks.len());
        self.depth += 1;
        for Block { mut kind, span } in blocks {
            if let Kind::Directive(directive) = kind {
                self.directive(Arc::unwrap_or_clone(directive), &mut expanded);
            } else {
                self.contents(&mut kind);
                expanded.push(Block { kind, span });
            }
        }
        self.depth -= 1;
        expanded
    }

    fn in_place(&mut self, blocks: &mut Vec<Block>) {
        *blocks = self.blocks(std::mem::take(blocks));
    }

    fn contents(&mut self, kind: &mut Kind) {
        match kind {
            Kind::Heading { adornment, title } => {
                let Sections { outline, base, current } = &mut self.sections;
                let level = *base + outline.level(*adornment);
                *current = if let Adornment::Level(_) = adornment { level } else { level.min(*current + 1) };
                *adornment = Adornment::Level(u8::try_from(*current).unwrap_or(u8::MAX));
                self.prose(title);
            }
            Kind::Paragraph(prose) => self.prose(prose),
            Kind::Lines(lines) => lines.iter_mut().for_each(|(_, line)| self.prose(line)),
            Kind::Quote { body, attribution } => {
                self.in_place(body);
                attribution.iter_mut().for_each(|name| self.prose(name));
            }
            Kind::List { items, .. } => items.iter_mut().for_each(|item| self.in_place(item)),
            Kind::Definitions(items) => items.iter_mut().for_each(|item| {
                self.prose(&mut item.term);
                self.in_place(&mut item.body);
            }),
            Kind::Fields(items) | Kind::Options(items) => {
                items.iter_mut().for_each(|item| self.in_place(&mut item.body))
            }
            Kind::Table(table) => {
                table.rows.iter_mut().flatten().for_each(|cell| self.in_place(&mut cell.body))
            }
            Kind::Footnote { body, .. } | Kind::Citation { body, .. } => self.in_place(body),
            _ => {}
        }
    }

    fn prose(&mut self, prose: &mut Prose) {
        match prose {
            Prose::Rst(_) => *prose = Prose::Parsed(prose.inlines(self.diagnostics).into_owned()),
            Prose::Parsed(_) if self.substitutions.is_empty() => {}
            Prose::Parsed(inlines) => *inlines = self.substitute(std::mem::take(inlines)),
        }
    }

    fn directive(&mut self, mut directive: Directive, out: &mut Vec<Block>) {
        match directive.name.trim_start_matches("py:") {
            _ if !directive.known && !reads_as_prose(&directive) => directive.body.clear(),
            _ if !directive.known => {}
            "only" if !tags::holds(&directive.argument) => return,
            "todo"
                if self.project.config.span.is_some()
                    && self.project.config.flag("todo_include_todos") != Some(true) =>
            {
                return;
            }
            "only" | "ifconfig" => return out.extend(self.blocks(directive.body)),
            "include" | "mdinclude" | "literalinclude" => return self.include(directive, out),
            "raw" | "csv-table" if directive.option("file").or(directive.option("url")).is_some() => {
                return self.load_content(directive, out);
            }
            "csv-table" | "glossary" if self.depth > NESTING_LIMIT => return self.refuse(directive.span),
            "csv-table" => put_table(tables::from_csv(&directive), &mut directive),
            "list-table" => match tables::from_list(&mut directive) {
                Some(table) => put_table(table, &mut directive),
                None => {
                    let message = "a `list-table` holds one list of rows, each a list of cells";
                    self.diagnostics.push(Diagnostic::warning("syntax", message, directive.name_span));
                }
            },
            "glossary" => directive.body = glossary::entries(&directive),
            "autosummary" => return self.autosummary(&directive, out),
            "module" | "currentmodule" => self.enter_module(&directive),
            name if let Some(kind) = domain::kind_of(name) => {
                return self.written_object(kind, directive, out);
            }
            name if opdoc_sphinx::autodoc::kind_of(name).is_some() => return self.autodoc(directive, out),
            _ => {}
        }
        self.in_place(&mut directive.body);
        out.push(block(directive));
    }

    /// Runs `expand` on text that comes from elsewhere, unless that would pass a limit.
    fn within(&mut self, name: String, bytes: usize, span: Span, expand: impl FnOnce(&mut Self)) {
        // Even an empty file costs time to include.
        self.expanded_bytes += bytes + 256;
        if self.open.len() > limits::EXPANSION_DEPTH
            || self.depth > NESTING_LIMIT
            || self.expanded_bytes > limits::EXPANDED_BYTES
        {
            return self.refuse(span);
        }
        self.open.push(name);
        expand(self);
        self.open.pop();
    }

    fn refuse(&mut self, span: Span) {
        self.outside_uses += 1;
        limits::report(self.diagnostics, limits::too_much_expanded(span));
    }

    /// Runs `expand` with the adornments of headings counted afresh, below the current section.
    fn with_own_sections<T>(&mut self, expand: impl FnOnce(&mut Self) -> T) -> T {
        let current = self.sections.current;
        let outer =
            std::mem::replace(&mut self.sections, Sections { base: current, current, ..Sections::default() });
        let expanded = expand(self);
        self.sections = outer;
        expanded
    }
}

/// Whether the content of an unknown directive is likelier text than code.
fn reads_as_prose(directive: &Directive) -> bool {
    let is = |test: fn(&Kind) -> bool| directive.body.iter().any(|block| test(&block.kind));
    let is_code = |line: &str| {
        !line.starts_with([' ', '>'])
            && (line.ends_with([';', '{', '}', '(']) || line.contains(" = ") || line.contains("->"))
    };
    is(|kind| matches!(kind, Kind::Directive(_) | Kind::Fields(_) | Kind::Table(_)))
        || !is(|kind| {
            matches!(kind, Kind::Malformed(_) | Kind::Quote { .. } | Kind::Definitions(_) | Kind::Comment(_))
        }) && !directive.content.lines().any(is_code)
}

fn put_table(table: opdoc_rst::Table, directive: &mut Directive) {
    directive.name = "table".into();
    directive.body = vec![Block { kind: Kind::Table(table), span: directive.span }];
}

fn block(directive: Directive) -> Block {
    Block { span: directive.span, kind: Kind::Directive(Arc::new(directive)) }
}

fn option(name: &str, value: impl Into<Text>) -> DirectiveOption {
    DirectiveOption { name: name.into(), value: value.into(), span: Span::default() }
}

fn remark(words: &str, span: Span) -> Block {
    block(Directive::made(REMARK, words.into(), span))
}
