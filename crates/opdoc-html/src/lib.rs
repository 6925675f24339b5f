//! Markdown to sanitised HTML: the only maker of HTML.

mod markdown;
mod sanitise;

/// Parsing takes some twenty times this much memory.
const MARKDOWN_BYTES: usize = 32 << 20;

/// Where HTML will be shown.
#[derive(Clone, Copy, PartialEq)]
enum Host {
    /// Inside someone's page, whose ids it must not take and whose files it must not load.
    Page,
    /// In a file of its own, beside its images.
    File,
}

/// Markdown as an HTML fragment that runs nothing and loads nothing.
///
/// A block's `data-line` is its first line in `markdown`. Ids, and links to them, start with
/// `user-content-`. TeX is left as the text of elements of class `math`.
pub fn fragment(markdown: &str) -> String {
    html(markdown, Host::Page, "").unwrap_or_else(refusal)
}

/// A [`fragment`] with an empty comment before each outermost element, so that a page can tell which have
/// changed without parsing them.
pub fn blocks(markdown: &str) -> String {
    html(markdown, Host::Page, "<!---->").unwrap_or_else(refusal)
}

/// Markdown as a page that stands alone, or the limit that it is past.
pub fn document(title: &str, markdown: &str) -> Result<String, String> {
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}{}</style>\n<main class=\"prose\">\n{}</main>\n</html>\n",
        markdown::escape(title),
        include_str!("document.css"),
        include_str!("prose.css"),
        html(markdown, Host::File, "")?
    ))
}

fn html(markdown: &str, host: Host, separator: &'static str) -> Result<String, String> {
    if markdown.len() > MARKDOWN_BYTES {
        return Err(format!("its Markdown is past the limit of {} MiB for HTML", MARKDOWN_BYTES >> 20));
    }
    sanitise::clean(&markdown::to_html(markdown, host), host, separator)
}

fn refusal(why: String) -> String {
    format!("<p>This cannot be shown: {why}.</p>\n")
}
