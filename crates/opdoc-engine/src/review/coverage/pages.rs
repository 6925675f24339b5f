//! Markdown and rst pages against the operators: which are missing, stale or out of date.

use std::collections::BTreeMap;
use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_protocol::review::OperatorItemKind as Kind;
use opdoc_schema::{Operator, Registry};
use opdoc_source::{Files, Language, SourceFile, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drift::difference;
use super::headings::{Section, sections};
use super::{Fact, Status, Tally};

pub type History<'a> = &'a [Arc<Operator>];

fn find_pages<'a>(files: &'a Files, docs: Option<&[String]>) -> Result<Vec<&'a Arc<SourceFile>>, Failure> {
    let is_page = |file: &&Arc<SourceFile>| matches!(file.language(), Language::Markdown | Language::Rst);
    let Some(docs) = docs else { return Ok(files.iter().filter(is_page).collect()) };
    let mut pages = BTreeMap::new();
    for path in docs {
        let found: Vec<_> = files.under(path).filter(is_page).chain(files.find(path)).collect();
        // A folder of ApiDefs is docs too, which the registry has read.
        if found.is_empty() && !files.under(path).any(|file| file.language() == Language::Pbtxt) {
            return Err(Failure::new(format!("found no Markdown or rst page in `{path}`")));
        }
        pages.extend(found.into_iter().map(|page| (page.path(), page)));
    }
    Ok(pages.into_values().collect())
}

/// A section, and the operator that its heading names if there is one.
pub struct Entry<'a> {
    page: &'a SourceFile,
    pub section: &'a Section,
    history: Option<History<'a>>,
}

impl Entry<'_> {
    pub fn text(&self) -> &str {
        &self.page.text()[self.section.extent.clone()]
    }

    pub fn has_onnx_layout(&self) -> bool {
        self.section.level == 3
            && self.page.text()[self.section.heading.clone()].contains("<a name=")
            && self.text().contains("\n#### Version\n")
    }

    pub fn has_catalogue_layout(&self) -> bool {
        self.section.level == 2
            && ["\n### Code\n", "\nNo schema documented yet."].iter().any(|it| self.text().contains(it))
    }

    /// Its peers: the headings of its level in its page, or the titles of the pages in its folder.
    fn group(&self) -> (&str, usize) {
        let path = self.page.path();
        if self.section.is_title && self.section.level == 1 {
            (paths::parent(path), 0)
        } else {
            (path, self.section.level)
        }
    }
}

pub(super) fn compare(
    tally: &mut Tally,
    registry: &Registry,
    operators: &[&Arc<Operator>],
    docs: Option<&[String]>,
) -> Result<(), Failure> {
    let mut pages = find_pages(tally.files, docs)?;
    // ONNX's report on its tests has a heading for every operator, and documents none.
    pages.retain(|page| !page.text().contains("# Node Test Coverage\n"));
    let faults = pages.iter().filter_map(|page| page.fault()).filter(|_| docs.is_some());
    let faults: Vec<_> = faults.map(|fault| crate::locate::problem(tally.files, &fault)).collect();
    let parsed: Vec<_> = pages.iter().map(|page| page.derived(sections)).collect();
    let entries = entries(
        registry,
        pages.iter().zip(&parsed).flat_map(|(page, it)| it.0.iter().map(|it| (&***page, it))),
    );
    if pages.is_empty() || docs.is_none() && entries.iter().all(|entry| entry.history.is_none()) {
        return Ok(());
    }
    tally.report.pages = entries.iter().map(|entry| entry.page.path().to_owned()).collect();
    tally.report.pages.dedup();

    // A changelog stands in for the reference only if there is none.
    let has_reference = entries.iter().any(|entry| entry.section.version.is_none());
    let present = entries.iter().filter(|entry| entry.section.version.is_none() || !has_reference);
    let present: FxHashSet<_> =
        present.filter_map(|entry| Some(Arc::as_ptr(entry.history?.last()?))).collect();
    for operator in operators {
        let (fact, is_present) = (Fact::of(operator, Kind::Page), present.contains(&Arc::as_ptr(operator)));
        match faults.first().filter(|_| !is_present) {
            Some(fault) => tally.record(&fact, Status::Unknown, || {
                format!("may be in {}, which could not be read", fault.place.file)
            }),
            None => tally.require(&fact, is_present, "has no section in the pages"),
        }
    }
    tally.report.problems.extend(faults);
    for entry in &entries {
        judge(tally, registry, entry);
    }
    Ok(())
}

/// The sections that are about operators, whether or not those exist.
fn entries<'a>(
    registry: &'a Registry,
    sections: impl Iterator<Item = (&'a SourceFile, &'a Section)>,
) -> Vec<Entry<'a>> {
    let mut by_name: FxHashMap<String, History> = FxHashMap::default();
    for history in registry.histories() {
        by_name.insert(history[0].full_name(), history);
        by_name.entry(history[0].name.clone()).or_insert(history);
    }
    let mut entries: Vec<Entry> = Vec::new();
    for (page, section) in sections {
        let mut entry = Entry { page, section, history: by_name.get(&section.name).copied() };
        // ONNX's pages spell domains out. Others may put anything before a name, such as `tf.raw_ops`.
        if entry.history.is_none() && !entry.has_onnx_layout() {
            entry.history = by_name.get(section.bare_name()).copied();
        }
        let is_within_generated = entries.last().is_some_and(|last| {
            last.page.id() == page.id()
                && last.section.extent.contains(&section.heading.start)
                && (last.has_onnx_layout() || last.has_catalogue_layout())
        });
        if !is_within_generated
            && (entry.history.is_some() || !section.may_be_prose() || entry.has_catalogue_layout())
        {
            entries.push(entry);
        }
    }
    // A name that is no operator's is stale among peers that mostly are operators, and prose elsewhere.
    let mut balance: BTreeMap<(String, usize), isize> = BTreeMap::new();
    let key = |entry: &Entry| (entry.group().0.to_owned(), entry.group().1);
    for entry in &entries {
        *balance.entry(key(entry)).or_default() += if entry.history.is_some() { 2 } else { -1 };
    }
    entries.retain(|entry| {
        entry.history.is_some()
            || entry.has_onnx_layout()
            || entry.has_catalogue_layout()
            || balance[&key(entry)] >= 0
    });
    entries
}

fn judge(tally: &mut Tally, registry: &Registry, entry: &Entry) {
    let Entry { page, section, .. } = entry;
    let (domain, name) = section.name.rsplit_once('.').unwrap_or(("", &section.name));
    let fact =
        Fact { name, domain, kind: Kind::Page, parameter: None, span: page.span(section.heading.clone()) };
    let Some(history) = entry.history else {
        return tally.orphan(registry, &fact, "has a section, but no such operator is registered");
    };
    let fact = Fact { domain: &history[0].domain, ..fact };
    let Some(operator) =
        history.iter().rfind(|it| section.version.is_none() || it.since_version == section.version)
    else {
        let version = section.version.unwrap_or_default();
        return tally.orphan(
            registry,
            &fact,
            &format!("has a section for version {version}, which is not registered"),
        );
    };
    match (difference(entry, operator, history, registry, tally.files), operator.unknowns().first()) {
        (None, _) => {}
        (Some(_), Some(why)) => tally.record(&fact, Status::Unknown, || {
            format!("whether its section is current is unknown: {}", why.reason)
        }),
        (Some(reason), None) => tally.record(&fact, Status::OutOfDate, || reason),
    }
}
