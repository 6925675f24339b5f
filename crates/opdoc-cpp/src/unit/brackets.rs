//! Pairs brackets, so that bodies can be stepped over unparsed.

use opdoc_source::Diagnostic;

use crate::Dialect;
use crate::token::{Kind, Token, TokenList};

/// Fills `list.ends`, and reports the brackets that have no partner.
pub fn match_brackets(list: &mut TokenList, dialect: &Dialect) -> Vec<Diagnostic> {
    if let Some(ends) = balanced(&list.tokens) {
        list.ends = ends;
        return Vec::new();
    }
    let mut recovery =
        Recovery { list, ends: vec![0; list.tokens.len()], open: Vec::new(), diagnostics: Vec::new() };
    recovery.run(dialect);
    let Recovery { ends, diagnostics, .. } = recovery;
    list.ends = ends;
    diagnostics
}

fn balanced(tokens: &[Token]) -> Option<Vec<u32>> {
    let (mut ends, mut open) = (vec![0; tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open(bracket) => open.push((at, bracket)),
            Kind::Close(bracket) => {
                let (start, _) = open.pop().filter(|(_, opener)| *opener == bracket)?;
                (ends[start], ends[at]) = (at as u32, start as u32);
            }
            _ => {}
        }
    }
    open.is_empty().then_some(ends)
}

/// Pairing for half-typed text: layout shows where the next statement starts, so that one missing
/// bracket spoils one statement.
struct Recovery<'a> {
    list: &'a TokenList,
    ends: Vec<u32>,
    open: Vec<usize>,
    diagnostics: Vec<Diagnostic>,
}

impl Recovery<'_> {
    fn run(&mut self, dialect: &Dialect) {
        let list = self.list;
        let is_brace = |open: usize| list.kind(open) == Kind::Open(b'{');
        for (at, token) in list.tokens.iter().enumerate() {
            match token.kind {
                Kind::Open(_) => self.open.push(at),
                Kind::Close(bracket) => self.close(at, bracket),
                Kind::Semicolon => self.abandon(at, |open| {
                    is_brace(open) || matches!(list.text(open.wrapping_sub(1)), "for" | "if" | "switch")
                }),
                Kind::Name if starts_statement(list, at, dialect) => {
                    self.abandon(at, |open| is_namespace(list, open))
                }
                Kind::Name if dialect.marker(list.text(at)).is_some() => self.abandon(at, is_brace),
                _ => {}
            }
        }
        self.abandon(list.tokens.len(), |_| false);
    }

    fn close(&mut self, at: usize, bracket: u8) {
        let list = self.list;
        let is_partner = |open: usize| list.kind(open) == Kind::Open(bracket);
        // Only the `}` that starts a line ends a namespace, while other brackets are open within it.
        let may_end_namespace = list.tokens[at].has(Token::STARTS_LINE);
        let nearest =
            self.open.iter().rev().take(8).find(|open| is_partner(**open) || is_namespace(list, **open));
        match nearest.copied() {
            Some(open)
                if is_partner(open)
                    && (may_end_namespace
                        || !is_namespace(list, open)
                        || self.open.last() == Some(&open)) =>
            {
                self.abandon(at, is_partner);
                self.open.pop();
                (self.ends[open], self.ends[at]) = (at as u32, open as u32);
            }
            _ => {
                self.ends[at] = u32::MAX;
                self.report(at, "closes nothing");
            }
        }
    }

    /// Ends the open brackets before `at`, from the innermost up to the first that `stays`.
    fn abandon(&mut self, at: usize, stays: impl Fn(usize) -> bool) {
        let mut innermost = None;
        while let Some(open) = self.open.pop_if(|open| !stays(*open)) {
            self.ends[open] = at as u32;
            innermost.get_or_insert(open);
        }
        if let Some(open) = innermost {
            self.report(open, "is never closed");
        }
    }

    fn report(&mut self, at: usize, fault: &str) {
        if self.diagnostics.len() >= crate::limits::DIAGNOSTICS {
            return;
        }
        let message = format!("this `{}` {fault}", self.list.text(at));
        self.diagnostics.push(Diagnostic::error("syntax", message, self.list.tokens[at].span));
    }
}

fn starts_statement(list: &TokenList, at: usize, dialect: &Dialect) -> bool {
    let token = list.tokens[at];
    token.has(Token::IN_FIRST_COLUMN)
        && !token.has(Token::FROM_MACRO)
        && list.text(at + 1) != ":"
        && (matches!(list.kind(at.wrapping_sub(1)), Kind::Semicolon | Kind::Close(_))
            || list.text(at) == "static"
            || dialect.marker(list.text(at)).is_some())
}

fn is_namespace(list: &TokenList, open: usize) -> bool {
    let mut before =
        (0..open).rev().take_while(|at| matches!(list.kind(*at), Kind::Name | Kind::Operator | Kind::String));
    list.kind(open) == Kind::Open(b'{')
        && before.by_ref().take(12).any(|at| matches!(list.text(at), "namespace" | "extern"))
}
