//! Budgets that make every input end. `docs/limits.md` lists them.

/// Tokens in one file, once it is preprocessed.
pub const TOKENS_PER_FILE: usize = 5_000_000;
/// Tokens that one use of a macro may expand to.
pub const TOKENS_PER_EXPANSION: usize = 500_000;
/// Tokens that all the macros in a file may expand to.
pub const EXPANDED_TOKENS_PER_FILE: usize = 4_000_000;
/// Nested includes, macro arguments, namespaces, brackets or statements.
pub const NESTING: usize = 100;
/// Expressions, statements and calls under way at once.
pub const EVALUATION_DEPTH: usize = 400;
/// Steps for one registration. Copying 32 bytes counts as a step.
pub const STEPS: u64 = 1_000_000;
/// Steps that a registration gets once its file has spent [`STEPS`] three times over.
pub const RESERVE_STEPS: u64 = 20_000;
/// Bytes in a string.
pub const STRING_BYTES: usize = 4 << 20;
/// Items in a container, or calls on one builder.
pub const ITEMS: usize = 100_000;
/// Syntax errors that are reported for one file.
pub const DIAGNOSTICS: usize = 100;
