//! Which rules run, and on which operators.

use opdoc_schema::Operator;
use opdoc_source::nearest;

use crate::{RULES, Rule};

pub struct Selection {
    rules: Vec<&'static str>,
    /// Rules to silence, by a pattern of operators' names.
    excused: Vec<(String, Vec<&'static str>)>,
    pub all_versions: bool,
}

/// The rule of that name, or a message that suggests one.
pub fn rule_named(name: &str) -> Result<&'static Rule, String> {
    RULES.iter().copied().find(|rule| rule.name == name).ok_or_else(|| {
        match nearest(name, RULES.iter().map(|rule| rule.name)) {
            Some(near) => format!("there is no rule `{name}`; did you mean `{near}`?"),
            None => format!("there is no rule `{name}`; `opdoc lint --rules` lists them"),
        }
    })
}

fn resolve(names: &[String]) -> Result<Vec<&'static str>, String> {
    let mut rules = Vec::new();
    for name in names {
        match name.as_str() {
            "all" => rules.extend(RULES.iter().map(|rule| rule.name)),
            name => rules.push(rule_named(name)?.name),
        }
    }
    Ok(rules)
}

impl Default for Selection {
    fn default() -> Self {
        let rules = RULES.iter().filter(|rule| rule.is_default).map(|rule| rule.name).collect();
        Self { rules, excused: Vec::new(), all_versions: false }
    }
}

impl Selection {
    /// The rules of `select` or else the default ones, with those of `extend` and without those of `ignore`.
    pub fn new(select: &[String], extend: &[String], ignore: &[String]) -> Result<Self, String> {
        let mut selection = Self::default();
        if !select.is_empty() {
            selection.rules = resolve(select)?;
        }
        selection.rules.extend(resolve(extend)?);
        let ignored = resolve(ignore)?;
        selection.rules.retain(|rule| !ignored.contains(rule));
        Ok(selection)
    }

    /// Silences `rules` for the operators whose bare or full name matches `pattern`.
    pub fn excuse(&mut self, pattern: &str, rules: &[String]) -> Result<(), String> {
        self.excused.push((pattern.into(), resolve(rules)?));
        Ok(())
    }

    pub fn includes(&self, rule: &str) -> bool {
        self.rules.contains(&rule)
    }

    pub fn allows(&self, rule: &str, operator: &Operator) -> bool {
        let is_named = |pattern| {
            matches_pattern(pattern, &operator.name) || matches_pattern(pattern, &operator.full_name())
        };
        self.includes(rule)
            && !self.excused.iter().any(|(pattern, rules)| rules.contains(&rule) && is_named(pattern))
    }
}

/// Whether `name` is `pattern`, in which `*` stands for any run of characters.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inner = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::matches_pattern;

    #[test]
    fn a_star_is_any_run() {
        assert!(matches_pattern("*", "Relu") && matches_pattern("Re*Gr*t", "ReluGradient"));
        assert!(!matches_pattern("Re*elu", "Relu") && !matches_pattern("Rel", "Relu"));
    }
}
