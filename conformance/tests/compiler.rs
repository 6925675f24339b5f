//! The C++ evaluator against g++: a value is the same or unknown, never different.

mod programs;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use opdoc_conformance::{opdoc, read, repository, run, succeed};

const HEADERS: &str = "#include <bits/stdc++.h>\n";
const CASES_PER_SEED: usize = 250;

/// Compiles and runs a program. Undefined behaviour ends it, so a value that we claim must be defined.
fn compiled(folder: &Path, source: &str) -> String {
    std::fs::write(folder.join("main.cpp"), format!("{HEADERS}{source}")).unwrap();
    let flags = ["-std=c++2a", "-w", "-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"];
    succeed(
        Command::new("g++")
            .args(flags)
            .args(["-D_GLIBCXX_ASSERTIONS", "main.cpp", "-o", "main"])
            .current_dir(folder),
    );
    succeed(&mut Command::new(folder.join("main"))).stdout
}

#[test]
fn the_evaluators_own_cases_state_what_gcc_computes() {
    let folder = tempfile::tempdir().unwrap();
    let (mut source, mut count) = (String::new(), 0);
    source += "#define CAT2(a, b) a##b\n#define CAT(a, b) CAT2(a, b)\n#define UNKNOWN(...)\n";
    source += "bool Same(std::string a, std::string b) { std::cout << (a == b ? \"same\" : a + \" is not \" + b) << '\\n'; return true; }\n";
    source += "#define SAME(...) static bool CAT(same, __COUNTER__) = Same(__VA_ARGS__)\n";
    for name in ["numbers", "functions", "containers", "doubt", "preprocessor"] {
        let text = read(repository().join(format!("crates/opdoc-cpp/tests/cases/{name}.cc")));
        count += text.matches("\nSAME(").count();
        source += &format!("namespace {name}_cases {{\n{text}\n}}\n");
    }
    source += "bool doubt_cases::Flag() { return true; }\nvoid doubt_cases::Change(std::string&) {}\nint main() {}\n";
    source += "int doubt_cases::Offset() { return 0; }\nstd::string& doubt_cases::Keep(std::string& it) { return it; }\n";
    assert_eq!(compiled(folder.path(), &source), "same\n".repeat(count));
}

/// `OPDOC_SEEDS=100` tries more programs than CI has time for.
#[test]
fn generated_programs_give_the_same_or_unknown() {
    let seeds: u64 = std::env::var("OPDOC_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    let (mut known, mut different) = (0, Vec::new());
    for seed in 0..seeds {
        let folder = tempfile::tempdir().unwrap();
        let mut generator = programs::Generator::new(seed);
        let cases: Vec<String> = (0..CASES_PER_SEED).map(|nth| generator.case(nth)).collect();
        let schemas = (0..cases.len())
            .map(|nth| format!("ONNX_OPERATOR_SET_SCHEMA(C{nth}, 1, OpSchema().SetDoc(Case{nth}()));\n"));
        let path = folder.path().join("schemas.cc");
        std::fs::write(
            &path,
            format!("{}{}{}", programs::HELPERS, cases.concat(), schemas.collect::<String>()),
        )
        .unwrap();
        let ours = run(opdoc().arg("render").arg(&path).args(["--format", "json"])).json();
        let docs = ours["operators"].as_array().unwrap().iter().filter_map(|operator| {
            Some((operator["name"].as_str()?[1..].parse::<usize>().ok()?, operator["doc"].as_str()?))
        });
        let docs: BTreeMap<usize, &str> = docs.collect();
        if std::env::var_os("OPDOC_REASONS").is_some() {
            ours["unresolved"]
                .as_array()
                .unwrap()
                .iter()
                .for_each(|it| println!("unknown: {}", it["reason"]));
        }
        let claimed: String = docs.keys().map(|nth| cases[*nth].as_str()).collect();
        let prints: String = docs.keys().map(|nth| format!("std::cout << Case{nth}() << '\\1';\n")).collect();
        let theirs =
            compiled(folder.path(), &format!("{}{claimed}int main() {{\n{prints}}}", programs::HELPERS));
        assert_eq!(theirs.matches('\u{1}').count(), docs.len());
        for ((nth, ours), theirs) in
            docs.iter().zip(theirs.split('\u{1}')).filter(|((_, ours), theirs)| *ours != theirs)
        {
            different.push(format!("{}opdoc: {ours:?}\ng++:   {theirs:?}\n", cases[*nth]));
        }
        known += docs.len();
    }
    let total = seeds as usize * CASES_PER_SEED;
    println!(
        "{total} programs: {} the same, {} unknown, {} different",
        known - different.len(),
        total - known,
        different.len()
    );
    assert!(different.is_empty(), "{}", different[..different.len().min(3)].join("\n"));
    assert!(known * 10 >= total * 7, "only {known} of {total} were known");
}
