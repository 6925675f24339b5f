//! The docs as files, and which of their operators are out of date.

use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_protocol::schemas::{Format, OutOfDate, Render, Rendered};
use opdoc_protocol::{Failure, TextFile};
use opdoc_schema::{Operator, Registry};
use opdoc_source::{SourceFile, nearest};

use super::layout::{self, Layouts};
use crate::{Ask, Workspace, did_you_mean};

/// The version that `Relu`, `Relu-13` or `ai.onnx.ml.Scaler` names, and all versions of that operator.
pub fn find<'a>(
    registry: &'a Registry,
    typed: &str,
) -> Result<(&'a Arc<Operator>, &'a [Arc<Operator>]), Failure> {
    let versioned =
        typed.rsplit_once('-').and_then(|(name, version)| Some((name, Some(version.parse::<i64>().ok()?))));
    let (name, version) = versioned.unwrap_or((typed, None));
    let by_full_name = registry.histories().find(|history| history[0].full_name() == name);
    let history = by_full_name
        .or_else(|| registry.histories().find(|history| history[0].name == name))
        .ok_or_else(|| {
            let near = nearest(name, registry.latest().map(|operator| operator.name.as_str()));
            let lost = registry.unresolved.first().filter(|_| near.is_none());
            let hint = lost.map_or_else(
                || did_you_mean(near),
                |lost| format!("; one could not be read: {}", lost.reason),
            );
            Failure::new(format!("there is no operator `{name}`{hint}"))
        })?;
    let operator = history
        .iter()
        .rfind(|operator| version.is_none() || operator.since_version == version)
        .ok_or_else(|| {
            let versions: Vec<_> =
                history.iter().filter_map(|it| it.since_version).map(|it| it.to_string()).collect();
            Failure::new(format!(
                "there is no `{typed}`; the versions of {name} are [{}]",
                versions.join(", ")
            ))
        })?;
    Ok((operator, history))
}

impl Ask for Render {
    fn answer(self, workspace: &mut Workspace) -> Result<Rendered, Failure> {
        let all = super::required_registry(workspace)?;
        let whole = super::at_opset(&all, self.opset);
        let (readers, settings, files) =
            (super::readers(workspace)?, workspace.settings()?, workspace.files());
        let layouts = Layouts { files, settings: &settings, readers: &readers };
        let explain = |typed: &str, failure| match (self.opset, find(&all, typed)) {
            (Some(opset), Ok((_, history))) => Failure::new(format!(
                "`{typed}` is not in opset {opset}; its first version is {}",
                history[0].since_version.unwrap_or(0)
            )),
            _ => failure,
        };
        let chosen = self
            .operators
            .iter()
            .map(|typed| find(&whole, typed).map_err(|failure| explain(typed, failure)))
            .collect::<Result<Vec<_>, _>>()?;
        let registry = if chosen.is_empty() { whole.clone() } else { Arc::new(narrowed(&whole, &chosen)) };
        let format = self.format.unwrap_or_else(|| layout::own_format(registry.operators.iter()));

        let mut rendered = layouts.files(format, &registry, self.main_only)?;
        if let (true, [_, ..], Format::Onnx | Format::Catalogue, [TextFile { text, .. }]) =
            (self.main_only, &*chosen, format, &mut *rendered)
        {
            let sections = chosen
                .iter()
                .map(|(operator, history)| layouts.section(format, operator, history, &whole.onnx));
            *text = sections.map(|section| section.into_string()).collect();
        }
        Ok(Rendered {
            files: rendered,
            unresolved: super::unknowns(&registry)
                .map(|(operator, it)| super::unresolved(files, operator, it))
                .collect(),
            problems: super::findings_in(&registry).iter().map(|finding| finding.locate(files)).collect(),
        })
    }
}

/// The chosen operators up to their chosen versions, and the diagnostics of the code that they read.
fn narrowed(whole: &Registry, chosen: &[(&Arc<Operator>, &[Arc<Operator>])]) -> Registry {
    let is_chosen = |it: &Operator| {
        chosen.iter().any(|(own, _)| {
            (&own.name, &own.domain) == (&it.name, &it.domain) && it.since_version <= own.since_version
        })
    };
    let mut registry = Registry { unresolved: Vec::new(), ..whole.clone() };
    registry.operators.retain(|operator| is_chosen(operator));
    let read: Vec<_> =
        registry.operators.iter().flat_map(|it| it.sources.iter().chain([&it.extent])).copied().collect();
    registry.diagnostics.retain(|diagnostic| {
        read.iter().any(|span| span.contains(diagnostic.span))
            || !matches!(diagnostic.code, "syntax" | "assumed" | "left-out")
    });
    registry
}

impl Ask for OutOfDate {
    fn answer(self, _: &mut Workspace) -> Result<Vec<String>, Failure> {
        let files = [self.fresh.text, self.saved].map(|text| SourceFile::alone(&self.fresh.path, text));
        let mut pairs: BTreeMap<String, [&str; 2]> = BTreeMap::new();
        for (side, file) in files.iter().enumerate() {
            for (name, section) in layout::sections(file) {
                pairs.entry(name).or_default()[side] = section;
            }
        }
        Ok(pairs.into_iter().filter(|(_, [fresh, saved])| fresh != saved).map(|(name, _)| name).collect())
    }
}
