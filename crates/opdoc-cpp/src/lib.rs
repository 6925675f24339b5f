//! A bounded evaluator for the C++ in which operator schemas are written.
