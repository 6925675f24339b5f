//! Reads `opdoc.toml`, or `[tool.opdoc]` in `pyproject.toml`.

use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_protocol::settings::{Configure, Settings};
use opdoc_source::{Files, Language, Order, SourceFile, nearest, paths};
use serde::Deserialize;

use crate::{Ask, Workspace, did_you_mean, locate};

/// In order of precedence within a folder.
pub const FILE_NAMES: [&str; 2] = ["opdoc.toml", "pyproject.toml"];

#[derive(Deserialize)]
struct PyProject {
    tool: Option<Tools>,
}

#[derive(Deserialize)]
struct Tools {
    opdoc: Option<Settings>,
}

/// The settings that a file holds, if any, with their paths made relative to the workspace.
pub fn parse(file: &SourceFile) -> Result<Option<Settings>, Failure> {
    let fail = |message, span| Failure { place: Some(locate::place_in(file, span)), ..Failure::new(message) };
    let is_pyproject = paths::file_name(file.path()) == "pyproject.toml";
    // Another tool's mistakes are not ours to report.
    if is_pyproject && !file.text().contains("opdoc") {
        return Ok(None);
    }
    if let Some(fault) = file.fault() {
        return Err(fail(fault.message, fault.span));
    }
    let parsed = if is_pyproject {
        toml::from_str::<PyProject>(file.text()).map(|project| project.tool?.opdoc)
    } else {
        toml::from_str(file.text()).map(Some)
    };
    let mut settings =
        parsed.map_err(|error| fail(explain(error.message()), file.span(error.span().unwrap_or(0..0))))?;
    if let Some(settings) = &mut settings {
        let folder = paths::parent(file.path());
        for path in settings.coverage.paths_mut().chain(settings.migrate.paths_mut()) {
            if !path.starts_with('/') {
                *path = paths::join(folder, path);
            }
        }
    }
    Ok(settings)
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn explain(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names
        .next()
        .filter(|_| message.starts_with("unknown field"))
        .map(|typed| (typed, nearest(typed, names)))
    {
        Some((typed, near @ Some(_))) => format!("unknown setting `{typed}`{}", did_you_mean(near)),
        _ => message
            .replace("unknown field", "unknown setting")
            .replace("a sequence", "a list in square brackets"),
    }
}

/// The settings of the topmost file that has any, looking no deeper than an archive's own top folder.
pub fn find(files: &Files) -> Result<Arc<Settings>, Failure> {
    let mut candidates: Vec<_> = files
        .iter()
        .filter(|file| {
            file.language() == Language::Toml && FILE_NAMES.contains(&paths::file_name(file.path()))
        })
        .map(|file| (file.path().matches('/').count(), file))
        .collect();
    let top = std::cell::LazyCell::new(|| files.iter().map(|file| file.path().matches('/').count()).min());
    candidates.retain(|(depth, _)| *depth <= 1 || *depth <= top.unwrap_or(0) + 1);
    candidates.order_by_key(|(depth, _)| *depth);
    let found = candidates.into_iter().find_map(|(_, file)| parse(file).transpose());
    Ok(Arc::new(found.transpose()?.unwrap_or_default()))
}

impl Ask for Configure {
    fn answer(self, workspace: &mut Workspace) -> Result<(), Failure> {
        workspace.configure(self.settings);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_setting_names_the_right_one() {
        let files = Files::from_iter([("pyproject.toml", "[tool.opdoc]\ndefnie = []\n")]);
        assert_eq!(
            find(&files).unwrap_err().to_string(),
            "pyproject.toml:2: unknown setting `defnie`; did you mean `define`?"
        );
    }

    #[test]
    fn opdoc_toml_outranks_pyproject() {
        let files = Files::from_iter([
            ("pyproject.toml", "tool.opdoc.define = ['B']"),
            ("opdoc.toml", "define = ['A']"),
        ]);
        assert_eq!(find(&files).unwrap().define, ["A"]);
    }
}
