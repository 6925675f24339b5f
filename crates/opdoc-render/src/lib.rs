//! Operator docs as Markdown, one module a layout.
