use std::any::{Any, TypeId};
use std::sync::Arc;

use opdoc_protocol::Failure;
use opdoc_protocol::settings::Settings;
use opdoc_source::{Files, SourceFile, did_you_mean, nearest};
use rustc_hash::FxHashMap;

use crate::Ask;

/// Files, and what has been worked out from them.
#[derive(Default)]
pub struct Workspace {
    files: Files,
    revision: u64,
    configured: Option<Arc<Settings>>,
    original: Option<Box<Workspace>>,
    memos: FxHashMap<TypeId, (u64, Arc<dyn Any + Send + Sync>)>,
}

impl Workspace {
    pub fn new(files: Files) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn ask<Q: Ask>(&mut self, query: Q) -> Result<Q::Answer, Failure> {
        query.answer(self)
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn files_mut(&mut self) -> &mut Files {
        self.revision += 1;
        &mut self.files
    }

    /// The file at `path`, or a failure that names the nearest one.
    pub fn file(&self, path: &str) -> Result<Arc<SourceFile>, Failure> {
        self.files.find(path).cloned().ok_or_else(|| {
            let near = nearest(path, self.files.iter().map(|file| file.path()));
            Failure::new(format!("there is no file `{path}`{}", did_you_mean(near)))
        })
    }

    pub fn configure(&mut self, settings: Settings) {
        self.revision += 1;
        self.configured = Some(Arc::new(settings));
    }

    /// Those given to [`Self::configure`], or else those of the topmost settings file.
    pub fn settings(&mut self) -> Result<Arc<Settings>, Failure> {
        match &self.configured {
            Some(settings) => Ok(settings.clone()),
            None => (*self.memo(|workspace, _| crate::settings::find(workspace.files()))).clone(),
        }
    }

    /// The workspace as it stood at `MarkOriginal`.
    pub fn original(&mut self) -> Option<&mut Self> {
        self.original.as_deref_mut()
    }

    pub(crate) fn mark_original(&mut self) {
        let (files, configured, memos) = (self.files.clone(), self.configured.clone(), self.memos.clone());
        self.original =
            Some(Box::new(Self { files, revision: self.revision, configured, original: None, memos }));
    }

    /// The workspace's one `T`. After any change it is computed again, given the last to reuse parts of.
    pub fn memo<T: Any + Send + Sync>(
        &mut self,
        compute: impl FnOnce(&mut Self, Option<Arc<T>>) -> T,
    ) -> Arc<T> {
        let key = TypeId::of::<T>();
        let last =
            self.memos.remove(&key).and_then(|(revision, value)| Some((revision, value.downcast().ok()?)));
        let value = match last {
            Some((revision, value)) if revision == self.revision => value,
            _ => Arc::new(compute(self, last.map(|(_, value)| value))),
        };
        self.memos.insert(key, (self.revision, value.clone()));
        value
    }
}
