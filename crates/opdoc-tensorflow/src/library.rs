//! All of a workspace's ops, each with its ApiDefs merged over it.

use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_schema::{Framework, Operator, Registry};
use opdoc_source::{Diagnostic, Files, Language, Order, SourceFile, Text, parallel, paths};

use crate::registrations::Registrations;
use crate::{ApiDef, Layer, Op, TextFile, model};

pub struct Library {
    pub(crate) registrations: Registrations,
    /// In the order in which their layers apply.
    texts: Vec<Arc<TextFile>>,
    entries: BTreeMap<String, Arc<Entry>>,
    /// Later registrations of a name, which the registry reports as it does any framework's.
    duplicates: Vec<Arc<Operator>>,
}

struct Entry {
    /// Absent where the workspace holds ApiDefs alone.
    op: Option<Arc<Op>>,
    layers: Vec<Arc<Layer>>,
    merged: ApiDef,
    errors: Vec<Diagnostic>,
    operator: Arc<Operator>,
}

impl Library {
    /// Reads the files, reusing whatever of an `earlier` library no edit has touched.
    pub fn read(files: &Files, defines: &[String], earlier: Option<&Self>) -> Self {
        let registrations =
            Registrations::read(files, defines, earlier.map(|earlier| &earlier.registrations));
        let text_files = text_files(files, registrations.ops().next().is_some());
        let texts = parallel::map(&text_files, |file| TextFile::of(file));

        // A tree's OpLists are generated from its C++, and a history lists an op's newest form last.
        let mut ops: BTreeMap<&str, &Arc<Op>> = BTreeMap::new();
        let mut duplicates = Vec::new();
        for op in registrations.ops() {
            if !Arc::ptr_eq(ops.entry(&op.def.name).or_insert(op), op) {
                duplicates.push(Entry::new(Some(op), &[]).operator);
            }
        }
        for op in texts.iter().flat_map(|text| &text.ops).rev() {
            ops.entry(&op.def.name).or_insert(op);
        }

        let has_python = text_files.iter().any(|file| folder_name(file) == "python_api");
        let is_applied = |file: &SourceFile| !(has_python && folder_name(file) == "java_api");
        let mut layers: BTreeMap<&str, Vec<Arc<Layer>>> = BTreeMap::new();
        for (_, text) in text_files.iter().zip(&texts).filter(|(file, _)| is_applied(file)) {
            for layer in &text.layers {
                layers.entry(&layer.def.op).or_default().push(layer.clone());
            }
        }

        let names: Vec<&str> =
            if ops.is_empty() { layers.keys().copied().collect() } else { ops.keys().copied().collect() };
        let entry = |name: &&str| {
            let (op, layers) = (ops.get(name).copied(), layers.get(name).map_or(&[][..], Vec::as_slice));
            let kept = earlier.and_then(|it| it.entries.get(*name)).filter(|it| it.is_made_of(op, layers));
            (name.to_string(), kept.cloned().unwrap_or_else(|| Arc::new(Entry::new(op, layers))))
        };
        let chunks: Vec<&[&str]> = names.chunks(256).collect();
        let entries = parallel::map(&chunks, |names| names.iter().map(entry).collect::<Vec<_>>());
        Self { entries: entries.into_iter().flatten().collect(), registrations, texts, duplicates }
    }

    pub fn fill(&self, registry: &mut Registry) {
        for file in self.registrations.files() {
            registry.diagnostics.extend(file.diagnostics.iter().cloned());
            registry.unresolved.extend(file.value.lost.iter().cloned());
        }
        for text in &self.texts {
            registry.diagnostics.extend(text.diagnostics.iter().cloned());
            registry.api_defs.extend(text.layers.iter().map(|layer| (layer.def.op.to_string(), layer.span)));
        }
        for entry in self.entries.values() {
            registry.operators.push(entry.operator.clone());
            registry
                .diagnostics
                .extend(entry.op.iter().flat_map(|op| &op.diagnostics).chain(&entry.errors).cloned());
        }
        registry.operators.extend(self.duplicates.iter().cloned());
    }

    /// The op of each name, in order of name.
    pub fn ops(&self) -> impl Iterator<Item = &Arc<Op>> {
        self.entries.values().filter_map(|entry| entry.op.as_ref())
    }

    /// Any operator as ApiDef text, below a comment for each thing about it that is unknown.
    pub fn api_def_of(&self, operator: &Operator) -> Text {
        let mut text = Text::default();
        for unknown in operator.unknowns() {
            // Even in a comment, `<<` can open a heredoc.
            let reason = unknown.reason.replace(char::is_control, " ").replace("<<", "< <");
            text.push_written(&format!("# unknown: {reason}\n"), unknown.span);
        }
        let own = self.api_def(&operator.name).filter(|_| operator.framework == Framework::TensorFlow);
        text.push(&own.unwrap_or_else(|| model::api_def(operator).text()));
        text
    }

    /// An op as ApiDef text: what the migration would write, or the whole merge if it has ApiDefs already.
    pub fn api_def(&self, name: &str) -> Option<Text> {
        let entry = self.entries.get(name)?;
        Some(match &entry.op {
            Some(op) if entry.layers.is_empty() => ApiDef::docs_of(&op.def).text(),
            Some(_) => entry.merged.text(),
            None => entry.layers.iter().fold(Text::default(), |mut all, layer| {
                all.push(&layer.def.text());
                all
            }),
        })
    }
}

impl Entry {
    fn new(op: Option<&Arc<Op>>, layers: &[Arc<Layer>]) -> Self {
        let base = op.cloned().unwrap_or_else(|| Arc::new(model::outline(layers)));
        let mut merged = ApiDef::initial(&base.def);
        let mut errors: Vec<_> =
            layers.iter().flat_map(|layer| merged.merge(&layer.def, layer.span)).collect();
        // The layers may well be right about what could not be read.
        if !base.gaps.is_empty() {
            errors.clear();
        }
        merged.rename_in_docs();
        let operator = Arc::new(model::operator(&base, &merged, layers));
        Self { op: op.cloned(), layers: layers.to_vec(), merged, errors, operator }
    }

    fn is_made_of(&self, op: Option<&Arc<Op>>, layers: &[Arc<Layer>]) -> bool {
        self.op.as_ref().map(Arc::as_ptr) == op.map(Arc::as_ptr)
            && self.layers.iter().map(Arc::as_ptr).eq(layers.iter().map(Arc::as_ptr))
    }
}

/// The files of protobuf text: those in `base_api` first, and otherwise in the order in which they were given.
fn text_files(files: &Files, has_registrations: bool) -> Vec<&Arc<SourceFile>> {
    let is_history = |file: &SourceFile| file.path().contains("ops_history");
    let mut found: Vec<_> =
        files.iter().filter(|file| file.language() == Language::Pbtxt && !file.is_test()).collect();
    if has_registrations || !found.iter().all(|file| is_history(file)) {
        found.retain(|file| !is_history(file));
    }
    found.order_by_key(|file| (folder_name(file) != "base_api", file.id()));
    found
}

fn folder_name(file: &SourceFile) -> &str {
    paths::file_name(paths::parent(file.path()))
}
