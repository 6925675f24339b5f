use opdoc_source::{Order, Span, Text, Unknown};

/// A field that reading may have failed to decide.
pub type Known<T> = Result<T, Unknown>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Framework {
    Onnx,
    TensorFlow,
    Caffe2,
    /// One that opdoc does not read, which supplied its schemas as JSON.
    Other,
}

/// One version of one operator.
#[derive(Clone, Debug, PartialEq)]
pub struct Operator {
    pub framework: Framework,
    pub name: String,
    /// Empty for the default domain.
    pub domain: String,
    pub since_version: Option<i64>,
    /// Where it is named in its registration.
    pub span: Span,
    /// The whole registration.
    pub extent: Span,
    /// The constants and helpers that the registration reads.
    pub sources: Vec<Span>,
    /// TensorFlow's first line, which `doc` does not repeat. Empty elsewhere.
    pub summary: Known<Text>,
    pub doc: Known<Text>,
    /// In order of index.
    pub inputs: Vec<Parameter>,
    pub outputs: Vec<Parameter>,
    /// In order of declaration.
    pub attributes: Vec<Attribute>,
    pub type_constraints: Vec<TypeConstraint>,
    pub deprecation: Option<Deprecation>,
    pub experimental: bool,
    /// Left out of the pages.
    pub private: bool,
    /// ONNX: the opsets for which it has a function body, ascending. Empty for a primitive.
    pub function_opsets: Vec<i64>,
    /// TensorFlow: the names under which it is exported.
    pub endpoints: Vec<Endpoint>,
    /// Short facts such as `stateful` or `hidden`.
    pub traits: Vec<String>,
    /// Caffe2: where it runs.
    pub implementations: Vec<Implementation>,
    /// False for a Caffe2 operator that is registered with no schema.
    pub has_schema: bool,
    /// The catalogue lists lower priorities first.
    pub priority: u8,
    /// Declarations that could not be read at all, so that a list above may be short.
    pub gaps: Vec<Gap>,
    /// What the framework accepts silently although it is likely a mistake. Lint reports these.
    pub oddities: Vec<Oddity>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Indices can skip, in ONNX and Caffe2.
    pub index: usize,
    pub name: Text,
    pub description: Known<Text>,
    /// A concrete type or the name of a constraint. Empty where the framework has none.
    pub type_name: Known<Text>,
    pub arity: Arity,
    pub differentiable: Option<bool>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    Single,
    Optional,
    Variadic { min: i64, homogeneous: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Text,
    pub description: Known<Text>,
    /// In the framework's words, lower case: `ints`, `list(int)`. Empty where it has none.
    pub type_name: Known<String>,
    pub presence: Known<Presence>,
    /// A restriction on its value, as shown to readers: `>= 1`, `{"SAME", "VALID"}`.
    pub constraint: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Required,
    Optional,
    Default(DefaultValue),
}

#[derive(Clone, Debug, PartialEq)]
pub enum DefaultValue {
    Int(i64),
    Float(f32),
    String(String),
    List(Vec<DefaultValue>),
    /// Shown as it stands: `DT_FLOAT`, `true`, a shape.
    Symbol(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeConstraint {
    pub name: Text,
    /// In source order, duplicates kept.
    pub types: Known<Vec<String>>,
    pub description: Known<Text>,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deprecation {
    pub version: Option<i64>,
    pub explanation: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub name: String,
    pub deprecated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Implementation {
    pub device: String,
    pub engine: Option<String>,
}

/// A declaration that could not be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub part: Part,
    pub unknown: Unknown,
}

/// What a [`Gap`] may have declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Anything,
    Inputs,
    Outputs,
    Attributes,
    TypeConstraints,
    FunctionBody,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Oddity {
    pub kind: OddityKind,
    /// The attribute or parameter concerned.
    pub subject: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OddityKind {
    /// The declaration at the span has no effect, since another of the same name or index wins.
    DroppedDuplicate,
    /// The string literal at the span was meant as a default, but C++ turns it into `required = true`.
    StringBoundToRequired,
    /// TensorFlow: the argument doc at the span is indented, so it stays in the description.
    IndentedArgumentDoc,
}

impl Operator {
    /// An operator that declares nothing yet.
    pub fn new(framework: Framework, name: impl Into<String>, span: Span) -> Self {
        Self {
            framework,
            name: name.into(),
            domain: String::new(),
            since_version: None,
            span,
            extent: span,
            sources: Vec::new(),
            summary: Ok(Text::default()),
            doc: Ok(Text::default()),
            inputs: Vec::new(),
            outputs: Vec::new(),
            attributes: Vec::new(),
            type_constraints: Vec::new(),
            deprecation: None,
            experimental: false,
            private: false,
            function_opsets: Vec::new(),
            endpoints: Vec::new(),
            traits: Vec::new(),
            implementations: Vec::new(),
            has_schema: true,
            priority: 0,
            gaps: Vec::new(),
            oddities: Vec::new(),
        }
    }

    /// Sets an input or an output by its index. The last one wins.
    pub fn set_parameter(&mut self, part: Part, parameter: Parameter) {
        let list = if part == Part::Inputs { &mut self.inputs } else { &mut self.outputs };
        match list.binary_search_by_key(&parameter.index, |known| known.index) {
            Err(at) => {
                // Most lists are one or two long, and there are thousands of them.
                list.reserve_exact(usize::from(list.len() < 4));
                list.insert(at, parameter);
            }
            Ok(at) => {
                let Parameter { name, span, .. } = std::mem::replace(&mut list[at], parameter);
                self.oddities.push(Oddity {
                    kind: OddityKind::DroppedDuplicate,
                    subject: name.into_string(),
                    span,
                });
            }
        }
    }

    /// A doc that was never set may have been set by code that could not be followed.
    pub fn doubt_missing_doc(&mut self) {
        let gap = self.gaps.iter().find(|gap| gap.part == Part::Anything);
        if let Some(gap) = gap.filter(|_| self.doc.as_ref().is_ok_and(|doc| doc.is_empty())) {
            self.doc = Err(gap.unknown.clone());
        }
    }

    /// The name with its domain, as in `ai.onnx.ml.Scaler`.
    pub fn full_name(&self) -> String {
        if self.domain.is_empty() { self.name.clone() } else { format!("{}.{}", self.domain, self.name) }
    }

    /// The full name with its version, as in `Relu-13`.
    pub fn versioned_name(&self) -> String {
        self.since_version.iter().fold(self.full_name(), |name, version| format!("{name}-{version}"))
    }

    /// Whether every declaration of `part` was read.
    pub fn knows_all(&self, part: Part) -> bool {
        self.gaps.iter().all(|gap| gap.part != part && gap.part != Part::Anything)
    }

    /// Everything about it that is unknown, each cause once.
    pub fn unknowns(&self) -> Vec<&Unknown> {
        let parameters = self.inputs.iter().chain(&self.outputs);
        let fields = [self.summary.as_ref().err(), self.doc.as_ref().err()]
            .into_iter()
            .chain(parameters.flat_map(|it| [it.description.as_ref().err(), it.type_name.as_ref().err()]))
            .chain(self.attributes.iter().flat_map(|it| {
                [it.description.as_ref().err(), it.type_name.as_ref().err(), it.presence.as_ref().err()]
            }))
            .chain(
                self.type_constraints
                    .iter()
                    .flat_map(|it| [it.types.as_ref().err(), it.description.as_ref().err()]),
            );
        let mut all: Vec<&Unknown> =
            self.gaps.iter().map(|gap| &gap.unknown).chain(fields.flatten()).collect();
        all.order_by_key(|unknown| (unknown.span, &unknown.reason));
        all.dedup();
        all
    }
}
