//! The manual's examples. Those of the rules, lessons, CI, embedding and JavaScript are run beside those features.

mod support;

use std::fs;
use std::path::Path;

use opdoc_source::archive;
use support::{opdoc, tree};

/// The fenced blocks of one language in a page.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
    let (text, opener) = (text.replace("\r\n", "\n"), format!("\n```{language}\n"));
    let opened = text.split(&opener).skip(1).map(|rest| rest.split("\n```").next());
    opened.flatten().map(|block| format!("{block}\n")).collect()
}

fn block(page: &str, language: &str, nth: usize) -> String {
    blocks(&format!("docs/{page}.md"), language).remove(nth)
}

fn pages() -> impl Iterator<Item = String> {
    let docs = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs")).unwrap();
    let paths = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    paths.filter(|path| path.ends_with(".md")).chain(["README.md".into()])
}

const ONNX: &str = r#"
ONNX_OPERATOR_SET_SCHEMA(Relu, 13, OpSchema().SetDoc("Clips."));
ONNX_OPERATOR_SET_SCHEMA(Resize, 13, OpSchema().SetDoc("Resizes."));
ONNX_OPERATOR_SET_SCHEMA(Resize, 19, OpSchema().SetDoc("Resizes smoothly."));"#;
const TENSORFLOW: &str = r#"REGISTER_OP("Conv2D").Doc("Convolves.");"#;
const TIDE: &str = r#"
def height(hour, datum=0.0):
    """Predict the water's height.

    :param float hour: Hours since midnight.
    """
"#;

/// Everything that the manual's commands name.
fn project() -> tempfile::TempDir {
    let page = block("preview", "rst", 0);
    let project = tree(&[
        ("pyproject.toml", ""),
        ("onnx/defs/defs.cc", ONNX),
        ("my_op.cc", ONNX),
        ("caffe2/relu.cc", r#"OPERATOR_SCHEMA(Relu).SetDoc("Clips.");"#),
        ("my_ops.cc", TENSORFLOW),
        ("core/ops/nn.cc", TENSORFLOW),
        ("core/api_def/base_api/api_def_Abs.pbtxt", r#"op { graph_op_name: "Abs" }"#),
        ("api_def_Abs.pbtxt", r#"op { graph_op_name: "Abs" }"#),
        ("ops.json", &block("json", "json", 0)),
        ("docs/conf.py", ""),
        ("docs/api.rst", &page),
        ("docs/operators.md", "## Relu\n## Resize\n"),
        ("notes.rst", &page),
        ("src/tide/__init__.py", TIDE),
        ("my-project/docs/api.rst", &page),
        ("my-project/tide/__init__.py", TIDE),
    ]);
    let wheel = archive::pack([("onnx/defs/defs.cc", ONNX.as_bytes())].into_iter()).unwrap();
    for name in ["old", "new", "onnx-1.12.0", "onnx-1.22.0"] {
        fs::write(project.path().join(format!("{name}.whl")), &wheel).unwrap();
    }
    project
}

#[test]
fn every_command_runs() {
    let mut count = 0;
    for page in pages() {
        let (project, scripts) = (project(), blocks(&page, "sh").concat());
        // A `PATH...` marks a synopsis.
        for line in
            scripts.lines().filter_map(|it| it.strip_prefix("opdoc ")).filter(|it| !it.contains("..."))
        {
            let (status, _, errors) = opdoc(&project, line.split(" #").next().unwrap());
            // The two versions of Resize differ.
            let expected = i32::from(line.contains("--versions") || line.contains("--opsets"));
            assert_eq!(status, expected, "{page}: {line}\n{errors}");
            count += 1;
        }
    }
    assert!(count > 30, "{count}");
}

#[test]
fn all_settings_are_accepted() {
    let all: Vec<_> =
        pages().filter(|it| it != "docs/lessons.md").flat_map(|it| blocks(&it, "toml")).collect();
    assert!(all.len() > 5);
    for settings in all {
        let (status, _, errors) = opdoc(tree(&[("opdoc.toml", &settings), ("a.cc", ONNX)]), "lint a.cc");
        assert_eq!(status, 0, "{settings}\n{errors}");
    }
}

#[test]
fn the_preview_is_as_shown() {
    assert_eq!(opdoc(project(), "preview docs/api.rst").1, block("preview", "md", 0));
}

#[test]
fn the_coverage_report_is_as_shown() {
    let function = |name: &str| format!("def {name}():\n    'Doc.'\n");
    let names: Vec<String> = (0..19).map(|nth| format!("f{nth}")).collect();
    let code = "'Doc.'\nfrom ._io import read_rows\n".to_owned();
    let code = names.iter().fold(code, |code, name| code + &function(name));
    let entries: String = names.iter().map(|name| format!(".. autofunction:: shop.{name}\n")).collect();
    let project = tree(&[
        ("docs/conf.py", "extensions = ['sphinx.ext.autodoc']"),
        (
            "docs/api.rst",
            &format!(".. automodule:: shop\n{entries}{}.. autofunction:: shop.read_row", "\n".repeat(10)),
        ),
        ("src/shop/__init__.py", &code),
        ("src/shop/_io.py", &("\n".repeat(13) + &function("read_rows"))),
    ]);
    (1..12).for_each(|nth| fs::write(project.path().join(format!("docs/{nth}.rst")), "Words.").unwrap());
    let (_, printed, errors) = opdoc(&project, "coverage");
    assert_eq!(format!("$ opdoc coverage\n{errors}{printed}"), block("coverage", "console", 0));
}

#[test]
fn a_faulty_spec_is_reported_as_shown() {
    let project = tree(&[("my_ops.cc", "REGISTER_OP(\"Top\")\n    .Attr(\"k: int32\")\n;")]);
    let errors = opdoc(project, "render my_ops.cc").2;
    assert!(errors.starts_with(&block("tensorflow", "text", 0)), "{errors}");
}

#[test]
fn an_undefined_constant_spoils_one_field() {
    let page = opdoc(tree(&[("a.cc", &block("cpp", "cpp", 0))]), "render a.cc").1;
    assert!(page.contains("Folds a tensor by sum.") && page.contains("[unknown: `kDataDoc`"), "{page}");
}

#[test]
fn an_unknown_field_is_listed_as_shown() {
    let source = "\nREGISTER_OP(\"Other\");\nOPERATOR_SCHEMA(Blur)\n.Input(0, \"image\", kImageDoc);";
    let printed = opdoc(tree(&[("blur.cc", source)]), "render blur.cc --format json").1;
    let [printed, shown] =
        [printed, block("json", "json", 1)].map(|it| serde_json::from_str::<serde_json::Value>(&it).unwrap());
    assert_eq!(printed["unresolved"][0], shown);
}

#[test]
fn the_comment_silences_both_rules() {
    let (constant, example) =
        ("const char* kFormatDoc = \"A {name} Tensor<T>.\";\n", block("review", "cpp", 0));
    let statuses = [&example, example.split_once('\n').unwrap().1]
        .map(|source| opdoc(tree(&[("a.cc", &format!("{constant}{source}"))]), "lint a.cc").0);
    assert_eq!(statuses, [0, 1]);
}

#[test]
fn the_decorators_are_converted_as_told() {
    let script = block("decorators", "python", 0);
    let modules = [("helpers.py", "from core import logged"), ("core.py", "def logged(f): return f")];
    let printed = opdoc(tree(&[("step.py", &script), modules[0], modules[1]]), "decorators step.py").1;
    let expected =
        script.replace("@ag.convert()\n", "").replace("as ag\n", "as ag\nfrom core import logged as log\n");
    assert_eq!(printed, expected);
}
