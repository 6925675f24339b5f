//! Evaluates a workspace, redoing only what an edit touched.

use std::sync::{Arc, OnceLock};

use opdoc_source::{Diagnostic, FileId, Files, Severity, Span, parallel};
use rustc_hash::FxHashMap;

use crate::eval::Evaluator;
use crate::linker::{Linker, Searches};
use crate::program::Program;
use crate::unit::Unit;
use crate::{Dialect, Evaluation, limits};

/// One framework's view of one version of the files. `T` is what it makes of a file's registrations.
pub struct Reading<T> {
    program: Program,
    files: Vec<FileId>,
    results: OnceLock<Vec<Arc<FileReading<T>>>>,
    earlier: FxHashMap<FileId, Arc<FileReading<T>>>,
}

pub struct FileReading<T> {
    pub file: FileId,
    pub value: T,
    /// Those of this file, and the errors of the files that it drew on.
    pub diagnostics: Vec<Diagnostic>,
    serial: u64,
    searches: Searches,
}

impl<T: Send + Sync> Reading<T> {
    /// `stock` is C++ that stands in for the framework's headers. `defines` are `NAME` or `NAME=VALUE`.
    pub fn new(
        files: &Files,
        dialect: &'static Dialect,
        stock: &str,
        defines: &[String],
        earlier: Option<&Self>,
    ) -> Self {
        let program = Program::new(files, dialect, stock, defines, earlier.map(|earlier| &earlier.program));
        let earlier = earlier.map(|earlier| match earlier.results.get() {
            Some(results) => results.iter().map(|result| (result.file, result.clone())).collect(),
            None => earlier.earlier.clone(),
        });
        Self {
            files: program.registering_files(),
            program,
            results: OnceLock::new(),
            earlier: earlier.unwrap_or_default(),
        }
    }

    /// What `bind` makes of each file that registers anything, in order of path. Its results are
    /// kept across edits, so it must be the same function each time.
    pub fn all(&self, bind: impl Fn(Evaluation) -> T + Sync + Send) -> &[Arc<FileReading<T>>] {
        if self.results.get().is_none() {
            let results = parallel::map(&self.files, |file| self.read(*file, &bind));
            self.results.get_or_init(|| results);
        }
        self.results.get().map_or(&[], Vec::as_slice)
    }

    /// The registrations that spell `name` as their first argument, and perhaps others, with no more evaluated.
    pub fn named(&self, name: &str) -> Evaluation {
        let mut all = Evaluation::default();
        for unit in self.files.iter().map(|file| self.program.unit(*file)) {
            let markers: Vec<usize> =
                unit.markers.iter().copied().filter(|at| unit.list.text(at + 2) == name).collect();
            if !markers.is_empty() {
                all.registrations.extend(Evaluator::new(&self.program, unit).run(&markers).registrations);
            }
        }
        all
    }

    /// Whether the text under a condition has a bearing on the docs, unlike that in a kernel.
    fn matters(&self, unit: &Unit, region: Span, evaluation: &Evaluation) -> bool {
        let text = unit
            .list
            .file
            .text()
            .get(region.range())
            .filter(|_| region.file == unit.file())
            .unwrap_or_default();
        let mut read = evaluation.registrations.iter().flat_map(|it| it.sources.iter().chain([&it.extent]));
        self.program.dialect.hints.iter().any(|hint| text.contains(hint))
            || text.lines().any(|line| line.contains("define ") && line.contains('"'))
            || read.any(|span| span.contains(region) || region.contains(*span))
    }

    fn read(&self, file: FileId, bind: impl Fn(Evaluation) -> T) -> Arc<FileReading<T>> {
        let unit = self.program.unit(file);
        if let Some(earlier) = self.earlier.get(&file)
            && earlier.serial == unit.serial
            && Linker::new(&self.program).confirms(&earlier.searches)
        {
            return earlier.clone();
        }
        let mut evaluator = Evaluator::new(&self.program, unit);
        let mut evaluation = evaluator.run(&unit.markers);
        let (searches, drawn_on) = evaluator.finish();
        let errors =
            drawn_on.iter().filter(|other| other.file() != file).flat_map(|other| &other.diagnostics);
        let mut diagnostics: Vec<_> = errors.filter(|it| it.severity == Severity::Error).cloned().collect();
        // A file that only mentions a macro is none of our business, unless a fault may hide its use.
        if !unit.markers.is_empty() || !unit.is_header {
            diagnostics.extend(unit.diagnostics.iter().cloned());
        }
        for unit in std::iter::once(unit).chain(drawn_on.into_iter().filter(|other| other.file() != file)) {
            let assumptions = unit
                .preprocessed
                .assumptions
                .iter()
                .take(limits::DIAGNOSTICS)
                .filter(|(_, region)| self.matters(unit, *region, &evaluation));
            diagnostics.extend(assumptions.map(|(note, _)| note.clone()));
        }
        evaluation.doubt_broken(&diagnostics);
        Arc::new(FileReading { file, value: bind(evaluation), diagnostics, serial: unit.serial, searches })
    }
}
