//! Users' text in a report stays text.

/// Control characters in a file's name or text must not reach a terminal or break a line.
pub fn printable(words: &str) -> String {
    words.replace(char::is_control, " ")
}

/// Any text as one line of Markdown, which may stand in a table and which notifies no one.
pub fn plain(words: &str) -> String {
    let mut out = String::with_capacity(words.len());
    for character in printable(words).chars() {
        out.extend("\\`*_[]<>|&~$#".contains(character).then_some('\\'));
        out.push(character);
        out.extend("@#".contains(character).then_some('\u{200b}'));
    }
    out
}

/// As [`plain`], but what is between backticks is code.
pub fn cell(words: &str) -> String {
    let parts: Vec<&str> = words.split('`').collect();
    let written = parts.iter().enumerate().map(|(nth, part)| match nth % 2 {
        0 => plain(part),
        _ if nth + 1 == parts.len() => plain(&format!("`{part}")),
        // Two code spans in a row would read as one with a longer fence.
        _ if part.is_empty() || part.contains('\\') || nth > 1 && parts[nth - 1].is_empty() => plain(part),
        _ => format!("`{}`", printable(part).replace('|', "\\|")),
    });
    written.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_name_stays_text() {
        let html = opdoc_html::fragment(&cell("`a`` <b>x</b> ``|` [c](d) *e*\n# f `g"));
        assert!(["<b>", "<a", "<em", "<h1"].iter().all(|tag| !html.contains(tag)), "{html}");
        assert_eq!(cell("see `x` @all"), "see `x` @\u{200b}all");
    }
}
