//! Handlers of `autodoc-skip-member`, which have the last word on each member.

use opdoc_python::{Doc, Member, Nature, Program, Value};

use super::members::{Verdict, is_special};
use super::{Documenter, Entry, Undecided};
use crate::{Config, Kind, holds};

/// Napoleon's own handler of `autodoc-skip-member`: for `__init__`, for special members and for private ones.
const NAPOLEON_FLAGS: [&str; 3] = [
    "napoleon_include_init_with_doc",
    "napoleon_include_special_with_doc",
    "napoleon_include_private_with_doc",
];

/// Whether any handler may keep a member that autodoc would drop.
pub fn may_keep(config: &Config) -> bool {
    !config.skip_hooks.is_empty()
        || config.has_extension("sphinx.ext.napoleon")
            && NAPOLEON_FLAGS.iter().any(|flag| config.flag(flag) == Some(true))
}

/// What a handler returns. `skip` is what would happen without it.
pub fn call(
    program: &mut Program,
    hook: &Value,
    kind: Kind,
    name: &str,
    value: &Value,
    skip: Value,
) -> Value {
    program.apply(
        hook,
        [
            Value::Unknown,
            Value::string(kind.name()),
            Value::string(name),
            value.clone(),
            skip,
            Value::Unknown,
        ],
    )
}

impl Documenter<'_> {
    /// Those of two common extensions, then the project's own.
    pub(super) fn ask_hooks(&mut self, entry: &mut Entry, member: &Member, verdict: Verdict) -> Verdict {
        let (program, config) = (&mut self.project.program, &self.project.config);
        let (name, value) = (member.name.as_str(), member.value.clone().unwrap_or(Value::Data));
        let napoleon = match name {
            "__init__" => NAPOLEON_FLAGS[0],
            _ if is_special(name) => NAPOLEON_FLAGS[1],
            _ if name.starts_with('_') => NAPOLEON_FLAGS[2],
            _ => "",
        };
        if !napoleon.is_empty()
            && config.flag(napoleon) == Some(true)
            && config.has_extension("sphinx.ext.napoleon")
        {
            let is_own = Some(member.holder) == entry.object.as_ref().and_then(Value::id);
            if is_own && program.nature(&value) != Nature::Data && matches!(program.doc(&value), Doc::Text(_))
            {
                return Verdict::Keep;
            }
        }
        if !matches!(verdict, Verdict::Drop)
            && config.has_extension("pallets_sphinx_themes")
            && matches!(program.doc(&value), Doc::Text(doc) if holds(&doc, ":internal:") && doc.lines().any(|line| line.trim() == ":internal:"))
        {
            return Verdict::Drop;
        }
        for hook in &config.skip_hooks {
            let skip = match verdict {
                Verdict::Unknown(_) => Value::Data,
                _ => Value::Bool(matches!(verdict, Verdict::Drop)),
            };
            let answer = call(program, hook, entry.kind, name, &value, skip);
            match program.truth(&answer) {
                _ if answer == Value::None => {}
                Some(skips) => return if skips { Verdict::Drop } else { Verdict::Keep },
                // Handlers are written for the project's own objects.
                None if matches!(verdict, Verdict::Unknown(_)) || !program.is_own(&value) => {}
                None => {
                    let reason = "an `autodoc-skip-member` handler cannot be followed for some members, and is taken to leave them be";
                    if entry.unknown.iter().all(|it| it.reason != reason) {
                        let (name, span) = (entry.name.to_string(), program.definition(hook).or(config.span));
                        entry.unknown.push(Undecided {
                            name,
                            kind: entry.kind,
                            reason: reason.into(),
                            span,
                            identity: None,
                        });
                    }
                }
            }
        }
        verdict
    }
}
