//! The Python domain's own directives: what a signature names, and the scope that it opens.

use crate::{Kind, Name};

/// The current module and class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub module: Option<Name>,
    pub class: Option<Name>,
}

impl Scope {
    /// The module and the class, each empty if there is none.
    pub fn parts(&self) -> [&str; 2] {
        [&self.module, &self.class].map(|it| it.as_deref().unwrap_or_default())
    }

    /// Follows `module` or `currentmodule`.
    pub fn enter_module(&mut self, argument: &str) {
        self.module = Some(argument.trim()).filter(|name| !matches!(*name, "None" | "")).map(Into::into);
    }
}

/// The object type that a hand-written directive registers. `py:` is optional.
pub fn kind_of(directive: &str) -> Option<Kind> {
    Some(match directive.strip_prefix("py:").unwrap_or(directive) {
        "module" => Kind::Module,
        "class" => Kind::Class,
        "exception" => Kind::Exception,
        "function" | "decorator" => Kind::Function,
        "method" | "classmethod" | "staticmethod" | "decoratormethod" => Kind::Method,
        "property" => Kind::Property,
        "attribute" => Kind::Attribute,
        "data" => Kind::Data,
        "type" => Kind::Type,
        _ => return None,
    })
}

/// One signature line, understood.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared<'a> {
    pub module: Option<Name>,
    /// The name within the module, enclosing classes included.
    pub path: String,
    /// What is written before the last name, with its dot.
    pub prefix: &'a str,
    pub name: &'a str,
    /// Type parameters, arguments and return annotation.
    pub rest: &'a str,
    /// The scope within the directive's body.
    pub inner: Scope,
}

impl Declared<'_> {
    pub fn full_name(&self) -> String {
        join(self.module.as_deref().unwrap_or_default(), &self.path)
    }
}

/// Reads a signature. `module` is the directive's `:module:` option. `None` if Sphinx would not index it.
pub fn declare<'a>(
    kind: Kind,
    signature: &'a str,
    module: Option<&str>,
    scope: &Scope,
) -> Option<Declared<'a>> {
    let (dotted, rest) = split_signature(signature)?;
    let (prefix, name) = dotted.split_at(dotted.len() - split(dotted).1.len());
    let (path, own_prefix) = match &scope.class {
        Some(class) => match prefix.strip_prefix(class.as_str()).and_then(|rest| rest.strip_prefix('.')) {
            Some(rest) => (dotted.to_owned(), rest),
            None => (join(class, dotted), prefix),
        },
        None => (dotted.to_owned(), prefix),
    };
    let class = match kind {
        Kind::Class | Kind::Exception => Some(Name::from(&path)),
        _ if own_prefix.is_empty() => scope.class.clone(),
        _ => Some(own_prefix.trim_matches('.').into()),
    };
    let module =
        module.map(str::trim).or(scope.module.as_deref()).filter(|it| !it.is_empty()).map(Name::from);
    Some(Declared { inner: Scope { module: module.clone(), class }, module, path, prefix, name, rest })
}

/// The signatures in a directive's argument, one to a line unless a backslash joins two.
pub fn signatures(argument: &str) -> Vec<String> {
    argument.replace("\\\n", "").lines().map(|line| line.trim().into()).collect()
}

/// A signature's dotted name and what follows it.
pub(crate) fn split_signature(signature: &str) -> Option<(&str, &str)> {
    let signature = signature.trim();
    let end =
        signature.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(signature.len());
    let (dotted, rest) = (&signature[..end], signature[end..].trim_start());
    let has_return = || rest.match_indices(')').any(|(at, _)| rest[at + 1..].trim_start().starts_with("->"));
    let is_valid = match rest.chars().next() {
        None => true,
        Some('(') => rest.ends_with(')') || has_return(),
        Some('[') => rest.ends_with([']', ')']) || has_return(),
        Some(_) => false,
    };
    (is_valid && !dotted.is_empty() && !dotted.ends_with('.')).then_some((dotted, rest))
}

pub fn join(owner: &str, name: &str) -> String {
    let mut joined = String::with_capacity(owner.len() + 1 + name.len());
    for part in [owner, if owner.is_empty() || name.is_empty() { "" } else { "." }, name] {
        joined.push_str(part);
    }
    joined
}

/// A dotted name's owner and its last part.
pub fn split(name: &str) -> (&str, &str) {
    name.bytes().rposition(|byte| byte == b'.').map_or(("", name), |dot| (&name[..dot], &name[dot + 1..]))
}

/// What follows `owner.` in `name`.
pub fn within<'a>(name: &'a str, owner: &str) -> Option<&'a str> {
    name.strip_prefix(owner)?.strip_prefix(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_class_is_merged_and_a_repeated_module_is_not() {
        let name = |signature, class: Option<&str>| {
            let scope = Scope { module: Some("a".into()), class: class.map(Into::into) };
            declare(Kind::Method, signature, None, &scope).map(|it| it.full_name())
        };
        assert_eq!(name("C.m(x) -> int", Some("C")).as_deref(), Some("a.C.m"));
        assert_eq!(name("m", Some("C")).as_deref(), Some("a.C.m"));
        assert_eq!(name("a.f()", None).as_deref(), Some("a.a.f"));
        assert_eq!(name("x + y", None), None);
    }
}
