//! Which variables a file's code looks as if it changes, judged by tokens alone.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::MUTATING_METHODS;
use crate::token::{Kind, TokenList};

/// For each name that is written to, the tokens that declare it there; `None` where none is in scope.
pub type Writes = FxHashMap<Box<str>, FxHashSet<Option<usize>>>;

pub fn find(list: &TokenList) -> Writes {
    let (mut writes, mut open) = (Writes::default(), Vec::new());
    // For each name, its declarations so far and where the scope of each ends.
    let mut declared: FxHashMap<&str, Vec<(usize, usize)>> = FxHashMap::default();
    for at in 0..list.tokens.len() {
        while open.pop_if(|bracket| list.inside(*bracket).end <= at).is_some() {}
        match list.kind(at) {
            Kind::Open(_) => open.push(at),
            Kind::Name if is_declarator(list, at) => {
                declared
                    .entry(list.text(at))
                    .or_default()
                    .push((at, open.last().map_or(usize::MAX, |it| scope_end(list, *it))));
            }
            Kind::Name if is_written(list, at) => {
                let scopes = declared.entry(list.text(at)).or_default();
                while scopes.pop_if(|(_, end)| *end <= at).is_some() {}
                let target =
                    scopes.last().map(|(at, _)| *at).filter(|_| list.text(at.wrapping_sub(1)) != "::");
                writes.entry(list.text(at).into()).or_default().insert(target);
            }
            _ => {}
        }
    }
    writes
}

/// What is declared within round brackets lasts through the block that follows them.
fn scope_end(list: &TokenList, bracket: usize) -> usize {
    let next = list.after(bracket);
    if list.kind(bracket) == Kind::Open(b'(') && list.kind(next) == Kind::Open(b'{') {
        list.after(next)
    } else {
        next
    }
}

fn is_declarator(list: &TokenList, at: usize) -> bool {
    let is_type = |at: usize| {
        list.kind(at) == Kind::Name && !matches!(list.text(at), "else" | "return" | "do")
            || list.text(at) == ">"
    };
    let before = at.wrapping_sub(1);
    (is_type(before) || matches!(list.text(before), "*" | "&") && is_type(before.wrapping_sub(1)))
        && matches!(list.text(at + 1), "=" | ";" | "(" | "{" | "[" | "," | ")" | ":")
}

fn is_written(list: &TokenList, at: usize) -> bool {
    let (mut next, before) = (at + 1, list.text(at.wrapping_sub(1)));
    while list.kind(next) == Kind::Open(b'[') {
        next = list.after(next);
    }
    match list.text(next) {
        _ if matches!(before, "." | "->") => false,
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | "++" | "--" => true,
        "." => MUTATING_METHODS.contains(&list.text(next + 1)),
        _ => matches!(before, "++" | "--") || matches!(list.text(at.wrapping_sub(2)), "ReplaceAll" | "swap"),
    }
}
