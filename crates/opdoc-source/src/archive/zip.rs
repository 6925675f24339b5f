//! A zip, whose entries are inflated only when they are first read.

use std::io::{Read, Write};
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::{
    CompressionMethod, MAX_CENTRAL_DIRECTORY_RECORD_SIZE, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipArchiveWriter, ZipLocator, ZipVerification,
};

use super::{Archive, Entry, Listing, damaged};
use crate::{Content, limits, paths};

/// In bytes, as on Linux.
const LONGEST_LINK: u64 = 4096;

pub(super) fn entries(Archive { bytes, length }: Archive) -> Result<Listing, String> {
    let mut buffer = vec![0; MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
    let located = ZipLocator::new().locate_in_reader(bytes, &mut buffer, length);
    let archive = Arc::new(located.map_err(|(_, error)| damaged(error))?);
    let (mut records, mut listing) = (archive.entries(&mut buffer), Listing::default());
    while let Some(record) = records.next_entry().map_err(damaged)? {
        let (place, method) = (record.wayfinder(), record.compression_method());
        let size = place.uncompressed_size_hint();
        let Some(path) = listing.admit(record.file_path().as_bytes(), size)? else { continue };
        let archive = archive.clone();
        let entry = if paths::is_binary(&path) {
            Entry::File("".into(), 0)
        } else if record.flags().is_encrypted() {
            return Err("it is encrypted".into());
        } else if record.mode().is_symlink() && size <= LONGEST_LINK {
            Entry::link(paths::parent(&path), &read(&archive, place, method)?)
        } else {
            Entry::File(Content::Lazy(Box::new(move || read(&archive, place, method))), size)
        };
        listing.entries.push((path, entry));
    }
    if (listing.files as u64) < archive.entries_hint() {
        return Err(damaged("its list of files is cut short"));
    }
    Ok(listing)
}

fn read(
    archive: &ZipArchive<impl ReaderAt>,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
) -> Result<Vec<u8>, String> {
    let (entry, size) = (archive.get_entry(place).map_err(damaged)?, place.uncompressed_size_hint());
    // The limits counted the stated size, so no more than that is trusted.
    let bytes = match method {
        CompressionMethod::STORE => limits::read_file(entry.reader().take(size.saturating_add(1)), size),
        CompressionMethod::DEFLATE => {
            limits::read_file(DeflateDecoder::new(entry.reader()).take(size.saturating_add(1)), size)
        }
        _ => Err(format!("it is compressed by method {method}; opdoc reads only Deflate")),
    }?;
    // rawzip's own checksum does not use the processor's instructions for it.
    let mut crc = flate2::Crc::new();
    crc.update(&bytes);
    let found = ZipVerification { crc: crc.sum(), uncompressed_size: bytes.len() as u64 };
    entry.reader().claim_verifier().valid(found).map_err(damaged)?;
    Ok(bytes)
}

/// Files as a zip.
pub fn pack<'a>(entries: impl Iterator<Item = (&'a str, &'a [u8])>) -> Result<Vec<u8>, String> {
    let write = || -> Result<_, rawzip::Error> {
        let mut archive = ZipArchiveWriter::new(Vec::new());
        for (path, bytes) in entries {
            let (mut entry, config) =
                archive.new_file(path).compression_method(CompressionMethod::DEFLATE).start()?;
            // The zip only goes to the user's own disk, so its size matters less than the wait.
            let mut writer = config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
            writer.write_all(bytes)?;
            let (encoder, descriptor) = writer.finish()?;
            encoder.finish()?;
            entry.finish(descriptor)?;
        }
        archive.finish()
    };
    write().map_err(|error| format!("cannot make a zip: {error}"))
}
