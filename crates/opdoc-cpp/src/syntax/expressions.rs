use std::sync::{Arc, OnceLock};

use opdoc_source::{Text, Unknown};

use super::*;
use crate::number::{Number, Operator, Sign};
use crate::token::Token;
use crate::{Marker, Role, literal};

/// The operator and how tightly it binds.
fn binary_operator(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "||" | "or" => (Operator::Or, 1),
        "&&" | "and" => (Operator::And, 2),
        "|" => (Operator::BitOr, 3),
        "^" => (Operator::BitXor, 4),
        "&" => (Operator::BitAnd, 5),
        "==" => (Operator::Equal, 6),
        "!=" => (Operator::NotEqual, 6),
        "<" => (Operator::Less, 7),
        "<=" => (Operator::LessOrEqual, 7),
        ">" => (Operator::Greater, 7),
        ">=" => (Operator::GreaterOrEqual, 7),
        "<<" => (Operator::ShiftLeft, 8),
        ">>" => (Operator::ShiftRight, 8),
        "+" => (Operator::Add, 9),
        "-" => (Operator::Subtract, 9),
        "*" => (Operator::Multiply, 10),
        "/" => (Operator::Divide, 10),
        "%" => (Operator::Remainder, 10),
        _ => return None,
    })
}

fn step_operator(text: &str) -> Operator {
    if text == "++" { Operator::Add } else { Operator::Subtract }
}

