//! Wheels, zips and `.tar.gz` files, read as folders.

use std::io::{Cursor, Read};
use std::sync::Arc;

use crate::{Content, Files, limits, paths};

pub fn is_archive(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".whl", ".zip", ".tar.gz", ".tgz"].iter().any(|suffix| path.ends_with(suffix))
}

pub fn starts_like_one(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..])
}

/// Adds an archive's files below `folder`. After an error, `files` is as it was.
///
/// Binary files are listed with no content, since a compiled module's name is evidence.
pub fn unpack(files: &mut Files, folder: &str, bytes: Vec<u8>) -> Result<(), String> {
    let entries = match bytes.as_slice() {
        [b'P', b'K', ..] => zip_entries(bytes),
        [0x1f, 0x8b, ..] => tar_entries(&bytes),
        _ => Err("it is not a zip, a wheel or a .tar.gz".into()),
    }?;
    for (name, content) in entries {
        files.set_in_tree(folder, &name, content);
    }
    Ok(())
}

/// Counts what an archive would unpack to, against the limits.
#[derive(Default)]
struct Budget {
    files: usize,
    source_bytes: u64,
}

impl Budget {
    /// The entry's path within the archive, unless it is skipped.
    fn admit(&mut self, name: &str, size: u64) -> Result<Option<String>, String> {
        self.files += 1;
        if self.files > limits::FILE_COUNT {
            return Err(limits::too_many_files());
        }
        let path = paths::join("", &name.replace('\\', "/"));
        if name.ends_with('/')
            || path.starts_with("../")
            || path.starts_with("__MACOSX/")
            || paths::is_skipped(&path)
        {
            return Ok(None);
        }
        if !paths::is_binary(&path) && size <= limits::FILE_BYTES {
            self.source_bytes += size;
        }
        if self.source_bytes > limits::UNPACKED_SOURCE_BYTES {
            let limit = limits::UNPACKED_SOURCE_BYTES >> 20;
            return Err(format!("it unpacks to more than the limit of {limit} MiB of source"));
        }
        Ok(Some(path))
    }
}

#[derive(Clone)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the archive is damaged ({error})")
}

fn zip_entries(bytes: Vec<u8>) -> Result<Vec<(String, Content)>, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(SharedBytes(Arc::new(bytes)))).map_err(damaged)?;
    if archive.len() > limits::FILE_COUNT {
        return Err(limits::too_many_files());
    }
    let mut budget = Budget::default();
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        // Most of ONNX's entries are test data, whose headers need not be visited.
        if archive
            .name_for_index(index)
            .is_some_and(|name| name.is_ok_and(|name| paths::is_skipped(&paths::join("", &name))))
        {
            continue;
        }
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let size = entry.size();
        let Some(path) = budget.admit(&String::from_utf8_lossy(entry.name_raw()), size)? else { continue };
        drop(entry);
        let shared = archive.clone();
        let read = move || {
            let mut archive = shared.clone();
            // The budget counted the stated size, so no more than that is trusted.
            limits::read_file(archive.by_index(index).map_err(damaged)?.take(size + 1), size)
        };
        let content = if paths::is_binary(&path) { "".into() } else { Content::Lazy(Box::new(read)) };
        entries.push((path, content));
    }
    Ok(entries)
}

fn tar_entries(bytes: &[u8]) -> Result<Vec<(String, Content)>, String> {
    let mut archive =
        tar::Archive::new(flate2::bufread::MultiGzDecoder::new(bytes).take(limits::UNPACKED_STREAM_BYTES));
    let mut budget = Budget::default();
    let mut entries = Vec::new();
    for entry in archive.entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        let size = entry.size();
        if entry.raw_file_position().saturating_add(size) >= limits::UNPACKED_STREAM_BYTES {
            return Err(format!(
                "it unpacks to more than the limit of {} GiB",
                limits::UNPACKED_STREAM_BYTES >> 30
            ));
        }
        let admitted = budget.admit(&String::from_utf8_lossy(&entry.path_bytes()), size)?;
        let Some(path) = admitted.filter(|_| entry.header().entry_type().is_file()) else { continue };
        let content = if paths::is_binary(&path) {
            "".into()
        } else if size > limits::FILE_BYTES {
            Content::Lazy(Box::new(|| Err(limits::file_too_large())))
        } else {
            Content::Bytes(limits::read_file(entry, size).map_err(damaged)?)
        };
        entries.push((path, content));
    }
    Ok(entries)
}

/// Files as a zip.
pub fn pack<'a>(entries: impl Iterator<Item = (&'a str, &'a [u8])>) -> Result<Vec<u8>, String> {
    let write = || -> zip::result::ZipResult<_> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in entries {
            archive.start_file(path, zip::write::SimpleFileOptions::default())?;
            std::io::Write::write_all(&mut archive, bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    write().map_err(|error| format!("cannot make a zip: {error}"))
}
