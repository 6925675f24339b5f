//! The docs as a download, which need not leave the worker as text and come back to be zipped.

use opdoc_protocol::schemas::{ListDocs, Render, SaveDocs, SavedDocs};
use opdoc_protocol::workspace::Zip;
use opdoc_protocol::{Failure, SavedFile};

use super::layout::{Layouts, own_format};
use crate::{Ask, Workspace};

impl Ask for ListDocs {
    fn answer(self, workspace: &mut Workspace) -> Result<Vec<String>, Failure> {
        let registry = super::at_opset(&super::required_registry(workspace)?, self.opset);
        let (readers, settings) = (super::readers(workspace)?, workspace.settings()?);
        let layouts = Layouts { files: workspace.files(), settings: &settings, readers: &readers };
        let format = self.format.unwrap_or_else(|| own_format(registry.operators.iter()));
        Ok(layouts.plan(format, &registry).into_iter().map(|(name, _)| name).collect())
    }
}

impl Ask for SaveDocs {
    fn answer(self, workspace: &mut Workspace) -> Result<SavedDocs, Failure> {
        let Self { format, opset, position } = self;
        let docs =
            workspace.ask(Render { format, opset, main_only: position == Some(0), ..Render::default() })?;
        let chosen =
            docs.files.into_iter().skip(position.unwrap_or(0)).take(position.map_or(usize::MAX, |_| 1));
        let file =
            workspace.ask(Zip { name: "docs.zip".into(), files: chosen.map(SavedFile::from).collect() })?;
        Ok(SavedDocs { file, unresolved: docs.unresolved.len() })
    }
}
