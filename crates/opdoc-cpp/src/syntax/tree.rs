use std::ops::Range;
use std::sync::{Arc, OnceLock};

use opdoc_source::{Span, Text, Unknown};

use crate::Marker;
use crate::number::{Number, Operator, Sign};

/// A name such as `std::vector<int>::size_type`.
pub struct Path {
    pub is_global: bool,
    pub segments: Vec<Segment>,
    /// Its first token.
    pub at: usize,
    pub span: Span,
}

pub struct Segment {
    pub name: Box<str>,
    pub arguments: Option<Vec<TemplateArgument>>,
}

impl Path {
    pub fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    /// The name, if it is one plain word.
    pub fn word(&self) -> Option<&str> {
        match self.segments.as_slice() {
            [Segment { name, arguments: None }] if !self.is_global => Some(name),
            _ => None,
        }
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .write_str(&self.segments.iter().map(|segment| &*segment.name).collect::<Vec<_>>().join("::"))
    }
}

pub enum TemplateArgument {
    /// A bare name lands here, though it may turn out to be a constant.
    Type(TypeName),
    /// `R(A, B)`, the result first.
    Signature(Vec<TypeName>),
    Value(Expr),
}

pub struct TypeName {
    pub path: Path,
    pub pointers: u8,
    pub is_function_pointer: bool,
    pub is_reference: bool,
    /// The variable itself cannot change.
    pub is_const: bool,
    pub is_static: bool,
}

pub struct Expr {
    pub kind: ExprKind,
    pub tokens: Range<usize>,
}

pub enum ExprKind {
    Number(Number),
    /// The flag marks a `std::string` literal, as in `"text"s`.
    Text(Arc<Text>, bool),
    Null,
    Name(Path),
    Braces(Vec<Expr>),
    /// `.name = value`, within braces.
    Designated(Box<str>, Box<Expr>),
    New(Box<Expr>),
    Cast(Box<(TypeName, Expr)>),
    Unary(Sign, Box<Expr>),
    /// Prefix `++` or `--`.
    Step(Operator, Box<Expr>),
    Address(Box<Expr>),
    Dereference(Box<Expr>),
    SizeOf(Box<Expr>),
    /// Applied left to right. Chains are flat so that their length costs no stack.
    Binary(Box<Expr>, Vec<(Operator, Expr)>),
    Assign(Option<Operator>, Box<[Expr; 2]>),
    Ternary(Box<[Expr; 3]>),
    Postfix(Box<Expr>, Vec<Suffix>),
    Lambda(Box<Lambda>),
    Registration(&'static Marker, Vec<Expr>),
    Invalid(Box<Unknown>),
}

pub struct Suffix {
    pub kind: SuffixKind,
    pub tokens: Range<usize>,
}

pub enum SuffixKind {
    Call(Vec<Expr>),
    /// Braces after a type.
    Construct(Expr),
    /// With arguments, a method's call. The flag marks `->`.
    Member(Box<str>, Option<Vec<Expr>>, bool),
    Index(Expr),
    Step(Operator),
    /// The rest of a chain, which could not be parsed.
    Invalid(Box<Unknown>),
}

pub struct Lambda {
    pub captures_by_reference: bool,
    pub is_mutable: bool,
    pub captures: Vec<Capture>,
    pub function: Function,
}

pub struct Capture {
    pub name: Box<str>,
    pub by_reference: bool,
    pub value: Option<Expr>,
}

pub struct Function {
    /// `None` when deduced.
    pub result: Option<TypeName>,
    pub parameters: Vec<Variable>,
    /// The arguments in `template <> void f<int>()`.
    pub specialises: Option<Vec<TemplateArgument>>,
    /// What a constructor gives its members.
    pub initialisers: Vec<(Box<str>, Expr)>,
    pub body: Range<usize>,
    pub statements: OnceLock<Vec<Statement>>,
}

/// A variable or a parameter.
pub struct Variable {
    pub ty: TypeName,
    /// Several for a structured binding; none for an unnamed parameter.
    pub names: Vec<Box<str>>,
    pub is_destructured: bool,
    /// One for each `[]`, outermost first.
    pub extents: Vec<Option<Expr>>,
    pub initialiser: Initialiser,
    pub span: Span,
}

pub enum Initialiser {
    None,
    Value(Expr),
    Arguments(Vec<Expr>),
}

pub struct Statement {
    pub kind: StatementKind,
    pub tokens: Range<usize>,
}

pub enum StatementKind {
    Expression(Expr),
    Variables(Vec<Variable>),
    Alias(Box<str>, TypeName),
    Block(Vec<Statement>),
    /// An `if` with its `else if`s; an arm with no test is the `else`.
    If(Vec<(Option<Test>, Statement)>),
    Switch(Box<Test>, Vec<Statement>),
    /// A label; `default` has no value.
    Case(Option<Expr>),
    Loop(Box<Loop>),
    ForEach(Box<(Variable, Expr, Statement)>),
    Return(Option<Expr>),
    Break,
    Continue,
    Throw,
    Empty,
    Invalid(Box<Unknown>),
}

/// What stands in the brackets of `if`, `switch` or `while`.
pub struct Test {
    pub setup: Option<Box<Statement>>,
    pub value: Expr,
}

pub struct Loop {
    pub setup: Option<Statement>,
    pub test: Option<Test>,
    pub advance: Option<Expr>,
    pub body: Statement,
    pub tests_first: bool,
}

pub struct TemplateParameter {
    pub name: Box<str>,
    /// The type of a parameter that is a value.
    pub ty: Option<TypeName>,
    pub default: Option<TemplateArgument>,
}

/// A declaration outside any function.
pub struct Parsed {
    pub template: Vec<TemplateParameter>,
    pub kind: ParsedKind,
}

pub enum ParsedKind {
    Variable(Variable),
    Function(Function),
    Class { specialises: Option<Vec<TemplateArgument>>, bases: Vec<TypeName> },
    Enum { underlying: Option<TypeName>, values: Vec<Option<Expr>> },
    Alias(TypeName),
    Statement(Expr),
    Invalid(Box<Unknown>),
}
