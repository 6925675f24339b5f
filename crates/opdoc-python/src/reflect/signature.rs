//! Signatures, bases and values, as text.

use opdoc_source::Span;

use super::Nature;
use crate::Program;
use crate::code::{Expr, FunctionCode, Name, ParameterKind};
use crate::value::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    /// Each with its annotation and default, `/` and `*` among them.
    pub parameters: Vec<String>,
    pub returns: Option<String>,
    /// The names and annotations of the parameters that have one.
    pub types: Vec<(String, String)>,
}

impl std::fmt::Display for Signature {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "({})", self.parameters.join(", "))?;
        self.returns.iter().try_for_each(|returns| write!(formatter, " -> {returns}"))
    }
}

impl Program {
    /// A function's or a constructor's signature, or one for each overload. `is_method` drops the receiver.
    pub fn signatures(&mut self, value: &Value, is_method: bool, with_types: bool) -> Vec<Signature> {
        let value = self.declaration(value).unwrap_or_else(|| value.clone());
        let is_class = self.plain_nature(&value) == Nature::Class;
        let (function, has_receiver) = match (value.id(), self.kind(&value)) {
            (Some(class), _) if is_class => {
                let is_written =
                    |name: &&str| self.holder(class, name).is_some_and(|it| !self.is_standard(it));
                let Some(name) = ["__new__", "__init__"].into_iter().find(is_written) else {
                    return Vec::new();
                };
                let Some(holder) = self.holder(class, name) else { return Vec::new() };
                if self[holder].names.get(name).is_some_and(|it| it.how == How::Generated) {
                    return vec![self.signature_of_fields(holder, with_types)];
                }
                (self.resolve(holder, name).unwrap_or(Value::Unknown), true)
            }
            (_, Some(Kind::Wrapped { is_static, .. })) => (value.clone(), !is_static),
            (_, Some(Kind::Bound { .. })) => (value.clone(), true),
            (_, Some(Kind::Partial { callee, arguments })) => {
                (callee.clone(), is_method || !arguments.positional.is_empty())
            }
            _ => (value.clone(), is_method),
        };
        let Some(Kind::Function(function)) = self.kind(&self.unwrap(&function)) else { return Vec::new() };
        let overloads = if with_types { &function.overloads[..] } else { &[] };
        let codes = if overloads.is_empty() { std::slice::from_ref(&function.code) } else { overloads };
        let signature = |code| {
            let signature = self.signature_of_code(code, function, has_receiver, with_types);
            Signature { returns: signature.returns.filter(|_| !is_class), ..signature }
        };
        codes.iter().map(|code| signature(code)).collect()
    }

    fn signature_of_code(
        &self,
        code: &FunctionCode,
        actual: &Function,
        has_receiver: bool,
        with_types: bool,
    ) -> Signature {
        use ParameterKind::*;
        let skip = has_receiver
            && code.parameters.first().is_some_and(|it| matches!(it.kind, PositionalOnly | Ordinary));
        let (mut parameters, mut last) = (Vec::new(), None);
        for parameter in code.parameters.iter().skip(skip.into()) {
            if last == Some(PositionalOnly) && parameter.kind != PositionalOnly {
                parameters.push("/".into());
            }
            if parameter.kind == KeywordOnly && !matches!(last, Some(KeywordOnly | Rest)) {
                parameters.push("*".into());
            }
            last = Some(parameter.kind);
            let stars = match parameter.kind {
                Rest => "*",
                Keywords => "**",
                _ => "",
            };
            // An overload's `...` stands for the implementation's default.
            let real = actual
                .code
                .parameters
                .iter()
                .find(|it| it.name == parameter.name)
                .and_then(|it| it.default.as_ref());
            let default = parameter
                .default
                .as_ref()
                .map(|own| real.filter(|_| self.files().slice(own.1) == "...").unwrap_or(own));
            let default = default.map(|(expression, span)| {
                let constant = match expression {
                    Expr::Constant(value) => Some(value),
                    Expr::Name(name) => self.own(actual.module, name),
                    _ => None,
                };
                constant.and_then(repr).unwrap_or_else(|| self.source_text(*span))
            });
            let annotation = parameter.annotation.filter(|_| with_types);
            parameters.push(self.parameter_text(&format!("{stars}{}", parameter.name), annotation, default));
        }
        if last == Some(PositionalOnly) {
            parameters.push("/".into());
        }
        let types = code
            .parameters
            .iter()
            .skip(skip.into())
            .filter_map(|it| Some((it.name.to_string(), self.annotation_text(it.annotation?))));
        Signature {
            parameters,
            types: types.collect(),
            returns: code.returns.filter(|_| with_types).map(|span| self.annotation_text(span)),
        }
    }

