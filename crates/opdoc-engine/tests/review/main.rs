mod coverage;
mod diff;
mod lint;

use opdoc_engine::Workspace;
use opdoc_protocol::workspace::SetText;

fn workspace(files: &[(&str, &str)]) -> Workspace {
    Workspace::new(files.iter().copied().collect())
}

fn set(workspace: &mut Workspace, path: &str, text: &str) {
    workspace.ask(SetText { path: path.into(), text: text.into() }).unwrap();
}

fn onnx(name: &str, version: i64, chain: &str) -> String {
    format!("ONNX_OPERATOR_SET_SCHEMA({name}, {version}, OpSchema(){chain});\n")
}
