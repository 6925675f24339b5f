//! The model to JSON.

use opdoc_source::{Files, Text, Unknown};
use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{FRAMEWORKS, PARTS, VERSION, name_in, source_of};
use crate::{Arity, Attribute, DefaultValue, Known, Operator, Parameter, Presence, Registry};

/// The `render` document. What is unknown is null, and listed under `unresolved`.
pub fn write(registry: &Registry, files: &Files) -> String {
    let mut document = Document { version: VERSION, operators: Vec::new(), unresolved: Vec::new() };
    for operator in &registry.operators {
        let mut holes = Holes::default();
        document.operators.push(operator_entry(operator, files, &mut holes));
        document.unresolved.extend(holes.0.into_iter().map(|(unknown, fields)| Unresolved {
            operator: Some(&operator.name),
            domain: Some(&operator.domain),
            since_version: operator.since_version,
            fields,
            ..Unresolved::new(unknown, files)
        }));
    }
    document.unresolved.extend(registry.unresolved.iter().map(|unknown| Unresolved::new(unknown, files)));
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

#[derive(Serialize)]
struct Document<'a> {
    version: i64,
    operators: Vec<OperatorEntry<'a>>,
    unresolved: Vec<Unresolved<'a>>,
}

#[derive(Serialize)]
struct Unresolved<'a> {
    operator: Option<&'a str>,
    domain: Option<&'a str>,
    since_version: Option<i64>,
    fields: Vec<String>,
    reason: &'a str,
    file: &'a str,
    line: u32,
}

impl<'a> Unresolved<'a> {
    fn new(unknown: &'a Unknown, files: &'a Files) -> Self {
        let (file, line) =
            files.get(unknown.span.file).map_or(("", 1), |file| (file.path(), file.line(unknown.span.start)));
        let reason = &unknown.reason;
        Self { operator: None, domain: None, since_version: None, fields: Vec::new(), reason, file, line }
    }
}

/// Each cause of an unknown, with the fields that it touches.
#[derive(Default)]
struct Holes<'a>(Vec<(&'a Unknown, Vec<String>)>);

impl<'a> Holes<'a> {
    fn add(&mut self, unknown: &'a Unknown, field: String) {
        match self.0.iter_mut().find(|(cause, _)| *cause == unknown) {
            Some((_, fields)) if fields.contains(&field) => {}
            Some((_, fields)) => fields.push(field),
            None => self.0.push((unknown, vec![field])),
        }
    }

    fn known<T>(&mut self, value: &'a Known<T>, field: std::fmt::Arguments<'_>) -> Option<&'a T> {
        value.as_ref().inspect_err(|unknown| self.add(unknown, field.to_string())).ok()
    }

    fn text(&mut self, value: &'a Known<Text>, field: std::fmt::Arguments<'_>) -> Option<&'a str> {
        self.known(value, field).map(Text::as_str)
    }
}

#[derive(Serialize)]
struct OperatorEntry<'a> {
    name: &'a str,
    domain: &'a str,
    since_version: Option<i64>,
    framework: &'static str,
    summary: Option<&'a str>,
    doc: Option<String>,
    file: String,
    line: u32,
    inputs: Vec<ParameterEntry<'a>>,
    outputs: Vec<ParameterEntry<'a>>,
    attributes: Vec<AttributeEntry<'a>>,
    type_constraints: Vec<ConstraintEntry<'a>>,
    deprecation: Option<DeprecationEntry<'a>>,
    experimental: bool,
    private: bool,
    has_schema: bool,
    priority: u8,
    function_opsets: &'a [i64],
    endpoints: Vec<EndpointEntry<'a>>,
    traits: &'a [String],
    implementations: Vec<ImplementationEntry<'a>>,
}

#[derive(Serialize)]
struct ParameterEntry<'a> {
    name: &'a str,
    description: Option<&'a str>,
    index: usize,
    r#type: Option<&'a str>,
    arity: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_arity: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    homogeneous: Option<bool>,
    differentiable: Option<bool>,
}

#[derive(Serialize)]
struct AttributeEntry<'a> {
    name: &'a str,
    description: Option<&'a str>,
    r#type: Option<&'a String>,
    required: Option<bool>,
    default: Option<&'a DefaultValue>,
    constraint: Option<&'a str>,
}

#[derive(Serialize)]
struct ConstraintEntry<'a> {
    name: &'a str,
    description: Option<&'a str>,
    types: Option<&'a Vec<String>>,
}

#[derive(Serialize)]
struct DeprecationEntry<'a> {
    version: Option<i64>,
    explanation: &'a str,
}

