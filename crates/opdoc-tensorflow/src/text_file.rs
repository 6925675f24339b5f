//! A file of protobuf text: an OpList, or ApiDefs.

use std::sync::Arc;

use opdoc_schema::{Gap, Part};
use opdoc_source::{Diagnostic, Language, SourceFile, Span, Unknown, paths};

use crate::builder::validate;
use crate::pbtxt::schema::{API_DEF, OP_DEF};
use crate::pbtxt::{self, Entry};
use crate::{ApiDef, Op, OpDef};

#[derive(Default)]
pub struct TextFile {
    pub ops: Vec<Arc<Op>>,
    pub layers: Vec<Arc<Layer>>,
    /// Those of its text. Each op holds its own.
    pub diagnostics: Vec<Diagnostic>,
}

/// One entry of an ApiDef file.
pub struct Layer {
    pub def: ApiDef,
    /// Where it names its op.
    pub span: Span,
    pub extent: Span,
    /// The error that cut it short.
    pub(crate) cut: Option<Unknown>,
}

impl TextFile {
    /// What a file holds, parsed once. Other protobuf text, such as a graph, holds nothing.
    pub fn of(file: &SourceFile) -> Arc<Self> {
        file.derived(Self::read)
    }

    fn read(file: &SourceFile) -> Self {
        let mut read = Self::default();
        if file.language() != Language::Pbtxt {
            return read;
        }
        let text = file.text();
        let names_graph_op =
            text.split("graph_op_name").skip(1).any(|after| after.trim_start().starts_with(':'));
        let is_api_def = names_graph_op || paths::file_name(file.path()).starts_with("api_def_");
        if !is_api_def && !starts_like_op_list(text) {
            return read;
        }
        let mistakes = if is_api_def {
            pbtxt::entries(file, &API_DEF, |entry| read.add_layer(entry))
        } else {
            pbtxt::entries(file, &OP_DEF, |entry| read.add_op(entry))
        };
        read.diagnostics.extend(mistakes.into_iter().chain(file.fault()));
        read
    }

    /// Where an entry names its op, unless it names none.
    fn name_in(&mut self, entry: &Entry, field: &str) -> Option<Span> {
        let span = entry.message.all(field).next().map(|field| field.span);
        if span.is_none() && entry.cut.is_none() {
            self.diagnostics.push(Diagnostic::error(
                "invalid-field",
                format!("this op has no `{field}`"),
                entry.extent,
            ));
        }
        span
    }

    fn add_op(&mut self, entry: Entry) {
        let Some(span) = self.name_in(&entry, "name") else { return };
        let mut op =
            Op { def: OpDef::from_message(&entry.message), span, extent: entry.extent, ..Op::default() };
        match entry.cut {
            Some(unknown) => op.gaps.push(Gap { part: Part::Anything, unknown }),
            None => op.diagnostics = validate(&op),
        }
        self.ops.push(Arc::new(op));
    }

    fn add_layer(&mut self, entry: Entry) {
        let Some(span) = self.name_in(&entry, "graph_op_name") else { return };
        let def = ApiDef::from_message(&entry.message);
        self.layers.push(Arc::new(Layer { def, span, extent: entry.extent, cut: entry.cut }));
    }
}

fn starts_like_op_list(text: &str) -> bool {
    let first = text.lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    first.is_some_and(|line| pbtxt::opens_op(&text[line.as_ptr() as usize - text.as_ptr() as usize..]))
}
