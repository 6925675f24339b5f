use std::any::Any;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use encoding_rs::{Encoding, UTF_8};

use crate::{Diagnostic, FileId, Language, Span, limits};

/// Where a file's bytes come from.
pub enum Content {
    Bytes(Vec<u8>),
    /// Asked of the host on first use, so that a file nobody needs is never read.
    Lazy(Box<dyn Fn() -> Result<Vec<u8>, String> + Send + Sync>),
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Bytes(text.into())
    }
}

/// A place in the forms that people and editors count in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// UTF-16 code units from the start of the text.
    pub utf16: u32,
}

/// One version of one file. An edit replaces it, and with it everything derived from it.
pub struct SourceFile {
    id: FileId,
    path: Arc<str>,
    language: Language,
    is_test: bool,
    content: Mutex<Option<Content>>,
    decoded: OnceLock<Decoded>,
    marks: OnceLock<Vec<Mark>>,
    derived: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

#[derive(Default)]
struct Decoded {
    text: String,
    /// Kept only where they differ from `text`.
    original: Option<Vec<u8>>,
    fault: Option<(String, Range<usize>)>,
}

/// A byte offset whose position is known: the start of each line, and a place every so often within a long one.
#[derive(Clone, Copy)]
struct Mark {
    byte: u32,
    position: Position,
}

impl Mark {
    const SPACING: usize = 1024;

    /// The mark for a later offset on the same line.
    fn moved_to(self, text: &str, byte: usize) -> Self {
        let (passed, mut position) = (&text[self.byte as usize..byte], self.position);
        position.column += passed.chars().count() as u32;
        position.utf16 += utf16_len(passed);
        Self { byte: byte as u32, position }
    }
}

impl SourceFile {
    pub(crate) fn new(
        id: FileId,
        path: Arc<str>,
        language: Language,
        is_test: bool,
        content: Content,
    ) -> Self {
        Self {
            id,
            path,
            language,
            is_test,
            content: Mutex::new(Some(content)),
            decoded: OnceLock::new(),
            marks: OnceLock::new(),
            derived: Mutex::default(),
        }
    }

    /// A file that is in no set, for reading bytes as a reader would.
    pub fn alone(path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(
            FileId::default(),
            path.into(),
            Language::of_path(path),
            false,
            Content::Bytes(bytes.into()),
        )
    }

    pub fn id(&self) -> FileId {
        self.id
    }

    /// Separated by `/`, as the user would write it. An archive counts as a folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Readers go by this, not by the extension: pasted text can be anything.
    pub fn language(&self) -> Language {
        self.language
    }

    /// It came with a tree, among that tree's own tests.
    pub fn is_test(&self) -> bool {
        self.is_test
    }

    /// UTF-8 with `\n` line ends and no BOM. Empty if the file could not be read.
    #[inline]
    pub fn text(&self) -> &str {
        &self.decoded().text
    }

    /// The bytes as they were saved.
    pub fn bytes(&self) -> &[u8] {
        let decoded = self.decoded();
        decoded.original.as_deref().unwrap_or(decoded.text.as_bytes())
    }

    /// Why `text` is not the whole truth. A reader that uses the file reports this.
    pub fn fault(&self) -> Option<Diagnostic> {
        let (message, range) = self.decoded().fault.clone()?;
        Some(Diagnostic::error("unreadable-file", message, self.span(range)))
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.id, range)
    }

