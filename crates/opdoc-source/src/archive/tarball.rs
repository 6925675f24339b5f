//! A `.tar.gz`, which can only be read from its start.

use rawzip::RangeReader;

use super::{Archive, Budget, Entries, damaged};
use crate::{Content, limits, paths};

pub(super) fn entries(Archive { bytes, length }: Archive) -> Result<Entries, String> {
    let stream = flate2::read::MultiGzDecoder::new(RangeReader::new(bytes, 0..length));
    let mut archive = tar::Archive::new(std::io::Read::take(stream, limits::UNPACKED_STREAM_BYTES));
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
        let admitted = budget.admit(&entry.path_bytes(), size)?;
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
