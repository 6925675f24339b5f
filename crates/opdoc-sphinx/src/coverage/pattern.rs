//! Which names count: the settings `include`, `ignore` and `kinds`.

use opdoc_protocol::coverage::{CoverageSettings, Status};
use opdoc_python::Doc;
use opdoc_source::Span;

use super::{Finding, kind_by_name};
use crate::{Kind, Project};

pub struct Policy<'a> {
    pub settings: &'a CoverageSettings,
    include: Vec<String>,
}

/// Dots become slashes, so that `*` stops at them.
fn as_path(name: &str) -> String {
    name.replace('.', "/")
}

impl<'a> Policy<'a> {
    pub fn new(settings: &'a CoverageSettings) -> Self {
        Self { settings, include: settings.include.iter().map(|it| as_path(it)).collect() }
    }

    /// Fails with the first pattern that is malformed.
    pub fn validate(settings: &CoverageSettings) -> Result<(), String> {
        settings.include.iter().chain(&settings.ignore).try_for_each(|pattern| {
            fast_glob::validate(as_path(pattern))
                .map_err(|error| format!("`{pattern}` is not a valid pattern: {error}"))
        })
    }

    pub(super) fn includes(&self, name: &str) -> bool {
        self.include.is_empty()
            || self.include.iter().any(|pattern| fast_glob::glob_match(pattern, as_path(name)))
    }

    pub(super) fn counts(&self, kind: Kind) -> bool {
        self.settings.kinds.is_empty() || self.settings.kinds.contains(&kind)
    }

    /// Removes the findings that are ignored, or lie within something that is. Returns the patterns that were idle.
    pub(super) fn excuse(&self, project: &mut Project, findings: &mut Vec<Finding>) -> Vec<String> {
        let mut patterns: Vec<(String, bool)> =
            self.settings.ignore.iter().map(|it| (as_path(it), false)).collect();
        findings.retain(|finding| {
            if patterns.is_empty() {
                return true;
            }
            let path = as_path(&finding.name);
            let mut is_excused = false;
            for (pattern, is_used) in &mut patterns {
                let mut prefixes = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path.as_str()]);
                if prefixes.any(|prefix| fast_glob::glob_match(&*pattern, prefix)) {
                    (is_excused, *is_used) = (true, true);
                }
            }
            !is_excused
        });
        let idle = self.settings.ignore.iter().zip(patterns).filter(|(_, (_, is_used))| !is_used);
        let mut unused = Vec::new();
        for (pattern, _) in idle {
            match doubt_about(project, pattern) {
                Some((span, why)) => {
                    let module = project.module_of(pattern);
                    let finding =
                        Finding::new(Status::Unknown, pattern, kind_by_name(pattern), &module, span);
                    findings.push(
                        finding.because(format!("it is ignored, and may or may not need to be: {why}")),
                    );
                }
                None => unused.push(pattern.clone()),
            }
        }
        unused
    }
}

/// Why a plain name may be in need of its excuse after all: only compiled code could tell.
fn doubt_about(project: &mut Project, pattern: &str) -> Option<(Span, String)> {
    if pattern.contains(['*', '?', '[', '{']) {
        return None;
    }
    let (owner, why) = match project.find(pattern) {
        Ok(target) => match project.program.doc(target.value.as_ref()?) {
            Doc::Unknown(gap) => (target.owner?.into(), gap.reason.to_string()),
            _ => return None,
        },
        Err(why) if why.is_stale => return None,
        Err(why) => (why.owner?, why.reason),
    };
    Some((project.program.definition(&owner)?, why))
}
