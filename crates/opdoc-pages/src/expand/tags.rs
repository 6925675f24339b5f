//! The expression of an `only` directive, as the HTML builder sees it.

/// Whether content under the expression is shown. One that cannot be read shows it, as in Sphinx.
pub fn holds(expression: &str) -> bool {
    const LONGEST: usize = 200;
    let spaced = expression.replace('(', " ( ").replace(')', " ) ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    words.len() > LONGEST || any(&mut &words[..]).unwrap_or(true)
}

fn take(words: &mut &[&str], word: &str) -> bool {
    words.first() == Some(&word) && words.split_off_first().is_some()
}

fn any(words: &mut &[&str]) -> Option<bool> {
    let first = all(words)?;
    Some(if take(words, "or") { any(words)? || first } else { first })
}

fn all(words: &mut &[&str]) -> Option<bool> {
    let first = one(words)?;
    Some(if take(words, "and") { all(words)? && first } else { first })
}

fn one(words: &mut &[&str]) -> Option<bool> {
    match *words.split_off_first()? {
        "not" => one(words).map(|value| !value),
        "(" => any(words).filter(|_| take(words, ")")),
        tag => Some(matches!(tag, "html" | "builder_html" | "format_html")),
    }
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn follows_precedence() {
        assert!(holds("latex and man or html"));
        assert!(!holds("latex and (man or html)"));
        assert!(holds("not latex"));
        assert!(!holds("not html"));
        assert!(holds("latex and ("));
    }
}
