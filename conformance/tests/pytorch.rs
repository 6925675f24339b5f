//! `opdoc coverage` on torch 1.1.0, against what importing it shows and what its own coverage test demands.

use std::collections::BTreeSet;
use std::fs;

use opdoc_conformance::{Package, corpus, opdoc, read, run};
use serde_json::Value;

fn runtime(list: &str, prefix: &str) -> BTreeSet<String> {
    let recorded: Value = serde_json::from_str(&read(corpus("pytorch/torch-1.1.0.runtime.json"))).unwrap();
    recorded[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|name| format!("{prefix}{}", name.as_str().unwrap()))
        .collect()
}

/// The policy of PyTorch's `test_docs_coverage.py`.
fn original_policy(more_ignored: &[&str]) -> String {
    let ignored: Vec<String> = runtime("whitelist", "torch.")
        .into_iter()
        .chain(more_ignored.iter().map(|it| it.to_string()))
        .collect();
    format!(
        "[coverage]\ninclude = ['torch.*', 'torch.Tensor.*']\nkinds = ['function', 'method', 'property', 'attribute']\n\
         only-with-docstring = true\nignore = {ignored:?}\n"
    )
}

fn coverage(settings: &str, edit: impl Fn(String) -> String) -> Value {
    let folder = tempfile::tempdir().unwrap();
    for page in ["torch.rst", "tensors.rst"] {
        fs::write(folder.path().join(page), edit(read(corpus(&format!("pytorch/{page}"))))).unwrap();
    }
    fs::write(folder.path().join("opdoc.toml"), settings).unwrap();
    let wheel = Package::wheel_for("torch", "1.1.0", "3.7", Some("macosx_10_7_x86_64"));
    run(opdoc()
        .args(["coverage", "--format", "json"])
        .arg(folder.path())
        .arg("--package")
        .arg(wheel.archive()))
    .json()
}

fn names(report: &Value, list: &str) -> BTreeSet<String> {
    report[list].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_original_policy_passes_with_no_false_alarm() {
    let report = coverage(&original_policy(&[]), |page| page);
    let documented = names(&report, "documented");
    let functions = runtime("torch_rst_names", "torch.");
    assert!(functions.len() == 216 && functions.is_subset(&documented));
    let unmatched: Vec<_> =
        runtime("tensors_rst_names", "torch.Tensor.").difference(&documented).cloned().collect();
    assert_eq!(unmatched, ["torch.Tensor.all", "torch.Tensor.any", "torch.Tensor.is_sparse"]);
    assert!(documented.contains("torch.ByteTensor.all") && documented.contains("torch.ByteTensor.any"));
    assert!(
        names(&report, "unknown")
            .is_superset(&["torch.Tensor.is_sparse".into(), "torch.parse_ir".into()].into())
    );
    assert_eq!([names(&report, "missing"), names(&report, "stale")], [BTreeSet::new(), BTreeSet::new()]);
    assert_eq!(report["passed"], true, "{}", report["empty"]);
}

#[test]
fn an_ignore_entry_that_excuses_nothing_is_a_finding() {
    let report = coverage(&original_policy(&["torch.abs"]), |page| page);
    assert_eq!(
        (&report["unused_ignores"][0]["pattern"], &report["passed"]),
        (&"torch.abs".into(), &false.into())
    );
}

#[test]
fn removed_and_invented_entries_show_up_under_either_policy() {
    let removed = ["torch.Tensor.backward", "torch.Tensor.cos_", "torch.acos", "torch.einsum", "torch.save"];
    let edit = |page: String| {
        let lines =
            ["method:: backward", "method:: cos_", "function:: acos", "function:: einsum", "function:: save"];
        let kept = page.lines().filter(|line| !lines.iter().any(|it| line.ends_with(it)));
        kept.map(|line| format!("{line}\n"))
            .collect::<String>()
            .replace("function:: abs\n", "function:: abs\n.. autofunction:: invented\n")
    };
    for settings in [String::new(), original_policy(&[])] {
        let (before, after) = (coverage(&settings, |page| page), coverage(&settings, edit));
        assert_eq!(
            names(&after, "missing").difference(&names(&before, "missing")).collect::<Vec<_>>(),
            removed
        );
        let suspects = after["unknown"].as_array().unwrap().iter().filter(|it| it["suspect"] == true);
        assert_eq!(suspects.map(|it| &it["name"]).collect::<Vec<_>>(), ["torch.invented"]);
    }
}
