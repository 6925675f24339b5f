//! The preprocessor.
//!
//! A header is preprocessed once, on its own, and lends its macros to those that include it. Only
//! one that depends on its includer's macros is read again in place.

mod condition;
mod expand;
mod macros;

use std::sync::Arc;

use opdoc_source::{Diagnostic, FileId, Severity, SourceFile, Span, paths};
use rustc_hash::{FxHashMap, FxHashSet};

pub use macros::{Macro, MacroTable};

use crate::lexer::Lexer;
use crate::limits;
use crate::program::Program;
use crate::token::{Kind, Token, TokenList};

/// An `#include` and the file that it found.
#[derive(Clone, PartialEq)]
pub struct Include {
    pub from: FileId,
    pub path: String,
    pub found: Option<FileId>,
    /// The header's [`Preprocessed::digest`], if its macros were taken.
    pub digest: Option<u64>,
}

pub struct Preprocessed {
    /// The macros that stand at the end of the file, those of its headers included.
    pub macros: MacroTable,
    /// Names that conditions tested while undefined, here or in its headers.
    pub tested: FxHashSet<Arc<str>>,
    /// Changes when the names in `macros` or `tested` do.
    pub digest: u64,
    pub includes: Vec<Include>,
    /// Other files that were read in place.
    pub inlined: Vec<Arc<SourceFile>>,
    /// Headers' macros that were expanded.
    pub borrowed: Vec<Arc<Macro>>,
    /// Each outermost use of a macro, by the first token that it gave.
    pub expansions: Vec<(u32, Span)>,
    pub diagnostics: Vec<Diagnostic>,
    /// What was assumed of a condition, and the text from it to its `#endif`.
    pub assumptions: Vec<(Diagnostic, Span)>,
}

struct Source<'a> {
    file: &'a SourceFile,
    lexer: Lexer<'a>,
    peeked: Token,
}

struct Condition {
    opener: Span,
    is_active: bool,
    /// One of its branches was taken, or it lies in a branch that was not.
    is_settled: bool,
    /// The assumptions that its branches made, by their place among all.
    assumed: Vec<usize>,
    /// An undefined macro that its `#if` tested, until a registration that this hides has been noted.
    undefined: Option<Arc<str>>,
}

struct Preprocessor<'a> {
    program: &'a Program,
    depth: usize,
    list: TokenList,
    result: Preprocessed,
    sources: Vec<Source<'a>>,
    conditions: Vec<Condition>,
    /// Names that this file itself has defined.
    own: Vec<Arc<str>>,
    last_undefined: Option<Arc<str>>,
    /// Macro bodies as tokens of `list`, by the macro's address.
    bodies: FxHashMap<usize, (Arc<Macro>, Arc<[Token]>)>,
    expansion: expand::State,
}

/// `depth` counts the includes that led here.
pub fn run(
    program: &Program,
    file: &Arc<SourceFile>,
    macros: MacroTable,
    depth: usize,
) -> (TokenList, Preprocessed) {
    let result = Preprocessed {
        macros,
        tested: FxHashSet::default(),
        digest: 0,
        includes: Vec::new(),
        inlined: Vec::new(),
        borrowed: Vec::new(),
        expansions: Vec::new(),
        diagnostics: Vec::new(),
        assumptions: Vec::new(),
    };
    let mut preprocessor = Preprocessor {
        program,
        depth,
        list: TokenList::new(file.clone()),
        result,
        sources: Vec::new(),
        conditions: Vec::new(),
        own: Vec::new(),
        last_undefined: None,
        bodies: FxHashMap::default(),
        expansion: expand::State::default(),
    };
    preprocessor.open(file);
    preprocessor.list.tokens.reserve(file.text().len() / 6);
    preprocessor.expand_file();

    let Preprocessor { mut list, mut result, conditions, bodies, .. } = preprocessor;
    // Tokens are a third of a tree's memory. Shrinking in place would not give the next file the spare room.
    if list.tokens.len() < 1 << 20 {
        list.tokens = list.tokens.clone();
    }
    let unclosed =
        conditions.iter().map(|open| Diagnostic::error("syntax", "this has no `#endif`", open.opener));
    result.diagnostics.extend(unclosed);
    let is_borrowed =
        |it: &Arc<Macro>| it.file != file.id() && result.inlined.iter().all(|own| own.id() != it.file);
    result.borrowed = bodies.into_values().map(|(used, _)| used).filter(is_borrowed).collect();
    result.digest = result.macros.digest(result.tested.iter());
    (list, result)
}

