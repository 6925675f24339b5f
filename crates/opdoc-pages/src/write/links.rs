//! Where references lead: to addresses, within this page, and to other pages.

use opdoc_rst::{Inline, Link, normalize_name};
use opdoc_source::{Diagnostic, SourceFile, Span, paths};

use super::{Context, Renderer};
use crate::index::{Destination, Index};
use crate::markdown::Line;
use crate::site::Site;

impl Renderer<'_> {
    pub(super) fn reference(&mut self, content: &[Inline], link: &Link, span: Span, line: &mut Line) {
        let words = self.nested(content);
        if let Link::Uri(uri) = link {
            let is_bare = matches!(content, [Inline::Text(shown)] if shown == uri);
            if is_bare && !uri.starts_with("project:") {
                return line.address(uri);
            }
            let words = if is_bare { Line::default() } else { words };
            // MyST writes cross-references as ordinary links.
            let name = uri.strip_prefix("project:").unwrap_or(uri);
            if !name.contains(':') {
                let page = || self.context.site.page(name).map(|page| self.page_address(page));
                if let Some((address, title)) = page().or_else(|| self.label(name.trim_start_matches('#'))) {
                    return line
                        .link(&if words.is_empty() { Line::of_text(&title) } else { words }, &address);
                }
            }
            return line.link(&if words.is_empty() { Line::of_text(name) } else { words }, name);
        }
        match self.address(link, span) {
            Some(address) => line.link(&words, &address),
            None => line.append(&words),
        }
    }

    pub(super) fn address(&mut self, link: &Link, span: Span) -> Option<String> {
        let index = self.context.index;
        let Some(destination) = index.follow(link, span) else {
            let message = match link {
                Link::Name(name) => format!("no target is named `{name}`"),
                _ => "this reference has no anonymous target (`__ address`) to go with it".into(),
            };
            self.diagnostics.push(Diagnostic::warning("unknown-target", message, span));
            return None;
        };
        Some(match destination {
            Destination::Uri(uri) => uri,
            Destination::Section(section) => format!("#{}", index.sections[section].slug),
            Destination::Anchor { name, .. } | Destination::Name(name) => self.out.link_to(&name),
        })
    }

    /// The address and the title of a label, on this page or another.
    pub(super) fn label(&mut self, written: &str) -> Option<(String, String)> {
        let Context { index, site, config, .. } = self.context;
        let name = normalize_name(written);
        if let Some(Destination::Anchor { name, caption }) = index.labels.get(&name) {
            return Some((self.out.link_to(name), caption.clone().unwrap_or(written.into())));
        }
        let place = |index: &Index, name: &str| match index
            .follow(&Link::Name(name.into()), Span::default())?
        {
            Destination::Section(at) => {
                Some((format!("#{}", index.sections[at].slug), index.sections[at].title.clone()))
            }
            Destination::Anchor { caption, .. } => Some((String::new(), caption.unwrap_or(written.into()))),
            Destination::Uri(_) | Destination::Name(_) => None,
        };
        let on = |page: &SourceFile, name: &str| {
            place(&Site::index(page), name)
                .map(|(fragment, title)| (site.address(page.path()) + &fragment, title))
        };
        let here = || place(index, &name);
        let by_title = || match written.split_once(':') {
            Some((page, title)) => on(site.page(&format!("/{page}"))?, &normalize_name(title)),
            None => here(),
        };
        (index.labels.contains_key(&name).then(here).flatten())
            .or_else(|| on(site.defining(&name)?, &name))
            .or_else(|| config.has_extension("sphinx.ext.autosectionlabel").then(by_title)?)
    }

    pub(super) fn term_address(&mut self, term: &str) -> Option<String> {
        let term = normalize_name(term);
        if self.context.index.terms.contains_key(&term) {
            return Some(self.out.link_to(&format!("term-{term}")));
        }
        let glossary = self.context.site.glossary()?;
        Site::index(glossary).terms.contains_key(&term).then(|| self.context.site.address(glossary.path()))
    }

    pub(super) fn document_reference(&self, title: Option<&str>, name: &str) -> Line {
        let mut line = Line::default();
        match self.context.site.page(name) {
            Some(page) => return self.page_link(title, page),
            None if name.contains("://") => line.link(&Line::of_text(title.unwrap_or(name)), name),
            None => line.text(title.unwrap_or(name)),
        }
        line
    }

    pub(super) fn page_link(&self, title: Option<&str>, page: &SourceFile) -> Line {
        let (address, own_title) = self.page_address(page);
        let mut line = Line::default();
        line.link(&Line::of_text(title.unwrap_or(&own_title)), &address);
        line
    }

    fn page_address(&self, page: &SourceFile) -> (String, String) {
        let title = Site::index(page).sections.first().map(|first| first.title.clone());
        (self.context.site.address(page.path()), title.unwrap_or(paths::stem(page.path()).into()))
    }

    /// A name that starts with `/` starts at the top of the docs.
    pub(super) fn file_address(&self, uri: &str) -> String {
        let site = self.context.site;
        if uri.starts_with('/') && !uri.starts_with("//") {
            site.address(&site.path(uri))
        } else {
            uri.into()
        }
    }
}
