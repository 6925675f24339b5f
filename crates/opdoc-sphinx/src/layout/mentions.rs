//! The dotted names that pages mention, as evidence of which packages they are about.

use opdoc_python::{NameMap, prefixes};

use opdoc_source::{Files, SourceFile};

use super::{Layout, is_page};
use crate::domain::{split, split_signature};

#[derive(Default)]
pub struct Mentions {
    /// Every name and each of its prefixes.
    names: NameMap<()>,
    /// The first module that a page names or implies.
    pub first_module: Option<String>,
}

/// Found by lines, not by parsing: a wrong hint costs little, and previewing one page must not parse them all.
#[derive(PartialEq)]
struct OfPage(Vec<(String, String)>);

impl Mentions {
    pub fn of(files: &Files, layout: &Layout) -> Self {
        let mut mentions = Self::default();
        let pages = layout.docs.iter().flat_map(|docs| files.under(docs).chain(files.find(docs)));
        let pages: Vec<_> = pages.filter(|it| !layout.is_dependency(it.path()) && is_scanned(it)).collect();
        for page in opdoc_source::parallel::map(&pages, |page| page.derived(scan)) {
            for (name, module) in &page.0 {
                prefixes(name).for_each(|prefix| *mentions.names.or_default(prefix) = ());
                mentions.first_module = mentions.first_module.take().or_else(|| Some(module.clone()));
            }
        }
        mentions
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }
}

/// Whether two versions of a file mention different names.
pub fn differ(old: &SourceFile, new: &SourceFile) -> bool {
    is_scanned(new) && old.derived(scan) != new.derived(scan)
}

fn is_scanned(file: &SourceFile) -> bool {
    is_page(file) || file.path().ends_with(".txt")
}

fn scan(page: &SourceFile) -> OfPage {
    let (mut found, mut summary_indent, mut has_module) = (Vec::new(), None, false);
    for line in opdoc_rst::lines_of(page.text()) {
        let words = line.trim_ascii_start();
        if summary_indent.is_none() && !matches!(words.as_bytes(), [b'.' | b'`' | b':' | b'{', ..]) {
            continue;
        }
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
