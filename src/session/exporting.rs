//! The ways out: downloads and links.

use std::collections::BTreeSet;

use opdoc_protocol::review::TestCoverage;
use opdoc_protocol::schemas::{Format, SaveDocs};
use opdoc_protocol::workspace::{ExportAll, ExportEdits, Zip};
use opdoc_protocol::{Failure, SavedFile, TextFile};

use super::Session;
use crate::snapshot::{Project, Snapshot};
use crate::state::{Notice, Shown};
use crate::{bridge, link};

/// A project with more files than this is not even tried as a link.
const MOST_FILES_IN_LINK: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Download {
    /// One file of the operators' docs, by its position, or all of them.
    Docs(Option<Format>, Option<usize>),
    TestCoverage,
    Patch,
    EditedFiles,
    AllFiles,
}

/// What can be passed on in a link or a snippet.
#[derive(Clone, PartialEq)]
pub struct Sharing {
    pub link: Option<String>,
    pub files: Vec<TextFile>,
    /// The project is too large, so these are only the files behind the open view.
    pub is_partial: bool,
}

impl Session {
    pub async fn download(&self, download: Download) -> Result<(), Failure> {
        let file = match download {
            Download::Docs(format, position) => self.docs(format, position).await?,
            Download::TestCoverage => {
                let text = self.ask(TestCoverage::default()).await?;
                TextFile { path: "TestCoverage.md".into(), text }.into()
            }
            Download::Patch => {
                TextFile { path: "changes.patch".into(), text: self.ask(ExportEdits {}).await?.patch }.into()
            }
            Download::EditedFiles => {
                return self.download_files("changes.zip", self.ask(ExportEdits {}).await?.files).await;
            }
            Download::AllFiles => self.ask(ExportAll {}).await?,
        };
        hand_over(&file);
        Ok(())
    }

    async fn docs(&self, format: Option<Format>, position: Option<usize>) -> Result<SavedFile, Failure> {
        let docs = self.ask(SaveDocs { format, opset: self.state().work.opset, position }).await?;
        if docs.unresolved > 0 {
            let count = docs.unresolved;
            self.notify(Notice::error(format!(
                "These docs have unresolved parts ({count}). Problems lists them."
            )));
        }
        Ok(docs.file)
    }

    /// Downloads one file as itself, with no need of the full engine, and more as a zip called `name`.
    pub async fn download_files(&self, name: &str, files: Vec<SavedFile>) -> Result<(), Failure> {
        let file = match <[_; 1]>::try_from(files) {
            Ok([file]) => file,

            Err(files) => self.ask(Zip { name: name.into(), files }).await?,
        };
        hand_over(&file);
        Ok(())
    }

    /// The whole project if a link can hold it, or else the files behind the open view.
    pub async fn sharing(&self) -> Result<Sharing, Failure> {
        let (state, site) = (self.state(), bridge::site_url());
        let project = &state.work.project;
        let link_with = |files: &[TextFile]| {
            link::encode(
                &site,
                &Snapshot { project: Project::new(state.work.title(), files), ..state.work.clone() },
            )
        };
        let mut paths = Vec::from_iter(state.work.open.clone());
        if state.files().len() <= MOST_FILES_IN_LINK {
            let all = state.files().iter().map(|file| &file.path).chain(project.text_paths());
            let files = self.texts(paths.iter().chain(all).cloned().collect()).await?;
            // With the originals too, whoever opens the link can see what was changed.
            let with_history = project.uploads.is_empty().then(|| link::encode(&site, &state.work));
            if let Some(link) = with_history.flatten().or_else(|| link_with(&files)) {
                return Ok(Sharing { link: Some(link), files, is_partial: false });
            }
        }
        if let Some(Shown::Page(path, _)) = state.shown().map(|shown| &**shown) {
            paths.push(path.clone());
        }
        let origins = state.shown().and_then(|shown| shown.preview()).into_iter().flat_map(|it| &it.origins);
        paths.extend(origins.map(|origin| origin.place.file.clone()));
        let mut files = self.texts(paths).await?;
        loop {
            let link = link_with(&files);
            if link.is_some() || files.len() <= 1 {
                return Ok(Sharing { link, files, is_partial: true });
            }
            files.pop();
        }
    }

    /// The files at those of `paths` that exist, each once, in order.
    async fn texts(&self, paths: Vec<String>) -> Result<Vec<TextFile>, Failure> {
        let (state, mut seen, mut files) = (self.state(), BTreeSet::new(), Vec::new());
        for path in paths.into_iter().filter(|path| seen.insert(path.clone()) && state.has_file(path)) {
            files.push(TextFile { text: self.text(&path).await?.to_string(), path });
        }
        Ok(files)
    }
}

fn hand_over(file: &SavedFile) {
    bridge::download(file.path.rsplit('/').next().unwrap_or_default(), &file.bytes);
}
