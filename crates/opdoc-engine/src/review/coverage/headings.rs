//! The sections of a Markdown or rst page, and the operator that each heading may name.

use std::ops::Range;

use opdoc_source::{Language, SourceFile};

/// Headings that pages have beside their operators, which are therefore never taken for stale ones.
const PROSE: &str = "about api appendix args arguments attributes background code contents contributing description \
                     details devices endpoints engines example examples faq functions glossary index inputs \
                     installation interface introduction license limitations methods note notes operations operators \
                     ops outputs overview parameters reference references remarks returns summary syntax tensorflow \
                     caffe2 onnx todo types usage version versions acknowledgements benchmarks building caveats \
                     changelog compatibility configuration conventions credits deprecated history motivation \
                     notation performance prerequisites quickstart requirements roadmap setup support \
                     terminology testing tips troubleshooting tutorial tutorials versioning";

pub struct Section {
    pub level: usize,
    /// With its domain, if the heading gives one.
    pub name: String,
    pub version: Option<i64>,
    pub heading: Range<usize>,
    /// From its heading to the next of the same level or a higher one.
    pub extent: Range<usize>,
    /// No other heading comes before it.
    pub is_title: bool,
}

impl Section {
    pub fn bare_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn may_be_prose(&self) -> bool {
        let name = self.bare_name();
        !name.starts_with(char::is_uppercase)
            || PROSE.split_whitespace().any(|word| word.eq_ignore_ascii_case(name))
    }
}

/// The sections whose headings are shaped like an operator's name.
pub struct Sections(pub Vec<Section>);

pub fn sections(page: &SourceFile) -> Sections {
    let text = page.text();
    let headings = headings(text, page.language() == Language::Rst);
    let sections = headings.iter().enumerate().filter_map(|(nth, (level, heading))| {
        let (name, version) = operator_name(&text[heading.clone()])?;
        let next = headings[nth + 1..].iter().find(|(other, _)| other <= level);
        let extent = heading.start..next.map_or(text.len(), |(_, next)| next.start);
        Some(Section { level: *level, name, version, heading: heading.clone(), extent, is_title: nth == 0 })
    });
    Sections(sections.collect())
}

/// Each heading's level and line.
fn headings(text: &str, is_rst: bool) -> Vec<(usize, Range<usize>)> {
    let (mut headings, mut at, mut above) = (Vec::new(), 0, 0..0);
    let mut underlines = if is_rst { Vec::new() } else { vec!['=', '-'] };
    let mut fence: Option<&str> = None;
    for whole in text.split_inclusive('\n') {
        let (line, start) = (whole.trim_end(), at);
        at += whole.len();
        let previous = std::mem::replace(&mut above, start..start + line.len());
        let Some(first) = line.chars().next().filter(char::is_ascii_punctuation) else { continue };
        let (run, rest) = line.split_at(line.len() - line.trim_start_matches(first).len());
        if let Some(open) = fence {
            fence = fence.filter(|_| !(run.starts_with(open) && rest.is_empty()));
        } else if !is_rst && matches!(first, '`' | '~') && run.len() >= 3 && !rest.contains('`') {
            fence = Some(run);
        } else if !is_rst && first == '#' && rest.starts_with([' ', '\t']) {
            headings.push((run.len(), above.clone()));
        } else if rest.is_empty() && run.len() >= 2 && !previous.is_empty() {
            if is_rst && !underlines.contains(&first) {
                underlines.push(first);
            }
            headings.extend(underlines.iter().position(|it| *it == first).map(|nth| (nth + 1, previous)));
        } else {
            continue;
        }
        above = 0..0;
    }
    headings
}

/// The name and the version in a heading such as `Relu`, `**Relu-13**`, `ai.onnx.ml.Scaler` or "The Relu operator".
fn operator_name(heading: &str) -> Option<(String, Option<i64>)> {
    let mut parts = heading.split('<');
    let shown: String = parts
        .next()
        .into_iter()
        .chain(parts.map(|it| it.split_once('>').map_or("", |(_, text)| text)))
        .collect();
    let shown = shown.replace("&gt;", ">").replace(['*', '`', '\\', '[', ']'], "");
    let shown = shown.split(['(', '{']).next()?.replace('#', " ").replace(" - ", "-");
    let is_filler = |word: &&str| {
        ["the", "experimental", "op", "operator"].iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    let mut words = shown.split_whitespace().filter(|word| !is_filler(word));
    let word = words.next().filter(|_| words.next().is_none())?;
    let versioned =
        word.rsplit_once('-').and_then(|(name, version)| Some((name, Some(version.parse().ok()?))));
    let (name, version) = versioned.unwrap_or((word, None));
    let name = name.replace("::", ".");
    name.chars().all(|it| it.is_ascii_alphanumeric() || "_.>".contains(it)).then_some((name, version))
}

#[cfg(test)]
mod tests {
    use opdoc_source::Files;

    use super::*;

    fn names(path: &str, text: &str) -> Vec<(usize, String)> {
        let files = Files::from_iter([(path, text)]);
        sections(files.find(path).unwrap()).0.into_iter().map(|it| (it.level, it.name)).collect()
    }

    #[test]
    fn headings_name_operators_through_their_markup() {
        let page = "# Our ops\n## `A\\>B` op\n```\n## Hidden\n```\n### <a name=\"x.C\"></a>**x.C** (deprecated)</a>\nD\n---\n";
        assert_eq!(names("a.md", page), [(2, "A>B".into()), (3, "x.C".into()), (2, "D".into())]);
        assert_eq!(
            names("a.rst", "====\nA\n====\n\n``B``\n~~~~~\n\n----\n"),
            [(1, "A".into()), (2, "B".into())]
        );
    }
}
