//! One file, preprocessed and indexed. Nothing in it is parsed until evaluation asks.

mod brackets;
mod index;
mod writes;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use opdoc_source::{Diagnostic, FileId, Language, SourceFile, Span, paths};
use rustc_hash::FxHashMap;

pub use brackets::match_brackets;
pub use index::{Declaration, DeclarationKind, Scope};

use crate::limits;
use crate::preprocess::{self, MacroTable, Preprocessed};
use crate::program::Program;
use crate::token::{Kind, Token, TokenList};

pub struct Unit {
    /// Differs between any two units, so that results can tell whether theirs still stand.
    pub serial: u64,
    pub list: TokenList,
    pub preprocessed: Preprocessed,
    /// It has an include guard or `#pragma once`.
    pub is_guarded: bool,
    pub is_header: bool,
    pub declarations: Vec<Declaration>,
    /// The namespaces that `using namespace` opens, by their last name.
    pub usings: Vec<Box<str>>,
    /// The uses of registration macros.
    pub markers: Vec<usize>,
    pub diagnostics: Vec<Diagnostic>,
    by_name: FxHashMap<Box<str>, Vec<u32>>,
    written: OnceLock<writes::Writes>,
}

impl Unit {
    pub fn new(program: &Program, file: &Arc<SourceFile>, macros: MacroTable, depth: usize) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let (mut list, mut preprocessed) = preprocess::run(program, file, macros, depth);
        let mut diagnostics = std::mem::take(&mut preprocessed.diagnostics);
        // A legacy encoding does no harm in a comment.
        let is_spoilt = |at: usize| list.text(at).contains(char::REPLACEMENT_CHARACTER);
        let is_encoding =
            |fault: &Diagnostic| file.text()[fault.span.range()].starts_with(char::REPLACEMENT_CHARACTER);
        let defines_text = || {
            preprocessed
                .macros
                .own()
                .values()
                .flat_map(|it| &it.body)
                .any(|(_, text)| text.contains(char::REPLACEMENT_CHARACTER))
        };
        diagnostics.extend(
            file.fault().filter(|fault| {
                !is_encoding(fault) || (0..list.tokens.len()).any(is_spoilt) || defines_text()
            }),
        );
        let shortest_marker = program.dialect.markers.iter().map(|it| it.name.len()).min().unwrap_or(0);
        let mut markers = Vec::new();
        for (at, token) in list.tokens.iter().enumerate() {
            match token.kind {
                Kind::Bad(fault) => {
                    diagnostics.push(Diagnostic::error("syntax", fault.message(), token.span))
                }
                Kind::Name if token.span.len() >= shortest_marker || token.spelling != 0 => {
                    markers.extend(program.dialect.marker(list.text(at)).map(|_| at));
                }
                _ => {}
            }
        }
        diagnostics.extend(match_brackets(&mut list, program.dialect));
        let index = index::run(&list, program.dialect);
        if let Some(last) = diagnostics.get(limits::DIAGNOSTICS - 1) {
            let message =
                format!("any later errors are past the limit of {} for one file", limits::DIAGNOSTICS);
            let note = Diagnostic::note("limit", message, last.span);
            diagnostics.splice(limits::DIAGNOSTICS.., [note]);
        }
        diagnostics.extend(index.too_deep);

        let mut by_name: FxHashMap<Box<str>, Vec<u32>> = FxHashMap::default();
        for (nth, declaration) in (0..).zip(&index.declarations) {
            if declaration.kind != DeclarationKind::Statement {
                by_name.entry(list.text(declaration.name).into()).or_default().push(nth);
            }
        }
        Self {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            is_guarded: is_guarded(file.text()),
            is_header: is_header(file),
            list,
            preprocessed,
            declarations: index.declarations,
            usings: index.usings,
            markers,
            diagnostics,
            by_name,
            written: OnceLock::new(),
        }
    }

    pub fn file(&self) -> FileId {
        self.list.file.id()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Declaration> {
        self.by_name.get(name).into_iter().flatten().map(|nth| &self.declarations[*nth as usize])
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.list.names(0..self.list.tokens.len()).any(|(_, word)| word == name)
    }

    /// Where tokens stand in the text as it was typed: for those of a macro, at the macro's use.
    pub fn site(&self, tokens: Range<usize>) -> Span {
        let site = |at: usize| {
            let is_expanded = self.list.tokens.get(at).is_some_and(|token| token.has(Token::FROM_MACRO));
            let uses = &self.preprocessed.expansions;
            let nth = uses.partition_point(|(first, _)| *first as usize <= at).checked_sub(1);
            nth.filter(|_| is_expanded).map_or(self.list.span(at..at + 1), |nth| uses[nth].1)
        };
        site(tokens.start).to(site(tokens.end.saturating_sub(1)))
    }

    /// Whether any code in the file, evaluated or not, looks as if it changes the variable named at `declared`.
    pub fn may_write(&self, name: &str, declared: Span) -> bool {
        let Some(targets) = self.written.get_or_init(|| writes::find(&self.list)).get(name) else {
            return false;
        };
        let is_global = |at: usize| self.named(name).any(|it| it.name == at);
        let is_local = self.list.file.id() == declared.file
            && self.named(name).all(|it| self.list.tokens[it.name].span != declared);
        targets.iter().any(|target| match *target {
            Some(at) if !is_global(at) => self.list.tokens[at].span == declared,
            _ => !is_local,
        })
    }
}

pub fn is_header(file: &SourceFile) -> bool {
    let is_named_as_code = Language::of_path(file.path()) == Language::Cpp;
    is_named_as_code && !matches!(paths::extension(file.path()), "cc" | "cpp" | "cxx" | "c++" | "cu" | "hip")
}

fn is_guarded(text: &str) -> bool {
    let mut directives =
        text.lines().filter_map(|line| line.trim_start().strip_prefix('#')).map(str::trim_start);
    directives
        .next()
        .is_some_and(|first| ["pragma once", "ifndef", "if !defined"].iter().any(|it| first.starts_with(it)))
}
