//! From the parser's statements to ours.

use std::sync::{Arc, OnceLock};

use opdoc_source::{SourceFile, Span, Text};
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::*;

pub struct Lowering<'a> {
    pub file: &'a SourceFile,
    /// Added, wrapping, to the parser's offsets when it was given only a part of the file.
    shift: u32,
}

impl<'a> Lowering<'a> {
    pub fn new(file: &'a SourceFile, shift: u32) -> Self {
        Self { file, shift }
    }

    pub fn span(&self, node: impl Ranged) -> Span {
        let shifted = |offset: ruff_text_size::TextSize| u32::from(offset).wrapping_add(self.shift);
        Span { file: self.file.id(), start: shifted(node.start()), end: shifted(node.end()) }
    }

    pub fn docstring(&self, body: &[ast::Stmt]) -> Option<Arc<Text>> {
        Some(Arc::new(self.string(body.first()?.as_expr_stmt()?.value.as_string_literal_expr()?)))
    }

    pub fn block(&self, body: &[ast::Stmt]) -> Block {
        let mut block = Vec::with_capacity(body.len());
        body.iter().for_each(|statement| self.statement(statement, &mut block));
        block.into()
    }

    fn statement(&self, statement: &ast::Stmt, block: &mut Vec<Stmt>) {
        use ast::Stmt as S;
        let span = self.span(statement);
        let mut add = |kind| block.push(Stmt { span, kind });
        match statement {
            // The parser recovers from `def (` with a definition that has no name.
            S::FunctionDef(ast::StmtFunctionDef { name, .. })
            | S::ClassDef(ast::StmtClassDef { name, .. })
                if name.is_empty() => {}
            S::FunctionDef(function) => add(StmtKind::Function(Arc::new(self.function(function)))),
            S::ClassDef(class) => add(StmtKind::Class(Arc::new(self.class(class)))),
            S::Assign(it) => add(StmtKind::Assign(self.all(it.targets.iter()), self.expr(&it.value))),
            S::AugAssign(it) => {
                add(StmtKind::Augment(Box::new((self.expr(&it.target), it.op, self.expr(&it.value)))));
            }
            S::AnnAssign(it) => {
                if let Some(value) = &it.value {
                    add(StmtKind::Assign(Box::new([self.expr(&it.target)]), self.expr(value)));
                }
                if let ast::Expr::Name(name) = &*it.target {
                    add(StmtKind::Annotate(name.id.clone()));
                }
            }
            S::TypeAlias(it) => {
                add(StmtKind::Assign(Box::new([self.expr(&it.name)]), Expr::Constant(Value::Data)));
            }
            S::Import(it) => it.names.iter().for_each(|name| {
                let alias = name.asname.as_ref().map(|alias| alias.id.clone());
                add(StmtKind::Import { module: name.name.id.clone(), alias });
            }),
            S::ImportFrom(it) => {
                let written = it.module.as_ref().map_or("", |module| module.as_str());
                let module = Name::from(".".repeat(it.level as usize) + written);
                for imported in &it.names {
                    let (module, name) = (module.clone(), imported.name.id.clone());
                    let alias = imported.asname.as_ref().unwrap_or(&imported.name).id.clone();
                    let kind = if name == "*" {
                        StmtKind::Star { module }
                    } else {
                        StmtKind::From { module, name, alias }
                    };
                    block.push(Stmt { span: self.span(imported), kind });
                }
            }
            S::If(it) => {
                let later = it.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
                let branches = [(Some(&*it.test), &it.body)].into_iter().chain(later).map(|(test, body)| {
                    (test.map_or(Expr::Constant(Value::Bool(true)), |test| self.expr(test)), self.block(body))
                });
                add(StmtKind::If(branches.collect()));
            }
            S::Match(it) => {
                add(StmtKind::If(
                    it.cases.iter().map(|case| (Expr::Unreadable, self.block(&case.body))).collect(),
                ));
            }
            S::For(it) => {
                add(StmtKind::For(Box::new((
                    self.expr(&it.target),
                    self.expr(&it.iter),
                    self.block(&it.body),
                ))));
                if !it.orelse.is_empty() {
                    add(StmtKind::If(Box::new([(Expr::Unreadable, self.block(&it.orelse))])));
                }
            }
            S::While(it) => {
                add(StmtKind::For(Box::new((Expr::Unreadable, Expr::Unreadable, self.block(&it.body)))));
            }
            S::With(it) => self.with(it, span, block),
            S::Try(it) => {
                let handlers = it.handlers.iter().map(|ast::ExceptHandler::ExceptHandler(handler)| {
                    let caught = match handler.type_.as_deref() {
                        Some(ast::Expr::Tuple(several)) => several.iter().map(bare_name).collect(),
                        one => one.map(bare_name).into_iter().collect(),
                    };
                    (caught, self.block(&handler.body))
                });
                add(StmtKind::Try(Box::new(Try {
                    body: self.block(&it.body),
                    handlers: handlers.collect(),
                    otherwise: self.block(&it.orelse),
                    finally: self.block(&it.finalbody),
                })));
            }
            S::Delete(it) => it.targets.iter().for_each(|target| add(StmtKind::Delete(self.expr(target)))),
            S::Global(it) => it.names.iter().for_each(|name| add(StmtKind::Global(name.id.clone()))),
            S::Return(it) => {
                add(StmtKind::Return(
                    it.value.as_ref().map_or(Expr::Constant(Value::None), |it| self.expr(it)),
                ));
            }
            S::Raise(it) => add(StmtKind::Raise(it.exc.as_deref().map(bare_name).unwrap_or_default())),
            S::Break(_) => add(StmtKind::Break),
            S::Continue(_) => add(StmtKind::Continue),
            S::Expr(it) if !it.value.is_literal_expr() => add(StmtKind::Expr(self.expr(&it.value))),
            S::Expr(_) | S::Pass(_) | S::Assert(_) | S::Nonlocal(_) | S::IpyEscapeCommand(_) => {}
        }
    }

