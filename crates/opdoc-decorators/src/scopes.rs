//! The decorators of a file's functions, and the scope that binds each name.

use std::collections::BTreeMap;

use opdoc_python::syntax::Ranged;
use opdoc_python::syntax::ast::visitor::{self, Visitor};
use opdoc_python::syntax::ast::{self, Expr, Stmt};

/// The index of the file's own scope.
const MODULE: usize = 0;

/// How many assignments of one name to another are followed.
pub const ALIASES: usize = 64;

pub struct Scopes<'a> {
    scopes: Vec<Scope<'a>>,
    pub uses: Vec<Use<'a>>,
    /// Every import in the file.
    pub imports: Vec<Import<'a>>,
    current: usize,
    /// The top-level statement being visited.
    top: std::ops::Range<u32>,
}

#[derive(Default)]
struct Scope<'a> {
    parent: usize,
    is_class: bool,
    /// It runs only when a function is called.
    is_deferred: bool,
    bindings: BTreeMap<&'a str, Vec<Binding<'a>>>,
    globals: Vec<&'a str>,
}

struct Binding<'a> {
    at: u32,
    /// The top-level statement that holds it.
    top: std::ops::Range<u32>,
    how: How<'a>,
}

enum How<'a> {
    Import(Import<'a>),
    Alias(Vec<&'a str>),
    Parameter,
    Other,
}

/// `import module`, `import module as alias`, or `from module import name`.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    /// The dots before a relative module.
    pub level: u32,
    pub module: &'a str,
    pub name: Option<&'a str>,
    pub is_renamed: bool,
}

/// One decorator of a function.
pub struct Use<'a> {
    pub decorator: &'a ast::Decorator,
    /// The decorator less one call.
    pub callee: &'a Expr,
    /// The dotted names that start it. Empty for a lambda, say.
    pub path: Vec<&'a str>,
    /// The callee is that path and no more.
    pub is_dotted: bool,
    pub function: &'a str,
    scope: usize,
    top_start: u32,
}

/// What a decorator's path comes to once the file's own aliases are followed.
pub struct Meaning<'a> {
    pub path: Vec<&'a str>,
    /// How much of `path` the decorator's first name stands for.
    pub root_len: usize,
    pub origin: Origin,
    /// The import that binds the first name of `path`.
    pub import: Option<Import<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The module's globals: as they are at the end of the file, or else at this offset.
    Globals(Option<u32>),
    /// An import that the module's globals do not show: a local one, or one that is later replaced.
    Import,
    ClassBody,
    FunctionBody,
    Parameter,
    /// It lies behind more than [`ALIASES`] assignments.
    TooFar,
}

impl<'a> Scopes<'a> {
    pub fn of(body: &'a [Stmt]) -> Self {
        let mut scopes = Self {
            scopes: vec![Scope::default()],
            uses: Vec::new(),
            imports: Vec::new(),
            current: MODULE,
            top: 0..0,
        };
        for statement in body {
            scopes.top = statement.start().into()..statement.end().into();
            scopes.visit_stmt(statement);
        }
        scopes
    }

