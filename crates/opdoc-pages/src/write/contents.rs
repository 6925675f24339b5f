//! Tables of contents.

use opdoc_rst::Directive;

use super::Renderer;
use crate::index::Section;
use crate::markdown::Line;

impl Renderer<'_> {
    /// The pages that a `toctree` names, under their titles.
    pub(super) fn toctree(&mut self, directive: &Directive) {
        if directive.option("hidden").is_some() {
            return;
        }
        let mut links = Vec::new();
        for entry in directive.content.lines().map(str::trim).filter(|entry| !matches!(*entry, "" | "self")) {
            let span = opdoc_rst::span_in(&directive.content, directive.content.range_of(entry));
            let titled = entry.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
            let (title, name) = titled.map_or((None, entry), |(title, name)| (Some(title.trim()), name));
            let matches = self.context.site.matching(name);
            links.extend(matches.iter().map(|page| (self.page_link(None, page), span)));
            if matches.is_empty() {
                links.push((self.document_reference(title, name), span));
            }
        }
        if directive.option("reversed").is_some() {
            links.reverse();
        }
        if let Some(caption) = directive.option("caption") {
            self.title(caption, directive);
        }
        self.items(None, &links, true, |this, (link, span)| this.out.paragraph(link, *span));
    }

    /// The sections of this page, or with `local` those below the current one.
    pub(super) fn contents(&mut self, directive: &Directive) {
        let is_local = directive.option("local").is_some();
        let mut sections = &self.context.index.sections[..];
        if is_local {
            sections = sections.get(self.sections_written..).unwrap_or_default();
            sections = &sections[..sections.iter().take_while(|it| it.level > self.section_level).count()];
        }
        if !directive.argument.is_empty() {
            self.title(&directive.argument, directive);
        } else if !is_local {
            self.title(&"Contents".into(), directive);
        }
        let depth = directive.option("depth").and_then(|depth| depth.parse().ok());
        self.section_links(sections, depth.unwrap_or(usize::MAX).min(6), directive);
    }

    fn section_links(&mut self, mut sections: &[Section], depth: usize, directive: &Directive) {
        let mut trees = Vec::new();
        while let Some((first, rest)) = sections.split_first() {
            let (below, next) = rest.split_at(rest.iter().take_while(|it| it.level > first.level).count());
            trees.push((first, below));
            sections = next;
        }
        self.items(None, &trees, true, |this, (section, below)| {
            let mut link = Line::default();
            link.link(&Line::of_text(&section.title), &format!("#{}", section.slug));
            this.out.paragraph(&link, directive.span);
            if depth > 1 && !below.is_empty() {
                this.out.tighten();
                this.section_links(below, depth - 1, directive);
            }
        });
    }
}
