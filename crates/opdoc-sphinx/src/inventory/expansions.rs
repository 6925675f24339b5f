//! Remembers what auto directives expand to, so that editing one page does not expand them all again.

use std::sync::Arc;

use opdoc_rst::Directive;
use rustc_hash::FxHashMap;

use crate::{Entry, Project, Scope, Unresolved};

type Expansion = Result<Arc<Entry>, Unresolved>;

#[derive(Default)]
pub struct Expansions {
    used: FxHashMap<String, Expansion>,
    earlier: FxHashMap<String, Expansion>,
}

impl Expansions {
    pub(super) fn forget_unused(&mut self) {
        self.earlier = std::mem::take(&mut self.used);
    }
}

impl Project {
    pub(super) fn expansion(&mut self, directive: &Directive, scope: &Scope) -> Expansion {
        let options: Vec<_> =
            directive.options.iter().map(|it| (it.name.as_str(), it.value.as_str())).collect();
        let context = [&scope.module, &scope.class].map(|it| it.as_deref().unwrap_or_default());
        let mut words = vec![directive.name.as_str(), &directive.argument, context[0], context[1]];
        words.extend(options.iter().flat_map(|(name, value)| [*name, *value]));
        let key = words.join("\0");
        if let Some(known) = self.expansions.used.get(&key) {
            return known.clone();
        }
        let expansion = self.expansions.earlier.remove(&key).unwrap_or_else(|| {
            self.expand(&directive.name, &directive.argument, &options, scope, false).map(Arc::new)
        });
        self.expansions.used.insert(key, expansion.clone());
        expansion
    }
}
