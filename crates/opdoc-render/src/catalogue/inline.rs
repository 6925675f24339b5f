//! Running text that means the same to GitHub's Markdown and to Jekyll's.

use std::fmt::Write;
use std::ops::Range;

use opdoc_source::Text;

/// Tags that docs use as markup. Any other, such as the one in `Tensor<float>`, is text.
const PAIRED_TAGS: &str = "a b blockquote center code dd details div dl dt em i kbd li ol p pre span strong sub \
                           summary sup table tbody td th thead tr tt u ul";
const VOID_TAGS: &str = "br hr img";

/// How far the end of a tag, a formula or an address is sought.
const REACH: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Paragraph,
    /// One of the author's own tables, whose pipes are markup.
    Table,
    Cell,
}

/// Writes parts of one doc.
pub struct Inline<'a> {
    doc: &'a Text,
    /// The tags that the doc closes. An unclosed one would swallow the rest of the page.
    closed: Vec<&'static str>,
}

impl<'a> Inline<'a> {
    pub fn new(doc: &'a Text) -> Self {
        let tags = if doc.contains("</") { PAIRED_TAGS } else { "" }.split_whitespace();
        let is_closed = |tag: &&str| {
            let opened = doc.rfind(&format!("<{tag}>")).max(doc.rfind(&format!("<{tag} ")));
            opened.is_some() && opened < doc.rfind(&format!("</{tag}>"))
        };
        Self { doc, closed: tags.filter(is_closed).collect() }
    }

    /// A writer for text that was put together from this doc's lines.
    pub fn over<'b>(&self, paragraph: &'b Text) -> Inline<'b> {
        // Unlike other tags, `<pre>` suspends Markdown past blank lines, so it must close where it opens.
        let closes_pre = Inline::new(paragraph).closed.contains(&"pre");
        Inline {
            doc: paragraph,
            closed: self.closed.iter().copied().filter(|tag| *tag != "pre" || closes_pre).collect(),
        }
    }

    pub fn push(&self, out: &mut Text, range: Range<usize>, context: Context) {
        let text = &self.doc[range.clone()];
        let (mut done, mut at) = (0, 0);
        let is_special = |byte: &u8| b"\\`$<|*{:~".contains(byte);
        while let Some(skipped) = text.as_bytes()[at..].iter().position(is_special) {
            let (span, replacement) = self.step(text, at + skipped, context);
            at = span.end;
            if let Some(replacement) = replacement.filter(|_| span.start >= done) {
                out.push_slice(self.doc, range.start + done..range.start + span.start);
                out.push_str(&replacement);
                done = span.end;
            }
        }
        out.push_slice(self.doc, range.start + done..range.end);
    }

    /// The construct at a special character, and what to write if it cannot stay as it is.
    fn step(&self, text: &str, at: usize, context: Context) -> (Range<usize>, Option<String>) {
        let (before, rest) = text.split_at(at);
        let near = &rest[..rest.floor_char_boundary(REACH)];
        let keep = |len: usize| (at..at + len, None);
        let replace = |len: usize, with: String| (at..at + len, Some(with));
        let escape = || replace(1, format!("\\{}", &rest[..1]));
        let breaks_cell = |len: usize| context == Context::Cell && rest[..len].contains('|');
        match rest.as_bytes() {
            [b'\\', b'`', ..] => replace(2, "&#96;".into()),
            [b'\\', next, ..] if next.is_ascii_punctuation() => keep(2),
            [b'`', ..] => {
                let ticks = run_of_backticks(rest);
                // To Jekyll, a backtick between spaces opens nothing, and an escaped one still does in a table.
                let is_loose =
                    rest.starts_with("` ") && before.chars().next_back().is_none_or(char::is_whitespace);
                match closing_backticks(near, ticks).filter(|_| !is_loose) {
                    Some(end) if breaks_cell(end) || ticks == 1 && rest[1..end].contains('`') => {
                        replace(end + ticks, code(&rest[ticks..end]))
                    }
                    // The start of a line could open a block, even within code.
                    Some(end) if rest[..end].contains('\n') => {
                        replace(end + ticks, rest[..end + ticks].replace('\n', " "))
                    }
                    Some(end) => keep(end + ticks),
                    None => replace(ticks, "&#96;".repeat(ticks)),
                }
            }
            [b'$', ..] => match formula(near) {
                Some(len) if breaks_cell(len) => {
                    replace(len, rest[..len].replace("\\|", "\\Vert ").replace('|', "\\vert "))
                }
                len => keep(len.unwrap_or(1)),
            },
            [b'<', ..] if rest.starts_with("<details>") && self.closed.contains(&"details") => {
                // Without this, Jekyll shows the Markdown inside as it was typed.
                replace("<details>".len(), "<details markdown=\"1\">".into())
            }
            [b'<', next, ..] if opens_markup(*next) => {
                self.markup(near).filter(|len| !breaks_cell(*len)).map_or_else(escape, keep)
            }
            // Jekyll makes a table of any paragraph that holds a pipe.
            [b'|', ..] if context != Context::Table => escape(),
            [b'*', next, ..] if is_product(before, *next) => escape(),
            [b'{', b':', ..] => escape(),
            [b'~', b'~', b'~', ..] => replace(1, "&#126;".into()),
            [b':', b'/', b'/', ..] if context != Context::Cell => match bare_address(before, near) {
                Some(span) => (span.clone(), Some(format!("[{0}]({0})", &text[span]))),
                None => keep(1),
            },
            _ => keep(1),
        }
    }

    /// The length of the harmless tag or the autolink that starts `rest`.
    fn markup(&self, rest: &str) -> Option<usize> {
        let inside = &rest[1..rest.find('>')?];
        let name = inside.trim_start_matches('/').split([' ', '\n', '/']).next()?;
        let is_link = matches!(name, "http:" | "https:") && !inside.contains(char::is_whitespace);
        let is_tag = self.closed.contains(&name) || VOID_TAGS.split(' ').any(|tag| tag == name);
        (is_link || is_tag && has_plain_attributes(inside) && !inside.contains(['<', '`', '~']))
            .then_some(inside.len() + 2)
    }
}

