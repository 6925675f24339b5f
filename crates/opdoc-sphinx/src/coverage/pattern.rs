//! Which names count: the settings `include`, `ignore` and `kinds`.

use opdoc_protocol::coverage::{CoverageSettings, Status};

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
            if finding.status == Status::Documented || patterns.is_empty() {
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
            // A name that only compiled code could confirm may still be in need of its excuse.
            let is_plain = !pattern.contains(['*', '?', '[', '{']);
            let hidden = is_plain.then(|| project.find(pattern).err()).flatten().filter(|why| !why.is_stale);
            match hidden.and_then(|why| Some((project.program.definition(why.owner.as_ref()?)?, why))) {
                Some((span, why)) => {
                    let finding = Finding::new(
                        Status::Unknown,
                        pattern,
                        kind_by_name(pattern),
                        &project.module_of(pattern),
                        span,
                    );
                    findings.push(
                        finding.because(format!("it is ignored, and may or may not exist: {}", why.reason)),
                    );
                }
                None => unused.push(pattern.clone()),
            }
        }
        unused
    }
}
