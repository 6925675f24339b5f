//! Answers [`ConvertDecorators`].

use opdoc_protocol::convert::{Conversion, ConvertDecorators, Decorator};
use opdoc_protocol::{FORMAT_VERSION, Failure};
use opdoc_source::{Diagnostic, Edit, Language, SourceFile, apply_edits};

use super::columns::side_by_side;
use crate::{Ask, Workspace, locate};

impl Ask for ConvertDecorators {
    fn answer(self, workspace: &mut Workspace) -> Result<Conversion, Failure> {
        let own = workspace
            .settings()?
            .decorators
            .drop
            .clone()
            .unwrap_or_else(opdoc_decorators::autograph_decorators);
        let is_qualified = |name: &&String| {
            let is_name =
                |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_');
            name.contains('.') && name.split('.').all(is_name)
        };
        if let Some(name) = own.iter().find(|name| !is_qualified(name)) {
            return Err(Failure::new(format!(
                "cannot drop `{name}`: give a qualified name, such as `package.module.name`"
            )));
        }
        let (script, files) = (workspace.file(&self.path)?, workspace.files());
        if !matches!(script.language(), Language::Python | Language::Other) {
            return Err(Failure::new(format!("{} is not Python", self.path)));
        }

        let converted = opdoc_decorators::convert(files, &script, &own, &self.search_path);
        let text = edited(&script, &[converted.insertion.as_slice(), &converted.removals].concat())?;
        let decorators = converted.decorators.into_iter().map(|it| Decorator {
            name: it.name,
            function: it.function,
            is_dropped: it.is_dropped,
            import: it.import,
            place: locate::place(files, it.span),
        });
        Ok(Conversion {
            version: FORMAT_VERSION,
            source: edited(&script, &converted.removals)?,
            imports: converted.imports.keys().cloned().collect(),
            assumed: converted
                .imports
                .into_iter()
                .filter(|(_, is_assumed)| *is_assumed)
                .map(|(it, _)| it)
                .collect(),
            change: side_by_side(script.path(), Some(script.text()), SourceFile::alone("", &*text).text()),
            text,
            decorators: decorators.collect(),
            problems: converted.diagnostics.iter().map(|it| locate::problem(files, it)).collect(),
        })
    }
}

/// The text after `edits`, with the file's own line ends and no BOM.
fn edited(script: &SourceFile, edits: &[Edit]) -> Result<String, Failure> {
    let fail = |fault: Diagnostic| Failure {
        place: Some(locate::place_in(script, fault.span)),
        ..Failure::new(fault.message)
    };
    let bytes = apply_edits(script, edits).map_err(|why| script.fault().map_or(Failure::new(why), fail))?;
    Ok(String::from_utf8(bytes).map_or_else(
        |utf16| SourceFile::alone("", utf16.into_bytes()).text().to_owned(),
        |text| text.trim_start_matches('\u{feff}').into(),
    ))
}
