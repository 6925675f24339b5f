use opdoc_pages::{Rendered, render};
use opdoc_source::Files;
use opdoc_sphinx::{Given, Project};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag};

const TIDE: [(&str, &str); 5] = [
    ("docs/conf.py", include_str!("fixtures/docs/conf.py")),
    ("docs/guide.rst", include_str!("fixtures/docs/guide.rst")),
    ("docs/api.rst", include_str!("fixtures/docs/api.rst")),
    ("docs/notes.md", include_str!("fixtures/docs/notes.md")),
    ("tide/__init__.py", include_str!("fixtures/tide/__init__.py")),
];

fn rendered(files: &Files, page: &str) -> Rendered {
    render(&mut Project::new(files, &Given::default()), files.find(page).unwrap())
}

/// The Markdown of the first file, and the codes of its diagnostics.
fn preview(files: &[(&str, &str)]) -> (String, Vec<&'static str>) {
    let Rendered { markdown, diagnostics } = rendered(&files.iter().copied().collect(), files[0].0);
    (markdown.into_string(), diagnostics.iter().map(|diagnostic| diagnostic.code).collect())
}

fn page(source: &str) -> (String, Vec<&'static str>) {
    preview(&[("page.rst", source)])
}

#[test]
fn shows_a_project() {
    let files = Files::from_iter(TIDE);
    for (name, page) in [("guide", "docs/guide.rst"), ("api", "docs/api.rst"), ("notes", "docs/notes.md")] {
        insta::assert_snapshot!(name, rendered(&files, page).markdown);
    }
}

#[test]
fn words_lead_back_to_where_they_were_written() {
    let files = Files::from_iter(TIDE);
    let markdown = rendered(&files, "docs/api.rst").markdown;
    for (shown, file, written) in [
        ("Hours since", "tide/__init__.py", "Hours since midnight"),
        ("Stations", "docs/api.rst", "Stations"),
        ("4.2", "tide/__init__.py", "4.2"),
    ] {
        let at = markdown.find(shown).unwrap();
        let span = markdown.span_of(at..at + shown.len()).unwrap();
        assert_eq!(files[span.file].path(), file);
        assert!(files.slice(span).contains(written), "{shown}");
    }
}

#[test]
fn a_page_without_its_python_marks_each_entry() {
    let (markdown, codes) = page(".. module:: m\n.. autofunction:: f\n\n   Own words.\n.. autoclass:: C\n");
    assert!(
        markdown.contains("`m.f(…)`")
            && markdown.contains("*class* `m.C`")
            && markdown.contains("Own words.")
    );
    assert_eq!(markdown.matches("> Not expanded").count(), 2);
    assert_eq!(codes, ["unexpanded"]);
}

#[test]
fn types_go_where_the_settings_put_them() {
    let code = "def f(a: int, b: str = '') -> bool:\n    '''Tests.\n\n    :param a: First.\n    '''\n";
    let conf = "autodoc_typehints = 'description'";
    let (markdown, _) =
        preview(&[("docs/a.rst", ".. autofunction:: m.f"), ("docs/conf.py", conf), ("m.py", code)]);
    let expected = "## `m.f(a, b='')`\n\nTests.\n\n**Parameters:**\n\n- **a** (`int`) – First.\n- **b** (`str`)\n\n\
                    **Return type:** `bool`\n";
    assert_eq!(markdown, expected);
}

#[test]
fn an_include_shares_the_pages_outline_and_targets() {
    let host = "One\n===\n\n.. include:: part.rst\n   :start-after: cut\n\nSee site_.";
    let part = "Dropped. cut\nTwo\n---\n\n.. _site: https://a.example";
    let (markdown, codes) = preview(&[("page.rst", host), ("part.rst", part)]);
    assert_eq!(
        (markdown.as_str(), &codes[..]),
        ("# One\n\n## Two\n\nSee [site](https://a.example).\n", &[][..])
    );
}

