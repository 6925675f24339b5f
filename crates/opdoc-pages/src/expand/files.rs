//! Directives that read another file.

use std::sync::Arc;

use opdoc_rst::{Block, Directive, Kind, Syntax};
use opdoc_source::{Diagnostic, Language, SourceFile, Text};
use opdoc_sphinx::{dialect, excerpt};

use super::{Expander, block, listing, option, remark};

impl Expander<'_> {
    pub(super) fn include(&mut self, mut directive: Directive, out: &mut Vec<Block>) {
        // docutils' own files of substitutions, such as `<isonum.txt>`.
        if directive.argument.starts_with('<') {
            return out.push(block(directive));
        }
        let is_code = directive.name == "literalinclude"
            || directive.option("code").or(directive.option("literal")).is_some();
        let read = self.file(&directive.argument).and_then(|file| {
            if !is_code && self.open.iter().any(|path| path == file.path()) {
                return Err(format!("`{}` includes itself", file.path()));
            }
            let text = match directive.name.as_str() {
                "literalinclude" => listing::select(&directive, &whole(&file))
                    .map_err(|why| format!("cannot include `{}`: {why}", file.path()))?,
                _ => excerpt(&directive, &file)?,
            };
            Ok((file, text))
        });
        let (file, text) = match read {
            Ok(read) => read,
            Err(why) => return self.not_included(&why, &directive, out),
        };
        self.within(file.path().into(), text.len().max(file.text().len()), directive.span, |this| {
            if !is_code {
                let mut document = dialect::parse(&text, syntax(&directive));
                document.blocks.retain(|block| !matches!(block.kind, Kind::FrontMatter(_)));
                return out.extend(this.document(document));
            }
            let usual = (file.language() == Language::Python).then(|| "python".into());
            let language = directive.option("language").or(directive.option("code")).cloned().or(usual);
            if directive.option("caption").is_some_and(|caption| caption.is_empty()) {
                directive.options.insert(0, option("caption", directive.argument.clone()));
            }
            directive.name = "code-block".into();
            directive.argument = language.unwrap_or("text".into());
            directive.content = text.slice(0..text.trim_end().len());
            out.push(block(directive));
        });
    }

    /// Expands a directive whose `file` option stands for its content.
    pub(super) fn load_content(&mut self, mut directive: Directive, out: &mut Vec<Block>) {
        let name = directive.option("file").ok_or_else(|| "opdoc fetches nothing from a `url`".to_owned());
        match name.and_then(|name| self.file(name)) {
            Ok(file) => self.within(file.path().into(), file.text().len(), directive.span, |this| {
                directive.content = whole(&file);
                directive.options.retain(|option| option.name != "file" && option.name != "url");
                this.directive(directive, out);
            }),
            Err(why) => self.not_included(&why, &directive, out),
        }
    }

    fn file(&mut self, name: &str) -> Result<Arc<SourceFile>, String> {
        self.outside_uses += 1;
        let file = self.project.include(self.page.path(), name)?;
        self.diagnostics.extend(file.fault());
        Ok(file)
    }

    fn not_included(&mut self, why: &str, directive: &Directive, out: &mut Vec<Block>) {
        self.diagnostics.push(Diagnostic::error("include", why, directive.span));
        out.push(remark(&format!("Not included: {why}"), directive.span));
    }
}

fn whole(file: &SourceFile) -> Text {
    Text::written(file.text(), file.span(0..file.text().len()))
}

/// An included file is read in the syntax around it, unless a parser is named.
fn syntax(directive: &Directive) -> Syntax {
    match directive.option("parser") {
        Some(parser) if parser.contains("myst") || parser.contains("mark") => Syntax::Myst,
        Some(_) => Syntax::Rst,
        None if directive.name == "mdinclude" => Syntax::Myst,
        None => directive.syntax,
    }
}
