//! The examples and sample implementations that ONNX's generator takes from its Python.

use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_python::syntax::ast::{Expr, Stmt, StmtFunctionDef};
use opdoc_python::syntax::{self, Ranged};
use opdoc_schema::{Example, OnnxTree};
use opdoc_source::{Diagnostic, Order, SourceFile, Text, parallel, paths};

use crate::tree::SAMPLES_FOLDER;

#[derive(Default)]
struct Exported {
    examples: Vec<(String, Example)>,
    diagnostics: Vec<Diagnostic>,
}

pub fn read(files: &[Arc<SourceFile>]) -> (OnnxTree, Vec<Diagnostic>) {
    let (sample_files, cases): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.path().contains(SAMPLES_FOLDER));
    let (mut examples, mut diagnostics) = (BTreeMap::<String, Vec<Example>>::new(), Vec::new());
    for exported in parallel::map(&cases, |file| file.derived(exported)) {
        diagnostics.extend(exported.diagnostics.iter().cloned());
        for (class, example) in &exported.examples {
            examples.entry(class.clone()).or_default().push(example.clone());
        }
    }
    for list in examples.values_mut() {
        list.order_by(|a, b| (&a.title, a.code.as_str()).cmp(&(&b.title, b.code.as_str())));
    }
    diagnostics.extend(sample_files.iter().filter_map(|file| file.fault()));
    let samples = sample_files.iter().map(|file| {
        (paths::stem(file.path()).to_owned(), Text::written(file.text(), file.span(0..file.text().len())))
    });
    (
        OnnxTree {
            examples: Arc::new(examples),
            samples: Arc::new(samples.collect()),
            ..OnnxTree::default()
        },
        diagnostics,
    )
}

fn exported(file: &SourceFile) -> Exported {
    if !file.text().contains("def export") {
        return Exported { diagnostics: file.fault().into_iter().collect(), ..Exported::default() };
    }
    let parsed = syntax::parse(file);
    let (mut exporters, mut examples) = (vec!["Base"], Vec::new());
    for class in parsed.body().iter().filter_map(Stmt::as_class_def_stmt) {
        let is_exporter = class.bases().iter().any(|base| match base {
            Expr::Name(name) => exporters.contains(&name.id.as_str()),
            Expr::Attribute(attribute) => attribute.attr.as_str() == "Base",
            _ => false,
        });
        if !is_exporter {
            continue;
        }
        exporters.push(class.name.as_str());
        let methods = class.body.iter().filter_map(Stmt::as_function_def_stmt);
        // As in the class's own dictionary, the last method of a name wins.
        let methods: BTreeMap<&str, _> = methods.map(|method| (method.name.as_str(), method)).collect();
        for (name, method) in methods.into_iter().filter(|(name, _)| name.starts_with("export")) {
            let title = Some(name.chars().skip("export_".len()).collect::<String>())
                .filter(|title| !title.is_empty());
            let title = title.unwrap_or_else(|| class.name.to_lowercase());
            let example =
                Example { title, code: code(file, method), class_span: syntax::span(file, &class.name) };
            examples.push((class.name.to_string(), example));
        }
    }
    Exported { examples, diagnostics: parsed.diagnostics }
}

/// What `inspect.getsource` gives after the `def` line, dedented.
fn code(file: &SourceFile, method: &StmtFunctionDef) -> Text {
    let text = file.text();
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |offset| at + offset);
    let indent = |line: &'_ str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let (start, mut end) = (line_end(method.name.end().into()) + 1, line_end(method.end().into()));
    let first = method.body.first().map_or(end, |statement| statement.start().into());
    let body_indent = first - text[..first].rfind('\n').map_or(0, |newline| newline + 1);
    // Comments that trail the last statement belong to the body while they keep its indent.
    let mut at = end;
    for line in text[end..]
        .split('\n')
        .skip(1)
        .take_while(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
    {
        at += line.len() + 1;
        if !line.trim().is_empty() && indent(line) >= body_indent {
            end = at;
        }
    }
    let lines = || text.get(start..end).unwrap_or_default().split('\n');
    let margins = lines().filter(|line| indent(line) < line.len()).map(|line| &line[..indent(line)]);
    let margin = margins
        .reduce(|a, b| &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()])
        .map_or(0, str::len);
    let (mut code, mut at) = (Text::default(), start);
    for line in lines() {
        if at > start {
            code.push_str("\n");
        }
        if indent(line) < line.len() {
            code.push_written(&line[margin..], file.span(at + margin..at + line.len()));
        }
        at += line.len() + 1;
    }
    code
}
