//! A map from names, in order of insertion.
//!
//! Following Python is mostly looking names up, in namespaces of a dozen. A general map, built for size as the
//! browser's is, takes several times as long over that.

use crate::Name;

/// Up to this many entries are searched one by one.
const FEW: usize = 12;
const END: u32 = u32::MAX;

#[derive(Clone)]
pub struct NameMap<V> {
    slots: Vec<Slot<V>>,
    /// The last slot of each bucket. Empty while there are few.
    buckets: Vec<u32>,
}

#[derive(Clone)]
struct Slot<V> {
    hash: u32,
    /// The slot before it in its bucket.
    next: u32,
    name: Name,
    value: V,
}

fn hash(name: &str) -> u32 {
    let mix = |hash: u32, word: u32| (hash.rotate_left(13) ^ word).wrapping_mul(0x9e37_79b1);
    let (mut hash, mut rest) = (name.len() as u32, name.as_bytes());
    while let [a, b, c, d, more @ ..] = rest {
        (hash, rest) = (mix(hash, u32::from_le_bytes([*a, *b, *c, *d])), more);
    }
    while let [byte, more @ ..] = rest {
        (hash, rest) = (mix(hash, u32::from(*byte)), more);
    }
    hash ^ hash >> 16
}

impl<V> Default for NameMap<V> {
    fn default() -> Self {
        Self { slots: Vec::new(), buckets: Vec::new() }
    }
}

impl<V> NameMap<V> {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// How many entries were inserted before this one.
    pub fn position(&self, name: &str) -> Option<usize> {
        if self.is_empty() { None } else { self.find(name, hash(name)) }
    }

    pub fn at(&self, position: usize) -> (&Name, &V) {
        (&self.slots[position].name, &self.slots[position].value)
    }

    pub fn contains_key(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        Some(&self.slots[self.position(name)?].value)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut V> {
        let position = self.position(name)?;
        Some(&mut self.slots[position].value)
    }

    /// A name that is there already keeps its place, and gives up its old value.
    pub fn insert(&mut self, name: Name, value: V) -> Option<V> {
        let hash = hash(&name);
        if let Some(position) = self.find(&name, hash) {
            return Some(std::mem::replace(&mut self.slots[position].value, value));
        }
        self.slots.push(Slot { hash, next: END, name, value });
        if self.len() > self.buckets.len().max(FEW) {
            self.rehash();
        } else if !self.buckets.is_empty() {
            self.link(self.len() - 1);
        }
        None
    }

    pub fn or_default(&mut self, name: &str) -> &mut V
    where
        V: Default,
    {
        let position = self.position(name).unwrap_or_else(|| {
            self.insert(name.into(), V::default());
            self.len() - 1
        });
        &mut self.slots[position].value
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(position) = self.position(name) {
            self.slots.remove(position);
            self.rehash();
        }
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&mut V) -> bool) {
        self.slots.retain_mut(|slot| is_kept(&mut slot.value));
        self.rehash();
    }

    /// Keeps its memory.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.buckets.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &V)> {
        self.slots.iter().map(|slot| (&slot.name, &slot.value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Name> {
        self.slots.iter().map(|slot| &slot.name)
    }

    fn find(&self, name: &str, hash: u32) -> Option<usize> {
        let slots = self.slots.as_slice();
        let is_chained = !self.buckets.is_empty();
        let mut at =
            if is_chained { self.buckets[hash as usize & (self.buckets.len() - 1)] as usize } else { 0 };
        while at < slots.len() {
            if slots[at].hash == hash && slots[at].name.as_str() == name {
                return Some(at);
            }
            at = if is_chained { slots[at].next as usize } else { at + 1 };
        }
        None
    }

    fn rehash(&mut self) {
        self.buckets.clear();
        if self.len() > FEW {
            self.buckets.resize(self.len().next_power_of_two() * 4, END);
            (0..self.len()).for_each(|position| self.link(position));
        }
    }

    fn link(&mut self, position: usize) {
        let bucket = self.slots[position].hash as usize & (self.buckets.len() - 1);
        self.slots[position].next = std::mem::replace(&mut self.buckets[bucket], position as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::NameMap;

    #[test]
    fn finds_every_name_and_keeps_their_order_at_any_size() {
        for count in [1, 12, 13, 65, 2000] {
            let mut map = NameMap::default();
            for number in (0..count).chain(0..count) {
                map.insert(format!("name_{number}").into(), number);
            }
            map.remove("name_0");
            assert!(map.iter().map(|(_, number)| *number).eq(1..count));
            assert!((1..count).all(|number| map.get(&format!("name_{number}")) == Some(&number)));
            assert!(!map.contains_key("name_0") && !map.contains_key("name_"));
        }
    }
}
