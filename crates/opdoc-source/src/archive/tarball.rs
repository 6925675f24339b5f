//! A `.tar.gz`, which can only be read from its start.

use rawzip::RangeReader;

use super::{Archive, Entry, Listing, damaged};
use crate::{Content, limits, paths};

pub(super) fn entries(Archive { bytes, length }: Archive) -> Result<Listing, String> {
    let stream = flate2::read::MultiGzDecoder::new(RangeReader::new(bytes, 0..length));
    let mut archive = tar::Archive::new(std::io::Read::take(stream, limits::UNPACKED_STREAM_BYTES));
    let mut listing = Listing::default();
    for entry in archive.entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        let size = entry.size();
        if entry.raw_file_position().saturating_add(size) >= limits::UNPACKED_STREAM_BYTES {
            return Err(format!(
                "it unpacks to more than the limit of {} GiB",
                limits::UNPACKED_STREAM_BYTES >> 30
            ));
        }
        let Some(path) = listing.admit(&entry.path_bytes(), size)? else { continue };
        let kind = entry.header().entry_type();
        if kind.is_symlink() || kind.is_hard_link() {
            let folder = if kind.is_symlink() { paths::parent(&path) } else { "" };
            let target = Entry::link(folder, &entry.link_name_bytes().unwrap_or_default());
            listing.entries.push((path, target));
            continue;
        } else if !kind.is_file() {
            continue;
        }
        let content = if paths::is_binary(&path) {
            "".into()
        } else if size > limits::FILE_BYTES {
            Content::Lazy(Box::new(|| Err(limits::file_too_large())))
        } else {
            Content::Bytes(limits::read_file(entry, size).map_err(damaged)?)
        };
        listing.entries.push((path, Entry::File(content, size)));
    }
    // The checksum is at the very end. What follows it without a header of its own is padding.
    let mut rest = archive.into_inner();
    match std::io::copy(&mut rest, &mut std::io::sink()) {
        Err(error) if rest.get_ref().header().is_some() => Err(damaged(error)),
        _ => Ok(listing),
    }
}