fn opens_markup(next: u8) -> bool {
    next.is_ascii_alphabetic() || matches!(next, b'/' | b'!' | b'?')
}

/// Whether a tag's attributes only lay it out or point to a page.
fn has_plain_attributes(tag: &str) -> bool {
    let mut parts = tag.split('=').peekable();
    while let (Some(head), Some(value)) = (parts.next(), parts.peek()) {
        let value = value.trim_start().trim_start_matches(['"', '\'']);
        let is_plain = match head.trim_end().rsplit([' ', '\n']).next().unwrap_or_default() {
            "href" | "src" => ["http", "#", ".", "/"].iter().any(|start| value.starts_with(start)),
            name => "align alt class colspan height name rowspan style title width"
                .split(' ')
                .any(|it| it == name),
        };
        if !is_plain {
            return false;
        }
    }
    true
}

/// Whether an asterisk multiplies, as in `N*C*H`, where Markdown would see emphasis.
fn is_product(before: &str, next: u8) -> bool {
    before.ends_with(|last: char| last.is_ascii_alphanumeric() || ")]".contains(last))
        && (next.is_ascii_alphanumeric() || next == b'(')
}

pub fn run_of_backticks(text: &str) -> usize {
    text.len() - text.trim_start_matches('`').len()
}

fn closing_backticks(rest: &str, ticks: usize) -> Option<usize> {
    let mut at = ticks;
    loop {
        at += rest.get(at..)?.find('`')?;
        match run_of_backticks(&rest[at..]) {
            run if run == ticks => return Some(at),
            run => at += run,
        }
    }
}

/// The length of `$x$` or `$$x$$`, unless it holds what a reader without math would take for a tag.
fn formula(rest: &str) -> Option<usize> {
    let mark = if rest.starts_with("$$") { "$$" } else { "$" };
    let (body, _) = rest[mark.len()..].split_once(mark)?;
    let is_tight = !body.is_empty() && body.trim() == body;
    let holds_tag = body.contains(['>', '\n'])
        && body.as_bytes().windows(2).any(|it| it[0] == b'<' && opens_markup(it[1]));
    ((is_tight || mark == "$$") && !holds_tag && !body.contains('`') && !body.contains("~~~"))
        .then_some(body.len() + 2 * mark.len())
}

/// The address around a `://`, less the punctuation after it, unless it is part of a link already.
fn bare_address(before: &str, rest: &str) -> Option<Range<usize>> {
    let lead = before.strip_suffix("https").or(before.strip_suffix("http"))?;
    let opens_word = lead.is_empty() || lead.ends_with([' ', '\n', '(']);
    if !opens_word || lead.ends_with("](") || lead.ends_with("]: ") {
        return None;
    }
    let mut address = rest.split(|it: char| it.is_whitespace() || "<>\"`|[]".contains(it)).next()?;
    let is_link_text = rest[address.len()..].starts_with(']');
    loop {
        address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '\'']);
        match address.strip_suffix(')') {
            Some(shorter) if address.matches(')').count() > address.matches('(').count() => address = shorter,
            _ => break,
        }
    }
    (address.len() > "://".len() && !is_link_text).then_some(lead.len()..before.len() + address.len())
}

/// Any string as code on one line, safe in a table.
pub fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if !text.contains(['|', '`']) {
        return if text.trim().is_empty() { text } else { format!("`{text}`") };
    }
    // GitHub needs a pipe in a code span escaped, and Jekyll then shows the backslash.
    let mut html = String::from("<code>");
    for character in text.chars() {
        if "|`<>&*_[]\\$~".contains(character) {
            let _ = write!(html, "&#{};", u32::from(character));
        } else {
            html.push(character);
        }
    }
    html + "</code>"
}

/// Any string as text on one line, safe in a table.
pub fn plain(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_in_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let is_markup = match character {
            '_' => !is_in_word(text[..at].chars().next_back()) || !is_in_word(text[at + 1..].chars().next()),
            other => "\\*[]<|#${".contains(other),
        };
        if character == '`' {
            escaped.push_str("&#96;");
            continue;
        }
        // A leading underscore, as internal ops have, is harmless alone.
        if is_markup && !(at == 0 && character == '_') {
            escaped.push('\\');
        }
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}

/// One of opdoc's own sentences, in which only backticks are markup.
pub fn message(sentence: &str) -> String {
    let parts = sentence.split('`').enumerate();
    parts.map(|(nth, part)| if nth % 2 == 0 { plain(part) } else { code(part) }).collect()
}
