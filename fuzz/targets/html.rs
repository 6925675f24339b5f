//! Markdown and raw HTML through the sanitiser. Markup that could run or load anything is a finding too.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Within a block of HTML, Markdown leaves every character to the sanitiser.
    for markdown in [text, &format!("<div>{text}</div>")] {
        let html = opdoc_html::fragment(markdown);
        for element in scraper::Html::parse_fragment(&html).tree.values().filter_map(|it| it.as_element()) {
            let active =
                ["base", "embed", "form", "iframe", "link", "meta", "object", "script", "style", "svg"];
            assert!(!active.contains(&element.name()), "{html}");
            for (attribute, value) in element.attrs() {
                let url = value.replace(|it| it <= ' ', "").to_ascii_lowercase();
                let is_harmless = match attribute {
                    "href" => !url.starts_with("javascript:") && !url.starts_with("data:"),
                    "src" => url.starts_with("data:image/"),
                    _ => attribute != "style" && !attribute.starts_with("on"),
                };
                assert!(is_harmless, "{html}");
            }
        }
    }
});
