//! The values of number, character and string literals.

use opdoc_source::{Span, Text};

use crate::number::{IntType, Number};

pub fn number(spelling: &str) -> Result<Number, String> {
    let text = spelling.replace('\'', "").to_ascii_lowercase();
    let unsupported = || format!("`{spelling}` is not a number that opdoc reads");
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        _ if text.contains(['.', 'e']) => {
            let parsed = match text.strip_suffix('f') {
                Some(digits) => digits.parse().map(Number::Float),
                None => text.parse().map(Number::Double),
            };
            return parsed.map_err(|_| unsupported());
        }
        [b'0', ..] => (8, text.as_str()),
        _ => (10, text.as_str()),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'l']).len());
    let value = i128::from(u64::from_str_radix(digits, radix).map_err(|_| unsupported())?);
    let allows = |ty: &IntType| {
        let sign_fits = if suffix.contains('u') { !ty.signed } else { ty.signed || radix != 10 };
        sign_fits && (ty.bits == 64 || !suffix.contains('l')) && ty.holds(value)
    };
    let ty = [IntType::INT, IntType::UNSIGNED, IntType::LONG, IntType::SIZE].into_iter().find(allows);
    Ok(Number::Int(value, ty.ok_or_else(unsupported)?))
}

pub fn character(spelling: &str) -> Result<Number, String> {
    let inner = spelling.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or_default();
    let mut bytes = Vec::new();
    let length = if inner.starts_with('\\') { escape(inner, &mut bytes)? } else { inner.len() };
    match (bytes.as_slice(), inner.as_bytes()) {
        (&[byte], _) | (&[], &[byte]) if length == inner.len() => Ok(Number::char(byte)),
        _ => Err(format!("{spelling} is not a plain one-byte character")),
    }
}

/// A string literal's text. `span` is where it stands; only if it is `written` there do its parts map one to one.
pub fn string(spelling: &str, span: Span, written: bool) -> Result<Text, String> {
    let (prefix, quoted) = spelling.split_once('"').unwrap_or_default();
    let part = |start: usize, length: usize| match written {
        true => Span::new(span.file, span.start as usize + start..span.start as usize + start + length),
        false => span,
    };
    let mut at = prefix.len() + 1;
    match prefix {
        "R" | "u8R" => {
            let fence = quoted.find('(').unwrap_or_default() + 1;
            let body = &quoted[fence..quoted.len() - fence - 1];
            return Ok(Text::written(body, part(at + fence, body.len())));
        }
        "" | "u8" => {}
        _ => return Err("wide string literals are not supported".into()),
    }
    let end = spelling.len() - 1;
    let mut text = Text::with_capacity(end - at, 1);
    loop {
        let plain = &spelling
            [at..memchr::memchr(b'\\', &spelling.as_bytes()[at..end]).map_or(end, |length| at + length)];
        text.push_written(plain, part(at, plain.len()));
        at += plain.len();
        // Escapes in a row may together spell one UTF-8 character.
        let (start, mut bytes) = (at, Vec::new());
        while spelling[at..end].starts_with('\\') {
            at += escape(&spelling[at..end], &mut bytes)?;
        }
        if at > start {
            let escaped = str::from_utf8(&bytes).map_err(|_| "these escapes are not UTF-8")?;
            text.push_written(escaped, part(start, at - start));
        }
        if at >= end {
            return Ok(text);
        }
    }
}

/// Decodes the escape that `text` starts with, and returns its length.
fn escape(text: &str, bytes: &mut Vec<u8>) -> Result<usize, String> {
    let digits = |from: usize, radix: u32, most: usize| {
        let count = text[from..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let value = u32::from_str_radix(&text[from..from + count], radix);
        value.map(|value| (value, from + count)).map_err(|_| "this escape is malformed".to_owned())
    };
    let letter = text[1..].chars().next().ok_or("this escape is malformed")?;
    let (value, length) = match letter {
        '\n' => return Ok(2),
        '0'..='7' => digits(1, 8, 3)?,
        'x' => digits(2, 16, usize::MAX)?,
        'u' | 'U' => {
            let (value, length) = digits(2, 16, if letter == 'u' { 4 } else { 8 })?;
            bytes.extend(char::from_u32(value).ok_or("this escape names no character")?.to_string().bytes());
            return Ok(length);
        }
        'a' => (7, 2),
        'b' => (8, 2),
        't' => (9, 2),
        'n' => (10, 2),
        'v' => (11, 2),
        'f' => (12, 2),
        'r' => (13, 2),
        'e' | 'E' => (27, 2),
        // Compilers warn of an unknown escape and keep its character.
        _ => {
            bytes.extend(letter.to_string().bytes());
            return Ok(1 + letter.len_utf8());
        }
    };
    bytes.push(u8::try_from(value).map_err(|_| "this escape does not fit in a byte")?);
    Ok(length)
}
