//! Markdown to sanitised HTML: the only maker of HTML.

mod markdown;
mod sanitise;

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
    sanitise::clean(&markdown::to_html(markdown, Host::Page), Host::Page, "")
}

/// A [`fragment`] with an empty comment before each outermost element, so that a page can tell which have
/// changed without parsing them.
pub fn blocks(markdown: &str) -> String {
    sanitise::clean(&markdown::to_html(markdown, Host::Page), Host::Page, "<!---->")
}

/// Markdown as a page that stands alone.
pub fn document(title: &str, markdown: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}{}</style>\n<main class=\"prose\">\n{}</main>\n</html>\n",
        markdown::escape(title),
        include_str!("document.css"),
        include_str!("prose.css"),
        sanitise::clean(&markdown::to_html(markdown, Host::File), Host::File, "")
    )
}
