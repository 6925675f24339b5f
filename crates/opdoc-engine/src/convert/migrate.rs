//! Answers [`Migrate`].

use opdoc_protocol::convert::{Migrate, Migration};
use opdoc_protocol::{Failure, SavedFile};
use opdoc_source::{Files, Order, SourceFile, nearest, parallel, paths};
use opdoc_tensorflow::Library;
use opdoc_tensorflow::migrate::{Options, plan};

use super::columns::side_by_side;
use crate::{Ask, Finding, Workspace, did_you_mean, patch};

/// The workspace's ops, kept between keystrokes.
struct Ops(Library);

impl Ask for Migrate {
    fn answer(self, workspace: &mut Workspace) -> Result<Migration, Failure> {
        let settings = workspace.settings()?;
        let (defines, exclude) = (&settings.define, &settings.migrate.exclude);
        let ops = workspace.memo(|workspace, earlier: Option<std::sync::Arc<Ops>>| {
            Ops(Library::read(workspace.files(), defines, earlier.as_ref().map(|earlier| &earlier.0)))
        });
        let (files, library) = (workspace.files(), &ops.0);
        check_exclusions(library, exclude)?;
        let folder =
            self.api_defs.or(settings.migrate.api_defs.clone()).unwrap_or_else(|| usual_folder(files));
        let folder = paths::join(&folder, "");
        let plan = plan(files, library, &Options { folder: &folder, exclude, defines });
        if library.ops().next().is_none() && plan.problems.is_empty() {
            return Err(Failure::new(
                "there is nothing to migrate: no file registers an op with REGISTER_OP",
            ));
        }

        let mut edited: Vec<SavedFile> = plan
            .edited
            .into_iter()
            .map(|(id, bytes)| SavedFile { path: files[id].path().into(), bytes })
            .collect();
        edited.order_by(|a, b| a.path.cmp(&b.path));
        let created: Vec<SavedFile> =
            plan.created.into_iter().map(|(path, text)| SavedFile { path, bytes: text.into() }).collect();
        let all: Vec<&SavedFile> = edited.iter().chain(&created).collect();
        let old = |new: &SavedFile| files.find(&new.path);
        let patches =
            parallel::map(&all, |new| patch(&new.path, old(new).map(|it| it.bytes()), Some(&new.bytes)));
        let changes = all.iter().take(self.side_by_side).map(|new| {
            side_by_side(&new.path, old(new).map(|it| it.text()), SourceFile::alone("", &*new.bytes).text())
        });
        let problems =
            plan.problems.into_iter().map(|(operator, diagnostic)| Finding { operator, diagnostic });
        Ok(Migration {
            api_defs: folder,
            moved: plan.moved,
            problems: problems.map(|finding| finding.locate(files)).collect(),
            patch: patches.concat(),
            changes: changes.collect(),
            created,
            edited,
        })
    }
}

/// A name that is none of these ops' may be another tree's. One that differs only in case is a slip.
fn check_exclusions(library: &Library, exclude: &[String]) -> Result<(), Failure> {
    for typed in exclude {
        let near = nearest(typed, library.ops().map(|op| op.def.name.as_str()));
        let is_registered = || library.ops().any(|op| *op.def.name == **typed);
        if near.is_some_and(|near| near.eq_ignore_ascii_case(typed)) && !is_registered() {
            return Err(Failure::new(format!("there is no op `{typed}` to exclude{}", did_you_mean(near))));
        }
    }
    Ok(())
}

/// Where the workspace keeps its ApiDefs, by preference in `base_api`.
fn usual_folder(files: &Files) -> String {
    let api_defs = files.iter().filter(|file| paths::file_name(file.path()).starts_with("api_def_"));
    let folders = api_defs
        .filter(|file| paths::extension(file.path()) == "pbtxt")
        .map(|file| paths::parent(file.path()));
    folders.min_by_key(|folder| paths::file_name(folder) != "base_api").unwrap_or("api_def").into()
}
