//! What opdoc writes, given to the programs that will read it: GitHub's Markdown, a JSON Schema
//! validator and Python itself.

use std::fs;

use opdoc_conformance::{Package, Python, corpus, opdoc, read, repository, run, succeed};
use serde_json::{Value, json};

fn python() -> Python {
    Python::with("3.11", &["cmarkgfm==2024.11.20", "jsonschema==4.23.0"])
}

/// The schemas of torch 1.1.0's Caffe2 operators, as opdoc's JSON.
fn caffe2_dump() -> Value {
    let schemas: Value = serde_json::from_str(&read(corpus("caffe2/torch-1.1.0.schemas.json"))).unwrap();
    let parameters = |pairs: &Value| -> Vec<Value> {
        let named = pairs.as_array().unwrap().iter().enumerate().filter(|(_, pair)| pair[0].is_string());
        named.map(|(index, pair)| json!({"index": index, "name": pair[0], "description": pair[1]})).collect()
    };
    let operators = schemas.as_object().unwrap().iter().filter(|(_, it)| it.is_object()).map(|(name, it)| {
        json!({"name": name, "framework": "caffe2", "doc": it["doc"], "file": it["file"], "line": it["line"],
               "attributes": it["args"], "inputs": parameters(&it["inputs"]), "outputs": parameters(&it["outputs"])})
    });
    json!({"version": 1, "operators": operators.collect::<Vec<_>>()})
}

const CHECK: &str = r#"
import html, json, re, sys
import cmarkgfm, jsonschema

schema, document, page = (open(path, encoding="utf-8").read() for path in sys.argv[1:])
document = json.loads(document)
jsonschema.Draft202012Validator.check_schema(json.loads(schema))
jsonschema.validate(document, json.loads(schema))

rendered = cmarkgfm.github_flavored_markdown_to_html(page.split("{:toc}", 1)[1], cmarkgfm.Options.CMARK_OPT_UNSAFE)
sections = {html.unescape(name): body for name, body in re.findall(r"<h2>(.*?)</h2>(.*?)(?=<h2>|\Z)", rendered, re.S)}
latest = {".".join(filter(None, [op["domain"], op["name"]])): op for op in document["operators"]}
assert set(sections) == set(latest), set(sections) ^ set(latest)
for name, op in latest.items():
    table = sections[name].partition("<h3>Interface</h3>")[2]
    rows = [html.unescape(it) for it in re.findall(r"<tr>\n<td><code>(.*?)</code></td>", table)]
    parts = op["attributes"] + op["inputs"] + op["outputs"] + op["type_constraints"]
    assert rows == [it["name"] for it in parts if it["name"]], name
print(len(latest))
"#;

#[test]
fn json_fits_its_schema_and_github_shows_every_section_and_row() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("caffe2.json"), caffe2_dump().to_string()).unwrap();
    let tensorflow = ["ops.pbtxt", "base_api", "java_api"].map(|name| corpus(&format!("tensorflow/{name}")));
    let onnx = Package::wheel("onnx", "1.22.0").archive().to_owned();
    for (inputs, count) in [(&[at("caffe2.json")][..], 714), (&tensorflow, 1909), (&[onnx], 226)] {
        for format in ["json", "catalogue"] {
            fs::write(at(format), succeed(opdoc().args(["render", "--format", format]).args(inputs)).stdout)
                .unwrap();
        }
        let schema = repository().join("docs/operators.schema.json");
        let checked =
            succeed(python().command().args(["-c", CHECK]).args([schema, at("json"), at("catalogue")]));
        assert_eq!(checked.stdout.trim(), count.to_string());
    }
}

#[test]
fn the_imports_alone_give_each_decorator_the_value_that_it_had() {
    const HEADER: &str = "import functools as ft, pkg.marks, core\nfrom os import path\nfrom fractions import Fraction\n\
        from facade import renamed as r, registry, tag\nfrom pkg import marks\nfrom facade import *\n\
        t = core.traced\nadd = registry.add\nmake = Fraction.from_float\n";
    let decorators = "ft.wraps pkg.marks.slow path.join r registry.add tag marks.slow traced t add make";
    let folder = tempfile::tempdir().unwrap();
    let functions: String = decorators.split(' ').map(|it| format!("@{it}\ndef f(): pass\n")).collect();
    fs::create_dir(folder.path().join("pkg")).unwrap();
    for (name, text) in [
        (
            "core.py",
            "def traced(f): pass\nclass Registry:\n  def add(self, f): pass\n  @staticmethod\n  def tag(f): pass",
        ),
        (
            "facade.py",
            "from core import traced, Registry\nrenamed = traced\nregistry = Registry()\ntag = Registry.tag",
        ),
        ("pkg/__init__.py", ""),
        ("pkg/marks.py", "def slow(f): pass"),
        ("main.py", &format!("{HEADER}{functions}")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let answer = run(opdoc().current_dir(&folder).args(["decorators", "main.py", "--format", "json"])).json();
    assert_eq!(answer["problems"], json!([]));
    let imports: Vec<&str> =
        answer["imports"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let compare = "import sys\nsys.path.insert(0, '.')\nnew, old = {}, {}\nexec(sys.argv[1], new)\nnames = sys.argv[3].split()\n\
        values = [eval(name, new) for name in names]\nexec(sys.argv[2], old)\n\
        assert values == [eval(name, old) for name in names]";
    succeed(python().command().current_dir(&folder).args([
        "-c",
        compare,
        &imports.join("\n"),
        HEADER,
        decorators,
    ]));
}
