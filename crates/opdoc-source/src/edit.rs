use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::{Order, SourceFile, Span};

/// Replaces a span of normalised text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// Edits that belong together, under the words that offer them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// The file's bytes after `edits`. Its encoding, BOM and line ends survive, and new lines end as
/// its first one does. Equal edits count once.
pub fn apply_edits(file: &SourceFile, edits: &[Edit]) -> Result<Vec<u8>, String> {
    if let Some(fault) = file.fault() {
        return Err(fault.message);
    }
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.order_by_key(|edit| edit.span);
    edits.dedup();

    let bytes = file.bytes();
    let (encoding, bom) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (saved, _) = encoding.decode_without_bom_handling(&bytes[bom..]);
    let line_end = match saved.find(['\r', '\n']).map(|at| &saved[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    };
    let shortened: Vec<usize> =
        saved.match_indices("\r\n").enumerate().map(|(nth, (at, _))| at - nth).collect();
    let saved_offset = |offset: u32| offset as usize + shortened.partition_point(|at| *at < offset as usize);

    let mut result = String::with_capacity(saved.len());
    let mut done = 0;
    for edit in edits {
        let kept = saved.get(done..saved_offset(edit.span.start)).ok_or("two edits overlap")?;
        result.push_str(kept);
        result.push_str(&edit.text.replace('\n', line_end));
        done = saved_offset(edit.span.end);
    }
    result.push_str(saved.get(done..).ok_or("an edit lies outside the file")?);

    let mut encoded = bytes[..bom].to_vec();
    if encoding == UTF_16LE {
        encoded.extend(result.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        encoded.extend(result.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        encoded.extend(result.bytes());
    }
    Ok(encoded)
}
