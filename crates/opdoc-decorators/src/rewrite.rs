//! Edits that leave the rest of the file, comments included, as it was.

use opdoc_python::syntax::ast::token::TokenKind;
use opdoc_python::syntax::ast::{self, Stmt};
use opdoc_python::syntax::{Ranged, Syntax};
use opdoc_source::{Edit, Order, SourceFile};

/// Removes a decorator's lines. Each comment on them gets a line of its own.
pub fn removal(file: &SourceFile, syntax: &Syntax, decorator: &ast::Decorator) -> Edit {
    let (text, at) = (file.text(), usize::from(decorator.start()));
    let (start, end) = (line_start(text, at), next_line(text, decorator.end().into()));
    let tokens = &syntax.tokens()[syntax.tokens().partition_point(|token| usize::from(token.start()) < at)..];
    let within = tokens.iter().take_while(|token| usize::from(token.start()) < end);
    let comments = within.filter(|token| token.kind() == TokenKind::Comment);
    let kept = comments.map(|comment| format!("{}{}\n", &text[start..at], &text[comment.range()]));
    Edit { span: file.span(start..end), text: kept.collect() }
}

/// Adds the statements that the file lacks, below the last import before `first_use`.
pub fn insertion(
    file: &SourceFile,
    syntax: &Syntax,
    mut statements: Vec<String>,
    first_use: u32,
) -> Option<Edit> {
    let text = file.text();
    let is_import = |statement: &&Stmt| matches!(statement, Stmt::Import(_) | Stmt::ImportFrom(_));
    let imports = || syntax.body().iter().filter(is_import);
    statements.order();
    statements.dedup();
    statements.retain(|wanted| imports().all(|import| text[import.range()] != *wanted));

    let (before, after) =
        syntax.body().split_at(syntax.body().partition_point(|it| u32::from(it.end()) <= first_use));
    let at = match before.iter().rfind(is_import) {
        Some(import) => {
            let tokens = syntax.tokens().iter().skip_while(|token| token.start() < import.end());
            tokens
                .filter(|token| token.kind() == TokenKind::Newline)
                .map(|token| token.end().into())
                .next()?
        }
        None => line_start(text, after.first()?.start().into()),
    };
    let lines: String = statements.iter().map(|statement| format!("{statement}\n")).collect();
    (!lines.is_empty()).then(|| Edit { span: file.span(at..at), text: lines })
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |len| at + len + 1)
}
