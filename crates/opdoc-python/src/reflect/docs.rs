//! Docstrings, own and inherited.

use std::sync::Arc;

use opdoc_source::Text;

use super::Nature;
use crate::Program;
use crate::value::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Doc {
    None,
    /// As written, or as near to the final text as reading gets.
    Text(Arc<Text>),
    /// There is one, but its text is not here: the standard library's, for one.
    Elsewhere,
    Unknown(Gap),
}

impl Doc {
    /// Whether it says anything.
    pub fn exists(&self) -> Option<bool> {
        match self {
            Self::None => Some(false),
            Self::Text(text) => Some(!text.trim().is_empty()),
            Self::Elsewhere => Some(true),
            Self::Unknown(_) => None,
        }
    }
}

impl Program {
    /// A value's own `__doc__`. What it merely has from its type does not count.
    pub fn doc(&mut self, value: &Value) -> Doc {
        self.budget.renew();
        let mut value = value.clone();
        for _ in 0..20 {
            let Some(id) = value.id() else { break };
            let own = self.own(id, "__doc__").cloned();
            let (doc, module) = match (&self[id].kind, own) {
                (Kind::Dict { .. }, _) => break,
                (Kind::Module(module), Some(Value::None))
                    if self[id].gap.is_some() && module.code.is_none() =>
                {
                    return self[id].gap.clone().map_or(Doc::None, Doc::Unknown);
                }
                (Kind::Module(_), Some(doc)) => (doc, Some(id)),
                (Kind::Class(class), Some(doc)) => (doc, class.module),
                (_, Some(doc)) => (doc, None),
                (Kind::Function(it), _) => {
                    (it.code.doc.clone().map_or(Value::None, Value::Str), Some(it.module))
                }
                (Kind::Wrapped { function: inner, .. } | Kind::Partial { callee: inner, .. }, _) => {
                    value = inner.clone();
                    continue;
                }
                (Kind::Bound { function, .. }, _) => {
                    value = (*function).into();
                    continue;
                }
                (Kind::Class(class), _) if class.stock_has_doc => return Doc::Elsewhere,
                (Kind::Stock { has_doc: true, .. } | Kind::Method { .. }, _) => return Doc::Elsewhere,
                (Kind::Opaque(_), _) => return Doc::Unknown(self.why_unknown(&value)),
                (&Kind::Instance(class), _) => {
                    // A class can compute its instances' docstrings in a property.
                    match self
                        .own(class, "__doc__")
                        .filter(|it| self.plain_nature(it) == Nature::Property)
                        .cloned()
                    {
                        Some(property) => {
                            let getter = self.get(&property, "fget").unwrap_or(Value::Unknown);
                            (
                                self.call(&getter, Arguments::of([value.clone()])).unwrap_or(Value::Unknown),
                                None,
                            )
                        }
                        None => break,
                    }
                }
                _ => break,
            };
            return match doc {
                Value::None if module.and_then(|it| self.module(it)).is_some_and(|it| it.is_stub) => {
                    Doc::Unknown(Gap::new(
                        "a stub does not say whether it has a docstring",
                        self.definition(&value),
                    ))
                }
                Value::Draft(text) if text.is_empty() => Doc::Elsewhere,
                Value::Str(text) | Value::Draft(text) => Doc::Text(text),
                Value::Unknown | Value::Data => {
                    Doc::Unknown(Gap::new("its docstring is computed", self.definition(&value)))
                }
                other if self.is_unreadable(&other) => Doc::Unknown(self.why_unknown(&other)),
                _ => Doc::None,
            };
        }
        if value == Value::Unknown { Doc::Unknown(self.why_unknown(&value)) } else { Doc::None }
    }

    /// Whether a value was given a docstring of which reading could fill in only a part.
    pub fn has_draft_doc(&self, value: &Value) -> bool {
        matches!(value.id().and_then(|id| self.own(id, "__doc__")), Some(Value::Draft(_)))
    }

    /// The docstring in the source of the function that a value wraps, whatever the wrapper makes of it.
    pub fn written_doc(&self, value: &Value) -> Option<Arc<Text>> {
        if let Kind::Function(function) = self.kind(&self.unwrap(value))? {
            function.code.doc.clone()
        } else {
            None
        }
    }

