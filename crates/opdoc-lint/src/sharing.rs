//! One literal can serve many operators, as Markdown in one and as HTML in another. An edit to it
//! is safe only if every text that it reaches asks for that same edit.

use std::sync::Arc;

use opdoc_schema::{Operator, Registry};
use opdoc_source::{Edit, Order, Span, Text};
use rustc_hash::FxHashSet;

use crate::field::Field;
use crate::linter::Checked;

fn edits(checked: &Checked) -> impl Iterator<Item = &Edit> {
    checked.defects.iter().flat_map(|(_, defect)| &defect.fix).flat_map(|fix| &fix.edits)
}

/// The edits of `linted` that would be wrong for some operator. `check` lints the operators that they reach.
pub fn unsafe_edits<'a>(
    linted: &'a [Arc<Checked>],
    registry: &Registry,
    check: impl FnOnce(&[&Arc<Operator>]) -> Vec<Arc<Checked>>,
) -> FxHashSet<&'a Edit> {
    let mut offered: Vec<&Edit> = linted.iter().flat_map(|checked| edits(checked)).collect();
    offered.order();
    offered.dedup();
    let mut refused = FxHashSet::default();
    let mut apart: Vec<&Edit> = Vec::new();
    for edit in offered {
        match apart.last().filter(|last| overlap(last.span, edit.span)) {
            Some(last) => refused.extend([*last, edit]),
            None => apart.push(edit),
        }
    }
    if apart.is_empty() {
        return refused;
    }
    let reached = registry.operators.iter().map(|operator| (operator, reaching(operator, &apart)));
    let (users, uses): (Vec<_>, Vec<_>) = reached.filter(|(_, uses)| !uses.is_empty()).unzip();
    for (user, uses) in check(&users).iter().zip(uses) {
        let mut wanted: Vec<&Edit> = edits(user).collect();
        wanted.order();
        for same in uses.chunk_by(|a, b| a == b) {
            let edit = apart[same[0]];
            if wanted.partition_point(|it| *it <= edit) - wanted.partition_point(|it| *it < edit) < same.len()
            {
                refused.insert(edit);
            }
        }
    }
    refused
}

fn overlap(a: Span, b: Span) -> bool {
    a.file == b.file && a.start < b.end && b.start < a.end
}

/// The index of each of `edits`, once for every text of `operator` that it would change, ascending.
fn reaching(operator: &Operator, edits: &[&Edit]) -> Vec<usize> {
    let parameters = operator.inputs.iter().chain(&operator.outputs);
    let names = parameters
        .flat_map(|it| [Some(&it.name), it.type_name.as_ref().ok()])
        .flatten()
        .chain(operator.attributes.iter().map(|it| &it.name));
    let mut uses = Vec::new();
    for text in Field::all(operator).iter().map(|field| field.text).chain(names) {
        uses.extend(reaching_text(text, edits));
    }
    uses.order();
    uses
}

fn reaching_text(text: &Text, edits: &[&Edit]) -> Vec<usize> {
    let mut reached = Vec::new();
    for span in text.pieces().iter().map(|piece| piece.span) {
        let first = edits.partition_point(|edit| (edit.span.file, edit.span.end) <= (span.file, span.start));
        reached.extend((first..edits.len()).take_while(|nth| overlap(edits[*nth].span, span)));
    }
    reached.order();
    reached.dedup();
    reached
}
