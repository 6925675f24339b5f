//! JSON to the model.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use opdoc_source::{Diagnostic, Language, Order, SourceFile, Text, Unknown};

use super::node::{Node, Object, Result};
use super::{FRAMEWORKS, PARTS, VERSION};
use crate::{
    Arity, Attribute, DefaultValue, Deprecation, Endpoint, Framework, Gap, Implementation, Known, Operator,
    Parameter, Presence, TypeConstraint,
};

const OPERATOR_KEYS: &str = "name domain since_version framework summary doc file line inputs outputs \
    attributes type_constraints deprecation experimental private has_schema priority function_opsets \
    endpoints traits implementations";
const PARAMETER_KEYS: &str = "name description index type arity min_arity homogeneous differentiable";
const ATTRIBUTE_KEYS: &str = "name description type required default constraint";

/// How deeply a default may nest lists.
const LIST_DEPTH: usize = 16;

/// What one JSON file declares.
#[derive(Debug, Default)]
pub struct Document {
    pub operators: Vec<Arc<Operator>>,
    /// Entries of `unresolved` that concern none of `operators`.
    pub unresolved: Vec<Unknown>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each operator's `file` and `line`, by where its name starts.
    pub(super) sources: BTreeMap<u32, (String, u32)>,
}

/// The operators of a file, or nothing if it is not JSON with a top-level `operators`. It is parsed once.
pub fn read(file: &SourceFile) -> Option<Arc<Document>> {
    if file.language() != Language::Json {
        return None;
    }
    let parsed = file.derived(|file| {
        let failed = |error| Some(Document { diagnostics: vec![error], ..Document::default() });
        let is_ours = file.text().contains("\"operators\"");
        is_ours.then(|| document(file).unwrap_or_else(failed))?.map(Arc::new)
    });
    (*parsed).clone()
}

/// An entry of `unresolved`.
struct Hole {
    domain: Option<String>,
    since_version: Option<i64>,
    fields: Vec<String>,
    unknown: Unknown,
}

fn document(file: &SourceFile) -> Result<Option<Document>> {
    file.fault().map_or(Ok(()), Err)?;
    let Ok(root) = Node::root(file)?.object() else { return Ok(None) };
    let Some(operators) = root.get("operators") else { return Ok(None) };
    let version = root.required("version")?;
    if version.integer()? != VERSION {
        return Err(version.error(format!("this release of opdoc reads only version {VERSION}")));
    }
    let mut holes: BTreeMap<Option<String>, Vec<Hole>> = BTreeMap::new();
    for entry in root.or_default("unresolved", Node::items)? {
        let entry = entry.object()?;
        let reason = entry.required("reason")?;
        holes.entry(entry.optional("operator", Node::string)?).or_default().push(Hole {
            domain: entry.optional("domain", Node::string)?,
            since_version: entry.optional("since_version", Node::integer)?,
            fields: entry.list("fields", |_, field| field.string())?,
            unknown: Unknown::new(reason.string()?, reason.span()),
        });
    }

    let mut document = Document::default();
    let mut seen = BTreeSet::new();
    for node in operators.items()? {
        let mut reader = Reader { holes: Vec::new(), document: &mut document };
        match reader.operator(node, &holes) {
            Ok(it) if seen.insert((it.name.clone(), it.domain.clone(), it.since_version)) => {
                document.operators.push(Arc::new(it));
            }
            Ok(it) => {
                let message = format!("`{}` is listed twice with the same domain and version", it.name);
                document.diagnostics.push(Diagnostic::error("duplicate-operator", message, it.span));
            }
            Err(error) => document.diagnostics.push(error),
        }
    }
    for (name, ..) in seen {
        holes.remove(&Some(name));
    }
    document.unresolved = holes.into_values().flatten().map(|hole| hole.unknown).collect();
    Ok(Some(document))
}

/// Reads one operator.
struct Reader<'a> {
    holes: Vec<&'a Hole>,
    document: &'a mut Document,
}

