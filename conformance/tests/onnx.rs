//! `opdoc render` against each release's own `gen_doc.py`.

use opdoc_conformance::onnx::{FILES, Release};
use opdoc_conformance::{assert_same_text, opdoc, read, succeed};

fn matches_the_generator(release: Release) {
    let expected = release.generated_docs();
    let wheel = release.wheel();
    for input in [wheel.archive(), &wheel.unpacked()] {
        let out = tempfile::tempdir().unwrap();
        succeed(opdoc().arg("render").arg(input).arg("--out").arg(out.path()));
        for file in FILES {
            let what = format!("{file} from {}", input.display());
            assert_same_text(&what, &read(expected.join(file)), &read(out.path().join(file)));
        }
    }
    succeed(opdoc().arg("render").arg(wheel.archive()).arg("--check").arg("--out").arg(&expected));

    let json = succeed(opdoc().arg("render").arg(wheel.archive()).args(["--format", "json"])).json();
    assert_eq!(json["unresolved"], serde_json::json!([]));
    let count = "import onnx.defs; print(len(onnx.defs.get_all_schemas_with_history()))";
    let registered = succeed(release.python().command().args(["-c", count])).json();
    assert_eq!(registered, json["operators"].as_array().unwrap().len());
}

macro_rules! releases {
    ($($test:ident: $version:literal,)*) => {$(
        #[test]
        fn $test() {
            matches_the_generator(Release($version));
        }
    )*};
}

releases! {
    onnx_1_12: "1.12.0",
    onnx_1_15: "1.15.0",
    onnx_1_22: "1.22.0",
    onnx_1_24: "1.24.0",
}
