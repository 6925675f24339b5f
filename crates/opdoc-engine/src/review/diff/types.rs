//! The types that parameters allow.

use opdoc_protocol::review::ChangeKind;
use opdoc_schema::{Attribute, Framework, Known, Operator, Parameter, Part};
use opdoc_source::Unknown;

use super::log::{Entry, Log};
use super::parameters::one_sided;

/// The names in a list, each once. `None` allows anything.
type Allowed<'a> = Option<Vec<&'a str>>;

/// Those of `all` that are not in `others`, each once, and joined.
fn beyond(all: &[&str], others: &[&str]) -> Option<String> {
    let fresh = all.iter().enumerate().filter(|(nth, it)| !others.contains(it) && !all[..*nth].contains(it));
    Some(fresh.map(|(_, it)| *it).collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
}

/// Logs what `entry` has gained and lost. Order and repeats mean nothing.
fn compare_sets(log: &mut Log, entry: &Entry, old: &Allowed, new: &Allowed) {
    let (entry, subject) = (entry.of_kind(ChangeKind::AllowedType), entry.subject());
    match (old, new) {
        (None, None) => {}
        (Some(old), None) => {
            log.push(entry.changed(old.join(", "), "any", format!("{subject} allows anything")))
        }
        (None, Some(new)) => {
            let list = new.join(", ");
            log.push(entry.changed("any", &list, format!("{subject} allows only `{list}`")).breaking(true));
        }
        (Some(old), Some(new)) => {
            if let Some(list) = beyond(new, old) {
                log.push(entry.clone().added(&list, format!("{subject} also allows `{list}`")));
            }
            if let Some(list) = beyond(old, new) {
                log.push(entry.removed(&list, format!("{subject} no longer allows `{list}`")).breaking(true));
            }
        }
    }
}

pub fn compare_constraints(log: &mut Log) {
    let (old, new) = (&log.old.type_constraints, &log.new.type_constraints);
    let entry = |name| Entry::about(ChangeKind::AllowedType, "type constraint").named(name);
    let listed =
        |types: &Known<Vec<String>>| types.as_ref().map_or("types unknown".into(), |it| it.join(", "));
    // A constraint that comes or goes matters only through the parameters that have it.
    for before in old.iter().filter(|before| new.iter().all(|it| it.name != before.name)) {
        one_sided(
            log,
            Part::TypeConstraints,
            entry(&before.name).cosmetic(),
            false,
            &listed(&before.types),
            false,
        );
    }
    for after in new {
        let entry = entry(&after.name).at(after.span);
        let Some(before) = old.iter().find(|it| it.name == after.name) else {
            one_sided(log, Part::TypeConstraints, entry.cosmetic(), true, &listed(&after.types), false);
            continue;
        };
        let what = || format!("what {} allows", entry.subject());
        if let Some((a, b)) = log.known(&entry, what, &before.types, &after.types).filter(|(a, b)| a != b) {
            let [a, b] = [a, b].map(|types| Some(types.iter().map(String::as_str).collect()));
            let first = log.changes.len();
            compare_sets(log, &entry, &a, &b);
            let users = |it: &'_ Operator| {
                let parameters = it.inputs.iter().chain(&it.outputs);
                let users =
                    parameters.filter(|it| it.type_name.as_ref().map_or(true, |it| *it == after.name));
                users.map(|it| it.name.to_string()).collect::<Vec<_>>()
            };
            // Its parameters may all have moved to other constraints, where their own changes tell the loss.
            if !users(log.old).iter().any(|user| users(log.new).contains(user)) {
                log.changes[first..].iter_mut().for_each(|change| change.breaking = false);
            }
        }
        log.wording(&entry, &before.description, &after.description);
    }
}

/// The choices and the minimum in a restriction such as `{"a", "b"} >= 1`.
fn restriction(attribute: &Attribute) -> (Allowed<'_>, Option<i64>) {
    let text = attribute.constraint.as_deref().unwrap_or_default();
    let (choices, rest) = text.rsplit_once('}').map_or((None, text), |(choices, rest)| (Some(choices), rest));
    let choices = choices.map(|list| list.trim_start_matches('{').split(", ").collect());
    (choices, rest.trim().strip_prefix(">=").and_then(|least| least.trim().parse().ok()))
}

pub fn compare_attribute(log: &mut Log, entry: &Entry, old: &Attribute, new: &Attribute) {
    let typed = entry.of_kind(ChangeKind::AllowedType);
    let what = || format!("the type of {}", entry.subject());
    let Some((before, after)) = log.known(&typed, what, &old.type_name, &new.type_name) else { return };
    if before != after {
        let message = format!("{} has the type `{after}`, not `{before}`", entry.subject());
        log.push(typed.changed(before, after, message).breaking(true));
    }
    let ((old_choices, old_least), (new_choices, new_least)) = (restriction(old), restriction(new));
    compare_sets(log, entry, &old_choices, &new_choices);
    if old_least != new_least {
        let [before, after] = [old_least, new_least].map(|it| it.map_or("none".into(), |it| it.to_string()));
        let message = format!("the minimum of {} is {after}, not {before}", entry.subject());
        log.push(
            entry.of_kind(ChangeKind::Arity).changed(before, after, message).breaking(new_least > old_least),
        );
    }
}

/// What a parameter's type stands for.
fn resolved<'a>(operator: &'a Operator, type_name: &'a str) -> Result<Allowed<'a>, &'a Unknown> {
    if let Some(constraint) = operator.type_constraints.iter().find(|it| *it.name == *type_name) {
        return Ok(Some(constraint.types.as_ref()?.iter().map(String::as_str).collect()));
    }
    // TensorFlow writes `N * T`, and its constraints are attributes.
    let element = type_name.rsplit("* ").next().unwrap_or(type_name);
    let is_tensorflow = operator.framework == Framework::TensorFlow;
    if let Some(attribute) = operator.attributes.iter().find(|it| is_tensorflow && *it.name == *element) {
        return attribute.type_name.as_ref().map(|_| restriction(attribute).0);
    }
    let parts = [Part::Anything, if is_tensorflow { Part::Attributes } else { Part::TypeConstraints }];
    match operator.gaps.iter().find(|gap| parts.contains(&gap.part) && !type_name.contains('(')) {
        Some(gap) => Err(&gap.unknown),
        None => Ok(Some(vec![element])),
    }
}

pub fn compare_parameter(log: &mut Log, entry: &Entry, old: &Parameter, new: &Parameter) {
    if old.type_name.is_ok() && old.type_name == new.type_name {
        return;
    }
    let entry = entry.of_kind(ChangeKind::AllowedType);
    let what = || format!("the type of {}", entry.subject());
    let Some((before, after)) = log.known(&entry, what, &old.type_name, &new.type_name) else { return };
    let message = format!("{} has the type `{after}`, not `{before}`", entry.subject());
    log.push(entry.clone().changed(before, after, message).cosmetic());
    match (resolved(log.old, before), resolved(log.new, after)) {
        (Ok(before), Ok(after)) => compare_sets(log, &entry, &before, &after),
        (Err(why), _) | (_, Err(why)) => {
            let what = format!("what {} allows", entry.subject());
            log.push(entry.unknown(&what, &why.reason));
        }
    }
}
