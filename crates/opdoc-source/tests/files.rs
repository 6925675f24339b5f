use std::io::Write;

use opdoc_source::{Content, Edit, Files, Span, Text, apply_edits, archive, limits};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn one(bytes: Vec<u8>) -> std::sync::Arc<opdoc_source::SourceFile> {
    let mut files = Files::default();
    let id = files.set("a.cc", Content::Bytes(bytes));
    files[id].clone()
}

/// `text` in each of the ways that editors save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.replace('\n', "\r\n").into(),
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edit_keeps_the_way_a_file_was_saved([before, old, after, new] in prop::array::uniform4("[aé😀\n]{0,6}")) {
        let (from, to) = (format!("\n{before}{old}{after}"), format!("\n{before}{new}{after}"));
        for (saved, expected) in as_saved(&from).into_iter().zip(as_saved(&to)) {
            let file = one(saved);
            prop_assert_eq!(file.text(), &from);
            let span = file.span(1 + before.len()..1 + before.len() + old.len());
            prop_assert_eq!(apply_edits(&file, &[Edit { span, text: new.clone() }]), Ok(expected));
        }
    }

    #[test]
    fn positions_count_as_editors_do(text in "[aé😀\n]{0,20}") {
        let file = one(text.clone().into());
        for (offset, _) in text.char_indices() {
            let (position, before) = (file.position(offset as u32), &text[..offset]);
            prop_assert_eq!(position.utf16 as usize, before.encode_utf16().count());
            prop_assert_eq!(position.line as usize, before.split('\n').count());
            prop_assert_eq!(file.offset_of_utf16(position.utf16), offset as u32);
        }
    }

    #[test]
    fn replaced_text_still_leads_to_its_source(source in "[abé]{0,20}", from in "[ab]{1,2}") {
        let whole = format!("{source}XY");
        let span = |range| Span::new(Default::default(), range);
        let replaced = Text::written(&source, span(0..source.len())).replace(&from, &Text::written("XY", span(source.len()..whole.len())));
        prop_assert_eq!(replaced.as_str(), source.replace(&from, "XY"));
        prop_assert_eq!(replaced.pieces().iter().map(|piece| &whole[piece.span.range()]).collect::<String>(), replaced.as_str());
    }
}

#[test]
fn an_ambiguous_file_names_the_cause_and_is_never_edited() {
    for (bytes, cause) in [(b"caf\xe9".to_vec(), "legacy encoding"), (b"a\0b\0".to_vec(), "UTF-16 without")] {
        assert!(apply_edits(&one(bytes), &[]).unwrap_err().contains(cause));
    }
    let huge = one(vec![b'a'; limits::FILE_BYTES as usize + 1]);
    assert!(huge.fault().unwrap().message.contains("limit of 32 MiB"));
}

fn tar_gz(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, path, *bytes).unwrap();
    }
    let mut encoder = tar.into_inner().unwrap();
    encoder.flush().unwrap();
    encoder.finish().unwrap()
}

#[test]
fn archives_are_folders() {
    let entries: [(&str, &[u8]); 4] =
        [("p/a.cc", b"a"), ("p/test/b.cc", b"b"), ("p/.git/c", b"c"), ("p/d.so", b"\0")];
    for bytes in [archive::pack(entries.into_iter()).unwrap(), tar_gz(&entries)] {
        let mut files = Files::default();
        assert!(
            archive::unpack(&mut files, "x", bytes[..bytes.len() / 2].to_vec())
                .unwrap_err()
                .contains("damaged")
        );
        archive::unpack(&mut files, "test/x", bytes).unwrap();
        let listed: Vec<_> = files.iter().map(|file| (file.path(), file.text(), file.is_test())).collect();
        assert_eq!(
            listed,
            [("test/x/p/a.cc", "a", false), ("test/x/p/d.so", "", false), ("test/x/p/test/b.cc", "b", true)]
        );
    }
}

#[test]
fn an_entry_cannot_leave_its_archive() {
    let mut files = Files::default();
    let mut bytes = archive::pack([("up/a.cc", &b"a"[..])].into_iter()).unwrap();
    while let Some(at) = bytes.windows(3).position(|name| name == b"up/") {
        bytes[at..at + 2].copy_from_slice(b"..");
    }
    archive::unpack(&mut files, "x", bytes).unwrap();
    assert_eq!(files.iter().count(), 0);
}

#[test]
fn a_damaged_entry_is_a_fault_of_that_file() {
    let mut bytes = archive::pack([("a.cc", &b"int one = 1;"[..])].into_iter()).unwrap();
    let directory = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[directory + 16] ^= 1;
    let mut files = Files::default();
    archive::unpack(&mut files, "", bytes).unwrap();
    assert!(files.find("a.cc").unwrap().fault().unwrap().message.contains("damaged"));
}

#[test]
fn positions_hold_far_into_a_long_line() {
    let text = format!("a\n{}\nb", "aé😀".repeat(500));
    let file = one(text.clone().into());
    for (offset, _) in text.char_indices() {
        let (position, before) = (file.position(offset as u32), &text[..offset]);
        assert_eq!(position.line as usize, before.split('\n').count());
        assert_eq!(position.column as usize, before.rsplit('\n').next().unwrap().chars().count() + 1);
        assert_eq!(position.utf16 as usize, before.encode_utf16().count());
        assert_eq!(file.offset_of_utf16(position.utf16), offset as u32);
    }
}

#[test]
fn a_tarball_is_checked_to_its_end_but_may_be_padded() {
    let whole = tar_gz(&[("a.cc", b"int one = 1;")]);
    let unpack = |bytes: Vec<u8>| archive::unpack(&mut Files::default(), "", bytes);
    for padding in [3, 5000] {
        assert_eq!(unpack([whole.clone(), vec![0; padding]].concat()), Ok(()));
    }
    let mut wrong_checksum = whole.clone();
    wrong_checksum[whole.len() - 8] ^= 1;
    for bytes in [wrong_checksum, whole[..whole.len() - 3].to_vec()] {
        assert!(unpack(bytes).unwrap_err().contains("damaged"));
    }
}

#[test]
fn links_in_an_archive_are_followed_within_it() {
    use tar::EntryType::{Link, Symlink};
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    let mut header = tar::Header::new_gnu();
    for (kind, path, target) in [
        (Symlink, "d/soft.cc", "../hard.cc"),
        (Link, "hard.cc", "d/real.txt"),
        (Symlink, "out.cc", "/d/real.txt"),
        (Symlink, "loop.cc", "loop.cc"),
        (Symlink, "folder", "d"),
    ] {
        header.set_entry_type(kind);
        header.set_size(0);
        tar.append_link(&mut header, path, target).unwrap();
    }
    let mut header = tar::Header::new_gnu();
    header.set_size(4);
    tar.append_data(&mut header, "d/real.txt", &b"text"[..]).unwrap();
    let mut files = Files::default();
    archive::unpack(&mut files, "x", tar.into_inner().unwrap().finish().unwrap()).unwrap();
    let read: Vec<_> =
        files.iter().map(|file| (file.path(), file.fault().map_or(file.text(), |_| "fault"))).collect();
    assert_eq!(
        read,
        [
            ("x/d/real.txt", "text"),
            ("x/d/soft.cc", "text"),
            ("x/hard.cc", "text"),
            ("x/loop.cc", "fault"),
            ("x/out.cc", "fault")
        ]
    );
}
