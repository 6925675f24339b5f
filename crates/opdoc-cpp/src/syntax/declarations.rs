//! Variables, parameters, and the declarations that the index found.

use std::sync::OnceLock;

use super::*;
use crate::unit::{Declaration, DeclarationKind};

impl Parser<'_> {
    /// One declaration of one or more variables, up to its `;`.
    pub(super) fn variables(&mut self) -> Parse<Vec<Variable>> {
        let (start, mut variables) = (self.at, Vec::new());
        loop {
            // Each variable owns its type, so the shared part is read again for each.
            let resume = std::mem::replace(&mut self.at, start);
            let base = self.base_type()?;
            self.at = self.at.max(resume);
            let variable = self.declarator(base)?;
            if variable.names.is_empty() {
                return self.expected("a name");
            }
            variables.push(variable);
            if !self.eat(",") {
                return if matches!(self.text(), ";" | "") { Ok(variables) } else { self.expected("`;`") };
            }
        }
    }

    pub(super) fn declarator(&mut self, base: (TypeName, bool)) -> Parse<Variable> {
        let mut ty = self.indirections(base);
        // `(*name)(parameters)`
        ty.is_function_pointer = self.text() == "("
            && self.text_ahead(1) == "*"
            && self.text_ahead(3) == ")"
            && self.text_ahead(4) == "(";
        self.at += 2 * usize::from(ty.is_function_pointer);
        let start = self.at;
        let is_destructured = self.text() == "[" && ty.path.word() == Some("auto");
        let names = match self.kind() {
            _ if is_destructured => self.inside(b'[', |parser| parser.separated(Self::name))?,
            Kind::Name => vec![self.name()?],
            _ => Vec::new(),
        };
        let span = self.span_from(start);
        if names.is_empty() && self.text() != "=" {
            return Ok(Variable {
                ty,
                names,
                is_destructured,
                extents: Vec::new(),
                initialiser: Initialiser::None,
                span,
            });
        }
        let (extents, initialiser) = self.after_name()?;
        Ok(Variable { ty, names, is_destructured, extents, initialiser, span })
    }

    fn after_name(&mut self) -> Parse<(Vec<Option<Expr>>, Initialiser)> {
        let mut extents = Vec::new();
        // The rest of a function pointer's declarator.
        if self.eat(")") {
            self.skip();
        }
        self.qualifiers();
        while self.text() == "[" && extents.len() < 8 {
            extents.push(
                self.inside(b'[', |parser| (!parser.is_done()).then(|| parser.expression()).transpose())?,
            );
            self.qualifiers();
        }
        let initialiser = if self.eat("=") || self.text() == "{" {
            let start = self.at;
            // The variable exists even if its value cannot be read.
            Initialiser::Value(self.assignment().unwrap_or_else(|error| {
                self.at = start;
                self.at = self.next_outermost(Kind::Semicolon);
                Expr { kind: ExprKind::Invalid(error), tokens: start..self.at }
            }))
        } else if self.text() == "(" {
            Initialiser::Arguments(self.arguments(b'(')?)
        } else {
            Initialiser::None
        };
        Ok((extents, initialiser))
    }

    pub(super) fn parameters(&mut self) -> Parse<Vec<Variable>> {
        self.inside(b'(', |parser| {
            if parser.end == parser.at + 1 {
                parser.eat("void");
            }
            parser.separated(|parser| {
                let base = parser.base_type()?;
                parser.declarator(base)
            })
        })
    }

    pub fn declaration(list: &TokenList, dialect: &Dialect, declaration: &Declaration) -> Parsed {
        let parse = || {
            let template = match declaration.template.clone() {
                Some(range) => Parser::new(list, dialect, range).separated(Parser::template_parameter)?,
                None => Vec::new(),
            };
            Ok(Parsed {
                template,
                kind: Parser::new(list, dialect, declaration.tokens.clone()).declared(declaration)?,
            })
        };
        parse().unwrap_or_else(|error| Parsed { template: Vec::new(), kind: ParsedKind::Invalid(error) })
    }

    fn template_parameter(&mut self) -> Parse<TemplateParameter> {
        let ty = if self.eat("typename") || self.eat("class") { None } else { Some(self.type_name()?) };
        if self.text() == "..." {
            return self.fail("parameter packs are not supported");
        }
        let name = if self.kind() == Kind::Name { self.name()? } else { "".into() };
        Ok(TemplateParameter {
            name,
            ty,
            default: self.eat("=").then(|| self.template_argument()).transpose()?,
        })
    }

    fn declared(&mut self, declaration: &Declaration) -> Parse<ParsedKind> {
        let (name, start) = (declaration.name, self.at);
        self.end -= usize::from(self.list.kind(self.end - 1) == Kind::Semicolon);
        Ok(match declaration.kind {
            DeclarationKind::Statement | DeclarationKind::Enumerator { .. } => {
                ParsedKind::Statement(self.whole_expression())
            }
            DeclarationKind::Alias => {
                self.at = if self.text() == "typedef" { start + 1 } else { name + 2 };
                let ty = self.type_name()?;
                ParsedKind::Alias(TypeName { is_function_pointer: self.text() == "(", ..ty })
            }
            DeclarationKind::Variable if self.list.text(name + 1) == ")" => {
                let base = self.base_type()?;
                ParsedKind::Variable(self.declarator(base)?)
            }
            DeclarationKind::Variable => {
                let ty = self.type_before(name)?;
                let (extents, initialiser) = self.after_name()?;
                if !self.is_done() && self.text() != "," {
                    return self.expected("`;`");
                }
                let (names, span) = (vec![self.list.text(name).into()], self.list.span(name..name + 1));
                ParsedKind::Variable(Variable {
                    ty,
                    names,
                    is_destructured: false,
                    extents,
                    initialiser,
                    span,
                })
            }
            DeclarationKind::Function => {
                let is_constructor =
                    declaration.scope.last().is_some_and(|class| **class == *self.list.text(name))
                        && (declaration.class.is_some() || self.list.text(name.wrapping_sub(1)) == "::");
                let leading = (!is_constructor).then(|| self.type_before(name)).transpose()?;
                self.at = name
                    + match (self.list.text(name), self.list.text(name + 1)) {
                        ("operator", "(") => 3,
                        ("operator", _) => 2,
                        _ => 1,
                    };
                let specialises = (self.text() == "<").then(|| self.template_arguments()).transpose()?;
                let parameters = self.parameters()?;
                let result = self.trailing_result()?.or(leading);
                let mut initialisers = Vec::new();
                while is_constructor && (self.eat(":") || self.eat(",")) {
                    initialisers.push(self.member_initialiser()?);
                }
                let body = declaration.body.map_or(0..0, |open| self.list.inside(open));
                ParsedKind::Function(Function {
                    result,
                    parameters,
                    specialises,
                    initialisers,
                    body,
                    statements: OnceLock::new(),
                })
            }
            DeclarationKind::Class => {
                (self.at, self.end) = (name + 1, declaration.body.unwrap_or(self.end));
                let specialises = (self.text() == "<").then(|| self.template_arguments()).transpose()?;
                self.eat("final");
                self.eat(":");
                let bases = self.separated(|parser| {
                    while ["public", "protected", "private"].iter().any(|access| parser.eat(access)) {}
                    parser.type_name()
                })?;
                ParsedKind::Class { specialises, bases }
            }
            DeclarationKind::Enum => {
                self.at = name + 1;
                let underlying = self.eat(":").then(|| self.type_name()).transpose()?;
                let enumerator = |parser: &mut Self| {
                    parser.name()?;
                    parser.qualifiers();
                    parser.eat("=").then(|| parser.assignment()).transpose()
                };
                ParsedKind::Enum {
                    underlying,
                    values: self.inside(b'{', |parser| parser.separated(enumerator))?,
                }
            }
        })
    }

    /// `name(value)` or `name{values}`.
    fn member_initialiser(&mut self) -> Parse<(Box<str>, Expr)> {
        let name = self.name()?;
        let value =
            if self.text() == "(" { self.inside(b'(', Self::assignment)? } else { self.assignment()? };
        Ok((name, value))
    }

    /// The type before a declared name, less export macros that were never defined. Moves past the name.
    fn type_before(&mut self, name: usize) -> Parse<TypeName> {
        let (start, end) = (self.at, self.end);
        self.end = name;
        while self.end >= start + 3 && self.list.text(self.end - 1) == "::" {
            self.end -= 2;
        }
        let is_macro = |word: &str| !word.contains(char::is_lowercase);
        let found = (start..self.end).take(8).find_map(|first| {
            self.at = first;
            let ty = self.type_name().ok()?;
            let rest_is_macros = (self.at..self.end)
                .all(|at| self.list.kind(at) == Kind::Name && is_macro(self.list.text(at)));
            rest_is_macros.then_some(ty)
        });
        (self.at, self.end) = (name, end);
        let ty = found.map_or_else(|| self.fail("the type of this declaration cannot be read"), Ok);
        self.at += 1;
        ty
    }
}
