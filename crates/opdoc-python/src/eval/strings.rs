//! Strings, as names and docstrings are built from them.

use std::sync::Arc;

use opdoc_source::Text;

use super::{Flow, Stop};
use crate::Program;
use crate::value::*;

/// Stands in a draft for a part that is computed.
const BLANK: &str = "…";
const LENGTH_LIMIT: usize = 1 << 20;

/// Appends a value as `str` would. Returns whether that is exact.
fn append(text: &mut Text, value: &Value) -> bool {
    match value {
        Value::Str(part) | Value::Draft(part) => text.push(part),
        Value::Int(number) => text.push_str(&number.to_string()),
        _ => text.push_str(BLANK),
    }
    matches!(value, Value::Str(_) | Value::Int(_))
}

impl Program {
    pub(super) fn charged(&mut self, text: Text, is_exact: bool) -> Flow {
        self.budget.spend(text.len() / 32 + text.pieces().len())?;
        Ok(if is_exact { Value::Str(Arc::new(text)) } else { Value::Draft(Arc::new(text)) })
    }

    pub(super) fn concatenate(&mut self, parts: &[Value]) -> Flow {
        let (mut text, mut is_exact) = (Text::default(), true);
        for part in parts {
            is_exact &= append(&mut text, part);
            if text.len() > LENGTH_LIMIT {
                return Err(Stop::GiveUp);
            }
        }
        self.charged(text, is_exact)
    }

