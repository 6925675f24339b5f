//! One line of inline Markdown.

use opdoc_rst::{ByteSet, Style};

/// What text may need to have escaped or replaced.
const SPECIAL: ByteSet = ByteSet::of(b"\\`[]~$*_<&\n\r\t");
const BREAKS_CODE: ByteSet = ByteSet::of(b"`\n\r");

#[derive(Clone, Default)]
pub struct Line {
    markdown: String,
    last: Last,
}

/// What the line ends with, where that limits what may come next.
#[derive(Clone, Copy, Default)]
enum Last {
    #[default]
    Other,
    /// With the offset at which it starts.
    Styled(Style, usize),
    /// A code span or a formula, which would merge with another.
    Delimited(char),
    Footnote,
}

fn marks(style: Style) -> (&'static str, &'static str) {
    match style {
        Style::Emphasis => ("*", "em"),
        Style::Strong => ("**", "strong"),
        Style::Strikethrough => ("~~", "del"),
    }
}

/// Whether a style's mark between these two characters would be taken for text.
fn hides_mark(outside: Option<char>, inside: Option<char>) -> bool {
    outside.is_some_and(|outside| {
        matches!(outside, '*' | '~')
            || !outside.is_whitespace()
                && !outside.is_ascii_punctuation()
                && !inside.is_some_and(char::is_alphanumeric)
    })
}

impl Line {
    pub fn of_text(text: &str) -> Self {
        let mut line = Self::default();
        line.text(text);
        line
    }

    pub fn of_code(code: &str) -> Self {
        let mut line = Self::default();
        line.code(code);
        line
    }

    pub fn of_styled(style: Style, content: &Self) -> Self {
        let mut line = Self::default();
        line.styled(style, content);
        line
    }

    pub fn as_str(&self) -> &str {
        self.markdown.trim_matches(' ')
    }

    pub fn len(&self) -> usize {
        self.markdown.len()
    }

    pub fn is_empty(&self) -> bool {
        self.as_str().is_empty()
    }

