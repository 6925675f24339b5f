//! Reads ONNX operator schemas and their examples.

mod attribute;
mod binding;
mod dialect;

mod examples;
mod stock;
mod tree;

use std::sync::Arc;

use opdoc_cpp::Reading;
use opdoc_schema::{OnnxTree, Operator, Registry};
use opdoc_source::{Files, Language, SourceFile, paths};

pub use stock::members as stock_members;

use self::binding::Bound;
use self::dialect::DIALECT;
use self::tree::Tree;

/// The ONNX schemas in one version of a workspace, evaluated when they are first asked for.
pub struct Reader {
    files: Files,
    tree: Arc<Tree>,
    stock: Arc<str>,
    reading: Reading<Bound>,
}

impl Reader {
    pub fn new(files: &Files, defines: &[String], earlier: Option<&Self>) -> Self {
        let is_schema_source = |[_, file]: &[&Arc<SourceFile>; 2]| {
            file.language() == Language::Cpp && paths::file_name(file.path()) != "schema.h"
        };
        let is_same_tree = |it: &&Self| {
            files.edited_since(&it.files).is_some_and(|edited| edited.iter().all(is_schema_source))
        };
        let (tree, stock) =
            earlier.filter(is_same_tree).map(|it| (it.tree.clone(), it.stock.clone())).unwrap_or_else(|| {
                let tree = Tree::find(files, earlier.map(|earlier| &*earlier.tree));
                let stock = stock::source(&tree).into();
                (Arc::new(tree), stock)
            });
        // The examples are parsed meanwhile, since files wait on the headers that they share.
        let index =
            || Reading::new(files, &DIALECT, &stock, defines, earlier.map(|earlier| &earlier.reading));
        let (reading, _) = opdoc_source::parallel::join(index, || tree.docs());
        Self { files: files.clone(), tree, stock, reading }
    }

    pub fn fill(&self, registry: &mut Registry) {
        let results =
            self.reading.all(|evaluation| binding::bind(evaluation, self.tree.takes_c_string_defaults));
        let (docs, diagnostics) = self.tree.docs();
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
