//! The C++ files of a workspace, each made into a unit when it is first needed.

use std::sync::{Arc, OnceLock};

use opdoc_source::{FileId, Files, SourceFile, parallel, paths};
use rustc_hash::FxHashSet;

use crate::Dialect;
use crate::includes::Includes;
use crate::preprocess::{Macro, MacroTable};
use crate::unit::{Unit, is_header};
use crate::words::{holds_word, may_declare};

pub struct Program {
    pub dialect: &'static Dialect,
    files: Files,
    /// It takes the id after the last supplied file's.
    stock: Arc<SourceFile>,
    includes: Arc<Includes>,
    /// Each `#include` finds what it found in the earlier version.
    has_same_includes: bool,
    units: Vec<OnceLock<Arc<Unit>>>,
    /// Units of an earlier version of the files, to be kept if nothing that they rest on has changed.
    earlier: Vec<Option<Arc<Unit>>>,
}

/// No file of a workspace has this path, nor its id.
const STOCK_PATH: &str = "\0stock";

const STANDARD_MACROS: &str = "#define __cplusplus 201703L\n#define INT_MAX 2147483647\n#define INT_MIN (-INT_MAX - 1)\n\
    #define INT32_MAX INT_MAX\n#define INT32_MIN INT_MIN\n#define UINT_MAX 4294967295U\n#define UINT32_MAX UINT_MAX\n\
    #define INT64_MAX 9223372036854775807L\n#define INT64_MIN (-INT64_MAX - 1)\n#define LONG_MAX INT64_MAX\n\
    #define LLONG_MAX INT64_MAX\n#define SIZE_MAX 18446744073709551615UL\n#define UINT64_MAX SIZE_MAX\n\
    #define FLT_MAX 3.40282347e+38F\n#define FLT_MIN 1.17549435e-38F\n#define FLT_EPSILON 1.1920929e-7F\n\
    #define DBL_MAX 1.7976931348623157e+308\n#define INFINITY (1.0F / 0.0F)\n#define M_PI 3.14159265358979323846\n\
    #define INT64_C(value) value##L\n#define assert(...)\n";

