//! From the paths on the command line to a workspace. Files are listed here and read on first use.

use std::fs::{self, File};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use opdoc_engine::{Workspace, did_you_mean, settings};
use opdoc_protocol::settings::Settings;
use opdoc_source::{Content, Files, Language, SourceFile, archive, limits, nearest, paths};

use crate::commands::coverage::PROJECT_MARKERS;

/// The name under which `-` appears in messages.
const STDIN: &str = "<stdin>";

/// Options that every command takes.
#[derive(clap::Args, Clone, Default)]
pub struct Options {
    /// Read settings from this file, not from the nearest opdoc.toml or pyproject.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<String>,
    /// Define a C++ macro
    #[arg(long, short = 'D', value_name = "NAME[=VALUE]")]
    pub define: Vec<String>,
}

impl Options {
    /// The settings that apply to the mounted path `near`: those in it, or else in the nearest folder above.
    pub fn settings(&self, files: &Files, near: &str) -> Result<Settings> {
        let mut settings = match &self.config {
            Some(path) => settings_in(Path::new(path)).with_context(|| format!("cannot use {path}"))?,
            None if archive::is_archive(near) => Some((*settings::find(files)?).clone()),
            None => nearest_settings(near)?,
        }
        .unwrap_or_default();
        settings.define.extend(self.define.iter().cloned());
        Ok(settings)
    }

    /// A workspace of `paths`, with its settings.
    pub fn open(&self, paths: &[String]) -> Result<Opened> {
        let mut files = Files::default();
        let mounted = paths.iter().map(|path| mount(&mut files, path)).collect::<Result<Vec<_>>>()?;
        let settings = self.settings(&files, mounted.first().map_or("", String::as_str))?;
        Ok(workspace(files, settings))
    }
}

/// A workspace that is not freed when the process is about to exit: for a large tree, that takes longer.
pub struct Opened(Workspace);

pub fn workspace(files: Files, settings: Settings) -> Opened {
    let mut workspace = Workspace::new(files);
    workspace.configure(settings);
    Opened(workspace)
}

impl Drop for Opened {
    fn drop(&mut self) {
        if !crate::watch::is_watching() {
            std::mem::forget(std::mem::take(&mut self.0));
        }
    }
}

impl Deref for Opened {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.0
    }
}

impl DerefMut for Opened {
    fn deref_mut(&mut self) -> &mut Workspace {
        &mut self.0
    }
}

fn settings_in(path: &Path) -> Result<Option<Settings>> {
    let bytes = read(path).map_err(anyhow::Error::msg)?;
    Ok(settings::parse(&SourceFile::alone(&workspace_path(path), bytes))?)
}

fn nearest_settings(near: &str) -> Result<Option<Settings>> {
    let mut folder = if Path::new(near).is_dir() { near } else { paths::parent(near) }.to_owned();
    let depth = std::path::absolute(Path::new(".").join(&folder))?.components().count();
    for _ in 0..depth {
        for name in settings::FILE_NAMES {
            let path = Path::new(&folder).join(name);
            if path.is_file()
                && let Some(settings) = settings_in(&path)?
            {
                return Ok(Some(settings));
            }
        }
        if Path::new(&folder).join(".git").exists() {
            break;
        }
        folder = paths::join(&folder, "..");
    }
    Ok(None)
}

/// A path as the workspace spells it. The current folder is the empty path.
pub fn workspace_path(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    path.strip_prefix('/').map_or_else(|| paths::join("", &path), |below| paths::join("/", below))
}

