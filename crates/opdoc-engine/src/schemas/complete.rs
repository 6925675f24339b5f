//! What can be typed next in a schema.

use opdoc_protocol::Failure;
use opdoc_protocol::schemas::{Complete, Completion, Completions};
use opdoc_source::{Language, SourceFile};

use crate::{Ask, Workspace};

/// The label, what it is for, and what is inserted.
type Entry = (&'static str, &'static str, &'static str);

const ONNX: &[Entry] = &[
    ("SetDoc", "The operator's description", "SetDoc(${doc})"),
    ("Input", "Declare an input", r#"Input(${0}, "${name}", "${description}", "${T}")"#),
    ("Output", "Declare an output", r#"Output(${0}, "${name}", "${description}", "${T}")"#),
    (
        "Attr",
        "Declare an attribute",
        r#"Attr("${name}", "${description}", AttributeProto::${INT}, ${OPTIONAL_VALUE})"#,
    ),
    (
        "TypeConstraint",
        "The types that a name stands for",
        r#"TypeConstraint("${T}", ${OpSchema::all_tensor_types()}, "${description}")"#,
    ),
    ("FillUsing", "Let a helper fill the schema", "FillUsing(${helper})"),
    ("FunctionBody", "Define it by other operators", "FunctionBody(${body})"),
    ("Deprecate", "Mark this version as deprecated", "Deprecate()"),
];

const TENSORFLOW: &[Entry] = &[
    ("Input", "Declare an input", r#"Input("${name}: ${T}")"#),
    ("Output", "Declare an output", r#"Output("${name}: ${T}")"#),
    ("Attr", "Declare an attribute", r#"Attr("${name}: ${int}")"#),
    ("Doc", "Summary, description and argument docs", "Doc(R\"doc(\n${Summary.}\n)doc\")"),
    ("Deprecated", "Mark it as deprecated", r#"Deprecated(${version}, "${explanation}")"#),
    ("SetIsStateful", "Mark it as stateful", "SetIsStateful()"),
];

const CAFFE2: &[Entry] = &[
    ("SetDoc", "The operator's description", "SetDoc(R\"DOC(\n${description}\n)DOC\")"),
    ("Input", "Describe an input", r#"Input(${0}, "${name}", "${description}")"#),
    ("Output", "Describe an output", r#"Output(${0}, "${name}", "${description}")"#),
    ("Arg", "Describe an argument", r#"Arg("${name}", "${description}")"#),
    ("FillUsing", "Let a helper fill the schema", "FillUsing(${helper})"),
    ("Private", "Leave it out of the catalogue", "Private()"),
];

impl Ask for Complete {
    fn answer(self, workspace: &mut Workspace) -> Result<Completions, Failure> {
        let file = workspace.file(&self.cursor.file)?;
        let offset = file.offset_of_utf16(self.cursor.offset);
        Ok(match file.language() {
            Language::Cpp => in_schema(&file, offset as usize),
            #[cfg(feature = "python")]
            Language::Rst | Language::Markdown => crate::coverage::completions(workspace, &file, offset),
            _ => Completions::default(),
        })
    }
}

fn in_schema(file: &SourceFile, offset: usize) -> Completions {
    let text = file.text();
    let before = text[..offset].trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    let entries = match () {
        () if text.contains("REGISTER_OP") => TENSORFLOW,
        () if text.contains("OPERATOR_SCHEMA") && !text.contains("ONNX") => CAFFE2,
        () => ONNX,
    };
    // In prose, a full stop follows a word.
    let owner = before.strip_suffix('.').map(str::trim_end);
    let mut options = Vec::new();
    if owner.is_some_and(|owner| owner.ends_with(')') || owner.ends_with("schema")) {
        let option = |(label, detail, template): &Entry| Completion {
            label: (*label).into(),
            detail: (*detail).into(),
            template: (*template).into(),
        };
        options.extend(entries.iter().map(option));
    } else if let Some(scope) =
        before.strip_suffix("::").and_then(|rest| rest.rsplit(|it: char| !it.is_alphanumeric()).next())
    {
        let option = |name: String| Completion {
            label: name.trim_end_matches("()").into(),
            detail: scope.into(),
            template: name,
        };
        options.extend(opdoc_onnx::stock_members(scope).into_iter().map(option));
    }
    Completions { from: file.position(before.len() as u32).utf16, options }
}
