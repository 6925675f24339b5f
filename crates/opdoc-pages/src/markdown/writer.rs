//! Blocks of Markdown, and the containers that prefix their lines.

use opdoc_source::{Span, Text};
use opdoc_sphinx::NameMap;

use super::Line;

#[derive(Default)]
pub struct Writer {
    markdown: Text,
    containers: Vec<Container>,
    wants_blank: bool,
    /// The depth and the mark of a list that has just ended, which another must not run into.
    ended_list: Option<(usize, char)>,
    /// Anchors that wait for a line of text to stand on.
    waiting: Vec<String>,
    anchors: Vec<(usize, String)>,
    /// Each with whether its anchor is still to be written.
    linked: NameMap<bool>,
}

struct Container {
    /// Taken by the first line.
    marker: Option<String>,
    indent: &'static str,
}

const SPACES: &str = "            ";

impl Writer {
    pub fn is_at_top(&self) -> bool {
        self.containers.is_empty()
    }

    pub fn len(&self) -> usize {
        self.markdown.len()
    }

    pub fn open_quote(&mut self) {
        self.containers.push(Container { marker: Some("> ".into()), indent: "> " });
    }

    pub fn open_item(&mut self, marker: String) {
        self.containers
            .push(Container { indent: &SPACES[..marker.len().min(SPACES.len())], marker: Some(marker) });
    }

    pub fn open_footnote(&mut self, id: &str) {
        self.containers.push(Container { marker: Some(format!("[^{id}]: ")), indent: &SPACES[..4] });
    }

    pub fn close(&mut self) {
        if self.containers.last().is_some_and(|container| container.marker.is_some()) {
            self.raw("");
        }
        self.containers.pop();
        self.ended_list = None;
        self.end_block();
    }

    /// The first of `marks` that does not continue the list above.
    pub fn list_mark(&self, marks: [char; 2]) -> char {
        marks[usize::from(self.ended_list == Some((self.containers.len(), marks[0])))]
    }

    pub fn end_list(&mut self, mark: char) {
        self.ended_list = Some((self.containers.len(), mark));
    }

    /// Leaves out the blank line before the next block.
    pub fn tighten(&mut self) {
        self.wants_blank = false;
    }

    pub fn end_block(&mut self) {
        self.wants_blank = true;
    }

    fn start_line(&mut self, is_empty: bool) {
        if std::mem::take(&mut self.wants_blank) && !self.markdown.is_empty() {
            let started = self.containers.iter().take_while(|container| container.marker.is_none());
            self.markdown.push_str(started.map(|container| container.indent).collect::<String>().trim_end());
            self.markdown.push_str("\n");
        }
        if !self.containers.is_empty() {
            let mut prefix = String::new();
            for container in &mut self.containers {
                prefix.push_str(container.marker.take().as_deref().unwrap_or(container.indent));
            }
            self.markdown.push_str(if is_empty { prefix.trim_end() } else { &prefix });
        }
        self.ended_list = None;
    }

    /// One line of Markdown as it is, within a block that [`Self::end_block`] ends.
    pub fn raw(&mut self, markdown: &str) {
        self.start_line(markdown.is_empty());
        self.markdown.push_str(markdown);
        self.markdown.push_str("\n");
    }

    /// As [`Self::raw`], for a line that was written at `span` and that an anchor can stand on.
    pub fn written(&mut self, before: &str, words: &str, after: &str, span: Span) {
        self.start_line(false);
        self.markdown.push_str(before);
        if span.is_empty() {
            self.markdown.push_str(words);
        } else {
            self.markdown.push_written(words, span);
        }
        let at = self.markdown.len();
        self.anchors.extend(self.waiting.drain(..).map(|id| (at, id)));
        self.markdown.push_str(after);
        self.markdown.push_str("\n");
    }

    pub fn paragraph(&mut self, line: &Line, span: Span) {
        if !line.is_empty() {
            self.prose(line, "", span);
            self.end_block();
        }
    }

    /// A line of a paragraph, kept from opening a block of another kind.
    pub fn prose(&mut self, line: &Line, after: &str, span: Span) {
        let words = line.as_str();
        let (digits, rest) = words.split_at(words.bytes().take_while(u8::is_ascii_digit).count());
        let opens_block = match rest.as_bytes() {
            [b'.' | b')'] | [b'.' | b')', b' ', ..] => !digits.is_empty(),
            [b'#' | b'>' | b'+' | b'-' | b'=' | b'|' | b':', ..] => digits.is_empty(),
            _ => false,
        };
        if opens_block {
            self.written(&format!("{digits}\\"), rest, after, span);
        } else {
            self.written("", words, after, span);
        }
    }

    pub fn heading(&mut self, level: usize, title: &Line, span: Span) {
        let marks = &"###### "[6 - level.clamp(1, 6)..];
        let words = title.as_str();
        match words.strip_suffix('#') {
            Some(before) => self.written(marks, before, "\\#", span),
            None => self.written(marks, words, "", span),
        }
        self.end_block();
    }

    pub fn rule(&mut self) {
        // Dashes at the very top would open front matter, and after a bullet would swallow it.
        self.raw(if self.markdown.is_empty() || !self.is_at_top() { "___" } else { "---" });
        self.end_block();
    }

    pub fn fence(&mut self, language: &str, code: &Text) {
        let ticks = super::ticks_around(code, 3);
        let is_name = language.chars().all(|c| c.is_alphanumeric() || "+#-_.".contains(c));
        self.raw(&format!("{ticks}{}", if is_name { language } else { "" }));
        self.verbatim(code);
        self.raw(&ticks);
        self.end_block();
    }

    pub fn verbatim(&mut self, text: &Text) {
        let has_return = memchr::memchr(b'\r', text.as_bytes()).is_some();
        let text = if has_return { &text.replace("\r", &"\n".into()) } else { text };
        for line in opdoc_rst::lines_of(text) {
            if self.len() > crate::limits::MARKDOWN_BYTES {
                return;
            }
            self.start_line(line.is_empty());
            self.markdown.push_slice(text, text.range_of(line));
            self.markdown.push_str("\n");
        }
    }

    /// Marks the next line of text. The anchor is written only if something links to it.
    pub fn anchor(&mut self, name: &str) {
        self.waiting.push(anchor_id(name));
    }

    /// The address of an anchor, which may come later.
    pub fn link_to(&mut self, name: &str) -> String {
        let id = anchor_id(name);
        *self.linked.or_default(&id) = true;
        ["#", &id].concat()
    }

    pub fn finish(mut self) -> Text {
        if self.linked.is_empty() {
            return self.markdown;
        }
        let (mut whole, mut done) = (Text::default(), 0);
        for (at, id) in
            self.anchors.iter().filter(|(_, id)| self.linked.get_mut(id).is_some_and(std::mem::take))
        {
            whole.push_slice(&self.markdown, done..*at);
            whole.push_str(&format!("<a id=\"{id}\"></a>"));
            done = *at;
        }
        whole.push_slice(&self.markdown, done..self.markdown.len());
        whole
    }
}

fn anchor_id(name: &str) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || c == '.' || c == '_';
    match name.bytes().all(|byte| byte.is_ascii() && is_kept(byte.into())) {
        true => name.into(),
        false => name.replace(|c| !is_kept(c), "-"),
    }
}
