//! The directives of a text that can register an entry, or lead to one.

use std::sync::Arc;

use opdoc_rst::{Block, Directive, Syntax};
use opdoc_source::{SourceFile, Text};

use crate::{dialect, domain};

/// The outermost of them, in order.
#[derive(Default)]
pub struct Outline(pub Vec<Arc<Directive>>);

impl Outline {
    /// `None` if a glance shows that there are none.
    pub fn of(text: &Text, syntax: Syntax) -> Option<Self> {
        may_hold_entries(text, syntax).then(|| Self::of_blocks(&dialect::parse(text, syntax).blocks))
    }

    pub fn of_page(page: &SourceFile) -> Arc<Self> {
        page.derived(|page| match may_hold_entries(page.text(), dialect::syntax_of(page)) {
            true => Self::of_blocks(&dialect::parse_file(page).blocks),
            false => Self::default(),
        })
    }

    fn of_blocks(blocks: &[Block]) -> Self {
        let mut outline = Self::default();
        blocks.iter().for_each(|block| outline.add(block));
        outline
    }

    fn add(&mut self, block: &Block) {
        match &block.kind {
            opdoc_rst::Kind::Directive(it)
                if !it.known || matters(&it.name) || it.name == "default-domain" =>
            {
                self.0.push(it.clone());
            }
            _ => block.children().for_each(|child| self.add(child)),
        }
    }
}

fn matters(name: &str) -> bool {
    name.starts_with("auto")
        || ["include", "currentmodule"].iter().any(|it| name.ends_with(it))
        || domain::kind_of(name).is_some()
}

/// Far quicker than parsing.
pub fn may_hold_entries(text: &str, syntax: Syntax) -> bool {
    const LONGEST_NAME: usize = 40;
    let is_named = |opener: &str, end: usize| {
        let before = text[..end].trim_ascii_end();
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b':');
        let length = before.bytes().rev().take(LONGEST_NAME).take_while(is_part).count();
        let (before, name) = before.split_at(before.len() - length);
        before.trim_ascii_end().ends_with(opener) && matters(&name.to_ascii_lowercase())
    };
    let bytes = text.as_bytes();
    memchr::memchr_iter(b':', bytes).any(|at| bytes.get(at + 1) == Some(&b':') && is_named("..", at))
        || syntax == Syntax::Myst && memchr::memchr_iter(b'}', bytes).any(|at| is_named("{", at))
}
