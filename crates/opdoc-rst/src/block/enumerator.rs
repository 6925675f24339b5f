//! The numbers, letters and numerals that open the items of an enumerated list.

use super::markers::spaced;

#[derive(Clone, Copy, PartialEq)]
pub struct Enumerator<'a> {
    label: &'a str,
    /// What stands before and after the label.
    format: (&'static str, char),
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sequence {
    Auto,
    Arabic,
    Alpha { upper: bool },
    Roman { upper: bool },
}

impl<'a> Enumerator<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let open = if line.starts_with('(') { "(" } else { "" };
        let rest = &line[open.len()..];
        let end = rest.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'#')?;
        let close =
            rest[end..].chars().next().filter(|close| *close == ')' || *close == '.' && open.is_empty())?;
        let length = spaced(line, open.len() + end + 1)?;
        let enumerator = Self { label: &rest[..end], format: (open, close), length };
        enumerator.sequence(None).map(|_| enumerator)
    }

    pub fn has_format_of(&self, other: &Self) -> bool {
        self.format == other.format
    }

    /// `i` is a numeral unless letters are expected; `v` is a letter unless numerals are.
    pub fn sequence(&self, expected: Option<Sequence>) -> Option<Sequence> {
        let upper = self.label.bytes().next()?.is_ascii_uppercase();
        let only = |allowed: &[u8]| self.label.bytes().all(|byte| allowed.contains(&byte));
        let fits = |sequence: &Sequence| match *sequence {
            Sequence::Auto => self.label == "#",
            Sequence::Arabic => only(b"0123456789"),
            Sequence::Alpha { upper: case } => {
                case == upper && matches!(self.label.as_bytes(), [letter] if letter.is_ascii_alphabetic())
            }
            Sequence::Roman { upper } => only(if upper { b"IVXLCDM" } else { b"ivxlcdm" }),
        };
        let one =
            (expected.is_none() && self.label.eq_ignore_ascii_case("i")).then_some(Sequence::Roman { upper });
        let all = [Sequence::Auto, Sequence::Arabic, Sequence::Alpha { upper }, Sequence::Roman { upper }];
        expected.into_iter().chain(one).chain(all).find(fits)
    }

    pub fn ordinal(&self, sequence: Sequence) -> Option<u32> {
        match sequence {
            Sequence::Auto => Some(1),
            Sequence::Arabic => self.label.parse().ok().filter(|number| *number < u32::MAX),
            Sequence::Alpha { .. } => Some(u32::from(self.label.as_bytes()[0] & 0x1f)),
            Sequence::Roman { .. } => roman(&self.label.to_ascii_uppercase()),
        }
    }

    /// Whether a line that directly follows this item's first opens the next item.
    pub fn is_followed_by(&self, line: &str, sequence: Sequence) -> bool {
        Enumerator::parse(line).is_some_and(|next| {
            let counts_on = sequence != Sequence::Auto
                && next.sequence(Some(sequence)) == Some(sequence)
                && next.ordinal(sequence) == self.ordinal(sequence).map(|ordinal| ordinal + 1);
            next.format == self.format && next.length < line.len() && (next.label == "#" || counts_on)
        })
    }
}

/// The value of a numeral in its one correct spelling.
fn roman(numeral: &str) -> Option<u32> {
    const PLACES: [(u32, [&str; 9]); 3] = [
        (100, ["C", "CC", "CCC", "CD", "D", "DC", "DCC", "DCCC", "CM"]),
        (10, ["X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"]),
        (1, ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]),
    ];
    let mut rest = numeral.trim_start_matches('M');
    let thousands = Some(numeral.len() - rest.len()).filter(|count| *count <= 4)?;
    let mut value = 1000 * thousands as u32;
    for (unit, digits) in PLACES {
        if let Some(digit) = digits.iter().rposition(|digit| rest.starts_with(digit)) {
            value += unit * (digit as u32 + 1);
            rest = &rest[digits[digit].len()..];
        }
    }
    rest.is_empty().then_some(value)
}
