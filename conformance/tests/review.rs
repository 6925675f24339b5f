//! Lint and operator coverage on real trees, and the CI recipes under the real tools.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use opdoc_conformance::onnx::Release;
use opdoc_conformance::{
    Package, Python, assert_same_text, cached, opdoc, opdoc_path, read, repository, run, succeed,
};
use serde_json::{Value, json};

/// The operators of each rule's findings, one for each finding.
fn lint(path: &Path) -> BTreeMap<String, Vec<String>> {
    let mut by_rule: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for finding in
        run(opdoc().args(["lint", "--format", "json"]).arg(path)).json()["findings"].as_array().unwrap()
    {
        let [rule, operator] = ["rule", "operator"].map(|key| finding[key].as_str().unwrap().to_owned());
        by_rule.entry(rule).or_default().push(operator);
    }
    by_rule
}

fn distinct(operators: &[String]) -> Vec<&str> {
    operators.iter().map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn lint_finds_the_known_defects_of_onnx_1_22() {
    let found = lint(Release("1.22.0").wheel().archive());
    let counts = [
        ("unreplaced-placeholder", 6),
        ("accidental-html", 39),
        ("literal-markdown", 137),
        ("missing-description", 6),
        ("lossy-default", 2),
        ("misfiled-example", 3),
    ];
    assert_eq!(counts.map(|(rule, _)| (rule, found[rule].len())), counts);
    assert_eq!(distinct(&found["unreplaced-placeholder"]), ["ArgMax", "ArgMin", "LpPool"]);
    assert_eq!(distinct(&found["unknown-parameter"]), ["MaxUnpool", "Momentum", "QuantizeLinear"]);
    assert!(!found.contains_key("unlisted-schema"));
}

#[test]
fn lint_finds_all_16_horovod_ops_and_its_fixes_give_them_their_argument_docs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mpi_ops.cc");
    fs::copy(Package::sdist("horovod", "0.28.1").unpacked().join("horovod/tensorflow/mpi_ops.cc"), &path)
        .unwrap();
    let found = lint(&path);
    assert_eq!(distinct(&found.values().flatten().cloned().collect::<Vec<_>>()).len(), 16);
    // The sixteenth has no argument docs to lose.
    assert_eq!(found["ignored-argument-doc"].len(), 15);

    run(opdoc().args(["lint", "--fix"]).arg(&path));
    let rendered = succeed(opdoc().args(["render", "--format", "json"]).arg(&path)).json();
    let ops = rendered["operators"].as_array().unwrap();
    let allreduce = ops.iter().find(|op| op["name"] == "HorovodAllreduce").unwrap();
    assert_eq!(allreduce["summary"], "Perform an Allreduce on a tensor.");
    assert_eq!(allreduce["inputs"][0]["description"], "A tensor to reduce.");
    assert!(!lint(&path).contains_key("ignored-argument-doc"));
}

#[test]
fn fixing_onnx_changes_only_wording_and_only_once() {
    let (wheel, folder) = (Release("1.22.0").wheel(), tempfile::tempdir().unwrap());
    succeed(
        Python::with("3.11", &[])
            .command()
            .args(["-m", "zipfile", "--extract"])
            .arg(wheel.archive())
            .arg(folder.path()),
    );
    let fix = || run(opdoc().args(["lint", "--fix", "--all-versions"]).arg(folder.path())).stderr;
    assert!(!fix().starts_with("Fixed 0"));
    assert_eq!(fix(), "Fixed 0 findings in 0 files.\n");
    let left = lint(folder.path());
    for rule in ["accidental-html", "literal-markdown", "misfiled-example"] {
        assert_eq!(left.get(rule), None, "{rule}");
    }
    // Glued words that may be one word or name, such as `op.Dimensions`, are left to their author.
    assert!(left["glued-words"].len() < lint(wheel.archive())["glued-words"].len());
    let diff =
        run(opdoc().arg("diff").arg(wheel.archive()).arg(folder.path()).args(["--format", "json"])).json();
    let changes = diff["changed"].as_array().unwrap().iter().flat_map(|it| it["changes"].as_array().unwrap());
    assert_eq!(
        changes.map(|it| it["kind"].as_str().unwrap()).collect::<BTreeSet<_>>(),
        BTreeSet::from(["wording"])
    );
    assert_eq!(json!([diff["added"], diff["removed"], diff["unknown"]]), json!([[], [], []]));
}

