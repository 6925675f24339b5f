use std::hash::BuildHasher;
use std::sync::Arc;

use opdoc_source::{FileId, SourceFile};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::token::{Kind, Token};

#[derive(PartialEq)]
pub struct Macro {
    pub name: Arc<str>,
    pub file: FileId,
    /// `None` for an object-like macro. A variadic one's last is `__VA_ARGS__`, or its own name for that.
    pub parameters: Option<Vec<Box<str>>>,
    pub is_variadic: bool,
    pub body: Vec<(Token, Box<str>)>,
}

impl Macro {
    /// Reads what follows `#define`.
    pub fn parse(file: &SourceFile, line: &[Token]) -> Option<Self> {
        let text = |token: &Token| &file.text()[token.span.range()];
        let (name, mut body) = line.split_first().filter(|(name, _)| name.kind == Kind::Name)?;
        let (mut parameters, mut is_variadic) = (None, false);
        if body.first().is_some_and(|open| open.kind == Kind::Open(b'(') && !open.has(Token::AFTER_SPACE)) {
            let close = body.iter().position(|token| token.kind == Kind::Close(b'('))?;
            is_variadic = text(&body[close - 1]) == "...";
            let names =
                body[1..close].split(|token| token.kind == Kind::Comma).filter_map(<[_]>::first).map(text);
            parameters =
                Some(names.map(|name| if name == "..." { "__VA_ARGS__" } else { name }.into()).collect());
            body = &body[close + 1..];
        }
        let body = body.iter().map(|token| (*token, text(token).into())).collect();
        Some(Self { name: text(name).into(), file: file.id(), parameters, is_variadic, body })
    }

    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.as_ref()?.iter().position(|parameter| **parameter == *name)
    }
}

/// Macros by name. Of a header's macro only the name and the file are kept, and its definition is
/// fetched on use, so that an edit to it concerns only the files that expand it.
#[derive(Clone, Default)]
pub struct MacroTable {
    own: FxHashMap<Arc<str>, Arc<Macro>>,
    lent: FxHashMap<Arc<str>, FileId>,
    /// A bit for each first letter and length that a name has had. Most names are ruled out by it, unhashed.
    shapes: [u64; 32],
}

fn shape(name: &str) -> (usize, u64) {
    let first = name.bytes().next().unwrap_or(0);
    (usize::from(first & 31), 1 << (name.len() % 32 + usize::from(first & 32)))
}

/// Where a macro's definition is to be had.
pub enum Definition<'a> {
    Here(&'a Arc<Macro>),
    In(FileId),
}

impl MacroTable {
    pub fn find(&self, name: &str) -> Option<Definition<'_>> {
        let (slot, bit) = shape(name);
        if self.shapes[slot] & bit == 0 {
            return None;
        }
        let file = self.lent.get(name)?;
        Some(self.own.get(name).map_or(Definition::In(*file), Definition::Here))
    }

    pub fn own(&self) -> &FxHashMap<Arc<str>, Arc<Macro>> {
        &self.own
    }

    pub fn insert(&mut self, defined: Arc<Macro>) {
        let (slot, bit) = shape(&defined.name);
        self.shapes[slot] |= bit;
        self.lent.insert(defined.name.clone(), defined.file);
        self.own.insert(defined.name.clone(), defined);
    }

    pub fn remove(&mut self, name: &str) {
        self.lent.remove(name);
        self.own.remove(name);
    }

    /// Takes a header's macros. Those defined here stay: the header may well have been included before.
    pub fn extend(&mut self, header: &Self) {
        self.shapes = std::array::from_fn(|slot| self.shapes[slot] | header.shapes[slot]);
        for (name, file) in &header.lent {
            if !self.lent.contains_key(name) {
                self.lent.insert(name.clone(), *file);
            }
        }
    }

    pub fn digest<'a>(&self, tested: impl Iterator<Item = &'a Arc<str>>) -> u64 {
        let hashes = self.lent.iter().map(|entry| FxBuildHasher.hash_one(entry));
        hashes.chain(tested.map(|name| FxBuildHasher.hash_one(name))).fold(0, u64::wrapping_add)
    }
}
