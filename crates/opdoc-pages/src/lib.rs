//! Sphinx pages as Markdown, with autodoc expanded.
