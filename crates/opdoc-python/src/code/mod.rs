//! A file's statements, cut down to what binds names. Function bodies are read only if called.

mod expressions;
mod inside;
mod literal;
mod notes;
mod statements;

use std::sync::{Arc, OnceLock};

use opdoc_source::{Diagnostic, SourceFile, Span, Text};
pub use ruff_python_ast::name::Name;
use ruff_python_ast::{CmpOp, Operator};

pub use self::inside::InnerEdit;
pub use self::notes::{Note, Notes};
use self::statements::Lowering;
use crate::syntax;
use crate::value::{SequenceKind, Value};

pub type Block = Box<[Stmt]>;

pub struct ModuleCode {
    pub doc: Option<Arc<Text>>,
    pub body: Block,
    pub notes: Arc<Notes>,
    pub diagnostics: Vec<Diagnostic>,
}

impl ModuleCode {
    pub fn of(file: &SourceFile) -> Arc<Self> {
        file.derived(|file| {
            let syntax = syntax::parse(file);
            let lowering = Lowering::new(file, 0);
            Self {
                doc: lowering.docstring(syntax.body()),
                body: lowering.block(syntax.body()),
                notes: Arc::new(notes::collect(&lowering, syntax.body())),
                diagnostics: syntax.diagnostics,
            }
        })
    }
}

pub struct FunctionCode {
    pub name: Name,
    /// Of its name.
    pub span: Span,
    pub is_async: bool,
    pub decorators: Box<[Expr]>,
    pub parameters: Box<[Parameter]>,
    pub returns: Option<Span>,
    pub doc: Option<Arc<Text>>,
    whole: Span,
    /// After its docstring.
    body_start: u32,
    body: OnceLock<Block>,
}

impl FunctionCode {
    /// Parses the definition again, alone: few functions are ever called, so their trees are not kept.
    pub fn body(&self, file: &SourceFile) -> &Block {
        self.body.get_or_init(|| {
            let text = file.text();
            let line = text[..self.whole.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
            let opener = if line == self.whole.start as usize { "" } else { "if 1:\n" };
            let parsed = syntax::parse_text(&format!("{opener}{}", &text[line..self.whole.end as usize]));
            let lowering = Lowering::new(file, (line as u32).wrapping_sub(opener.len() as u32));
            let mut first = parsed.as_ref().and_then(|parsed| parsed.suite().first());
            if let Some(syntax::ast::Stmt::If(wrapper)) = first {
                first = wrapper.body.first();
            }
            match first {
                Some(syntax::ast::Stmt::FunctionDef(function)) => lowering.block(&function.body),
                _ => Box::new([Stmt { span: self.span, kind: StmtKind::Return(Expr::Unreadable) }]),
            }
        })
    }

    pub fn source<'a>(&self, file: &'a SourceFile) -> &'a str {
        file.text().get(self.whole.range()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParameterKind {
    PositionalOnly,
    Ordinary,
    Rest,
    KeywordOnly,
    Keywords,
}

pub struct Parameter {
    pub name: Name,
    pub kind: ParameterKind,
    pub annotation: Option<Span>,
    pub default: Option<(Expr, Span)>,
}

pub struct ClassCode {
    pub name: Name,
    /// Of its name.
    pub span: Span,
    pub decorators: Box<[Expr]>,
    pub bases: Box<[(Expr, Span)]>,
    pub metaclass: Option<Expr>,
    /// As in `class Box[T]`.
    pub type_parameters: Box<[Name]>,
    pub doc: Option<Arc<Text>>,
    pub body: Block,
    pub notes: Arc<Notes>,
}

pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

pub enum StmtKind {
    Function(Arc<FunctionCode>),
    Class(Arc<ClassCode>),
    Assign(Box<[Expr]>, Expr),
    Augment(Box<(Expr, Operator, Expr)>),
    /// `name: annotation`, with or without a value.
    Annotate(Name),
    Import {
        module: Name,
        alias: Option<Name>,
    },
    /// `module` keeps its leading dots.
    From {
        module: Name,
        name: Name,
        alias: Name,
    },
    Star {
        module: Name,
    },
    /// An `else` is a branch whose test is `True`.
    If(Box<[(Expr, Block)]>),
    For(Box<(Expr, Expr, Block)>),
    Try(Box<Try>),
    Delete(Expr),
    Global(Name),
    Return(Expr),
    /// The exception's bare name.
    Raise(Name),
    Break,
    Continue,
    Expr(Expr),
}

pub struct Try {
    pub body: Block,
    /// The bare names that each catches. None at all catches everything.
    pub handlers: Box<[(Box<[Name]>, Block)]>,
    pub otherwise: Block,
    pub finally: Block,
}

pub enum Expr {
    Constant(Value),
    Name(Name),
    Attribute(Box<(Expr, Name)>),
    Index(Box<(Expr, Expr)>),
    Slice(Box<[Expr; 3]>),
    Call(Box<Call>),
    Sequence(SequenceKind, Box<[Expr]>),
    Starred(Box<Expr>),
    /// A missing key is `**value`.
    Dict(Box<[(Option<Expr>, Expr)]>),
    /// Left to right. The first operator is unused.
    Chain(Box<[(Operator, Expr)]>),
    Not(Box<Expr>),
    /// `and` stops at the first false operand, and `or` at the first true one.
    Logic {
        stops_at: bool,
        operands: Box<[Expr]>,
    },
    Compare(Box<(Expr, CmpOp, Expr)>),
    /// Test, then, else.
    Choice(Box<[Expr; 3]>),
    Lambda(Arc<FunctionCode>),
    Format(Box<[Expr]>),
    Comprehension(Box<Comprehension>),
    Walrus(Box<(Name, Expr)>),
    /// Makes its function a generator.
    Yield,
    Unreadable,
}

pub struct Call {
    pub callee: Expr,
    pub positional: Box<[Expr]>,
    /// A missing name is `**value`.
    pub keywords: Box<[(Option<Name>, Expr)]>,
}

pub struct Comprehension {
    pub key: Option<Expr>,
    pub item: Expr,
    pub loops: Box<[Clause]>,
}

/// Target, iterable, conditions.
pub type Clause = (Expr, Expr, Box<[Expr]>);

/// Visits the statements of a block and of the blocks within it that share its scope.
pub fn each_statement<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for statement in block {
        visit(statement);
        match &statement.kind {
            StmtKind::If(branches) => branches.iter().for_each(|(_, block)| each_statement(block, visit)),
            StmtKind::For(parts) => each_statement(&parts.2, visit),
            StmtKind::Try(parts) => {
                let handlers = parts.handlers.iter().map(|(_, block)| block);
                for block in [&parts.body, &parts.otherwise, &parts.finally].into_iter().chain(handlers) {
                    each_statement(block, visit);
                }
            }
            _ => {}
        }
    }
}

impl Stmt {
    /// The name that it binds, if it plainly binds one.
    pub fn bound_name(&self) -> Option<&Name> {
        match &self.kind {
            StmtKind::Function(code) => Some(&code.name),
            StmtKind::Class(code) => Some(&code.name),
            StmtKind::From { alias, .. } => Some(alias),
            StmtKind::Assign(targets, _) => match targets.first()? {
                Expr::Name(name) => Some(name),
                _ => None,
            },
            _ => None,
        }
    }
}