#[test]
fn cycles_end() {
    let (markdown, codes) =
        preview(&[("a.rst", "A\n\n.. include:: b.rst"), ("b.rst", "B\n\n.. include:: a.rst")]);
    assert_eq!(
        (markdown.as_str(), &codes[..]),
        ("A\n\nB\n\n> Not included: `a.rst` includes itself\n", &["include"][..])
    );
    assert_eq!(page("|a|\n\n.. |a| replace:: x |a|").1, ["cycle"]);
    assert_eq!(page("a_\n\n.. _a: b_\n.. _b: a_").1, ["unknown-target"]);
    let code = "def f():\n    '''.. autofunction:: m.f'''";
    assert!(preview(&[("a.rst", ".. autofunction:: m.f"), ("m.py", code)]).0.contains("leads back to it"));
}

#[test]
fn runaway_expansion_names_its_limit() {
    let doubling = (0..15).map(|n| format!(".. |s{n}| replace:: {}\n", format!("|s{}| ", n + 1).repeat(9)));
    let source = format!("|s0|\n\n{}.. |s15| replace:: {}", doubling.collect::<String>(), "x".repeat(1000));
    assert_eq!(page(&source).1, ["limit"]);
    let chain: Vec<_> =
        (0..20).map(|n| (format!("{n}.rst"), format!(".. include:: {}.rst", n + 1))).collect();
    assert_eq!(
        preview(&chain.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>()).1,
        ["limit"]
    );
}

#[test]
fn unknown_markup_keeps_its_content() {
    let (markdown, codes) = page(".. sketch::\n\n   a -> b;\n   b -> c;\n\n:odd:`words`");
    assert_eq!(
        markdown,
        "> **Unknown directive** `sketch`\n>\n> ```\n> a -> b;\n> b -> c;\n> ```\n\nwords\n"
    );
    assert_eq!(codes, ["unknown-directive", "unknown-role"]);
}

#[test]
fn repeated_problems_are_cut_short() {
    assert_eq!(page(&":odd:`a` ".repeat(500)).1, ["unknown-role"]);
    let codes = page(&"nowhere_ ".repeat(500)).1;
    assert_eq!((codes.len(), codes[200]), (201, "limit"));
}

#[test]
fn substitutes_named_characters_and_front_matter() {
    assert_eq!(page(":orphan:\n\n.. include:: <isonum.txt>\n\n|copy| |rarr|").0, "© →\n");
    let source = "---\nmyst:\n  substitutions:\n    port: '*Brest*'\n---\nAt {{ port }}, {{ 1 + 1 }}";
    assert_eq!(preview(&[("page.md", source)]).0, "At *Brest*, {{ 1 + 1 }}\n");
}

#[test]
fn a_lettered_list_keeps_its_letters() {
    assert_eq!(page("(a) one\n(b) two").0, "- (a) one\n- (b) two\n");
}

#[test]
fn cross_references_lead_somewhere_or_are_noted() {
    assert_eq!(preview(&[("a.md", "(lab)=\n# Lab\n<project:#lab>")]).0, "# Lab\n\n[Lab](#lab)\n");
    let source = ".. _here:\n\n:doc:`a` :doc:`nope` :ref:`here` :ref:`nope`";
    assert_eq!(preview(&[("a.rst", source), ("conf.py", "")]).1, ["unknown-target"; 2]);
    assert!(page(source).1.is_empty());
}

#[test]
fn a_misspelt_autodoc_option_is_reported() {
    let codes = |option| {
        preview(&[("a.rst", &format!(".. autoclass:: m.A\n   :{option}:")), ("m.py", "class A: ...")]).1
    };
    assert!(codes("memebrs").contains(&"syntax"));
    assert!(
        ["members", "no-undoc-members", "no-show-inheritance"]
            .into_iter()
            .all(|option| codes(option).is_empty())
    );
}

#[test]
fn a_footnote_that_nothing_refers_to_stays() {
    assert_eq!(page(".. [1] Kept.").0, "**\\[1\\]** Kept.\n");
}

