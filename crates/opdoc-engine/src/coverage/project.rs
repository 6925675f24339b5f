//! The workspace as a Sphinx project, brought up to date after each edit.

use std::sync::{Arc, Mutex, PoisonError};

use opdoc_protocol::Failure;
use opdoc_sphinx::{Given, Project};

use crate::Workspace;

/// Coverage reads every public module first, and a preview only what its page names. Since one module can change
/// another, each has a project of its own.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Coverage,
    Preview,
}

#[derive(Default)]
struct Projects(Mutex<[Option<Project>; 2]>);

/// Runs `job` on the project, which need have neither `conf.py` nor any Python.
pub(crate) fn with_project<T>(
    workspace: &mut Workspace,
    purpose: Purpose,
    job: impl FnOnce(&mut Project) -> T,
) -> Result<T, Failure> {
    let settings = &workspace.settings()?.coverage;
    let given = Given {
        docs: settings.docs.clone(),
        packages: settings.package.clone(),
        search: settings.search_path.clone(),
    };
    let projects =
        workspace.memo(|_, last: Option<Arc<Projects>>| last.and_then(Arc::into_inner).unwrap_or_default());
    let mut projects = projects.0.lock().unwrap_or_else(PoisonError::into_inner);
    let project = projects[purpose as usize].get_or_insert_with(|| Project::new(workspace.files(), &given));
    project.update(workspace.files(), &given);
    Ok(job(project))
}