    /// `with suppress(E)` is a `try`; any other `with` is just its body.
    fn with(&self, with: &ast::StmtWith, span: Span, block: &mut Vec<Stmt>) {
        let mut handlers = Vec::new();
        for item in &with.items {
            if let Some(target) = &item.optional_vars {
                let kind = StmtKind::Assign(Box::new([self.expr(target)]), Expr::Unreadable);
                block.push(Stmt { span, kind });
            } else if let ast::Expr::Call(call) = &item.context_expr
                && bare_name(&call.func) == "suppress"
            {
                handlers.push((call.arguments.args.iter().map(bare_name).collect(), Block::default()));
            }
        }
        let (body, handlers) = (self.block(&with.body), handlers.into());
        let parts = Try { body, handlers, otherwise: Block::default(), finally: Block::default() };
        block.push(Stmt { span, kind: StmtKind::Try(Box::new(parts)) });
    }

    fn function(&self, function: &ast::StmtFunctionDef) -> FunctionCode {
        let (doc, first) =
            (self.docstring(&function.body), function.body.first().map(|first| self.span(first)));
        FunctionCode {
            name: function.name.id.clone(),
            span: self.span(&function.name),
            is_async: function.is_async,
            decorators: self.all(function.decorator_list.iter().map(|it| &it.expression)),
            parameters: self.parameters(&function.parameters, 0),
            returns: function.returns.as_deref().map(|it| self.span(it)),
            body_start: first.map_or(u32::MAX, |first| if doc.is_some() { first.end } else { first.start }),
            doc,
            whole: self.span(function),
            body: OnceLock::new(),
        }
    }

    pub fn parameters(&self, parameters: &ast::Parameters, depth: usize) -> Box<[Parameter]> {
        use ParameterKind::*;
        let lower = |kind, parameter: &ast::Parameter, default: Option<&ast::Expr>| Parameter {
            name: parameter.name.id.clone(),
            kind,
            annotation: parameter.annotation.as_deref().map(|it| self.span(it)),
            default: default.map(|it| (self.nested(it, depth), self.span(it))),
        };
        let named = |kind, it: &ast::ParameterWithDefault| lower(kind, &it.parameter, it.default.as_deref());
        (parameters.posonlyargs.iter().map(|it| named(PositionalOnly, it)))
            .chain(parameters.args.iter().map(|it| named(Ordinary, it)))
            .chain(parameters.vararg.iter().map(|it| lower(Rest, it, None)))
            .chain(parameters.kwonlyargs.iter().map(|it| named(KeywordOnly, it)))
            .chain(parameters.kwarg.iter().map(|it| lower(Keywords, it, None)))
            .collect()
    }

    fn class(&self, class: &ast::StmtClassDef) -> ClassCode {
        let metaclass = class.arguments.as_ref().and_then(|arguments| arguments.find_keyword("metaclass"));
        ClassCode {
            name: class.name.id.clone(),
            span: self.span(&class.name),
            decorators: self.all(class.decorator_list.iter().map(|it| &it.expression)),
            bases: class.bases().iter().map(|base| (self.expr(base), self.span(base))).collect(),
            metaclass: metaclass.map(|keyword| self.expr(&keyword.value)),
            type_parameters: class
                .type_params
                .iter()
                .flat_map(|all| all.iter())
                .map(|it| it.name().id.clone())
                .collect(),
            doc: self.docstring(&class.body),
            body: self.block(&class.body),
            notes: Arc::new(notes::collect(self, &class.body)),
        }
    }

    fn all<'e>(&self, expressions: impl Iterator<Item = &'e ast::Expr>) -> Box<[Expr]> {
        expressions.map(|it| self.expr(it)).collect()
    }
}

/// `E` of `E`, `m.E` or `E(...)`.
fn bare_name(expression: &ast::Expr) -> Name {
    match expression.as_call_expr().map_or(expression, |call| &call.func) {
        ast::Expr::Name(name) => name.id.clone(),
        ast::Expr::Attribute(attribute) => attribute.attr.id.clone(),
        _ => Name::default(),
    }
}
