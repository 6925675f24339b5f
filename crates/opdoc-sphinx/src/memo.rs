//! What one round of work has worked out, kept for the next.

use std::any::Any;
use std::hash::Hasher;
use std::sync::Arc;

use opdoc_python::NameMap;
use opdoc_rst::Directive;
use rustc_hash::FxHasher;

#[derive(Default)]
pub struct Memo {
    /// Each with whether this round has used it.
    values: NameMap<(Arc<dyn Any + Send + Sync>, bool)>,
    /// A digest of the keys that this round has asked for, in order.
    asked: FxHasher,
    asked_before: Option<u64>,
}

impl Memo {
    pub fn get<T: Any + Send + Sync>(&mut self, key: &str) -> Option<Arc<T>> {
        self.asked.write(key.as_bytes());
        let (value, is_used) = self.values.get_mut(key)?;
        *is_used = true;
        value.clone().downcast().ok()
    }

    pub fn keep<T: Any + Send + Sync>(&mut self, key: &str, value: T) -> Arc<T> {
        let value = Arc::new(value);
        self.values.insert(key.into(), (value.clone(), true));
        value
    }

    /// Forgets what the round had no use for, so that no run of edits makes it grow. Returns whether the round
    /// asked just what the one before it did, if there was one.
    pub(crate) fn end_round(&mut self) -> bool {
        self.values.retain(|(value, is_used)| std::mem::take(is_used) || Arc::strong_count(value) > 1);
        let asked = std::mem::take(&mut self.asked).finish();
        self.asked_before.replace(asked).is_none_or(|before| before == asked)
    }
}

/// A key of several parts. The first says what kind of value it is for.
pub fn key(parts: &[&str]) -> String {
    parts.join("\0")
}

/// A part of a key that stands for one object, which the value must keep alive.
pub fn address<T>(object: &Arc<T>) -> String {
    (Arc::as_ptr(object) as usize).to_string()
}

/// As [`key`], followed by all that a directive says above its content.
pub(crate) fn directive_key(parts: &[&str], directive: &Directive) -> String {
    let mut words = [parts, &[&directive.name, &directive.argument]].concat();
    directive.options.iter().for_each(|option| words.extend([option.name.as_str(), &option.value]));
    key(&words)
}
