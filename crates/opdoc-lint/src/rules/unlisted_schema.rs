use opdoc_schema::Framework;
use opdoc_source::{SourceFile, paths};
use rustc_hash::FxHashSet;

use crate::rule::{Check, Defect, Example, Rule, Tree};

pub static RULE: Rule = Rule {
    name: "unlisted-schema",
    summary: "An ONNX schema that its operator set does not list.",
    explanation: "
ONNX registers only the schemas that `operator_sets*.h` hands to `GetOpSchema`. Any other compiles, and opdoc renders
it, but it is in neither the library nor the official docs. The rule is silent if no such header lists any schema of the
operator's domain.",
    is_default: true,
    example: Example {
        path: "operator_sets.h",
        bad: "fn(GetOpSchema<ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, 1, Double)>());",
        good: "
fn(GetOpSchema<ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, 1, Double)>());
fn(GetOpSchema<ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, 1, Halve)>());",
        beside: &[(
            "defs.cc",
            r#"
ONNX_OPERATOR_SET_SCHEMA(Double, 1, OpSchema().SetDoc("Multiplies by two."));
ONNX_OPERATOR_SET_SCHEMA(Halve, 1, OpSchema().SetDoc("Divides by two."));"#,
        )],
    },
    check: Check::Tree(check),
};

/// Each schema of a header, as the tag of its domain, its version and its name.
struct Listed(Vec<(String, i64, String)>);

fn listed(header: &SourceFile) -> Listed {
    let lines = header.text().lines().filter_map(|line| line.split("//").next());
    let code = lines.collect::<Vec<_>>().join(" ");
    let mut parts = code.split("/*");
    let code: String =
        parts.next().into_iter().chain(parts.filter_map(|it| Some(it.split_once("*/")?.1))).collect();
    let entries = code.split("GetOpSchema").skip(1).filter_map(|call| {
        let arguments = call.split_once('(')?.1.split_once(')')?.0;
        let mut arguments = arguments.rsplit(',').map(str::trim);
        let (name, version) = (arguments.next()?, arguments.next()?.parse().ok()?);
        Some((arguments.next().unwrap_or("OnnxPreview").into(), version, name.into()))
    });
    Listed(entries.collect())
}

fn tag(domain: &str) -> Option<&'static str> {
    match domain {
        "" => Some("Onnx"),
        "ai.onnx.ml" => Some("OnnxML"),
        "ai.onnx.training" => Some("OnnxTraining"),
        "ai.onnx.preview" | "ai.onnx.preview.training" => Some("OnnxPreview"),
        _ => None,
    }
}

fn check(tree: &Tree, defects: &mut Vec<(String, Defect)>) {
    let is_header =
        |path| paths::file_name(path).starts_with("operator_sets") && paths::extension(path) == "h";
    let headers: Vec<_> = tree
        .files
        .iter()
        .filter(|file| is_header(file.path()))
        .map(|file| (file, file.derived(listed)))
        .collect();
    let entries = headers.iter().flat_map(|(_, listed)| &listed.0);
    let entries: FxHashSet<_> =
        entries.map(|(tag, version, name)| (tag.as_str(), *version, name.as_str())).collect();
    for operator in tree.linted.iter().filter(|operator| operator.framework == Framework::Onnx) {
        let (Some(tag), Some(version)) = (tag(&operator.domain), operator.since_version) else { continue };
        // `ONNX_OPERATOR_SCHEMA` registers its schema by itself.
        if entries.contains(&(tag, version, &operator.name))
            || tree.files.slice(operator.extent).starts_with("ONNX_OPERATOR_SCHEMA")
        {
            continue;
        }
        let source = tree.files.get(operator.extent.file).map_or("", |file| file.path());
        let header = headers.iter().find(|(header, listed)| {
            source.starts_with(paths::parent(header.path()))
                && listed.0.iter().any(|(other, ..)| other == tag)
        });
        if let Some((header, _)) = header {
            let (name, header) = (&operator.name, paths::file_name(header.path()));
            let message =
                format!("{header} does not list version {version} of {name}, so ONNX never registers it");
            defects.push((name.clone(), Defect::new(operator.span, message)));
        }
    }
}
