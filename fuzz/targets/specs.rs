//! The strings of a `REGISTER_OP`. Up to the first blank line, each line is a method and its spec. The rest is the doc.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (specs, doc) = text.split_once("\n\n").unwrap_or((text, ""));
    let mut source = String::from("REGISTER_OP(\"Blur\")");
    for (method, spec) in specs.lines().filter_map(|line| line.split_once(' ')).chain([("Doc", doc)]) {
        source += &format!(".{method}(R\"spec({spec})spec\")");
    }
    opdoc_fuzz::read_schemas("ops.cc", (source + ";").as_bytes());
});
