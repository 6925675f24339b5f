mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use support::{opdoc, run, tree};

const CLEAN: &str = r#"ONNX_OPERATOR_SET_SCHEMA(Ramp, 1, OpSchema().SetDoc("Rises."));
"#;
const FLAWED: &str = r#"// é
ONNX_OPERATOR_SET_SCHEMA(Ramp, 1, OpSchema().SetDoc("Raises a Tensor<T>.")
    .Attr("slope", "", AttributeProto::FLOAT));
"#;

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn lint_prints_each_format() {
    let tree = tree(&[("a.cc", FLAWED)]);
    let (status, text, _) = opdoc(&tree, "lint .");
    assert_eq!(status, 1);
    assert!(
        text.contains("--> a.cc:2:63") && text.ends_with("2 findings in 1 operator; `--fix` mends 1.\n"),
        "{text}"
    );
    let report = parsed(&opdoc(&tree, "lint . --format json").1);
    let finding = &report["findings"][1];
    let facts =
        json!([report["version"], finding["rule"], finding["operator"], finding["file"], finding["line"]]);
    assert_eq!(facts, json!([1, "missing-description", "Ramp", "a.cc", 3]));
    assert!(
        opdoc(&tree, "lint . --format github")
            .1
            .starts_with("::warning file=a.cc,line=2,col=63,title=accidental-html::Ramp: ")
    );
    assert!(
        opdoc(&tree, "lint . --format markdown")
            .1
            .contains("| attribute `slope` has no description | a.cc:3 |")
    );
}

#[test]
fn flags_outrank_settings_and_mistakes_are_named() {
    let tree = tree(&[("a.cc", FLAWED), ("opdoc.toml", "lint.ignore = ['accidental-html']")]);
    assert_eq!(opdoc(&tree, "lint . --ignore missing-description").0, 0);
    assert_eq!(opdoc(&tree, "lint . --select accidental-html,index-gap").0, 1);
    for (arguments, message) in [
        ("lint . --select glued-word", "did you mean `glued-words`?"),
        ("lint . --op Rump", "did you mean `Ramp`?"),
        ("lint - --fix", "cannot change standard input"),
        ("diff a.cc opdoc.toml", "on the new side: found no operator schemas"),
        ("coverage --schemas . --docs .", "found no Markdown or rst page"),
    ] {
        let (status, _, stderr) = opdoc(&tree, arguments);
        assert!(status == 2 && stderr.contains(message), "{arguments}: {stderr}");
    }
}

#[test]
fn a_fix_keeps_the_rest_of_the_file_and_is_final() {
    let saved = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let tree = tree(&[]);
    let path = tree.path().join("a.cc");
    fs::write(&path, saved(FLAWED)).unwrap();
    for said in ["Fixed 1 finding in 1 file.\n", "Fixed 0 findings in 0 files.\n"] {
        let (status, text, stderr) = opdoc(&tree, "lint a.cc --fix");
        assert_eq!((status, &*stderr, text.contains("accidental-html")), (1, said, false));
        assert_eq!(fs::read(&path).unwrap(), saved(&FLAWED.replace("Tensor<T>", "`Tensor<T>`")));
    }
}

#[test]
fn fixes_as_a_patch_change_nothing() {
    let tree = tree(&[("a.cc", FLAWED)]);
    let (status, patch, _) = opdoc(&tree, "lint a.cc --diff");
    assert!(status == 1 && patch.starts_with("--- a/a.cc\n") && patch.contains("`Tensor<T>`"), "{patch}");
    assert_eq!(fs::read_to_string(tree.path().join("a.cc")).unwrap(), FLAWED);
}

