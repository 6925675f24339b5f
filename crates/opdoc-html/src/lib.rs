//! Markdown to sanitised HTML: the only maker of HTML.

/// Markdown as an HTML fragment that runs nothing and loads nothing.
pub fn fragment(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new_ext(markdown, pulldown_cmark::Options::ENABLE_TABLES),
    );
    ammonia::Builder::default().rm_tags(["img"]).clean(&html).to_string()
}

/// Markdown as a page that stands alone.
pub fn document(title: &str, markdown: &str) -> String {
    format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>{}</title>\n{}",
        ammonia::clean_text(title),
        fragment(markdown)
    )
}
