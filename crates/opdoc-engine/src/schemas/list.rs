//! The operator list.

use std::hash::BuildHasher;

use opdoc_protocol::Failure;
use opdoc_protocol::schemas::{self as protocol, ListOperators, OperatorEntry, OperatorList};
use opdoc_schema::Framework;
use opdoc_source::Language;

use crate::{Ask, Workspace};

impl Ask for ListOperators {
    fn answer(self, workspace: &mut Workspace) -> Result<OperatorList, Failure> {
        let whole = super::registry(workspace)?;
        let registry = super::at_opset(&whole, self.opset);
        let entries = registry.histories().filter_map(|history| {
            let newest = history.last().filter(|newest| !newest.private)?;
            Some(OperatorEntry {
                name: newest.name.clone(),
                domain: newest.domain.clone(),
                framework: match newest.framework {
                    Framework::Onnx => protocol::Framework::Onnx,
                    Framework::TensorFlow => protocol::Framework::TensorFlow,
                    Framework::Caffe2 => protocol::Framework::Caffe2,
                    Framework::Other => protocol::Framework::Other,
                },
                versions: history.iter().filter_map(|operator| operator.since_version).collect(),
                deprecated: newest.deprecation.is_some(),
                has_unknowns: history.iter().any(|operator| !operator.unknowns().is_empty()),
            })
        });
        let operators: Vec<_> = entries.collect();
        let digest = rustc_hash::FxBuildHasher.hash_one(&operators) as u32;
        let is_for_full_engine =
            |language| matches!(language, Language::Python | Language::Rst | Language::Markdown);
        Ok(OperatorList {
            operators: (self.known_digest != Some(digest)).then_some(operators),
            digest,
            newest_opset: whole
                .operators
                .iter()
                .filter(|it| it.domain.is_empty())
                .filter_map(|it| it.since_version)
                .max(),
            needs_full_engine: !cfg!(feature = "python")
                && workspace.files().iter().any(|file| is_for_full_engine(file.language())),
        })
    }
}
