//! Which file includes which. It outlives any edit that leaves the `#include` lines alone.

use std::sync::{Arc, OnceLock};

use memchr::memmem;
use opdoc_source::{FileId, Files, Language, SourceFile, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::preprocess::included_path;

pub struct Includes {
    /// The C++ files that are not tests, in order of path.
    pub sources: Vec<FileId>,
    by_file_name: FxHashMap<String, Vec<FileId>>,
    direct: Vec<OnceLock<Vec<FileId>>>,
    reachable: Vec<OnceLock<FxHashSet<FileId>>>,
}

#[derive(PartialEq)]
struct IncludedPaths(Vec<String>);

fn included_paths(file: &SourceFile) -> Arc<IncludedPaths> {
    file.derived(|file| {
        let operands = memmem::find_iter(file.text().as_bytes(), "include")
            .map(|at| &file.text()[at + "include".len()..]);
        IncludedPaths(operands.filter_map(included_path).map(String::from).collect())
    })
}

impl Includes {
    pub fn new(files: &Files) -> Self {
        let (mut sources, mut by_file_name) = (Vec::new(), FxHashMap::<String, Vec<FileId>>::default());
        for file in files.iter().filter(|file| file.language() == Language::Cpp) {
            by_file_name.entry(paths::file_name(file.path()).into()).or_default().push(file.id());
            sources.extend((!file.is_test() && !file.path().contains(".pb.")).then(|| file.id()));
        }
        let count = files.path_count();
        Self {
            sources,
            by_file_name,
            direct: std::iter::repeat_with(OnceLock::new).take(count).collect(),
            reachable: std::iter::repeat_with(OnceLock::new).take(count).collect(),
        }
    }

    /// Whether what was worked out for `earlier` holds for `files`.
    pub fn carry_over(earlier: &Files, files: &Files) -> bool {
        files
            .edited_since(earlier)
            .is_some_and(|edited| edited.iter().all(|[old, new]| included_paths(old) == included_paths(new)))
    }

    /// The supplied file that an `#include` means. Include paths are not in the source, so the
    /// file that matches most of the path wins, and then the nearest.
    pub fn find<'f>(&self, files: &'f Files, from: &SourceFile, path: &str) -> Option<&'f Arc<SourceFile>> {
        let namesakes = self.by_file_name.get(paths::file_name(path));
        let folder = paths::parent(from.path());
        let is_beside = namesakes.is_some() || Language::of_path(path) != Language::Cpp && path.contains('.');
        if let Some(beside) = is_beside.then(|| files.find(&paths::join(folder, path))).flatten() {
            return Some(beside);
        }
        let shared_start =
            |other: &str| other.split('/').zip(from.path().split('/')).take_while(|(a, b)| a == b).count();
        let shared_end =
            |other: &str| other.rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count();
        let candidates = namesakes?.iter().map(|id| &files[*id]).filter(|file| {
            let end = shared_end(file.path());
            end > 1 || paths::ends_with(file.path(), path) || paths::parent(file.path()) == folder
        });
        candidates.max_by_key(|file| (shared_end(file.path()), shared_start(file.path())))
    }

    pub fn direct(&self, files: &Files, file: FileId) -> &[FileId] {
        self.direct[file.0 as usize].get_or_init(|| {
            let file = &files[file];
            included_paths(file)
                .0
                .iter()
                .filter_map(|path| Some(self.find(files, file, path)?.id()))
                .collect()
        })
    }

    /// A header, and all that its includes lead to, active or not.
    pub fn reachable(&self, files: &Files, header: FileId) -> &FxHashSet<FileId> {
        self.reachable[header.0 as usize].get_or_init(|| {
            let (mut seen, mut pending) = (FxHashSet::default(), vec![header]);
            while let Some(file) = pending.pop() {
                if seen.insert(file) {
                    pending.extend(self.direct(files, file));
                }
            }
            seen
        })
    }
}
