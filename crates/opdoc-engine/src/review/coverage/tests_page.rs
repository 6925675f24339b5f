//! The node part of ONNX's TestCoverage.md, as `stat_coverage.py` writes it.

use std::fmt::Write;

use opdoc_protocol::Failure;
use opdoc_protocol::review::TestCoverage;
use opdoc_schema::{Framework, Registry};
use opdoc_source::Order;

use crate::{Ask, Workspace, schemas};

/// Operators whose results are random, of which no test is expected.
pub const GENERATORS: [&str; 5] =
    ["Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"];

impl Ask for TestCoverage {
    fn answer(self, workspace: &mut Workspace) -> Result<String, Failure> {
        let registry = schemas::required_registry(workspace)?;
        if registry.operators.iter().all(|operator| operator.framework != Framework::Onnx) {
            return Err(Failure::new("TestCoverage.md is for ONNX schemas, and there are none"));
        }
        Ok(node_part(&registry, self.ml))
    }
}

fn node_part(registry: &Registry, ml: bool) -> String {
    let examples = &registry.onnx.examples;
    let mut out = String::from("# Node Test Coverage\n## Summary\n");
    let mut lists = Vec::new();
    for (level, is_experimental) in [("Common", false), ("Experimental", true)] {
        let operators = registry.latest().filter(|it| {
            it.framework == Framework::Onnx
                && it.experimental == is_experimental
                && (it.domain == "ai.onnx.ml") == ml
        });
        let mut names: Vec<&str> = operators.map(|it| it.name.as_str()).collect();
        names.order();
        let (covered, bare): (Vec<&str>, Vec<&str>) =
            names.iter().partition(|name| examples.contains_key(**name));
        let generators = bare.iter().filter(|name| GENERATORS.contains(name)).count();
        let (count, total, kind) = (covered.len(), names.len() - generators, level.to_lowercase());
        let _ = match total {
            // The original has a space at the end of one of these lines.
            0 => write!(
                out,
                "Node tests have covered 0/0 (N/A) {kind} operators.{}\n\n",
                if is_experimental { "" } else { " " }
            ),
            _ => write!(
                out,
                "Node tests have covered {count}/{total} ({:.2}%, {generators} generators excluded) {kind} operators.\n\n",
                count as f64 / total as f64 * 100.0
            ),
        };
        lists.push(("&#x1F49A;", format!("Covered {level} Operators"), covered));
        lists.push(("&#x1F494;", format!("No Cover {level} Operators"), bare));
    }
    for (_, title, _) in &lists {
        let _ = writeln!(out, "* [{title}](#{})", title.to_lowercase().replace(' ', "-"));
    }
    out.push('\n');
    for (heart, title, names) in lists {
        let _ = writeln!(out, "## {heart}{title}");
        for name in names {
            let _ = match examples.get(name) {
                Some(cases) => {
                    writeln!(out, "### {name}\nThere are {} test cases, listed as following:", cases.len())
                }
                None if GENERATORS.contains(&name) => writeln!(out, "### {name} (random generator operator)"),
                None => writeln!(out, "### {name} (call for test cases)"),
            };
            for case in examples.get(name).into_iter().flatten() {
                let (title, code) = (&case.title, &case.code);
                let _ = write!(
                    out,
                    "<details>\n<summary>{title}</summary>\n\n```python\n{code}\n```\n\n</details>\n"
                );
            }
            out.push_str("\n\n");
        }
        out.push_str("<br/>\n\n");
    }
    out
}
