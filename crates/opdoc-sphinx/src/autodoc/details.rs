//! What an entry's heading shows: signatures, bases, types and values.

use opdoc_python::{Nature, Value, clean_docstring};

use super::{Documenter, Entry, Target};
use crate::domain::{split, split_signature};
use crate::{Kind, Project};

impl Documenter<'_> {
    pub(super) fn add_details(&mut self, entry: &mut Entry, target: &Target) {
        let Project { program, config, .. } = &mut *self.project;
        let (name, value) = (split(&target.path).1, target.value.clone().unwrap_or(Value::Unknown));
        let hints = config.text("autodoc_typehints").unwrap_or("signature");
        let is_class = matches!(entry.kind, Kind::Class | Kind::Exception);
        if config.flag("autodoc_docstring_signature") != Some(false) {
            take_signatures(entry, name);
        }
        entry.modifiers = program.modifiers(&value);
        match entry.kind {
            Kind::Class | Kind::Exception if config.text("autodoc_class_signature") == Some("separated") => {}
            Kind::Class | Kind::Exception | Kind::Function | Kind::Method => {
                let is_method = entry.kind == Kind::Method;
                if entry.signatures.is_empty() {
                    let signatures =
                        program.signatures(&value, is_method, matches!(hints, "signature" | "both"));
                    let shown = signatures.iter().filter(|it| !is_class || !it.parameters.is_empty());
                    entry.signatures = shown.map(ToString::to_string).collect();
                }
                if matches!(hints, "description" | "both")
                    && let [signature] = &program.signatures(&value, is_method, true)[..]
                {
                    entry.types = signature.types.clone();
                    entry.types.extend(signature.returns.clone().map(|returns| ("return".into(), returns)));
                }
            }
            Kind::Property => {
                entry.signatures.clear();
                entry.annotation =
                    program.signatures(&value, true, hints != "none").pop().and_then(|it| it.returns);
            }
            Kind::Attribute | Kind::Data if entry.alias_of.is_none() => {
                entry.signatures.clear();
                let Some(owner) = target.owner else { return };
                if let Some(annotation) = &self.options.annotation {
                    entry.annotation = Some(annotation.clone()).filter(|it| !it.is_empty());
                    return;
                }
                let note =
                    program.note(owner, name, |note| note.annotation.is_some()).filter(|_| hints != "none");
                entry.annotation =
                    note.and_then(|note| note.annotation).map(|span| program.annotation_text(span));
                let is_hidden = self.options.no_value
                    || entry.doc.iter().any(|doc| crate::holds(doc, ":meta hide-value:"));
                if !is_hidden
                    && target.value.is_some()
                    && !matches!(program.nature(&value), Nature::Descriptor | Nature::Property)
                {
                    entry.value = program.value_text(owner, name, &value);
                }
            }
            _ => {}
        }
        if is_class && program.nature(&value) == Nature::TypeVariable {
            entry.alias_of = target.owner.and_then(|owner| program.value_text(owner, name, &value));
        } else if is_class && self.options.shows_inheritance {
            entry.bases = value.id().map(|class| program.bases(class)).unwrap_or_default();
        }
    }
}

/// Moves the signatures with which a docstring starts into the heading.
fn take_signatures(entry: &mut Entry, name: &str) {
    let is_class = matches!(entry.kind, Kind::Class | Kind::Exception);
    let Some(doc) = entry.doc.first_mut().filter(|_| entry.kind != Kind::Module) else { return };
    let mut end = 0;
    for line in doc.split_inclusive('\n') {
        let Some((dotted, rest)) = split_signature(line.trim_end().trim_end_matches('\\')) else { break };
        if !rest.starts_with('(') || split(dotted).1 != name && !(is_class && dotted == "__init__") {
            break;
        }
        entry.signatures.push(rest.strip_suffix(" -> None").filter(|_| is_class).unwrap_or(rest).into());
        end += line.len();
    }
    if end > 0 {
        // The line end is kept, so that the first line that remains counts towards the margin.
        *doc = clean_docstring(&doc.slice(doc[..end].trim_end_matches('\n').len()..doc.len()));
    }
}
