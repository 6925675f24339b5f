//! The parser. What it cannot read becomes an `Invalid` node, as small as the brackets allow.

mod declarations;
mod expressions;
mod statements;
mod tree;
mod types;

use std::ops::Range;

use opdoc_source::{Span, Unknown};

pub use tree::*;
pub use types::is_arithmetic_word;

use crate::token::{Kind, TokenList};
use crate::{Dialect, limits};

type Parse<T> = Result<T, Box<Unknown>>;

pub struct Parser<'a> {
    list: &'a TokenList,
    dialect: &'a Dialect,
    at: usize,
    end: usize,
    depth: usize,
    /// Bounds the backtracking that telling types from expressions takes.
    fuel: usize,
}

impl<'a> Parser<'a> {
    pub fn new(list: &'a TokenList, dialect: &'a Dialect, range: Range<usize>) -> Self {
        Self { list, dialect, at: range.start, end: range.end, depth: 0, fuel: 1000 + range.len() * 32 }
    }

    fn kind(&self) -> Kind {
        self.kind_ahead(0)
    }

    fn kind_ahead(&self, ahead: usize) -> Kind {
        if self.at + ahead < self.end { self.list.kind(self.at + ahead) } else { Kind::End }
    }

    fn text(&self) -> &'a str {
        self.text_ahead(0)
    }

    fn text_ahead(&self, ahead: usize) -> &'a str {
        if self.at + ahead < self.end { self.list.text(self.at + ahead) } else { "" }
    }

    fn is_done(&self) -> bool {
        self.at >= self.end
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.text() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn skip(&mut self) {
        self.at = self.list.after(self.at);
    }

    fn expect(&mut self, text: &str) -> Parse<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn name(&mut self) -> Parse<Box<str>> {
        if self.kind() != Kind::Name {
            return self.expected("a name");
        }
        self.at += 1;
        Ok(self.list.text(self.at - 1).into())
    }

    fn span_from(&self, start: usize) -> Span {
        self.list.span(start..self.at.max(start + 1))
    }

    fn fail<T>(&self, reason: impl Into<String>) -> Parse<T> {
        let at = self.at.min(self.end.saturating_sub(1));
        Err(Box::new(Unknown::new(reason, self.list.span(at..at + 1))))
    }

    fn expected<T>(&self, what: &str) -> Parse<T> {
        match self.kind() {
            Kind::Bad(fault) => self.fail(fault.message()),
            Kind::End => self.fail(format!("expected {what} after this")),
            Kind::String => self.fail(format!("expected {what}, found a string")),
            _ => self.fail(format!("expected {what}, found `{}`", self.text())),
        }
    }

    fn finish(&self) -> Parse<()> {
        if self.is_done() { Ok(()) } else { self.expected("the end of the expression") }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.fuel = self.fuel.saturating_sub(1);
        if self.depth >= limits::NESTING || self.fuel == 0 {
            return self.fail(format!("this nests past the limit of {}", limits::NESTING));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses, or goes back to where it was.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Option<T> {
        let start = self.at;
        let parsed = parse(self).ok();
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }

    /// Parses the contents of the bracket that comes next, and moves past it.
    fn inside<T>(&mut self, bracket: u8, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.kind() != Kind::Open(bracket) {
            return self.expected(&format!("`{}`", char::from(bracket)));
        }
        let (open, end) = (self.at, self.end);
        Range { start: self.at, end: self.end } = self.list.inside(open);
        let parsed = parse(self).and_then(|parsed| self.finish().map(|()| parsed));
        (self.at, self.end) = (self.list.after(open), end);
        parsed
    }

    /// Items separated by commas, up to the end.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let commas = self.list.outermost(self.at..self.end).filter(|at| self.list.kind(*at) == Kind::Comma);
        let mut items = Vec::with_capacity(if self.is_done() { 0 } else { commas.count() + 1 });
        while !self.is_done() {
            items.push(item(self)?);
            if !self.is_done() {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    /// Where the next token of `kind` outside brackets is, or else the end.
    fn next_outermost(&self, kind: Kind) -> usize {
        self.list.outermost(self.at..self.end).find(|at| self.list.kind(*at) == kind).unwrap_or(self.end)
    }
}