impl<'a> Preprocessor<'a> {
    fn open(&mut self, file: &'a SourceFile) {
        let mut lexer = Lexer::new(file.text(), file.id());
        self.sources.push(Source { file, peeked: lexer.next(), lexer });
    }

    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.is_active)
    }

    /// Copies tokens up to the next that may start a directive or a macro. Most of a file goes this way.
    fn copy_plain_tokens(&mut self) {
        let (true, [source]) = (self.is_active(), self.sources.as_mut_slice()) else { return };
        let (text, mut token) = (source.file.text(), source.peeked);
        loop {
            match token.kind {
                _ if self.list.tokens.len() > limits::TOKENS_PER_FILE => break,
                Kind::End => break,
                Kind::Operator if token.has(Token::STARTS_LINE) => break,

                Kind::Name if self.result.macros.find(&text[token.span.range()]).is_some() => break,
                _ => self.list.tokens.push(token),
            }
            token = source.lexer.next();
        }
        source.peeked = token;
    }

    /// The next token that no directive consumes or hides.
    fn next_in_source(&mut self) -> Option<Token> {
        loop {
            let is_inlined = self.sources.len() > 1;
            let source = self.sources.last_mut()?;
            let (token, file) = (std::mem::replace(&mut source.peeked, source.lexer.next()), source.file);
            let text = || &file.text()[token.span.range()];
            if token.kind == Kind::End {
                self.sources.pop();
            } else if token.has(Token::STARTS_LINE) && token.kind == Kind::Operator && text() == "#" {
                let mut line = Vec::new();
                while source.peeked.kind != Kind::End && !source.peeked.has(Token::STARTS_LINE) {
                    line.push(std::mem::replace(&mut source.peeked, source.lexer.next()));
                }
                self.directive(file, token.span, &line);
            } else if self.is_active() {
                return Some(if is_inlined { self.list.respell(token, text()) } else { token });
            } else if token.kind == Kind::Name
                && token.has(Token::STARTS_LINE)
                && self.program.dialect.marker(text()).is_some()
                && let Some(name) =
                    self.conditions.last_mut().and_then(|condition| condition.undefined.take())
            {
                let message = format!(
                    "this is left out, since `{name}` is not defined; add it with `--define` or the `define` setting"
                );
                self.result.diagnostics.push(Diagnostic::note("left-out", message, token.span));
            }
        }
    }

    fn directive(&mut self, file: &'a SourceFile, hash: Span, line: &[Token]) {
        let text = |token: &Token| &file.text()[token.span.range()];
        let Some((keyword, rest)) = line.split_first() else { return };
        let span = hash.to(line[line.len() - 1].span);
        match text(keyword) {
            keyword @ ("if" | "ifdef" | "ifndef") => {
                let (is_reached, known) = (self.is_active(), self.result.assumptions.len());
                let is_active = is_reached && self.holds(keyword, file, rest, span);
                self.conditions.push(Condition {
                    opener: span,
                    is_active,
                    is_settled: is_active || !is_reached,
                    assumed: (known..self.result.assumptions.len()).collect(),
                    undefined: self.last_undefined.take().filter(|_| !is_active),
                });
            }
            keyword @ ("elif" | "elifdef" | "elifndef" | "else" | "endif") => {
                let Some(Condition { opener, is_settled, mut assumed, .. }) = self.conditions.pop() else {
                    return self.result.diagnostics.push(Diagnostic::error(
                        "syntax",
                        "this has no `#if`",
                        span,
                    ));
                };
                if keyword == "endif" {
                    for nth in assumed {
                        let region = &mut self.result.assumptions[nth].1;
                        *region = region.to(span);
                    }
                } else {
                    let known = self.result.assumptions.len();
                    let is_active =
                        !is_settled && (keyword == "else" || self.holds(&keyword[2..], file, rest, span));
                    assumed.extend(known..self.result.assumptions.len());
                    self.conditions.push(Condition {
                        opener,
                        is_active,
                        is_settled: is_settled || is_active,
                        assumed,
                        undefined: None,
                    });
                }
            }
            _ if !self.is_active() => {}
            "define" => {
                if let Some(defined) =
                    Macro::parse(file, rest).filter(|it| self.program.may_define(file, &it.name))
                {
                    self.own.push(defined.name.clone());
                    self.result.macros.insert(Arc::new(defined));
                }
            }
            "undef" => {
                if let Some(name) = rest.first().map(text).filter(|name| self.program.may_define(file, name))
                {
                    self.result.macros.remove(name);
                }
            }
            "include" => {
                if let Some(path) =
                    rest.first().and_then(|first| included_path(&file.text()[first.span.to(span).range()]))
                {
                    self.include(file, path, span);
                }
            }
            _ => {}
        }
    }

    fn include(&mut self, from: &SourceFile, path: &str, span: Span) {
        let program = self.program;
        let header = program.find_include(from, path);
        let mut include =
            Include { from: from.id(), path: path.into(), found: header.map(|it| it.id()), digest: None };
        if self.depth + self.sources.len() > limits::NESTING {
            let message = format!("includes nest past the limit of {}", limits::NESTING);
            return self.result.diagnostics.push(Diagnostic::error("limit", message, span));
        }
        let registers =
            |it: &Arc<Macro>| it.body.iter().any(|(_, word)| program.dialect.marker(word).is_some());
        if header.is_none()
            && matches!(paths::extension(path), "def" | "inc" | "inl")
            && self.result.macros.own().values().any(registers)
        {
            let message = format!("`{path}` may list operators, but is not among the supplied files");
            self.result.diagnostics.push(Diagnostic::error("unresolved", message, span));
        }
        if let Some(header) = header.filter(|header| !program.reaches(header, self.list.file.id())) {
            let unit = program.unit_at_depth(header, self.depth + self.sources.len());
            let lent = &unit.preprocessed;
            // Its macros may be short, although nothing of the header itself is ever evaluated.
            let cut = unit.diagnostics.iter().find(|it| it.code == "limit" && it.severity == Severity::Error);
            self.result.diagnostics.extend(cut.map(|it| Diagnostic { span, ..it.clone() }));
            let is_known = self.result.inlined.iter().any(|inlined| inlined.id() == header.id());
            let is_fragment = !unit.is_guarded;
            let is_steered =
                self.own.iter().any(|name| lent.tested.contains(name) || is_fragment && unit.mentions(name));
            include.digest = Some(lent.digest);
            if is_steered || is_fragment && !header.path().contains(".h") {
                if (is_fragment || !is_known) && self.result.inlined.len() < 1000 {
                    self.result.inlined.push(header.clone());
                    self.open(header);
                }
            } else {
                self.result.macros.extend(&lent.macros);
                self.result.tested.extend(lent.tested.iter().cloned());
            }
        }
        self.result.includes.push(include);
    }
}

/// The path in `"a/b.h"` or `<a/b.h>`.
pub fn included_path(operand: &str) -> Option<&str> {
    operand.trim_start().strip_prefix(['"', '<'])?.split(['"', '>', '\n']).next()
}
