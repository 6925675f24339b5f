//! Searches in a file's raw text, which tell whether it is worth preprocessing.

use std::sync::{Mutex, PoisonError};

use memchr::memmem;
use opdoc_source::SourceFile;
use rustc_hash::FxHashMap;

use crate::lexer::is_name_byte;

/// Each word, and whether it may be declared where it stands.
type Words = Vec<(Box<str>, bool)>;

/// Whether any word of a file that holds `part` is wanted.
pub fn holds_word(file: &SourceFile, part: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    any_word(file, part, &|word, _| is_wanted(word))
}

pub fn may_declare(file: &SourceFile, name: &str) -> bool {
    any_word(file, name, &|word, may_be_declared| may_be_declared && word == name)
}

/// The words are remembered until the file changes.
fn any_word(file: &SourceFile, part: &str, is_wanted: &dyn Fn(&str, bool) -> bool) -> bool {
    #[derive(Default)]
    struct WordsByPart(Mutex<FxHashMap<Box<str>, Words>>);
    let known = file.derived(|_| WordsByPart::default());
    let mut known = known.0.lock().unwrap_or_else(PoisonError::into_inner);
    let any = |words: &Words| words.iter().any(|(word, may_be_declared)| is_wanted(word, *may_be_declared));
    if let Some(words) = known.get(part) {
        return any(words);
    }
    // Half-typed names would otherwise pile up.
    if known.len() > 256 {
        known.clear();
    }
    any(known.entry(part.into()).or_insert(words_around(file.text(), part)))
}

fn words_around(text: &str, part: &str) -> Words {
    let (mut words, mut end) = (FxHashMap::<&str, bool>::default(), 0);
    for at in memmem::find_iter(text.as_bytes(), part) {
        if at >= end {
            let start = at - text[..at].bytes().rev().take_while(|byte| is_name_byte(*byte)).count();
            end = at + leading_name(&text[at..]).len();
            *words.entry(&text[start..end]).or_default() |= may_follow_declared_name(&text[end..]);
        }
    }
    words.into_iter().map(|(word, may_be_declared)| (word.into(), may_be_declared)).collect()
}

fn leading_name(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| is_name_byte(*byte)).count()]
}

/// A name is only used in `name::`, `name&` or `name other`, unless `other` may be a macro or an attribute.
fn may_follow_declared_name(rest: &str) -> bool {
    let rest = rest.trim_start_matches(' ');
    let other = leading_name(rest);
    let is_plain_name = other.contains(char::is_lowercase)
        && !other.starts_with('_')
        && !matches!(other, "final" | "asm" | "alignas");
    !is_plain_name && !rest.starts_with(['&', '*', '>', '.']) && !rest.starts_with("::")
}

#[cfg(test)]
mod tests {
    #[test]
    fn uses_are_told_from_possible_declarations() {
        let may_declare = |text| super::words_around(text, "Doc").contains(&("Doc".into(), true));
        for text in
            ["int Doc = 1;", "class Doc final {", "int Doc UNUSED;", "DEFINE(Doc)", "#define N Doc\nint N;"]
        {
            assert!(may_declare(text), "{text}");
        }
        for text in ["Doc doc;", "f(const Doc& a, vector<Doc> b);", "Doc::size", "int Docs;"] {
            assert!(!may_declare(text), "{text}");
        }
    }
}
