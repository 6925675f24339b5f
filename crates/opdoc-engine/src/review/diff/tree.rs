//! One side of a comparison, and how far it can be trusted.

use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_protocol::schemas::OperatorId;
use opdoc_schema::{Framework, Operator, Registry};
use opdoc_source::{Files, Language, Severity, SourceFile, Span, paths};

use crate::{Workspace, locate, schemas};

pub struct Tree {
    pub registry: Arc<Registry>,
    pub files: Files,
    /// Where a registration may have been lost, and why.
    breaks: Vec<(Span, String)>,
    /// The newest released version of each ONNX domain, as the tree's `schema.h` states it.
    releases: Option<Arc<Releases>>,
}

struct Releases(Vec<(String, i64)>);

fn releases(header: &SourceFile) -> Releases {
    let entries = header.text().split("last_release_version_map_[").skip(1).filter_map(|rest| {
        let (constant, value) = rest.split_once(';')?.0.split_once("] =")?;
        let domain = constant.strip_suffix("_DOMAIN")?.to_ascii_lowercase().replace('_', ".");
        Some((if domain == "onnx" { String::new() } else { domain }, value.trim().parse().ok()?))
    });
    Releases(entries.collect())
}

impl Tree {
    pub fn read(workspace: &mut Workspace, opset: Option<i64>) -> Result<Self, Failure> {
        Ok(Self::new(schemas::required_registry(workspace)?, workspace.files(), opset))
    }

    pub fn new(registry: Arc<Registry>, files: &Files, opset: Option<i64>) -> Self {
        let can_lose = |code| matches!(code, "syntax" | "unreadable-file" | "limit");
        let errors =
            registry.diagnostics.iter().filter(|it| it.severity == Severity::Error && can_lose(it.code));
        let lost = registry.unresolved.iter().map(|it| (it.span, it.reason.clone()));
        let is_schema_source =
            |span: &Span| files.get(span.file).is_none_or(|it| it.language() != Language::Python);
        let breaks = errors.map(|it| (it.span, it.message.clone())).chain(lost);
        let headers = files.iter().filter(|file| paths::ends_with(file.path(), "defs/schema.h"));
        Self {
            breaks: breaks.filter(|(span, _)| is_schema_source(span)).collect(),
            releases: headers.map(|header| header.derived(releases)).next(),
            registry: schemas::at_opset(&registry, opset),
            files: files.clone(),
        }
    }

    /// Why this tree may have `operator`, which is in `theirs`, although reading did not find it here.
    pub fn may_hide(&self, operator: &Operator, theirs: &Files) -> Option<String> {
        let home = theirs.get(operator.extent.file).map(|file| paths::file_name(file.path()));
        let (span, why) = self.breaks.iter().find(|(span, why)| {
            self.files.get(span.file).is_none_or(|file| {
                let is_named = |text: &str| {
                    text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '>')
                        .any(|it| it == operator.name)
                };
                // Such a reason names the one operator that was lost.
                if let Some((subject, _)) =
                    why.split_once(" is unknown: ").filter(|(it, _)| it.contains(" of "))
                {
                    return is_named(subject);
                }
                let is_home = home == Some(paths::file_name(file.path())) || self.files.path_count() == 1;
                file.fault().is_some() && is_home
                    || is_named(file.text())
                    || is_home && !theirs.slice(operator.extent).contains(&operator.name)
            })
        })?;
        let place = locate::place(&self.files, *span);
        Some(format!("{}:{}: {why}", place.file, place.line))
    }

    /// Whether ONNX promises not to change this version. It makes no promise about previews and experiments.
    pub fn has_released(&self, operator: &Operator) -> bool {
        let newest = self.releases.iter().flat_map(|it| &it.0).find(|(domain, _)| *domain == operator.domain);
        operator.framework == Framework::Onnx
            && !operator.experimental
            && !operator.domain.contains("preview")
            && newest.is_none_or(|(_, newest)| operator.since_version <= Some(*newest))
    }

    pub fn find(&self, id: &OperatorId) -> Result<&Arc<Operator>, Failure> {
        let name = if id.domain.is_empty() { id.name.clone() } else { format!("{}.{}", id.domain, id.name) };
        let typed = id.version.iter().fold(name, |name, version| format!("{name}-{version}"));
        Ok(schemas::find(&self.registry, &typed)?.0)
    }
}
