//! Inputs, outputs and attributes.

use opdoc_protocol::review::ChangeKind;
use opdoc_schema::{Arity, Attribute, DefaultValue, Framework, Operator, Parameter, Part, Presence};

use super::log::{Entry, Log};
use super::types;

/// Why `operator` may have a declaration of `part` that reading missed.
pub fn doubt(operator: &Operator, part: Part) -> Option<&str> {
    let gap = operator.gaps.iter().find(|gap| gap.part == part || gap.part == Part::Anything);
    gap.map(|gap| gap.unknown.reason.as_str())
}

/// Logs a declaration that only one side has, unless the other side may have it unread.
pub fn one_sided(log: &mut Log, part: Part, entry: Entry, is_added: bool, detail: &str, breaking: bool) {
    let subject = entry.subject();
    log.push(match doubt(if is_added { log.old } else { log.new }, part) {
        Some(why) => entry.unknown(&format!("whether both sides have {subject}"), why),
        None if is_added => entry.added(detail, format!("{subject} is new ({detail})")).breaking(breaking),
        None => entry.removed(detail, format!("{subject} is gone")).breaking(breaking),
    });
}

fn arity(arity: Arity) -> String {
    match arity {
        Arity::Single => "required".into(),
        Arity::Optional => "optional".into(),
        Arity::Variadic { min, homogeneous: true } => format!("variadic, at least {min}"),
        Arity::Variadic { min, homogeneous: false } => format!("variadic, heterogeneous, at least {min}"),
    }
}

/// The least and the most that may be passed, and whether they must share a type.
fn bounds(arity: Arity) -> (i64, i64, bool) {
    match arity {
        Arity::Single => (1, 1, false),
        Arity::Optional => (0, 1, false),
        Arity::Variadic { min, homogeneous } => (min, i64::MAX, homogeneous),
    }
}

pub fn compare(log: &mut Log, part: Part) {
    let (noun, old, new) = match part {
        Part::Inputs => ("input", &log.old.inputs, &log.new.inputs),
        _ => ("output", &log.old.outputs, &log.new.outputs),
    };
    let entry = |it: &Parameter| Entry::about(ChangeKind::Parameter, noun).named(&it.name);
    // Pairs go by name and index, then by name, and then by index, which is a renaming.
    let mut partners: Vec<Option<&Parameter>> = vec![None; new.len()];
    let mut unpaired: Vec<&Parameter> = old.iter().collect();
    let is_sure = doubt(log.old, part).or(doubt(log.new, part)).is_none();
    for (by_name, by_index) in [(true, true), (true, false), (!is_sure, true)] {
        for (after, partner) in new.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            let fits = |it: &&Parameter| {
                (!by_name || it.name == after.name) && (!by_index || it.index == after.index)
            };
            *partner = unpaired.iter().position(fits).map(|nth| unpaired.remove(nth));
        }
    }
    // Caffe2's inputs and outputs are only descriptions: other calls set how many it takes.
    let is_binding = log.new.framework != Framework::Caffe2;
    for before in unpaired {
        one_sided(log, part, entry(before), false, &arity(before.arity), true);
    }
    for (after, partner) in new.iter().zip(partners) {
        let entry = entry(after).at(after.span);
        match partner {
            Some(before) => compare_pair(log, &entry, before, after, is_sure),
            None => {
                let is_needed = bounds(after.arity).0 > 0 || log.new.framework == Framework::TensorFlow;
                let detail =
                    if is_binding { arity(after.arity) } else { format!("at index {}", after.index) };
                one_sided(log, part, entry, true, &detail, is_binding && is_needed);
            }
        }
    }
}

