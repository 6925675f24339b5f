//! The searches that run over every byte of a page. Those of `str` decode each character on the way.

/// The parts of `text` between its line ends.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

/// Some ASCII characters to look for.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut set = [false; 256];
        while let [first, rest @ ..] = bytes {
            (set[*first as usize], bytes) = (true, rest);
        }
        Self(set)
    }

    /// Where the first of them is.
    pub fn find(&self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() && !self.0[bytes[at] as usize] {
            at += 1;
        }
        (at < bytes.len()).then_some(at)
    }
}
