//! An entry's blocks, kept from one keystroke to the next unless they hold something of the page.

use std::sync::Arc;

use opdoc_rst::Block;
use opdoc_source::Diagnostic;
use opdoc_sphinx::memo::{address, key};
use opdoc_sphinx::{Entry, Name};

use super::Expander;

/// A block, and all else that came of expanding it.
struct Kept {
    block: Block,
    objects: Vec<Name>,
    diagnostics: Vec<Diagnostic>,
    bytes: usize,
    _entry: Arc<Entry>,
}

impl Expander<'_> {
    /// What `expand` gives, or gave for this entry in a place like this.
    pub(super) fn kept(&mut self, entry: &Arc<Entry>, expand: impl FnOnce(&mut Self) -> Block) -> Block {
        let [module, class] = self.scope.parts();
        let levels = format!("{} {} {}", self.sections.current, self.depth, self.open.len());
        let key = key(&["object", &address(entry), module, class, &levels]);
        if let Some(kept) = self.project.texts.get::<Kept>(&key) {
            self.objects.extend_from_slice(&kept.objects);
            self.diagnostics.extend_from_slice(&kept.diagnostics);
            self.expanded_bytes += kept.bytes;
            return kept.block.clone();
        }
        let (objects, diagnostics) = (self.objects.len(), self.diagnostics.len());
        let (bytes, outside_uses) = (self.expanded_bytes, self.outside_uses);
        let block = expand(self);
        if self.outside_uses == outside_uses {
            let kept = Kept {
                block: block.clone(),
                objects: self.objects[objects..].to_vec(),
                diagnostics: self.diagnostics[diagnostics..].to_vec(),
                bytes: self.expanded_bytes - bytes,
                _entry: entry.clone(),
            };
            self.project.texts.keep(&key, kept);
        }
        block
    }
}