    fn signature_of_fields(&self, class: Id, with_types: bool) -> Signature {
        let fields = self.class(class).and_then(|class| class.fields.as_deref()).unwrap_or_default();
        let parameters = fields.iter().map(|field| {
            let default = field.default.as_ref().map(|value| repr(value).unwrap_or_else(|| "...".into()));
            self.parameter_text(&field.name, field.annotation.filter(|_| with_types), default)
        });
        let types =
            fields.iter().filter_map(|it| Some((it.name.to_string(), self.annotation_text(it.annotation?))));
        Signature { parameters: parameters.collect(), returns: None, types: types.collect() }
    }

    fn parameter_text(&self, name: &str, annotation: Option<Span>, default: Option<String>) -> String {
        match (annotation.map(|span| self.annotation_text(span)), default) {
            (Some(annotation), Some(default)) => format!("{name}: {annotation} = {default}"),
            (Some(annotation), None) => format!("{name}: {annotation}"),
            (None, Some(default)) => format!("{name}={default}"),
            (None, None) => name.into(),
        }
    }

    /// Source on one line, without comments.
    pub fn source_text(&self, span: Span) -> String {
        let mut text = String::new();
        for line in self.files().slice(span).lines() {
            let comment = line.find('#').filter(|at| line[..*at].matches(['"', '\'']).count() % 2 == 0);
            let line = line[..comment.unwrap_or(line.len())].trim();
            if line.starts_with([')', ']', '}']) {
                text.truncate(text.trim_end_matches(',').len());
            } else if !text.is_empty() && !line.is_empty() && !text.ends_with(['(', '[', '{']) {
                text.push(' ');
            }
            text.push_str(line);
        }
        text
    }

    /// An annotation without its quotes and without the `typing` prefix.
    pub fn annotation_text(&self, span: Span) -> String {
        let text = self.source_text(span);
        let text = if text.contains("Literal[") { text } else { text.replace(['"', '\''], "") };
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
        words
            .map(|word| ["typing.", "t."].iter().find_map(|it| word.strip_prefix(it)).unwrap_or(word))
            .collect()
    }

    /// The bases of a class as they are written.
    pub fn bases(&self, class: Id) -> Vec<String> {
        let code = self.class(class).and_then(|it| it.code.as_ref());
        let mut bases: Vec<String> =
            code.iter().flat_map(|code| &code.bases).map(|(_, span)| self.annotation_text(*span)).collect();
        // Sphinx shows type parameters here, and not in signatures.
        if let Some(code) = code.filter(|code| !code.type_parameters.is_empty()) {
            bases.push(format!("Generic[{}]", Name::join(&code.type_parameters, ", ")));
        }
        if bases.is_empty() {
            bases.extend(
                self.mro(class)
                    .get(1)
                    .and_then(|base| self.own(*base, "__name__")?.as_str())
                    .map(String::from),
            );
        }
        bases
    }

    /// A constant as Python prints it, or else the expression that was assigned.
    pub fn value_text(&mut self, owner: Id, name: &str, value: &Value) -> Option<String> {
        repr(value).or_else(|| {
            let (owner, name) = self.origin(owner, name);
            Some(self.source_text(self.note(owner, &name, |note| note.value.is_some())?.value?))
        })
    }

    /// Which of `abstract`, `async`, `classmethod`, `static` and `final` apply.
    pub fn modifiers(&self, value: &Value) -> Vec<&'static str> {
        let inner = self.unwrap(value);
        let is_marked =
            |mark| [value, &inner].iter().any(|it| it.id().is_some_and(|id| self.own(id, mark).is_some()));
        let flags = [
            ("final", is_marked("__final__")),
            ("abstract", is_marked("__isabstractmethod__")),
            ("async", matches!(self.kind(&inner), Some(Kind::Function(it)) if it.code.is_async)),
            ("classmethod", matches!(self.kind(value), Some(Kind::Wrapped { is_static: false, .. }))),
            ("static", matches!(self.kind(value), Some(Kind::Wrapped { is_static: true, .. }))),
        ];
        flags.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect()
    }
}

fn repr(value: &Value) -> Option<String> {
    Some(match value {
        Value::None => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Int(number) => number.to_string(),
        Value::Str(text) => {
            let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
            let escape = |c: char| match c {
                '\n' | '\t' | '\r' | '\\' => c.escape_default().to_string(),
                _ if c == quote => format!("\\{c}"),
                _ if c.is_control() => format!("\\x{:02x}", u32::from(c)),
                _ => c.to_string(),
            };
            format!("{quote}{}{quote}", text.chars().map(escape).collect::<String>())
        }
        _ => return None,
    })
}
