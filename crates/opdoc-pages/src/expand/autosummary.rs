//! `autosummary` as a table of names and first sentences.

use opdoc_rst::{Block, Cell, Directive, Inline, Kind, Prose, Style, Table};
use opdoc_sphinx::Entry;
use opdoc_sphinx::domain::split;

use super::Expander;
use super::autodoc::reference;
use super::objects::paragraph;

/// Sphinx cuts a signature so that the name and it fit in this many characters.
const ITEM_WIDTH: usize = 50;

impl Expander<'_> {
    pub(super) fn autosummary(&mut self, directive: &Directive, out: &mut Vec<Block>) {
        self.outside_uses += 1;
        let row = |name, summary, span| {
            vec![
                Cell::single(0, vec![paragraph(name, span)]),
                Cell::single(1, vec![paragraph(summary, span)]),
            ]
        };
        let words = |words: &str| vec![Inline::Text(words.into())];
        let mut rows = vec![row(words("Name"), words("Summary"), directive.span)];
        let style = directive.option("signatures").map_or("long", |style| style.as_str());
        let style = if directive.option("nosignatures").is_some() { "none" } else { style };
        for opdoc_sphinx::autosummary::Item { name, is_shortened, span } in
            opdoc_sphinx::autosummary::items(directive)
        {
            let (span, shown) =
                (span.unwrap_or(directive.span), if is_shortened { split(name).1 } else { name });
            rows.push(match self.project.summary(name, &self.scope) {
                Ok(entry) => {
                    let arguments = entry.signatures.first().map(|signature| match style {
                        "none" => String::new(),
                        "short" => if signature.starts_with("()") { "()" } else { "(…)" }.into(),
                        _ => abridged(signature, ITEM_WIDTH.saturating_sub(shown.len()).max(10)),
                    });
                    let link = reference(
                        &format!("{shown}{} <{}>", arguments.unwrap_or_default(), entry.name),
                        span,
                    );
                    row(vec![link], self.first_sentence(&entry), span)
                }
                Err(unresolved) => {
                    let mark =
                        words(&format!("Not expanded: {}.", self.report(&unresolved, span).replace('`', "")));
                    row(
                        vec![Inline::Literal(shown.into())],
                        vec![Inline::Styled(Style::Emphasis, mark)],
                        span,
                    )
                }
            });
        }
        if rows.len() > 1 {
            let table = Table { columns: 2, header_rows: 1, rows, alignments: Vec::new() };
            out.push(Block { kind: Kind::Table(table), span: directive.span });
        }
    }

    fn first_sentence(&self, entry: &Entry) -> Vec<Inline> {
        if let Some(other) = &entry.alias_of {
            return vec![Inline::Text("alias of ".into()), Inline::Literal(other.clone())];
        }
        let Some(doc) = entry.doc.first() else { return Vec::new() };
        let opening = self.docstring(&doc.slice(0..doc.find("\n\n").unwrap_or(doc.len())), entry.kind);
        let Some(prose) = opening.blocks.first().and_then(|first| first.prose().next()) else {
            return Vec::new();
        };
        let mut inlines = Prose::inlines(prose, &mut Vec::new()).into_owned();
        inlines.retain(|inline| !matches!(inline, Inline::Footnote { .. }));
        for at in 0..inlines.len() {
            if let Inline::Text(text) = &mut inlines[at]
                && let Some(end) = sentence_end(text)
            {
                text.truncate(end);
                inlines.truncate(at + 1);
                break;
            }
        }
        inlines
    }
}

fn sentence_end(text: &str) -> Option<usize> {
    let mut ends = text.match_indices('.').map(|(at, _)| at + 1);
    ends.find(|end| {
        let is_abbreviation =
            ["et al.", "e.g.", "i.e.", "vs."].iter().any(|short| text[..*end].ends_with(short));
        text[*end..].starts_with(char::is_whitespace) && !is_abbreviation
    })
}

/// `(a, b: int = 1) -> str` as `(a[, b])`, in about `width` characters.
fn abridged(signature: &str, width: usize) -> String {
    let parameters = parameters(signature);
    let required: Vec<&str> = parameters.iter().take_while(|it| !it.1).map(|(name, _)| *name).collect();
    let optional: Vec<&str> = parameters.iter().filter(|it| it.1).map(|(name, _)| *name).collect();
    let mut shown = joined(&required, width - 2);
    if !optional.is_empty() && shown.is_empty() {
        shown = format!("[{}]", joined(&optional, width - 4));
    } else if !optional.is_empty() && shown.len() + 9 < width {
        shown = format!("{shown}[, {}]", joined(&optional, width - shown.len() - 6));
    }
    format!("({shown})")
}

/// As many names as fit, then `...`.
fn joined(names: &[&str], width: usize) -> String {
    if names.join(", ").len() <= width {
        return names.join(", ");
    }
    let mut used = 0;
    let fitting = names.iter().copied().take_while(|name| {
        used += name.len() + 2;
        used + 3 < width
    });
    fitting.chain(["..."]).collect::<Vec<_>>().join(", ")
}

/// Each parameter's name, and whether it has a default.
fn parameters(signature: &str) -> Vec<(&str, bool)> {
    let (mut found, mut start, mut depth, mut quote, mut has_default) = (Vec::new(), 0, 0, None, false);
    for (at, character) in signature.char_indices() {
        match character {
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != character),
            '\'' | '"' => quote = Some(character),
            '(' if depth == 0 => (depth, start) = (1, at + 1),
            '(' | '[' | '{' => depth += 1,
            '=' if depth == 1 => has_default = true,
            ',' | ')' if depth == 1 && start > 0 => {
                let name = signature[start..at].split([':', '=']).next().unwrap_or_default().trim();
                found.extend((!name.is_empty()).then_some((name, std::mem::take(&mut has_default))));
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::abridged;

    #[test]
    fn abridges_as_sphinx_does() {
        assert_eq!(abridged("(a, b: dict[str, int] = {}, c=',') -> int", 30), "(a[, b, c])");
        assert_eq!(abridged("(a=1, **rest)", 30), "([a])");
        assert_eq!(abridged("(alpha, beta, gamma, delta)", 20), "(alpha, beta, ...)");
    }
}
