//! Finds a file's declarations by their brackets, without parsing them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use opdoc_source::Diagnostic;

use crate::syntax::Parsed;
use crate::token::{Kind, Token, TokenList};
use crate::{Dialect, limits};

/// The namespaces and classes around a declaration, outermost first.
pub type Scope = Arc<[Box<str>]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Variable,
    Function,
    Class,
    Enum,
    /// `of` is the enum's place among the declarations.
    Enumerator {
        of: u32,
        is_scoped: bool,
    },
    /// A `using`, a `typedef` or a namespace alias.
    Alias,
    /// A use of a macro that is a registration, or whose definition was not supplied.
    Statement,
}

pub struct Declaration {
    pub kind: DeclarationKind,
    /// The token of its name.
    pub name: usize,
    pub scope: Scope,
    /// Without the `template <...>` before it.
    pub tokens: Range<usize>,
    /// What stands between the angles of `template <...>`.
    pub template: Option<Range<usize>>,
    /// The `{` of the class whose body holds it.
    pub class: Option<usize>,
    /// The `{` of a function's, a class's or an enum's body.
    pub body: Option<usize>,
    /// Not a prototype, an `extern` or a forward declaration.
    pub is_definition: bool,
    /// Other source files cannot link to it.
    pub is_internal: bool,
    pub parsed: OnceLock<Box<Parsed>>,
}

#[derive(Default)]
pub struct Index {
    pub declarations: Vec<Declaration>,
    pub usings: Vec<Box<str>>,
    pub too_deep: Option<Diagnostic>,
}

#[derive(Clone)]
struct Surroundings {
    scope: Scope,
    class: Option<usize>,
    is_internal: bool,
    depth: usize,
}

impl Surroundings {
    fn within<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let scope = self.scope.iter().cloned().chain(names.into_iter().map(Box::from)).collect();
        Self { scope, depth: self.depth + 1, ..*self }
    }
}

struct Indexer<'a> {
    list: &'a TokenList,
    dialect: &'a Dialect,
    index: Index,
}

pub fn run(list: &TokenList, dialect: &Dialect) -> Index {
    let mut indexer = Indexer { list, dialect, index: Index::default() };
    indexer.block(
        0..list.tokens.len(),
        &Surroundings { scope: [].into(), class: None, is_internal: false, depth: 0 },
    );
    indexer.index
}

