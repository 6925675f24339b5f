//! Whether an operator's section of a page still says what its schema says.

use std::collections::BTreeSet;
use std::sync::Arc;

use opdoc_render::{catalogue, onnx};
use opdoc_schema::{Framework, Operator, Registry};
use opdoc_source::Files;
use rustc_hash::FxHashSet;

use super::pages::{Entry, History};

const DIFFERS: &str = "its section differs from what its schema renders";

/// How they differ, in words.
pub fn difference(
    entry: &Entry,
    operator: &Arc<Operator>,
    history: History,
    registry: &Registry,
    files: &Files,
) -> Option<String> {
    if entry.has_onnx_layout() && operator.framework == Framework::Onnx {
        differs_from_rendering(entry, operator, history, registry)
    } else if entry.has_catalogue_layout() {
        differs_from_catalogue(entry, operator, files)
    } else {
        differs_in_names(entry, operator)
    }
}

fn differs_from_rendering(
    entry: &Entry,
    operator: &Arc<Operator>,
    history: History,
    registry: &Registry,
) -> Option<String> {
    // With another version as the newest, `section` writes a changelog's entry.
    let is_changelog = entry.section.version.is_some();
    let other = [Arc::new(Operator::new(operator.framework, "", operator.span))];
    let fresh = onnx::section(operator, if is_changelog { &other } else { history }, &registry.onnx);
    let tree = &registry.onnx;
    // Schemas that come without their Python cannot tell whether its part is current.
    let unread = [
        ("\n#### Examples\n", tree.examples.is_empty()),
        ("\n#### Sample Implementation\n", tree.samples.is_empty()),
    ];
    let comparable = |text: &'_ str| -> usize {
        let end = unread
            .iter()
            .filter(|(_, is_unread)| *is_unread)
            .filter_map(|(heading, _)| text.find(heading))
            .min();
        text[..end.unwrap_or(text.len())].trim_end().len()
    };
    let saved = &entry.text()[..comparable(entry.text())];
    (saved != &fresh[..comparable(&fresh)]).then(|| DIFFERS.into())
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// Caffe2's own generator lays the same text out otherwise than opdoc does, so its sections are held to the words.
fn differs_from_catalogue(entry: &Entry, operator: &Operator, files: &Files) -> Option<String> {
    const LAYOUT: &str = "Name Description None br code pre amp lt gt vert Vert markdown 1 124 126";
    let fresh = catalogue::section(operator, files, catalogue::Options::default());
    // What follows depends on settings and on the build.
    let [saved, fresh] = [entry.text(), &fresh].map(|text| {
        let ends = ["\n### Code\n", "\n### Devices\n", "\n### Engines\n", "\n---\n"];
        text[..ends.iter().find_map(|end| text.rfind(end)).unwrap_or(text.len())].trim_end()
    });
    let (saved_words, fresh_words) = (words(saved), words(fresh));
    let mut odd = saved_words
        .symmetric_difference(&fresh_words)
        .filter(|word| !LAYOUT.split(' ').any(|it| it == **word));
    match odd.next() {
        Some(word) if saved_words.contains(word) => {
            Some(format!("its section says \"{word}\", and its schema does not"))
        }
        Some(word) => Some(format!("its schema says \"{word}\", and its section does not")),
        None => (saved.contains("\n| Name |") && saved != fresh).then(|| DIFFERS.into()),
    }
}

/// A section that someone wrote is held to the names of the parameters, if it lists any.
fn differs_in_names(entry: &Entry, operator: &Operator) -> Option<String> {
    let text = entry.text();
    let parameters = operator.inputs.iter().chain(&operator.outputs).map(|it| it.name.as_str());
    let attributes = operator.attributes.iter().map(|it| it.name.as_str());
    let constraints = operator.type_constraints.iter().map(|it| it.name.as_str());
    let declared: FxHashSet<&str> = parameters.clone().chain(attributes.clone()).chain(constraints).collect();
    // A list that has none of the parameters is about something else.
    let lists = text.split("\n\n").map(|block| block.lines().filter_map(listed_name).collect::<Vec<_>>());
    let listed: Vec<&str> =
        lists.filter(|list| list.iter().any(|it| declared.contains(it))).flatten().collect();
    if listed.is_empty() {
        return None;
    }
    let is_name_part = |it: char| it.is_alphanumeric() || it == '_';
    let shown: FxHashSet<&str> = text.split(|it| !is_name_part(it)).collect();
    let mut needed = parameters.chain(attributes.filter(|name| !opdoc_lint::is_inferred(operator, name)));
    if let Some(name) = needed.find(|name| !shown.contains(name) && name.chars().all(is_name_part)) {
        return Some(format!("its section does not mention `{name}`"));
    }
    // A list may also be of an attribute's values, which the schema's own texts then name.
    let descriptions = operator.attributes.iter().map(|it| &it.description);
    let texts: Vec<_> = descriptions.chain([&operator.doc]).flatten().map(|text| words(text)).collect();
    let is_known = |name: &str| declared.contains(name) || texts.iter().any(|words| words.contains(name));
    let name = listed.iter().find(|name| !is_known(name))?;
    Some(format!("its section lists `{name}`, which the schema does not have"))
}

/// The parameter that a row of a table, an item of a list or an rst field opens with.
fn listed_name(line: &str) -> Option<&str> {
    let is_name = |name: &&str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if let Some(field) = line.strip_prefix(":param ") {
        return field.split(':').next()?.split_whitespace().next_back().filter(is_name);
    }
    let item = ["| ", "|", "- ", "* "].iter().find_map(|marker| line.strip_prefix(marker));
    let opening = item.or(line.contains(" | ").then_some(line))?;
    let inner = opening.trim_start_matches(['`', '*']);
    let (name, _) = inner.split_once(['`', '*'])?;
    Some(name).filter(is_name).filter(|_| opening.starts_with('`') || opening.starts_with("**"))
}
