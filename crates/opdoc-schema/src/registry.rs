use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_source::{Diagnostic, Order, Span, Text, Unknown};

use crate::Operator;

/// Everything that was read about a workspace's operators.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    /// After [`Registry::sort`], in order of domain, name and version. An operator that no edit
    /// touched keeps its `Arc`, so results can be cached by pointer.
    pub operators: Vec<Arc<Operator>>,
    pub diagnostics: Vec<Diagnostic>,
    /// Registrations so unreadable that even the operator's name or version is unknown.
    pub unresolved: Vec<Unknown>,
    pub onnx: OnnxTree,
    /// TensorFlow: every ApiDef entry, by the op that it names, whether or not that op exists.
    pub api_defs: Vec<(String, Span)>,
}

/// What an ONNX tree holds besides its schemas.
#[derive(Clone, Debug, Default)]
pub struct OnnxTree {
    pub dialect: Dialect,
    /// By the name of the class that exports them, which is meant to be an operator's. Sorted.
    pub examples: Arc<BTreeMap<String, Vec<Arc<Example>>>>,
    /// By lower-case operator name.
    pub samples: Arc<BTreeMap<String, Text>>,
}

/// The ways in which releases of ONNX's generator differ. The default is the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// From 1.13: the index has a column of function versions.
    pub function_versions: bool,
    /// From 1.24: a default that would round to zero is printed in full.
    pub exact_small_floats: bool,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { function_versions: true, exact_small_floats: true }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub title: String,
    pub code: Text,
    /// The name of its class.
    pub class_span: Span,
}

impl Registry {
    pub fn sort(&mut self) {
        self.operators.order_by(|a, b| {
            (&a.domain, &a.name, a.since_version).cmp(&(&b.domain, &b.name, b.since_version))
        });
    }

    /// Each operator's versions, oldest first.
    pub fn histories(&self) -> impl Iterator<Item = &[Arc<Operator>]> {
        self.operators.chunk_by(|a, b| a.name == b.name && a.domain == b.domain)
    }

    /// The newest version of each operator.
    pub fn latest(&self) -> impl Iterator<Item = &Arc<Operator>> {
        self.histories().filter_map(<[_]>::last)
    }
}
