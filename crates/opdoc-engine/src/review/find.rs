use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_schema::{Operator, Registry};
use opdoc_source::nearest;

use crate::did_you_mean;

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