    pub fn meaning(&self, used: &Use<'a>) -> Meaning<'a> {
        let (mut path, mut root_len) = (used.path.clone(), 1);
        let (mut scope, mut at, mut top_start) =
            (used.scope, u32::from(used.decorator.start()), used.top_start);
        for _ in 0..ALIASES {
            let holder = self.holder(scope, path[0], at);
            let all = self.scopes[holder].bindings.get(path[0]).map_or(&[][..], Vec::as_slice);
            let sees_end = holder != scope && self.scopes[scope].is_deferred;
            let seen = if sees_end { all } else { &all[..all.partition_point(|binding| binding.at < at)] };
            let (binding, is_global) = (seen.last(), holder == MODULE);
            let import =
                binding.and_then(|it| if let How::Import(import) = it.how { Some(import) } else { None });
            let origin = match binding.map(|binding| (&binding.how, binding)) {
                // Which branch of a top-level `if` or `try` binds a name is for the evaluator to say.
                Some((How::Alias(target), it)) if !is_global || seen.len() == 1 || it.at == it.top.start => {
                    root_len += target.len() - 1;
                    path.splice(..1, target.iter().copied());
                    (scope, at, top_start) = (holder, it.at, it.top.start);
                    continue;
                }
                Some((How::Import(_), it)) if seen.len() < all.len() && it.at == it.top.start => {
                    Origin::Import
                }
                _ if is_global => Origin::Globals(
                    (seen.len() < all.len()).then(|| binding.map_or(0, |it| it.top.end).max(top_start)),
                ),
                Some((How::Import(_), _)) => Origin::Import,
                Some((How::Parameter, _)) | None => Origin::Parameter,
                _ if self.scopes[holder].is_class => Origin::ClassBody,
                _ => Origin::FunctionBody,
            };
            return Meaning { path, root_len, origin, import };
        }
        Meaning { path, root_len, origin: Origin::TooFar, import: None }
    }

    /// Whether a decorator's first name is a global that one unconditional statement binds, so that
    /// importing it again changes nothing.
    pub fn has_one_meaning(&self, used: &Use<'a>) -> bool {
        let bindings = self.scopes[MODULE].bindings.get(used.path[0]).map_or(&[][..], Vec::as_slice);
        let is_package =
            |it: &Binding<'_>| matches!(it.how, How::Import(Import { name: None, is_renamed: false, .. }));
        self.holder(used.scope, used.path[0], used.decorator.start().into()) == MODULE
            && bindings.iter().all(|it| it.at == it.top.start && (bindings.len() == 1 || is_package(it)))
    }

    /// The scope in which code in `scope` finds `name`.
    fn holder(&self, scope: usize, name: &str, at: u32) -> usize {
        let mut index = scope;
        while index != MODULE {
            let it = &self.scopes[index];
            match it.bindings.get(name) {
                _ if it.globals.contains(&name) => break,
                Some(bindings) if !it.is_class || index == scope && bindings[0].at < at => return index,
                _ => index = it.parent,
            }
        }
        MODULE
    }

    fn bind(&mut self, name: &'a str, at: impl Into<u32>, how: How<'a>) {
        let binding = Binding { at: at.into(), top: self.top.clone(), how };
        self.scopes[self.current].bindings.entry(name).or_default().push(binding);
    }

    fn import(&mut self, statement: &Stmt, alias: &'a ast::Alias, import: Import<'a>) {
        let bound = alias.asname.as_ref().unwrap_or(&alias.name).split('.').next().unwrap_or_default();
        self.imports.push(import);
        self.bind(bound, statement.start(), How::Import(import));
    }

    fn enter(&mut self, is_class: bool, visit: impl FnOnce(&mut Self)) {
        let parent = self.current;
        let is_deferred = !is_class || self.scopes[parent].is_deferred;
        self.current = self.scopes.len();
        self.scopes.push(Scope { parent, is_class, is_deferred, ..Scope::default() });
        visit(self);
        self.current = parent;
    }

    fn function(&mut self, function: &'a ast::StmtFunctionDef) {
        for decorator in &function.decorator_list {
            let callee = decorator.expression.as_call_expr().map_or(&decorator.expression, |call| &call.func);
            let (path, is_dotted) = leading_path(callee);
            let (scope, top_start) = (self.current, self.top.start);
            self.uses.push(Use {
                decorator,
                callee,
                path,
                is_dotted,
                function: &function.name,
                scope,
                top_start,
            });
        }
        self.bind(&function.name, function.name.start(), How::Other);
        self.enter(false, |scopes| {
            for parameter in function.parameters.iter() {
                scopes.bind(parameter.name(), parameter.start(), How::Parameter);
            }
            scopes.visit_body(&function.body);
        });
    }
}

impl<'a> Visitor<'a> for Scopes<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => {
                self.enter(true, |scopes| scopes.visit_body(&class.body));
                self.bind(&class.name, class.end(), How::Other);
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let is_renamed = alias.asname.is_some();
                    self.import(
                        statement,
                        alias,
                        Import { level: 0, module: &alias.name, name: None, is_renamed },
                    );
                }
            }
            Stmt::ImportFrom(import) => {
                let (level, module) = (import.level, import.module.as_deref().unwrap_or_default());
                for alias in &import.names {
                    let is_renamed = alias.asname.is_some();
                    self.import(
                        statement,
                        alias,
                        Import { level, module, name: Some(&alias.name), is_renamed },
                    );
                }
            }
            Stmt::Global(global) => {
                self.scopes[self.current].globals.extend(global.names.iter().map(|it| it.as_str()))
            }
            Stmt::Assign(assign)
                if let ([Expr::Name(target)], (path, true)) =
                    (&assign.targets[..], leading_path(&assign.value)) =>
            {
                self.bind(&target.id, statement.start(), How::Alias(path));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_load() => self.bind(&name.id, name.start(), How::Other),
            Expr::Tuple(_) | Expr::List(_) | Expr::Starred(_) | Expr::Named(_) => {
                visitor::walk_expr(self, expression)
            }
            _ => {}
        }
    }
}

/// The dotted names that an expression starts with, and whether they are all of it.
fn leading_path(mut expression: &Expr) -> (Vec<&str>, bool) {
    let (mut path, mut is_dotted) = (Vec::new(), true);
    loop {
        expression = match expression {
            Expr::Name(name) => {
                path.push(name.id.as_str());
                path.reverse();
                return (path, is_dotted);
            }
            Expr::Attribute(attribute) => {
                path.push(attribute.attr.as_str());
                &attribute.value
            }
            Expr::Call(ast::ExprCall { func: inner, .. })
            | Expr::Subscript(ast::ExprSubscript { value: inner, .. }) => {
                (path, is_dotted) = (Vec::new(), false);
                inner
            }
            _ => return (Vec::new(), false),
        };
    }
}
