//! Generational indices: ids that let a removed item's place be used again, and yet never name the wrong item.

/// A place in a list, and how many times that place had been emptied or filled when the id was given out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    index: u32,
    generation: u32,
}

/// Tracks which places of a list are in use. The items themselves stay in plain arrays, which the renderers read.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// The generation of each place. It is even while the place is in use, and odd while it is free.
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl Slots {
    /// Takes a free place, or else the next one past the end of the list.
    pub fn insert(&mut self) -> (Slot, usize) {
        let index = match self.free.pop() {
            Some(index) => self.next_generation(index as usize),
            None => {
                self.generations.push(0);
                self.generations.len() - 1
            }
        };
        (self.slot_at(index), index)
    }

    /// Frees a place, and returns it. `None` if the id is stale.
    pub fn remove(&mut self, slot: Slot) -> Option<usize> {
        let index = self.index(slot)?;
        self.free.push(slot.index);
        Some(self.next_generation(index))
    }

    fn next_generation(&mut self, index: usize) -> usize {
        self.generations[index] = self.generations[index].wrapping_add(1);
        index
    }

    /// The place of an id. `None` if the id is stale.
    pub fn index(&self, slot: Slot) -> Option<usize> {
        let index = slot.index as usize;
        if self.generations.get(index) == Some(&slot.generation) { Some(index) } else { None }
    }

    /// The id of a place that is in use.
    pub fn slot_at(&self, index: usize) -> Slot {
        Slot { index: index as u32, generation: self.generations[index] }
    }

    /// The ids in use, in order of their places. It is a copy, so the list can change while it is read.
    pub fn all(&self) -> impl Iterator<Item = Slot> + use<> {
        let slots = (0..self.generations.len()).map(|index| self.slot_at(index));
        let in_use: Vec<Slot> = slots.filter(|slot| slot.generation % 2 == 0).collect();
        in_use.into_iter()
    }

    pub fn count(&self) -> usize {
        self.generations.len() - self.free.len()
    }
}

/// Stores an item at a place from [`Slots::insert`].
pub fn store<T>(list: &mut Vec<T>, index: usize, item: T) {
    match list.get_mut(index) {
        Some(stored) => *stored = item,
        None => list.push(item),
    }
}
