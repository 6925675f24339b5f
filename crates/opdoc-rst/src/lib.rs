//! A reStructuredText parser that knows no Sphinx.
