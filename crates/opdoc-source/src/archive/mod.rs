//! Wheels, zips and `.tar.gz` files, read as folders.

mod tarball;
mod zip;

use std::sync::Arc;

use rawzip::ReaderAt;

pub use self::zip::pack;
use crate::{Content, Files, limits, paths};

/// An archive's bytes, which stay where they are until an entry is read.
pub struct Archive {
    bytes: Arc<dyn ReaderAt + Send + Sync>,
    length: u64,
}

impl From<Vec<u8>> for Archive {
    fn from(bytes: Vec<u8>) -> Self {
        Self { length: bytes.len() as u64, bytes: Arc::new(bytes) }
    }
}

impl TryFrom<std::fs::File> for Archive {
    type Error = std::io::Error;

    fn try_from(file: std::fs::File) -> std::io::Result<Self> {
        Ok(Self { length: file.metadata()?.len(), bytes: Arc::new(rawzip::FileReader::from(file)) })
    }
}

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
pub fn unpack(files: &mut Files, folder: &str, archive: impl Into<Archive>) -> Result<(), String> {
    let (archive, mut magic) = (archive.into(), [0; 2]);
    archive.bytes.read_at(&mut magic, 0).map_err(|error| error.to_string())?;
    let entries = match magic {
        [b'P', b'K'] => zip::entries(archive),
        [0x1f, 0x8b] => tarball::entries(archive),
        _ => Err("it is not a zip, a wheel or a .tar.gz".into()),
    }?;
    for (name, content) in entries {
        files.set_in_tree(folder, &name, content);
    }
    Ok(())
}

type Entries = Vec<(String, Content)>;

/// Counts what an archive would unpack to, against the limits.
#[derive(Default)]
struct Budget {
    files: usize,
    source_bytes: u64,
    /// The last folder that was skipped, with its slash. Most of ONNX's entries lie in one.
    skipped: Option<String>,
}

impl Budget {
    /// The entry's path within the archive, unless it is skipped.
    fn admit(&mut self, name: &[u8], size: u64) -> Result<Option<String>, String> {
        self.files += 1;
        if self.files > limits::FILE_COUNT {
            return Err(limits::too_many_files());
        }
        if name.ends_with(b"/") || self.skipped.as_ref().is_some_and(|it| name.starts_with(it.as_bytes())) {
            return Ok(None);
        }
        let path = paths::join("", &String::from_utf8_lossy(name).replace('\\', "/"));
        if let Some(folder) = paths::skipped_folder(&path) {
            self.skipped = Some(format!("{folder}/"));
            return Ok(None);
        } else if path.starts_with("../") || path.starts_with("__MACOSX/") {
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

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the archive is damaged ({error})")
}
