//! The Python objects that a page describes, for its references to find.

use opdoc_sphinx::domain::{join, split};
use opdoc_sphinx::{Name, NameMap, Scope};

/// How many objects with one last part are tried for a reference that starts with a dot.
const ALIKE_LIMIT: usize = 100;

#[derive(Default)]
pub struct Objects {
    names: NameMap<()>,
    /// Positions among the names.
    by_last_part: NameMap<Vec<usize>>,
}

impl Objects {
    pub fn new(names: Vec<Name>) -> Self {
        let mut objects = Self::default();
        for name in names {
            if objects.names.insert(name.clone(), ()).is_none() {
                objects.by_last_part.or_default(split(&name).1).push(objects.names.len() - 1);
            }
        }
        objects
    }

    /// The full name that a reference means. With a leading dot, any name that ends like it will do.
    pub fn find(&self, target: &str, scope: &Scope) -> Option<&str> {
        let name = target.trim_start_matches('.');
        let alike = self.by_last_part.get(split(name).1)?;
        let [module, class] = scope.parts();
        let mut owners = [["", ""], ["", class], [module, ""], [module, class]];
        if name != target {
            owners.reverse();
        }
        let full = |position: usize| self.names.at(position).0.as_str();
        let exact =
            owners.iter().find_map(|[module, class]| self.names.position(&join(&join(module, class), name)));
        let mut alike = alike.iter().copied().take(if name == target { 0 } else { ALIKE_LIMIT });
        exact.or_else(|| alike.find(|position| full(*position).ends_with(target))).map(full)
    }
}
