//! The same bytes as an rst page, as a MyST page and as a docstring, each to Markdown and HTML.
#![no_main]

use opdoc_fuzz::{ask, workspace};
use opdoc_protocol::pages::PreviewPage;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let code = [b"def f():\n r'''", bytes, b" '''"].concat();
    let auto: &[u8] = b".. autosummary::\n\n   tide.f\n.. autofunction:: tide.f";
    let files = [("a.rst", bytes), ("b.md", bytes), ("c.rst", auto), ("tide.py", &code)];
    let workspace = &mut workspace(&files);
    for (path, _) in &files[..3] {
        ask(workspace, PreviewPage { path: (*path).into(), markdown_only: false });
    }
});
