//! From a format's name to its layout.

use std::sync::Arc;

use opdoc_protocol::schemas::Format;
use opdoc_protocol::settings::Settings;
use opdoc_protocol::{Failure, TextFile};
use opdoc_render::{catalogue, onnx};
use opdoc_schema::{Framework, OnnxTree, Operator, Registry, json};
use opdoc_source::{Files, Order, SourceFile, Text, parallel};
use opdoc_tensorflow::ApiDef;

use super::readers::Readers;

const HTML_NAME: &str = "operators.html";

pub struct Layouts<'a> {
    pub files: &'a Files,
    pub settings: &'a Settings,
    pub readers: &'a Readers,
}

/// A file's name, and what writes its text or names the limit that it is past.
pub type Planned<'a> = (String, Box<dyn Fn() -> Result<String, String> + Sync + 'a>);

fn planned<'a>(name: impl Into<String>, write: impl Fn() -> String + Sync + 'a) -> Planned<'a> {
    (name.into(), Box::new(move || Ok(write())))
}

pub fn own_format<'a>(mut operators: impl Iterator<Item = &'a Arc<Operator>>) -> Format {
    if operators.all(|operator| operator.framework == Framework::Onnx) {
        Format::Onnx
    } else {
        Format::Catalogue
    }
}

impl Layouts<'_> {
    fn catalogue_options(&self) -> catalogue::Options<'_> {
        let settings = &self.settings.catalogue;
        catalogue::Options {
            code_base: settings.code_base.as_deref(),
            front_matter: settings.front_matter.as_deref(),
        }
    }

    /// One operator's part of the pages, as Markdown.
    pub fn section(
        &self,
        format: Format,
        operator: &Operator,
        history: &[Arc<Operator>],
        tree: &OnnxTree,
    ) -> Text {
        match format {
            Format::Onnx => onnx::section(operator, history, tree),
            Format::ApiDef => catalogue::fenced(&self.readers.tensorflow.api_def_of(operator)),
            _ => catalogue::section(operator, self.files, self.catalogue_options()),
        }
    }

    /// The format's files, the main one first.
    pub fn files(
        &self,
        format: Format,
        registry: &Registry,
        main_only: bool,
    ) -> Result<Vec<TextFile>, Failure> {
        let mut planned = self.plan(format, registry);
        planned.truncate(if main_only && format != Format::ApiDef { 1 } else { usize::MAX });
        let files = parallel::map(&planned, |(path, write)| match write() {
            Ok(text) => Ok(TextFile { path: path.clone(), text }),
            Err(why) => Err(Failure::new(format!("cannot make {path}: {why}"))),
        });
        let files = files.into_iter().collect::<Result<Vec<_>, _>>()?;
        if main_only && format == Format::ApiDef {
            let text = files.into_iter().map(|file| file.text).collect();
            return Ok(vec![TextFile { path: "api_defs.pbtxt".into(), text }]);
        }
        Ok(files)
    }

    pub fn plan<'a>(&'a self, format: Format, registry: &'a Registry) -> Vec<Planned<'a>> {
        match format {
            Format::Onnx => onnx::Page::all(registry)
                .map(|page| planned(page.file_name(), move || page.render(registry)))
                .into(),
            Format::Catalogue => vec![planned(catalogue::FILE_NAME, || {
                catalogue::page(registry, self.files, self.catalogue_options())
            })],
            Format::Json => vec![planned("operators.json", || json::write(registry, self.files))],
            Format::Html => {
                vec![(
                    HTML_NAME.into(),
                    Box::new(|| opdoc_html::document("Operators", &self.whole_page(registry))),
                )]
            }
            Format::ApiDef => {
                let public = registry.latest().filter(|operator| !operator.private);
                let file = |operator: &'a Arc<Operator>| {
                    let write = || self.readers.tensorflow.api_def_of(operator).into_string();
                    planned(ApiDef::file_name(&operator.full_name()), write)
                };
                public.map(file).collect()
            }
        }
    }

    /// Every domain and version on one page, whose links stay within it.
    fn whole_page(&self, registry: &Registry) -> String {
        if own_format(registry.operators.iter()) != Format::Onnx {
            return catalogue::body(registry, self.files, self.catalogue_options());
        }
        let has_older_versions = registry.histories().any(|history| history.len() > 1);
        let mut pages = onnx::Page::all(registry).to_vec();
        pages.order_by_key(|page| page.is_changelog);
        pages.retain(|page| has_older_versions || !page.is_changelog);
        let texts = pages.iter().map(|page| page.render(registry)).filter(|text| text.contains("\n### "));
        let whole = texts.collect::<Vec<_>>().join("\n");
        whole.replace("href=\"Changelog.md#", "href=\"#").replace("href=\"Changelog-ml.md#", "href=\"#")
    }
}

/// The operators' sections in a generated file, by name.
pub fn sections(file: &SourceFile) -> Vec<(String, &str)> {
    let text = file.text();
    if let Some(document) = json::read(file) {
        return document.operators.iter().map(|it| (it.versioned_name(), &text[it.extent.range()])).collect();
    }
    let sections = match file.path() {
        HTML_NAME => html_sections(text),
        catalogue::FILE_NAME => catalogue::sections(text),
        _ => onnx::sections(text),
    };
    sections.into_iter().map(|(name, section)| (name.into(), section)).collect()
}

/// ONNX's headings have an anchor with the operator's name, and the catalogue's are that name.
fn html_sections(page: &str) -> Vec<(&str, &str)> {
    let named = |heading, opener, closer| -> Vec<(&str, &str)> {
        let sections = page.split(heading).skip(1).filter_map(|section: &str| {
            Some((section.lines().next()?.split_once(opener)?.1.split(closer).next()?, section))
        });
        sections.collect()
    };
    let of_onnx = named("<h3 ", "<a name=\"", '"');
    if of_onnx.is_empty() && !page.contains("<h2 id=\"operator-schemas") {
        named("<h2 ", ">", '<')
    } else {
        of_onnx
    }
}