    /// `template % values`.
    pub(super) fn interpolate(&mut self, template: &Text, values: &Value, is_exact: bool) -> Flow {
        let mut positional = match self.kind(values) {
            Some(Kind::Sequence { kind: SequenceKind::Tuple, .. }) => self.items(values)?.0,
            _ => vec![values.clone()],
        }
        .into_iter();
        self.fill(template, is_exact, '%', |program, rest| {
            let key = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).map(|(key, _)| key);
            let spec = key.map_or(0, |key| key.len() + 2);
            let len = spec + rest[spec..].find(|c: char| c.is_ascii_alphabetic())? + 1;
            let value = match key {
                Some(key) => program.item(values, &Value::string(key)).ok(),
                None => positional.next(),
            };
            Some((len, value.filter(|_| matches!(&rest[spec..len], "s" | "d"))))
        })
    }

    /// Replaces each field that starts with `mark`. `field` gives its length after the mark, and its value.
    fn fill(
        &mut self,
        template: &Text,
        is_exact: bool,
        mark: char,
        mut field: impl FnMut(&mut Self, &str) -> Option<(usize, Option<Value>)>,
    ) -> Flow {
        let literal = |range| {
            let text = template.slice(range);
            Value::string(if mark == '{' { text.replace("}}", &"}".into()) } else { text })
        };
        let (mut parts, mut done) = (Vec::new(), 0);
        while let Some(at) = template[done..].find(mark).map(|at| done + at) {
            parts.push(literal(done..at));
            let rest = &template[at + 1..];
            let (len, value) = match rest.starts_with(mark) {
                true => (1, Some(Value::string(mark.to_string()))),
                false => field(self, rest).unwrap_or((rest.len(), None)),
            };
            done = at + 1 + len;
            parts.push(
                value
                    .filter(|it| it.text().is_some() || matches!(it, Value::Int(_)))
                    .unwrap_or_else(|| Value::Draft(Arc::new(template.slice(at..done)))),
            );
        }
        parts.push(literal(done..template.len()));
        if !is_exact {
            parts.push(Value::Draft(Arc::default()));
        }
        self.concatenate(&parts)
    }

    pub(super) fn string_method(&mut self, receiver: &Value, name: &str, arguments: &Arguments) -> Flow {
        let Some(text) = receiver.text() else { return Ok(Value::Data) };
        self.budget.spend(text.len() / 256)?;
        let is_exact = receiver.as_str().is_some();
        let first = arguments.positional.first();
        let word = first.and_then(Value::as_str);
        let part = |part: &str| text.slice(text.range_of(part));
        let trimmed = |c: char| word.map_or(c.is_whitespace(), |set| set.contains(c));
        let result = match (name, word) {
            ("format", _) => {
                let mut next = 0..;
                return self.fill(text, is_exact, '{', |_, rest| {
                    let (key, _) = rest.split_once('}')?;
                    let index = if key.is_empty() { next.next() } else { key.parse().ok() };
                    Some((key.len() + 1, arguments.get(index.unwrap_or(usize::MAX), key).cloned()))
                });
            }
            ("join", _) => {
                let (items, is_partial) = self.items(&arguments.at(0))?;
                let items = items.into_iter().chain(is_partial.then_some(Value::Unknown));
                let parts: Vec<Value> = items.flat_map(|item| [receiver.clone(), item]).skip(1).collect();
                return self.concatenate(&parts);
            }
            ("startswith" | "endswith", _) if is_exact => {
                let (options, is_partial) = if word.is_some() {
                    (vec![arguments.at(0)], false)
                } else {
                    self.items(&arguments.at(0))?
                };
                let fits =
                    |it: &str| if name == "startswith" { text.starts_with(it) } else { text.ends_with(it) };
                let is_match = options.iter().filter_map(Value::as_str).any(fits);
                return Ok((is_match || !is_partial).then_some(is_match).into());
            }
            ("isupper", _) if is_exact => {
                return Ok(Value::Bool(
                    text.chars().any(char::is_uppercase) && !text.chars().any(char::is_lowercase),
                ));
            }
            ("split" | "rsplit" | "splitlines" | "partition" | "rpartition", _) => {
                let pieces = split(text, name, arguments).filter(|_| is_exact);
                let Some(pieces) = pieces else {
                    return Ok(self.sequence(SequenceKind::List, vec![Value::Draft(text.clone())], true));
                };
                self.budget.spend(pieces.len())?;
                let pieces = pieces.into_iter().map(|it| Value::string(part(it))).collect();
                return Ok(self.sequence(SequenceKind::List, pieces, false));
            }
            ("strip", _) => part(text.trim_matches(trimmed)),
            ("lstrip", _) => part(text.trim_start_matches(trimmed)),
            ("rstrip", _) => part(text.trim_end_matches(trimmed)),
            ("removeprefix", Some(word)) => part(text.strip_prefix(word).unwrap_or(text)),
            ("removesuffix", Some(word)) => part(text.strip_suffix(word).unwrap_or(text)),
            ("lower", _) => text.to_lowercase().into(),
            ("upper", _) => text.to_uppercase().into(),
            ("replace", Some(word))
                if !word.is_empty()
                    && let Value::Str(with) = arguments.at(1) =>
            {
                self.budget.spend(text.matches(word).count().saturating_mul(with.len() + 32) / 32)?;
                text.replace(word, &with)
            }
            _ if name.starts_with("is")
                || matches!(name, "find" | "rfind" | "index" | "count" | "encode") =>
            {
                return Ok(Value::Data);
            }
            ("startswith" | "endswith", _) => return Ok(Value::Data),
            _ => return Ok(Value::Draft(text.clone())),
        };
        self.charged(result, is_exact)
    }
}

fn split<'a>(text: &'a str, method: &str, arguments: &Arguments) -> Option<Vec<&'a str>> {
    let count = match arguments.get(1, "maxsplit") {
        Some(Value::Int(most)) => usize::try_from(*most).map_or(usize::MAX, |most| most.saturating_add(1)),
        Some(_) => return None,
        None => usize::MAX,
    };
    let around = |at: usize, len: usize| vec![&text[..at], &text[at..at + len], &text[at + len..]];
    Some(match (method, arguments.get(0, "sep")) {
        ("splitlines", None) => text.lines().collect(),
        ("split", None) if count == usize::MAX => text.split_whitespace().collect(),
        ("split", Some(Value::Str(by))) => text.splitn(count, by.as_str()).collect(),
        ("rsplit", Some(Value::Str(by))) => {
            text.rsplitn(count, by.as_str()).collect::<Vec<_>>().into_iter().rev().collect()
        }
        ("partition", Some(Value::Str(by))) => {
            text.find(by.as_str()).map_or(around(text.len(), 0), |at| around(at, by.len()))
        }
        ("rpartition", Some(Value::Str(by))) => {
            text.rfind(by.as_str()).map_or(around(0, 0), |at| around(at, by.len()))
        }
        _ => return None,
    })
}
