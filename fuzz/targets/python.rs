//! Python as a package and as `conf.py`: coverage, autodoc and the decorator conversion.
#![no_main]

use opdoc_fuzz::{ask, ask_for_problems, workspace};
use opdoc_protocol::convert::ConvertDecorators;
use opdoc_protocol::coverage::Coverage;
use opdoc_protocol::pages::PreviewPage;

const PAGE: &[u8] =
    b".. automodule:: m\n :members:\n :undoc-members:\n :inherited-members:\n :show-inheritance:\n\n\
                      .. autosummary::\n :toctree: api\n :recursive:\n\n m\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let conf = [b"extensions = ['sphinx.ext.autodoc', 'sphinx.ext.autosummary']\n", bytes].concat();
    let workspace =
        &mut workspace(&[("m/__init__.py", bytes), ("docs/conf.py", &conf), ("docs/a.rst", PAGE)]);
    ask(workspace, Coverage::default());
    ask(workspace, PreviewPage { path: "docs/a.rst".into(), markdown_only: true });
    ask(workspace, ConvertDecorators { path: "m/__init__.py".into(), search_path: Vec::new() });
    ask_for_problems(workspace, "m/__init__.py");
});
