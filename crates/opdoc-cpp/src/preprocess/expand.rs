//! Macro expansion.

use std::sync::Arc;

use opdoc_source::{Diagnostic, Span};

use super::macros::Definition;
use super::{Macro, Preprocessor};
use crate::lexer::Lexer;
use crate::limits;
use crate::token::{Fault, Kind, Token};

#[derive(Default)]
pub struct State {
    /// Tokens to read before the source, last first. `None` ends the innermost active macro.
    pending: Vec<Option<Token>>,
    active: Vec<Arc<str>>,
    /// Arguments being expanded on their own, which must not read on into the source.
    isolation: usize,
    spent_on_use: usize,
    spent_on_file: usize,
    /// The outermost use so far.
    site: Span,
}

struct Runaway;

impl Preprocessor<'_> {
    pub(super) fn expand_file(&mut self) {
        loop {
            self.copy_plain_tokens();
            let Some(token) = self.next_in_source() else { break };
            if self.list.tokens.len() > limits::TOKENS_PER_FILE {
                let message =
                    format!("reading stops here, at the limit of {} tokens", limits::TOKENS_PER_FILE);
                self.conditions.clear();
                return self.result.diagnostics.push(Diagnostic::error("limit", message, token.span));
            }
            if token.kind != Kind::Name || self.result.macros.find(self.list.spelling(token)).is_none() {
                self.list.tokens.push(token);
                continue;
            }
            let first = self.list.tokens.len();
            self.expansion.site = token.span;
            self.expansion.spent_on_use = 0;
            self.expansion.pending.push(Some(token));
            let mut tokens = std::mem::take(&mut self.list.tokens);
            if self.expand_pending(&mut tokens).is_err() {
                self.expansion = State { spent_on_file: self.expansion.spent_on_file, ..State::default() };
                tokens.truncate(first);
                tokens.push(Token { kind: Kind::Bad(Fault::RunawayMacro), ..token });
            }
            self.list.tokens = tokens;
            self.result.expansions.push((first as u32, token.span.to(self.expansion.site)));
        }
    }

    /// Expands tokens on their own, as an argument or a condition is.
    pub(super) fn expand_apart(&mut self, tokens: &[Token]) -> Option<Vec<Token>> {
        let outer =
            std::mem::replace(&mut self.expansion.pending, tokens.iter().rev().copied().map(Some).collect());
        self.expansion.isolation += 1;
        let mut expanded = Vec::with_capacity(tokens.len());
        let is_whole =
            self.expansion.isolation < limits::NESTING && self.expand_pending(&mut expanded).is_ok();
        self.expansion.isolation -= 1;
        self.expansion.pending = outer;
        is_whole.then_some(expanded)
    }

    fn next_pending(&mut self) -> Option<Token> {
        loop {
            match self.expansion.pending.pop()? {
                Some(token) => return Some(token),
                None => drop(self.expansion.active.pop()),
            }
        }
    }

    fn next_of_call(&mut self) -> Option<Token> {
        self.next_pending()
            .or_else(|| if self.expansion.isolation == 0 { self.next_in_source() } else { None })
    }

    fn spend(&mut self, tokens: usize) -> Result<(), Runaway> {
        let state = &mut self.expansion;
        state.spent_on_use += tokens;
        state.spent_on_file += tokens;
        let is_within = state.spent_on_use <= limits::TOKENS_PER_EXPANSION
            && state.spent_on_file <= limits::EXPANDED_TOKENS_PER_FILE
            && state.active.len() <= limits::NESTING * 10;
        if is_within { Ok(()) } else { Err(Runaway) }
    }

    fn definition(&self, token: Token) -> Option<Arc<Macro>> {
        let name =
            (token.kind == Kind::Name && !token.has(Token::PAINTED)).then(|| self.list.spelling(token))?;
        match self.result.macros.find(name)? {
            Definition::Here(found) => Some(found.clone()),
            Definition::In(file) => self.program.macro_in(file, name).cloned(),
        }
    }

    fn expand_pending(&mut self, output: &mut Vec<Token>) -> Result<(), Runaway> {
        while let Some(token) = self.next_pending() {
            let Some(found) = self.definition(token) else {
                output.push(token);
                continue;
            };
            if self.expansion.active.contains(&found.name) {
                output.push(Token { flags: token.flags | Token::PAINTED, ..token });
                continue;
            }
            let arguments = match &found.parameters {
                None => Vec::new(),
                Some(parameters) => match self.arguments(parameters.len(), found.is_variadic)? {
                    Ok(arguments) => arguments,
                    Err(kind) => {
                        output.push(Token { kind, ..token });
                        continue;
                    }
                },
            };
            let mut replacement = self.substitute(&found, &arguments, token)?;
            self.spend(replacement.len() + 1)?;
            if let Some(first) = replacement.first_mut() {
                first.flags = first.flags & !Token::AFTER_SPACE | token.flags & Token::AFTER_SPACE;
            }
            self.expansion.active.push(found.name.clone());
            self.expansion.pending.push(None);
            let marked = |token: Token| Some(Token { flags: token.flags | Token::FROM_MACRO, ..token });
            self.expansion.pending.extend(replacement.into_iter().rev().map(marked));
        }
        Ok(())
    }

    /// A call's arguments. If there is no sound call, what was read is put back, and the error is what the name becomes.
    fn arguments(
        &mut self,
        count: usize,
        is_variadic: bool,
    ) -> Result<Result<Vec<Vec<Token>>, Kind>, Runaway> {
        let open = self.next_of_call();
        if open.is_none_or(|open| open.kind != Kind::Open(b'(')) {
            self.expansion.pending.extend(open.map(Some));
            return Ok(Err(Kind::Name));
        }
        let mut read = Vec::with_capacity(16);
        read.extend(open);
        let (mut starts, mut depth) = (vec![1], 1);
        while depth > 0 {
            let Some(token) = self.next_of_call() else { break };
            read.push(token);
            match token.kind {
                Kind::Open(b'(') => depth += 1,
                Kind::Close(b'(') => depth -= 1,
                Kind::Comma if depth == 1 && !(is_variadic && starts.len() == count) => {
                    starts.push(read.len())
                }
                _ => {}
            }
        }
        self.spend(read.len() / 4)?;
        let is_right_count = starts.len() == count
            || is_variadic && starts.len() + 1 == count
            || count == 0 && read.len() == 2;
        if depth > 0 || !is_right_count {
            self.expansion.pending.extend(read.into_iter().rev().map(Some));
            return Ok(Err(Kind::Bad(Fault::OpenMacroCall)));
        }
        if let Some(close) = read.last().filter(|close| !close.has(Token::FROM_MACRO)) {
            self.expansion.site = self.expansion.site.to(close.span);
        }
        starts.push(read.len());
        let mut arguments: Vec<_> =
            starts.windows(2).map(|pair| read[pair[0]..pair[1] - 1].to_vec()).collect();
        arguments.resize(count, Vec::new());
        Ok(Ok(arguments))
    }

    fn body(&mut self, found: &Arc<Macro>) -> Arc<[Token]> {
        let list = &mut self.list;
        let entry = self.bodies.entry(Arc::as_ptr(found) as usize).or_insert_with(|| {
            (found.clone(), found.body.iter().map(|(token, text)| list.respell(*token, text)).collect())
        });
        entry.1.clone()
    }

    fn substitute(
        &mut self,
        found: &Arc<Macro>,
        arguments: &[Vec<Token>],
        name: Token,
    ) -> Result<Vec<Token>, Runaway> {
        let body = self.body(found);
        let text = |at: usize| found.body.get(at).map_or("", |(_, text)| text);
        let has_variadic = found.is_variadic && arguments.last().is_some_and(|last| !last.is_empty());
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::with_capacity(body.len());
        let (mut at, mut is_pasting, mut is_left_empty, mut optional_end) = (0, false, true, None);
        while let Some(&token) = body.get(at) {
            // The stock source has no place of its own to point at.
            let token =
                if self.program.is_stock(found.file) { Token { span: name.span, ..token } } else { token };
            let (word, start) = (text(at), output.len());
            at += 1;
            if optional_end == Some(at) {
                continue;
            } else if word == "##" {
                is_pasting = true;
                continue;
            } else if word == "__VA_OPT__" && text(at) == "(" {
                let mut depth = 0;
                let close = (at..body.len()).find(|at| {
                    depth += i32::from(text(*at) == "(") - i32::from(text(*at) == ")");
                    depth == 0
                });
                optional_end = close.map(|close| close + 1);
                at = if has_variadic { at + 1 } else { optional_end.unwrap_or(body.len()) };
                continue;
            } else if let Some(quoted) = found.parameter(text(at)).filter(|_| word == "#") {
                at += 1;
                output.push(self.stringify(&arguments[quoted], token)?);
            } else if let Some(nth) = found.parameter(word) {
                if is_pasting || text(at) == "##" {
                    output.extend(&arguments[nth]);
                } else {
                    if expanded[nth].is_none() {
                        expanded[nth] = self.expand_apart(&arguments[nth]);
                    }
                    output.extend(expanded[nth].as_ref().ok_or(Runaway)?);
                }
                self.spend((output.len() - start) / 4)?;
                if let Some(first) = output.get_mut(start) {
                    first.flags = first.flags & !Token::AFTER_SPACE | token.flags & Token::AFTER_SPACE;
                }
                // GNU: `, ## __VA_ARGS__` drops the comma when nothing follows it.
                if is_pasting && !is_left_empty && output[start - 1].kind == Kind::Comma {
                    output.truncate(output.len() - usize::from(output.len() == start));
                    (is_pasting, is_left_empty) = (false, true);
                    continue;
                }
            } else {
                output.push(token);
            }
            let is_empty = output.len() == start;
            if is_pasting && !is_left_empty && !is_empty {
                let right = output.remove(start);
                output[start - 1] = self.paste(output[start - 1], right)?;
            }
            (is_left_empty, is_pasting) = (is_empty && (is_left_empty || !is_pasting), false);
        }
        Ok(output)
    }

    fn stringify(&mut self, argument: &[Token], hash: Token) -> Result<Token, Runaway> {
        let mut text = String::from('"');
        for (nth, token) in argument.iter().enumerate() {
            if nth > 0 && token.has(Token::AFTER_SPACE) {
                text.push(' ');
            }
            let spelling = self.list.spelling(*token);
            text += &spelling.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            self.spend(spelling.len() / 8)?;
        }
        text.push('"');
        let span =
            argument.first().zip(argument.last()).map_or(hash.span, |(first, last)| first.span.to(last.span));
        Ok(self.list.respell(Token { kind: Kind::String, span, ..hash }, &text))
    }

    fn paste(&mut self, left: Token, right: Token) -> Result<Token, Runaway> {
        let text = [self.list.spelling(left), self.list.spelling(right)].concat();
        self.spend(text.len() / 8)?;
        let lexed = Lexer::new(&text, left.span.file).next();
        let kind = if lexed.span.len() == text.len() { lexed.kind } else { Kind::Bad(Fault::Stray) };
        Ok(self.list.respell(Token { kind, flags: left.flags & !Token::PAINTED, ..left }, &text))
    }
}
