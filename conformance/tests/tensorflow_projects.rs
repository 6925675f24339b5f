//! The command line on real custom ops, against what TensorFlow's registry held after compiling them.

use std::path::Path;

use opdoc_conformance::{Package, assert_same_text, corpus, opdoc, read, succeed};
use opdoc_source::Files;
use opdoc_tensorflow::{Library, OpDef};

fn ops(path: &str, text: &str) -> Vec<OpDef> {
    Library::read(&Files::from_iter([(path, text)]), &[], None).ops().map(|op| op.def.clone()).collect()
}

fn horovod() -> String {
    let tree = Package::sdist("horovod", "0.28.1").unpacked();
    read(tree.join("horovod/tensorflow/mpi_ops.cc"))
}

#[test]
fn horovods_ops_are_the_recorded_ones() {
    let expected = ops("ops.pbtxt", &read(corpus("tensorflow/custom_ops/horovod.ops.pbtxt")));
    assert_eq!(expected.len(), 16);
    assert_eq!(ops("mpi_ops.cc", &horovod()), expected);
}

#[test]
fn horovods_sdist_gives_the_recorded_api_defs() {
    let sdist = Package::sdist("horovod", "0.28.1").archive().to_owned();
    let printed = succeed(opdoc().args(["render", "--format", "apidef"]).arg(sdist)).stdout;
    assert_same_text("ApiDefs", &read(corpus("tensorflow/custom_ops/horovod.api_defs.pbtxt")), &printed);
}

#[test]
fn migrating_horovod_writes_the_recorded_api_defs_and_keeps_its_catalogue() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| succeed(opdoc().current_dir(&folder).args(arguments)).stdout;
    std::fs::write(folder.path().join("mpi_ops.cc"), horovod()).unwrap();
    let before = run(&["render", "."]);

    run(&["migrate", "mpi_ops.cc", "--api-defs", "api", "--write"]);
    assert_same_text(
        "ApiDefs",
        &read(corpus("tensorflow/custom_ops/horovod.api_defs.pbtxt")),
        &concatenated(&folder.path().join("api")),
    );
    assert!(!read(folder.path().join("mpi_ops.cc")).contains(".Doc("));
    assert_same_text("the catalogue", &before, &run(&["render", "."]));
}

fn concatenated(folder: &Path) -> String {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(read).collect()
}