    /// Appends Markdown as it is.
    pub fn raw(&mut self, markdown: &str) {
        if let Some(next) = markdown.chars().next() {
            self.prepare_for(next);
            self.markdown.push_str(markdown);
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.raw(&other.markdown);
        self.last = match other.last {
            Last::Styled(style, at) => Last::Styled(style, at + self.markdown.len() - other.markdown.len()),
            _ if other.markdown.is_empty() => self.last,
            last => last,
        };
    }

    fn prepare_for(&mut self, next: char) {
        match std::mem::take(&mut self.last) {
            Last::Styled(style, at) => {
                let (mark, tag) = marks(style);
                let inside = &self.markdown[at + mark.len()..self.markdown.len() - mark.len()];
                if hides_mark(Some(next), inside.chars().next_back()) {
                    let html = format!("<{tag}>{inside}</{tag}>");
                    self.markdown.replace_range(at.., &html);
                }
            }
            Last::Delimited(mark) if mark == next => self.markdown.push_str("<!-- -->"),
            Last::Footnote if matches!(next, '(' | ':') => self.markdown.push('\\'),
            _ if next == '[' && self.markdown.ends_with('!') => {
                self.markdown.insert(self.markdown.len() - 1, '\\')
            }
            _ => {}
        }
    }

    pub fn text(&mut self, text: &str) {
        self.markdown.reserve(text.len());
        let bytes = text.as_bytes();
        let (mut done, mut from) = (0, 0);
        while let Some(at) = SPECIAL.find(&bytes[from..]).map(|skipped| from + skipped) {
            let byte = &bytes[at];
            from = at + 1;
            let next = || bytes.get(at + 1);
            let is_between =
                |test: fn(&u8) -> bool| at > 0 && test(&bytes[at - 1]) && next().is_some_and(test);
            let is_markup = match byte {
                b'\\' | b'`' | b'[' | b']' | b'~' | b'$' => true,
                b'*' => !is_between(|byte| *byte == b' ') || text[..at].trim_end().is_empty(),
                b'_' => !is_between(u8::is_ascii_alphanumeric),
                b'<' | b'&' => next().is_none_or(|next| !next.is_ascii_whitespace()),
                _ => false,
            };
            if is_markup || byte.is_ascii_whitespace() {
                self.raw(&text[done..at]);
                self.raw(if is_markup { "\\" } else { " " });
                done = if is_markup { at } else { at + 1 };
            }
        }
        self.raw(&text[done..]);
    }

    pub fn code(&mut self, code: &str) {
        if code.is_empty() {
            return;
        }
        self.markdown.reserve(code.len() + 2);
        if BREAKS_CODE.find(code.as_bytes()).is_none() {
            self.raw("`");
            self.markdown.extend([code, "`"]);
        } else {
            let ticks = super::ticks_around(code, 1);
            let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
            self.raw(&ticks);
            self.markdown.extend([pad, &code.replace(['\n', '\r'], " "), pad, &ticks]);
        }
        self.last = Last::Delimited('`');
    }

    /// A formula that could break out of its `$` marks is shown as code.
    pub fn math(&mut self, tex: &str) {
        let tex = tex.trim().replace(['\n', '\r'], " ");
        let braces = tex.replace("\\\\", "").replace("\\{", "").replace("\\}", "");
        let open = braces.bytes().try_fold(0usize, |open, byte| match byte {
            b'{' => Some(open + 1),
            b'}' => open.checked_sub(1),
            _ => Some(open),
        });
        if tex.is_empty() || open != Some(0) || tex.contains(['$', '`']) || tex.ends_with('\\') {
            return self.code(&tex);
        }
        self.raw(&format!("${tex}$"));
        self.last = Last::Delimited('$');
    }

    pub fn styled(&mut self, style: Style, content: &Self) {
        let (inside, (mark, tag)) = (content.markdown.trim(), marks(style));
        if inside.is_empty() {
            return;
        }
        let touches_mark =
            inside.starts_with(['*', '~']) || inside.ends_with(['*', '~']) && !inside.ends_with("\\*");
        if touches_mark || hides_mark(self.markdown.chars().next_back(), inside.chars().next()) {
            return self.tagged(tag, content);
        }
        self.raw(mark);
        self.last = Last::Styled(style, self.markdown.len() - mark.len());
        self.markdown.extend([inside, mark]);
    }

    pub fn tagged(&mut self, tag: &str, content: &Self) {
        self.raw(&format!("<{tag}>{}</{tag}>", content.as_str()));
    }

    pub fn link(&mut self, content: &Self, uri: &str) {
        self.raw(&["[", content.as_str(), "](", &destination(uri), ")"].concat());
    }

    /// A link that shows its own address.
    pub fn address(&mut self, uri: &str) {
        if uri.starts_with("http") && uri.contains("://") && !uri.contains([' ', '\n', '\r', '\t', '<', '>'])
        {
            self.raw(&format!("<{uri}>"));
        } else {
            self.link(&Self::of_text(uri), uri);
        }
    }

    pub fn image(&mut self, alt: &str, uri: &str) {
        self.raw(&format!("![{}]({})", Self::of_text(alt).as_str(), destination(uri)));
    }

    pub fn footnote(&mut self, id: &str) {
        // A footnote hugs the word before it.
        self.markdown.truncate(self.markdown.trim_end_matches(' ').len());
        self.raw(&format!("[^{id}]"));
        self.last = Last::Footnote;
    }
}

fn destination(uri: &str) -> String {
    let mut safe = Vec::with_capacity(uri.len());
    for byte in uri.bytes() {
        match byte {
            ..=b' ' | 0x7f | b'<' | b'>' | b'(' | b')' | b'\\' | b'"' | b'`' | b'|' | b'$' => {
                safe.extend(format!("%{byte:02X}").bytes())
            }
            _ => safe.push(byte),
        }
    }
    String::from_utf8(safe).unwrap_or_default()
}
