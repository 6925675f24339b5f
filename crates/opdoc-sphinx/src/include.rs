//! The `include` directive.

use std::sync::Arc;

use opdoc_rst::Directive;
use opdoc_source::{SourceFile, Text, did_you_mean, nearest, paths};

use crate::Project;

impl Project {
    pub(crate) fn included_path(&self, page: &str, argument: &str) -> String {
        let written: String = argument.lines().map(str::trim).collect();
        paths::join(
            if written.starts_with('/') { self.source_folder(page) } else { paths::parent(page) },
            &written,
        )
    }

    /// The file that a page includes. It must lie within the project.
    pub fn include(&self, page: &str, written: &str) -> Result<Arc<SourceFile>, String> {
        let path = self.included_path(page, written);
        if !crate::layout::is_within(&path, &self.layout.root) {
            return Err(format!("`{written}` is outside the project, so it is not read"));
        }
        self.files().find(&path).cloned().ok_or_else(|| {
            let folder = paths::parent(&path);
            let beside =
                self.files().under(folder).map(|file| file.path()).filter(|it| paths::parent(it) == folder);
            let beside = beside.map(paths::file_name);
            let near = nearest(paths::file_name(&path), beside);
            format!("there is no file `{path}` to include{}", did_you_mean(near))
        })
    }
}

/// The part of a file that `start-line`, `end-line`, `start-after` and `end-before` select.
pub fn excerpt(directive: &Directive, file: &SourceFile) -> Result<Text, String> {
    let text = file.text();
    let starts: Vec<usize> = opdoc_rst::lines_of(text.strip_suffix('\n').unwrap_or(text))
        .map(|line| line.as_ptr() as usize - text.as_ptr() as usize)
        .collect();
    let line = |option: &str, default: usize| {
        let Some(written) = directive.option(option) else { return Ok(default) };
        let number: i64 = written.trim().parse().map_err(|_| format!("`{option}` must be a whole number"))?;
        let index = if number < 0 { (starts.len() as i64).saturating_add(number).max(0) } else { number };
        Ok::<_, String>(
            usize::try_from(index).ok().and_then(|at| starts.get(at)).map_or(text.len(), |at| *at),
        )
    };
    let mut start = line("start-line", 0)?;
    let mut end = line("end-line", text.len())?.max(start);
    for option in ["start-after", "end-before"] {
        let Some(marker) = directive.option(option) else { continue };
        let found = text[start..end].find(marker.as_str());
        let at = start + found.ok_or_else(|| format!("`{}` does not hold `{marker}`", file.path()))?;
        if option == "start-after" { start = at + marker.len() } else { end = at }
    }
    Ok(Text::written(&text[start..end], file.span(start..end)))
}
