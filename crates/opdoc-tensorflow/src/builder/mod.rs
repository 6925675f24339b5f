//! From the calls of a `REGISTER_OP` chain to an op.

mod doc;
mod spec;
mod validate;

use opdoc_schema::{Deprecation, Gap, Known, Oddity, Part};
use opdoc_source::{Diagnostic, Order, Span, Text, Unknown, nearest};
use spec::Spec;
pub(crate) use spec::is_name_part;
pub(crate) use validate::{choice, validate};

use crate::{ArgDef, AttrDef, Dtype, OpDef, did_you_mean};

/// One call of a chain, with its arguments evaluated.
#[derive(Clone, Debug)]
pub enum Call {
    Attr(Known<Text>),
    Input(Known<Text>),
    Output(Known<Text>),
    Doc(Known<Text>),
    Deprecated(Known<Deprecation>),
    /// Sets the flag of this name.
    Flag(&'static str),
    /// One that may have declared anything.
    Unreadable(Unknown),
}

impl Call {
    /// The call that a method such as `SetIsStateful` makes.
    pub fn flag(method: &str) -> Option<Self> {
        Some(Self::Flag(match method {
            "SetIsStateful" | "SetDoNotOptimize" => "is_stateful",
            "SetIsCommutative" => "is_commutative",
            "SetIsAggregate" => "is_aggregate",
            "SetAllowsUninitializedInput" => "allows_uninitialized_input",
            "SetIsDistributedCommunication" => "is_distributed_communication",
            _ => return None,
        }))
    }
}

/// An op, and what was noticed while reading it.
#[derive(Clone, Debug, Default)]
pub struct Op {
    pub def: OpDef,
    /// Where it is named.
    pub span: Span,
    pub extent: Span,
    pub diagnostics: Vec<Diagnostic>,
    /// The constants and helpers that its chain reads.
    pub(crate) sources: Vec<Span>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) oddities: Vec<Oddity>,
    /// The specs that went wrong after their name, by their `at.whole`.
    pub(crate) malformed: Vec<(Span, Unknown)>,
    /// The specs that went wrong at their name. Unlike `gaps`, they declare nothing in TensorFlow either.
    pub(crate) unnamed: Vec<Gap>,
    /// The `.Doc` call that counts: its text, and its place.
    pub(crate) doc: Option<(Known<Text>, Span)>,
}

impl Op {
    /// As in TensorFlow, attrs come first whatever the order of the calls, then inputs, outputs and the doc.
    pub fn build(name: Text, span: Span, extent: Span, calls: &[(Call, Span)]) -> Self {
        let mut op = Self { def: OpDef { name, ..OpDef::default() }, span, extent, ..Self::default() };
        let mut calls: Vec<&(Call, Span)> = calls.iter().collect();
        calls.order_by_key(|(call, _)| match call {
            Call::Attr(_) => 1,
            Call::Input(_) => 2,
            Call::Output(_) => 3,
            _ => 0,
        });
        for (call, at) in calls {
            op.apply(call, *at);
        }
        if let Some((Ok(text), at)) = op.doc.clone() {
            doc::split(&text, at, &mut op);
        }
        op.diagnostics.extend(validate(&op));
        op
    }

    pub(crate) fn knows_all(&self, part: Part) -> bool {
        self.gaps.iter().all(|gap| gap.part != part && gap.part != Part::Anything)
    }

    /// Why its docs are not known, if they are not.
    pub(crate) fn unknown_doc(&self) -> Option<&Unknown> {
        self.doc.as_ref()?.0.as_ref().err()
    }

