//! Something extra for a few of a list's items, such as the animations of those props that play one.

const BITS_PER_WORD: usize = u64::BITS as usize;

/// A map whose keys are the indices of a list. A look-up takes constant time.
#[derive(Clone, Debug)]
pub struct IndexMap<T> {
    values: Vec<Option<T>>,
    /// A bit for each index that has a value, so that going through a few values among many indices is quick.
    present: Vec<u64>,
}

impl<T> Default for IndexMap<T> {
    fn default() -> Self {
        Self { values: Vec::new(), present: Vec::new() }
    }
}

impl<T> IndexMap<T> {
    pub fn get(&self, index: usize) -> Option<&T> {
        self.values.get(index)?.as_ref()
    }

    pub fn contains(&self, index: usize) -> bool {
        self.get(index).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.present.iter().all(|&word| word == 0)
    }

    pub fn insert(&mut self, index: usize, value: T) {
        while self.values.len() <= index {
            self.values.push(None);
        }
        self.present.resize(self.values.len().div_ceil(BITS_PER_WORD), 0);
        self.values[index] = Some(value);
        self.present[index / BITS_PER_WORD] |= 1 << (index % BITS_PER_WORD);
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        let value = self.values.get_mut(index)?.take();
        self.present[index / BITS_PER_WORD] &= !(1 << (index % BITS_PER_WORD));
        value
    }

    /// The first index that has a value, from `start` on. With this, the map can be changed while it is gone through.
    #[inline]
    pub fn first_from(&self, start: usize) -> Option<usize> {
        first_bit_from(&self.present, start)
    }

    /// The indices that have values, in order.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.first_from(0), |index| self.first_from(index + 1))
    }
}

fn first_bit_from(words: &[u64], mut start: usize) -> Option<usize> {
    loop {
        let bits = words.get(start / BITS_PER_WORD)? >> (start % BITS_PER_WORD);
        if bits != 0 {
            return Some(start + bits.trailing_zeros() as usize);
        }
        start = (start + 1).next_multiple_of(BITS_PER_WORD);
    }
}

#[test]
fn it_agrees_with_a_standard_map() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut map = IndexMap::default();
    let mut expected = std::collections::BTreeMap::new();
    for step in 0..2000 {
        let index = random.usize(..200);
        if random.bool() {
            map.insert(index, step);
            expected.insert(index, step);
        } else {
            assert_eq!(map.remove(index), expected.remove(&index));
        }
        assert_eq!(map.get(index), expected.get(&index));
        assert_eq!(map.is_empty(), expected.is_empty());
        assert!(map.indices().eq(expected.keys().copied()));
    }
}