#[test]
fn the_diffs_status_follows_fail_on() {
    let reworded = CLEAN.replace("Rises", "Climbs");
    let tree = tree(&[("old.cc", CLEAN), ("reworded.cc", &reworded), ("broken.cc", FLAWED)]);
    for (arguments, status) in [
        ("old.cc", 0),
        ("reworded.cc", 1),
        ("reworded.cc --fail-on breaking", 0),
        ("broken.cc --fail-on breaking", 1),
        ("broken.cc --fail-on never", 0),
    ] {
        assert_eq!(opdoc(&tree, &format!("diff old.cc {arguments}")).0, status, "{arguments}");
    }
    let report = parsed(&opdoc(&tree, "diff old.cc broken.cc --format json").1);
    let changed = &report["changed"][0];
    assert_eq!(
        json!([report["version"], report["added"], changed["name"], changed["domain"]]),
        json!([1, [], "Ramp", ""])
    );
}

#[test]
fn one_tree_is_compared_across_versions_and_opsets() {
    let source = [
        CLEAN,
        &CLEAN.replace("1, ", "5, ").replace("Rises", "Climbs"),
        &CLEAN.replace("Ramp, 1", "Step, 5"),
    ]
    .concat();
    let tree = tree(&[("a.cc", &source)]);
    assert!(opdoc(&tree, "diff . --op Ramp --versions 1 5").1.contains("[-Rises.-] {+Climbs.+}"));
    assert!(opdoc(&tree, "diff . --opsets 4 5").1.ends_with("1 operator added, 1 changed.\n"));
    assert!(opdoc(&tree, "diff . --opsets 4 5 --op Step").1.ends_with("1 operator added.\n"));
}

#[test]
fn schemas_among_the_docs_are_no_operators() {
    let tree = tree(&[
        ("defs/a.cc", CLEAN),
        ("docs/ops.md", "## Ramp\n## Gone\n"),
        ("docs/sample.cc", "ONNX_OPERATOR_SCHEMA(Sample);"),
    ]);
    let (status, text, _) = opdoc(&tree, "coverage --schemas defs --docs docs --format json");
    let (report, keys) = (parsed(&text), ["name", "kind", "file", "line"]);
    assert_eq!((status, &report["missing"]), (1, &json!([])));
    assert_eq!(json!(keys.map(|key| &report["stale"][0][key])), json!(["Gone", "page", "docs/ops.md", 2]));
}

/// The scripts of the workflow in docs/ci.md that call opdoc.
#[cfg(unix)]
fn recipe() -> Vec<&'static str> {
    let workflow = include_str!("../../../docs/ci.md").split("```").nth(1).unwrap();
    let scripts = workflow.split("\n      - name: ").skip(1).map(|step| step.split_once("run:").unwrap().1);
    scripts.map(|script| script.trim_start_matches([' ', '|'])).collect()
}

#[cfg(unix)]
#[test]
fn the_actions_recipe_passes_a_clean_change_and_annotates_a_flawed_one() {
    let (project, temporary) = (tree(&[("a.cc", CLEAN)]), tree(&[]));
    let summary = temporary.path().join("summary");
    let programs = Path::new(env!("CARGO_BIN_EXE_opdoc")).parent().unwrap().display();
    let shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&project).env("RUNNER_TEMP", temporary.path());
        run(shell.env("GITHUB_STEP_SUMMARY", &summary).env("PATH", format!("{programs}:{}", env!("PATH"))))
    };
    let commit =
        "git add . && git -c user.name=test -c user.email=test@example.com commit -qm change --allow-empty";
    assert_eq!(shell(&format!("git init -q && opdoc render . --out docs && {commit} && {commit}")).0, 0);
    assert_eq!(recipe().into_iter().map(|script| shell(script).0).collect::<Vec<_>>(), [0; 4]);

    fs::write(project.path().join("a.cc"), FLAWED).unwrap();
    assert_eq!(shell(commit).0, 0);
    let (statuses, printed): (Vec<_>, Vec<_>) =
        recipe().into_iter().map(shell).map(|it| (it.0, it.1)).unzip();
    assert_eq!(statuses, [1, 1, 1, 0]);
    assert!(
        printed[0].contains("Ramp is out of date") && printed[1].starts_with("::warning file=a.cc,line=2,")
    );
    assert!(printed[2].contains("::warning file=docs/Operators.md,"), "{}", printed[2]);
    assert!(fs::read_to_string(summary).unwrap().contains("attribute `slope` is new"));
}