impl Indexer<'_> {
    fn block(&mut self, range: Range<usize>, around: &Surroundings) {
        if around.depth > limits::NESTING {
            let message = format!("this nests past the limit of {}", limits::NESTING);
            self.index.too_deep =
                Some(Diagnostic::error("limit", message, self.list.span(range.start - 1..range.start)));
            return;
        }
        let mut at = range.start;
        while at < range.end {
            at = self.item(at..range.end, around).max(at + 1);
        }
    }

    /// Indexes the item that `range` starts with, and returns where it ends.
    fn item(&mut self, range: Range<usize>, around: &Surroundings) -> usize {
        let list = self.list;
        let (mut start, mut template) = (range.start, None);
        while list.text(start) == "template" && list.text(start + 1) == "<" {
            let end = self.after_angles(start + 1..range.end);
            (template, start) = (Some(start + 2..end.saturating_sub(1).max(start + 2)), end);
        }
        if list.kind(start) != Kind::Name && list.text(start) != "::" {
            return list.after(start);
        }
        if list.text(start + 1) == ":" || list.text(start) == "inline" && list.text(start + 1) == "namespace"
        {
            return start + 1;
        }
        let (end, body) = self.extent(start..range.end);
        let mut declaration = Declaration {
            kind: DeclarationKind::Statement,
            name: start,
            scope: around.scope.clone(),
            tokens: start..end,
            template,
            class: around.class,
            body,
            is_definition: true,
            is_internal: around.is_internal,
            parsed: OnceLock::new(),
        };
        let head = start..body.unwrap_or(end);
        let last_name =
            || list.outermost(head.clone()).filter(|at| list.kind(*at) == Kind::Name).last().unwrap_or(start);
        match (list.text(start), body) {
            ("namespace", Some(body)) => {
                let is_inline = list.text(start.wrapping_sub(1)) == "inline";
                let names = list.names(start + 1..body).map(|(_, name)| name).filter(|_| !is_inline);
                let is_internal = around.is_internal || start + 1 == body;
                self.block(list.inside(body), &Surroundings { is_internal, ..around.within(names) });
            }
            ("extern", Some(body)) if body == start + 2 => self.block(list.inside(body), &around.within([])),
            ("using", _) if list.text(start + 1) == "namespace" => {
                self.index.usings.push(list.text(last_name()).into())
            }
            ("using" | "namespace", _) if list.text(start + 2) == "=" => {
                self.index.declarations.push(Declaration {
                    kind: DeclarationKind::Alias,
                    name: start + 1,
                    ..declaration
                });
            }
            ("using", _) => self.index.usings.push(list.text(last_name().saturating_sub(2)).into()),
            ("typedef", None) => {
                self.index.declarations.push(Declaration {
                    kind: DeclarationKind::Alias,
                    name: list
                        .names(head.clone())
                        .find(|(at, _)| {
                            *at > start + 1 && list.text(at - 1) == "*" && list.text(at - 2) == "("
                        })
                        .map_or_else(last_name, |(at, _)| at),
                    ..declaration
                });
            }
            ("friend" | "static_assert" | "template" | "typedef" | "namespace", _) => {}
            ("class" | "struct" | "union" | "enum", _) if body.is_some() || end <= start + 3 => {
                self.type_definition(declaration, head, around);
            }
            _ => {
                self.classify(&mut declaration, head, around);
                self.index.declarations.push(declaration);
            }
        }
        end
    }

    fn after_angles(&self, range: Range<usize>) -> usize {
        let mut depth = 0;
        let last = self.list.outermost(range.clone()).take(500).find(|at| {
            depth += i32::from(self.list.text(*at) == "<") - i32::from(self.list.text(*at) == ">");
            depth == 0 || matches!(self.list.kind(*at), Kind::Semicolon | Kind::Open(b'{'))
        });
        last.filter(|at| self.list.text(*at) == ">").unwrap_or(range.start) + 1
    }

    /// Where the item ends, and the `{` of its body.
    fn extent(&self, range: Range<usize>) -> (usize, Option<usize>) {
        let list = self.list;
        let first = list.text(range.start);
        let is_macro_use =
            list.kind(range.start + 1) == Kind::Open(b'(') && !first.contains(char::is_lowercase);
        let mut has_body = matches!(first, "namespace" | "class" | "struct" | "union" | "enum" | "typedef")
            || first == "extern" && list.kind(range.start + 2) == Kind::Open(b'{');
        let is_method_call =
            |at: usize| list.text(at + 1) == "(" && self.dialect.method(list.text(at)).is_some();
        let is_chain = is_macro_use && self.dialect.marker(first).is_some();
        let (mut is_initialised, mut has_member_list) = (false, false);
        for at in list.outermost(range.clone()) {
            let before = at.wrapping_sub(1);
            let follows_call = matches!(list.kind(before), Kind::Close(_));
            match list.kind(at) {
                // A chain that a stray `;` or a missing `.` breaks stays one statement, which is then reported.
                Kind::Semicolon if is_macro_use && (list.text(at + 1) == "." || is_method_call(at + 1)) => {}
                Kind::Name if is_macro_use && is_method_call(at) => {}
                Kind::Name
                    if is_chain
                        && list.text(at + 1) == "("
                        && list.text(at).contains(char::is_lowercase)
                        && list.text(at) != "static_assert" => {}
                Kind::Semicolon => return (at + 1, None),
                Kind::Open(b'{') if has_body && !is_initialised && (follows_call || !has_member_list) => {
                    return (list.after(at), Some(at));
                }
                Kind::Open(b'(') => has_body = true,
                Kind::Operator if list.text(at) == "=" => is_initialised |= list.text(before) != "operator",
                Kind::Operator if list.text(at) == ":" => has_member_list |= follows_call,
                // A macro's use needs no semicolon, and a half-typed statement lacks one.
                Kind::Name if at > range.start => {
                    let is_marker = self.dialect.marker(list.text(at)).is_some();
                    let is_operand = list.kind(before) == Kind::Operator && list.text(before) != ".";
                    if is_macro_use && follows_call
                        || is_marker && !is_operand
                        || list.tokens[at].has(Token::IN_FIRST_COLUMN)
                            && list.text(at) == "static"
                            && (is_initialised || is_macro_use)
                    {
                        return (at, None);
                    }
                }
                _ => {}
            }
        }
        (range.end, None)
    }

    fn type_definition(&mut self, mut declaration: Declaration, head: Range<usize>, around: &Surroundings) {
        let list = self.list;
        let is_enum = list.text(head.start) == "enum";
        let words =
            list.outermost(head.clone()).take_while(|at| !matches!(list.text(*at), ":" | "<" | "final"));
        declaration.name = words.filter(|at| list.kind(*at) == Kind::Name).last().unwrap_or(head.start);
        declaration.kind = if is_enum { DeclarationKind::Enum } else { DeclarationKind::Class };
        declaration.is_definition = declaration.body.is_some();
        let (body, inner) = (declaration.body, around.within([list.text(declaration.name)]));
        let of = self.index.declarations.len() as u32;
        self.index.declarations.push(declaration);
        let Some(body) = body else { return };
        if !is_enum {
            return self.block(list.inside(body), &Surroundings { class: Some(body), ..inner });
        }
        let is_scoped = matches!(list.text(head.start + 1), "class" | "struct");
        let is_first = |at: &usize| *at == body + 1 || list.kind(at - 1) == Kind::Comma;
        self.index.declarations.extend(list.outermost(list.inside(body)).filter(is_first).map(|name| {
            Declaration {
                kind: DeclarationKind::Enumerator { of, is_scoped },
                name,
                scope: inner.scope.clone(),
                tokens: name..name + 1,
                template: None,
                class: around.class,
                body: None,
                is_definition: true,
                is_internal: true,
                parsed: OnceLock::new(),
            }
        }));
    }

    /// Tells a variable from a function, and finds its name.
    fn classify(&self, declaration: &mut Declaration, head: Range<usize>, around: &Surroundings) {
        let list = self.list;
        let (mut at, mut name) = (head.start, None);
        let (mut is_static, mut is_extern) = (false, false);
        while at < head.end {
            match (list.kind(at), list.text(at)) {
                (Kind::Name, "operator") if list.text(at + 1) == "(" => {
                    name = Some(at);
                    at += 3;
                    break;
                }
                (Kind::Name, "operator") if around.class.is_none() && list.kind(at + 1) == Kind::Operator => {
                    name = Some(at);
                    at += 2;
                    break;
                }
                (Kind::Name, "operator") => return,
                (Kind::Open(b'('), _) if list.text(at + 1) == "*" && list.text(at + 4) == "(" => {
                    name = Some(at + 2);
                    at += 3;
                    break;
                }
                (Kind::Name, "__attribute__" | "__declspec" | "alignas" | "decltype") => at += 1,
                (Kind::Name, word) => {
                    is_static |= word == "static";
                    is_extern |= word == "extern";
                    name = Some(at);
                }
                (Kind::Open(b'['), _) if list.kind(at + 1) == Kind::Open(b'[') => {}
                (Kind::Operator, "<") => at = self.after_angles(at..head.end) - 1,
                (Kind::Operator, "::" | "*" | "&" | "&&") | (Kind::String, _) => {}
                _ => break,
            }
            at = list.after(at);
        }
        let is_constructor = |name: usize| {
            around.class.is_some()
                && around.scope.last().is_some_and(|class| **class == *list.text(name))
                && list.text(name.wrapping_sub(1)) != "~"
        };
        let Some(name) = name.filter(|name| *name > head.start || is_constructor(*name)) else { return };
        let mut first = name;
        while first >= head.start + 2 && list.text(first - 1) == "::" && list.kind(first - 2) == Kind::Name {
            first -= 2;
        }
        if first < name {
            declaration.scope = around.within(list.names(first..name).map(|(_, name)| name)).scope;
        }
        let holds_value = |open: usize| {
            matches!(list.kind(open + 1), Kind::String | Kind::Number | Kind::Char | Kind::Open(b'{'))
        };
        let is_function =
            list.kind(at) == Kind::Open(b'(') && (declaration.body.is_some() || !holds_value(at));
        let has_initialiser = list.outermost(at..head.end).any(|at| matches!(list.text(at), "=" | "(" | "{"));
        declaration.name = name;
        declaration.is_internal |= is_static && around.class.is_none();
        (declaration.kind, declaration.is_definition) = match is_function {
            true => (DeclarationKind::Function, declaration.body.is_some()),
            false => (DeclarationKind::Variable, has_initialiser || !is_extern && around.class.is_none()),
        };
    }
}
