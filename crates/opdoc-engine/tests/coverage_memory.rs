//! The only test of its program, since it counts all that the process allocates.
#![cfg(feature = "python")]

#[path = "coverage/shop.rs"]
mod shop;

use std::alloc::System;

use cap::Cap;
use opdoc_engine::Workspace;
use opdoc_protocol::coverage::Coverage;
use opdoc_protocol::pages::PreviewPage;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// For the thread pool's queues. One name kept for each edit would be several times as much.
const SLACK: usize = 12_000;

#[test]
fn a_thousand_edits_do_not_grow_memory() {
    for (path, after) in [
        ("docs/index.rst", "autofunction:: shop."),
        ("shop/cart.py", "def price"),
        ("shop/tax.py", "The rate"),
    ] {
        let mut workspace = Workspace::new(shop::PROJECT.into_iter().collect());
        let original = workspace.file(path).unwrap().text().replace(":: price", ":: shop.price");
        let mut type_words = |words: std::ops::Range<usize>| {
            for word in words {
                let text = original.replacen(after, &format!("{after}word_{word:04}"), 1);
                workspace.files_mut().set(path, text.as_str());
                workspace.ask(PreviewPage { path: "docs/index.rst".into(), markdown_only: true }).unwrap();
                workspace.ask(Coverage::default()).unwrap();
            }
            ALLOCATOR.allocated()
        };
        let (before, after) = (type_words(0..20), type_words(20..1020));
        assert!(after < before + SLACK, "{path}: {before} bytes, then {after}");
    }
}
