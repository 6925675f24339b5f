use super::*;

impl Parser<'_> {
    /// Statements up to the end.
    pub fn statements(&mut self) -> Vec<Statement> {
        std::iter::from_fn(|| (!self.is_done()).then(|| self.statement())).collect()
    }

    fn statement(&mut self) -> Statement {
        let start = self.at;
        let kind = self.nested(Self::statement_kind).unwrap_or_else(|error| {
            self.at = start;
            self.skip_statement();
            StatementKind::Invalid(error)
        });
        Statement { kind, tokens: start..self.at }
    }

    /// Moves past a statement that could not be parsed: to its `;`, or to the end of its blocks.
    fn skip_statement(&mut self) {
        let has_blocks = matches!(self.text(), "if" | "for" | "while" | "switch" | "try" | "{");
        while !self.is_done() {
            let kind = self.kind();
            self.skip();
            let is_end = kind == Kind::Semicolon || has_blocks && kind == Kind::Open(b'{');
            if is_end && !matches!(self.text(), "else" | "catch") {
                return;
            }
        }
    }

    fn statement_kind(&mut self) -> Parse<StatementKind> {
        self.skip_attributes();
        let keyword = self.text();
        let kind = match keyword {
            "{" => return self.block().map(StatementKind::Block),
            "if" => return self.conditional(),
            "for" => return self.for_loop(),
            "switch" | "while" | "do" | "case" | "default" | "return" | "break" | "continue" | "using"
            | "typedef" => {
                self.at += 1;
                return self.after_keyword(keyword);
            }
            "goto" | "try" => return self.fail(format!("`{keyword}` is not supported")),
            "throw" | "static_assert" => {
                self.at = self.next_outermost(Kind::Semicolon);
                if keyword == "throw" { StatementKind::Throw } else { StatementKind::Empty }
            }
            ";" => StatementKind::Empty,
            _ => match self.attempt(Self::variables) {
                Some(variables) => StatementKind::Variables(variables),
                None => StatementKind::Expression(self.expression()?),
            },
        };
        self.expect(";").map(|()| kind)
    }

    fn skip_attributes(&mut self) {
        while self.text() == "[" && self.text_ahead(1) == "[" {
            self.skip();
        }
    }

    fn after_keyword(&mut self, keyword: &str) -> Parse<StatementKind> {
        let kind = match keyword {
            "switch" => return Ok(StatementKind::Switch(Box::new(self.test()?), self.block()?)),
            "case" | "default" => {
                let value = (keyword == "case").then(|| self.assignment()).transpose()?;
                return self.expect(":").map(|()| StatementKind::Case(value));
            }
            "while" => {
                let (test, body) = (Some(self.test()?), self.statement());
                return Ok(StatementKind::Loop(Box::new(Loop {
                    setup: None,
                    test,
                    advance: None,
                    body,
                    tests_first: true,
                })));
            }
            "do" => {
                let body = self.statement();
                self.expect("while")?;
                let test = Some(self.test()?);
                StatementKind::Loop(Box::new(Loop {
                    setup: None,
                    test,
                    advance: None,
                    body,
                    tests_first: false,
                }))
            }
            "return" => StatementKind::Return((self.text() != ";").then(|| self.expression()).transpose()?),
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "typedef" => {
                let ty = self.type_name()?;
                StatementKind::Alias(self.name()?, ty)
            }
            _ if self.text_ahead(1) == "=" => {
                let name = self.name()?;
                self.at += 1;
                StatementKind::Alias(name, self.type_name()?)
            }
            _ => {
                self.at = self.next_outermost(Kind::Semicolon);
                StatementKind::Empty
            }
        };
        self.expect(";").map(|()| kind)
    }

    fn block(&mut self) -> Parse<Vec<Statement>> {
        self.inside(b'{', |parser| Ok(parser.statements()))
    }

    fn conditional(&mut self) -> Parse<StatementKind> {
        let mut arms = Vec::new();
        while self.eat("if") {
            self.eat("constexpr");
            arms.push((Some(self.test()?), self.statement()));
            if !self.eat("else") {
                return Ok(StatementKind::If(arms));
            }
        }
        arms.push((None, self.statement()));
        Ok(StatementKind::If(arms))
    }

    fn test(&mut self) -> Parse<Test> {
        self.inside(b'(', |parser| {
            if parser.next_outermost(Kind::Semicolon) < parser.end {
                return Ok(Test { setup: Some(Box::new(parser.statement())), value: parser.expression()? });
            }
            // In `if (auto x = f())` the variable is the test. `if (a && b)` also reads as a declaration, with no value.
            let start = parser.at;
            let declared = parser.attempt(|parser| {
                let base = parser.base_type()?;
                parser.indirections(base);
                let name = parser.at;
                if parser.kind() == Kind::Name && parser.text_ahead(1) == "=" {
                    Ok(name)
                } else {
                    parser.fail("no variable")
                }
            });
            let Some(name) = declared else { return Ok(Test { setup: None, value: parser.expression()? }) };
            let value = Expr { kind: ExprKind::Name(parser.path(false)?), tokens: name..name + 1 };
            parser.at = start;
            let kind = StatementKind::Variables(parser.variables()?);
            Ok(Test { setup: Some(Box::new(Statement { kind, tokens: start..parser.at })), value })
        })
    }

    fn for_loop(&mut self) -> Parse<StatementKind> {
        self.at += 1;
        let range = self.attempt(|parser| {
            parser.inside(b'(', |parser| {
                let base = parser.base_type()?;
                let variable = parser.declarator(base)?;
                parser.expect(":")?;
                Ok((variable, parser.expression()?))
            })
        });
        if let Some((variable, items)) = range {
            return Ok(StatementKind::ForEach(Box::new((variable, items, self.statement()))));
        }
        let (setup, test, advance) = self.inside(b'(', |parser| {
            let setup = Some(parser.statement());
            let test = (parser.text() != ";").then(|| parser.expression()).transpose()?;
            parser.expect(";")?;
            let advance = (!parser.is_done()).then(|| parser.expression()).transpose()?;
            Ok((setup, test.map(|value| Test { setup: None, value }), advance))
        })?;
        Ok(StatementKind::Loop(Box::new(Loop {
            setup,
            test,
            advance,
            body: self.statement(),
            tests_first: true,
        })))
    }
}