impl Program {
    pub fn new(
        files: &Files,
        dialect: &'static Dialect,
        stock: &str,
        defines: &[String],
        earlier: Option<&Self>,
    ) -> Self {
        let mut stock_text = format!("{STANDARD_MACROS}{stock}\n");
        for define in defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            stock_text += &format!("#define {name} {}\n", value.replace('\n', " "));
        }
        let stock_id = FileId(files.path_count() as u32);
        let earlier = earlier.filter(|it| it.stock.id() == stock_id && it.stock.text() == stock_text);
        let stock = earlier.map_or_else(
            || {
                let mut with_stock = files.clone();
                let id = with_stock.set(STOCK_PATH, stock_text.as_str());
                with_stock[id].clone()
            },
            |earlier| earlier.stock.clone(),
        );
        let includes =
            earlier.filter(|it| Includes::carry_over(&it.files, files)).map(|it| it.includes.clone());
        // A unit that was not confirmed in the last version can only be kept while no include has changed since.
        let kept = |earlier: &Self, nth: usize| {
            earlier.units[nth]
                .get()
                .or_else(|| earlier.earlier.get(nth)?.as_ref().filter(|_| earlier.has_same_includes))
                .cloned()
        };
        Self {
            dialect,
            files: files.clone(),
            stock,
            has_same_includes: includes.is_some(),
            includes: includes.unwrap_or_else(|| Arc::new(Includes::new(files))),
            units: std::iter::repeat_with(OnceLock::new).take(files.path_count() + 1).collect(),
            earlier: earlier.iter().flat_map(|it| (0..it.units.len()).map(|nth| kept(it, nth))).collect(),
        }
    }

    fn sources(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.includes.sources.iter().map(|id| &self.files[*id])
    }

    pub fn is_stock(&self, file: FileId) -> bool {
        file == self.stock.id()
    }

    pub fn stock(&self) -> &Unit {
        self.unit_at_depth(&self.stock, 0)
    }

    pub fn has(&self, file: FileId) -> bool {
        self.is_stock(file) || self.files.get(file).is_some()
    }

    pub fn file(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.files.find(path)
    }

    pub fn unit(&self, file: FileId) -> &Unit {
        if self.is_stock(file) { self.stock() } else { self.unit_at_depth(&self.files[file], 0) }
    }

    /// Units wait only on those that they include, and never round a cycle, so threads cannot deadlock here.
    pub fn unit_at_depth(&self, file: &Arc<SourceFile>, depth: usize) -> &Unit {
        let nth = file.id().0 as usize;
        self.units[nth].get_or_init(|| {
            let earlier = self.earlier.get(nth).cloned().flatten();
            earlier.filter(|unit| self.is_stock(file.id()) || self.still_stands(unit, depth)).unwrap_or_else(
                || {
                    let mut macros = MacroTable::default();
                    if !self.is_stock(file.id()) {
                        macros.extend(&self.stock().preprocessed.macros);
                    }
                    Arc::new(Unit::new(self, file, macros, depth))
                },
            )
        })
    }

    fn still_stands(&self, unit: &Unit, depth: usize) -> bool {
        let is_current =
            |file: &Arc<SourceFile>| self.files.get(file.id()).is_some_and(|now| Arc::ptr_eq(now, file));
        let read = &unit.preprocessed;
        is_current(&unit.list.file)
            && depth < crate::limits::NESTING
            && read.inlined.iter().all(is_current)
            && read.includes.iter().all(|include| {
                let header = match self.has_same_includes {
                    true => include.found.and_then(|found| self.files.get(found)),
                    false => self.find_include(&self.files[include.from], &include.path),
                };
                let lender = header.filter(|header| !self.reaches(header, unit.file()));
                let lent = lender.map(|header| self.unit_at_depth(header, depth + 1));
                // Whether a fragment is read in place depends on all of its text.
                let is_new_fragment = |lent: &Unit| !lent.is_guarded && !self.was_kept(lent);
                header.map(|header| header.id()) == include.found
                    && lent.map(|lent| lent.preprocessed.digest) == include.digest
                    && !lent.is_some_and(is_new_fragment)
            })
            && read.borrowed.iter().all(|used| self.macro_in(used.file, &used.name) == Some(used))
    }

    fn was_kept(&self, unit: &Unit) -> bool {
        self.earlier
            .get(unit.file().0 as usize)
            .and_then(Option::as_ref)
            .is_some_and(|it| it.serial == unit.serial)
    }

    pub fn macro_in(&self, file: FileId, name: &str) -> Option<&Arc<Macro>> {
        self.units.get(file.0 as usize)?.get()?.preprocessed.macros.own().get(name)
    }

    pub fn may_define(&self, file: &SourceFile, name: &str) -> bool {
        self.is_stock(file.id())
            || self.dialect.marker(name).is_none() && !self.dialect.native.contains(&name)
    }

    pub fn find_include(&self, from: &SourceFile, path: &str) -> Option<&Arc<SourceFile>> {
        self.includes.find(&self.files, from, path)
    }

    /// Whether includes, active or not, lead from `header` to `target`.
    pub fn reaches(&self, header: &SourceFile, target: FileId) -> bool {
        self.includes.reachable(&self.files, header.id()).contains(&target)
    }

    /// The source files that may declare a name.
    pub fn declaring(&self, name: &str) -> Vec<FileId> {
        self.sources().filter(|file| may_declare(file, name)).map(|file| file.id()).collect()
    }

    /// A fragment that registers something is read where it is included, with its includer's macros, and not alone.
    fn with_includers_of_fragments(&self, files: Vec<FileId>) -> Vec<FileId> {
        let is_fragment =
            |file: &&FileId| self.unit(**file).is_header && !self.unit(**file).markers.is_empty();
        let fragments: FxHashSet<FileId> = files.iter().filter(is_fragment).copied().collect();
        if fragments.is_empty() {
            return files;
        }
        let inlines = |file: FileId| {
            self.includes.direct(&self.files, file).iter().any(|it| fragments.contains(it))
                && !self.unit(file).preprocessed.inlined.is_empty()
        };
        let known: FxHashSet<FileId> = files.into_iter().collect();
        let mut files: Vec<FileId> =
            self.sources().map(|it| it.id()).filter(|it| known.contains(it) || inlines(*it)).collect();
        let inlined: FxHashSet<FileId> =
            files.iter().flat_map(|it| &self.unit(*it).preprocessed.inlined).map(|it| it.id()).collect();
        files.retain(|file| !inlined.contains(file));
        files
    }

    /// The files that may register something: by a registration macro, or by a macro that wraps one.
    pub fn registering_files(&self) -> Vec<FileId> {
        let dialect = self.dialect;
        let mut wrappers: Vec<&str> = Vec::new();
        loop {
            let may_register = parallel::map(&self.includes.sources, |file| {
                let file = &self.files[*file];
                let has_marker = |hint: &&str| {
                    let is_marker = |word: &str| {
                        dialect.marker(word).is_some() || hint.starts_with('_') && word.ends_with(hint)
                    };
                    holds_word(file, hint, is_marker)
                };
                // A file that cannot be read may hold anything, and has to be reported.
                let is_illegible = || {
                    file.fault().is_some_and(|fault| {
                        !file.text()[fault.span.range()].starts_with(char::REPLACEMENT_CHARACTER)
                    })
                };
                dialect.hints.iter().any(has_marker)
                    || !is_header(file) && is_illegible()
                    || wrappers.iter().any(|name| holds_word(file, name, |word| word == *name))
            });
            let files = self.sources().zip(may_register).filter(|(_, may)| *may).map(|(file, _)| file.id());
            let files: Vec<FileId> = files.collect();
            let is_common = |file: &&Arc<SourceFile>| {
                !files.is_empty()
                    && dialect.common_sources.iter().any(|end| paths::ends_with(file.path(), end))
            };
            let wanted: Vec<_> =
                self.sources().filter(is_common).map(|file| file.id()).chain(files.clone()).collect();
            let headers =
                parallel::map(&wanted, |file| self.unit(*file)).into_iter().filter(|unit| unit.is_header);
            let known = wrappers.len();
            for wrapper in headers.flat_map(|unit| unit.preprocessed.macros.own().values()) {
                let registers = |name: &str| dialect.marker(name).is_some() || wrappers.contains(&name);
                if !registers(&wrapper.name) && wrapper.body.iter().any(|(_, word)| registers(word)) {
                    wrappers.push(&wrapper.name);
                }
            }
            if wrappers.len() == known {
                return self.with_includers_of_fragments(files);
            }
        }
    }
}
