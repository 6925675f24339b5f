//! Wheels, zips and `.tar.gz` files, read as folders.

mod tarball;
mod zip;

use std::cell::LazyCell;
use std::collections::HashMap;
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
    let mut listing = match magic {
        [b'P', b'K'] => zip::entries(archive),
        [0x1f, 0x8b] => tarball::entries(archive),
        _ => Err("it is not a zip, a wheel or a .tar.gz".into()),
    }?;
    let links = listing.follow_links()?;
    for (path, entry) in listing.entries {
        if let Entry::File(content, _) = entry {
            files.set_in_tree(folder, &path, content);
        }
    }
    for (path, target) in links {
        let target = target.and_then(|target| files.find(&paths::join(folder, &target)).cloned());
        let read = move || match &target {
            Some(file) if file.bytes().is_empty() => {
                file.fault().map_or(Ok(Vec::new()), |_| Err(UNREADABLE_TARGET.into()))
            }
            Some(file) => Ok(file.bytes().to_vec()),
            None => Err(UNREADABLE_TARGET.into()),
        };
        files.set_in_tree(folder, &path, Content::Lazy(Box::new(read)));
    }
    Ok(())
}

const UNREADABLE_TARGET: &str = "it is a link, and what it leads to cannot be read from the archive";
const LINKS_IN_A_ROW: usize = 8;

enum Entry {
    /// With its stated size.
    File(Content, u64),
    /// The path that it leads to.
    Link(String),
}

impl Entry {
    fn link(folder: &str, target: &[u8]) -> Self {
        let target = String::from_utf8_lossy(target);
        Self::Link(if target.starts_with('/') { target.into() } else { paths::join(folder, &target) })
    }
}

/// An archive's entries, and what they would unpack to, against the limits.
#[derive(Default)]
struct Listing {
    entries: Vec<(String, Entry)>,
    files: usize,
    source_bytes: u64,
    /// The last folder that was skipped, with its slash. Most of ONNX's entries lie in one.
    skipped: Option<String>,
}

impl Listing {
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
        count(&mut self.source_bytes, &path, size)?;
        Ok(Some(path))
    }

    /// Each link's path, and that of the file at its end. One with no extension that ends at none is to a folder.
    fn follow_links(&mut self) -> Result<Vec<(String, Option<String>)>, String> {
        let by_path = LazyCell::new(|| {
            self.entries.iter().map(|(path, entry)| (path, entry)).collect::<HashMap<_, _>>()
        });
        let mut links = Vec::new();
        for (path, entry) in self.entries.iter().filter(|(_, entry)| matches!(entry, Entry::Link(_))) {
            let chain = std::iter::successors(Some((path, entry)), |(_, entry)| match entry {
                Entry::Link(target) => Some((target, *by_path.get(target)?)),
                Entry::File(..) => None,
            });
            match chain.take(LINKS_IN_A_ROW + 1).last() {
                Some((end, Entry::File(_, size))) if !paths::is_binary(end) || paths::is_binary(path) => {
                    count(&mut self.source_bytes, end, *size)?;
                    links.push((path.clone(), Some(end.clone())));
                }
                _ if paths::extension(path).is_empty() => {}
                _ => links.push((path.clone(), None)),
            }
        }
        Ok(links)
    }
}

fn count(source_bytes: &mut u64, path: &str, size: u64) -> Result<(), String> {
    if !paths::is_binary(path) && size <= limits::FILE_BYTES {
        *source_bytes += size;
    }
    if *source_bytes > limits::UNPACKED_SOURCE_BYTES {
        let limit = limits::UNPACKED_SOURCE_BYTES >> 20;
        return Err(format!("it unpacks to more than the limit of {limit} MiB of source"));
    }
    Ok(())
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the archive is damaged ({error})")
}
