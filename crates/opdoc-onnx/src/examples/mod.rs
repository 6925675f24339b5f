//! The examples and sample implementations that ONNX's generator takes from its Python.

mod outline;

use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_schema::{Example, OnnxTree};
use opdoc_source::{Diagnostic, Order, SourceFile, Text, parallel, paths};

use self::outline::Statement;
use crate::tree::SAMPLES_FOLDER;

#[derive(Default)]
struct Exported {
    examples: Vec<(String, Arc<Example>)>,
    diagnostics: Vec<Diagnostic>,
}

pub fn read(files: &[Arc<SourceFile>]) -> (OnnxTree, Vec<Diagnostic>) {
    let (sample_files, cases): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.path().contains(SAMPLES_FOLDER));
    let (mut examples, mut diagnostics) = (BTreeMap::<String, Vec<_>>::new(), Vec::new());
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
    let (text, mut exported) = (file.text(), Exported::default());
    exported.diagnostics.extend(file.fault());
    if memchr::memmem::find(text.as_bytes(), b"def export").is_none() {
        return exported;
    }
    let (statements, unbalanced) = outline::statements(text);
    exported.diagnostics.extend(unbalanced.map(|it| {
        Diagnostic::error("syntax", format!("invalid Python: {}", it.message), file.span(it.at..it.at + 1))
    }));
    let mut exporters = vec!["Base"];
    for block in outline::blocks(&statements) {
        let Some((class, at, rest)) = defined(text, "class", &block[0]) else { continue };
        if !bases(rest).any(|base| exporters.contains(&base) || base.ends_with(".Base")) {
            continue;
        }
        exporters.push(class);
        // As in the class's own dictionary, the last method of a name wins.
        let mut methods = BTreeMap::new();
        for method in outline::blocks(&block[1..]) {
            methods.extend(defined(text, "def", &method[0]).map(|(name, ..)| (name, method)));
        }
        for (name, method) in methods.into_iter().filter(|(name, _)| name.starts_with("export")) {
            let title = Some(name.chars().skip("export_".len()).collect::<String>())
                .filter(|title| !title.is_empty());
            let title = title.unwrap_or_else(|| class.to_lowercase());
            let example =
                Example { title, code: code(file, method), class_span: file.span(at..at + class.len()) };
            exported.examples.push((class.into(), Arc::new(example)));
        }
    }
    exported
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// For a statement that opens with `keyword`: the name that it defines, where that stands, and what follows.
fn defined<'a>(text: &'a str, keyword: &str, statement: &Statement) -> Option<(&'a str, usize, &'a str)> {
    let named = text[statement.range.clone()].strip_prefix(keyword)?.strip_prefix([' ', '\t'])?.trim_start();
    let (name, rest) = named.split_at(named.find(|it| !is_in_name(it))?);
    Some((name, statement.range.end - named.len(), rest))
}

/// The dotted names in what follows a class's name.
fn bases(rest: &str) -> impl Iterator<Item = &str> {
    let code = rest.lines().filter_map(|line| line.split('#').next());
    code.flat_map(|line| line.split(|it| !is_in_name(it) && !matches!(it, '.' | '=')))
}

/// What `inspect.getsource` gives after the `def` line, dedented.
fn code(file: &SourceFile, method: &[Statement]) -> Text {
    let text = file.text();
    let indent = |line: &str| line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let header = method[0].range.start;
    let start = text[header..].find('\n').map_or(text.len(), |length| header + length) + 1;
    let (mut end, body_indent) =
        (method[method.len() - 1].range.end, method.get(1).map_or(usize::MAX, |it| it.indent));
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
    let body = text.get(start..end).unwrap_or_default();
    let lines: Vec<_> = body.split('\n').map(|line| (line, indent(line))).collect();
    let margins =
        lines.iter().filter(|(line, indent)| *indent < line.len()).map(|(line, indent)| &line[..*indent]);
    let shared = |a: &str, b: &str| a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let margin = margins.reduce(|a, b| &a[..shared(a, b)]).map_or(0, str::len);
    let (mut code, mut at) = (Text::with_capacity(body.len(), lines.len()), start);
    for (line, indent) in lines {
        if at > start {
            code.push_str("\n");
        }
        if indent < line.len() {
            code.push_written(&line[margin..], file.span(at + margin..at + line.len()));
        }
        at += line.len() + 1;
    }
    code
}
