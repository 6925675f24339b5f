//! Reads what the user drops or picks, skipping what is of no use without opening it.

use js_sys::{Array, Uint8Array};
use opdoc_protocol::Failure;
use opdoc_protocol::workspace::{Language, WorthReading};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::Session;
use crate::bridge::{self, Entry};
use crate::snapshot::{Basis, Snapshot};
use crate::state::{Action, Notice, Offer, State, is_page};

const MIB: u32 = 1 << 20;
/// For a file that was chosen by itself, such as an archive.
const LARGEST_CHOSEN: u32 = 1024 * MIB;
/// For a file in a folder: the engine's limit for one source file.
const LARGEST_FOUND: u32 = 32 * MIB;
const MOST_FILES: usize = 200_000;
const READ_AT_ONCE: usize = 200;

/// A file to pass to the engine.
struct Found {
    path: String,
    entry: Entry,
    /// A compiled module is passed by name alone.
    has_content: bool,
}

/// What has been read.
struct Upload {
    title: String,
    /// An `AddFiles` query.
    files: JsValue,
    warning: Option<Notice>,
}

impl Session {
    pub async fn open_entries(&self, entries: Vec<Entry>) -> Result<(), Failure> {
        let started_at = bridge::now();
        let Upload { title, files, warning } = self.read_entries(&entries).await?;
        let names = entries.iter().filter(|entry| !entry.is_folder()).map(Entry::name);
        let loose: Vec<_> = names.filter(|name| !is_archive(name)).collect();
        let state = self.state();
        let joins = joins(&state, loose.len() == entries.len());
        let mut snapshot = if joins { state.work.clone() } else { Snapshot::of(&title, &[]) };
        // A dropped file takes the place of an edited one, whose text Undo still has.
        snapshot.project.add_upload(self.hold_upload(files), &loose);
        if let Some(path) = loose.into_iter().find(|name| !name.ends_with(".toml")) {
            (snapshot.open, snapshot.operator) = (Some(path), None);
        }
        self.time("opdoc:open-to-preview", started_at);
        if joins {
            self.open(snapshot, None).await?;
            self.notify(Notice::info(format!("Added {title}."), &[Offer::Undo]));
        } else {
            self.replace(snapshot, None, &[Offer::Join]).await?;
        }
        warning.into_iter().for_each(|warning| self.notify(warning));
        Ok(())
    }

    /// Makes `entries` the older side of the Compare view.
    pub async fn compare_with(&self, entries: Vec<Entry>) -> Result<(), Failure> {
        let Upload { title, files, warning } = self.read_entries(&entries).await?;
        self.client().set_other_tree(files).await?;
        self.dispatch(Action::Compare(Basis::Tree(Some(title))));
        warning.into_iter().for_each(|warning| self.notify(warning));
        Ok(())
    }

    async fn read_entries(&self, entries: &[Entry]) -> Result<Upload, Failure> {
        self.dispatch(Action::SetDialog(None));
        // The full engine loads while the files are read.
        crate::engine::use_full_engine();
        let upload = self.read_with_progress(entries).await;
        self.dispatch(Action::SetProgress(None));
        upload
    }

    async fn read_with_progress(&self, entries: &[Entry]) -> Result<Upload, Failure> {
        let (files, mut too_large) = (Array::new(), Vec::new());
        let add = |path: &str, bytes: &JsValue| {
            files.push(&bridge::object(&[("path", &path.into()), ("bytes", bytes)]));
        };
        let verdicts = self.ask(WorthReading { paths: entries.iter().map(Entry::name).collect() }).await?;
        let chosen =
            entries.iter().zip(verdicts).filter(|(entry, is_text)| *is_text || is_archive(&entry.name()));
        for (entry, _) in chosen.filter(|(entry, _)| !entry.is_folder()) {
            self.report(format!("Reading {}…", entry.name()), None);
            let bytes = JsFuture::from(entry.bytes(LARGEST_CHOSEN)).await.map_err(unreadable)?;
            if bytes.is_undefined() {
                return Err(Failure::new(format!(
                    "Cannot open {}: it is over the limit of 1 GiB.",
                    entry.name()
                )));
            }
            add(&entry.name(), &bytes);
        }
        let found = self.find_files(entries).await?;
        for (batch, done) in found.chunks(READ_AT_ONCE).zip((0..).step_by(READ_AT_ONCE)) {
            self.report(format!("Reading {} files…", found.len()), Some(done as f64 / found.len() as f64));
            let read = batch.iter().map(|it| it.entry.bytes(if it.has_content { LARGEST_FOUND } else { 0 }));
            for (file, bytes) in batch.iter().zip(bridge::all(read).await.map_err(unreadable)?) {
                match (bytes.is_undefined(), file.has_content) {
                    (false, _) => add(&file.path, &bytes),
                    (true, false) => add(&file.path, &Uint8Array::new_with_length(0)),
                    (true, true) => too_large.push(&file.path),
                }
            }
        }
        if files.length() == 0 {
            return Err(Failure::new("That holds no file that opdoc reads."));
        }
        let warning = too_large.first().map(|path| {
            let (count, limit) = (too_large.len(), LARGEST_FOUND / MIB);
            Notice::error(format!(
                "Left out for being over the limit of {limit} MiB: {path} ({count} in all)."
            ))
        });
        let title = entries.iter().take(3).map(Entry::name).collect::<Vec<_>>().join(", ");
        Ok(Upload { title, files: bridge::object(&[("files", &files)]), warning })
    }

