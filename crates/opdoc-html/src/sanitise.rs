//! The allow-list: what is not named here is removed.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use ammonia::Builder;

use crate::Host;

/// How deep elements may nest. An HTML parser's time grows with the square of the depth.
const NESTING: usize = 5_000;
const ID_PREFIX: &str = "user-content-";

const TAGS: &str = "a abbr b bdi blockquote br caption cite code dd del details dfn div dl dt em figcaption \
                    figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strike \
                    strong sub summary sup table tbody td tfoot th thead tr tt u ul var wbr";
const ATTRIBUTES: [(&str, &str); 7] = [
    ("a", "href name"),
    ("code", "data-language"),
    ("details", "open"),
    ("img", "alt src width height"),
    ("ol", "start"),
    ("td", "align colspan rowspan"),
    ("th", "align colspan rowspan"),
];
const CLASSES: [(&str, &str); 7] = [
    ("a", "image"),
    ("blockquote", "alert-note alert-tip alert-important alert-warning alert-caution"),
    ("div", "footnote-definition"),
    ("p", "alert-title"),
    ("pre", "math math-display"),
    ("span", "math math-inline math-display"),
    ("sup", "footnote-reference footnote-definition-label"),
];

static IN_PAGE: LazyLock<Builder> = LazyLock::new(|| {
    let mut builder = allow_list(Host::Page);
    builder.id_prefix(Some(ID_PREFIX)).set_tag_attribute_value("a", "target", "_blank");
    // Whatever may scroll sideways must be reachable by keyboard.
    builder.set_tag_attribute_value("pre", "tabindex", "0").set_tag_attribute_value("table", "tabindex", "0");
    builder
});
static IN_FILE: LazyLock<Builder> = LazyLock::new(|| allow_list(Host::File));

pub(crate) fn clean(html: &str, host: Host) -> String {
    if is_too_deep(html) {
        return format!(
            "<p>This cannot be shown: its elements nest deeper than the limit of {NESTING}.</p>\n"
        );
    }
    (if host == Host::Page { &IN_PAGE } else { &IN_FILE }).clean(html).to_string()
}

/// Whether an image can be shown without reaching beyond the text, or the folder of its file.
pub(crate) fn may_load(url: &str, host: Host) -> bool {
    let is_embedded =
        ["png", "jpeg", "gif", "webp"].iter().any(|it| url.starts_with(&format!("data:image/{it};")));
    let is_beside = !url.starts_with('/') && url.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    is_embedded || host == Host::File && is_beside
}

fn allow_list(host: Host) -> Builder<'static> {
    let words = |list: &'static str| list.split(' ').collect::<HashSet<_>>();
    let by_tag = |table: [_; 7]| HashMap::from(table.map(|(tag, list)| (tag, words(list))));
    let mut builder = Builder::default();
    builder
        .tags(words(TAGS))
        .generic_attributes(words("data-line dir id title"))
        .tag_attributes(by_tag(ATTRIBUTES))
        .allowed_classes(by_tag(CLASSES))
        .url_schemes(words("data http https mailto"))
        .attribute_filter(move |_, attribute, value| filter(attribute, value, host));
    builder
}

fn filter<'a>(attribute: &str, value: &'a str, host: Host) -> Option<Cow<'a, str>> {
    let is_data = || ammonia::Url::parse(value).is_ok_and(|url| url.scheme() == "data");
    match (attribute, value.strip_prefix('#')) {
        ("src", _) if !may_load(value, host) => None,
        ("href", None) if is_data() => None,
        ("href", Some(id)) if host == Host::Page => Some(format!("#{ID_PREFIX}{id}").into()),
        ("name", _) if host == Host::Page => Some(format!("{ID_PREFIX}{value}").into()),
        _ => Some(value.into()),
    }
}

/// Counts open tags as a parser would, but for those that need no closing.
fn is_too_deep(html: &str) -> bool {
    let mut open: HashMap<&str, usize> = HashMap::new();
    let mut depth = 0;
    for tag in html.split('<').skip(1) {
        let closed = tag.strip_prefix('/');
        let name = closed.unwrap_or(tag).split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
        if matches!(name, "" | "br" | "hr" | "img" | "wbr" | "p" | "li" | "dd" | "dt" | "td" | "th" | "tr") {
            continue;
        }
        let count = open.entry(name).or_default();
        match closed {
            None => (*count, depth) = (*count + 1, depth + 1),
            Some(_) if *count > 0 => (*count, depth) = (*count - 1, depth - 1),
            Some(_) => {}
        }
        if depth > NESTING {
            return true;
        }
    }
    false
}