    /// The docstring of an instance's class.
    fn doc_of_type(&mut self, value: &Value) -> Doc {
        match (self.class_of(value), value) {
            (Some(class), _) => self.doc(&class.into()),
            (_, Value::None) => Doc::None,
            _ => Doc::Elsewhere,
        }
    }

    /// The docstring of `owner.name`, or else the one that it inherits: from the member that it overrides, or
    /// for a class from its bases.
    pub fn inherited_doc(&mut self, value: &Value, owner: Option<Id>, name: &str) -> Doc {
        let own = self.doc(value);
        let nature = self.plain_nature(value);
        // Data shows its type's docstring, and so never looks further, unless its type has none or it hides that.
        let is_data =
            nature == Nature::Data || nature == Nature::Descriptor && self.class_of(value).is_some();
        let hides_type_doc = value.id().is_some_and(|id| self.own(id, "__doc__").is_some());
        if own != Doc::None || is_data && !hides_type_doc && self.doc_of_type(value) != Doc::None {
            return own;
        }
        let mut doubt = None;
        for class in owner.map_or(&[][..], |owner| self.mro(owner)).to_vec() {
            match self.resolve(class, name) {
                Some(member) => match self.doc(&member) {
                    Doc::None if self.plain_nature(&member) == Nature::Data => {
                        match self.doc_of_type(&member) {
                            Doc::None => {}
                            _ => return Doc::Elsewhere,
                        }
                    }
                    Doc::None => {}
                    found => return found,
                },
                None if self.as_opaque(class).is_some() => {
                    doubt = doubt.or(owner.and_then(|it| self.class_gap(it)))
                }
                None => {}
            }
        }
        // An alias also inherits under the name that it was defined with.
        if let Some(Kind::Function(Function { code, class: Some(class), .. })) = self.kind(value)
            && code.name != name
            && self.own(*class, &code.name) == Some(value)
        {
            let (class, name) = (*class, code.name.clone());
            return self.inherited_doc(value, Some(class), &name);
        }
        // Sphinx asks each base for the name, and a class answers with its metaclass's member too.
        let is_of_metaclass = |class| match name {
            "register" => self.derives_from(class, "abc.ABC"),
            _ => self.class(class).is_some() && ["__call__", "__or__", "__ror__", "mro"].contains(&name),
        };
        if owner.is_some_and(is_of_metaclass) {
            return Doc::Elsewhere;
        }
        let bases = value.id().map_or(&[][..], |id| self.mro(id)).to_vec();
        for base in bases.iter().skip(1).take(bases.len().saturating_sub(2)) {
            match self.doc(&(*base).into()) {
                Doc::None => {}
                Doc::Unknown(gap) => doubt = doubt.or(self.class_gap(bases[0])).or(Some(gap)),
                found => return found,
            }
        }
        doubt.map_or(Doc::None, Doc::Unknown)
    }
}

/// A docstring without its margin and without blank lines at either end, as `inspect.cleandoc` gives it.
pub fn clean_docstring(text: &Text) -> Text {
    let indent = |line: &str| {
        let blank = line.chars().take_while(|c| matches!(c, ' ' | '\t'));
        blank.fold(0, |width, c| if c == '\t' { width / 8 * 8 + 8 } else { width + 1 })
    };
    let lines: Vec<&str> = text.split('\n').map(str::trim_end).collect();
    let margin =
        lines.iter().skip(1).filter(|line| !line.is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    let first = lines.iter().position(|line| !line.is_empty()).unwrap_or(lines.len());
    let last = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
    let mut cleaned = Text::default();
    for (index, line) in lines.iter().enumerate().take(last).skip(first) {
        let words = line.trim_start_matches([' ', '\t']);
        if index > first {
            cleaned.push_str("\n");
        }
        if index > 0 && !words.is_empty() {
            cleaned.push_str(&" ".repeat(indent(line) - margin));
        }
        cleaned.push_slice(text, text.range_of(words));
    }
    cleaned
}
