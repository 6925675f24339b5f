use std::ops::Range;
use std::sync::Arc;

use opdoc_source::{SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    String,
    Char,
    /// Holds the opening bracket, as does `Close`.
    Open(u8),
    Close(u8),
    Semicolon,
    Comma,
    Operator,
    Bad(Fault),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    OpenString,
    OpenComment,
    Stray,
    OpenMacroCall,
    RunawayMacro,
}

impl Fault {
    pub fn message(self) -> String {
        match self {
            Self::OpenString => "this literal is never closed".into(),
            Self::OpenComment => "this comment is never closed".into(),
            Self::Stray => "this character has no meaning in C++".into(),
            Self::OpenMacroCall => {
                "this macro's arguments are never closed, or are not as many as it takes".into()
            }
            Self::RunawayMacro => format!(
                "this macro expands past the limit of {} tokens ({} in a file), or nests more than {} deep",
                crate::limits::TOKENS_PER_EXPANSION,
                crate::limits::EXPANDED_TOKENS_PER_FILE,
                crate::limits::NESTING
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub flags: u8,
    /// Zero if the text is the list's own file at `span`; otherwise its place in `spellings`, from 1.
    pub spelling: u32,
    pub span: Span,
}

impl Token {
    pub const STARTS_LINE: u8 = 1;
    pub const AFTER_SPACE: u8 = 2;
    pub const IN_FIRST_COLUMN: u8 = 4;
    /// It named a macro while that macro was being expanded, and so never expands.
    pub const PAINTED: u8 = 8;
    pub const FROM_MACRO: u8 = 16;

    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

/// Tokens with their texts.
pub struct TokenList {
    pub file: Arc<SourceFile>,
    pub tokens: Vec<Token>,
    pub spellings: Vec<Box<str>>,
    /// For an opening bracket, where its contents end: at the closing one, if there is one.
    pub ends: Vec<u32>,
}

impl TokenList {
    pub fn new(file: Arc<SourceFile>) -> Self {
        Self { file, tokens: Vec::new(), spellings: Vec::new(), ends: Vec::new() }
    }

    #[inline]
    pub fn spelling(&self, token: Token) -> &str {
        match token.spelling {
            0 => &self.file.text()[token.span.range()],
            nth => &self.spellings[nth as usize - 1],
        }
    }

    /// The token, made to read as `text`.
    pub fn respell(&mut self, token: Token, text: &str) -> Token {
        self.spellings.push(text.into());
        Token { spelling: self.spellings.len() as u32, ..token }
    }

    #[inline]
    pub fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| self.spelling(*token))
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::End, |token| token.kind)
    }

    /// Whether the opening bracket at `at` is closed.
    pub fn is_closed(&self, at: usize) -> bool {
        let end = self.ends[at] as usize;
        matches!(self.kind(end), Kind::Close(_)) && self.ends[end] as usize == at
    }

    /// The tokens between the bracket at `at` and its partner.
    pub fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.ends[at] as usize
    }

    /// The token after `at`, stepping over a bracket's contents.
    pub fn after(&self, at: usize) -> usize {
        match self.kind(at) {
            Kind::Open(_) => self.ends[at] as usize + usize::from(self.is_closed(at)),
            _ => at + 1,
        }
    }

    /// The tokens of `range` that no bracket within it encloses.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |at| Some(self.after(*at)))
            .take_while(move |at| *at < range.end)
    }

    pub fn names(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        range.filter(|at| self.kind(*at) == Kind::Name).map(|at| (at, self.text(at)))
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let at = |index: usize| self.tokens.get(index).or(self.tokens.last()).map(|token| token.span);
        let first = at(range.start).unwrap_or(self.file.span(0..0));
        at(range.end.saturating_sub(1)).map_or(first, |last| first.to(last))
    }
}
