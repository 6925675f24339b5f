//! The dotted names that pages mention, as evidence of which packages they are about.

use std::collections::BTreeSet;

use opdoc_source::{Files, SourceFile};

use super::{Layout, is_page};
use crate::domain::{split, split_signature};

#[derive(Default)]
pub struct Mentions {
    /// Every name and each of its prefixes.
    names: BTreeSet<String>,
    /// The first module that a page names or implies.
    pub first_module: Option<String>,
}

/// Found by lines, not by parsing: a wrong hint costs little, and previewing one page must not parse them all.
struct OfPage(Vec<(String, String)>);

impl Mentions {
    pub fn of(files: &Files, layout: &Layout) -> Self {
        let mut mentions = Self::default();
        let pages = layout.docs.iter().flat_map(|docs| files.under(docs).chain(files.find(docs)));
        let pages: Vec<_> = pages
            .filter(|it| !layout.is_dependency(it.path()) && (is_page(it) || it.path().ends_with(".txt")))
            .collect();
        for page in opdoc_source::parallel::map(&pages, |page| page.derived(scan)) {
            for (name, module) in &page.0 {
                if !mentions.names.contains(name) {
                    let prefixes = name.match_indices('.').map(|(at, _)| &name[..at]).chain([name.as_str()]);
                    mentions.names.extend(prefixes.map(String::from));
                }
                mentions.first_module = mentions.first_module.take().or_else(|| Some(module.clone()));
            }
        }
        mentions
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

fn scan(page: &SourceFile) -> OfPage {
    let (mut found, mut summary_indent, mut has_module) = (Vec::new(), None, false);
    for line in page.text().lines() {
        let words = line.trim_start();
        let indent = line.len() - words.len();
        let directive = (words.strip_prefix(".. ").and_then(|rest| rest.split_once("::")))
            .or_else(|| words.trim_start_matches(['`', ':']).strip_prefix('{')?.split_once('}'));
        summary_indent = summary_indent.filter(|outer| words.is_empty() || indent > *outer);
        let (directive, argument) = match directive {
            Some((name, argument)) => (name.trim().trim_start_matches("py:"), argument),
            None if summary_indent.is_some() => ("autosummary item", words.trim_start_matches('~')),
            None => continue,
        };
        if directive == "autosummary" {
            summary_indent = Some(indent);
        }
        let Some((name, _)) = split_signature(argument) else { continue };
        let module = match directive {
            "module" | "currentmodule" | "automodule" | "automodapi" if name != "None" => {
                has_module = true;
                name
            }
            "automethod" | "autoattribute" | "autoproperty" => split(split(name).0).0,
            "autosummary item" if !has_module && !name.contains('.') => name,
            "function" | "class" | "exception" if !has_module => split(name).0,
            _ if directive.starts_with("auto") => split(name).0,
            _ => continue,
        };
        if !module.is_empty() {
            found.push((name.to_owned(), module.to_owned()));
        }
    }
    OfPage(found)
}
