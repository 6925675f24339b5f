//! Disguises MyST's own block syntax as CommonMark of the same length, so that offsets still hold.

/// The YAML between the `---` lines at the top, and where the rest starts.
pub fn front_matter(source: &str) -> Option<(&str, usize)> {
    let mut lines = source.split_inclusive('\n');
    let start = lines.next().filter(|first| first.trim_end() == "---")?.len();
    let length: usize = lines.take_while(|line| line.trim_end() != "---").map(str::len).sum();
    let (yaml, rest) = source[start..].split_at(length);
    Some((yaml, start + length + rest.split_inclusive('\n').next()?.len()))
}

/// What stands before `body` becomes blank, and colon fences become tilde fences. Targets, comments,
/// attributes and block breaks become empty headings.
pub fn mask(source: &str, body: usize) -> String {
    let mut masked = "\n".repeat(body);
    masked.reserve(source.len());
    let mut fence: Option<(char, usize)> = None;
    for line in source[body..].split_inclusive('\n') {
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
            None if mark == '%'
                || words.starts_with("+++")
                || are_attributes(words)
                || target(words).is_some() =>
            {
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

/// The name in `(name)=` or `{#name}`.
pub fn target(line: &str) -> Option<&str> {
    let name = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(")="));
    let id = || line.strip_prefix("{#")?.strip_suffix('}')?.split(' ').next();
    name.or_else(id).filter(|name| !name.is_empty())
}

/// `{.class}` or `{key=value}`, which styles the block below it.
fn are_attributes(line: &str) -> bool {
    let inside = line.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
    let after_name = inside.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
    let is_class = inside.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic));
    !inside.contains('}') && (is_class || after_name.starts_with('=') && after_name.len() < inside.len())
}
