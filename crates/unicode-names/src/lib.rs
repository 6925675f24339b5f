//! Unicode character names. The whole table would be a fifth of what a browser downloads.

#[cfg(not(target_family = "wasm"))]
pub use all_names::character;
#[cfg(target_family = "wasm")]
pub use everyday_character as character;

/// The character called `name`, or U+FFFD if it is not an everyday one: to refuse it would fail its file.
pub fn everyday_character(name: &str) -> Option<char> {
    let found = include_str!(concat!(env!("OUT_DIR"), "/names.txt")).lines().find_map(|line| {
        let mut characters = line.chars();
        characters.next().filter(|_| characters.as_str().eq_ignore_ascii_case(name))
    });
    found.or(Some(char::REPLACEMENT_CHARACTER))
}

#[test]
fn a_rare_name_is_marked_and_not_refused() {
    assert_eq!(everyday_character("em dash"), Some('—'));
    assert_eq!(everyday_character("SNAKE"), Some('\u{fffd}'));
    assert_eq!(character("SNAKE"), Some('🐍'));
}