/// Adds a file, a folder, an archive or standard input, and returns its path in the workspace.
pub fn mount(files: &mut Files, typed: &str) -> Result<String> {
    if typed == "-" {
        let bytes = limits::read_file(std::io::stdin(), 0)
            .map_err(|why| anyhow!("cannot read standard input: {why}"))?;
        if archive::starts_like_one(&bytes) {
            archive::unpack(files, STDIN, bytes)
                .map_err(|why| anyhow!("cannot read standard input: {why}"))?;
        } else {
            files.set_detected(STDIN, bytes);
        }
        return Ok(STDIN.into());
    }
    let on_disk = Path::new(if typed.is_empty() { "." } else { typed });
    let path = workspace_path(on_disk);
    let cannot_read = |why: String| anyhow!("cannot read {typed}: {why}");
    let metadata = fs::metadata(on_disk).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => {
            anyhow!("{typed} does not exist{}", did_you_mean(nearest_path(on_disk).as_deref()))
        }
        _ => cannot_read(error.to_string()),
    })?;
    if metadata.is_dir() {
        mount_folder(files, on_disk, &path)?;
    } else if archive::is_archive(&path) {
        let opened = File::open(on_disk).and_then(archive::Archive::try_from);
        archive::unpack(files, &path, opened.map_err(|error| cannot_read(error.to_string()))?)
            .map_err(cannot_read)?;
    } else if matches!(paths::extension(&path), "tar" | "gz" | "bz2" | "xz" | "zst" | "7z") {
        bail!(
            "cannot read {typed}: of archives, opdoc reads wheels, zips and .tar.gz files; unpack this one first"
        );
    } else {
        files.set_detected(&path, read(on_disk).map_err(cannot_read)?);
    }
    Ok(path)
}

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    limits::read_file(&file, file.metadata().map_or(0, |metadata| metadata.len()))
}

fn mount_folder(files: &mut Files, on_disk: &Path, path: &str) -> Result<()> {
    let within = |entry: &walkdir::DirEntry| {
        workspace_path(entry.path().strip_prefix(on_disk).unwrap_or(entry.path()))
    };
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_type().is_dir()
            || !(paths::is_skipped_folder(&within(entry)) || entry.depth() <= 2 && is_generated(entry.path()))
    };
    for entry in walkdir::WalkDir::new(on_disk).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry.with_context(|| format!("cannot read {}", on_disk.display()))?;
        // Links to files count, as `docs/README.md` often is one. Links to folders could loop.
        if !(entry.file_type().is_file() || entry.path_is_symlink() && entry.path().is_file()) {
            continue;
        }
        if files.path_count() >= limits::FILE_COUNT {
            bail!("cannot read {}: {}", on_disk.display(), limits::too_many_files());
        }
        let within = within(&entry);
        let leaves = entry.path_is_symlink() && leaves_project(entry.path(), on_disk);
        let location: PathBuf = entry.into_path();
        let content = move || {
            if leaves { Err("it is a link to a file outside the project".into()) } else { read(&location) }
        };
        if files.find(&paths::join(path, &within)).is_none() {
            files.set_in_tree(path, &within, Content::Lazy(Box::new(content)));
        }
    }
    Ok(())
}

/// Whether a link in a checkout would bring a private file of this machine into the docs. Source
/// that links to source is how build tools lay out their trees, and does not count.
fn leaves_project(link: &Path, mounted: &Path) -> bool {
    let (Ok(target), Ok(mounted)) = (link.canonicalize(), mounted.canonicalize()) else { return true };
    let is_project = |folder: &&Path| PROJECT_MARKERS.iter().any(|name| folder.join(name).exists());
    let [own, its] = [link, &target].map(|path| Language::of_path(&workspace_path(path)));
    let is_source = own == its && matches!(own, Language::Cpp | Language::Pbtxt | Language::Python);
    !is_source && !target.starts_with(mounted.ancestors().find(is_project).unwrap_or(&mounted))
}

/// Whether a folder is a virtual environment or a build's output, by the marker that its tool leaves.
fn is_generated(folder: &Path) -> bool {
    ["pyvenv.cfg", "CMakeCache.txt", "CACHEDIR.TAG", "conda-meta"]
        .iter()
        .any(|marker| folder.join(marker).exists())
}

/// The existing path that `missing` most likely misspells.
fn nearest_path(missing: &Path) -> Option<String> {
    let mut found = PathBuf::new();
    for part in missing {
        if found.join(part).exists() {
            found.push(part);
            continue;
        }
        let entries = fs::read_dir(Path::new(".").join(&found)).ok()?;
        let names: Vec<String> =
            entries.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
        found.push(nearest(&part.to_string_lossy(), names.iter().map(String::as_str))?);
    }
    Some(found.to_string_lossy().into())
}
