//! Operators as JSON.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| opdoc_fuzz::read_schemas("ops.json", bytes));
