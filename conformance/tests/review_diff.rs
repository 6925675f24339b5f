//! `opdoc diff` against the schema registries of the two wheels themselves.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use opdoc_conformance::onnx::Release;
use opdoc_conformance::{assert_same_text, opdoc, read, run, succeed};
use serde_json::{Map, Value};

/// Each schema's facts, by operator and version.
type Registry = BTreeMap<String, BTreeMap<i64, Map<String, Value>>>;

fn registry(release: Release) -> Registry {
    let program = include_str!("programs/onnx_registry.py");
    serde_json::from_str(&succeed(release.python().command().args(["-c", program])).stdout).unwrap()
}

fn between(old: &Map<String, Value>, new: &Map<String, Value>) -> Vec<String> {
    let mut facts = Vec::new();
    for (sign, own, other) in [('+', new, old), ('-', old, new)] {
        for (key, value) in own {
            let Some(counterpart) = other.get(key) else {
                facts.push(format!("{sign} {key}"));
                continue;
            };
            let types = |it: &Value| it["types"].as_array().cloned().unwrap_or_default();
            let fresh = types(value).into_iter().filter(|it| !types(counterpart).contains(it));
            facts.extend(fresh.map(|name| format!("{sign} {} in {key}", name.as_str().unwrap())));
            let kinds = ["allowed-type", "arity", "default", "wording"].into_iter();
            facts.extend(
                kinds.filter(|kind| value[kind] != counterpart[kind]).map(|kind| format!("{kind} of {key}")),
            );
        }
    }
    facts.extend(["doc", "deprecated"].into_iter().filter(|key| old[*key] != new[*key]).map(String::from));
    facts
}

fn expected(old: &Registry, new: &Registry) -> BTreeSet<String> {
    let mut facts: BTreeSet<_> =
        old.keys().filter(|it| !new.contains_key(*it)).map(|it| format!("{it} removed")).collect();
    for (name, after) in new {
        let Some(before) = old.get(name) else {
            facts.insert(format!("{name} added"));
            continue;
        };
        facts.extend(
            after.keys().filter(|it| !before.contains_key(it)).map(|it| format!("{name} + version {it}")),
        );
        facts.extend(
            before.keys().filter(|it| !after.contains_key(it)).map(|it| format!("{name} - version {it}")),
        );
        let (from, to) = (before.keys().last().unwrap(), after.keys().last().unwrap());
        let step = (from, after.get(from).unwrap_or(&before[from]), to);
        let common =
            before.iter().filter(|(it, _)| after.contains_key(it)).map(|(it, schema)| (it, schema, it));
        for (from, schema, to) in common.chain([step]) {
            facts.extend(between(schema, &after[to]).iter().map(|fact| format!("{name} {from}>{to} {fact}")));
        }
    }
    facts
}

/// A change in the terms of [`between`]. What the registries do not expose gives nothing.
fn stated(change: &Value, renamed: &[&Value]) -> Vec<String> {
    let [kind, action, part, name, old, new, message] =
        ["kind", "action", "part", "name", "old", "new", "message"]
            .map(|key| change[key].as_str().unwrap_or_default());
    let (sign, value) = if action == "added" { ('+', new) } else { ('-', old) };
    match kind {
        "parameter" if message.contains("was named") => {
            vec![format!("- {part} {old}"), format!("+ {part} {new}")]
        }
        _ if renamed.iter().any(|it| {
            ["part", "name", "old_version", "new_version"].iter().all(|key| it[key] == change[key])
        }) =>
        {
            vec![]
        }
        "parameter" if action != "changed" => vec![format!("{sign} {part} {name}")],
        "allowed-type" if part == "type constraint" && !message.contains("allows") => {
            vec![format!("{sign} {part} {name}")]
        }
        "allowed-type" if part == "type constraint" => {
            let spelled = value.replace("), ", ")\n");
            spelled.lines().map(|it| format!("{sign} {it} in {part} {name}")).collect()
        }
        "allowed-type" if action != "changed" => vec![],
        "wording" if part == "doc" => vec!["doc".into()],
        "deprecation" => vec!["deprecated".into()],
        "allowed-type" | "arity" | "default" | "wording" => vec![format!("{kind} of {part} {name}")],
        _ => vec![],
    }
}

fn reported(comparison: &Value) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for list in ["added", "removed", "changed"] {
        for diff in comparison[list].as_array().unwrap() {
            let name = format!("{}:{}", diff["domain"].as_str().unwrap(), diff["name"].as_str().unwrap());
            facts.extend((list != "changed").then(|| format!("{name} {list}")));
            let changes = diff["changes"].as_array().unwrap();
            let renamed: Vec<_> =
                changes.iter().filter(|it| it["message"].as_str().unwrap().contains("was named")).collect();
            for change in changes {
                let (from, to) = (&change["old_version"], &change["new_version"]);
                match change["kind"].as_str().unwrap() {
                    "version" if from.is_null() => drop(facts.insert(format!("{name} + version {to}"))),
                    "version" => drop(facts.insert(format!("{name} - version {from}"))),
                    _ => facts
                        .extend(stated(change, &renamed).iter().map(|it| format!("{name} {from}>{to} {it}"))),
                }
            }
        }
    }
    facts
}

fn agrees(old: Release, new: Release) {
    let diff = run(opdoc()
        .arg("diff")
        .args([old.wheel().archive(), new.wheel().archive()])
        .args(["--format", "json"]));
    assert_eq!((diff.status, diff.json()["unknown"].as_array().map(Vec::len)), (Some(1), Some(0)));
    let [expected, reported] = [expected(&registry(old), &registry(new)), reported(&diff.json())];
    println!("{} to {}: {} facts", old.0, new.0, expected.len());
    let [expected, reported] = [expected, reported].map(|facts| Vec::from_iter(facts).join("\n"));
    assert_same_text("the changes", &expected, &reported);
}

#[test]
fn from_1_12_to_1_22() {
    agrees(Release("1.12.0"), Release("1.22.0"));
}

#[test]
fn back_from_1_22_to_1_12() {
    agrees(Release("1.22.0"), Release("1.12.0"));
}

#[test]
fn a_tree_equals_itself_and_its_crlf_copy() {
    let (tree, copy) = (Release("1.22.0").wheel().unpacked(), tempfile::tempdir().unwrap());
    let mut pending = vec![tree.join("onnx/defs"), tree.join("onnx/onnx.in.proto")];
    while let Some(path) = pending.pop() {
        let target = copy.path().join(path.strip_prefix(&tree).unwrap());
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::write(target, read(&path).replace('\n', "\r\n")).unwrap();
        }
    }
    for other in [&tree, copy.path()] {
        assert_eq!(succeed(opdoc().arg("diff").arg(&tree).arg(other)).stdout, "No changes.\n");
    }
}