    /// The files in the folders among `entries`, a level at a time.
    async fn find_files(&self, entries: &[Entry]) -> Result<Vec<Found>, Failure> {
        let mut found = Vec::new();
        let chosen = entries.iter().filter(|entry| entry.is_folder());
        let mut folders: Vec<_> = chosen.map(|entry| (entry.name() + "/", entry.clone())).collect();
        let mut is_top = true;
        while !folders.is_empty() {
            self.report(format!("Looking through the folder: {} files so far…", found.len()), None);
            let listings =
                bridge::all(folders.iter().map(|(_, folder)| folder.children())).await.map_err(unreadable)?;
            let mut level = Vec::new();
            for ((path, _), children) in folders.iter().zip(listings) {
                let children: Vec<Entry> =
                    Array::from(&children).iter().map(JsCast::unchecked_into).collect();
                let names: Vec<_> = children.iter().map(Entry::name).collect();
                // A project's own folder is left out of its paths, so that a patch applies at its root.
                let is_root = is_top && entries.len() == 1 && !keeps_its_name(&names);
                if is_top || !is_output(path, &names) {
                    let path = if is_root { "" } else { path };
                    let slash = |child: &Entry| if child.is_folder() { "/" } else { "" };
                    level.extend(
                        children.into_iter().map(|it| (format!("{path}{}{}", it.name(), slash(&it)), it)),
                    );
                }
            }
            let paths = level.iter().map(|(path, _)| path.clone()).collect();
            let verdicts = self.ask(WorthReading { paths }).await?;
            (folders, is_top) = (Vec::new(), false);
            for ((path, entry), has_content) in level.into_iter().zip(verdicts) {
                if entry.is_folder() && has_content {
                    folders.push((path, entry));
                } else if has_content || path.ends_with(".so") || path.ends_with(".pyd") {
                    found.push(Found { path, entry, has_content });
                }
            }
            if found.len() + folders.len() > MOST_FILES {
                return Err(Failure::new(format!(
                    "That folder holds more than the limit of {MOST_FILES} files."
                )));
            }
        }
        Ok(found)
    }
}

fn unreadable(thrown: JsValue) -> Failure {
    Failure::new(format!("The browser could not read that: {}", bridge::describe(&thrown)))
}

fn is_archive(name: &str) -> bool {
    [".whl", ".zip", ".tar.gz", ".tgz"].iter().any(|suffix| name.to_ascii_lowercase().ends_with(suffix))
}

/// Whether a folder with these entries is a package or a docs folder, whose name means something.
fn keeps_its_name(names: &[String]) -> bool {
    names.iter().any(|name| matches!(name.as_str(), "__init__.py" | "__init__.pyi" | "conf.py"))
}

/// Whether a folder with these entries was written by a build or an installer.
fn is_output(path: &str, names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    ["pyvenv.cfg", "conda-meta", "CMakeCache.txt", "CACHEDIR.TAG"].into_iter().any(has)
        || matches!(path, "build/" | "dist/") && !has("__init__.py")
}

/// Whether a drop adds to the open project. Loose files join any work of the user's; a whole tree joins
/// only pages that lack their code.
fn joins(state: &State, is_loose: bool) -> bool {
    let project = &state.work.project;
    let is_users = !project.edits.is_empty() || !project.uploads.is_empty();
    let mut files = state.files().iter();
    let lacks_code = files.clone().any(|file| is_page(file.language))
        && files.all(|it| {
            !matches!(it.language, Language::Python | Language::Cpp) || it.path.ends_with("conf.py")
        });
    is_users && (is_loose || lacks_code)
}

#[cfg(test)]
mod tests {
    use super::is_output;

    #[test]
    fn build_output_is_told_from_a_package_called_build() {
        assert!(is_output("build/", &["lib".into()]));
        assert!(is_output("tools/env/", &["pyvenv.cfg".into()]));
        assert!(!is_output("build/", &["__init__.py".into()]));
        assert!(!is_output("docs/build/", &["index.rst".into()]));
    }
}
