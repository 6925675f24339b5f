//! Where each side of a comparison comes from.

use std::sync::{Arc, Mutex, PoisonError};

use opdoc_protocol::Failure;
use opdoc_protocol::review::{Compare, Comparison, SetOtherTree, Side, Source};
use opdoc_protocol::schemas::OperatorId;
use opdoc_protocol::workspace::AddFiles;
use opdoc_source::Files;

use super::tree::Tree;
use crate::{Ask, Workspace, schemas};

/// The name of a paste, in places.
const PASTE: &str = "<paste>";

/// Says which side a failure is about.
pub fn blame(side: &'static str) -> impl Fn(Failure) -> Failure {
    move |failure| Failure { message: format!("on the {side} side: {}", failure.message), ..failure }
}

/// The second tree. It outlives every edit to the workspace that holds it.
#[derive(Clone, Default)]
struct OtherTree(Arc<Mutex<Option<Workspace>>>);

fn other_tree(workspace: &mut Workspace) -> Arc<OtherTree> {
    workspace.memo(|_, earlier: Option<Arc<OtherTree>>| earlier.as_deref().cloned().unwrap_or_default())
}

fn tree(workspace: &mut Workspace, side: &Side) -> Result<Tree, Failure> {
    // An edit may remove the last schema, or add the first.
    let own = |workspace: &mut Workspace| {
        Ok(Tree::new(schemas::registry(workspace)?, workspace.files(), side.opset))
    };
    let files = match &side.source {
        Source::Original if let Some(original) = workspace.original() => return own(original),
        Source::Current | Source::Original => return own(workspace),
        Source::Other => {
            let slot = other_tree(workspace);
            let mut other = slot.0.lock().unwrap_or_else(PoisonError::into_inner);
            let other = other.as_mut().ok_or_else(|| Failure::new("no other tree has been opened"))?;
            return Tree::read(other, side.opset);
        }
        Source::Text(text) => {
            let mut files = Files::default();
            files.set_detected(PASTE, text.clone().into_bytes());
            files
        }
        Source::Path(path) => {
            let (all, mut files) = (workspace.files(), workspace.files().clone());
            if all.under(path).next().is_none() {
                workspace.file(path)?;
            }
            let folder = format!("{}/", path.trim_end_matches('/'));
            for file in all
                .iter()
                .filter(|it| !path.is_empty() && it.path() != path && !it.path().starts_with(&folder))
            {
                files.remove(file.path());
            }
            files
        }
    };
    let mut alone = Workspace::new(files);
    alone.configure((*workspace.settings()?).clone());
    Tree::read(&mut alone, side.opset)
}

impl Ask for Compare {
    fn answer(self, workspace: &mut Workspace) -> Result<Comparison, Failure> {
        let old = tree(workspace, &self.old).map_err(blame("old"))?;
        let new = tree(workspace, &self.new).map_err(blame("new"))?;
        let newest = |id: &OperatorId| OperatorId { version: None, ..id.clone() };
        let (a, b) = match (self.old.operator, self.new.operator) {
            (None, None) => return Ok(super::trees(&old, &new)),
            (Some(a), Some(b)) => (a, b),
            (Some(a), None) => (a.clone(), newest(&a)),
            (None, Some(b)) => (newest(&b), b),
        };
        Ok(super::versions(
            &old,
            old.find(&a).map_err(blame("old"))?,
            &new,
            new.find(&b).map_err(blame("new"))?,
        ))
    }
}

impl Ask for SetOtherTree {
    fn answer(self, workspace: &mut Workspace) -> Result<(), Failure> {
        let mut other = Workspace::default();
        other.ask(AddFiles { files: self.files })?;
        *other_tree(workspace).0.lock().unwrap_or_else(PoisonError::into_inner) = Some(other);
        Ok(())
    }
}
