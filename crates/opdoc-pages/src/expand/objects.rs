//! Python objects: how each is headed.

use opdoc_rst::{Block, Directive, Inline, Prose};
use opdoc_source::Span;
use opdoc_sphinx::{Kind, Scope, domain};

use super::{Expander, block, option};

/// A directive that no page can write. Its argument holds the signatures as they are shown, and its options
/// the `label` before them, the bare `title`, each full name as an `id`, and the `module` and `class` inside.
pub const OBJECT: &str = "opdoc object";

/// What an object's heading is made from.
pub struct Heading<'a> {
    pub kind: Kind,
    /// Such as `async` or `classmethod`.
    pub modifiers: Vec<&'a str>,
    /// Each dotted name, with its arguments.
    pub signatures: Vec<(String, String)>,
    pub module: Option<&'a str>,
    pub annotation: Option<&'a str>,
    pub value: Option<&'a str>,
    pub is_decorator: bool,
    pub is_indexed: bool,
    pub span: Span,
}

impl Expander<'_> {
    pub(super) fn enter_module(&mut self, directive: &Directive) {
        self.scope.enter_module(&directive.argument);
        if directive.name.trim_start_matches("py:") == "module" {
            self.objects.push(directive.argument.trim().into());
        }
    }

    /// A directive such as `py:function`.
    pub(super) fn written_object(&mut self, kind: Kind, mut directive: Directive, out: &mut Vec<Block>) {
        let body = std::mem::take(&mut directive.body);
        let name = directive.name.trim_start_matches("py:");
        let has = |flag: &str| directive.option(flag).is_some() || name == flag;
        let flags = [
            ("final", "final"),
            ("abstractmethod", "abstract"),
            ("abstract", "abstract"),
            ("async", "async"),
            ("classmethod", "classmethod"),
            ("staticmethod", "static"),
        ];
        let split = |signature: String| match domain::declare(kind, &signature, None, &Scope::default()) {
            Some(declared) => (format!("{}{}", declared.prefix, declared.name), declared.rest.into()),
            None => (String::new(), signature),
        };
        let text = |name| directive.option(name).map(|value| value.as_str());
        let heading = Heading {
            kind,
            modifiers: flags.iter().filter(|(flag, _)| has(flag)).map(|(_, word)| *word).collect(),
            signatures: domain::signatures(&directive.argument).into_iter().map(split).collect(),
            module: text("module"),
            annotation: text("type"),
            value: text("value").or(text("canonical").filter(|_| kind == Kind::Type)),
            is_decorator: name.starts_with("decorator"),
            is_indexed: !has("no-index") && !has("noindex"),
            span: directive.span,
        };
        let object = self.object(&heading, |this| this.with_own_sections(|this| this.blocks(body)));
        if !has("no-typesetting") {
            out.push(object);
        }
    }

    /// An [`OBJECT`] around what `describe` expands in its scope.
    pub(super) fn object(
        &mut self,
        heading: &Heading,
        describe: impl FnOnce(&mut Self) -> Vec<Block>,
    ) -> Block {
        let (mut shown, mut options, mut inner) = (Vec::new(), Vec::new(), self.scope.clone());
        for (dotted, rest) in &heading.signatures {
            let Some(declared) = domain::declare(heading.kind, dotted, heading.module, &self.scope) else {
                shown.push(format!("{dotted}{rest}"));
                continue;
            };
            let adds_module =
                self.project.config.flag("add_module_names") != Some(false) && declared.prefix.is_empty();
            let name = match &self.scope.class {
                Some(class) => domain::within(dotted, class).unwrap_or(dotted).into(),
                None if adds_module => declared.full_name(),
                None => dotted.clone(),
            };
            let name = if heading.is_decorator { format!("@{name}") } else { name };
            let is_called = matches!(heading.kind, Kind::Function | Kind::Method) && !heading.is_decorator;
            let mut signature = format!("{name}{}", if rest.is_empty() && is_called { "()" } else { rest });
            signature.extend(heading.annotation.map(|annotation| format!(": {annotation}")));
            signature.extend(heading.value.map(|value| format!(" = {value}")));
            shown.push(signature.replace('\n', " "));
            options.push(option("title", name));
            if heading.is_indexed {
                self.objects.push(declared.full_name().into());
                options.push(option("id", declared.full_name()));
            }
            inner = declared.inner;
        }
        let is_named = matches!(heading.kind, Kind::Class | Kind::Exception | Kind::Property | Kind::Type);
        let label: Vec<&str> =
            heading.modifiers.iter().copied().chain(is_named.then(|| heading.kind.name())).collect();
        options.push(option("label", label.join(" ")));
        options.extend(inner.module.clone().map(|module| option("module", module.as_str())));
        options.extend(inner.class.clone().map(|class| option("class", class.as_str())));
        let outer = std::mem::replace(&mut self.scope, inner);
        let body = describe(self);
        self.scope = outer;
        let made = Directive::made(OBJECT, shown.join("\n").into(), heading.span);
        block(Directive { options, body, ..made })
    }
}

/// A paragraph of our own making.
pub fn paragraph(inlines: Vec<Inline>, span: Span) -> Block {
    Block { kind: opdoc_rst::Kind::Paragraph(Prose::Parsed(inlines)), span }
}
