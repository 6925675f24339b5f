//! Drops a converter's own decorators from Python, and finds the imports that the others need.

mod imports;
mod modules;
mod rewrite;
mod scopes;

use std::collections::BTreeMap;

use imports::Resolver;
use opdoc_python::syntax;
use opdoc_source::{Diagnostic, Edit, Files, SourceFile, Span};
use scopes::Scopes;

/// Where AutoGraph's decorators are defined and exported.
const AUTOGRAPH_MODULES: &str = "python.autograph.impl.api python.autograph contrib.autograph.impl.api \
    contrib.autograph autograph autograph.experimental compat.v1.autograph.experimental \
    compat.v2.autograph.experimental";

/// The qualified names of AutoGraph's own decorators.
pub fn autograph_decorators() -> Vec<String> {
    let names = ["convert", "do_not_convert", "converted_call"];
    AUTOGRAPH_MODULES
        .split(' ')
        .flat_map(|module| names.map(|name| format!("tensorflow.{module}.{name}")))
        .collect()
}

#[derive(Debug, Default)]
pub struct Conversion {
    /// Every decorator of a function, in source order.
    pub decorators: Vec<Decorator>,
    /// Each statement that the kept decorators need, and whether it is only assumed to work.
    pub imports: BTreeMap<String, bool>,
    /// Takes out the dropped decorators.
    pub removals: Vec<Edit>,
    /// Adds the imports that the file lacks.
    pub insertion: Option<Edit>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Decorator {
    /// As written, without its arguments.
    pub name: String,
    pub function: String,
    pub is_dropped: bool,
    /// The statement that binds its first name.
    pub import: Option<String>,
    pub span: Span,
}

/// Converts `script`, whose imports are sought beside it and then in `search`. `own` are qualified names.
pub fn convert(files: &Files, script: &SourceFile, own: &[String], search: &[String]) -> Conversion {
    let syntax = syntax::parse(script);
    let scopes = Scopes::of(syntax.body());
    let mut resolver = Resolver::new(files, script, &scopes, own, search);
    let mut conversion = Conversion { diagnostics: syntax.diagnostics.clone(), ..Conversion::default() };
    let (mut insertable, mut first_kept) = (Vec::new(), None);
    for used in &scopes.uses {
        let span = syntax::span(script, used.callee);
        let mut decorator = Decorator {
            name: files.slice(span).into(),
            function: used.function.into(),
            is_dropped: resolver.is_dropped(used),
            import: None,
            span,
        };
        if decorator.is_dropped {
            conversion.removals.push(rewrite::removal(script, &syntax, used.decorator));
        } else {
            match resolver.imports(used) {
                Ok(imports) => {
                    decorator.import = imports.first().map(|import| import.statement.clone());
                    if !imports.is_empty() && scopes.has_one_meaning(used) {
                        first_kept.get_or_insert(span.start);
                        insertable.extend(imports.iter().map(|import| import.statement.clone()));
                    }
                    conversion.imports.extend(imports.into_iter().map(|it| (it.statement, it.is_assumed)));
                }
                Err(refusal) => {
                    conversion.diagnostics.push(refusal.diagnostic(used.path[0], &decorator.name, span))
                }
            }
        }
        conversion.decorators.push(decorator);
    }
    conversion.insertion = first_kept.and_then(|at| rewrite::insertion(script, &syntax, insertable, at));
    conversion
}
