//! A stable sort for lists that are short, or are sorted only once.
//!
//! The standard library compiles its sort afresh for every type and comparison, which makes 8 KB of code each time. These
//! functions sort indices, so they all share one copy. The price is an allocation, and a call for each comparison.

use std::cmp::Ordering;

/// Does what the slice's own `sort_by` does.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps_that_sort(items.len(), &|first, second| compare(&items[first], &items[second]));
    for (place, source) in swaps.into_iter().enumerate() {
        items.swap(place, source);
    }
}

/// Does what the slice's own `sort_by_key` does.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |first, second| key(first).cmp(&key(second)));
}

/// For each place of a list in turn, the place to swap it with.
#[inline(never)]
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&first, &second| compare(first, second));
    for place in 0..length {
        // An item that began in an earlier place has been swapped away by now, so follow it.
        let mut source = sources[place];
        while source < place {
            source = sources[source];
        }
        sources[place] = source;
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_sort_and_keeps_equal_items_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut found: Vec<(u8, usize)> = (0..length).map(|index| (random.u8(..9), index)).collect();
            let mut expected = found.clone();
            expected.sort_by_key(|&(key, _)| key);
            sort_by_key(&mut found, |&(key, _)| key);
            assert_eq!(found, expected);
        }
    }
}
