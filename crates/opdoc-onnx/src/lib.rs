//! Reads ONNX operator schemas and their examples.

mod attribute;
mod binding;
mod dialect;
#[cfg(feature = "examples")]
mod examples;
mod stock;
mod tree;

use std::sync::Arc;

use opdoc_cpp::Reading;
use opdoc_schema::{OnnxTree, Operator, Registry};
use opdoc_source::Files;

pub use stock::members as stock_members;

use self::binding::Bound;
use self::dialect::DIALECT;
use self::tree::Tree;

/// The ONNX schemas in one version of a workspace, evaluated when they are first asked for.
pub struct Reader {
    tree: Tree,
    reading: Reading<Bound>,
}

impl Reader {
    pub fn new(files: &Files, defines: &[String], earlier: Option<&Self>) -> Self {
        let tree = Tree::find(files, earlier.map(|earlier| &earlier.tree));
        let reading = Reading::new(
            files,
            &DIALECT,
            &stock::source(&tree),
            defines,
            earlier.map(|earlier| &earlier.reading),
        );
        Self { tree, reading }
    }

    pub fn fill(&self, registry: &mut Registry) {
        let schemas =
            || self.reading.all(|evaluation| binding::bind(evaluation, self.tree.takes_c_string_defaults));
        let (results, (docs, diagnostics)) = opdoc_source::parallel::join(schemas, || self.tree.docs());
        for result in results {
            registry.operators.extend(result.value.operators.iter().cloned());
            registry.unresolved.extend(result.value.lost.iter().cloned());
            registry.diagnostics.extend(result.value.diagnostics.iter().chain(&result.diagnostics).cloned());
        }
        registry.onnx = docs.clone();
        registry.diagnostics.extend(diagnostics.iter().cloned());
    }

    /// Every version of the operators of one name, with nothing else evaluated.
    pub fn named(&self, name: &str) -> (Vec<Arc<Operator>>, &OnnxTree) {
        let mut operators =
            binding::bind(self.reading.named(name), self.tree.takes_c_string_defaults).operators;
        operators.retain(|operator| operator.name == name);
        (operators, &self.tree.docs().0)
    }
}
