//! Markdown's inline events as [`Inline`]s, with MyST's roles.

use pulldown_cmark::{Event, LinkType, Tag};

use super::Reader;
use crate::{Inline, Link, NESTING_LIMIT, Role, Style, span_in};

pub fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(
                tag,
                Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }
            )
        }
        other => !matches!(other, Event::End(_) | Event::Rule | Event::Html(_)),
    }
}

impl Reader<'_> {
    /// Reads up to the next event that is not inline.
    pub(super) fn inlines(&mut self) -> Vec<Inline> {
        let mut inlines = Vec::new();
        while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event)) {
            self.read_to = range.end;
            let span = span_in(self.source, range.clone());
            let inline = match event {
                Event::Text(text) => Inline::Text(self.unmasked(&text, range).into_string()),
                Event::SoftBreak => Inline::Text("\n".into()),
                Event::HardBreak => Inline::Break,
                Event::Code(code) => match take_role_name(&mut inlines).as_deref() {
                    None | Some("code") => Inline::Literal(code.into_string()),
                    Some("math") => Inline::Math(code.into_string()),
                    Some(name) => {
                        Inline::Role(Role { name: name.into(), raw: code.replace('\\', "\\\\"), span })
                    }
                },
                Event::InlineMath(math) | Event::DisplayMath(math) => Inline::Math(math.into_string()),
                Event::InlineHtml(html) => Inline::Html(html.into_string()),
                Event::FootnoteReference(label) => Inline::Footnote { label: format!("#{label}"), span },
                Event::TaskListMarker(is_checked) => Inline::Checkbox(is_checked),
                Event::Start(_) if self.depth >= NESTING_LIMIT => {
                    Inline::Text(self.skip(range).into_string())
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    let content = self.inlines();
                    self.depth -= 1;
                    self.events.next();
                    match tag {
                        Tag::Link { link_type, dest_url, .. } => {
                            let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                            let link = Link::Uri(format!("{scheme}{dest_url}"));
                            Inline::Reference { content, link, defines: None, span }
                        }
                        Tag::Image { dest_url, .. } => {
                            Inline::Image { alt: Inline::plain(&content), uri: dest_url.into_string() }
                        }
                        Tag::Emphasis => Inline::Styled(Style::Emphasis, content),
                        Tag::Strong => Inline::Styled(Style::Strong, content),
                        _ => Inline::Styled(Style::Strikethrough, content),
                    }
                }
                Event::End(_) | Event::Rule | Event::Html(_) => continue,
            };
            match (inlines.last_mut(), inline) {
                (Some(Inline::Text(last)), Inline::Text(text)) => last.push_str(&text),
                (_, inline) => inlines.push(inline),
            }
        }
        inlines
    }
}

/// Takes the `{name}` off the end of the text before a code span.
fn take_role_name(inlines: &mut [Inline]) -> Option<String> {
    let Inline::Text(text) = inlines.last_mut()? else { return None };
    let (before, name) = text.strip_suffix('}')?.rsplit_once('{')?;
    let is_name =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+:".contains(&byte));
    let name = is_name.then(|| name.to_lowercase())?;
    text.truncate(before.len());
    Some(name)
}
