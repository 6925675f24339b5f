//! What may stand just outside inline markup.

/// Brackets and quotation marks beyond ASCII, each opener before its closer.
const PAIRS: &str = "«»‘’“”‹›⁅⁆⁽⁾₍₎〈〉❨❩❪❫⟦⟧⟨⟩⟪⟫〈〉《》「」『』【】〔〕〖〗〘〙〚〛（）［］｛｝｟｠｢｣";
/// These open in one language and close in another.
const QUOTES: &str = "«»‘’‚‛“”„‟‹›";

fn is_delimiter(character: char) -> bool {
    matches!(character,
        '¡' | '·' | '¿' | '\u{37e}' | '\u{387}' | '\u{55a}'..='\u{55f}' | '\u{589}' | '\u{58a}' | '\u{5be}'
        | '\u{60c}' | '\u{61b}' | '\u{61f}' | '\u{66a}'..='\u{66d}' | '\u{6d4}' | '\u{964}' | '\u{965}'
        | '\u{2010}'..='\u{2017}' | '\u{2020}'..='\u{2027}' | '\u{2030}'..='\u{2038}' | '\u{203b}'..='\u{203e}'
        | '\u{2041}'..='\u{2043}' | '\u{2047}'..='\u{2051}' | '、'..='〃' | '〜' | '〰' | '゠' | '・'
        | '！'..='＃' | '％'..='＇' | '＊' | '，'..='／' | '：' | '；' | '？' | '＠' | '＼' | '｡' | '､' | '･')
        || QUOTES.contains(character)
}

pub fn may_precede(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '"' | '\'' | '(' | '<' | '[' | '{' | '-' | '/' | ':')
        || !character.is_ascii()
            && (is_delimiter(character) || PAIRS.chars().step_by(2).any(|it| it == character))
}

fn may_follow(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '"' | '\'' | ')' | '>' | ']' | '}' | '-' | '/' | ':' | '\\' | '.' | ',' | ';' | '!' | '?'
        )
        || !character.is_ascii()
            && (is_delimiter(character) || PAIRS.chars().skip(1).step_by(2).any(|it| it == character))
}

/// Whether markup may end just before `rest`.
pub fn may_end(rest: &str) -> bool {
    rest.chars().next().is_none_or(may_follow)
}

/// Whether the two enclose a mark that is only being quoted, as in `"*"` or `(*)`.
pub fn is_pair(open: char, close: char) -> bool {
    matches!((open, close), ('"', '"') | ('\'', '\'') | ('(', ')') | ('<', '>') | ('[', ']') | ('{', '}'))
        || !open.is_ascii()
            && (QUOTES.contains(open) && QUOTES.contains(close)
                || PAIRS
                    .chars()
                    .step_by(2)
                    .zip(PAIRS.chars().skip(1).step_by(2))
                    .any(|pair| pair == (open, close)))
}