impl<'a> Reader<'a> {
    fn operator(
        &mut self,
        node: Node<'_>,
        holes: &'a BTreeMap<Option<String>, Vec<Hole>>,
    ) -> Result<Operator> {
        let entry = self.object(node, OPERATOR_KEYS)?;
        let name = entry.required("name")?;
        let framework = entry.optional("framework", |it| it.one_of(&FRAMEWORKS))?;
        let mut it = Operator::new(framework.unwrap_or(Framework::Other), name.string()?, name.span());
        if it.name.trim().is_empty() || it.name.contains(char::is_control) {
            return Err(name.error("an operator's name must be one line, and not blank"));
        }
        it.extent = node.span();
        it.domain = entry.or_default("domain", Node::string)?;
        it.since_version = entry.optional("since_version", Node::integer)?;
        self.holes = holes.get(&Some(it.name.clone())).into_iter().flatten().collect();
        self.holes.retain(|hole| {
            hole.domain.as_ref().is_none_or(|domain| *domain == it.domain)
                && (hole.since_version.is_none() || hole.since_version == it.since_version)
        });

        it.summary = self.known(&entry, "", "summary", Node::text)?;
        it.doc = self.known(&entry, "", "doc", Node::text)?.map(|doc| without_summary(doc, &it.summary));
        it.inputs = self.parameters(&entry, "inputs")?;
        it.outputs = self.parameters(&entry, "outputs")?;
        it.attributes =
            entry.list("attributes", |at, node| self.attribute(node, &format!("attributes/{at}/")))?;
        it.type_constraints = entry.list("type_constraints", |at, node| {
            let (entry, path) =
                (self.object(node, "name description types")?, format!("type_constraints/{at}/"));
            let types = |list: Node<'_>| list.items()?.into_iter().map(Node::string).collect();
            Ok(TypeConstraint {
                name: entry.required("name")?.text()?,
                types: self.known(&entry, &path, "types", types)?,
                description: self.known(&entry, &path, "description", Node::text)?,
                span: node.span(),
            })
        })?;
        facts(&entry, &mut it)?;
        self.add_gaps(&mut it);
        if let Some(file) = entry.optional("file", Node::string)? {
            let line = entry.optional("line", Node::natural)?.unwrap_or(1);
            self.document.sources.insert(it.span.start, (file, line));
        }
        Ok(it)
    }

    /// An entry of `unresolved` that explains no null field must still not be lost.
    fn add_gaps(&self, operator: &mut Operator) {
        for hole in &self.holes {
            let gap = |(_, part): &(&str, _)| Gap { part: *part, unknown: hole.unknown.clone() };
            let named = PARTS.iter().filter(|(name, _)| hole.fields.iter().any(|field| field == name));
            operator.gaps.extend(named.map(gap));
            if !operator.unknowns().contains(&&hole.unknown) {
                operator.gaps.push(gap(&PARTS[0]));
            }
        }
    }

    fn object<'n>(&mut self, node: Node<'n>, keys: &str) -> Result<Object<'n>> {
        let object = node.object()?;
        self.document.diagnostics.extend(object.misspelt(keys));
        Ok(object)
    }

    /// A null field is unknown if `unresolved` says why, and otherwise just empty.
    fn known<'n, T: Default>(
        &self,
        entry: &Object<'n>,
        path: &str,
        key: &str,
        read: fn(Node<'n>) -> Result<T>,
    ) -> Result<Known<T>> {
        let explains = |hole: &&&Hole| {
            hole.fields.is_empty() || hole.fields.iter().any(|field| field.strip_prefix(path) == Some(key))
        };
        match self.holes.iter().find(explains).filter(|_| entry.is_null(key)) {
            Some(hole) => Ok(Err(hole.unknown.clone())),
            None => entry.or_default(key, read).map(Ok),
        }
    }

    fn parameters(&mut self, operator: &Object<'_>, key: &str) -> Result<Vec<Parameter>> {
        let mut parameters = operator.list(key, |at, node| {
            let (entry, path) = (self.object(node, PARAMETER_KEYS)?, format!("{key}/{at}/"));
            let variadic = Arity::Variadic {
                min: entry.optional("min_arity", Node::integer)?.unwrap_or(1),
                homogeneous: entry.optional("homogeneous", Node::boolean)?.unwrap_or(true),
            };
            let arities = [("single", Arity::Single), ("optional", Arity::Optional), ("variadic", variadic)];
            Ok(Parameter {
                index: entry.optional("index", Node::natural::<u16>)?.map_or(at, usize::from),
                name: entry.required("name")?.text()?,
                description: self.known(&entry, &path, "description", Node::text)?,
                type_name: self.known(&entry, &path, "type", Node::text)?,
                arity: entry.get("arity").map_or(Ok(Arity::Single), |arity| arity.one_of(&arities))?,
                differentiable: entry.optional("differentiable", Node::boolean)?,
                span: node.span(),
            })
        })?;
        parameters.order_by_key(|parameter| parameter.index);
        Ok(parameters)
    }

    fn attribute(&mut self, node: Node<'_>, path: &str) -> Result<Attribute> {
        let entry = self.object(node, ATTRIBUTE_KEYS)?;
        let default = entry.optional("default", |value| default_value(value, 0))?;
        let presence = self.known(&entry, path, "required", Node::boolean)?.map(|required| match default {
            Some(value) => Presence::Default(value),
            None if required => Presence::Required,
            None => Presence::Optional,
        });
        Ok(Attribute {
            name: entry.required("name")?.text()?,
            description: self.known(&entry, path, "description", Node::text)?,
            type_name: self.known(&entry, path, "type", Node::string)?,
            presence,
            constraint: entry.optional("constraint", Node::string)?,
            span: node.span(),
        })
    }
}

