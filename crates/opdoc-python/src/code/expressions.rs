//! From the parser's expressions to ours.

use std::sync::Arc;

use ruff_python_ast as ast;

use super::*;

/// Anything nested deeper is unreadable.
const DEPTH_LIMIT: usize = 40;

impl Lowering<'_> {
    pub fn expr(&self, expression: &ast::Expr) -> Expr {
        self.nested(expression, 0)
    }

    pub fn nested(&self, expression: &ast::Expr, depth: usize) -> Expr {
        use ast::Expr as E;
        if depth > DEPTH_LIMIT {
            return Expr::Unreadable;
        }
        let one = |it: &ast::Expr| self.nested(it, depth + 1);
        let all = |items: &[ast::Expr]| items.iter().map(one).collect();
        match expression {
            E::Name(it) => Expr::Name(it.id.clone()),
            E::Attribute(it) => Expr::Attribute(Box::new((one(&it.value), it.attr.id.clone()))),
            E::Subscript(it) => match &*it.slice {
                E::Slice(slice) if slice.step.is_none() => {
                    let bound = |it: &Option<Box<E>>| it.as_deref().map_or(Expr::Constant(Value::None), one);
                    Expr::Slice(Box::new([one(&it.value), bound(&slice.lower), bound(&slice.upper)]))
                }
                index => Expr::Index(Box::new((one(&it.value), one(index)))),
            },
            E::Call(it) => Expr::Call(Box::new(Call {
                callee: one(&it.func),
                positional: all(&it.arguments.args),
                keywords: (it.arguments.keywords.iter())
                    .map(|keyword| (keyword.arg.as_ref().map(|name| name.id.clone()), one(&keyword.value)))
                    .collect(),
            })),
            E::List(it) => Expr::Sequence(SequenceKind::List, all(&it.elts)),
            E::Tuple(it) => Expr::Sequence(SequenceKind::Tuple, all(&it.elts)),
            E::Set(it) => Expr::Sequence(SequenceKind::Set, all(&it.elts)),
            E::Starred(it) => Expr::Starred(Box::new(one(&it.value))),
            E::Dict(it) => {
                Expr::Dict(it.iter().map(|it| (it.key.as_ref().map(one), one(&it.value))).collect())
            }
            E::BinOp(_) => {
                let (mut links, mut left) = (Vec::new(), expression);
                while let E::BinOp(link) = left {
                    links.push((link.op, one(&link.right)));
                    left = &link.left;
                }
                links.push((Operator::Add, one(left)));
                Expr::Chain(links.into_iter().rev().collect())
            }
            E::UnaryOp(it) => match (it.op, one(&it.operand)) {
                (ast::UnaryOp::Not, operand) => Expr::Not(Box::new(operand)),
                (ast::UnaryOp::USub, Expr::Constant(Value::Int(number))) => {
                    Expr::Constant(Value::Int(number.wrapping_neg()))
                }
                _ => Expr::Constant(Value::Data),
            },
            E::BoolOp(it) => Expr::Logic { stops_at: it.op.is_or(), operands: all(&it.values) },
            E::Compare(it) => match (&*it.ops, &*it.comparators) {
                ([op], [right]) => Expr::Compare(Box::new((one(&it.left), *op, one(right)))),
                _ => Expr::Constant(Value::Data),
            },
            E::If(it) => Expr::Choice(Box::new([one(&it.test), one(&it.body), one(&it.orelse)])),
            E::Lambda(it) => {
                let span = self.span(it);
                Expr::Lambda(Arc::new(FunctionCode {
                    name: Name::new_static("<lambda>"),
                    span,
                    is_async: false,
                    decorators: Box::default(),
                    parameters: it
                        .parameters
                        .as_ref()
                        .map(|it| self.parameters(it, depth + 1))
                        .unwrap_or_default(),
                    returns: None,
                    doc: None,
                    whole: span,
                    body_start: span.start,
                    body: Block::from([Stmt { span, kind: StmtKind::Return(one(&it.body)) }]).into(),
                }))
            }
            E::ListComp(it) => self.comprehension(None, &it.elt, &it.generators, depth),
            E::SetComp(it) => self.comprehension(None, &it.elt, &it.generators, depth),
            E::Generator(it) => self.comprehension(None, &it.elt, &it.generators, depth),
            E::DictComp(it) if it.key.is_some() => {
                self.comprehension(it.key.as_deref(), &it.value, &it.generators, depth)
            }
            E::Named(it) => match &*it.target {
                E::Name(name) => Expr::Walrus(Box::new((name.id.clone(), one(&it.value)))),
                _ => Expr::Unreadable,
            },
            E::FString(it) => self.format(it, depth),
            E::StringLiteral(it) => Expr::Constant(Value::Str(Arc::new(self.string(it)))),
            E::NumberLiteral(it) => {
                Expr::Constant(it.value.as_int().and_then(ast::Int::as_i64).map_or(Value::Data, Value::Int))
            }
            E::BooleanLiteral(it) => Expr::Constant(Value::Bool(it.value)),
            E::NoneLiteral(_) => Expr::Constant(Value::None),
            E::BytesLiteral(_) | E::EllipsisLiteral(_) | E::TString(_) => Expr::Constant(Value::Data),
            E::Yield(_) | E::YieldFrom(_) => Expr::Yield,
            E::Await(_) | E::Slice(_) | E::DictComp(_) | E::IpyEscapeCommand(_) => Expr::Unreadable,
        }
    }

    fn comprehension(
        &self,
        key: Option<&ast::Expr>,
        item: &ast::Expr,
        loops: &[ast::Comprehension],
        depth: usize,
    ) -> Expr {
        let one = |it: &ast::Expr| self.nested(it, depth + loops.len());
        let loops = loops.iter().map(|it| (one(&it.target), one(&it.iter), it.ifs.iter().map(one).collect()));
        Expr::Comprehension(Box::new(Comprehension {
            key: key.map(one),
            item: one(item),
            loops: loops.collect(),
        }))
    }

    fn format(&self, string: &ast::ExprFString, depth: usize) -> Expr {
        let constant = |value: &str, span| Expr::Constant(Value::Str(Arc::new(self.aligned(value, span))));
        let mut parts = Vec::new();
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(it) => {
                    parts.push(constant(&it.value, self.span(it.content_range())))
                }
                ast::FStringPart::FString(it) => {
                    parts.extend(it.elements.iter().map(|element| match element {
                        ast::InterpolatedStringElement::Literal(it) => constant(&it.value, self.span(it)),
                        ast::InterpolatedStringElement::Interpolation(it)
                            if it.format_spec.is_none()
                                && it.conversion.is_none()
                                && it.debug_text.is_none() =>
                        {
                            self.nested(&it.expression, depth + 1)
                        }
                        ast::InterpolatedStringElement::Interpolation(_) => Expr::Unreadable,
                    }))
                }
            }
        }
        Expr::Format(parts.into())
    }
}