#[test]
fn the_node_part_of_test_coverage_is_onnxs_own() {
    let program = "import sys, onnx.defs, onnx.backend.test.stat_coverage as it\n\
                   it.gen_node_test_coverage(onnx.defs.get_all_schemas(), sys.stdout, False)";
    for release in [Release("1.12.0"), Release("1.22.0")] {
        let expected = succeed(release.python().command().args(["-X", "utf8", "-c", program])).stdout;
        let ours = succeed(
            opdoc().args(["coverage", "--format", "onnx", "--schemas"]).arg(release.wheel().archive()),
        );
        assert_same_text(&format!("the node part for {}", release.0), &expected, &ours.stdout);
    }
}

#[test]
fn onnxs_own_pages_are_current_and_an_older_releases_are_not() {
    let coverage = |pages: Release| {
        let mut command = opdoc();
        command.args(["coverage", "--format", "json", "--schemas"]).arg(Release("1.22.0").wheel().archive());
        run(command.arg("--docs").arg(pages.generated_docs())).json()
    };
    let lengths =
        |report: Value| ["missing", "stale", "out_of_date"].map(|key| report[key].as_array().unwrap().len());
    assert_eq!(lengths(coverage(Release("1.22.0"))), [0, 0, 0]);
    // The registries of the two hold 226 and 200 operators.
    assert!(matches!(lengths(coverage(Release("1.12.0"))), [26, 0, changed] if changed > 0));
}

/// The `nth` block of YAML in docs/ci.md.
fn recipe(nth: usize) -> String {
    let page = read(repository().join("docs/ci.md"));
    page.split("```yaml\n").nth(nth + 1).unwrap().split("```").next().unwrap().to_owned()
}

#[test]
fn actionlint_accepts_the_workflow() {
    let tools = cached("actionlint-1.7.12", |folder| {
        let mut create = Command::new("micromamba");
        succeed(
            create
                .args(["create", "-y", "-c", "conda-forge", "-p"])
                .arg(folder.join("env"))
                .arg("actionlint=1.7.12"),
        );
    });
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("docs.yml"), recipe(0)).unwrap();
    succeed(Command::new(tools.join("env/bin/actionlint")).current_dir(&folder).arg("docs.yml"));
}

#[test]
fn pre_commit_runs_the_hooks() {
    let folder = tempfile::tempdir().unwrap();
    let [hooks, project] = ["hooks", "project"].map(|name| folder.path().join(name));
    let commit = |place: &Path| {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        for step in
            [&["init"][..], &["add", "--force", "."], &["commit", "-m", "change"], &["tag", "--force", "v1"]]
        {
            succeed(Command::new("git").current_dir(place).args(identity).args(step));
        }
    };
    // The hook repository comes with its binary, so that the hook need not build it again.
    for (from, to) in [
        (".pre-commit-hooks.yaml", None),
        ("hooks/opdoc", None),
        ("target/release/opdoc", Some(opdoc_path())),
    ] {
        fs::create_dir_all(hooks.join(from).parent().unwrap()).unwrap();
        fs::copy(to.unwrap_or(repository().join(from)), hooks.join(from)).unwrap();
    }
    commit(&hooks);

    fs::create_dir(&project).unwrap();
    let config =
        recipe(1).replace("OPDOC_REPOSITORY", hooks.to_str().unwrap()).replace("OPDOC_REVISION", "v1");
    fs::write(project.join(".pre-commit-config.yaml"), config).unwrap();
    fs::write(
        project.join("a.cc"),
        r#"ONNX_OPERATOR_SET_SCHEMA(Ramp, 1, OpSchema().SetDoc("Raises a Tensor<T>."));"#,
    )
    .unwrap();
    let render = || succeed(opdoc().current_dir(&project).args(["render", ".", "--out", "docs"]));
    render();
    commit(&project);

    let pre_commit = || {
        let mut command = Command::new(Python::with("3.11", &["pre-commit==4.3.0"]).program("pre-commit"));
        command.current_dir(&project).env("PRE_COMMIT_HOME", folder.path().join("cache"));
        run(command.args(["run", "--all-files"]))
    };
    let first = pre_commit();
    let has_all = ["files were modified by this hook", "Ramp is out of date"]
        .iter()
        .all(|it| first.stdout.contains(it));
    assert!(first.status == Some(1) && has_all, "{first:?}");
    render();
    let second = pre_commit();
    assert_eq!((second.status, second.stdout.matches("Passed").count()), (Some(0), 3), "{second:?}");
}
