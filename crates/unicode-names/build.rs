//! Writes the everyday characters' names, one a line, each after its character.

/// Latin, Greek, punctuation, letter-like symbols, arrows, mathematics, box drawing and dingbats.
const EVERYDAY: [std::ops::RangeInclusive<char>; 4] =
    [' '..='\u{17f}', '\u{370}'..='\u{3ff}', '\u{2000}'..='\u{22ff}', '\u{2500}'..='\u{27bf}'];

fn main() -> std::io::Result<()> {
    let line = |character| Some(format!("{character}{}\n", all_names::name(character)?));
    let table: String = EVERYDAY.into_iter().flatten().filter_map(line).collect();
    std::fs::write(
        std::path::Path::new(&std::env::var_os("OUT_DIR").unwrap_or_default()).join("names.txt"),
        table,
    )
}
