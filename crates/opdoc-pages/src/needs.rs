//! What a page needs besides itself, so that a host can list no more files than that.

use std::sync::Mutex;

use opdoc_rst::{Block, Document, Kind};
use opdoc_source::SourceFile;
use opdoc_sphinx::{autodoc, dialect};

#[derive(Debug, Default)]
pub struct Needs {
    /// The names, as written, of files whose blocks become part of the page.
    pub includes: Vec<String>,
    /// The names of other files that it reads, or would if they exist.
    pub files: Vec<String>,
    /// The first part of each dotted name that it gives.
    pub modules: Vec<String>,
    pub has_autodoc: bool,
}

/// A parse that is left with its file for the preview, which follows, to take over.
#[derive(Default)]
struct Parsed(Mutex<Option<Document>>);

pub fn take_parse(page: &SourceFile) -> Document {
    let left = page.derived(|_| Parsed::default()).0.lock().ok().and_then(|mut parsed| parsed.take());
    left.unwrap_or_else(|| dialect::parse_file(page))
}

impl Needs {
    pub fn of(page: &SourceFile) -> Self {
        let mut needs = Self::default();
        let document = dialect::parse_file(page);
        document.blocks.iter().for_each(|block| needs.add(block));
        page.derived(|_| Parsed(Mutex::new(Some(document))));
        needs
    }

    fn add(&mut self, block: &Block) {
        block.children().for_each(|child| self.add(child));
        let Kind::Directive(directive) = &block.kind else { return };
        let argument = || directive.argument.lines().map(str::trim).collect();
        let entries = directive.content.lines().map(str::trim).filter(|line| !line.is_empty());
        self.files.extend(directive.option("file").map(ToString::to_string));
        match directive.name.trim_start_matches("py:") {
            "include" | "mdinclude" => self.includes.push(argument()),
            "literalinclude" => self.files.push(argument()),
            "toctree" => {
                self.files.extend(entries.flat_map(|name| [format!("{name}.rst"), format!("{name}.md")]))
            }
            "module" | "currentmodule" => self.add_module(&directive.argument),
            name if name == "autosummary" || autodoc::kind_of(name).is_some() => {
                self.has_autodoc = true;
                entries.chain([directive.argument.as_str()]).for_each(|name| self.add_module(name));
            }
            _ => {}
        }
    }

    fn add_module(&mut self, name: &str) {
        let first = name.trim_start_matches('~').split(|c: char| !c.is_alphanumeric() && c != '_').next();
        self.modules.extend(first.filter(|first| !first.is_empty()).map(String::from));
    }
}
