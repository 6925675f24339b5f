use opdoc_rst::{Block, Document, Inline, Kind, Link, NESTING_LIMIT, Prose, docutils, parse, parse_myst};
use opdoc_source::{FileId, Span, Text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn written(source: &str) -> Text {
    Text::written(source, Span::new(FileId(0), 0..source.len()))
}

fn rst(source: &str) -> Document {
    parse(&written(source), docutils)
}

fn myst(source: &str) -> Document {
    parse_myst(&written(source), docutils)
}

/// The kinds of the blocks, nested in brackets. A directive shows its name.
fn shape<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let each = blocks.into_iter().map(|block| {
        let name = match &block.kind {
            Kind::Directive(directive) => directive.name.clone(),
            other => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
        };
        let inside = shape(block.children());
        if inside.is_empty() { name } else { format!("{name}[{inside}]") }
    });
    each.collect::<Vec<_>>().join(" ")
}

fn inlines(source: &str) -> Vec<Inline> {
    Prose::Rst(written(source)).inlines(&mut Vec::new()).into_owned()
}

#[test]
fn tells_blocks_from_their_near_misses() {
    for (source, expected) in [
        ("Title\n=====", "Heading"),
        ("Title\n==", "Paragraph"),
        ("標題\n====", "Heading"),
        ("1. one\n2. two", "List[Paragraph Paragraph]"),
        ("A. Turing\nwrote this", "Paragraph"),
        ("i. one\nii. two\n\nv. five", "List[Paragraph Paragraph] List[Paragraph]"),
        (":name: value", "Fields[Paragraph]"),
        (":role:`text` opens", "Paragraph"),
        ("-v, --verbose  talk more", "Options[Paragraph]"),
        ("-1 is negative", "Paragraph"),
        ("term\n\tmeaning", "Definitions[Paragraph]"),
        ("Run::\n\n  .. note:: quoted", "Paragraph Literal"),
        ("Quote::\n\n> one\n> two", "Paragraph Literal"),
        ("..\n   .. note:: hidden", "Comment"),
        ("..\n\n   .. note:: shown", "Comment Quote[note[Paragraph]]"),
        (".. code:: rst\n\n   .. note:: quoted", "code"),
        ("  one\n\n  -- Ada\n\n  two", "Quote[Paragraph] Quote[Paragraph]"),
        ("=  =\na  b\n=  =", "Table[Paragraph Paragraph]"),
        ("+---+\n| a  |\n+---+", "Malformed"),
    ] {
        assert_eq!(shape(&rst(source).blocks), expected, "{source}");
    }
}

#[test]
fn splits_a_directive_by_its_shape() {
    let source = "- .. topic:: Two\n     lines\n     :class: wide\n\n     Body\n";
    let document = rst(source);
    let Kind::Directive(topic) = &document.blocks[0].children().next().unwrap().kind else { panic!() };
    assert_eq!(topic.argument.as_str(), "Two\nlines");
    assert_eq!(topic.option("class").unwrap().as_str(), "wide");
    assert_eq!(&source[topic.name_span.range()], "topic");
    assert_eq!(&source[topic.body[0].span.range()], "Body");
}

#[test]
fn measures_spanning_cells_by_display_width() {
    let document = rst("+----+---+\n| 日 | b |\n+====+===+\n| wide   |\n+--------+\n");
    let Kind::Table(table) = &document.blocks[0].kind else { panic!("{document:?}") };
    assert_eq!((table.columns, table.header_rows, table.rows[1][0].column_span), (2, 1, 2));
}

#[test]
fn leaves_marks_that_are_not_markup() {
    for source in ["2 * 3 * 4", "a*b*c", "\"*\" and (*)", "snake_case_name", "a || b", "__init__.py"] {
        assert_eq!(inlines(source), [Inline::Text(source.into())]);
    }
}

#[test]
fn reads_references() {
    let link = |source| match inlines(source).into_iter().find(|it| matches!(it, Inline::Reference { .. })) {
        Some(Inline::Reference { link, .. }) => link,
        _ => panic!("{source}"),
    };
    assert_eq!(link("see `Two\nWords`_."), Link::Name("two words".into()));
    assert_eq!(link("`a <https://a.example/\nb>`__"), Link::Uri("https://a.example/b".into()));
    assert_eq!(link("(at https://a.example/b)."), Link::Uri("https://a.example/b".into()));
    assert_eq!(link("ask a@b.example."), Link::Uri("mailto:a@b.example".into()));
    assert_eq!(link("this__"), Link::Anonymous);
}

#[test]
fn myst_gives_the_same_nodes() {
    for (source, expected) in [
        ("---\ntitle: a\n---\n(top)=\n# A\n% aside\ntext", "FrontMatter Target Heading Comment Paragraph"),
        ("--- \na: b\n---\n\n---\nNot YAML\n---", "FrontMatter Transition Heading"),
        ("{.wide}\n{#top}\n{a, b}", "Comment Target Paragraph"),
        ("::::{note}\n:::{tip} inner\n:::\n::::", "note[tip[Paragraph]]"),
        ("- ```{eval-rst}\n  .. note:: a\n  ```", "List[note[Paragraph]]"),
        ("````md\n```{note}\n```\n:::{tip}\n:::\n````", "Literal"),
        (":::{note}\n~~~\ncode\n~~~\n:::\nafter", "note[Literal] Paragraph"),
        ("text\n\n:param a: one\n:param b: two", "Paragraph Fields[Paragraph Paragraph]"),
    ] {
        assert_eq!(shape(&myst(source).blocks), expected, "{source}");
    }
    for source in ["```{image} a.png\n:alt: A b\n```", "```{image} a.png\n---\nalt: \"A b\"\n---\n```"] {
        let Kind::Directive(image) = &myst(source).blocks[0].kind else { panic!() };
        assert_eq!((image.argument.as_str(), image.option("alt").unwrap().as_str()), ("a.png", "A b"));
    }
}

#[test]
fn names_the_nesting_limit() {
    let deep = |opener: &str| opener.repeat(100 * NESTING_LIMIT) + "x";
    for document in
        [rst(&deep("- ")), rst(&deep(".. note:: ")), myst(&deep("> ")), myst(&deep("```{note}\n"))]
    {
        assert_eq!(document.diagnostics.iter().filter(|it| it.code == "limit").count(), 1);
    }
    assert!(rst(&("- ".repeat(NESTING_LIMIT - 1) + "x")).diagnostics.is_empty());
}

fn assert_spans_within<'a>(blocks: impl IntoIterator<Item = &'a Block>, source: &str) {
    for block in blocks {
        assert!(source.get(block.span.range()).is_some(), "{block:?}");
        block.prose().for_each(|prose| drop(prose.inlines(&mut Vec::new())));
        assert_spans_within(block.children(), source);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(1000) })]
    #[test]
    fn any_text_parses_with_sound_spans(
        source in r"(\n|\n|  | |\t|\.\. |note::|:::|```|\{note\}|[-+=|*`_:\[\]<>\\#%]|\+---\+|== ==|1\. |a|é|日){0,40}"
    ) {
        assert_spans_within(&rst(&source).blocks, &source);
        assert_spans_within(&myst(&source).blocks, &source);
    }
}
