//! The other pages of the project, read only when a link needs them.

use std::cell::OnceCell;
use std::sync::Arc;

use opdoc_rst::normalize_name;
use opdoc_source::{FileId, Files, Language, SourceFile, parallel, paths};
use opdoc_sphinx::{Name, NameMap, dialect};

use crate::index::Index;

pub struct Site<'a> {
    files: &'a Files,
    page: &'a SourceFile,
    /// Where a name that starts with `/` starts.
    folder: String,
    labels: OnceCell<NameMap<Option<FileId>>>,
}

/// The labels that a page seems to define. Finding them costs far less than parsing it.
struct Labels(Vec<Name>);

/// Stands for every glossary among the labels. No real label is in capitals.
const GLOSSARY: &str = "GLOSSARY";

impl<'a> Site<'a> {
    pub fn new(files: &'a Files, page: &'a SourceFile, folder: String) -> Self {
        Self { files, page, folder, labels: OnceCell::new() }
    }

    pub fn index(page: &SourceFile) -> Arc<Index> {
        page.derived(|page| Index::of(&dialect::parse_file(page).blocks))
    }

    /// The workspace path of a name written on the page.
    pub fn path(&self, name: &str) -> String {
        paths::join(if name.starts_with('/') { &self.folder } else { paths::parent(self.page.path()) }, name)
    }

    /// The page that has a name, with or without its extension.
    pub fn page(&self, name: &str) -> Option<&'a Arc<SourceFile>> {
        let path = self.path(name);
        let mut found =
            [".rst", ".md", ""].into_iter().filter_map(|end| self.files.find(&format!("{path}{end}")));
        found.find(|file| is_page(file))
    }

    /// The pages whose names match a pattern with one `*`, or one `**` that crosses folders.
    pub fn matching(&self, pattern: &str) -> Vec<&'a Arc<SourceFile>> {
        let pattern = self.path(pattern);
        let Some((head, tail)) = pattern.split_once('*') else { return Vec::new() };
        let matches = |file: &&Arc<SourceFile>| {
            let name = file.path().rsplit_once('.').and_then(|(name, _)| name.strip_prefix(head));
            let middle = name.and_then(|name| name.strip_suffix(tail.trim_start_matches('*')));
            middle.is_some_and(|middle| tail.starts_with('*') || !middle.contains('/'))
        };
        self.others(paths::parent(head)).filter(matches).collect()
    }

    pub fn defining(&self, label: &str) -> Option<&Arc<SourceFile>> {
        let labels = self.labels.get_or_init(|| {
            let pages: Vec<_> = self.others(&self.folder).collect();
            let labels = parallel::map(&pages, |page| page.derived(labels_in));
            let mut all = NameMap::default();
            for (page, labels) in pages.iter().zip(&labels).rev() {
                labels.0.iter().for_each(|label| _ = all.insert(label.clone(), Some(page.id())));
            }
            all
        });
        self.files.get((*labels.get(label)?)?)
    }

    pub fn glossary(&self) -> Option<&Arc<SourceFile>> {
        self.defining(GLOSSARY)
    }

    /// The way from this page to a workspace path.
    pub fn address(&self, path: &str) -> String {
        let from: Vec<&str> =
            paths::parent(self.page.path()).split('/').filter(|part| !part.is_empty()).collect();
        let to: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        "../".repeat(from.len() - shared) + &to[shared..].join("/")
    }

    fn others(&self, folder: &str) -> impl Iterator<Item = &'a Arc<SourceFile>> + use<'a> {
        let this = self.page.id();
        self.files.under(folder).filter(move |file| is_page(file) && file.id() != this)
    }
}

fn is_page(file: &SourceFile) -> bool {
    matches!(file.language(), Language::Rst | Language::Markdown)
}

fn labels_in(page: &SourceFile) -> Labels {
    let (text, bytes) = (page.text(), page.text().as_bytes());
    let line_around = |at: usize| {
        let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1);
        text[start..memchr::memchr(b'\n', &bytes[at..]).map_or(text.len(), |end| at + end)].trim_ascii()
    };
    // A sign is only looked for where a line starts or ends with it, so that each line is read once.
    let is_at_edge = |at: usize, sign: &str| {
        let [before, after] = [
            bytes[..at].iter().rev().find(|byte| **byte != b' '),
            bytes[at + sign.len()..].iter().find(|byte| **byte != b' '),
        ];
        [before, after].iter().any(|byte| matches!(byte, None | Some(b'\n' | b'\t')))
    };
    let found = [".. _", ")=", ":name: ", ".. glossary::", "{glossary}"]
        .into_iter()
        .flat_map(|sign| memchr::memmem::find_iter(bytes, sign).filter(move |at| is_at_edge(*at, sign)));
    let labels = found.map(line_around).filter_map(|line| {
        if line.starts_with(".. glossary::") || line.ends_with("{glossary}") {
            return Some(GLOSSARY.into());
        }
        let between = |open, close| line.strip_prefix(open)?.strip_suffix(close);
        let label = between(".. _", ":").or(between("(", ")=")).or(line.strip_prefix(":name: "))?;
        Some(normalize_name(label.trim_matches('`')).into())
    });
    Labels(labels.collect())
}
