//! Web and mail addresses that stand in plain text.

use std::ops::Range;

use super::boundaries::{may_end, may_precede};

const SCHEMES: [&str; 16] = [
    "http", "https", "ftp", "file", "mailto", "news", "nntp", "irc", "ssh", "telnet", "tel", "urn", "ldap",
    "nfs", "gopher", "imap",
];

fn is_uri_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.!~*'()[];/:@&=+$,%\\?#".contains(&byte)
}

fn is_mail_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_!~*'{|}#?^`&=+$%.".contains(&byte)
}

pub fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(user, host)| {
        !user.is_empty() && host.len() > 1 && user.bytes().chain(host.bytes()).all(is_mail_byte)
    })
}

/// The first address in `text` from `from` on.
pub fn find(text: &str, mut from: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    loop {
        let mark = from + memchr::memchr2(b':', b'@', &bytes[from..])?;
        let is_mail = bytes[mark] == b'@';
        let is_head = |byte: &&u8| if is_mail { is_mail_byte(**byte) } else { byte.is_ascii_alphabetic() };
        let earliest = mark - bytes[from..mark].iter().rev().take_while(is_head).count();
        from = mark + 1;
        let opens = |at: &usize| {
            bytes[*at].is_ascii_alphanumeric()
                && text[..*at].chars().next_back().is_none_or(|before| may_precede(before) && before != '/')
        };
        let Some(start) = (earliest..mark).find(opens) else { continue };
        if !is_mail && !SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(&text[start..mark])) {
            continue;
        }
        let is_tail = if is_mail { is_mail_byte } else { is_uri_byte };
        let longest = from + bytes[from..].iter().take_while(|byte| is_tail(**byte)).count();
        let closes = |end: &usize| {
            let last = bytes[end - 1];
            (last.is_ascii_alphanumeric() || b"_~*/=+".contains(&last) || bytes.get(*end) == Some(&b'>'))
                && may_end(&text[*end..])
        };
        match (from + 1 + usize::from(is_mail)..=longest).rfind(closes) {
            Some(end) => return Some(start..end),
            None => from = longest,
        }
    }
}
