//! What a real HTML parser finds in our output, whatever the input.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scraper::Html;

const PIECES: &str = "<|</|>|/>|<!--|-->|<!|<?|=|\"|'|`| |\n|\n\n|\t|\0|é|/|#|&|&#106;|&colon;|&quot;|[a](|![a](|)|$|```|\
    <a |<img |<p |<table>|<div |<script>|</script>|<style>|<svg>|<math>|<textarea>|<noscript>|<iframe |<form |\
    a|IMG|script|href=|src=|onload=|style=|id=|class=|title=\"|javascript:|avascript:|data:|https://|//|x.test";
const ELEMENTS: &str = "html body a b blockquote br code div em h1 h2 h3 h4 h5 h6 hr img p pre span table";
const ATTRIBUTES: &str = "alt class data-language data-line href id name rel tabindex target title";

proptest! {
    #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn only_harmless_markup_is_found(pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('|'))), 1..30)) {
        // Within a block of HTML, Markdown leaves every character to the sanitiser.
        for markdown in [pieces.concat(), format!("<div>{}</div>", pieces.concat())] {
            let html = opdoc_html::fragment(&markdown);
            for element in Html::parse_fragment(&html).tree.values().filter_map(|node| node.as_element()) {
                prop_assert!(ELEMENTS.split(' ').any(|name| name == element.name()), "{html}");
                for (attribute, value) in element.attrs() {
                    prop_assert!(ATTRIBUTES.split(' ').any(|name| name == attribute), "{html}");
                    let url: String = value.chars().filter(|c| *c > ' ').collect();
                    prop_assert!(attribute != "href" || !url.starts_with("javascript:") && !url.starts_with("data:"), "{html}");
                    prop_assert!(attribute != "id" || value.starts_with("user-content-"), "{html}");
                }
            }
        }
    }
}