/// The fields that are never unknown.
fn facts(entry: &Object<'_>, it: &mut Operator) -> Result<()> {
    if let Some(deprecation) = entry.optional("deprecation", Node::object)? {
        it.deprecation = Some(Deprecation {
            version: deprecation.optional("version", Node::integer)?,
            explanation: deprecation.or_default("explanation", Node::string)?,
        });
    }
    it.experimental = entry.or_default("experimental", Node::boolean)?;
    it.private = entry.or_default("private", Node::boolean)?;
    it.has_schema = entry.optional("has_schema", Node::boolean)?.unwrap_or(true);
    it.priority = entry.or_default("priority", Node::natural)?;
    it.function_opsets = entry.list("function_opsets", |_, opset| opset.integer())?;
    it.traits = entry.list("traits", |_, name| name.string())?;
    it.endpoints = entry.list("endpoints", |_, node| {
        let endpoint = node.object()?;
        let deprecated = endpoint.or_default("deprecated", Node::boolean)?;
        Ok(Endpoint { name: endpoint.required("name")?.string()?, deprecated })
    })?;
    it.implementations = entry.list("implementations", |_, node| {
        let implementation = node.object()?;
        let engine = implementation.optional("engine", Node::string)?;
        Ok(Implementation { device: implementation.required("device")?.string()?, engine })
    })?;
    Ok(())
}

/// In JSON `doc` is the whole text; in the model it does not repeat the summary.
fn without_summary(doc: Text, summary: &Known<Text>) -> Text {
    let rest = summary.as_ref().ok().filter(|it| !it.is_empty()).and_then(|it| doc.strip_prefix(it.as_str()));
    match rest.and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix("\n\n") }) {
        Some(rest) => doc.slice(doc.range_of(rest)),
        None => doc,
    }
}

fn default_value(node: Node<'_>, depth: usize) -> Result<DefaultValue> {
    if depth > LIST_DEPTH {
        return Err(node.error(format!("this default nests deeper than the limit of {LIST_DEPTH} lists")));
    }
    if node.starts_with('[') {
        let items = node.items()?.into_iter().map(|item| default_value(item, depth + 1));
        items.collect::<Result<_>>().map(DefaultValue::List)
    } else if node.starts_with('{') {
        let symbol = node.object()?.required("symbol")?.string()?;
        let is_float = matches!(&*symbol, "inf" | "-inf" | "nan");
        Ok(symbol.parse().ok().filter(|_| is_float).map_or(DefaultValue::Symbol(symbol), DefaultValue::Float))
    } else if node.starts_with('"') {
        node.string().map(DefaultValue::String)
    } else if let Ok(truth) = node.boolean() {
        Ok(DefaultValue::Symbol(truth.to_string()))
    } else if let Ok(integer) = node.parse("a whole number") {
        Ok(DefaultValue::Int(integer))
    } else {
        node.float().map(DefaultValue::Float)
    }
}