#[derive(Serialize)]
struct EndpointEntry<'a> {
    name: &'a str,
    deprecated: bool,
}

#[derive(Serialize)]
struct ImplementationEntry<'a> {
    device: &'a str,
    engine: Option<&'a str>,
}

fn operator_entry<'a>(operator: &'a Operator, files: &Files, holes: &mut Holes<'a>) -> OperatorEntry<'a> {
    for gap in &operator.gaps {
        holes.add(&gap.unknown, name_in(&PARTS, &gap.part).into());
    }
    let summary = holes.text(&operator.summary, format_args!("summary"));
    let doc = holes.text(&operator.doc, format_args!("doc")).map(|doc| match summary.unwrap_or_default() {
        "" => doc.to_owned(),
        summary if doc.is_empty() => summary.to_owned(),
        summary => format!("{summary}\n\n{doc}"),
    });
    let (file, line) = source_of(operator, files);
    let mut parameters = |list: &'a [Parameter], key: &str| {
        list.iter().enumerate().map(|(at, it)| parameter_entry(it, key, at, holes)).collect()
    };
    OperatorEntry {
        name: &operator.name,
        domain: &operator.domain,
        since_version: operator.since_version,
        framework: name_in(&FRAMEWORKS, &operator.framework),
        summary,
        doc,
        file,
        line,
        inputs: parameters(&operator.inputs, "inputs"),
        outputs: parameters(&operator.outputs, "outputs"),
        attributes: operator
            .attributes
            .iter()
            .enumerate()
            .map(|(at, it)| attribute_entry(it, at, holes))
            .collect(),
        type_constraints: (operator.type_constraints.iter().enumerate())
            .map(|(at, it)| ConstraintEntry {
                name: &it.name,
                description: holes.text(&it.description, format_args!("type_constraints/{at}/description")),
                types: holes.known(&it.types, format_args!("type_constraints/{at}/types")),
            })
            .collect(),
        deprecation: (operator.deprecation.as_ref())
            .map(|it| DeprecationEntry { version: it.version, explanation: &it.explanation }),
        experimental: operator.experimental,
        private: operator.private,
        has_schema: operator.has_schema,
        priority: operator.priority,
        function_opsets: &operator.function_opsets,
        endpoints: (operator.endpoints.iter())
            .map(|it| EndpointEntry { name: &it.name, deprecated: it.deprecated })
            .collect(),
        traits: &operator.traits,
        implementations: (operator.implementations.iter())
            .map(|it| ImplementationEntry { device: &it.device, engine: it.engine.as_deref() })
            .collect(),
    }
}

fn parameter_entry<'a>(it: &'a Parameter, key: &str, at: usize, holes: &mut Holes<'a>) -> ParameterEntry<'a> {
    let (arity, min_arity, homogeneous) = match it.arity {
        Arity::Single => ("single", None, None),
        Arity::Optional => ("optional", None, None),
        Arity::Variadic { min, homogeneous } => ("variadic", Some(min), Some(homogeneous)),
    };
    ParameterEntry {
        name: &it.name,
        description: holes.text(&it.description, format_args!("{key}/{at}/description")),
        index: it.index,
        r#type: holes.text(&it.type_name, format_args!("{key}/{at}/type")),
        arity,
        min_arity,
        homogeneous,
        differentiable: it.differentiable,
    }
}

fn attribute_entry<'a>(it: &'a Attribute, at: usize, holes: &mut Holes<'a>) -> AttributeEntry<'a> {
    let presence = holes.known(&it.presence, format_args!("attributes/{at}/required"));
    AttributeEntry {
        name: &it.name,
        description: holes.text(&it.description, format_args!("attributes/{at}/description")),
        r#type: holes.known(&it.type_name, format_args!("attributes/{at}/type")),
        required: presence.map(|presence| *presence == Presence::Required),
        default: if let Some(Presence::Default(value)) = presence { Some(value) } else { None },
        constraint: it.constraint.as_deref(),
    }
}

impl Serialize for DefaultValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let symbol = match self {
            Self::Int(value) => return value.serialize(serializer),
            Self::Float(value) if value.is_finite() => return value.serialize(serializer),
            Self::String(value) => return value.serialize(serializer),
            Self::List(values) => return values.serialize(serializer),
            Self::Float(value) => &value.to_string().to_lowercase(),
            Self::Symbol(symbol) => symbol,
        };
        if let Ok(truth) = symbol.parse::<bool>() {
            return truth.serialize(serializer);
        }
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry("symbol", symbol)?;
        map.end()
    }
}
