//! Queries on the files themselves.

mod export;

use opdoc_protocol::Failure;
use opdoc_protocol::workspace::{self as protocol, *};
use opdoc_source::{Content, Language, archive, limits, paths};

pub use export::patch;

use crate::{Ask, QueryVisitor, Workspace};

pub(crate) fn each_query(visitor: &mut impl QueryVisitor) {
    visitor.visit::<SetText>();
    visitor.visit::<SpliceText>();
    visitor.visit::<AddFiles>();
    visitor.visit::<WorthReading>();
    visitor.visit::<RemoveFile>();
    visitor.visit::<MarkOriginal>();
    visitor.visit::<ListFiles>();
    visitor.visit::<ReadFile>();
    visitor.visit::<FixedFiles>();
    visitor.visit::<ExportEdits>();
    visitor.visit::<ExportAll>();
    visitor.visit::<Zip>();
}

fn language(language: Language) -> protocol::Language {
    match language {
        Language::Cpp => protocol::Language::Cpp,
        Language::Pbtxt => protocol::Language::Pbtxt,
        Language::Python => protocol::Language::Python,
        Language::Rst => protocol::Language::Rst,
        Language::Markdown => protocol::Language::Markdown,
        Language::Json => protocol::Language::Json,
        Language::Toml => protocol::Language::Toml,
        Language::Other => protocol::Language::Other,
    }
}

impl Ask for SetText {
    fn answer(self, workspace: &mut Workspace) -> Result<Detected, Failure> {
        let files = workspace.files_mut();
        let id = files.set_detected(&self.path, self.text.into_bytes());
        let (found, named) = (files[id].language(), Language::of_path(&self.path));
        // A template or a `.txt` include has a name that other files rely on.
        let is_misnamed =
            found != named && (named != Language::Other || paths::extension(&self.path).is_empty());
        let stem = paths::join(paths::parent(&self.path), paths::stem(&self.path));
        let better_path = Some(format!("{stem}.{}", found.extension()));
        let better_path = better_path.filter(|path| is_misnamed && files.find(path).is_none());
        Ok(Detected { language: language(found), better_path })
    }
}

impl Ask for SpliceText {
    fn answer(self, workspace: &mut Workspace) -> Result<Detected, Failure> {
        let file = workspace.file(&self.path)?;
        let kept = file.bytes().get(..self.start).zip(file.bytes().get(self.end..));
        let text =
            kept.and_then(|(head, tail)| String::from_utf8([head, self.text.as_bytes(), tail].concat()).ok());
        let text = text.ok_or_else(|| Failure::new(format!("this edit does not fit `{}`", self.path)))?;
        workspace.ask(SetText { path: self.path, text })
    }
}

impl Ask for AddFiles {
    fn answer(self, workspace: &mut Workspace) -> Result<(), Failure> {
        // Added to a copy, so that a failure leaves the workspace whole.
        let mut files = workspace.files().clone();
        let is_alone = self.files.len() == 1;
        for file in self.files {
            if archive::is_archive(&file.path) {
                archive::unpack(&mut files, paths::parent(&file.path), file.bytes)
                    .map_err(|why| Failure::new(format!("cannot open {}: {why}", file.path)))?;
            } else if is_alone && Language::of_path(&file.path) == Language::Other {
                files.set_detected(&file.path, file.bytes);
            } else {
                files.set_in_tree("", &file.path, Content::Bytes(file.bytes));
            }
            if files.path_count() > limits::FILE_COUNT {
                return Err(Failure::new(format!("cannot open this project: {}", limits::too_many_files())));
            }
        }
        *workspace.files_mut() = files;
        Ok(())
    }
}

impl Ask for WorthReading {
    fn answer(self, _: &mut Workspace) -> Result<Vec<bool>, Failure> {
        Ok(self.paths.iter().map(|path| !paths::is_skipped(path) && !paths::is_binary(path)).collect())
    }
}

impl Ask for RemoveFile {
    fn answer(self, workspace: &mut Workspace) -> Result<(), Failure> {
        workspace.files_mut().remove(&self.path);
        Ok(())
    }
}

impl Ask for MarkOriginal {
    fn answer(self, workspace: &mut Workspace) -> Result<(), Failure> {
        workspace.mark_original();
        Ok(())
    }
}

impl Ask for ListFiles {
    fn answer(self, workspace: &mut Workspace) -> Result<Vec<FileEntry>, Failure> {
        let readable = workspace.files().iter().filter(|file| !paths::is_binary(file.path()));
        Ok(readable
            .map(|file| FileEntry { path: file.path().into(), language: language(file.language()) })
            .collect())
    }
}

impl Ask for ReadFile {
    fn answer(self, workspace: &mut Workspace) -> Result<FileText, Failure> {
        let file = workspace.file(&self.path)?;
        Ok(FileText { text: file.text().into(), language: language(file.language()) })
    }
}