fn compare_pair(log: &mut Log, entry: &Entry, old: &Parameter, new: &Parameter, is_sure: bool) {
    let is_tensorflow = log.new.framework == Framework::TensorFlow;
    let subject = || entry.subject();
    if old.name != new.name {
        // Only TensorFlow's users pass inputs by name.
        let renamed =
            entry.clone().changed(&old.name, &new.name, format!("{} was named `{}`", subject(), old.name));
        log.push(if is_tensorflow { renamed.breaking(true) } else { renamed.cosmetic() });
    }
    // TensorFlow's indices count the declarations that were read.
    if old.index != new.index && (is_sure || !is_tensorflow) {
        let message = format!("{} moves from index {} to {}", subject(), old.index, new.index);
        log.push(entry.clone().changed(old.index, new.index, message).breaking(true));
    }
    let is_read = |operator: &Operator, it: &Parameter| {
        it.type_name.is_ok() && operator.gaps.iter().all(|gap| !it.span.contains(gap.unknown.span))
    };
    let are_options_known = is_sure || is_read(log.old, old) && is_read(log.new, new);
    if old.arity != new.arity && are_options_known {
        let (before, after) = (bounds(old.arity), bounds(new.arity));
        let is_narrower = after.0 > before.0 || after.1 < before.1 || before.1 > 1 && after.2 && !before.2;
        let (before, after) = (arity(old.arity), arity(new.arity));
        let message = format!("{} is {after}; it was {before}", subject());
        log.push(entry.of_kind(ChangeKind::Arity).changed(before, after, message).breaking(is_narrower));
    }
    if old.differentiable != new.differentiable && are_options_known {
        let [before, after] = [old, new].map(|it| match it.differentiable {
            Some(true) => "differentiable",
            Some(false) => "non-differentiable",
            None => "of undefined differentiability",
        });
        log.push(
            entry
                .clone()
                .changed(before, after, format!("{} is {after}; it was {before}", subject()))
                .cosmetic(),
        );
    }
    types::compare_parameter(log, entry, old, new);
    log.wording(entry, &old.description, &new.description);
}

fn spelled(value: &DefaultValue) -> String {
    match value {
        DefaultValue::Int(int) => int.to_string(),
        DefaultValue::Float(float) => format!("{float:?}"),
        DefaultValue::String(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
        DefaultValue::List(items) => {
            format!("[{}]", items.iter().map(spelled).collect::<Vec<_>>().join(", "))
        }
        DefaultValue::Symbol(symbol) => symbol.clone(),
    }
}

/// As a value, and within a sentence.
fn presence(presence: &Presence) -> (String, String) {
    match presence {
        Presence::Required => ("required".into(), "required".into()),
        Presence::Optional => ("optional".into(), "optional".into()),
        Presence::Default(value) => (spelled(value), format!("`{}` by default", spelled(value))),
    }
}

pub fn compare_attributes(log: &mut Log) {
    let (old, new) = (&log.old.attributes, &log.new.attributes);
    let entry = |it: &Attribute| Entry::about(ChangeKind::Parameter, "attribute").named(&it.name);
    let detail = |it: &Attribute| it.presence.as_ref().map_or("default unknown".into(), |it| presence(it).1);
    for before in old.iter().filter(|before| new.iter().all(|it| it.name != before.name)) {
        one_sided(log, Part::Attributes, entry(before), false, &detail(before), true);
    }
    for (nth, after) in new.iter().enumerate() {
        let entry = entry(after).at(after.span);
        // Caffe2 lets a name repeat.
        let repeat = new[..nth].iter().filter(|it| it.name == after.name).count();
        let Some(before) = old.iter().filter(|it| it.name == after.name).nth(repeat) else {
            let is_needed =
                after.presence == Ok(Presence::Required) && !opdoc_lint::is_inferred(log.new, &after.name);
            one_sided(log, Part::Attributes, entry, true, &detail(after), is_needed);
            continue;
        };
        types::compare_attribute(log, &entry, before, after);
        compare_presence(log, &entry, before, after);
        log.wording(&entry, &before.description, &after.description);
    }
}

fn compare_presence(log: &mut Log, entry: &Entry, old: &Attribute, new: &Attribute) {
    let entry = entry.of_kind(ChangeKind::Default);
    let what = || format!("the default of {}", entry.subject());
    let Some((old, new)) = log.known(&entry, what, &old.presence, &new.presence) else { return };
    let (before, after) = (presence(old), presence(new));
    if before != after {
        let is_breaking = *new == Presence::Required || matches!(old, Presence::Default(_));
        let message = format!("{} is {}; it was {}", entry.subject(), after.1, before.1);
        log.push(entry.changed(before.0, after.0, message).breaking(is_breaking));
    }
}
