//! Limits on what is read. Each is far above what real projects need; `docs/limits.md` lists them.

/// Bytes in one source file.
pub const FILE_BYTES: u64 = 32 << 20;
/// Files in one workspace or archive.
pub const FILE_COUNT: usize = 200_000;
/// Bytes of source text in one archive, once unpacked.
pub const UNPACKED_SOURCE_BYTES: u64 = 512 << 20;
/// Bytes in a `.tar.gz` once unpacked, binaries included: they must be inflated to be skipped.
pub const UNPACKED_STREAM_BYTES: u64 = 2 << 30;

pub(crate) fn file_too_large() -> String {
    format!("it is larger than the limit of {} MiB for one file", FILE_BYTES >> 20)
}

pub fn too_many_files() -> String {
    format!("it holds more than the limit of {FILE_COUNT} files")
}

/// Reads one source file, stopping just past the limit so that an endless stream is refused too.
pub fn read_file(reader: impl std::io::Read, expected: u64) -> Result<Vec<u8>, String> {
    use std::io::Read;
    if expected > FILE_BYTES {
        return Err(file_too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader.take(FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > FILE_BYTES { Err(file_too_large()) } else { Ok(bytes) }
}