/// The text that a reader of the Markdown sees, with each element that opens as `⟨`.
fn seen(markdown: &str) -> String {
    let events = Parser::new_ext(
        markdown,
        Options::all()
            - Options::ENABLE_SMART_PUNCTUATION
            - Options::ENABLE_HEADING_ATTRIBUTES
            - Options::ENABLE_SUPERSCRIPT,
    );
    let each = events.map(|event| match event {
        Event::Text(text) => text.into_string(),
        Event::Code(code) => format!("⟨{code}"),
        Event::Start(Tag::Paragraph | Tag::TableHead | Tag::TableRow | Tag::TableCell) | Event::End(_) => {
            String::new()
        }
        Event::InlineHtml(tag) if tag.starts_with("</") || tag.starts_with("<!") => String::new(),
        Event::Start(_) => "⟨".into(),
        Event::InlineHtml(tag) if ["<em>", "<strong>"].contains(&&*tag) => "⟨".into(),
        other => format!("{other:?}"),
    });
    each.collect()
}

const AWKWARD: &str = r"([!-/:-@\[-`{-~]|a|1|é|<b>|&amp;|[a*] [a*]){1,6}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(600) })]
    #[test]
    fn half_typed_pages_render(
        file in 1..TIDE.len(),
        edits in prop::collection::vec((any::<Index>(), 0..12usize, r"(\n|  |\t|é|日|\u{a0}|::|[!-/:-@\[-`{-~]){0,3}"), 1..30),
    ) {
        let (path, mut text) = (TIDE[file].0, TIDE[file].1.to_owned());
        for (at, length, typed) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), &typed);
        }
        let mut files = Files::from_iter(TIDE);
        files.set(path, text.as_str());
        let Rendered { markdown, diagnostics } = rendered(&files, if path.ends_with(".py") { "docs/api.rst" } else { path });
        for span in markdown.pieces().iter().map(|piece| piece.span).chain(diagnostics.iter().map(|it| it.span)) {
            prop_assert!(span.start <= span.end && span.range().end <= files[span.file].text().len());
        }
    }

    #[test]
    fn text_stays_text(a in AWKWARD, b in AWKWARD, c in AWKWARD) {
        let escape = |text: &str| text.chars().map(|c| if c == ' ' { c.into() } else { format!("\\{c}") }).collect::<String>();
        let [x, y, z] = [&a, &b, &c].map(|text| escape(text));
        prop_assume!(!format!("{a}{b}{c}").contains(['@', '\\']));
        for (source, expected) in [
            (format!("\\ {x}"), a.clone()),
            (format!("- \\ {x}"), format!("⟨⟨{a}")),
            (format!("\\ {x}\n{}", "=".repeat(99)), format!("⟨{a}")),
            (format!("\\ {x}\\ *{y}*\\ **{z}**\\ {x}"), format!("{a}⟨{b}⟨{c}{a}")),
            (format!("\\ {x}\\ :literal:`{y}`\\ :literal:`{z}`"), format!("{a}⟨{b}⟨{c}")),
            (format!("\\ {x}\\ `{y} <a>`__\\ {z}"), format!("{a}⟨{b}{c}")),
            (format!(".. list-table::\n\n   * - \\ {x}\n     - :literal:`{y}`"), format!("⟨{a}⟨{b}")),
            (format!("::\n\n  ```\n  {a}"), format!("⟨```\n{a}\n")),
        ] {
            let markdown = page(&source).0;
            prop_assert_eq!(seen(&markdown), expected, "{}", markdown);
        }
    }
}

#[test]
fn a_docstring_that_is_partly_computed_says_so() {
    let code = "import os\ndef f():\n    'In {a}.'\nf.__doc__ = f.__doc__.format(a=os.getcwd())\n";
    let (markdown, _) = preview(&[("page.rst", ".. autofunction:: m.f\n"), ("m.py", code)]);
    assert!(
        markdown.contains("In {a}.") && markdown.contains("part of its docstring is computed"),
        "{markdown}"
    );
}

/// As in Sphinx 8.2.3 and 9.1.1.
#[test]
fn type_parameters_show_among_the_bases_and_not_in_signatures() {
    let source = ".. autoclass:: box.Box\n   :show-inheritance:\n";
    let (markdown, _) =
        preview(&[("page.rst", source), ("box.py", "class Box[T]:\n    def __init__(self, item: T): ...\n")]);
    assert!(
        markdown.contains("`box.Box(item: T)`") && markdown.contains("Bases: `Generic[T]`"),
        "{markdown}"
    );
}