impl Parser<'_> {
    fn node(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, tokens: start..self.at }
    }

    pub fn whole_expression(&mut self) -> Expr {
        let start = self.at;
        let parsed = self.expression().and_then(|expr| self.close(expr, self.end));
        parsed.unwrap_or_else(|error| Expr { kind: ExprKind::Invalid(error), tokens: start..self.end })
    }

    /// Deals with anything between `expr` and `end`. A chain of calls keeps those that were read.
    fn close(&mut self, mut expr: Expr, end: usize) -> Parse<Expr> {
        if self.at >= end {
            return Ok(expr);
        }
        let error = self.expected::<()>("`,`, `)` or `;`").unwrap_err();
        let ExprKind::Postfix(_, suffixes) = &mut expr.kind else { return Err(error) };
        suffixes.push(Suffix { kind: SuffixKind::Invalid(error), tokens: self.at..end });
        (self.at, expr.tokens.end) = (end, end);
        Ok(expr)
    }

    pub(super) fn expression(&mut self) -> Parse<Expr> {
        let (start, first) = (self.at, self.assignment()?);
        let mut rest = Vec::new();
        while self.eat(",") {
            rest.push((Operator::Comma, self.assignment()?));
        }
        Ok(if rest.is_empty() { first } else { self.node(start, ExprKind::Binary(Box::new(first), rest)) })
    }

    pub(super) fn assignment(&mut self) -> Parse<Expr> {
        self.nested(|parser| {
            let (start, left) = (parser.at, parser.binary(1)?);
            if parser.kind() != Kind::Operator {
                return Ok(left);
            }
            let kind = if parser.eat("?") {
                let chosen = parser.expression()?;
                parser.expect(":")?;
                ExprKind::Ternary(Box::new([left, chosen, parser.assignment()?]))
            } else if let Some(operator) = parser.text().strip_suffix('=') {
                parser.at += 1;
                let operator = binary_operator(operator).map(|(operator, _)| operator);
                ExprKind::Assign(operator, Box::new([left, parser.assignment()?]))
            } else {
                return Ok(left);
            };
            Ok(parser.node(start, kind))
        })
    }

    /// An expression that no `>` can be part of.
    pub(super) fn additive(&mut self) -> Parse<Expr> {
        self.binary(9)
    }

    fn binary(&mut self, loosest: u8) -> Parse<Expr> {
        let (start, first) = (self.at, self.unary()?);
        let mut rest = Vec::new();
        while matches!(self.kind(), Kind::Operator | Kind::Name) {
            let is_shift = self.text() == ">"
                && self.text_ahead(1) == ">"
                && !self.list.tokens[self.at + 1].has(Token::AFTER_SPACE);
            let found = binary_operator(if is_shift { ">>" } else { self.text() });
            let Some((operator, tightness)) = found.filter(|(_, tightness)| *tightness >= loosest) else {
                break;
            };
            self.at += 1 + usize::from(is_shift);
            rest.push((operator, self.nested(|parser| parser.binary(tightness + 1))?));
        }
        Ok(if rest.is_empty() { first } else { self.node(start, ExprKind::Binary(Box::new(first), rest)) })
    }

    fn unary(&mut self) -> Parse<Expr> {
        let (start, text) = (self.at, self.text());
        let wrap: fn(&str, Box<Expr>) -> ExprKind = match text {
            "+" => |_, operand| ExprKind::Unary(Sign::Plus, operand),
            "-" => |_, operand| ExprKind::Unary(Sign::Minus, operand),
            "!" | "not" => |_, operand| ExprKind::Unary(Sign::Not, operand),
            "~" => |_, operand| ExprKind::Unary(Sign::Complement, operand),
            "++" | "--" => |text, operand| ExprKind::Step(step_operator(text), operand),
            "&" => |_, operand| ExprKind::Address(operand),
            "*" => |_, operand| ExprKind::Dereference(operand),
            "sizeof" if self.text_ahead(1) == "(" => {
                self.at += 1;
                let operand = Box::new(self.nested(Self::postfix)?);
                return Ok(self.node(start, ExprKind::SizeOf(operand)));
            }
            "sizeof" => |_, operand| ExprKind::SizeOf(operand),
            "new" => |_, operand| ExprKind::New(operand),
            "." if self.text_ahead(2) == "=" => {
                let name = self.text_ahead(1).into();
                self.at += 3;
                let value = Box::new(self.assignment()?);
                return Ok(self.node(start, ExprKind::Designated(name, value)));
            }
            "(" => {
                let Some(ty) = self.attempt(Self::cast_type) else { return self.postfix() };
                let operand = self.nested(Self::unary)?;
                return Ok(self.node(start, ExprKind::Cast(Box::new((ty, operand)))));
            }
            _ => return self.postfix(),
        };
        self.at += 1;
        let operand = Box::new(self.nested(Self::unary)?);
        Ok(self.node(start, wrap(text, operand)))
    }

    /// The `(T)` of a cast. `(name)(x)` is left to be a call, which a type's name can take too.
    fn cast_type(&mut self) -> Parse<TypeName> {
        let ty = self.inside(b'(', Self::type_name)?;
        let name = &ty.path.last().name;
        let is_surely_type =
            name.ends_with("_t") || is_arithmetic_word(name) || ty.pointers > 0 || ty.is_const;
        match (self.kind(), self.text()) {
            (Kind::Name, "and" | "or") => self.fail("no cast"),
            (Kind::Name | Kind::Number | Kind::String | Kind::Char, _) | (_, "!" | "~") => Ok(ty),
            (_, "(" | "-" | "+" | "*" | "&" | "++" | "--") if is_surely_type => Ok(ty),
            _ => self.fail("no cast"),
        }
    }

    fn postfix(&mut self) -> Parse<Expr> {
        let (start, base) = (self.at, self.primary()?);
        let mut suffixes = Vec::new();
        loop {
            let at = self.at;
            let is_suffix = matches!(self.kind(), Kind::Open(_) | Kind::Operator);
            let kind = match if is_suffix { self.text() } else { "" } {
                "(" => SuffixKind::Call(self.arguments(b'(')?),
                "{" if suffixes.is_empty() && matches!(base.kind, ExprKind::Name(_)) => {
                    SuffixKind::Construct(self.primary()?)
                }
                "[" => SuffixKind::Index(self.inside(b'[', Self::expression)?),
                text @ ("++" | "--") => {
                    self.at += 1;
                    SuffixKind::Step(step_operator(text))
                }
                text @ ("." | "->") => {
                    self.at += 1;
                    self.member(text == "->").unwrap_or_else(SuffixKind::Invalid)
                }
                _ if suffixes.is_empty() && !matches!(base.kind, ExprKind::Registration(..)) => {
                    return Ok(base);
                }
                _ => return Ok(self.node(start, ExprKind::Postfix(Box::new(base), suffixes))),
            };
            // Most chains are one call long.
            suffixes.reserve_exact(usize::from(suffixes.is_empty()));
            suffixes.push(Suffix { kind, tokens: at..self.at });
        }
    }

    fn member(&mut self, is_arrow: bool) -> Parse<SuffixKind> {
        let name = self.name()?;
        let arguments = if self.text() == "(" { Some(self.arguments(b'(')?) } else { None };
        Ok(SuffixKind::Member(name, arguments, is_arrow))
    }

    /// A bracketed list, in which an item that cannot be parsed spoils no other.
    pub(super) fn arguments(&mut self, bracket: u8) -> Parse<Vec<Expr>> {
        let open = self.at;
        let mut arguments =
            self.inside(bracket, |parser| parser.separated(|parser| Ok(parser.argument())))?;
        // An unclosed list may lack its end, or hold what was meant to follow it.
        if let Some(last) = arguments.last_mut().filter(|_| !self.list.is_closed(open))
            && !matches!(last.kind, ExprKind::Postfix(..) | ExprKind::Invalid(_))
        {
            let message = format!("this `{}` is never closed", char::from(bracket));
            last.kind = ExprKind::Invalid(Box::new(Unknown::new(message, self.list.span(open..open + 1))));
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Expr {
        let start = self.at;
        let parsed = self.assignment().and_then(|expr| self.close(expr, self.next_outermost(Kind::Comma)));
        parsed.unwrap_or_else(|error| {
            self.at = start;
            self.at = self.next_outermost(Kind::Comma);
            self.node(start, ExprKind::Invalid(error))
        })
    }

    fn primary(&mut self) -> Parse<Expr> {
        let (start, text) = (self.at, self.text());
        let constant = |parser: &mut Self, kind: Result<ExprKind, String>| {
            let kind = kind.or_else(|reason| parser.fail(reason));
            parser.at += 1;
            kind
        };
        let kind = match (self.kind(), text) {
            (Kind::String, _) => self.strings()?,
            (Kind::Number, _) => constant(self, literal::number(text).map(ExprKind::Number))?,
            (Kind::Char, _) => constant(self, literal::character(text).map(ExprKind::Number))?,
            (Kind::Open(b'('), _) => {
                return self.inside(b'(', Self::expression).map(|inner| self.node(start, inner.kind));
            }
            (Kind::Open(b'{'), _) => ExprKind::Braces(self.arguments(b'{')?),
            (Kind::Open(b'['), _) => ExprKind::Lambda(Box::new(self.lambda()?)),
            (_, "true" | "false") => constant(self, Ok(ExprKind::Number(Number::bool(text == "true"))))?,
            (_, "nullptr" | "NULL") => constant(self, Ok(ExprKind::Null))?,
            (_, "static_cast" | "const_cast") => {
                self.at += 1;
                self.expect("<")?;
                let ty = self.type_name()?;
                self.expect(">")?;
                ExprKind::Cast(Box::new((ty, self.inside(b'(', Self::expression)?)))
            }
            (_, "delete" | "throw" | "reinterpret_cast" | "dynamic_cast" | "decltype") => {
                return self.fail(format!("`{text}` is not supported"));
            }
            (Kind::Name, _) | (_, "::") => match self.dialect.marker(text) {
                Some(marker) => self.registration(marker)?,
                None => ExprKind::Name(self.path(false)?),
            },
            _ => return self.expected("a value"),
        };
        Ok(self.node(start, kind))
    }

    fn strings(&mut self) -> Parse<ExprKind> {
        let (mut text, mut is_string): (Option<Text>, bool) = (None, false);
        while self.kind() == Kind::String {
            let token = self.list.tokens[self.at];
            let is_written = token.span.len() == self.text().len();
            let part =
                literal::string(self.text(), token.span, is_written).or_else(|reason| self.fail(reason))?;
            match &mut text {
                Some(text) => text.push_adjacent(&part),
                None => text = Some(part),
            }
            self.at += 1;
            if matches!(self.text(), "s" | "sv") && !self.list.tokens[self.at].has(Token::AFTER_SPACE) {
                (is_string, self.at) = (true, self.at + 1);
            }
        }
        if self.kind() == Kind::Name && !self.text().contains(char::is_lowercase) {
            return self.fail(format!("the macro `{}` is not defined in the supplied files", self.text()));
        }
        let mut text = text.unwrap_or_default();
        if let Some(end) = text.find('\0') {
            if is_string {
                return self.fail("a string that holds NUL is not supported");
            }
            text = text.slice(0..end);
        }
        Ok(ExprKind::Text(Arc::new(text), is_string))
    }

    fn registration(&mut self, marker: &'static Marker) -> Parse<ExprKind> {
        self.at += 1;
        let arguments = self.inside(b'(', |parser| {
            let mut arguments = Vec::new();
            for role in marker.arguments {
                let start = parser.at;
                arguments.push(match role {
                    Role::Spelling if parser.next_outermost(Kind::Comma) == start + 1 => {
                        let text = Text::written(parser.text(), parser.list.tokens[start].span);
                        parser.at += 1;
                        parser.node(start, ExprKind::Text(Arc::new(text), false))
                    }
                    Role::Spelling => return parser.expected("a name"),
                    _ => parser.argument(),
                });
                parser.eat(",");
            }
            if marker.arguments.contains(&Role::Builder) && !parser.is_done() {
                let error = parser.expected::<()>("`)`").unwrap_err();
                let rest = Suffix { kind: SuffixKind::Invalid(error), tokens: parser.at..parser.end };
                if let Some(Expr { kind: ExprKind::Postfix(_, suffixes), .. }) = arguments.last_mut() {
                    suffixes.push(rest);
                }
            }
            parser.at = parser.end;
            Ok(arguments)
        })?;
        Ok(ExprKind::Registration(marker, arguments))
    }

    fn lambda(&mut self) -> Parse<Lambda> {
        let mut captures_by_reference = false;
        let captures = self.inside(b'[', |parser| {
            parser.separated(|parser| {
                let by_reference = parser.eat("&");
                if parser.eat("=") || parser.kind() != Kind::Name {
                    captures_by_reference = by_reference;
                    return Ok(None);
                }
                let name = parser.name()?;
                let value = if parser.eat("=") { Some(parser.assignment()?) } else { None };
                Ok(Some(Capture { name, by_reference, value }))
            })
        })?;
        let parameters = if self.text() == "(" { self.parameters()? } else { Vec::new() };
        let is_mutable = self.eat("mutable");
        let result = self.trailing_result()?;
        if self.text() != "{" {
            return self.expected("`{`");
        }
        let body = self.list.inside(self.at);
        self.skip();
        let function = Function {
            result,
            parameters,
            specialises: None,
            initialisers: Vec::new(),
            body,
            statements: OnceLock::new(),
        };
        Ok(Lambda {
            captures_by_reference,
            is_mutable,
            captures: captures.into_iter().flatten().collect(),
            function,
        })
    }

    /// What may stand between a function's parameters and its body.
    pub(super) fn trailing_result(&mut self) -> Parse<Option<TypeName>> {
        while matches!(self.text(), "const" | "constexpr" | "noexcept" | "override" | "final" | "(") {
            self.skip();
        }
        self.eat("->").then(|| self.type_name()).transpose()
    }
}
