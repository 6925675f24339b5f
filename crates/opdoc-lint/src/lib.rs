//! Finds defects in operator docs.
