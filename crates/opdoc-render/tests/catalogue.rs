use opdoc_render::catalogue::{self, Options};
use opdoc_schema::{Registry, json};
use opdoc_source::Files;
use pulldown_cmark::{Options as Extensions, Parser, html};
use serde_json::{Value, json};

fn page_of(document: &Value, options: Options<'_>) -> String {
    let files = Files::from_iter([("ops.json", &*document.to_string())]);
    let document = json::read(files.find("ops.json").unwrap()).unwrap();
    assert_eq!(document.diagnostics, []);
    let mut registry = Registry { operators: document.operators.clone(), ..Registry::default() };
    registry.sort();
    catalogue::page(&registry, &files, options)
}

fn page(operators: Value) -> String {
    page_of(&json!({"version": 1, "operators": operators}), Options::default())
}

fn html(markdown: &str) -> String {
    let mut out = String::new();
    html::push_html(&mut out, Parser::new_ext(markdown, Extensions::ENABLE_TABLES));
    out
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0.trim()
}

fn doc(text: &str) -> String {
    let page = page(json!([{"name": "A", "framework": "caffe2", "doc": text}]));
    between(&html(&page), "<h2>A</h2>", "<h3>Code</h3>").into()
}

fn cell(text: &str) -> String {
    let page = page(json!([{"name": "A", "inputs": [{"name": "x", "description": text}]}]));
    between(&html(&page), "<td><code>x</code></td><td>", "</td>").into()
}

#[test]
fn a_page_has_the_originals_front_matter_sections_and_links() {
    let page = page(json!([
        {"name": "Aux", "has_schema": false, "priority": 4},
        {"name": "Hidden", "private": true},
        {"name": "Scale", "framework": "caffe2", "file": "/src/caffe2/caffe2/operators/scale_op.cc",
         "attributes": [{"name": "by", "description": "Factor."}], "outputs": [{"name": "Y"}],
         "implementations": [{"device": "CPU"}, {"device": "CUDA", "engine": "CUDNN"}]},
    ]));
    insta::assert_snapshot!(page);
}

#[test]
fn types_defaults_endpoints_deprecation_and_unknowns_are_shown() {
    let document = json!({"version": 1, "operators": [{
        "name": "Pool", "framework": "tensorflow", "summary": "Pools.", "doc": null, "file": "my ops/pool.cc",
        "traits": ["stateful"], "deprecation": {"version": 9, "explanation": "Use `PoolV2`."},
        "inputs": [{"name": "x", "type": "N * T", "arity": "variadic", "description": null}],
        "attributes": [{"name": "N", "type": "int", "constraint": ">= 1", "required": true},
                       {"name": "pad", "type": "string", "default": "SAME"}],
        "endpoints": [{"name": "nn.pool"}, {"name": "pool", "deprecated": true}],
    }], "unresolved": [{"operator": "Pool", "reason": "`a|b` is <not> defined"}]});
    let options = Options { code_base: Some("https://example.org/src"), front_matter: Some("# Ops") };
    insta::assert_snapshot!(page_of(&document, options));
}

#[test]
fn fences_keep_their_lines() {
    assert_eq!(doc("```py\nx\n  y\n```\n"), "<pre><code class=\"language-py\">x\n  y\n</code></pre>");
}

#[test]
fn two_spaces_are_code_only_at_the_start_of_a_line() {
    assert_eq!(doc("One.  Two."), "<p>One.  Two.</p>");
    assert_eq!(doc("So:\n  y = x\nends."), "<p>So:</p>\n<pre><code>  y = x\n</code></pre>\n<p>ends.</p>");
    assert_eq!(doc("\n    All\n    indented.\n"), "<p>All\nindented.</p>");
    assert_eq!(doc("- one\n  more"), "<ul>\n<li>one\nmore</li>\n</ul>");
}

#[test]
fn markup_keeps_its_order() {
    assert_eq!(doc("**b** and `c`"), "<p><strong>b</strong> and <code>c</code></p>");
}

#[test]
fn an_address_does_not_take_the_punctuation_after_it() {
    assert_eq!(doc("(see http://a.org/x)."), "<p>(see <a href=\"http://a.org/x\">http://a.org/x</a>).</p>");
    assert_eq!(doc("[x](http://a.org)"), "<p><a href=\"http://a.org\">x</a></p>");
}

#[test]
fn a_skipped_index_has_no_row() {
    let page = page(json!([{"name": "LC", "inputs": [{"name": "filter", "index": 1}]}]));
    assert_eq!(between(&page, "| *Inputs* | |", "###"), "| `filter` |  |");
}

#[test]
fn a_cell_holds_all_of_its_text() {
    assert_eq!(cell("|x| or `a|b`"), "|x| or <code>a|b</code>");
    assert_eq!(cell("one\ntwo\n\n```\na\nb\n```"), "one two <br> <code>a</code> <br> <code>b</code>");
    assert_eq!(cell("Tensor<float> of N*C*H"), "Tensor&lt;float&gt; of N*C*H");
}

#[test]
fn no_stray_backtick_is_left_for_jekyll_to_pair_with_one_in_the_next_row() {
    let page = page(json!([{"name": "A", "inputs": [{"name": "x", "description": "a ` b \\` c`"}]}]));
    assert!(page.contains("| `x` | a &#96; b &#96; c&#96; |"));
}

#[test]
fn a_doc_stays_inside_its_section() {
    assert_eq!(doc("```\n## B"), "<pre><code>## B\n</code></pre>");
    assert_eq!(doc("## B\nC\n---"), "<h4>B</h4>\n<h4>C</h4>");
    assert_eq!(doc("<!-- <b> <script>"), "<p>&lt;!-- &lt;b&gt; &lt;script&gt;</p>");
    assert_eq!(doc("x<sub>1</sub> <img onload=x>"), "<p>x<sub>1</sub> &lt;img onload=x&gt;</p>");
    let page = page(json!([{"name": "A", "doc": "```\n## B\n```"}, {"name": "C"}]));
    assert_eq!(catalogue::sections(&page).iter().map(|(name, _)| *name).collect::<Vec<_>>(), ["A", "C"]);
}

#[test]
fn braces_are_shielded_from_liquid() {
    let shielded = page(json!([{"name": "A", "doc": "`{{1, 2}}`"}]));
    assert!(between(&shielded, "<!-- {% raw %} -->", "<!-- {% endraw %} -->").contains("`{{1, 2}}`"));
    assert!(!page(json!([{"name": "A"}])).contains("{% raw"));
}

#[test]
fn a_file_outside_the_frameworks_tree_gets_no_guessed_link() {
    let page = page(json!([{"name": "A", "framework": "tensorflow", "file": "horovod/tensorflow/ops.cc"}]));
    assert_eq!(between(&page, "### Code", "---"), "`horovod/tensorflow/ops.cc`");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_text_breaks_the_table_or_the_next_section(
        text in "(```|~~~|\n|\n\n|  |[|`$\\\\<>*#=é-]|- |<b>|</b>|<pre>|</pre>|http://a|a){0,16}"
    ) {
        let input = json!({"name": text, "description": text});
        let html = html(&page(json!([{"name": "A", "doc": text, "inputs": [input]}, {"name": "B"}])));
        proptest::prop_assert_eq!(between(&html, "<h3>Interface</h3>", "<h3>Code</h3>").matches("<td>").count(), 4);
        proptest::prop_assert!(html.contains("<h2>B</h2>"));
    }
}
