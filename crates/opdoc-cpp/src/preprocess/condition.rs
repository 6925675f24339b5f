//! `#if` and its kin.

use opdoc_source::{Diagnostic, SourceFile, Span};

use super::Preprocessor;
use crate::number::{IntType, Number, NumberType, Operator};
use crate::syntax::{Expr, ExprKind, Parser};
use crate::token::{Kind, Token, TokenList};
use crate::unit::match_brackets;

/// Above any real version, and small enough to be multiplied into a combined one.
const NEWEST_VERSION: &str = "1000000000000";

impl Preprocessor<'_> {
    /// Whether the condition of an `if`, `ifdef` or `ifndef` holds.
    pub(super) fn holds(&mut self, keyword: &str, file: &SourceFile, line: &[Token], span: Span) -> bool {
        let text = |at: usize| line.get(at).map_or("", |token| &file.text()[token.span.range()]);
        self.last_undefined = None;
        if keyword != "if" {
            return self.is_defined(text(0)) == (keyword == "ifdef");
        }
        let (mut tokens, mut at) = (Vec::new(), 0);
        while let Some(&token) = line.get(at) {
            if text(at) == "defined" {
                let is_bracketed = text(at + 1) == "(";
                let is_defined = self.is_defined(text(at + 1 + usize::from(is_bracketed)));
                tokens.push(
                    self.list
                        .respell(Token { kind: Kind::Number, ..token }, if is_defined { "1" } else { "0" }),
                );
                at += if is_bracketed { 4 } else { 2 };
            } else {
                tokens.push(self.list.respell(token, text(at)));
                at += 1;
            }
        }
        let value = self.expand_apart(&tokens).and_then(|tokens| self.evaluate(&tokens, span));
        if value.is_none() {
            let message = "this condition cannot be evaluated without a build, so it is taken as false";
            self.result.assumptions.push((Diagnostic::warning("assumed", message, span), span));
        }
        value.is_some_and(Number::is_true)
    }

    fn is_defined(&mut self, name: &str) -> bool {
        let is_defined =
            self.result.macros.find(name).is_some() || self.program.dialect.marker(name).is_some();
        if !is_defined {
            self.result.tested.insert(name.into());
            self.last_undefined = Some(name.into());
        }
        is_defined
    }

    fn evaluate(&mut self, tokens: &[Token], span: Span) -> Option<Number> {
        let mut list = TokenList::new(self.list.file.clone());
        let is_comparison =
            |token: &Token| matches!(self.list.spelling(*token), "<" | "<=" | ">" | ">=" | "==" | "!=");
        let compares = tokens.iter().any(is_comparison);
        for &token in tokens {
            let token = match self.list.spelling(token) {
                text if token.kind != Kind::Name
                    || matches!(text, "true" | "false" | "and" | "or" | "not") =>
                {
                    list.respell(token, text)
                }
                name => {
                    self.result.tested.insert(name.into());
                    let is_version = compares && name.contains("VERSION");
                    self.last_undefined = Some(name.into());
                    if is_version {
                        let message =
                            format!("`{name}` is taken as the newest version; define it to choose another");
                        self.result.assumptions.push((Diagnostic::note("assumed", message, span), span));
                    }
                    list.respell(
                        Token { kind: Kind::Number, ..token },
                        if is_version { NEWEST_VERSION } else { "0" },
                    )
                }
            };
            list.tokens.push(token);
        }
        match_brackets(&mut list, self.program.dialect);
        let expr = Parser::new(&list, self.program.dialect, 0..list.tokens.len()).whole_expression();
        if let ExprKind::Invalid(why) = &expr.kind
            && why.reason.contains("the limit of")
        {
            self.result.diagnostics.push(Diagnostic::error("limit", &why.reason, span));
        }
        value(&expr)
    }
}

fn value(expr: &Expr) -> Option<Number> {
    let number = match &expr.kind {
        ExprKind::Number(number) => *number,
        ExprKind::Unary(sign, operand) => value(operand)?.unary(*sign).ok()?,
        ExprKind::Ternary(parts) => value(&parts[if value(&parts[0])?.is_true() { 1 } else { 2 }])?,
        ExprKind::Binary(first, rest) => {
            rest.iter().try_fold(value(first)?, |left, (operator, right)| {
                match (operator, left.is_true()) {
                    (Operator::And, false) | (Operator::Or, true) => Some(Number::bool(left.is_true())),
                    _ => left.binary(*operator, value(right)?).ok(),
                }
            })?
        }
        _ => return None,
    };
    // The preprocessor counts in the widest integers.
    let is_unsigned = matches!(number, Number::Int(_, IntType::UNSIGNED | IntType::SIZE));
    number.convert(NumberType::Int(if is_unsigned { IntType::SIZE } else { IntType::LONG })).ok()
}
