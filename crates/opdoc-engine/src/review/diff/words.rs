//! Two texts, word by word.

use opdoc_protocol::review::Words;
use similar::{DiffTag, TextDiff};

/// How many unchanged words are kept on each side of a change.
const CONTEXT: usize = 6;
/// Past this many differing words, a text is shown as replaced whole: the search for common words is quadratic.
const SEARCH_LIMIT: usize = 20_000;

/// The runs of words, each but the last with a space at its end, and the offset in `new` of the first change.
/// There are no runs if only the spacing differs.
pub fn compare(old: &str, new: &str) -> (Vec<Words>, usize) {
    let [a, b] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    if a == b {
        return (Vec::new(), 0);
    }
    let head = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (a_middle, b_middle) = (&a[head..a.len() - tail], &b[head..b.len() - tail]);
    let mut steps = vec![(true, &a[..head], &b[..head])];
    if a_middle.len() + b_middle.len() > SEARCH_LIMIT {
        steps.push((false, a_middle, b_middle));
    } else {
        let found = TextDiff::from_slices(a_middle, b_middle).ops().to_vec();
        steps.extend(
            found
                .iter()
                .map(|it| (it.tag() == DiffTag::Equal, &a_middle[it.old_range()], &b_middle[it.new_range()])),
        );
    }
    steps.push((true, &a[a.len() - tail..], &b[b.len() - tail..]));

    let (mut runs, mut removed, mut added) = (Vec::new(), Vec::<&str>::new(), Vec::<&str>::new());
    for (nth, (is_same, before, after)) in steps.iter().enumerate() {
        let (is_first, is_last) = (nth == 0, nth + 1 == steps.len());
        // A lone short word that two rewritten stretches happen to share only makes them harder to read.
        if !is_same || !is_first && !is_last && after.len() == 1 && after[0].len() < 4 {
            removed.extend(*before);
            added.extend(*after);
            continue;
        }
        runs.extend(joined(&std::mem::take(&mut removed)).map(Words::Removed));
        runs.extend(joined(&std::mem::take(&mut added)).map(Words::Added));
        let (lead, trail) = (if is_first { 0 } else { CONTEXT }, if is_last { 0 } else { CONTEXT });
        let kept = match after.len() > lead + trail + 1 {
            true => [&after[..lead], &["…"], &after[after.len() - trail..]].concat(),
            false => after.to_vec(),
        };
        runs.extend(joined(&kept).map(Words::Same));
    }
    if let Some(Words::Same(last) | Words::Removed(last) | Words::Added(last)) = runs.last_mut() {
        last.pop();
    }
    let first = b.get(head).or(b.last()).map_or(0, |word| word.as_ptr() as usize - new.as_ptr() as usize);
    (runs, first)
}

fn joined(words: &[&str]) -> Option<String> {
    (!words.is_empty()).then(|| words.join(" ") + " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_unchanged_stretches_are_cut() {
        let (runs, first) = compare("a b c d e f g h old\ntail", "a b c d e f g h new tail");
        let expected = [
            Words::Same("… c d e f g h ".into()),
            Words::Removed("old ".into()),
            Words::Added("new ".into()),
            Words::Same("tail".into()),
        ];
        assert_eq!((runs.as_slice(), first), (expected.as_slice(), 16));
    }
}
