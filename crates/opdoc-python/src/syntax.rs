//! Python text to a syntax tree whose depth is bounded, so that recursing over it is safe.

use opdoc_source::{Diagnostic, SourceFile, Span};
pub use ruff_python_ast as ast;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{ModModule, PythonVersion, Stmt};
use ruff_python_parser::{Mode, ParseErrorType, ParseOptions, Parsed, lexer, parse_unchecked};
pub use ruff_text_size::Ranged;

/// Brackets and blocks inside one another.
pub const NESTING_LIMIT: u16 = 100;
/// Operators, calls and attributes in one chain. The parser loops over these, but the tree nests.
pub const CHAIN_LIMIT: usize = 1000;
/// Tokens in a file. Each takes over a hundred bytes.
const TOKEN_LIMIT: usize = 2_000_000;
/// Later errors are mostly echoes of the first.
const ERRORS_SHOWN: usize = 5;

/// What could be parsed of a file.
pub struct Syntax {
    parsed: Option<Parsed<ModModule>>,
    /// Syntax errors, limits that were passed, and the file's own fault.
    pub diagnostics: Vec<Diagnostic>,
}

impl Syntax {
    pub fn body(&self) -> &[Stmt] {
        self.parsed.as_ref().map_or(&[], |parsed| parsed.suite())
    }

    /// Comments included.
    pub fn tokens(&self) -> &[ast::token::Token] {
        self.parsed.as_ref().map(Parsed::tokens).map_or(&[], |tokens: &Tokens| tokens)
    }
}

/// The span of a node of `file`.
pub fn span(file: &SourceFile, node: impl Ranged) -> Span {
    Span { file: file.id(), start: node.start().into(), end: node.end().into() }
}

/// Parses a file, recovering from errors. Past a limit, the rest of the file is left out.
pub fn parse(file: &SourceFile) -> Syntax {
    let mut diagnostics: Vec<Diagnostic> = file.fault().into_iter().collect();
    let mut text = file.text();
    let excess = first_excess(text);
    if let Some((line, message)) = &excess {
        diagnostics.push(Diagnostic::error("limit", message, file.span(*line..*line)));
        text = &text[..*line];
    }
    let parsed = parse_text(text);
    let mut errors: Vec<_> = parsed.iter().filter(|_| excess.is_none()).flat_map(Parsed::errors).collect();
    errors.dedup_by_key(|error| file.line(error.location.start().into()));
    for error in errors.into_iter().take(ERRORS_SHOWN) {
        let at = span(file, error.location);
        if error.error == ParseErrorType::RecursionLimitExceeded {
            diagnostics.push(Diagnostic::error("limit", too_deep(), at));
            break;
        }
        diagnostics.push(Diagnostic::error("syntax", format!("invalid Python: {}", error.error), at));
    }
    Syntax { parsed, diagnostics }
}

/// Parses text whose chains are known to be within the limit.
pub(crate) fn parse_text(text: &str) -> Option<Parsed<ModModule>> {
    let options = ParseOptions::from(Mode::Module)
        .with_target_version(PythonVersion::latest())
        .with_max_recursion_depth(NESTING_LIMIT);
    parse_unchecked(text, options).try_into_module()
}

fn too_deep() -> String {
    format!("this code nests deeper than the limit of {NESTING_LIMIT} levels")
}

/// The start of the line that first passes a limit which the parser does not keep, and the message.
fn first_excess(text: &str) -> Option<(usize, String)> {
    let is_link = |byte: &u8| matches!(byte, b'%' | b'&' | b'(' | b'*'..=b'+' | b'-'..=b'/' | b'<' | b'>' | b'@' | b'[' | b'^' | b'{' | b'|');
    let is_small = text.len() <= TOKEN_LIMIT
        && text.bytes().filter(is_link).nth(CHAIN_LIMIT).is_none()
        && text.matches("lambda").nth(NESTING_LIMIT.into()).is_none();
    let message = if is_small { None } else { excess(text) }?;
    // The lexer gives no offsets, so search for the shortest prefix that fails.
    let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let good = ends.partition_point(|end| excess(&text[..*end]).is_none());
    Some((good.checked_sub(1).map_or(0, |last| ends[last]), message))
}

/// An upper bound on the depth of the tree within one pair of brackets.
#[derive(Default)]
struct Depth {
    /// Links in the current chain.
    links: usize,
    /// The deepest bracket in the current chain.
    inner: usize,
    /// The deepest chain that has ended.
    ended: usize,
}

fn excess(text: &str) -> Option<String> {
    use TokenKind::*;
    let mut lexer = lexer::lex(text, Mode::Module);
    let (mut open, mut depth) = (Vec::new(), Depth::default());
    // The bracket depth of each lambda whose parameters are open. The parser does not count these as nesting.
    let mut lambdas = Vec::new();
    for _ in 0..TOKEN_LIMIT {
        match lexer.next_token() {
            EndOfFile => return Option::None,
            Lambda if lambdas.len() >= NESTING_LIMIT.into() => return Some(too_deep()),
            Lambda => lambdas.push(open.len()),
            Colon if lambdas.last() == Some(&open.len()) => drop(lambdas.pop()),
            Comma | Newline | Semi | Def | Class | Return | Import => {
                depth = Depth { ended: depth.ended.max(depth.links + depth.inner), ..Depth::default() };
            }
            Lpar | Lsqb | Lbrace => {
                depth.links += 1;
                open.push(std::mem::take(&mut depth));
            }
            Rpar | Rsqb | Rbrace => {
                let closed = depth.ended.max(depth.links + depth.inner);
                depth = open.pop().unwrap_or_default();
                depth.inner = depth.inner.max(closed);
            }
            Dot | Plus | Minus | Star | Slash | DoubleSlash | Percent | At | Amper | Vbar | CircumFlex
            | LeftShift | RightShift | DoubleStar => depth.links += 1,
            _ => continue,
        }
        if depth.links + depth.inner > CHAIN_LIMIT {
            return Some(format!("this expression chains more than the limit of {CHAIN_LIMIT} operations"));
        }
    }
    Some(format!("reading stops here, at the limit of {TOKEN_LIMIT} tokens"))
}

#[cfg(test)]
mod tests {
    use opdoc_source::SourceFile;

    fn parsed(text: &str) -> (usize, Vec<(&'static str, u32)>) {
        let file = SourceFile::alone("a.py", text);
        let syntax = super::parse(&file);
        let found = syntax.diagnostics.iter().map(|it| (it.code, file.line(it.span.start)));
        (syntax.body().len(), found.collect())
    }

    #[test]
    fn recovers_after_an_error() {
        assert_eq!(parsed("a = 1\nb = = 2\n").1, [("syntax", 2)]);
    }

    #[test]
    fn long_chains_are_refused_and_what_precedes_them_is_kept() {
        for link in ["+a", ".a", "(1, 2)", "[a]", "|(a, b)"] {
            let text = format!("ok = 1\nwith (a{}) as b: pass\n", link.repeat(100_000));
            assert_eq!(parsed(&text), (1, vec![("limit", 2)]), "{link}");
        }
        assert_eq!(parsed(&format!("a = [{}]\nb = 1{}", "a.b,".repeat(5000), "+1".repeat(900))), (2, vec![]));
    }

    #[test]
    fn deep_nesting_is_refused() {
        for opener in
            ["(", "[", "not ", "lambda: ", "lambda a, b=", "a if b else ", "f'{", "await ", "async "]
        {
            assert!(!parsed(&format!("x = {}", opener.repeat(20_000))).1.is_empty(), "{opener}");
        }
    }
}
