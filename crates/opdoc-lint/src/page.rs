//! The rules' page, docs/rules.md.

use std::fmt::Write;

use opdoc_source::paths;

use crate::{RULES, Rule};

fn fenced(path: &str, code: &str) -> String {
    let language = if paths::extension(path) == "py" { "python" } else { "cpp" };
    format!("```{language}\n{}\n```\n", code.trim())
}

impl Rule {
    /// Its section of the page.
    pub fn markdown(&self) -> String {
        let Self { name, summary, explanation, example, .. } = self;
        let mut out = format!("## {name}\n\n{summary}\n\n{}\n\n", explanation.trim());
        for (path, text) in example.beside {
            let _ = write!(out, "With `{path}`:\n\n{}\n", fenced(path, text));
        }
        let [bad, good] = [example.bad, example.good].map(|code| fenced(example.path, code));
        out + &format!("This is reported:\n\n{bad}\nThis is not:\n\n{good}")
    }
}

pub fn rules_page() -> String {
    let mut page = String::from(
        "<!-- Generated from crates/opdoc-lint/src/rules: `opdoc lint --rules --format markdown` -->\n\
         # Lint rules\n\n\
         [Reviewing operator docs](review.md) says how to run, select and silence them.\n\n\
         | Rule | Finds | On by default |\n| --- | --- | --- |\n",
    );
    for Rule { name, summary, is_default, .. } in RULES {
        let _ =
            writeln!(page, "| [{name}](#{name}) | {summary} | {} |", if *is_default { "yes" } else { "no" });
    }
    RULES.iter().fold(page, |page, rule| page + "\n" + &rule.markdown())
}
