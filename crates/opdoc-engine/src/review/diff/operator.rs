//! Two schemas, field by field.

use opdoc_protocol::review::ChangeKind;
use opdoc_schema::{Deprecation, Operator, Part};
use opdoc_source::Text;

use super::log::{Entry, Log};
use super::{parameters, types};

/// The name and the version, for two schemas that were picked to be compared.
pub fn compare_identity(log: &mut Log) {
    let (old, new) = (log.old.full_name(), log.new.full_name());
    if old != new {
        let message = format!("is named `{new}`, not `{old}`");
        log.push(Entry::about(ChangeKind::Operator, "name").changed(old, new, message).breaking(true));
    }
    if let (Some(old), Some(new)) = (log.old.since_version, log.new.since_version)
        && old != new
    {
        let message = format!("is version {new}, not {old}");
        log.push(Entry::about(ChangeKind::Version, "version").changed(old, new, message));
    }
}

pub fn compare(log: &mut Log) {
    let (old, new) = (log.old, log.new);
    if let Some(gap) = new.gaps.first().or(old.gaps.first()) {
        let entry = Entry::about(ChangeKind::Operator, "operator");
        log.push(entry.unknown("part of the schema", &gap.unknown.reason));
    }
    // Code that could not be followed may have set anything that one side seems to lack.
    if old.knows_all(Part::Anything) && new.knows_all(Part::Anything) {
        deprecation(log);
        facts(log);
    }
    parameters::compare(log, Part::Inputs);
    parameters::compare(log, Part::Outputs);
    parameters::compare_attributes(log);
    types::compare_constraints(log);
    log.wording(&Entry::about(ChangeKind::Wording, "summary"), &old.summary, &new.summary);
    log.wording(&Entry::about(ChangeKind::Wording, "doc"), &old.doc, &new.doc);
}

fn deprecation(log: &mut Log) {
    let entry = Entry::about(ChangeKind::Deprecation, "deprecation");
    match (&log.old.deprecation, &log.new.deprecation) {
        (None, None) => {}
        (None, Some(Deprecation { explanation, .. })) => {
            let message =
                format!("is deprecated{}{explanation}", if explanation.is_empty() { "" } else { ": " });
            log.push(entry.added(explanation, message).breaking(true));
        }
        (Some(old), None) => log.push(entry.removed(&old.explanation, "is no longer deprecated".into())),
        (Some(old), Some(new)) => {
            if old.version != new.version {
                let [before, after] =
                    [old, new].map(|it| it.version.map_or("none".into(), |it| it.to_string()));
                let message = format!("is deprecated from version {after}, not {before}");
                log.push(entry.clone().changed(before, after, message).breaking(new.version < old.version));
            }
            let [before, after] = [old, new].map(|it| Ok(Text::from(it.explanation.as_str())));
            log.wording(&Entry::about(ChangeKind::Wording, "deprecation notice"), &before, &after);
        }
    }
}

fn facts(log: &mut Log) {
    let (old, new) = (log.old, log.new);
    let traits = |it: &Operator| {
        let flags =
            [(it.experimental, "experimental"), (it.private, "private"), (!it.has_schema, "no schema")];
        let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name.to_owned());
        flags.chain(it.traits.iter().cloned()).collect::<Vec<_>>()
    };
    log.facts("trait", &traits(old), &traits(new), false);

    let endpoints = |it: &Operator| match it.endpoints.is_empty() {
        true => vec![it.name.clone()],
        false => it.endpoints.iter().map(|endpoint| endpoint.name.clone()).collect(),
    };
    if old.endpoints != new.endpoints {
        log.facts("endpoint", &endpoints(old), &endpoints(new), true);
    }
    for endpoint in new.endpoints.iter().filter(|it| it.deprecated && !old.endpoints.contains(it)) {
        let message = format!("endpoint `{}` is deprecated", endpoint.name);
        log.push(Entry::about(ChangeKind::Deprecation, "endpoint").named(&endpoint.name).added("", message));
    }

    let implementations = |it: &Operator| -> Vec<String> {
        let each = it.implementations.iter();
        each.map(|it| {
            it.engine.iter().fold(it.device.clone(), |device, engine| format!("{engine} on {device}"))
        })
        .collect()
    };
    log.facts("implementation", &implementations(old), &implementations(new), true);

    if old.knows_all(Part::FunctionBody) && new.knows_all(Part::FunctionBody) {
        // Each version has bodies for its own opsets, so between versions only having one is news.
        let bodies = |it: &Operator| -> Vec<String> {
            match old.since_version == new.since_version {
                true => it
                    .function_opsets
                    .iter()
                    .map(|opset| format!("function body for opset {opset}"))
                    .collect(),
                false => it.function_opsets.first().map(|_| "function body".into()).into_iter().collect(),
            }
        };
        log.facts("trait", &bodies(old), &bodies(new), false);
    }
}
