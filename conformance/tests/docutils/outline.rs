//! Our tree, in the form in which `outline.py` prints docutils' tree.

use opdoc_rst::{Block, Directive, Inline, Item, Kind, Link, Outline, Prose, Style, Table};

/// `is_foreign` names the directives that neither Sphinx nor docutils has.
pub fn of(blocks: &[Block], is_foreign: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut printer = Printer { lines: Vec::new(), depth: 0, levels: Outline::default(), is_foreign };
    printer.blocks(blocks);
    printer.lines
}

struct Printer<'a> {
    lines: Vec<String>,
    depth: usize,
    levels: Outline,
    is_foreign: &'a dyn Fn(&str) -> bool,
}

impl Printer<'_> {
    fn line(&mut self, text: &str) {
        self.lines.push("  ".repeat(self.depth) + &text.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    fn nested(&mut self, label: &str, inside: impl FnOnce(&mut Self)) {
        self.line(label);
        self.depth += 1;
        inside(self);
        self.depth -= 1;
    }

    fn body(&mut self, label: &str, blocks: &[Block]) {
        self.nested(label, |this| this.blocks(blocks));
    }

    fn verbatim(&mut self, label: &str, text: &str) {
        self.line(label);
        self.lines.extend(text.split('\n').map(|line| format!("{}  |{line}", "  ".repeat(self.depth))));
    }

    fn blocks(&mut self, blocks: &[Block]) {
        blocks.iter().for_each(|block| self.block(block));
    }

    fn block(&mut self, block: &Block) {
        match &block.kind {
            Kind::Heading { adornment, title } => {
                let level = self.levels.level(*adornment);
                self.line(&format!("heading {level} {}", prose(title)));
            }
            Kind::Transition => self.line("transition"),
            Kind::Paragraph(text) => self.line(&format!("paragraph {}", prose(text))),
            Kind::Literal { text, .. } => self.verbatim("literal_block", text),
            Kind::Doctest(text) => self.verbatim("doctest_block", text),
            Kind::Comment(text) => self.verbatim("comment", text),
            Kind::Lines(lines) => self.nested("line_block", |this| {
                lines.iter().for_each(|(_, line)| this.line(&format!("line {}", prose(line))));
            }),
            Kind::Quote { body, attribution } => self.nested("block_quote", |this| {
                this.blocks(body);
                attribution.iter().for_each(|name| this.line(&format!("attribution {}", prose(name))));
            }),
            Kind::List { start, items, .. } => {
                let label = start.map_or("bullet_list".into(), |start| format!("enumerated_list {start}"));
                self.nested(&label, |this| items.iter().for_each(|item| this.body("list_item", item)));
            }
            Kind::Definitions(items) => self.items("definition_list", items),
            Kind::Fields(items) => self.items("field_list", items),
            Kind::Options(items) => self.items("option_list", items),
            Kind::Table(table) => self.nested("table", |this| this.rows(table)),
            Kind::Footnote { body, .. } => self.body("footnote", body),
            Kind::Citation { body, .. } => self.body("citation", body),
            Kind::Target { name, link } => {
                self.line(&format!("target {}|{}", name.as_deref().unwrap_or_default(), address(link)));
            }
            Kind::Substitution { name, .. } => self.line(&format!("substitution {name}")),
            Kind::Directive(directive) => self.directive(directive),
            // docutils keeps malformed text only inside its error message.
            Kind::Malformed(_) | Kind::Html(_) | Kind::FrontMatter(_) => {}
        }
    }

    fn items(&mut self, label: &str, items: &[Item]) {
        self.nested(label, |this| {
            items.iter().for_each(|item| this.body(&format!("item {}", prose(&item.term)), &item.body));
        });
    }

    fn rows(&mut self, table: &Table) {
        for (at, row) in table.rows.iter().enumerate() {
            self.nested(if at < table.header_rows { "header" } else { "row" }, |this| {
                for cell in row {
                    this.body(&format!("cell {}x{}", cell.column_span, cell.row_span), &cell.body);
                }
            });
        }
    }

    fn directive(&mut self, directive: &Directive) {
        let Directive { name, argument, options, content, body, .. } = directive;
        if (self.is_foreign)(name) {
            return self.line(&format!("foreign {name}"));
        }
        let options: String = options.iter().map(|it| format!(" :{}: {}", it.name, it.value)).collect();
        self.nested(&format!("directive {name} {argument}{options}"), |this| {
            if body.is_empty() && !content.is_empty() {
                this.verbatim("literal_block", content);
            }
            let outer = std::mem::take(&mut this.levels);
            this.blocks(body);
            this.levels = outer;
        });
    }
}

fn address(link: &Link) -> &str {
    match link {
        Link::Uri(address) | Link::Name(address) => address,
        Link::Here | Link::Anonymous => "",
    }
}

fn prose(prose: &Prose) -> String {
    inlines(&prose.inlines(&mut Vec::new()))
}

fn inlines(all: &[Inline]) -> String {
    let each = all.iter().map(|inline| match inline {
        Inline::Text(text) => text.clone(),
        Inline::Styled(Style::Strong, content) => format!("<strong {}>", inlines(content)),
        Inline::Styled(_, content) => format!("<emphasis {}>", inlines(content)),
        Inline::Literal(text) => format!("<literal {text}>"),
        Inline::Role(role) => format!("<role {}|{}>", role.name, role.text()),
        Inline::Reference { content, link, .. } => {
            format!("<reference {}|{}>", inlines(content), address(link))
        }
        Inline::Target(text) => format!("<target {text}>"),
        Inline::Footnote { .. } => "<footnote>".into(),
        Inline::Substitution { name, .. } => format!("<substitution_reference {name}>"),
        markdown => panic!("reStructuredText has no {markdown:?}"),
    });
    each.collect()
}
