//! What Sphinx pages document, and how that differs from the code.
