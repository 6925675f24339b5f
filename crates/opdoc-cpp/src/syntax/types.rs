//! Names and types.

use super::{Parse, Parser, Path, Segment, TemplateArgument, TypeName};
use crate::token::Kind;

/// Whether a word can only be, or be part of, the name of an arithmetic type.
pub fn is_arithmetic_word(word: &str) -> bool {
    matches!(word, "bool" | "char" | "short" | "int" | "long" | "signed" | "unsigned" | "float" | "double")
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "return" | "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break"
    ) || matches!(
        word,
        "continue" | "goto" | "throw" | "try" | "catch" | "new" | "delete" | "sizeof" | "true"
    ) || matches!(word, "false" | "nullptr" | "using" | "namespace" | "typedef" | "operator" | "and" | "or")
        || matches!(
            word,
            "not" | "decltype" | "static_cast" | "const_cast" | "reinterpret_cast" | "dynamic_cast"
        )
}

impl Parser<'_> {
    /// `in_type` says that a `<` can only open template arguments.
    pub(super) fn path(&mut self, in_type: bool) -> Parse<Path> {
        let at = self.at;
        let is_global = self.eat("::");
        let mut segments = Vec::with_capacity(1);
        loop {
            self.eat("template");
            let name = if is_arithmetic_word(self.text()) { self.arithmetic_name() } else { self.name()? };
            let arguments = match self.text() {
                "<" if in_type => Some(self.template_arguments()?),
                "<" => self.attempt(|parser| {
                    let arguments = parser.template_arguments()?;
                    match parser.text() {
                        "(" | "{" | "::" | "," | "" => Ok(arguments),
                        _ => parser.fail("a comparison"),
                    }
                }),
                _ => None,
            };
            segments.push(Segment { name, arguments });
            if !self.eat("::") {
                return Ok(Path { is_global, segments, at, span: self.span_from(at) });
            }
        }
    }

    /// One name for the several words of `unsigned long long int`.
    fn arithmetic_name(&mut self) -> Box<str> {
        let start = self.at;
        while is_arithmetic_word(self.text()) {
            self.at += 1;
        }
        let has = |word: &str| (start..self.at).any(|at| self.list.text(at) == word);
        if let Some(word) = ["bool", "float", "double"].into_iter().find(|word| has(word)) {
            return if has("long") { "long double" } else { word }.into();
        }
        let widths = [("char", 8), ("short", 16), ("long", 64)];
        let bits = widths.into_iter().find(|(word, _)| has(word)).map_or(32, |(_, bits)| bits);
        format!("{}int{bits}_t", if has("unsigned") { "u" } else { "" }).into()
    }

    pub(super) fn template_arguments(&mut self) -> Parse<Vec<TemplateArgument>> {
        self.expect("<")?;
        let mut arguments = Vec::new();
        while !self.eat(">") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.nested(Self::template_argument)?);
        }
        Ok(arguments)
    }

    pub(super) fn template_argument(&mut self) -> Parse<TemplateArgument> {
        let as_type = self.attempt(|parser| {
            let ty = parser.type_name()?;
            let argument = match parser.text() {
                "(" => {
                    let parameters = parser.parameters()?.into_iter().map(|parameter| parameter.ty);
                    TemplateArgument::Signature(std::iter::once(ty).chain(parameters).collect())
                }
                _ => TemplateArgument::Type(ty),
            };
            if matches!(parser.text(), "," | ">" | "") { Ok(argument) } else { parser.expected("`>`") }
        });
        as_type.map_or_else(|| self.additive().map(TemplateArgument::Value), Ok)
    }

    /// Skips what may qualify a type, and returns whether it held `const`, `constexpr` and `static`.
    pub(super) fn qualifiers(&mut self) -> [bool; 3] {
        let mut found = [false; 3];
        loop {
            match self.text() {
                "const" => found[0] = true,
                "constexpr" => found[1] = true,
                "static" | "thread_local" => found[2] = true,
                "inline" | "extern" | "volatile" | "typename" | "struct" | "class" | "enum" | "mutable"
                | "virtual" | "explicit" | "constinit" | "consteval" => {}
                "__attribute__" | "__declspec" | "alignas" => self.at += 1,
                "[" if self.text_ahead(1) == "[" => {}
                _ => return found,
            }
            self.skip();
        }
    }

    /// A type up to the `*` or `&` that may follow.
    pub(super) fn base_type(&mut self) -> Parse<(TypeName, bool)> {
        let before = self.qualifiers();
        if self.text() != "::" && (self.kind() != Kind::Name || is_keyword(self.text())) {
            return self.expected("a type");
        }
        let path = self.path(true)?;
        let after = self.qualifiers();
        let [is_const, is_constexpr, is_static] = [0, 1, 2].map(|nth| before[nth] || after[nth]);
        Ok((
            TypeName {
                path,
                pointers: 0,
                is_function_pointer: false,
                is_reference: false,
                is_const: is_const || is_constexpr,
                is_static,
            },
            is_constexpr,
        ))
    }

    pub(super) fn indirections(&mut self, (mut ty, is_constexpr): (TypeName, bool)) -> TypeName {
        while self.eat("*") {
            ty.pointers = ty.pointers.saturating_add(1);
            ty.is_const = self.qualifiers()[0] || is_constexpr;
        }
        ty.is_reference = self.eat("&") || self.eat("&&");
        self.qualifiers();
        ty
    }

    pub(super) fn type_name(&mut self) -> Parse<TypeName> {
        let base = self.base_type()?;
        Ok(self.indirections(base))
    }
}
