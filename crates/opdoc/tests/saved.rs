//! Settings, baselines, JSON and Python give the same results however they were saved.

mod support;

use std::fs;

use support::{opdoc, tree};

const FILES: [(&str, &str); 6] = [
    ("opdoc.toml", "# Größe\n[catalogue]\nfront-matter = '''\nÜber\nuns\n'''\n"),
    ("ops.json", "{\n  \"version\": 1,\n  \"operators\": [{ \"name\": \"Blur\", \"doc\": \"Größe.\" }]\n}\n"),
    ("known.json", "{\n  \"version\": 1, \"missing\": [\"tide.größe\"], \"stale\": [], \"empty\": []\n}\n"),
    ("index.rst", ".. automodule:: tide\n"),
    ("tide/__init__.py", "'Tides.'\ndef größe():\n    'Size.'\n"),
    ("step.py", "from tide import größe as size\n\n@size\ndef step():\n    pass\n"),
];

#[test]
fn every_form_reads_as_the_plain_one() {
    for (path, arguments, shown) in [
        ("opdoc.toml", "render ops.json", "Über\nuns"),
        ("ops.json", "render ops.json", "Größe."),
        ("known.json", "coverage --package tide --baseline known.json", "baseline"),
        ("step.py", "decorators step.py --format json", "from tide import größe as size"),
    ] {
        let project = tree(&FILES);
        let text = fs::read_to_string(project.path().join(path)).unwrap();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(to_bytes).collect();
        let forms: [Vec<u8>; 6] = [
            text.clone().into(),
            text.trim_end().into(),
            text.replace('\n', "\r").into(),
            windows.clone().into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for (nth, bytes) in forms.iter().enumerate() {
            fs::write(project.path().join(path), bytes).unwrap();
            let (status, printed, errors) = opdoc(&project, arguments);
            assert!(status == 0 && printed.contains(shown), "{path}, form {nth}: {printed}{errors}");
        }

        let latin1: Vec<u8> = text.chars().map(|it| it as u8).collect();
        fs::write(project.path().join(path), latin1).unwrap();
        let (status, _, errors) = opdoc(&project, arguments);
        assert!(status != 0 && errors.contains("save it as UTF-8"), "{path}: {errors}");
    }
}
