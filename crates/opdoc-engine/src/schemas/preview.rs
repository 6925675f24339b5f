//! One operator's docs, for the keystroke that was just typed.

use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_protocol::schemas::{OperatorId, OperatorPreview, PreviewOperator};
use opdoc_schema::{OnnxTree, Operator};
use opdoc_source::{Order, Span};

use super::layout::{Layouts, own_format};
use crate::{Ask, Workspace, locate};

fn is_asked(operator: &Operator, id: &OperatorId) -> bool {
    operator.name == id.name
        && operator.domain == id.domain
        && id.version.is_none_or(|it| operator.since_version == Some(it))
}

/// Whether the cursor is in an operator's registration, in a constant or helper that it reads, or in its examples.
fn holds(operator: &Operator, tree: &OnnxTree, cursor: Span) -> bool {
    let in_example = |code: &opdoc_source::Text| {
        code.pieces()
            .first()
            .zip(code.pieces().last())
            .is_some_and(|(first, last)| first.span.to(last.span).contains(cursor))
    };
    operator.extent.contains(cursor)
        || operator.sources.iter().any(|source| source.contains(cursor))
        || tree
            .examples
            .get(&operator.name)
            .is_some_and(|examples| examples.iter().any(|example| in_example(&example.code)))
}

impl Ask for PreviewOperator {
    fn answer(self, workspace: &mut Workspace) -> Result<Option<OperatorPreview>, Failure> {
        let cursor = self.cursor.as_ref().and_then(|cursor| {
            let file = workspace.files().find(&cursor.file)?;
            let offset = file.offset_of_utf16(cursor.offset) as usize;
            Some(file.span(offset..offset))
        });
        // Typing in the operator that is shown needs no other evaluated, however many share its helper.
        if let Some(id) = &self.operator {
            let readers = super::readers(workspace)?;
            let (mut history, tree) = readers.onnx.named(&id.name);
            history.retain(|operator| operator.domain == id.domain && super::exists_at(operator, self.opset));
            history.order_by_key(|operator| operator.since_version);
            history.dedup_by_key(|operator| operator.since_version);
            if let Some(operator) = history.iter().rfind(|operator| is_asked(operator, id))
                && cursor.is_none_or(|cursor| holds(operator, tree, cursor))
            {
                return show(&self, workspace, operator, &history, tree).map(Some);
            }
        }
        let registry = super::at_opset(&super::registry(workspace)?, self.opset);
        let operators = || registry.operators.iter();
        let asked =
            self.operator.as_ref().and_then(|id| operators().rfind(|operator| is_asked(operator, id)));
        let under_cursor = cursor.and_then(|cursor| {
            let holding =
                asked.into_iter().chain(operators().rev()).filter(|it| holds(it, &registry.onnx, cursor));
            // Of operators that share a helper, the one that is shown stays; failing that, the first in its newest version.
            holding.min_by_key(|it| {
                (!asked.is_some_and(|asked| Arc::ptr_eq(asked, it)), !it.extent.contains(cursor), &it.name)
            })
        });
        let in_file = || {
            operators()
                .filter(|it| Some(it.extent.file) == cursor.map(|it| it.file))
                .min_by_key(|it| it.extent.start)
        };
        let Some(operator) =
            under_cursor.or(asked).or_else(in_file).or_else(|| registry.latest().find(|it| !it.private))
        else {
            return Ok(None);
        };
        let is_its = |history: &&[Arc<Operator>]| {
            history[0].name == operator.name && history[0].domain == operator.domain
        };
        show(
            &self,
            workspace,
            operator,
            registry.histories().find(is_its).unwrap_or_default(),
            &registry.onnx,
        )
        .map(Some)
    }
}

fn show(
    query: &PreviewOperator,
    workspace: &mut Workspace,
    operator: &Arc<Operator>,
    history: &[Arc<Operator>],
    tree: &OnnxTree,
) -> Result<OperatorPreview, Failure> {
    let (readers, settings, files) = (super::readers(workspace)?, workspace.settings()?, workspace.files());
    let format = query.format.unwrap_or_else(|| own_format(std::iter::once(operator)));
    let markdown =
        Layouts { files, settings: &settings, readers: &readers }.section(format, operator, history, tree);
    Ok(OperatorPreview {
        operator: OperatorId {
            name: operator.name.clone(),
            domain: operator.domain.clone(),
            version: operator.since_version,
        },
        place: locate::place(files, operator.span),
        preview: locate::preview(files, markdown),
        unresolved: operator
            .unknowns()
            .into_iter()
            .map(|unknown| super::unresolved(files, Some(operator), unknown))
            .collect(),
    })
}