    fn apply(&mut self, call: &Call, at: Span) {
        let mut gap = |part, unknown: &Unknown| self.gaps.push(Gap { part, unknown: unknown.clone() });
        match call {
            Call::Attr(Err(why)) => gap(Part::Attributes, why),
            Call::Input(Err(why)) => gap(Part::Inputs, why),
            Call::Output(Err(why)) => gap(Part::Outputs, why),
            Call::Deprecated(Err(why)) | Call::Unreadable(why) => gap(Part::Anything, why),
            Call::Attr(Ok(spec)) => {
                let mut attr = AttrDef::default();
                let parsed =
                    Spec::new(spec, at).attr(&mut attr).map(|warning| self.diagnostics.extend(warning));
                if self.accept(parsed, &attr.name, attr.at.whole, Part::Attributes) {
                    self.def.attrs.push(attr);
                }
            }
            Call::Input(Ok(spec)) => {
                let arg = self.arg(Spec::new(spec, at), Part::Inputs);
                self.def.inputs.extend(arg);
            }
            Call::Output(Ok(spec)) => {
                let arg = self.arg(Spec::new(spec, at), Part::Outputs);
                self.def.outputs.extend(arg);
            }
            Call::Doc(text) => match &self.doc {
                Some((Ok(first), _)) if !first.is_empty() => self.refuse("Extra call to Doc()", at),
                Some((Err(_), _)) => {}
                _ => self.doc = Some((text.clone(), at)),
            },
            Call::Deprecated(_) if self.def.deprecation.is_some() => {
                self.refuse("Deprecated called twice", at)
            }
            Call::Deprecated(Ok(deprecation)) => self.def.deprecation = Some(deprecation.clone()),
            Call::Flag(flag) => drop(self.def.flags.insert(flag)),
        }
    }

    fn refuse(&mut self, message: &str, at: Span) {
        self.diagnostics.push(Diagnostic::error("invalid-op", message, at));
    }

    /// Records a spec's error. The declaration is kept if it has at least a name.
    fn accept(&mut self, parsed: Result<(), Diagnostic>, name: &str, whole: Span, part: Part) -> bool {
        let Err(error) = parsed else { return true };
        let unknown = Unknown::new(&error.message, error.span);
        if name.is_empty() {
            self.unnamed.push(Gap { part, unknown });
        } else {
            self.malformed.push((whole, unknown));
        }
        self.diagnostics.push(error);
        !name.is_empty()
    }

    fn arg(&mut self, spec: Spec<'_>, part: Part) -> Option<ArgDef> {
        let mut arg = ArgDef::default();
        let parsed = spec.arg(&mut arg);
        let parsed = self.resolve_type(&mut arg).and(parsed);
        if parsed.is_ok() {
            let counted = if arg.number_attr.is_empty() { &arg.type_list_attr } else { &arg.number_attr };
            if let Some(attr) = self.def.attrs.iter_mut().find(|attr| attr.name == *counted) {
                attr.minimum.get_or_insert(1);
            }
            if arg.dtype == Dtype::RESOURCE {
                self.def.flags.insert("is_stateful");
            }
        }
        self.accept(parsed, &arg.name, arg.at.whole, part).then_some(arg)
    }

    fn resolve_type(&self, arg: &mut ArgDef) -> Result<(), Diagnostic> {
        let name = &arg.type_attr;
        let message = match self.def.attr(name).map(|attr| attr.type_name.as_str()) {
            None if name.is_empty() || !self.knows_all(Part::Attributes) => return Ok(()),
            // An attr with no type has had its own error.
            Some("type" | "") => return Ok(()),
            Some("list(type)") => {
                arg.type_list_attr = std::mem::take(&mut arg.type_attr);
                return Ok(());
            }
            Some(other) => {
                format!("Reference to attr '{name}' with type {other} that isn't type or list(type)")
            }
            None => {
                let attrs = self.def.attrs.iter().map(|attr| attr.name.as_str()).filter(|_| name.len() > 1);
                let candidates: Vec<&str> = attrs.chain(Dtype::names().map(|it| it as &str)).collect();
                format!("Reference to unknown attr '{name}'{}", did_you_mean(nearest(name, candidates)))
            }
        };
        Err(Diagnostic::error("invalid-spec", message, arg.at.type_name))
    }
}
