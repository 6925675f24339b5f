//! Disguises MyST's own block syntax as CommonMark of the same length, so that offsets still hold.

/// Colon fences become tilde fences. Targets, comments and block breaks become empty headings.
pub fn mask(source: &str) -> String {
    let mut masked = String::with_capacity(source.len());
    let mut fence: Option<(char, usize)> = None;
    for line in source.split_inclusive('\n') {
        let rest = line.trim_start_matches([' ', '\t', '>']);
        let after_bullet = rest.strip_prefix(['-', '*']).and_then(|rest| rest.strip_prefix(' '));
        let rest =
            after_bullet.filter(|rest| fence.is_none() && rest.starts_with(['`', '~'])).unwrap_or(rest);
        let words = rest.trim_end();
        let mark = words.chars().next().unwrap_or(' ');
        let run = words.len() - words.trim_start_matches(mark).len();
        let is_fence =
            run >= 3 && matches!(mark, '`' | '~' | ':') && !(mark == '`' && words[run..].contains('`'));
        let disguise = match fence {
            Some((open, length)) if mark == open && run >= length && run == words.len() => {
                fence = None;
                (mark == ':').then(|| "~".repeat(run))
            }
            Some((':', _)) if mark == '~' => Some("x".into()),
            Some(_) => None,
            None if is_fence => {
                fence = Some((mark, run));
                (mark == ':').then(|| "~".repeat(run))
            }
            None if mark == '%' || words.starts_with("+++") || target(words).is_some() => {
                Some(format!("#{}", " ".repeat(words.len() - 1)))
            }
            // A field, which would be taken for a definition.
            None => (mark == ':' && !words[1..].starts_with([' ', '\t'])).then(|| ";".into()),
        };
        let disguise = disguise.unwrap_or_default();
        masked.extend([&line[..line.len() - rest.len()], &disguise, &rest[disguise.len()..]]);
    }
    masked
}

/// The name in `(name)=`.
pub fn target(line: &str) -> Option<&str> {
    line.strip_prefix('(')?.strip_suffix(")=").filter(|name| !name.is_empty())
}