    /// Computes a `T` from this file alone, once: this is how parses outlive edits to other files.
    pub fn derived<T: Any + Send + Sync>(&self, compute: impl FnOnce(&Self) -> T) -> Arc<T> {
        let cache = || self.derived.lock().unwrap_or_else(PoisonError::into_inner);
        let find =
            |all: &[Arc<dyn Any + Send + Sync>]| all.iter().find(|it| it.is::<T>())?.clone().downcast().ok();
        if let Some(found) = find(&cache()) {
            return found;
        }
        let value = Arc::new(compute(self));
        let mut all = cache();
        find(&all).unwrap_or_else(|| {
            all.push(value.clone());
            value
        })
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line(&self, offset: u32) -> u32 {
        self.mark_before(offset).position.line
    }

    pub fn position(&self, offset: u32) -> Position {
        let text = self.text();
        self.mark_before(offset).moved_to(text, text.floor_char_boundary(offset as usize)).position
    }

    /// The byte offset of an editor's UTF-16 offset.
    pub fn offset_of_utf16(&self, utf16: u32) -> u32 {
        let marks = self.marks();
        let Mark { mut byte, mut position } =
            marks[marks.partition_point(|it| it.position.utf16 <= utf16) - 1];
        for character in self.text()[byte as usize..].chars() {
            if position.utf16 >= utf16 {
                break;
            }
            byte += character.len_utf8() as u32;
            position.utf16 += character.len_utf16() as u32;
        }
        byte
    }

    fn mark_before(&self, offset: u32) -> Mark {
        let marks = self.marks();
        marks[marks.partition_point(|mark| mark.byte <= offset) - 1]
    }

    fn marks(&self) -> &[Mark] {
        self.marks.get_or_init(|| {
            let (text, mut marks) = (self.text(), Vec::new());
            let mut mark = Mark { byte: 0, position: Position { line: 1, column: 1, utf16: 0 } };
            for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
                marks.push(mark);
                while end - mark.byte as usize > Mark::SPACING {
                    mark = mark.moved_to(text, text.floor_char_boundary(mark.byte as usize + Mark::SPACING));
                    marks.push(mark);
                }
                let utf16 = mark.position.utf16 + utf16_len(&text[mark.byte as usize..end]) + 1;
                mark = Mark {
                    byte: end as u32 + 1,
                    position: Position { line: mark.position.line + 1, column: 1, utf16 },
                };
            }
            marks
        })
    }

    #[inline]
    fn decoded(&self) -> &Decoded {
        self.decoded.get_or_init(|| {
            let bytes = match self.content.lock().unwrap_or_else(PoisonError::into_inner).take() {
                Some(Content::Bytes(bytes)) if bytes.len() as u64 > limits::FILE_BYTES => {
                    Err(limits::file_too_large())
                }
                Some(Content::Bytes(bytes)) => Ok(bytes),
                Some(Content::Lazy(read)) => read(),
                None => Err("an earlier attempt failed".into()),
            };
            bytes.map_or_else(
                |why| Decoded {
                    fault: Some((format!("cannot read this file: {why}"), 0..0)),
                    ..Decoded::default()
                },
                decode,
            )
        })
    }
}

impl std::fmt::Debug for SourceFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.path)
    }
}

fn utf16_len(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }) as u32
}

fn decode(bytes: Vec<u8>) -> Decoded {
    #[cfg(any(feature = "saved-files", not(target_family = "wasm")))]
    let (text, encoding, malformed) = UTF_8.decode(&bytes);
    #[cfg(not(any(feature = "saved-files", not(target_family = "wasm"))))]
    let (text, encoding, malformed) =
        (String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)), UTF_8, false);
    let text =
        if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text };
    let fault = fault_in(&text, encoding, malformed);
    if matches!(text, Cow::Borrowed(same) if same.len() == bytes.len()) {
        return Decoded { text: String::from_utf8(bytes).unwrap_or_default(), original: None, fault };
    }
    Decoded { text: text.into_owned(), original: Some(bytes), fault }
}

fn fault_in(text: &str, encoding: &'static Encoding, malformed: bool) -> Option<(String, Range<usize>)> {
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let message =
            "this file holds NUL bytes: it is binary, or UTF-16 without a byte order mark; save it as UTF-8";
        return Some((message.into(), at..at + 1));
    }
    let at = malformed.then(|| text.find(char::REPLACEMENT_CHARACTER))??;
    let message = format!(
        "this file is not valid {}: it may be in a legacy encoding; save it as UTF-8",
        encoding.name()
    );
    Some((message, at..at + char::REPLACEMENT_CHARACTER.len_utf8()))
}
