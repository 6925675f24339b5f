use opdoc_html::{blocks, document, fragment};

#[track_caller]
fn assert_holds(html: &str, parts: &[&str]) {
    for part in parts {
        assert!(html.contains(part), "`{part}` is not in:\n{html}");
    }
}

#[test]
fn blocks_know_their_lines() {
    let html =
        fragment("# A\n\ntext\n\n- item\n\n```py\ncode\n```\n\n<dl>\n<dt>X</dt>\n  <dd>Y</dd>\n</dl>\n");
    assert_holds(
        &html,
        &[
            "<h1 data-line=\"1\"",
            "<p data-line=\"3\">text",
            "<li data-line=\"5\">",
            "<pre data-line=\"8\"",
            "<dt data-line=\"12\">X",
            "<dd data-line=\"13\">Y",
        ],
    );
}

#[test]
fn front_matter_is_hidden_but_counted() {
    assert_eq!(fragment("---\nid: ops\n---\ntext\n"), "<p data-line=\"4\">text</p>\n");
    assert_holds(&fragment("---\n\nkept\n\n---\n"), &["kept"]);
}

#[test]
fn github_extensions_are_rendered() {
    let html =
        fragment("|a|b|\n|-|-:|\n|1|2|\n\n> [!WARNING]\n> Hot[^1] $x<y$\n\n[^1]: Very.\n\n```math\nz\n```");
    assert_holds(
        &html,
        &[
            "<th>a</th>",
            "<tr data-line=\"3\"><td>1</td><td align=\"right\">2</td>",
            "<p class=\"alert-title\">Warning</p>",
            "href=\"#user-content-1\"",
            "id=\"user-content-1\"",
            "<span class=\"math math-inline\">x&lt;y</span>",
            "class=\"math math-display\"",
        ],
    );
}

#[test]
fn nothing_runs_or_loads() {
    for markdown in [
        "<script>run()</script>",
        "<img src=x onerror=run()>",
        "<img src='//elsewhere.test/a.png' srcset='//elsewhere.test/b.png'>",
        "<img src='\\\\elsewhere.test/a.png'>",
        "[a](javascript:run())",
        "<a href=' DATA:text/html,run()'>a</a>",
        "<iframe src=https://elsewhere.test></iframe><object data=https://elsewhere.test></object>",
        "<p style='background:url(https://elsewhere.test)'>a</p>",
        "<style>@import 'https://elsewhere.test';</style><link rel=stylesheet href=//elsewhere.test>",
        "<svg><image href='https://elsewhere.test'/></svg><video poster=//elsewhere.test>",
        "<meta http-equiv=refresh content='0;url=https://elsewhere.test'><base href=//elsewhere.test>",
        "```\"><script>run()</script>\n```",
    ] {
        for html in [fragment(markdown), document("", markdown).unwrap()] {
            let is_inert = !html.contains("run()") || html.contains("data-language=\"&quot;");
            assert!(is_inert && !html.contains("elsewhere"), "{markdown} gave {html}");
        }
    }
}

#[test]
fn images_become_links_unless_they_are_at_hand() {
    assert_holds(&fragment("![Plot](https://a.test/p.png)"), &["href=\"https://a.test/p.png\"", ">Plot</a>"]);
    assert!(!fragment("![Plot](p.png)").contains("<img"));
    assert_holds(&document("", "![Plot](p.png)").unwrap(), &["<img src=\"p.png\" alt=\"Plot\">"]);
    assert_holds(&fragment("![Dot](data:image/png;base64,AA==)"), &[" src=\"data:image/png;base64,AA==\""]);
}

#[test]
fn a_fragment_keeps_out_of_the_names_of_its_page() {
    let markdown = "# App\n\n# App\n\n<a name=\"Abs\" class=\"toolbar\"></a>[up](#Abs)";
    let html = fragment(markdown);
    assert_holds(&html, &["\"user-content-app\"", "\"user-content-app-1\"", "name=\"user-content-Abs\""]);
    assert_holds(&html, &["href=\"#user-content-Abs\""]);
    assert!(!html.contains("toolbar"));
    assert_holds(
        &document("a<b", markdown).unwrap(),
        &["name=\"Abs\"", "href=\"#Abs\"", "<title>a&lt;b</title>"],
    );
}

#[test]
fn tags_are_balanced() {
    let html = document("", "<ul><li><b>a</b><li>b</ul></div><table><tr><td>c<tr><td><i>d").unwrap();
    assert_holds(
        &html,
        &["<ul><li><b>a</b></li><li>b</li></ul><table>", "c</td></tr><tr><td><i>d</i></td></tr></table>"],
    );
}

#[test]
fn runaway_nesting_is_refused() {
    for markdown in ["<div>".repeat(100_000), "<div></b>".repeat(100_000), ">".repeat(100_000)] {
        assert_holds(&fragment(&markdown), &["the limit of 500."]);
    }
    assert_holds(&fragment(&"<div>a</div><br>".repeat(10_000)), &["a</div>"]);
}

#[test]
fn only_outermost_elements_start_a_block() {
    let html = blocks("<details>\n\na <!----> `<!---->`\n\n</details>\n\nb\n");
    let starts: Vec<_> = html.split("<!---->").skip(1).map(|block| &block[..3]).collect();
    assert_eq!(starts, ["<de", "<p "]);
}

#[test]
fn attributes_of_an_end_tag_or_of_a_cut_tag_go_nowhere() {
    assert_eq!(fragment("<div>a</div title=b><div title=c"), "<div data-line=\"1\">a</div>");
}
