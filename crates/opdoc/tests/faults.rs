//! Faults of the machine end cleanly, and leave nothing half written.
#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use support::{Ending, command, opdoc, run, tree};

const OPS: &str = "REGISTER_OP(\"Blur\").Doc(\"Blurs a Tensor<T>.\");\n";
/// Each command that writes, with the folder that it writes to first.
const WRITERS: [(&str, &str); 4] = [
    ("render ops --out docs", "docs"),
    ("lint ops --fix", "ops"),
    ("migrate ops --api-defs docs --write", "docs"),
    ("coverage --write-baseline --baseline docs/baseline.json", "docs"),
];

fn project() -> tempfile::TempDir {
    tree(&[
        ("ops/blur.cc", OPS),
        ("docs/operators-catalogue.md", "Older docs."),
        ("docs/index.rst", ".. automodule:: tide\n"),
        ("tide/__init__.py", "def ebb(): pass\n"),
    ])
}

fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.map(|it| (it.path().display().to_string(), fs::read(it.path()).unwrap_or_default())).collect()
}

fn shell(folder: impl AsRef<Path>, script: &str) -> Ending {
    run(Command::new("sh").args(["-ec", script, env!("CARGO_BIN_EXE_opdoc")]).current_dir(folder))
}

#[test]
fn a_read_only_folder_stays_as_it_was() {
    // Root may write anywhere, so it runs as `nobody`, who may be unable to reach the build folder.
    let programs = tree(&[]);
    assert_eq!(shell(&programs, "cp \"$0\" opdoc; chmod -R a+rx .").0, 0);
    let is_root = fs::metadata(&programs).unwrap().uid() == 0;
    for (arguments, folder) in WRITERS {
        let project = project();
        let before = contents(project.path());
        assert_eq!(shell(&project, &format!("chmod -R a+rwX .; chmod a-w {folder}")).0, 0);
        let mut writer = Command::new(programs.path().join("opdoc"));
        if is_root {
            writer.uid(65534).gid(65534);
        }
        let (status, _, errors) = run(writer.args(arguments.split(' ')).current_dir(&project));
        assert_eq!(shell(&project, "chmod -R u+w .").0, 0);
        assert!(status == 2 && errors.contains(&format!("cannot write {folder}/")), "{arguments}: {errors}");
        assert!(errors.contains("Permission denied"), "{arguments}: {errors}");
        assert_eq!(contents(project.path()), before, "{arguments}");
    }
}

#[test]
fn a_write_that_fails_midway_leaves_the_old_file() {
    let project = project();
    fs::write(project.path().join("ops/blur.cc"), OPS.replace("Blurs", &"Blurs ".repeat(1000))).unwrap();
    let before = contents(project.path());
    for (arguments, _) in &WRITERS[..3] {
        // As on a disk that fills up, only a file's first block can be written.
        let (status, _, errors) = shell(&project, &format!("trap '' XFSZ; ulimit -f 1; \"$0\" {arguments}"));
        assert!(status == 2 && errors.contains("cannot write"), "{arguments}: {errors}");
        assert_eq!(contents(project.path()), before, "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_a_full_device_is() {
    let project = project();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(run(command(&project, "render ops").stdout(writer)), (0, String::new(), String::new()));
    let (status, _, errors) = shell(&project, "\"$0\" render ops > /dev/full");
    assert!(status == 2 && errors.contains("cannot write to standard output"), "{errors}");
}

#[test]
fn loops_of_links_are_passed_over() {
    let project = project();
    symlink("..", project.path().join("ops/loop")).unwrap();
    symlink("knot.cc", project.path().join("ops/knot.cc")).unwrap();
    assert_eq!(opdoc(&project, "render ops").0, 0);
}

#[test]
fn running_out_of_memory_is_an_error_and_no_crash() {
    let project = project();
    fs::write(project.path().join("ops/dense.cc"), format!("{OPS}{}", ";".repeat(30 << 20))).unwrap();
    for threads in [2, 12] {
        let script = format!("ulimit -d 150000; RAYON_NUM_THREADS={threads} timeout 60 \"$0\" render ops");
        let (status, _, errors) = shell(&project, &script);
        assert!(status == 2 && errors.contains("needs more memory"), "{errors}");
    }
}

#[test]
fn many_threads_fit_within_a_cap_on_address_space() {
    let project = project();
    for nth in 0..200 {
        fs::write(project.path().join(format!("ops/{nth}.cc")), OPS.replace("Blur", &format!("A{nth}")))
            .unwrap();
    }
    let (status, _, errors) =
        shell(&project, "ulimit -v 1048576; RAYON_NUM_THREADS=16 timeout 60 \"$0\" render ops");
    assert_eq!(status, 0, "{errors}");
}
