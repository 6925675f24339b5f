//! Caffe2's Operators Catalogue, for the operators of any framework.

mod blocks;
pub(crate) mod inline;
mod interface;
mod link;

use blocks::Indents;
use opdoc_schema::{Framework, Operator, Registry};
use opdoc_source::{Files, Order, Text, parallel};

use crate::unknown;

pub const FILE_NAME: &str = "operators-catalogue.md";

const FRONT_MATTER: &str = "---
docid: operators-catalogue
title: Operators Catalogue
layout: docs
permalink: /docs/operators-catalogue.html
---
* TOC
{:toc}
";

/// The settings of the same names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub code_base: Option<&'a str>,
    pub front_matter: Option<&'a str>,
}

/// The newest version of each operator that is not private, by priority and then by name.
pub fn page(registry: &Registry, files: &Files, options: Options<'_>) -> String {
    let front_matter = options.front_matter.unwrap_or(FRONT_MATTER).trim_end();
    let body = body(registry, files, options);
    let body = if front_matter.starts_with("---") { shielded_from_liquid(body) } else { body };
    let separator = if front_matter.is_empty() { "" } else { "\n\n" };
    format!("{front_matter}{separator}{}\n", body.trim_end())
}

/// The page without its front matter.
pub fn body(registry: &Registry, files: &Files, options: Options<'_>) -> String {
    let mut operators: Vec<&Operator> = registry.latest().map(|it| &**it).filter(|it| !it.private).collect();
    operators.order_by_key(|operator| operator.priority);
    let chunks: Vec<&[&Operator]> = operators.chunks(64).collect();
    let write = |operator: &&Operator| section(operator, files, options).into_string();
    parallel::map(&chunks, |chunk| chunk.iter().map(write).collect::<String>()).concat()
}

/// The sections of a page under their headings, for telling which differ between two pages.
pub fn sections(page: &str) -> Vec<(&str, &str)> {
    let (mut starts, mut at, mut fence) = (Vec::new(), 0, 0);
    for line in page.split_inclusive('\n') {
        match inline::run_of_backticks(line.trim_start()) {
            ticks @ 3.. if fence == 0 && !line.trim_start()[ticks..].contains('`') => fence = ticks,
            ticks @ 3.. if ticks >= fence => fence = 0,
            _ if fence == 0 => starts.extend(line.strip_prefix("## ").map(|title| (title.trim(), at))),
            _ => {}
        }
        at += line.len();
    }
    let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([page.len()]);
    starts.iter().zip(ends).map(|((title, start), end)| (*title, page[*start..end].trim_end())).collect()
}

/// Jekyll would run `{{` and `{%` in docs as templates. Within comments, the shield is hidden on GitHub.
fn shielded_from_liquid(body: String) -> String {
    if !body.contains("{{") && !body.contains("{%") {
        return body;
    }
    let body = body.replace("endraw", "end{% endraw %}{% raw %}raw");
    format!("<!-- {{% raw %}} -->\n\n{body}<!-- {{% endraw %}} -->")
}

/// One operator's section.
pub fn section(operator: &Operator, files: &Files, options: Options<'_>) -> Text {
    let mut out = Text::from("## ");
    out.push_written(&inline::plain(&operator.full_name()), operator.span);
    out.push_str("\n\n");
    if operator.has_schema {
        push_status(&mut out, operator);
        push_doc(&mut out, operator);
        interface::push(&mut out, operator);
        let endpoints = operator.endpoints.iter();
        let remark = |deprecated| if deprecated { " (deprecated)" } else { "" };
        push_list(&mut out, "Endpoints", endpoints.map(|it| inline::code(&it.name) + remark(it.deprecated)));
        out.push_str("### Code\n\n");
        out.push_written(&link::code_link(operator, files, options.code_base), operator.span);
        out.push_str("\n\n");
    } else {
        out.push_str("No schema documented yet.\n\n");
    }
    let implementations =
        || operator.implementations.iter().map(|it| (inline::plain(&it.device), it.engine.as_deref()));
    let devices = implementations().filter(|(_, engine)| engine.is_none());
    push_list(&mut out, "Devices", devices.map(|(device, _)| format!("*{device}*")));
    let engines = implementations()
        .filter_map(|(device, engine)| Some(format!("{} on *{device}*", inline::code(engine?))));
    push_list(&mut out, "Engines", engines);
    out.push_str("---\n\n");
    out
}

/// Any text as a block of code.
pub fn fenced(code: &Text) -> Text {
    let mut out = Text::default();
    blocks::push_code(&mut out, code, None, &code.lines().collect::<Vec<_>>());
    out.push_str("\n");
    out
}

fn push_status(out: &mut Text, operator: &Operator) {
    if let Some(deprecation) = &operator.deprecation {
        let counter =
            if operator.framework == Framework::TensorFlow { "GraphDef version" } else { "version" };
        let since = deprecation.version.map(|version| format!(" since {counter} {version}"));
        out.push_str(&format!("**Deprecated{}.**", since.unwrap_or_default()));
        if !deprecation.explanation.is_empty() {
            out.push_str(" ");
            blocks::push_cell(out, &deprecation.explanation.as_str().into());
        }
        out.push_str("\n\n");
    }
    let mut facts: Vec<String> =
        operator.since_version.iter().map(|it| format!("since version {it}")).collect();
    facts.extend(operator.experimental.then(|| "experimental".into()));
    facts.extend(operator.traits.iter().map(|it| inline::plain(it)));
    if !facts.is_empty() {
        out.push_str(&format!("*({})*\n\n", facts.join(", ")));
    }
}

fn push_doc(out: &mut Text, operator: &Operator) {
    let is_caffe2 = operator.framework == Framework::Caffe2;
    let indents = if is_caffe2 { Indents::TwoSpacesAreCode } else { Indents::Markdown };
    let start = out.len();
    let mut unknowns = Vec::new();
    for doc in [&operator.summary, &operator.doc] {
        match doc {
            Ok(doc) => blocks::push_doc(out, doc, indents),
            Err(why) => unknowns.push(why),
        }
    }
    unknowns.extend(operator.gaps.iter().map(|gap| &gap.unknown));
    unknowns.dedup();
    for why in unknowns {
        out.push(&unknown(why));
        out.push_str("\n\n");
    }
    if out.len() == start {
        out.push_str("No documentation yet.\n\n");
    }
}

fn push_list(out: &mut Text, title: &str, items: impl Iterator<Item = String>) {
    let list: String = items.map(|item| format!("- {item}\n")).collect();
    if !list.is_empty() {
        out.push_str(&format!("### {title}\n\n{list}\n"));
    }
}
