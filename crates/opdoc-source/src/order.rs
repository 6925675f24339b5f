//! Stable sorting through one copy of the standard sort. A copy for each type and comparison, as
//! `sort_by` makes, would add 70 kB to the browser's download.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Each key is computed once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps(self.len(), &mut |a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }
}

/// For each position in turn, the one to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|a, b| compare(*a, *b));
    for at in 0..length {
        // An item that stood further left has been swapped away already.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn agrees_with_the_standard_sort_and_is_stable() {
        for length in [0, 1, 2, 3, 17, 500] {
            let items: Vec<_> = (0..length).map(|nth| (nth * 7919 % 31, nth)).collect();
            let [mut expected, mut by_key, mut by_comparison] = [(); 3].map(|()| items.clone());
            expected.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            by_comparison.order_by(|a, b| a.0.cmp(&b.0));
            assert_eq!([by_key, by_comparison], [expected.clone(), expected]);
        }
    }
}
