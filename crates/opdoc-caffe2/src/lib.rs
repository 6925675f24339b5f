//! Reads Caffe2 operator schemas and registrations.

mod binding;
mod dialect;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use opdoc_cpp::Reading;
use opdoc_schema::{Framework, Operator, Registry};
use opdoc_source::{Files, Order, paths};

use self::binding::{Bound, Implemented};

/// The priority of an operator that is registered with no schema.
const SCHEMALESS: u8 = 4;

/// The Caffe2 operators in one version of a workspace, evaluated when they are first asked for.
pub struct Reader {
    reading: Reading<Bound>,
}

impl Reader {
    pub fn new(files: &Files, defines: &[String], earlier: Option<&Self>) -> Self {
        Self {
            reading: Reading::new(
                files,
                &dialect::DIALECT,
                dialect::STOCK,
                defines,
                earlier.map(|it| &it.reading),
            ),
        }
    }

    pub fn fill(&self, files: &Files, registry: &mut Registry) {
        let results = self.reading.all(binding::bind);
        let mut implemented: BTreeMap<&str, Vec<&Implemented>> = BTreeMap::new();
        for entry in results.iter().flat_map(|result| &result.value.implemented) {
            implemented.entry(&entry.operator).or_default().push(entry);
        }
        let with_implementations = |mut operator: Operator| {
            let entries = implemented.get(operator.name.as_str()).into_iter().flatten();
            operator.implementations = entries.map(|entry| entry.implementation.clone()).collect();
            operator.implementations.order();
            operator.implementations.dedup();
            Arc::new(operator)
        };
        let mut declared = HashSet::new();
        for result in results {
            let priority = priority(files[result.file].path());
            for schema in &result.value.schemas {
                declared.insert(schema.name.as_str());
                registry.operators.push(with_implementations(Operator { priority, ..schema.clone() }));
            }
            registry.unresolved.extend(result.value.lost.iter().cloned());
            registry.diagnostics.extend(result.diagnostics.iter().cloned());
        }
        // An engine is part of its operator, and is not listed without one.
        for (name, entries) in implemented.iter().filter(|(name, _)| !declared.contains(*name)) {
            if let Some(entry) = entries.iter().find(|entry| entry.implementation.engine.is_none()) {
                let bare = Operator::new(Framework::Caffe2, *name, entry.span);
                registry.operators.push(with_implementations(Operator {
                    has_schema: false,
                    priority: SCHEMALESS,
                    ..bare
                }));
            }
        }
    }
}

/// The catalogue's order by folder. Folders above the tree have no say.
fn priority(path: &str) -> u8 {
    let folder = paths::parent(path);
    let has = |name: &str| folder.rsplit('/').take_while(|part| *part != "caffe2").any(|part| part == name);
    match () {
        () if paths::ends_with(folder, "caffe2/operators") => 0,
        () if has("contrib") => 2,
        () if has("experiments") => 3,
        () => 1,
    }
}
