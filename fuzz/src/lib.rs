//! What the targets share. A query may fail; only a panic, a hang or runaway memory is a finding.

use opdoc_engine::{Ask, Workspace};
use opdoc_protocol::schemas::{Format, ListOperators, PreviewOperator, Render};
use opdoc_protocol::workspace::Problems;
use opdoc_source::{Content, Files};

pub fn workspace(files: &[(&str, &[u8])]) -> Workspace {
    let mut all = Files::default();
    for (path, bytes) in files {
        all.set(path, Content::Bytes(bytes.to_vec()));
    }
    Workspace::new(all)
}

pub fn ask(workspace: &mut Workspace, query: impl Ask) {
    std::hint::black_box(workspace.ask(query).is_ok());
}

pub fn ask_for_problems(workspace: &mut Workspace, open: &str) {
    ask(workspace, Problems { open: Some(open.into()), limit: None });
}

/// Everything that the page asks about a file of operator schemas.
pub fn read_schemas(path: &str, bytes: &[u8]) {
    let workspace = &mut workspace(&[(path, bytes)]);
    ask(workspace, ListOperators::default());
    ask(workspace, PreviewOperator::default());
    for format in [None, Some(Format::Json), Some(Format::ApiDef)] {
        ask(workspace, Render { format, ..Render::default() });
    }
    ask(workspace, opdoc_protocol::convert::Migrate::default());
    ask_for_problems(workspace, path);
}
