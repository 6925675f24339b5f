//! The allow-list. Nothing of the input's markup is passed on: the tags that it allows are written anew.
//!
//! None of them changes how a browser reads what follows, and all text is escaped, so a browser finds
//! exactly these tags. That needs no tree builder, which would be a sixth of the first download.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use crate::Host;
use crate::markdown::push_escaped;

/// How deep elements may nest. A browser's time grows with the square of the depth.
const NESTING: usize = 500;
const ID_PREFIX: &str = "user-content-";

const ELEMENTS: &[&str] = &[
    "p",
    "code",
    "tt",
    "dt",
    "dd",
    "a",
    "li",
    "td",
    "tr",
    "th",
    "dl",
    "pre",
    "strong",
    "em",
    "span",
    "br",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "ul",
    "ol",
    "b",
    "i",
    "details",
    "summary",
    "blockquote",
    "table",
    "thead",
    "tbody",
    "tfoot",
    "sub",
    "sup",
    "div",
    "abbr",
    "bdi",
    "caption",
    "cite",
    "del",
    "dfn",
    "figcaption",
    "figure",
    "hr",
    "img",
    "ins",
    "kbd",
    "mark",
    "q",
    "s",
    "samp",
    "small",
    "strike",
    "u",
    "var",
    "wbr",
];
const CLASSES: &str = "alert-caution alert-important alert-note alert-tip alert-title alert-warning image math \
                       math-display math-inline footnote-definition footnote-definition-label footnote-reference";

/// `separator` goes before each element that no other holds.
pub(crate) fn clean(html: &str, host: Host, separator: &'static str) -> Result<String, String> {
    let mut writer = Writer {
        html: String::with_capacity(html.len() + html.len() / 8),
        host,
        separator,
        open: Vec::new(),
        element: None,
        attributes: Vec::new(),
        is_in_code: false,
    };
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        writer.take(event);
        (writer.open.len() > NESTING).then_some(())
    });
    emitter.naively_switch_states(true);
    if Tokenizer::new_with_emitter(html, emitter).next().is_some() {
        return Err(format!("its elements nest deeper than the limit of {NESTING}"));
    }
    writer.close_from(Some(0));
    Ok(writer.html)
}

/// Writes allowed tags, each with its end.
struct Writer {
    html: String,
    host: Host,
    separator: &'static str,
    open: Vec<&'static str>,
    /// Of the start tag that is being read, if it is allowed.
    element: Option<&'static str>,
    attributes: Vec<(String, String)>,
    is_in_code: bool,
}

impl Writer {
    fn take(&mut self, event: CallbackEvent) {
        match event {
            CallbackEvent::String { value } if !self.is_in_code => {
                push_escaped(&mut self.html, &String::from_utf8_lossy(value))
            }
            CallbackEvent::OpenStartTag { name } => {
                self.is_in_code = matches!(name, b"script" | b"style");
                self.element = ELEMENTS.iter().copied().find(|element| element.as_bytes() == name);
                self.attributes.clear();
            }
            CallbackEvent::AttributeName { name } => {
                self.attributes.push((String::from_utf8_lossy(name).into(), String::new()))
            }
            CallbackEvent::AttributeValue { value } => {
                if let Some((_, last)) = self.attributes.last_mut() {
                    last.push_str(&String::from_utf8_lossy(value));
                }
            }
            CallbackEvent::CloseStartTag { .. } => {
                self.element.take().into_iter().for_each(|it| self.start(it))
            }
            CallbackEvent::EndTag { name } => {
                self.is_in_code = false;
                self.close_from(self.open.iter().rposition(|open| open.as_bytes() == name));
            }
            _ => {}
        }
    }

    fn close_from(&mut self, depth: Option<usize>) {
        for element in self.open.drain(depth.unwrap_or(self.open.len())..).rev() {
            self.html.extend(["</", element, ">"]);
        }
    }

    fn start(&mut self, element: &'static str) {
        // These need no end tag: the next of their kind ends them.
        let ended: &[&str] = match element {
            "dd" | "dt" => &["dd", "dt"],
            "td" | "th" => &["td", "th"],
            "tr" => &["tr", "td", "th"],
            "a" | "li" | "p" => &[element],
            _ => &[],
        };
        self.close_from(Some(
            self.open.iter().rposition(|open| !ended.contains(open)).map_or(0, |at| at + 1),
        ));

        self.html.extend([if self.open.is_empty() { self.separator } else { "" }, "<", element]);
        let prefix = if self.host == Host::Page { ID_PREFIX } else { "" };
        for (name, value) in self.attributes.drain(..) {
            let value = match (element, &*name) {
                (_, "id") | ("a", "name") => format!("{prefix}{value}"),
                ("a", "href") if value.starts_with('#') => format!("#{prefix}{}", &value[1..]),
                _ if is_allowed(element, &name, &value, self.host) => value,
                _ => continue,
            };
            self.html.extend([" ", &name, "=\""]);
            push_escaped(&mut self.html, &value);
            self.html.push('"');
        }
        self.html += match (self.host, element) {
            (Host::Page, "a") => " target=\"_blank\" rel=\"noopener noreferrer\">",
            // Whatever may scroll sideways must be reachable by keyboard.
            (Host::Page, "pre" | "table") => " tabindex=\"0\">",
            _ => ">",
        };
        if !matches!(element, "br" | "hr" | "img" | "wbr") {
            self.open.push(element);
        }
    }
}

fn is_allowed(tag: &str, attribute: &str, value: &str, host: Host) -> bool {
    match (tag, attribute) {
        (_, "class") => value.split(' ').all(|class| CLASSES.split(' ').any(|allowed| allowed == class)),
        ("a", "href") => may_link(value),
        ("img", "src") => may_load(value, host),
        (_, "data-line" | "dir" | "title")
        | ("code", "data-language")
        | ("details", "open")
        | ("img", "alt" | "height" | "width")
        | ("ol", "start")
        | ("td" | "th", "align" | "colspan" | "rowspan") => true,
        _ => false,
    }
}

/// A known scheme, or none.
fn may_link(url: &str) -> bool {
    let start = url.split(['/', '?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    !start.contains(':') || ["http:", "https:", "mailto:"].iter().any(|scheme| start.starts_with(scheme))
}

/// Whether an image can be shown without reaching beyond the text, or the folder of its file.
pub(crate) fn may_load(url: &str, host: Host) -> bool {
    let is_embedded =
        ["png", "jpeg", "gif", "webp"].iter().any(|it| url.starts_with(&format!("data:image/{it};")));
    let is_beside = !url.starts_with('/') && url.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    is_embedded || host == Host::File && is_beside
}
