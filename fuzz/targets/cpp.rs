//! C++ schemas of all three frameworks.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| opdoc_fuzz::read_schemas("ops.cc", bytes));
